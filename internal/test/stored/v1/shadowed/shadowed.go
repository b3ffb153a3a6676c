// Package shadowed has generated code, in a package that hides the predeclared names.
package shadowed

import (
	"github.com/kiln/kiln/internal/test/stored"
	"github.com/kiln/kiln/internal/test/stored/v1/shadowed/plain"
	"github.com/kiln/kiln/json"
)

//lint:file-ignore U1000 The constants are here to hide names.

//go:generate go tool kiln gen

const bool, string, error, len, byte, true, false = 0, 0, 0, 0, 0, 0, 0
const int, int8, int16, int32, int64, uint, uint8, uint16, uint32, uint64, uintptr = 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
const float32, float64, complex64, complex128 = 0, 0, 0, 0

//kiln:generate
type Record plain.Record

func init() {
	stored.JSON("shadowed", &Record{Names: plain.Names("<a>")}, json.Options{})
	stored.Methods("std_marshalers", stored.JSON("shadowed", &plain.Record{Names: plain.Names("<a>")}, json.Options{}))
}
