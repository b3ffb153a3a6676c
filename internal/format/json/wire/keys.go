package wire

import (
	"bytes"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/keyset"
	"github.com/kiln/kiln/internal/model/schema"
)

// Keys are the keys of one struct, in the order of its fields. Their tables
// are built on first use, so a program pays nothing for types that it never meets.
type Keys struct {
	Names []string
	// KeepUnknown has Field stop at the key of each unknown member, and call that field len(Names).
	KeepUnknown bool
	// Casings, if not nil, has what each field's tag says about the case of its key.
	Casings []schema.Casing
	// Aliases gives the field for each key that is read but never written.
	Aliases map[string]int
	KeyOptions

	written atomic.Pointer[[]Key]
	read    atomic.Pointer[keyTable]
}

// KeyOptions are for the rules of other libraries.
type KeyOptions struct {
	Strict   bool // an unknown member is a fault
	Verbatim bool // keys are matched without unescaping them
	Numeric  bool // the names are numbers, which have several spellings
}

// A Key is a member's name, ready to be written. The zero Key writes nothing.
type Key struct {
	text keyset.Text // "name":
	name string
	// isPlain says that the name needs no escapes under any options.
	isPlain bool
}

var noKey Key

func (keys *Keys) list() []Key {
	if list := keys.written.Load(); list != nil {
		return *list
	}
	list := make([]Key, len(keys.Names))
	for n, name := range keys.Names {
		list[n] = Key{keyset.Slow, name, !strings.ContainsFunc(name, mayNeedEscape)}
		// How a key is escaped depends on the call's options, so such a key is written anew each time.
		if list[n].isPlain {
			list[n].text = keyset.NewText([]byte(`"` + name + `":`))
		}
	}
	keys.written.Store(&list)
	return list
}

func mayNeedEscape(r rune) bool {
	return r < ' ' || strings.ContainsRune("\"\\<>&\u2028\u2029\ufffd", r)
}

// A keyTable finds the field for a key.
type keyTable struct {
	// expected has the keys with each kind of colon. Each list has one more entry than there are names, which matches nothing.
	expected    [colons][]keyset.Pattern
	keepUnknown bool
	options     KeyOptions
	hasOptions  bool
	names       [][]byte
	aliases     map[int][][]byte // by field
	casings     []schema.Casing
	slots       []keySlot // open addressing, by the hash of the case-folded name
	shift       uint
}

// A colon is how input goes on after a key. A call goes by the last one that it has met.
type colon uint8

const (
	tightColon  colon = iota
	spacedColon       // as Jackson prints it
	colons
)

var colonTexts = [colons]string{tightColon: ":", spacedColon: " :"}

type keySlot struct {
	hash  uint32
	field int32 // plus one; 0 is a free slot
}

func (keys *Keys) table() *keyTable {
	if t := keys.read.Load(); t != nil {
		return t
	}
	// At most a third of the slots are taken, so every probe ends at a free one.
	// Goroutines that race here build equal tables, and any of them will do.
	slotBits := bits.Len(uint(3*(len(keys.Names)+len(keys.Aliases)) + 1))
	t := &keyTable{keepUnknown: keys.KeepUnknown, options: keys.KeyOptions, casings: keys.Casings, slots: make([]keySlot, 1<<slotBits), shift: uint(64 - slotBits)}
	t.hasOptions = t.options != KeyOptions{}
	for n, name := range keys.Names {
		t.names = append(t.names, []byte(name))
		t.insert(t.names[n], n)
	}
	if keys.Aliases != nil {
		t.aliases = map[int][][]byte{}
	}
	for _, alias := range slices.Sorted(maps.Keys(keys.Aliases)) {
		field := keys.Aliases[alias]
		t.aliases[field] = append(t.aliases[field], []byte(alias))
		t.insert([]byte(alias), field)
	}
	for kind, text := range colonTexts {
		for _, name := range keys.Names {
			t.expected[kind] = append(t.expected[kind], patternOf(name, text))
		}
		t.expected[kind] = append(t.expected[kind], keyset.NoMatch)
	}
	keys.read.Store(t)
	return t
}

func (t *keyTable) insert(name []byte, field int) {
	hash := hashFolded(name)
	slot := int(hash >> t.shift)
	for t.slots[slot].field != 0 {
		slot = (slot + 1) & (len(t.slots) - 1)
	}
	t.slots[slot] = keySlot{uint32(hash >> 16), int32(field + 1)}
}

func patternOf(name, colon string) keyset.Pattern {
	if strings.ContainsFunc(name, mayNeedEscape) {
		return keyset.NoMatch
	}
	return keyset.NewPattern([]byte(`"` + name + `"` + colon))
}

// mixWord adds a word of a name to its hash. Setting bit 5 of each byte makes ASCII letters lower case.
func mixWord(hash, w uint64) uint64 {
	return (bits.RotateLeft64(hash, 23) ^ (w | syntax.Spaces)) * 0x9e3779b97f4a7c15
}

// lowBytes returns the first n bytes of a word, for n below 8.
func lowBytes(w uint64, n int) uint64 { return w & (1<<(n*8&63) - 1) }

// hashFolded gives one hash to all spellings of a name that differ only in case.
func hashFolded(name []byte) uint64 {
	var hash, word uint64
	var encoded [utf8.UTFMax]byte
	for count := 0; len(name) > 0; {
		r, size := utf8.DecodeRune(name)
		name = name[size:]
		for _, c := range utf8.AppendRune(encoded[:0], leastFold(r)) {
			word |= uint64(c) << (count % 8 * 8)
			count++
			if count%8 == 0 {
				hash, word = mixWord(hash, word), 0
			}
		}
	}
	return mixWord(hash, word)
}

// leastFold returns the least of the characters that differ from r only in case. mixWord folds ASCII by itself.
func leastFold(r rune) rune {
	least := r
	for other := r; r >= utf8.RuneSelf; least = min(least, other) {
		if other = unicode.SimpleFold(other); other == r {
			break
		}
	}
	return least
}

// unknownField is what find returns for a key that names no field.
const unknownField = NoField - 1

// A folding says which fields take a key that differs from theirs in case.
type folding uint8

const (
	foldNone         folding = iota
	foldIfIgnored            // those tagged case:ignore
	foldUnlessStrict         // all but those tagged case:strict
)

func foldingFor(caseSensitive bool) folding {
	if caseSensitive {
		return foldIfIgnored
	}
	return foldUnlessStrict
}

func (t *keyTable) folds(field int, fold folding) bool {
	if t.casings == nil || t.casings[field] == schema.CaseByOptions {
		return fold == foldUnlessStrict
	}
	return t.casings[field] == schema.CaseIgnored && fold != foldNone
}

// find returns the field of exactly that name, or else the first one that folds and whose name differs only in case.
func (t *keyTable) find(name []byte, hash uint64, fold folding) int {
	found := unknownField
	for slot := int(hash >> (t.shift & 63)); t.slots[slot].field != 0; slot = (slot + 1) & (len(t.slots) - 1) {
		if t.slots[slot].hash != uint32(hash>>16) {
			continue
		}
		field := int(t.slots[slot].field - 1)
		if string(name) == string(t.names[field]) || t.hasAlias(field, name, bytes.Equal) {
			return field
		}
		// Names of one hash were inserted in order, so they are met in order.
		if found == unknownField && t.folds(field, fold) && (bytes.EqualFold(name, t.names[field]) || t.hasAlias(field, name, bytes.EqualFold)) {
			found = field
		}
	}
	return found
}

func (t *keyTable) hasAlias(field int, name []byte, equal func(a, b []byte) bool) bool {
	return t.aliases != nil && slices.ContainsFunc(t.aliases[field], func(alias []byte) bool { return equal(name, alias) })
}
