package wire

import (
	"fmt"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// This file reads and writes the members that a struct keeps in its map for unknown ones.

// DecodeUnknown reads the member whose key is at i into a map.
func DecodeUnknown[K ~string, V any](d *Decoder, i int, p *map[K]V, elem func(*Decoder, int, *V) int) int {
	defer ForbidAliasing(d)()
	if *p == nil {
		*p = map[K]V{}
		d.call.ChargeMap(i, mem.SizeOf[K]()+mem.SizeOf[V](), true)
	}
	return decodeEntry(d, i, len(*p), *p, false, elem)
}

// ForbidAliasing turns ZeroCopy off until the function that it returns is called.
func ForbidAliasing(d *Decoder) (restore func()) {
	before := d.call.Options.ZeroCopy
	d.setZeroCopy(false)
	return func() { d.setZeroCopy(before) }
}

// AdmitUnknown reports whether an unknown member may be written, in the object that is open at i.
// One whose key would be read as that of a field, under the same options, is an error.
func AdmitUnknown(e *Encoder, i int, keys *Keys, name string) bool {
	e.text = append(e.text[:0], name...)
	field := keys.table().find(e.text, hashFolded(e.text), foldingFor(e.options.CaseSensitive))
	if field == unknownField {
		return true
	}
	err := fmt.Errorf("json: the unknown member %q would be read as the field %q; set the field, and delete the entry", name, keys.Names[field])
	Fail(e, i, &noKey, kiln.KindUnsupported, nil, err)
	return false
}

// MoreMembers gathers members for an object that is already open.
func MoreMembers(e *Encoder) Members { return Members{e, len(e.members), len(e.names)} }

// EncodeUnknown adds a map's entries to the open object.
func EncodeUnknown[K ~string, V any](e *Encoder, i int, keys *Keys, v map[K]V, slot *arena.Slot, elem ElemEncoder[V]) int {
	if len(v) == 0 {
		return i
	}
	members := MoreMembers(e)
	return encodeEntries(members, i, v, slot, elem, func(m Members, i int, key K) bool {
		if !AdmitUnknown(m.e, i, keys, string(key)) {
			return false
		}
		m.AddString(string(key))
		return true
	})
}
