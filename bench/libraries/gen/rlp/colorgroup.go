// Package rlp holds ColorGroup with a generated RLP encoder. The generated decoder does not compile for strings.
package rlp

// ColorGroup is the benchmark's small message. RLP has no signed integers.
type ColorGroup struct {
	ID     uint64
	Name   string
	Colors []string
}
