// Package sharedxml has a type for several formats, whose XML the first release read back whole.
package sharedxml

import (
	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/stored"
	"github.com/kiln/kiln/xml"
)

//go:generate go tool kiln gen

//kiln:generate xml
type Order struct {
	Lines   []Line
	Sizes   []kiln.Opt[int]
	Note    kiln.Opt[string] `xml:"about>note"`
	Payment Payment
}

type Line struct {
	Count uint16         `xml:"count,attr" kiln:",varint"`
	Rest  map[string]any `kiln:",unknown"`
}

type Payment interface{ isPayment() }

type Cash struct{}

func (Cash) isPayment() {}

func init() {
	kiln.Union("kind", map[string]Payment{"cash": Cash{}})
	order := &Order{Lines: []Line{{Count: 2}}, Sizes: []kiln.Opt[int]{kiln.Some(0), kiln.Some(1)}, Note: kiln.Some("")}
	stored.XML("shared", order, xml.Options{})
}
