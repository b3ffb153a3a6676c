package wire

import (
	"math/bits"
	"strconv"
	"sync/atomic"

	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/kernel/keyset"
	"github.com/kiln/kiln/internal/kernel/mem"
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
	// Aliases gives the field for each key that is read but never written.
	Aliases map[string]int

	// Shared, Unlisted and Unwritable are those of a schema.PackedStruct.
	Shared               []string
	Unlisted, Unwritable string
	// Foreign are the keys under which other libraries write the struct's fields in MessagePack.
	Foreign []string

	tables [format.Count]atomic.Pointer[keyTable]
	// layouts has what Ready returns in each format, without and with the ToArray option.
	layouts [layoutCount]atomic.Pointer[[]Key]
	// varied is for the few structs whose keys differ between the variants of MessagePack.
	varied atomic.Pointer[[format.Variants]atomic.Pointer[keyTable]]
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
	// keys and blanks are for a map and for an array. Each ends in the head of one that has all the fields.
	keys, blanks []Key
	// expected and anything are for reading those. Each ends in a pattern that matches nothing.
	expected, anything []keyset.Pattern
	// slots finds a field, plus one, by its key's shortest encoding. Open addressing.
	slots []int32
	shift uint
	// byName finds a field by a key in any other form. allText says that no key is an integer.
	byName      map[string]int
	allText     bool
	keepUnknown bool
	// others has the names that are no field's key, but not unknown either. Each gives
	// a field, sharedKey or foreignKey. initials has a bit for the first byte of each.
	others   map[string]int
	initials uint64
	// varies says that a variant of MessagePack may write some key otherwise.
	varies bool
}

func (keys *Keys) table(f *format.Format) *keyTable {
	if t := keys.tables[f.ID%format.Count].Load(); t != nil {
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
	// At most a third of the slots are taken, so every probe ends at a free one.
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
		slot := t.firstSlotOf(encoded)
		for t.slots[slot] != 0 {
			slot = (slot + 1) & (len(t.slots) - 1)
		}
		t.slots[slot] = int32(n + 1)
	}
	t.keys = append(t.keys, Key{text: keyset.NewText(f.AppendHead(nil, format.MapLead, uint64(count)))})
	t.blanks = append(t.blanks, Key{text: keyset.NewText(f.AppendHead(nil, format.ArrayLead, uint64(count)))})
	t.expected = append(t.expected, keyset.NoMatch)
	t.anything = append(make([]keyset.Pattern, count, count+1), keyset.NoMatch)
	if f.ID == format.MessagePackID {
		for _, name := range keys.Foreign {
			t.addOther(name, foreignKey)
		}
	}
	for _, name := range keys.Shared {
		t.addOther(name, sharedKey)
	}
	for name, field := range keys.Aliases {
		t.addOther(name, field)
	}
	return t
}

func (t *keyTable) addOther(name string, field int) {
	if name == "" {
		return
	}
	if t.others == nil {
		t.others = map[string]int{}
	}
	t.others[name] = field
	t.initials |= 1 << (name[0] & 63)
}

// mayBeOther reports whether a name with some first byte may be in others. Go names start with
// a capital and most keys do not, so an unknown key is seldom looked up twice.
func (t *keyTable) mayBeOther(initial byte) bool { return t.initials&(1<<(initial&63)) != 0 }

func (t *keyTable) fields() int { return len(t.keys) - 1 }

// firstSlot hashes the two ends of the encoded key of n bytes at b[i], whose first byte tells its length. Eight must be there to read.
func (t *keyTable) firstSlot(b []byte, i, n int) int {
	hash := mem.Load64(b, i)
	if n < 8 {
		hash &= 1<<(8*n&63) - 1
	} else {
		hash ^= bits.RotateLeft64(mem.Load64(b, i+n-8), 29)
	}
	return int(hash * 0x9e3779b97f4a7c15 >> (t.shift & 63))
}

// firstSlotOf is firstSlot for a key that may be all there is to read.
func (t *keyTable) firstSlotOf(encoded []byte) int {
	if len(encoded) >= 8 {
		return t.firstSlot(encoded, 0, len(encoded))
	}
	var word [8]byte
	return t.firstSlot(word[:], 0, copy(word[:], encoded))
}

// What stands for the field of a key that names none.
const (
	unknownField = -1 - iota
	sharedKey    // see Keys.Shared
	foreignKey   // see Keys.Foreign
)

func (t *keyTable) find(encoded []byte) int {
	for slot := t.firstSlotOf(encoded); t.slots[slot] != 0; slot = (slot + 1) & (len(t.slots) - 1) {
		if field := int(t.slots[slot] - 1); string(encoded) == string(t.keys[field].encoded) {
			return field
		}
	}
	return unknownField
}
