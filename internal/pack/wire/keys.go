package wire

import (
	"math/bits"
	"strconv"
	"sync/atomic"

	"github.com/kiln/kiln/internal/keyset"
	"github.com/kiln/kiln/internal/mem"
	"github.com/kiln/kiln/internal/pack/format"
)

// Keys are the keys of one struct, in the order of its fields. A format's
// tables are built on first use, so a program pays nothing for those it never meets.
type Keys struct {
	Names []string
	// Integers, if not nil, says which names are integers in decimal, to be written as such.
	Integers []bool
	ToArray  bool
	// NeverArray keeps the struct a map whatever the options say.
	NeverArray bool
	// KeepUnknown has Field stop at the key of each unknown member, and call that field len(Names).
	KeepUnknown bool

	tables  [format.Count]atomic.Pointer[keyTable]
	layouts [layoutCount]atomic.Pointer[layout]
	// varied is for the few structs whose keys differ between the variants of MessagePack.
	varied atomic.Pointer[[format.Variants]atomic.Pointer[keyTable]]
}

// A layout is how a struct is written in one format, with or without the ToArray option.
type layout struct {
	keys    []Key
	head    uint32 // for all fields, as in format.Format.Maps
	isArray bool
}

// After the layouts of each format comes an index that has none, which sends BeginStruct the long way.
const (
	noLayout    = 2 * format.Count
	layoutCount = 16
)

func (e *Encoder) usualLayout() uint8 {
	if e.options.ToArray {
		return uint8(e.format.ID) + format.Count
	}
	return uint8(e.format.ID)
}

// A Key is a member's key, ready to be written. The zero Key writes nothing.
type Key struct {
	text    keyset.Text
	encoded []byte
	name    string
}

var noKey Key

type keyTable struct {
	keys, blanks []Key // for a map, and for an array
	// expected has two more entries than there are names, which match nothing.
	expected []keyset.Pattern
	// slots finds a field, plus one, by its key's shortest encoding. Open addressing.
	slots []int32
	shift uint
	// byName finds a field by a key in any other form. allText says that no key is an integer.
	byName      map[string]int
	allText     bool
	keepUnknown bool
	// varies says that a variant of MessagePack may write some key otherwise.
	varies bool
}

func (keys *Keys) table(f *format.Format) *keyTable {
	if t := keys.tables[f.ID].Load(); t != nil {
		return t
	}
	t := keys.newTable(format.All[f.ID])
	keys.tables[f.ID].Store(t)
	return t
}

// writingTable is table for an encoder. Unless shared is true, it serves only this variant of its format.
func (keys *Keys) writingTable(f *format.Format) (t *keyTable, shared bool) {
	t = keys.table(f)
	v, isVariant := f.Variant()
	if !isVariant || !t.varies {
		return t, true
	}
	if keys.varied.Load() == nil {
		keys.varied.Store(new([format.Variants]atomic.Pointer[keyTable]))
	}
	known := &keys.varied.Load()[v]
	if t = known.Load(); t == nil {
		t = keys.newTable(f)
		known.Store(t)
	}
	return t, false
}

func (keys *Keys) newTable(f *format.Format) *keyTable {
	const longestFixedString = 31
	count := len(keys.Names)
	slotBits := bits.Len(uint(3*count + 1))
	t := &keyTable{
		keys: make([]Key, count), blanks: make([]Key, count),
		slots: make([]int32, 1<<slotBits), shift: uint(64 - slotBits), keepUnknown: keys.KeepUnknown,
		byName: make(map[string]int, count), allText: keys.Integers == nil,
	}
	for n, name := range keys.Names {
		encoded := format.AppendText(f, nil, format.StringLead, name)
		if keys.Integers != nil && keys.Integers[n] {
			number, _ := strconv.ParseInt(name, 10, 64)
			encoded = f.AppendInt(nil, number)
		}
		t.keys[n], t.byName[name] = Key{keyset.NewText(encoded), encoded, name}, n
		t.varies = t.varies || !t.allText || len(name) > longestFixedString
		t.expected = append(t.expected, keyset.NewPattern(encoded))
		slot := t.home(encoded)
		for t.slots[slot] != 0 {
			slot = (slot + 1) & (len(t.slots) - 1)
		}
		t.slots[slot] = int32(n + 1)
	}
	t.expected = append(t.expected, keyset.Nothing, keyset.Nothing)
	return t
}

// home hashes the two ends of an encoded key, whose first byte tells its length.
func (t *keyTable) home(encoded []byte) int {
	var hash uint64
	switch n := len(encoded); {
	case n >= 8:
		hash = mem.Load64(encoded, 0) ^ bits.RotateLeft64(mem.Load64(encoded, n-8), 29)
	case n >= 4:
		hash = uint64(mem.Load32(encoded, 0)) | uint64(mem.Load32(encoded, n-4))<<32
	default:
		hash = uint64(encoded[0]) | uint64(encoded[n/2])<<8 | uint64(encoded[n-1])<<16
	}
	return int(hash * 0x9e3779b97f4a7c15 >> (t.shift & 63))
}

// unknownField is what find returns for a key that names no field.
const unknownField = -1

func (t *keyTable) find(encoded []byte) int {
	for slot := t.home(encoded); t.slots[slot] != 0; slot = (slot + 1) & (len(t.slots) - 1) {
		if field := int(t.slots[slot] - 1); string(encoded) == string(t.keys[field].encoded) {
			return field
		}
	}
	return unknownField
}
