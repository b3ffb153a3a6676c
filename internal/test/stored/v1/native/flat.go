package native

import (
	"time"

	"github.com/kiln/kiln/internal/test/stored"
	"github.com/kiln/kiln/json"
)

// Flat has small functions.
//
//kiln:generate
type Flat struct {
	Bool    bool
	Int     int16
	Uint    uint32
	Float   float64
	String  string
	Strings []string
	Time    time.Time
}

// SparseFlat has them too, and counts its members.
//
//kiln:generate
type SparseFlat struct {
	Kept, Left int `kiln:",omitempty"`
}

func init() {
	flat := &Flat{true, -300, 70000, 0.1, "text", []string{"", "a"}, moment}
	stored.JSON("flat", flat, json.Options{})
	stored.Packed("flat", flat)
	stored.JSON("sparse_flat", &SparseFlat{Kept: 1}, json.Options{})
	stored.Packed("sparse_flat", &SparseFlat{Kept: 1})
}
