package main

import (
	"fmt"
	"math/rand/v2"
	"time"
)

//go:generate go tool kiln gen -formats csv

// An order is a row of ten mixed columns.
//
//kiln:generate
type order struct {
	ID       int64     `csv:"id"`
	Customer string    `csv:"customer"`
	Email    string    `csv:"email"`
	Country  string    `csv:"country"`
	Quantity int       `csv:"quantity"`
	Price    float64   `csv:"price"`
	Weight   float64   `csv:"weight"`
	Paid     bool      `csv:"paid"`
	Placed   time.Time `csv:"placed"`
	Note     string    `csv:"note"`
}

// sampleOrders has some names beyond ASCII, and some notes that need quotes.
func sampleOrders(count int) []order {
	r := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	orders := make([]order, count)
	for i := range orders {
		orders[i] = order{
			ID:       int64(1_000_000 + i),
			Customer: pick("Ada", "Bartholomew", "Chen", "Dolores", "Emeka", "Farah", "Gus", "Zoë") + " " + pick("Ito", "Jansen", "Kowalczyk", "Lopez", "Mbeki", "Nguyen"),
			Email:    fmt.Sprintf("user%d@%s", r.IntN(100_000), pick("example.com", "mail.example.org")),
			Country:  pick("US", "DE", "JP", "BR", "IN"),
			Quantity: 1 + r.IntN(250),
			Price:    float64(r.IntN(100_000)) / 100,
			Weight:   float64(r.IntN(50_000)) / 1000,
			Paid:     r.IntN(4) > 0,
			Placed:   time.Unix(1_700_000_000+r.Int64N(50_000_000), 0).UTC(),
			Note:     pick("", "", "", "", "gift", "leave at the front desk", "fragile, this side up", `ask for "Sam"`),
		}
	}
	return orders
}
