package values

import (
	"net"
	"net/netip"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"
)

//go:generate go tool msgp -file msgp.go -o msgp_gen.go -io=false -tests=false -unexported

//msgp:replace uuid.UUID with:[16]byte
//msgp:replace net.IP with:[]byte
//msgp:shim decimal.Decimal as:string using:decimalText/decimal.NewFromString witherr:true
//msgp:shim netip.Addr as:string using:addrText/netip.ParseAddr witherr:true

func decimalText(d decimal.Decimal) string { return d.String() }
func addrText(a netip.Addr) string         { return a.String() }

// A Payment has msgp's methods for the same fields that Kiln writes.
type Payment struct {
	ID     uuid.UUID       `msg:"id"`
	Amount decimal.Decimal `msg:"amount" kiln:",format=text"`
	From   netip.Addr      `msg:"from" kiln:",format=text"`
	Via    net.IP          `msg:"via" kiln:",format=fields"`
}

// An Account has data that only msgp's methods can reach.
type Account struct {
	Owner   string `msg:"owner"`
	balance int64  `msg:"balance"`
}
