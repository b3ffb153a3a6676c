// Package ffjson holds ColorGroup with ffjson's methods, which other JSON libraries must not see.
package ffjson

// ColorGroup is the benchmark's small message.
type ColorGroup struct {
	ID     int
	Name   string
	Colors []string
}
