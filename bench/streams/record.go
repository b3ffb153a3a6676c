package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

//go:generate go tool kiln gen -formats json,msgpack,cbor,binc,simple

// An order is a record of a few hundred bytes, whose size varies.
//
//kiln:generate
type order struct {
	ID       int64    `json:"id"`
	Customer string   `json:"customer"`
	Paid     bool     `json:"paid"`
	Note     string   `json:"note"`
	Tags     []string `json:"tags"`
	Lines    []line   `json:"lines"`
}

type line struct {
	Product  string  `json:"product"`
	Quantity int     `json:"quantity"`
	Price    float64 `json:"price"`
}

// sampleOrders returns the records that every input repeats.
func sampleOrders(count int) []order {
	random := rand.New(rand.NewPCG(1, 1))
	tags := []string{"gift", "express", "returning", "wholesale"}
	orders := make([]order, count)
	for n := range orders {
		orders[n] = order{
			ID:       random.Int64N(1e12),
			Customer: fmt.Sprintf("customer%d@example.com", random.IntN(1e6)),
			Paid:     random.IntN(2) == 0,
			Note:     strings.Repeat("Leave it at the door. ", random.IntN(5)),
			Tags:     tags[random.IntN(len(tags)):],
		}
		for range 1 + random.IntN(5) {
			l := line{fmt.Sprintf("SKU-%06d", random.IntN(1e6)), 1 + random.IntN(20), float64(random.IntN(1e5)) / 100}
			orders[n].Lines = append(orders[n].Lines, l)
		}
	}
	return orders
}
