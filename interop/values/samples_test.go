package values

import (
	"database/sql"
	stdjson "encoding/json"
	"fmt"
	"log/slog"
	"math/big"
	"net"
	"net/netip"
	"net/url"
	"reflect"
	"time"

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

	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/msgpack"
)

var (
	id     = uuid.MustParse("f47ac10b-58cc-4372-a567-0e02b2c3d479")
	kelvin = decimal.RequireFromString("273.15")
	noon   = time.Date(2024, 3, 9, 12, 0, 0, 0, time.UTC)
)

// A sample is some values of one of the package's structs.
type sample struct {
	name      string
	pointers  []any
	generated bool
}

func sampleOf[T any](values ...T) sample {
	s := sample{name: reflect.TypeFor[T]().Name()}
	s.generated = cbor.For[T](cbor.Options{}).Generated() && msgpack.For[T](msgpack.Options{}).Generated()
	for n := range values {
		s.pointers = append(s.pointers, &values[n])
	}
	return s
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// samples returns new values each time, since some types cache their text as they are written.
func samples() []sample {
	return []sample{
		sampleOf(UUID{id}, UUID{}),
		sampleOf(GofrsUUID{gofrs.UUID(id)}),
		sampleOf(ULID{ulid.ULID(id)}),
		sampleOf(XID{xid.ID(id[:12])}),
		sampleOf(KSUID{must(ksuid.FromParts(noon, id[:]))}),

		sampleOf(Decimal{kelvin}, Decimal{decimal.RequireFromString("-1234567890.123456789012345")}, Decimal{}),
		sampleOf(APD{*apd.New(27315, -2)}),
		sampleOf(Money{money.New(1250, money.EUR)}),
		sampleOf(Rat{big.NewRat(1, 3)}, Rat{}),
		sampleOf(Number{"1.50"}),
		sampleOf(Level{slog.LevelWarn}),

		sampleOf(NullUUID{uuid.NullUUID{UUID: id, Valid: true}}, NullUUID{}),
		sampleOf(NullDecimal{decimal.NewNullDecimal(kelvin)}, NullDecimal{}),
		sampleOf(SQLString{sql.NullString{String: "a", Valid: true}}, SQLString{sql.NullString{Valid: true}}, SQLString{}),
		sampleOf(SQLTime{sql.NullTime{Time: noon, Valid: true}}, SQLTime{}),
		sampleOf(SQLInt{sql.Null[int64]{Valid: true}}, SQLInt{}),
		sampleOf(GureguString{null.StringFrom("a")}, GureguString{}),
		sampleOf(GureguEmpty{null.StringFrom("")}),
		sampleOf(GureguInt{null.IntFrom(0)}, GureguInt{}),
		sampleOf(GureguTime{null.TimeFrom(noon)}, GureguTime{}),
		sampleOf(PGText{pgtype.Text{String: "a", Valid: true}}, PGText{pgtype.Text{Valid: true}}, PGText{}),
		sampleOf(PGNumeric{pgtype.Numeric{Int: big.NewInt(27315), Exp: -2, Valid: true}}, PGNumeric{}),
		sampleOf(PGUUID{pgtype.UUID{Bytes: id, Valid: true}}, PGUUID{}),

		sampleOf(Addr{netip.MustParseAddr("fe80::1%eth0")}, Addr{}),
		sampleOf(Prefix{netip.MustParsePrefix("192.0.2.0/24")}),
		sampleOf(IP{net.ParseIP("192.0.2.1")}, IP{net.ParseIP("2001:db8::1")}, IP{}),
		sampleOf(URL{must(url.Parse("https://ann:secret@example.com/a%20b?q=1#top"))}),

		sampleOf(Masterminds{masterminds.MustParse("1.2.3-rc.1+build")}),
		sampleOf(Blang{blang.MustParse("1.2.3-rc.1+build")}),
		sampleOf(HashiCorp{must(version.NewVersion("1.2.3-rc.1"))}),

		sampleOf(Quantity{resource.MustParse("512Mi")}, Quantity{resource.MustParse("250m")}, Quantity{}),
		sampleOf(IntOrString{intstr.FromInt32(80)}, IntOrString{intstr.FromString("http")}),
		sampleOf(KubeTime{metav1.NewTime(noon)}, KubeTime{}),
		sampleOf(KubeDuration{metav1.Duration{Duration: time.Minute}}),

		sampleOf(Timestamp{timestamppb.New(noon.Add(5))}),
		sampleOf(ProtoDuration{durationpb.New(time.Minute)}),
		sampleOf(StringValue{wrapperspb.String("a")}),
		sampleOf(Struct{must(structpb.NewStruct(map[string]any{"a": []any{1, 2.5, "b", nil}}))}, Struct{new(structpb.Struct)}),
	}
}

// describe spells all that a value holds. These types have several ways to store one value, so their memory cannot be compared.
func describe(pointer any) string {
	text := string(must(stdjson.Marshal(pointer)))
	if u, ok := pointer.(*URL); ok { // whose JSON lacks the user
		text += fmt.Sprint(u.V)
	}
	return text
}

func newLike(pointer any) any { return reflect.New(reflect.TypeOf(pointer).Elem()).Interface() }
