package service

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"

	"github.com/kiln/kiln/bench/traffic/fake"
)

// An Order is a shop's, with UUIDs, decimals, times and a map of strings.
type Order struct {
	ID        uuid.UUID         `json:"id"`
	Customer  uuid.UUID         `json:"customer_id"`
	Status    string            `json:"status"`
	Currency  string            `json:"currency"`
	Lines     []Line            `json:"lines"`
	Total     decimal.Decimal   `json:"total"`
	Discount  *decimal.Decimal  `json:"discount,omitempty"`
	Shipping  Address           `json:"shipping_address"`
	Billing   *Address          `json:"billing_address,omitempty"`
	ClientIP  netip.Addr        `json:"client_ip"`
	Note      *string           `json:"note"`
	Metadata  map[string]string `json:"metadata,omitempty"`
	CreatedAt time.Time         `json:"created_at"`
	ShippedAt *time.Time        `json:"shipped_at"`
}

// A Line is one product in an order.
type Line struct {
	Product  uuid.UUID       `json:"product_id"`
	Name     string          `json:"name"`
	Quantity int             `json:"quantity"`
	Price    decimal.Decimal `json:"unit_price"`
}

// An Address is a postal one.
type Address struct {
	Street   string  `json:"street"`
	Unit     *string `json:"unit,omitempty"`
	City     string  `json:"city"`
	Postcode string  `json:"postcode"`
	Country  string  `json:"country"`
}

func newOrder(r *rand.Rand) Order {
	created := fake.Time(r)
	o := Order{
		ID:        newUUID(r),
		Customer:  newUUID(r),
		Status:    fake.Pick(r, "pending", "paid", "paid", "shipped", "refunded"),
		Currency:  fake.Pick(r, "EUR", "USD", "GBP"),
		Discount:  fake.Maybe(r, 4, newPrice(r)),
		Shipping:  newAddress(r),
		Billing:   fake.Maybe(r, 3, newAddress(r)),
		ClientIP:  newIP(r),
		Note:      fake.Maybe(r, 6, fake.Sentence(r)),
		Metadata:  newLabels(r, "channel", "campaign", "warehouse", "gift_wrap", "ab_test"),
		CreatedAt: created,
		ShippedAt: fake.Maybe(r, 2, created.Add(time.Duration(r.IntN(3e5))*time.Second)),
	}
	for range fake.Pick(r, 1, 1, 2, 2, 3, 4, 8) {
		line := Line{newUUID(r), fake.Phrase(r, 4, " "), fake.Pick(r, 1, 1, 1, 2, 6), newPrice(r)}
		o.Lines = append(o.Lines, line)
		o.Total = o.Total.Add(line.Price.Mul(decimal.NewFromInt(int64(line.Quantity))))
	}
	return o
}

func newAddress(r *rand.Rand) Address {
	return Address{
		Street:   fmt.Sprintf("%d %s street", 1+r.IntN(240), fake.Word(r)),
		Unit:     fake.Maybe(r, 3, fmt.Sprint("Flat ", 1+r.IntN(30))),
		City:     fake.Pick(r, "Leeds", "Lyon", "München", "Porto", "San Diego", "Malmö", "Utrecht"),
		Postcode: fmt.Sprintf("%05d", r.IntN(1e5)),
		Country:  fake.Pick(r, "GB", "FR", "DE", "PT", "US", "SE", "NL"),
	}
}

func newPrice(r *rand.Rand) decimal.Decimal { return decimal.New(99+int64(4000*r.ExpFloat64()), -2) }

// newUUID returns one of version 4.
func newUUID(r *rand.Rand) (id uuid.UUID) {
	binary.BigEndian.PutUint64(id[:8], r.Uint64()&^0xf000|0x4000)
	binary.BigEndian.PutUint64(id[8:], r.Uint64()>>2|1<<63)
	return id
}

// newIP returns an address of version 6 one time in four.
func newIP(r *rand.Rand) netip.Addr {
	if r.IntN(4) > 0 {
		return netip.AddrFrom4([4]byte{10, byte(r.Uint32()), byte(r.Uint32()), byte(r.Uint32())})
	}
	address := [16]byte{0x20, 0x01, 0x0d, 0xb8, byte(r.Uint32()), byte(r.Uint32())}
	binary.BigEndian.PutUint64(address[8:], r.Uint64())
	return netip.AddrFrom16(address)
}

// newLabels gives about half of the keys a value.
func newLabels(r *rand.Rand, keys ...string) map[string]string {
	labels := map[string]string{}
	for _, key := range keys {
		if r.IntN(2) == 0 {
			labels[key] = fake.Phrase(r, 2, "-")
		}
	}
	return labels
}
