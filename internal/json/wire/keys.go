package wire

import (
	"bytes"
	"math"
	"math/bits"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/kiln/kiln/internal/json/syntax"
	"github.com/kiln/kiln/internal/mem"
)

// Keys are the keys of one struct, in the order of its fields. Their tables
// are built on first use, so a program pays nothing for types that it never meets.
type Keys struct {
	Names []string

	written atomic.Pointer[[]Key]
	read    atomic.Pointer[keyTable]
}

// keySpan is the longest "name": that is written or matched a word at a time.
const keySpan = 32

// A Key is a member's name, ready to be written. The zero Key writes nothing.
type Key struct {
	text [keySpan / 16][16]byte // "name":
	size int
	// detour is huge for a name that is long or needs escapes. Added to the
	// position, it fails the check for room, which is there anyway.
	detour int
	name   string
}

var noKey Key

func (keys *Keys) list() []Key {
	if list := keys.written.Load(); list != nil {
		return *list
	}
	list := make([]Key, len(keys.Names))
	for n, name := range keys.Names {
		k, text := &list[n], `"`+name+`":`
		k.name = name
		if len(text) > keySpan || strings.ContainsFunc(name, mayNeedEscape) {
			k.detour = math.MaxInt / 2
			continue
		}
		k.size = len(text)
		copy(k.text[1][:], text[copy(k.text[0][:], text):])
	}
	keys.written.Store(&list)
	return list
}

func mayNeedEscape(r rune) bool {
	return r < ' ' || strings.ContainsRune("\"\\<>&\u2028\u2029\ufffd", r)
}

// A keyTable finds the field for a key.
type keyTable struct {
	// expected has one more entry than there are fields, which matches nothing.
	expected []keyPattern
	names    [][]byte
	slots    []keySlot // open addressing, by the hash of the case-folded name
	shift    uint
}

// A keyPattern matches the bytes "name": exactly.
type keyPattern struct {
	words, masks [keySpan / 8]uint64
	size         int
}

type keySlot struct {
	hash  uint32
	field int32 // plus one; 0 is a free slot
}

func (keys *Keys) table() *keyTable {
	if t := keys.read.Load(); t != nil {
		return t
	}
	slotBits := bits.Len(uint(3*len(keys.Names) + 1))
	t := &keyTable{slots: make([]keySlot, 1<<slotBits), shift: uint(64 - slotBits)}
	for n, name := range keys.Names {
		t.names = append(t.names, []byte(name))
		t.expected = append(t.expected, patternOf(name))
		hash := hashFolded(t.names[n])
		slot := int(hash >> t.shift)
		for t.slots[slot].field != 0 {
			slot = (slot + 1) & (len(t.slots) - 1)
		}
		t.slots[slot] = keySlot{uint32(hash >> 16), int32(n + 1)}
	}
	t.expected = append(t.expected, matchesNothing)
	keys.read.Store(t)
	return t
}

var matchesNothing = keyPattern{words: [keySpan / 8]uint64{1}}

func patternOf(name string) keyPattern {
	text := `"` + name + `":`
	if len(text) > keySpan || strings.ContainsFunc(name, mayNeedEscape) {
		return matchesNothing
	}
	p := keyPattern{size: len(text)}
	for n := range len(text) {
		p.words[n/8] |= uint64(text[n]) << (n % 8 * 8)
		p.masks[n/8] |= 0xff << (n % 8 * 8)
	}
	return p
}

// matchesHead and matchesTail together compare keySpan bytes from b[i] on. Each is small enough to inline.
func (p *keyPattern) matchesHead(b []byte, i int) bool {
	return (mem.Load64(b, i)&p.masks[0]^p.words[0])|(mem.Load64(b, i+8)&p.masks[1]^p.words[1]) == 0
}

func (p *keyPattern) matchesTail(b []byte, i int) bool {
	return (mem.Load64(b, i+16)&p.masks[2]^p.words[2])|(mem.Load64(b, i+24)&p.masks[3]^p.words[3]) == 0
}

// mixWord adds a word of a name to its hash. Setting bit 5 of each byte makes ASCII letters lower case.
func mixWord(hash, w uint64) uint64 {
	return (bits.RotateLeft64(hash, 23) ^ (w | syntax.Spaces)) * 0x9e3779b97f4a7c15
}

// lowBytes returns the first n bytes of a word, for n below 8.
func lowBytes(w uint64, n int) uint64 { return w & (1<<(n*8&63) - 1) }

// hashFolded gives one hash to all spellings of a name that differ only in case.
func hashFolded(name []byte) uint64 {
	folded := bytes.Map(func(r rune) rune {
		least := r
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			least = min(least, other)
		}
		return least
	}, name)
	var hash uint64
	for ; len(folded) >= 8; folded = folded[8:] {
		hash = mixWord(hash, mem.Load64(folded, 0))
	}
	var last [8]byte
	copy(last[:], folded)
	return mixWord(hash, mem.Load64(last[:], 0))
}

// unknownField is what find returns for a key that names no field.
const unknownField = -1

// find returns the field of exactly that name or else, if fold is set, the
// first one whose name differs only in case.
func (t *keyTable) find(name []byte, hash uint64, fold bool) int {
	found := unknownField
	for slot := int(hash >> (t.shift & 63)); t.slots[slot].field != 0; slot = (slot + 1) & (len(t.slots) - 1) {
		if t.slots[slot].hash != uint32(hash>>16) {
			continue
		}
		field := int(t.slots[slot].field - 1)
		if string(name) == string(t.names[field]) {
			return field
		}
		// Names of one hash were inserted in order, so they are met in order.
		if fold && found == unknownField && bytes.EqualFold(name, t.names[field]) {
			found = field
		}
	}
	return found
}
