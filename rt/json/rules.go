package jsonrt

import (
	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/rt"
)

// This file serves the output of kiln easyjson and kiln codecgen.

// KeyOptions say how a struct's keys are read.
type KeyOptions = wire.KeyOptions

// DecodeArrayOver is DecodeArray, but keeps the elements that the input lacks.
func DecodeArrayOver[E any](d *Decoder, i int, array []E, elem Reader[E]) int {
	return wire.DecodeArrayOver(d, i, array, elem)
}

// DecodeMergingMap is DecodeStringMap, but decodes each value over the one that its key has.
func DecodeMergingMap[K ~string, V any](d *Decoder, i int, p *map[K]V, slot *rt.Slot, elem Reader[V]) int {
	return wire.DecodeMergingMap(d, i, p, slot, elem)
}
