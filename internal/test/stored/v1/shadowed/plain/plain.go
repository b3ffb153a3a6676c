// Package plain spells the predeclared types for a package that cannot.
package plain

//go:generate go tool kiln gen -std-marshalers

//kiln:generate
type Record struct {
	Names []string                                                                                                                `json:",omitempty"`
	Hooks []func(bool, int8, int16, int32, int64, uint, uint16, uint32, uint64, uintptr, float32, float64, complex64, complex128) `json:",omitempty"`
}

// Names makes a field's value.
func Names(names ...string) []string { return names }
