package main

import "time"

//go:generate go tool kiln gen

// An Order is marked, so Kiln generates code for it and for the types inside it.
//
//kiln:generate
type Order struct {
	ID       int64             `json:"id"`
	Placed   time.Time         `json:"placed"`
	Customer *Customer         `json:"customer,omitempty"`
	Lines    []Line            `json:"lines"`
	Labels   map[string]string `json:"labels,omitempty"`
}

// A Customer is who placed an order.
type Customer struct {
	Name string `json:"name"`
	City string `json:"city"`
}

// A Line is one product of an order.
type Line struct {
	SKU      string  `json:"sku"`
	Quantity int     `json:"quantity"`
	Price    float64 `json:"price"`
}
