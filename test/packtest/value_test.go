package packtest

import (
	"math"
	"net"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/packed"
)

func TestNilAndEmptyStayDistinct(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		null := unhex(perFormat{"c0", "f6", "00", "01"}[s.ID])
		for _, v := range []any{[]byte(nil), fixture.List(nil), fixture.Table(nil), (*int)(nil)} {
			s.writesAndReads(t, v, null)
		}
		s.writes(t, fixture.Holder{V: (*fixture.Record)(nil)}, s.object("V", null))
		s.writesAndReads(t, []byte{}, unhex(perFormat{"c400", "40", "54", "e0"}[s.ID]))
		s.writesAndReads(t, fixture.Table{}, unhex(perFormat{"80", "a0", "74", "f0"}[s.ID]))
		s.writesAndReads(t, packed.Lists{E: []int{}}, unhex(perFormat{"82a14590a14ec0", "a2614580614ef6", "76454564454e00", "f102d90145e8d9014e01"}[s.ID]))
	})
}

func TestNullAndPrefilledDestinations(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		s.readsInto(t, s.object("id", nil, "note", nil, "items", nil, "labels", nil, "parent", nil),
			&fixture.Order{ID: 9, Note: "kept", Items: []fixture.Item{{}}, Labels: map[string]string{"a": ""}, Parent: &fixture.Order{}},
			fixture.Order{ID: 9, Note: "kept"})
		s.readsInto(t, s.item(nil), &fixture.Record{N: 5}, fixture.Record{N: 5})
		s.readsInto(t, s.object("V", s.object("N", 4)), &fixture.Holder{V: &fixture.Record{S: "kept"}}, fixture.Holder{V: &fixture.Record{N: 4, S: "kept"}})
		s.readsInto(t, s.object("V", "s"), &fixture.Holder{V: 1.5}, fixture.Holder{V: "s"})
		s.readsInto(t, s.object("Records", s.object("a", s.object("N", 9))),
			&fixture.StringMaps{Records: map[string]fixture.Record{"a": {S: "lost"}, "kept": {N: 3}}},
			fixture.StringMaps{Records: map[string]fixture.Record{"a": {N: 9}, "kept": {N: 3}}})
	})
}

func TestStringsAndBytes(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		s.writesAndReads(t, packed.Payload{S: "a", B: []byte{0xff}},
			unhex(perFormat{"82a153a161a142c401ff", "a2 6153 6161 6142 41ff", "76 4553 4561 4542 55ff", "f102 d90153 d90161 d90142 e101ff"}[s.ID]))
		two := s.item([]byte{1, 2})
		for _, v := range []any{[2]byte{1, 2}, fixture.Blob{1, 2}, fixture.Octets{1, 2}} {
			s.writesAndReads(t, v, two)
			s.reads(t, s.array(1, 2), v)
			s.reads(t, s.item("\x01\x02"), v)
		}
		if s.ID == format.CBORID {
			s.cannotRead(t, two, new(string), kiln.KindTypeMismatch)
		} else {
			s.reads(t, two, "\x01\x02")
			s.reads(t, s.marshal(t, "\xff"), "\xff")
		}
		for _, other := range []any{1, true, []int{1}, map[int]int{1: 1}} {
			s.cannotRead(t, s.item(other), new(string), kiln.KindTypeMismatch)
		}
		s.cannotRead(t, s.array(256), new([]byte), kiln.KindTypeMismatch)
	})
}

func TestLengthsAroundEveryHeadSize(t *testing.T) {
	forFormats(t, func(t *testing.T, s subject) {
		for length, head := range map[int]perFormat{
			11: {"ab", "6b", "4f", "d90b"}, 12: {"ac", "6c", "400c", "d90c"}, 23: {"b7", "77", "4017", "d917"},
			24: {"b8", "7818", "4018", "d918"}, 31: {"bf", "781f", "401f", "d91f"}, 32: {"d920", "7820", "4020", "d920"},
			255: {"d9ff", "78ff", "40ff", "d9ff"}, 256: {"da0100", "790100", "410100", "da0100"},
			65535: {"daffff", "79ffff", "41ffff", "daffff"}, 65536: {"db00010000", "7a00010000", "4200010000", "db00010000"},
		} {
			text := strings.Repeat("x", length)
			s.writesAndReads(t, text, append(unhex(head[s.ID]), text...))
			entries := map[int]bool{}
			for n := range min(length, 300) {
				entries[n] = true
			}
			for _, v := range []any{[]byte(text), make(fixture.List, length), entries} {
				s.reads(t, s.marshal(t, v), v)
			}
		}
	})
}

func TestGoArraysLoseNoData(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		s.readsInto(t, s.object("Three", []int{9}), &fixture.Arrays{Three: [3]int{1, 2, 3}}, fixture.Arrays{Three: [3]int{9}})
		s.cannotRead(t, s.object("Three", []int{1, 2, 3, 4}), new(fixture.Arrays), kiln.KindTypeMismatch)
		for _, length := range []int{3, 5} {
			s.cannotRead(t, s.object("Array", make([]byte, length)), new(fixture.Bytes), kiln.KindTypeMismatch)
		}
	})
}

func TestDecodingIntoAny(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		s.readsAny(t, s.array(nil, true, uint8(1), -1, uint64(math.MaxInt64), uint64(1<<63), float32(1.5), 2.0, "a", []byte{}, []int{}, s.object(), moment),
			[]any{nil, true, int64(1), int64(-1), int64(math.MaxInt64), uint64(1 << 63), 1.5, 2.0, "a", []byte{}, []any{}, map[string]any{}, moment})
		mixed := map[any]any{"a": nil, int64(1): nil, nil: nil, 1.5: nil, true: nil, cbor.BytesKey("b"): nil}
		s.readsAny(t, s.object("a", nil, 1, nil, nil, nil, 1.5, nil, true, nil, []byte("b"), nil), mixed)
		s.readsAny(t, s.marshal(t, mixed), mixed)
		for _, key := range []any{s.array(), s.object()} {
			s.cannotRead(t, s.object(key, 1), new(any), kiln.KindTypeMismatch)
			s.cannotRead(t, s.object("Any", s.object(key, 1)), new(packed.LooseKeys), kiln.KindTypeMismatch)
		}
	})
}

func TestMapKeysAreValues(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		s.writesAndReads(t, map[int]bool{-1: true}, s.object(-1, true))
		s.writesAndReads(t, map[bool]int{true: 1}, s.object(true, 1))
		s.writesAndReads(t, map[packed.Cell]int{{X: 1}: 2}, s.object(s.object("X", 1, "Y", 0), 2))
		for _, key := range []any{nil, 256, "1"} {
			var got packed.Keys
			s.cannotRead(t, s.object("Byte", s.object(key, 1, 2, 3)), &got, kiln.KindTypeMismatch)
			wantSame(t, got.Byte, map[byte]int{2: 3})
		}
	})
}

func TestBinaryMethodsGoBeforeTextMethods(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		s.writesAndReads(t, packed.Host{Addr: netip.MustParseAddr("192.0.2.1")}, s.object("Addr", []byte{192, 0, 2, 1}))
		s.writesAndReads(t, net.ParseIP("192.0.2.1"), s.item("192.0.2.1"))
	})
}

func TestTypeWithBothMethodsReadsItsText(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		// The second is as long as a binary address.
		for _, text := range []string{"192.0.2.1", "2001:db8::1:2:33"} {
			s.reads(t, s.object("Addr", text), packed.Host{Addr: netip.MustParseAddr(text)})
		}
	})
}

func TestUnsupportedTypesAreErrors(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		for _, v := range []any{make(chan int), func() {}, complex(1, 0), packed.Hide(1), new(sync.Mutex)} {
			s.cannotWrite(t, v, kiln.KindUnsupported)
			s.cannotRead(t, s.object(), reflect.New(reflect.TypeOf(v)).Interface(), kiln.KindTypeMismatch)
		}
		s.writesAndReads(t, packed.HoldsOpaque{N: 1}, s.object("N", 1, "Opaque", nil))
		s.writesAndReads(t, fixture.Empty{}, s.object())
		wantPlace(t, s.cannotWrite(t, []packed.HoldsOpaque{{}, {Opaque: new(packed.Opaque)}}, kiln.KindUnsupported), "[1].Opaque", 0)
	})
}

func TestRawMessages(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		wide := unhex(perFormat{"cd0001", "190001", "110001", "090001"}[s.ID])
		for _, value := range []encoded{s.array(wide, "a"), s.item(nil)} {
			var want packed.Raws
			reflect.ValueOf(&want).Elem().Field(int(s.ID)).SetBytes(value)
			s.reads(t, s.object(s.Name(), value), want)
			s.reads(t, s.marshal(t, want), want)
		}
		s.writes(t, s.raw(nil), s.item(nil))
		s.canonical().writes(t, s.raw(s.object("b", wide, "a", 2)), s.object("a", 2, "b", 1))
		s.cannotWrite(t, s.raw(wide[:2]), kiln.KindUnsupported)
		s.cannotWrite(t, s.raw(slices.Concat(wide, wide)), kiln.KindUnsupported)
	})
}

func TestCanonicalOrder(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		s = s.canonical()
		words, numbers := s.object("aa", 0, "b", 0, "c", 0), s.object(-300, 0, -2, 0, 1, 0, 300, 0)
		item := s.object("id", 0, "items", nil, "note", "a")
		if s.ID == format.CBORID { // by the keys' bytes
			words, numbers = s.object("b", 0, "c", 0, "aa", 0), s.object(1, 0, 300, 0, -2, 0, -300, 0)
			item = s.object("id", 0, "note", "a", "items", nil)
		}
		for range 20 {
			s.writes(t, map[string]int{"b": 0, "aa": 0, "c": 0}, words)
			s.writes(t, fixture.Holder{V: map[any]int{1: 0, int8(-2): 0, uint(300): 0, -300: 0}}, s.object("V", numbers))
		}
		s.writes(t, fixture.Order{Note: "a"}, item)
	})
}
