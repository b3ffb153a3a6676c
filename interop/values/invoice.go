package values

import (
	"encoding/json"
	"net/netip"

	"github.com/google/uuid"
	"github.com/guregu/null/v6"
	"github.com/shopspring/decimal"
	"k8s.io/apimachinery/pkg/api/resource"
)

//go:generate go tool kiln gen -type ^(Invoice|Payment|Account)$ -formats msgpack,cbor

// An Invoice is meant for other languages, so its tags choose forms that they know.
type Invoice struct {
	ID       uuid.UUID           `json:"id" kiln:",format=text"`
	Total    decimal.Decimal     `json:"total" kiln:",format=text"`
	Discount decimal.NullDecimal `json:"discount"`
	Client   netip.Addr          `json:"client" kiln:",format=text"`
	Payer    uuid.NullUUID       `json:"payer" kiln:",format=text"`
	Note     null.String         `json:"note" kiln:",format=json"`
	Memory   resource.Quantity   `json:"memory" kiln:",format=json"`
	Extra    json.RawMessage     `json:"extra" kiln:",format=json"`
}
