// Package values holds value types of widely used libraries, each as the one field of a struct.
// Its tests take them through every format, and exchange them with other libraries.
package values

import (
	"database/sql"
	"encoding/json"
	"log/slog"
	"math/big"
	"net"
	"net/netip"
	"net/url"

	masterminds "github.com/Masterminds/semver/v3"
	"github.com/Rhymond/go-money"
	blang "github.com/blang/semver/v4"
	"github.com/cockroachdb/apd/v3"
	gofrs "github.com/gofrs/uuid/v5"
	"github.com/google/uuid"
	"github.com/guregu/null/v6"
	"github.com/hashicorp/go-version"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/oklog/ulid/v2"
	"github.com/rs/xid"
	"github.com/segmentio/ksuid"
	"github.com/shopspring/decimal"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	"google.golang.org/protobuf/types/known/wrapperspb"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

//go:generate go tool kiln gen -all -formats json,msgpack,cbor,binc,simple,csv,xml values.go

// Identifiers.
type (
	UUID      struct{ V uuid.UUID }
	GofrsUUID struct{ V gofrs.UUID }
	ULID      struct{ V ulid.ULID }
	XID       struct{ V xid.ID }
	KSUID     struct{ V ksuid.KSUID }
)

// Numbers.
type (
	Decimal struct{ V decimal.Decimal }
	APD     struct{ V apd.Decimal }
	Money   struct{ V *money.Money }
	Rat     struct{ V *big.Rat }
	Number  struct{ V json.Number }
	Level   struct{ V slog.Level }
)

// Nullable wrappers.
type (
	NullUUID     struct{ V uuid.NullUUID }
	NullDecimal  struct{ V decimal.NullDecimal }
	SQLString    struct{ V sql.NullString }
	SQLTime      struct{ V sql.NullTime }
	SQLInt       struct{ V sql.Null[int64] }
	GureguString struct{ V null.String }
	GureguEmpty  struct{ V null.String } // valid, with the same text as no value
	GureguInt    struct{ V null.Int }
	GureguTime   struct{ V null.Time }
	PGText       struct{ V pgtype.Text }
	PGNumeric    struct{ V pgtype.Numeric }
	PGUUID       struct{ V pgtype.UUID }
)

// Addresses.
type (
	Addr   struct{ V netip.Addr }
	Prefix struct{ V netip.Prefix }
	IP     struct{ V net.IP }
	URL    struct{ V *url.URL }
)

// Versions.
type (
	Masterminds struct{ V *masterminds.Version }
	Blang       struct{ V blang.Version }
	HashiCorp   struct{ V *version.Version }
)

// The types of Kubernetes.
type (
	Quantity     struct{ V resource.Quantity }
	IntOrString  struct{ V intstr.IntOrString }
	KubeTime     struct{ V metav1.Time }
	KubeDuration struct{ V metav1.Duration }
)

// The well-known types of Protocol Buffers.
type (
	Timestamp     struct{ V *timestamppb.Timestamp }
	ProtoDuration struct{ V *durationpb.Duration }
	StringValue   struct{ V *wrapperspb.StringValue }
	Struct        struct{ V *structpb.Struct }
)
