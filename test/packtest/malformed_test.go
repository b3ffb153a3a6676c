package packtest

import (
	"errors"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/packed"
	"github.com/kiln/kiln/internal/test/fuzzing"
)

func TestEveryTruncation(t *testing.T) {
	forSeeds(t, generatedTypes, 1, func(t *testing.T, s subject, typ reflect.Type, seed uint64) {
		s = s.with(randomStyle(rand.New(rand.NewPCG(seed, 4))))
		data, err := s.codec().Marshal(random(typ, seed, false))
		if err != nil || len(data) > 1000 || testing.Short() && len(data) > 150 {
			data = s.object("N", 1, "S", []any{"text", moment})
		}
		zero, filled, loose := reflect.New(typ), random(typ, ^seed, false), new(any)
		generated := s.codec()
		for _, to := range []struct {
			codec   codec
			pointer any
		}{{generated, zero.Interface()}, {s.reflecting().codec(), zero.Interface()}, {generated, filled}, {generated, loose}} {
			for n := range data {
				// The rest of the message lies in the capacity, where a read beyond the end would find it.
				err := to.codec.Unmarshal(data[:n], to.pointer)
				if own := asKiln(err); own.Kind != kiln.KindSyntax || !errors.Is(err, io.ErrUnexpectedEOF) || own.Offset > int64(n) {
					t.Fatalf("%x cut to %d bytes, into %T: %s", data, n, to.pointer, dumpError(err))
				}
				if !zero.Elem().IsZero() || *loose != nil {
					t.Fatalf("%x cut to %d bytes has changed a zero %T", data, n, to.pointer)
				}
			}
		}
		wantSame(t, filled, random(typ, ^seed, false))
	})
}

func TestTruncationHasItsPlace(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		data := s.object("id", 1, "items", s.array(s.object(), s.object("name", "widget")))
		err := s.cannotRead(t, data[:len(data)-1], new(fixture.Order), kiln.KindSyntax)
		wantPlace(t, err, "items[1].name", len(data)-len(s.item("widget")))
	})
}

// oversizedHeads returns, for every lead byte that a length follows, heads that claim far too much.
func (s subject) oversizedHeads() (heads []encoded) {
	counted := []format.Class{format.StringLead, format.BytesLead, format.ArrayLead, format.MapLead, format.ExtLead, format.TimeLead}
	for c, lead := range s.Leads {
		head, width := encoded{byte(c)}, int(lead.Width)
		if lead.Class == format.SymbolLead {
			head, width = append(head, make([]byte, width)...), int(lead.Value)
		} else if !slices.Contains(counted, lead.Class) {
			continue
		}
		for _, ends := range [][2]byte{{0xff, 0xff}, {0x7f, 0xff}, {0x80, 0}, {0x40, 0}} {
			if width > 0 {
				heads = append(heads, slices.Concat(head, ends[:1], slices.Repeat(ends[1:], width-1)))
			}
		}
		if width == 8 { // 1, if it is cut to 32 bits
			heads = append(heads, slices.Concat(head, unhex("00000001 00000001")))
		}
	}
	return heads
}

func TestOversizedClaims(t *testing.T) {
	places := []struct {
		key     string
		pointer any
	}{
		{"S", new(fixture.Record)}, {"unknown", new(fixture.Record)}, {"V", new(fixture.Holder)},
		{"Records", new(fixture.Slices)}, {"Empties", new(fixture.Slices)}, {"Strings", new(fixture.Slices)},
		{"Records", new(fixture.StringMaps)}, {"Three", new(fixture.Arrays)}, {"Plain", new(fixture.Bytes)},
		{"Array", new(fixture.Bytes)}, {"T", new(packed.Stamp)}, {"Value", new(packed.Bigs)}, {"Addr", new(packed.Host)},
		{"Cell", new(packed.Weather)}, {"msgpack", new(packed.Raws)}, {"cbor", new(packed.Raws)}, {"binc", new(packed.Raws)},
	}
	everywhere(t, func(t *testing.T, s subject) {
		for _, at := range places {
			s.reads(t, s.object(), reflect.ValueOf(at.pointer).Elem().Interface()) // compiles the type
			var inputs []encoded
			for _, head := range s.oversizedHeads() {
				inputs = append(inputs, s.object(at.key, slices.Concat(head, s.item(1), s.item(1))))
			}
			start := int64(len(s.object(at.key, encoded{})))
			size := fuzzing.Allocated(func() {
				for _, data := range inputs {
					err := s.cannotRead(t, data, at.pointer, kiln.KindSyntax)
					if !strings.HasPrefix(err.Path, at.key) || err.Offset < start {
						t.Errorf("%x: %s", data, dumpError(err))
					}
				}
			})
			if size > uint64(len(inputs))*16<<10 || !reflect.ValueOf(at.pointer).Elem().IsZero() {
				t.Errorf("%T.%s: %d bytes allocated, and it is %s", at.pointer, at.key, size, dump(at.pointer))
			}
		}
	})
}

// Each claim fits the bytes that are left, but all of them together do not.
func TestNestedClaimsShareOneAllowance(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		const claim = 20_000
		padding := slices.Repeat(s.item(nil), claim)
		lists := append(slices.Repeat(s.AppendHead(nil, format.ArrayLead, claim), 500), padding...)
		maps := append(slices.Repeat(append(s.AppendHead(nil, format.MapLead, claim/2), s.item("k")...), 500), padding...)
		for pointer, data := range map[any][]byte{new(fixture.NestedList): lists, new(any): lists, new(fixture.NestedMap): maps, new(any): maps} {
			if size := fuzzing.Allocated(func() { s.cannotRead(t, data, pointer, kiln.KindSyntax) }); size > 4<<20 {
				t.Errorf("%T: %d bytes allocated", pointer, size)
			}
		}
	})
}

func TestMalformedInputOutranksOtherErrors(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		reserved := unhex(perFormat{"c1", "1c", "c0", "00"}[s.ID])
		whole := s.object("N", 1)
		for _, data := range []encoded{nil, s.object("N", "mismatch", "S", reserved), append(whole, s.item(1)...)} {
			for _, before := range []fixture.Record{{}, {N: 9, S: "kept"}} {
				got := before
				s.cannotRead(t, data, &got, kiln.KindSyntax)
				wantSame(t, got, before)
			}
		}
		wantPlace(t, s.cannotRead(t, append(whole, 1), new(any), kiln.KindSyntax), "", len(whole))
	})
}

func TestDestinationMustBeAPointer(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		for _, v := range []any{nil, 1, fixture.Record{}, (*fixture.Record)(nil), map[string]int{}} {
			s.cannotRead(t, s.object(), v, kiln.KindUsage)
		}
	})
}
