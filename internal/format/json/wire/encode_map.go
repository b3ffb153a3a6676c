package wire

import (
	"encoding"
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"strconv"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/model/omit"
)

// Members gathers the keys of one map, and then writes them in order.
type Members struct {
	e                 *Encoder
	first, namesStart int
}

// BeginMap is BeginArray for a map.
func BeginMap(e *Encoder, i int, k *Key, length int, isNil bool) (next int, m Members, open bool) {
	if isNil && !e.options.NilMapAsEmpty {
		return e.Null(i, k), m, false
	}
	if i, open = e.begin(i, k, '{'); open && length == 0 {
		return e.EndSparseObject(i), m, false
	}
	if length > cap(e.members)-len(e.members) {
		// Growing step by step would leave four times as much behind. The second half is for sorting.
		e.members = slices.Grow(e.members, 2*length)
	}
	return i, MoreMembers(e), open
}

// AddString adds a key of a string kind.
func (m Members) AddString(key string) { m.add(append(m.e.names, key...)) }

// AddSigned adds a key of a signed kind.
func (m Members) AddSigned(key int64) { m.add(strconv.AppendInt(m.e.names, key, 10)) }

// AddUnsigned adds a key of an unsigned kind.
func (m Members) AddUnsigned(key uint64) { m.add(strconv.AppendUint(m.e.names, key, 10)) }

// AddText adds a key that has a MarshalText method. A nil one is "". i is where the map's members start.
func (m Members) AddText(i int, key any, mapType reflect.Type) {
	var text []byte
	if v := reflect.ValueOf(key); m.e.call.Err == nil && v.IsValid() && (v.Kind() != reflect.Pointer || !v.IsNil()) {
		var err error
		if text, err = m.e.keyText(key); err != nil {
			Fail(m.e, i, &noKey, kiln.KindMarshaler, mapType.Key(), &keyError{mapType, err})
		}
	}
	m.e.doubtKeys() // since two keys may have one text
	m.add(append(m.e.names, text...))
}

// keyText calls a key's method. Under some rules that may have a pointer receiver.
func (e *Encoder) keyText(key any) ([]byte, error) {
	_, marshals := key.(encoding.TextMarshaler)
	appender, appends := key.(encoding.TextAppender)
	prefersAppend := e.mode.Rules.PrefersAppendText
	if !appends && (!marshals || prefersAppend) {
		key = omit.AddressOf(reflect.ValueOf(key))
		appender, appends = key.(encoding.TextAppender)
	}
	if appends && prefersAppend {
		return appender.AppendText(nil)
	}
	return call.MarshalText(key)
}

// keyError has encoding/json's message, and keeps the cause as well.
type keyError struct {
	mapType reflect.Type
	err     error
}

func (e *keyError) Error() string {
	return fmt.Sprintf("json: encoding error for type %q: %q", e.mapType, e.err)
}

func (e *keyError) Unwrap() error { return e.err }

// add takes e.names with one more key's text appended.
func (m Members) add(names []byte) {
	e := m.e
	start, end := len(e.names), len(names)
	// The zeros fill the prefix of a short key, and let sorting load a word from anywhere in the last one.
	names = append(names, 0, 0, 0, 0, 0, 0, 0, 0)
	prefix := bits.ReverseBytes64(mem.Load64(names, start))
	e.names = names[:end]
	e.members = append(e.members, member{prefix, start, end, len(e.members) - m.first})
}

// Sort orders the keys by their text, unless the options say not to.
func (m Members) Sort() {
	if m.e.options.UnsortedMaps {
		return
	}
	e := m.e
	count, sorter := len(e.members)-m.first, memberSorter{names: e.names}
	if count > fewMembers {
		e.members = slices.Grow(e.members, count)
		sorter.spare = e.members[len(e.members) : len(e.members)+count]
	}
	sorter.sort(e.members[m.first:], 0)
}

// PutKey writes the nth key, and returns the order in which it was added.
func (m Members) PutKey(i, n int) (next, index int) {
	e := m.e
	member := e.members[m.first+n]
	i = e.textBytes(i, e.names[member.start:member.end])
	// The colon replaces the comma after the string.
	mem.Store8(e.call.Buf, i-1, ':')
	return i, member.index
}

// Forget drops the keys, once they have been written.
func (m Members) Forget() {
	m.e.members, m.e.names = m.e.members[:m.first], m.e.names[:m.namesStart]
}

// An ElemEncoder writes one value of a map, which is not addressable; it is given a copy.
type ElemEncoder[V any] = func(*Encoder, int, *Key, *V) int

// A keyAdder adds a key to the members that start at i, and reports false to leave its entry out.
type keyAdder[K any] = func(m Members, i int, key K) bool

// EncodeStringMap writes a map with keys of a string kind.
func EncodeStringMap[K ~string, V any](e *Encoder, i int, k *Key, v map[K]V, slot *arena.Slot, elem ElemEncoder[V]) int {
	if len(v) == 0 || len(v) > len(fewKeys{}.names) {
		return encodeMap(e, i, k, v, slot, elem, func(m Members, _ int, key K) bool {
			m.AddString(string(key))
			return true
		})
	}
	i, ok := e.begin(i, k, '{')
	if !ok {
		return i
	}
	list := arena.Open[V](&e.call.Arena, slot)
	values := list.Scratch(&e.call.Arena, len(v))
	var keys fewKeys
	gatherFew(&keys, values, v)
	for _, index := range keys.sorted(!e.options.UnsortedMaps) {
		i = e.PutString(e.Room(i), keys.names[index])
		mem.Store8(e.call.Buf, i-1, ':') // in place of the comma after the string
		i = elem(e, i, &noKey, &values[index])
	}
	list.Discard(len(values))
	return e.EndObject(i)
}

// gatherFew copies the entries of a map that has as many as values. It is never inlined, for the same reason as [gather].
//
//go:noinline
func gatherFew[K ~string, V any](keys *fewKeys, values []V, v map[K]V) {
	for key, value := range v {
		keys.names[keys.count], values[keys.count] = string(key), value
		keys.count++
	}
}

// EncodeIntegerMap writes a map with keys of an integer kind.
func EncodeIntegerMap[K num.Signed | num.Unsigned, V any](e *Encoder, i int, k *Key, v map[K]V, slot *arena.Slot, elem ElemEncoder[V]) int {
	return encodeMap(e, i, k, v, slot, elem, func(m Members, _ int, key K) bool {
		if key < 0 {
			m.AddSigned(int64(key))
		} else {
			m.AddUnsigned(uint64(key))
		}
		return true
	})
}

// EncodeTextMap writes a map whose keys have a MarshalText method.
func EncodeTextMap[M ~map[K]V, K comparable, V any](e *Encoder, i int, k *Key, v M, slot *arena.Slot, elem ElemEncoder[V]) int {
	return encodeMap(e, i, k, v, slot, elem, func(m Members, i int, key K) bool {
		m.AddText(i, key, reflect.TypeFor[M]())
		return true
	})
}

func encodeMap[K comparable, V any](e *Encoder, i int, k *Key, v map[K]V, slot *arena.Slot, elem ElemEncoder[V], add keyAdder[K]) int {
	i, members, ok := BeginMap(e, i, k, len(v), v == nil)
	if !ok {
		return i
	}
	return e.EndObject(encodeEntries(members, i, v, slot, elem, add))
}

func encodeEntries[K comparable, V any](members Members, i int, v map[K]V, slot *arena.Slot, elem ElemEncoder[V], add keyAdder[K]) int {
	e := members.e
	list := arena.Open[V](&e.call.Arena, slot)
	room := list.Scratch(&e.call.Arena, len(v))
	values := gather(members, i, v, room[:0], add)
	members.Sort()
	for n := range values {
		next, index := members.PutKey(i, n)
		i = elem(e, next, &noKey, &values[index])
	}
	list.Discard(len(room))
	members.Forget()
	return i
}

// gather adds a map's keys to the members, and appends their values. It is never inlined,
// or each level of a recursive map would hold a copy of a value on the stack.
//
//go:noinline
func gather[K comparable, V any](members Members, i int, v map[K]V, values []V, add keyAdder[K]) []V {
	for key, value := range v {
		if add(members, i, key) {
			values = append(values, value)
		}
	}
	return values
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

// AdmitUnknown reports whether an unknown member may be written, in the object that is open at i.
// One whose key would be read as that of a field, under the same options, is an error.
func AdmitUnknown(e *Encoder, i int, keys *Keys, name string) bool {
	e.text = append(e.text[:0], name...)
	t, hash, fold := keys.table(), hashFolded(e.text), foldingFor(e.options.CaseSensitive)
	var field int
	if t.foldsLoosely(e.mode.Rules, e.options.CaseSensitive) {
		field = t.findLoosely(e.text, hash, fold)
	} else {
		field = t.find(e.text, hash, fold)
	}
	switch {
	case field == unknownField:
		return true
	case e.options.Delegate != nil && (!e.options.RejectDuplicateKeys || field >= 0 && keys.Names[field] == name):
		e.doubtKeys() // json/v2 objects only if the field is written too
		return true
	case field == ambiguousField:
		Fail(e, i, &noKey, kiln.KindUnsupported, nil, fmt.Errorf("json: the unknown member %q matches several fields; delete the entry", name))
		return false
	}
	err := fmt.Errorf("json: the unknown member %q would be read as the field %q; set the field, and delete the entry", name, keys.Names[field])
	Fail(e, i, &noKey, kiln.KindUnsupported, nil, err)
	return false
}
