package protobuf

import (
	"net/netip"
	"time"

	"github.com/kiln/kiln"
)

// These are the messages of python/shop.proto, but for one field that only Python knows.
//
//kiln:generate protobuf
type (
	order struct {
		ID       int64             `protobuf:"1"`
		Change   int32             `protobuf:"2,zigzag"`
		Hash     uint64            `protobuf:"3,fixed"`
		Note     *string           `protobuf:"4"`
		Discount kiln.Opt[float64] `protobuf:"5"`
		Lines    []line            `protobuf:"6"`
		Sizes    []int16           `protobuf:"7"`
		BySKU    map[string]*line  `protobuf:"8"`
		Placed   time.Time         `protobuf:"9"`
		Wait     time.Duration     `protobuf:"10"`
		Address  netip.Addr        `protobuf:"11"`
		Token    [2]byte           `protobuf:"12"`
		Refund   payment           `protobuf:"13"`
		Payment  payment           `protobuf:",oneof"`
		Unknown  []byte            `protobuf:",unknown"`
	}
	line struct {
		SKU      string `protobuf:"1"`
		Quantity uint8  `protobuf:"2"`
	}

	payment interface{ isPayment() }
	card    struct {
		_     struct{} `protobuf:"20"`
		Last4 string   `protobuf:"1"`
	}
	cash struct {
		_ struct{} `protobuf:"21"`
	}
)

func (*card) isPayment() {}
func (cash) isPayment()  {}

func init() { kiln.Union[payment]("type", map[string]payment{"card": &card{}, "cash": cash{}}) }
