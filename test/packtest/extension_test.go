package packtest

import (
	"errors"
	"math"
	"net/netip"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/packed"
	"github.com/kiln/kiln/msgpack"
)

func same[T any](v T) (T, error) { return v, nil }

var (
	tenths = kiln.Ext(100,
		func(c packed.Celsius) (int64, error) { return int64(math.Round(float64(c) * 10)), nil },
		func(n int64) (packed.Celsius, error) { return packed.Celsius(n) / 10, nil })
	cellBytes = kiln.Ext(101,
		func(c packed.Cell) ([]byte, error) { return []byte{byte(c.X), byte(c.Y)}, nil },
		func(b []byte) (packed.Cell, error) {
			b = append(b, 0, 0)
			return packed.Cell{X: int8(b[0]), Y: int8(b[1])}, nil
		})
	losslessExtensions = []kiln.Extension{
		cellBytes,
		kiln.Ext(102, same[packed.Celsius], same[packed.Celsius]),
		kiln.Ext(103, same[fixture.Record], same[fixture.Record]),
		kiln.Ext(104, same[fixture.Name], same[fixture.Name]),
		kiln.Ext(105, same[fixture.Linked], same[fixture.Linked]),
		kiln.Ext(106, same[fixture.List], same[fixture.List]),
		kiln.Ext(107, same[time.Time], same[time.Time]),
		kiln.Ext(108, same[fixture.Level], same[fixture.Level]),
	}
)

func (s subject) extended(extensions ...kiln.Extension) subject {
	s.options.Extensions = extensions
	return s
}

// ext builds an extension, or a tag, around a Wire value.
func (s subject) ext(tag int64, wire any) encoded {
	payload, isBytes := wire.([]byte)
	if s.ID == format.CBORID {
		return append(s.AppendHead(nil, format.TagLead, uint64(tag)), s.item(wire)...)
	} else if !isBytes {
		payload = s.item(wire)
	}
	return append(s.AppendExtHead(nil, tag, len(payload)), payload...)
}

func TestExtensionBytes(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		s = s.extended(tenths, cellBytes)
		s.writesAndReads(t, packed.Celsius(21.5), unhex(perFormat{"d5 64 ccd7", "d864 18d7", "f6 64 10d7", "f9 02 64 08d7"}[s.ID]))
		s.writesAndReads(t, packed.Cell{X: 1, Y: 2}, unhex(perFormat{"d5 65 0102", "d865 42 0102", "f6 65 0102", "f9 02 65 0102"}[s.ID]))
	})
}

func TestExtensionsHoldInEveryPlace(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		s = s.extended(tenths, cellBytes, kiln.Ext(7, same[packed.Row], same[packed.Row]))
		c, warm := packed.Celsius(21.5), s.ext(100, 215)
		s.writesAndReads(t, packed.Weather{
			Now: c, Pointer: &c, Slice: []packed.Celsius{c}, Array: [1]packed.Celsius{c}, Map: map[string]packed.Celsius{"k": c},
			Cell: packed.Cell{X: 3}, Row: &packed.Row{ID: 1, Name: "a"},
		}, s.object("Now", warm, "Pointer", warm, "Slice", s.array(warm), "Array", s.array(warm), "Map", s.object("k", warm),
			"Cell", s.ext(101, []byte{3, 0}), "Row", s.ext(7, s.array(1, "a"))))
		s.writesAndReads(t, fixture.Holder{V: []any{c}}, s.object("V", s.array(warm)))
		s.writesAndReads(t, map[packed.Celsius]int{c: 1}, s.object(warm, 1))
		s.readsAny(t, s.object(warm, 1), map[any]any{c: int64(1)})

		keys := packed.Keys{Named: map[packed.Celsius]int{c: 1}}
		s.reads(t, s.object("Named", s.object(warm, 1)), keys)
		s.reflecting().writes(t, keys, s.marshal(t, keys))
		s.reads(t, s.object("Now", 21.5, "Pointer", nil), packed.Weather{Now: c}) // stored before the extension
	})
}

func TestExtensionsGoBeforeMethodsAndServeOpaqueTypes(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		s = s.extended(
			kiln.Ext(40, func(a netip.Addr) (string, error) { return a.String(), nil }, netip.ParseAddr),
			kiln.Ext(41, func(t time.Time) (int64, error) { return t.Unix(), nil }, func(n int64) (time.Time, error) { return time.Unix(n, 0), nil }),
			kiln.Ext(42, func(o packed.Opaque) (int, error) { return o.Reveal(), nil }, func(n int) (packed.Opaque, error) { return packed.Hide(n), nil }))
		s.writesAndReads(t, packed.Host{Addr: netip.MustParseAddr("192.0.2.1")}, s.object("Addr", s.ext(40, "192.0.2.1")))
		s.writesAndReads(t, packed.HoldsOpaque{Opaque: new(packed.Hide(5))}, s.object("N", 0, "Opaque", s.ext(42, 5)))
		at := s.ext(41, moment.Unix())
		s.writesAndReads(t, packed.Stamps{Plain: moment, Pointer: &moment}, s.object("Plain", at, "Pointer", at, "Slice", nil, "Map", nil))
	})
}

func TestWireMayBeTheTypeItself(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		s = s.extended(kiln.Ext(9, same[fixture.Linked], same[fixture.Linked]))
		s.writesAndReads(t, fixture.Linked{N: 1, Next: &fixture.Linked{N: 2}}, s.ext(9, s.object("N", 1, "Next", s.ext(9, s.object("N", 2, "Next", nil)))))
		s.canonical().extended(kiln.Ext(9, same[fixture.Table], same[fixture.Table])).
			writes(t, fixture.Table{"c": nil, "a": nil, "b": nil}, s.ext(9, s.object("a", nil, "b", nil, "c", nil)))
	})
}

func TestUnknownExtensionsSurvive(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		for _, length := range []int{0, 1, 2, 3, 4, 8, 11, 12, 16, 17, 255, 256, 65536} {
			payload := slices.Repeat([]byte{0xaa}, length)
			var want any = msgpack.Ext{Tag: 77, Data: payload}
			if s.ID == format.CBORID {
				want = cbor.Tag{Number: 77, Content: payload}
			}
			s.extended(tenths).writesAndReads(t, fixture.Holder{V: want}, s.object("V", s.ext(77, payload)))
		}
		for _, v := range []any{msgpack.Ext{Tag: 300}, cbor.SimpleValue(24), cbor.Tag{Number: 2, Content: "no bytes"}} {
			s.cannotWrite(t, v, kiln.KindUnsupported)
		}
	})
}

func TestFailingExtensions(t *testing.T) {
	errRefused := errors.New("refused")
	refuse := func(packed.Celsius) (packed.Celsius, error) { return 0, errRefused }
	wrap := kiln.Ext(9, func(c packed.Celsius) (*packed.Celsius, error) { return &c, nil }, func(*packed.Celsius) (packed.Celsius, error) { return 0, nil })
	everywhere(t, func(t *testing.T, s subject) {
		failing := s.extended(kiln.Ext(9, refuse, refuse))
		if err := failing.cannotWrite(t, packed.Weather{}, kiln.KindMarshaler); !errors.Is(err, errRefused) || err.Path != "Now" {
			t.Errorf("encoding gives %s", dumpError(err))
		}
		if err := failing.codec().Unmarshal(s.object("Now", s.ext(9, 1.5)), new(packed.Weather)); err != errRefused {
			t.Errorf("decoding gives %v, not the function's own error", err)
		}
		s.extended(wrap).cannotWrite(t, packed.Celsius(1), kiln.KindLimit)

		var got packed.Weather
		err := s.extended(tenths).cannotRead(t, s.object("Now", s.ext(100, "text"), "Slice", []int{1}), &got, kiln.KindTypeMismatch)
		wantSame(t, got, packed.Weather{Slice: []packed.Celsius{1}})
		if err.Path != "Now" {
			t.Errorf("a Wire of the wrong kind gives %s", dumpError(err))
		}
		if s.ID != format.CBORID {
			s.extended(tenths).cannotRead(t, s.ext(100, []byte(s.item(1000)[:1])), new(packed.Celsius), kiln.KindTypeMismatch)
			s.extended(tenths).cannotRead(t, s.ext(99, 215), new(packed.Celsius), kiln.KindTypeMismatch)
		}
	})
}

func TestBadOptions(t *testing.T) {
	forFormats(t, func(t *testing.T, s subject) {
		least, most := s.TagRange()
		bad := []options{{Limits: kiln.Limits{MaxDepth: -1}}, {Limits: kiln.Limits{MaxDepth: 100_001}}, {Dialect: kiln.Dialect{Naming: 99}}}
		for _, extensions := range [][]kiln.Extension{
			{{}},
			{kiln.Ext[packed.Cell, int](9, nil, nil)},
			{kiln.Ext(9, same[int], same[int])},
			{kiln.Ext(9, same[*packed.Cell], same[*packed.Cell])},
			{kiln.Ext(9, same[fixture.Shape], same[fixture.Shape])},
			{kiln.Ext(least-1, same[packed.Cell], same[packed.Cell])},
			{kiln.Ext(most+1, same[packed.Cell], same[packed.Cell])},
			{tenths, kiln.Ext(100, same[packed.Cell], same[packed.Cell])},
			{tenths, kiln.Ext(9, same[packed.Celsius], same[packed.Celsius])},
		} {
			bad = append(bad, options{Extensions: extensions})
		}
		if s.ID == format.CBORID {
			bad = append(bad, options{Canonical: true, Indefinite: true})
		}
		for n, o := range bad {
			t.Run(strconv.Itoa(n), func(t *testing.T) {
				s.with(o).cannotWrite(t, 1, kiln.KindUsage)
				s.with(o).cannotRead(t, s.item(1), new(int), kiln.KindUsage)
			})
		}
	})
}
