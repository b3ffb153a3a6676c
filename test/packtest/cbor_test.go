package packtest

import (
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/packed"
)

func TestIndefiniteLengths(t *testing.T) {
	inCBOR.onBothPaths(t, func(t *testing.T, s subject) {
		s.with(options{Indefinite: true}).writesAndReads(t, packed.Lists{E: []int{}, N: []int{1}}, unhex("bf 6145 9fff 614e 9f01ff ff"))
		s.reads(t, unhex("bf 7f 60 6153 ff 7f 6161 60 62c3a9 ff 6142 5f 4101 4102 ff ff"), packed.Payload{S: "aé", B: []byte{1, 2}})
		s.reads(t, unhex("a2 6153 7fff 6142 5fff"), packed.Payload{B: []byte{}})
		s.reads(t, unhex("9f 01 6161 02 ff"), packed.Row{ID: 1, Name: "a"})
		s.reads(t, unhex("9f 01 ff"), packed.Row{ID: 1})
		s.reads(t, unhex("c2 5f 4101 4100 ff"), big.NewInt(256))
		s.canonical().writes(t, cbor.RawMessage(unhex("bf 6162 9f1801ff 7f6161ff c2420001 ff")), unhex("a2 6161 01 6162 8101"))
		s.cannotRead(t, unhex("7f 61c3 61a9 ff"), new(string), kiln.KindSyntax) // a character may not span chunks
	})
}

func TestEveryHalfFloat(t *testing.T) {
	c := inCBOR.canonical().codec()
	for half := range 1 << 16 {
		data := []byte{0xf9, byte(half >> 8), byte(half)}
		exponent, fraction := half>>10&31, float64(half&1023)
		want, wantData := math.Ldexp(1+fraction/1024, exponent-15), data
		switch {
		case exponent == 0:
			want = math.Ldexp(fraction/1024, -14)
		case exponent == 31 && fraction == 0:
			want = math.Inf(1)
		case exponent == 31:
			want, wantData = math.NaN(), unhex("f97e00")
		}
		want = math.Copysign(want, float64(1-half>>15*2))
		var got float64
		if err := c.Unmarshal(data, &got); err != nil || math.Float64bits(got) != math.Float64bits(want) && !(math.IsNaN(got) && math.IsNaN(want)) {
			t.Fatalf("%x is read as %v, %v; want %v", data, got, err, want)
		}
		if again, err := c.Marshal(got); err != nil || !slices.Equal(again, wantData) {
			t.Fatalf("%v is written as %x, %v; want %x", got, again, err, wantData)
		}
	}
	for f, hex := range map[float64]string{65505: "fa477fe100", 0x1p-25: "fa33000000", 1 + 0x1p-11: "fa3f801000", 0x1p-150: "fb3690000000000000"} {
		inCBOR.canonical().writesAndReads(t, f, unhex(hex))
	}
}

func TestSimpleValues(t *testing.T) {
	inCBOR.onBothPaths(t, func(t *testing.T, s subject) {
		for value, hex := range map[cbor.SimpleValue]string{0: "e0", 19: "f3", cbor.Undefined: "f7", 32: "f820", 255: "f8ff"} {
			s.writesAndReads(t, value, unhex(hex))
			s.writesAndReads(t, fixture.Holder{V: value}, s.object("V", unhex(hex)))
			s.readsInto(t, s.object("V", unhex(hex)), &fixture.Holder{V: 1}, fixture.Holder{V: value})
		}
		s.readsInto(t, s.object("N", cbor.Undefined, "Next", cbor.Undefined), &fixture.Linked{N: 1, Next: new(fixture.Linked)}, fixture.Linked{N: 1})
		s.cannotRead(t, unhex("e1"), new(int), kiln.KindTypeMismatch)
	})
}

func TestUnknownTagsAreKeptInAnInterface(t *testing.T) {
	inCBOR.onBothPaths(t, func(t *testing.T, s subject) {
		tagged := func(v any) encoded { return s.ext(1234, s.ext(99, v)) }
		s.readsAny(t, tagged(1), cbor.Tag{Number: 1234, Content: cbor.Tag{Number: 99, Content: int64(1)}})
		s.writesAndReads(t, cbor.Tag{Number: math.MaxUint64}, unhex("db ffffffffffffffff f6"))
	})
}

func TestSelfDescribedTagChangesNothing(t *testing.T) {
	inCBOR.extended(tenths).onBothPaths(t, func(t *testing.T, s subject) {
		for _, v := range []any{fixture.Record{N: 1}, packed.Celsius(21.5), time.Unix(1<<40, 5), (*int)(nil)} {
			s.reads(t, s.ext(55799, encoded(s.marshal(t, v))), v)
		}
		s.readsAny(t, s.ext(55799, "a"), "a")
	})
}

func TestTagsCountAsDepth(t *testing.T) {
	inCBOR.limited(kiln.Limits{MaxDepth: 3}).onBothPaths(t, func(t *testing.T, s subject) {
		s.reads(t, unhex("d5 d5 81 01"), fixture.List{1})
		for _, pointer := range []any{new(any), new(int), new(fixture.List), new(fixture.NestedList), new(time.Time), new(big.Int), new(cbor.Tag)} {
			for _, input := range []string{"c6 c6 c6 c6 01", "d5 d5 d5 d5 01", "d5 81 d5 81 01", "d5 d5 d5 c2 4101", "d5 d5 d5 c1 01"} {
				s.cannotRead(t, unhex(input), pointer, kiln.KindLimit)
			}
		}
		cycle := new(cbor.Tag)
		cycle.Number, cycle.Content = 6, cycle
		s.cannotWrite(t, cycle, kiln.KindLimit)
	})
}

func TestInvalidUTF8IsAnErrorBothWays(t *testing.T) {
	inCBOR.onBothPaths(t, func(t *testing.T, s subject) {
		for _, length := range []int{1, 2, 3, 4, 7, 8, 9, 16, 17, 24, 25, 32, 33, 70, 260} {
			for at := range length {
				bad := strings.Repeat("a", at) + "\x80" + strings.Repeat("a", length-at-1)
				wantPlace(t, s.cannotWrite(t, fixture.Record{S: bad}, kiln.KindUnsupported), "S", 0)
				s.cannotWrite(t, fixture.Table{fixture.Name(bad): nil}, kiln.KindUnsupported)

				text := s.item([]byte(bad))
				text[0] += 0x20 // from bytes to text
				// Other strings around it lead it through the path for long input.
				s.cannotRead(t, s.object("S", "first", "S", text, "more", strings.Repeat("x", 40)), new(fixture.Record), kiln.KindSyntax)
				s.cannotRead(t, s.object(text, 1), new(fixture.Record), kiln.KindSyntax)
				s.cannotRead(t, s.object("skipped", text), new(fixture.Record), kiln.KindSyntax)
				s.cannotRead(t, s.object("B", text), new(packed.Payload), kiln.KindSyntax)
				s.cannotRead(t, text, new(any), kiln.KindSyntax)
			}
		}
	})
}
