package main

import (
	"errors"
	"time"
)

//go:generate go tool kiln gen -formats json,protobuf

// An Order is the same struct in both protocols.
//
//kiln:generate
type Order struct {
	ID     int64     `json:"id" protobuf:"1"`
	Lines  []Line    `json:"lines" protobuf:"2"`
	Placed time.Time `json:"placed,omitzero" protobuf:"3"`
}

// A Line is one product of an order.
type Line struct {
	SKU      string `json:"sku" protobuf:"1"`
	Quantity int32  `json:"quantity" protobuf:"2"`
}

// place is the service's own work, which knows no protocol.
func place(order *Order) error {
	if len(order.Lines) == 0 {
		return errors.New("an order needs at least one line")
	}
	order.Placed = time.Now().UTC().Truncate(time.Second)
	return nil
}
