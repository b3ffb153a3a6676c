package packtest

import (
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/packed"
)

func TestNumberBytes(t *testing.T) {
	for _, c := range []struct {
		value any
		hex   perFormat
	}{
		{0, perFormat{"00", "00", "07", "0800"}},
		{uint8(1), perFormat{"01", "01", "90", "0801"}},
		{16, perFormat{"10", "10", "9f", "0810"}},
		{17, perFormat{"11", "11", "1011", "0811"}},
		{255, perFormat{"ccff", "18ff", "10ff", "08ff"}},
		{uint16(65535), perFormat{"cdffff", "19ffff", "11ffff", "09ffff"}},
		{0x7fffff, perFormat{"ce007fffff", "1a007fffff", "127fffff", "0a007fffff"}},
		{uint32(0x800000), perFormat{"ce00800000", "1a00800000", "1300800000", "0a00800000"}},
		{int64(1<<32 - 1), perFormat{"ceffffffff", "1affffffff", "13ffffffff", "0affffffff"}},
		{int64(1 << 32), perFormat{"cf0000000100000000", "1b0000000100000000", "140100000000", "0b0000000100000000"}},
		{uint64(1 << 39), perFormat{"cf0000008000000000", "1b0000008000000000", "15008000000000", "0b0000008000000000"}},
		{-1, perFormat{"ff", "20", "08", "0c01"}},
		{-33, perFormat{"d0df", "3820", "2021", "0c21"}},
		{-256, perFormat{"d1ff00", "38ff", "210100", "0d0100"}},
		{-65536, perFormat{"d2ffff0000", "39ffff", "2300010000", "0e00010000"}},
		// go-codec corrupts these two in Binc.
		{int64(-4286578688), perFormat{"d3ffffffff00800000", "3aff7fffff", "23ff800000", "0eff800000"}},
		{int64(-4294967295), perFormat{"d3ffffffff00000001", "3afffffffe", "23ffffffff", "0effffffff"}},
		{int64(-1 << 32), perFormat{"d3ffffffff00000000", "3affffffff", "270000000100000000", "0f0000000100000000"}},
		{int64(math.MinInt64), perFormat{"d38000000000000000", "3b7fffffffffffffff", "278000000000000000", "0f8000000000000000"}},
		{0.0, perFormat{"cb0000000000000000", "fb0000000000000000", "06", "050000000000000000"}},
		{math.Copysign(0, -1), perFormat{"cb8000000000000000", "fb8000000000000000", "3b0180", "058000000000000000"}},
		{1.5, perFormat{"cb3ff8000000000000", "fb3ff8000000000000", "3b023ff8", "053ff8000000000000"}},
		{2.0, perFormat{"cb4000000000000000", "fb4000000000000000", "3b0140", "054000000000000000"}},
		{0.1, perFormat{"cb3fb999999999999a", "fb3fb999999999999a", "333fb999999999999a", "053fb999999999999a"}},
		{math.NaN(), perFormat{"cb7ff8000000000001", "fb7ff8000000000001", "03", "057ff8000000000001"}},
		{math.Inf(1), perFormat{"cb7ff0000000000000", "fb7ff0000000000000", "04", "057ff0000000000000"}},
		{float32(math.Inf(-1)), perFormat{"caff800000", "faff800000", "05", "04ff800000"}},
		{float32(1.5), perFormat{"ca3fc00000", "fa3fc00000", "313fc00000", "043fc00000"}},
		{false, perFormat{"c2", "f4", "01", "02"}},
		{true, perFormat{"c3", "f5", "02", "03"}},
	} {
		for _, s := range subjects {
			s.writesAndReads(t, c.value, unhex(c.hex[s.ID]))
		}
	}
	inBinc.reads(t, unhex("39 02 3fc0"), float32(1.5))
	for _, input := range []string{"39 05 0000000000", "3b 09 000000000000000000", "18 01 01", "30 3e00", "a4", "c0"} {
		inBinc.cannotRead(t, unhex(input), new(float64), kiln.KindSyntax)
	}
}

// formsOf returns every way in which the format can write an integer.
func (s subject) formsOf(n *big.Int) (forms []encoded) {
	if n.IsInt64() {
		forms = append(forms, s.item(n.Int64()))
	}
	for c, lead := range s.Leads {
		number, bits := new(big.Int), 8*int(lead.Width)
		switch {
		case lead.Class == format.UintLead:
			number.Set(n)
		case lead.Class == format.InverseLead:
			number.Not(n)
		case lead.Class == format.MagnitudeLead:
			number.Neg(n)
		case lead.Class == format.SignedLead && n.IsInt64() && n.Int64()<<(64-bits)>>(64-bits) == n.Int64():
			number.Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(bits)))
		default:
			continue
		}
		if number.Sign() >= 0 && number.BitLen() <= bits {
			forms = append(forms, append(encoded{byte(c)}, number.FillBytes(make([]byte, lead.Width))...))
		}
	}
	if f, accuracy := n.Float64(); accuracy == big.Exact && (n.IsInt64() || n.IsUint64()) {
		forms = append(forms, s.item(f))
	}
	if s.ID == format.CBORID && n.Sign() >= 0 {
		forms = append(forms, s.ext(2, append([]byte{0}, n.Bytes()...)))
	} else if s.ID == format.CBORID {
		forms = append(forms, s.ext(3, append([]byte{0}, new(big.Int).Not(n).Bytes()...)))
	}
	return forms
}

func TestAnyWidthIsReadAndNoneWraps(t *testing.T) {
	var edges []*big.Int
	widths := []uint{0, 7, 8, 15, 16, 31, 32, 63, 64}
	if testing.Short() {
		widths = []uint{31, 32, 63} // where platforms differ
	}
	for _, bits := range widths {
		for step := range int64(3) {
			n := new(big.Int).Add(new(big.Int).Lsh(big.NewInt(1), bits), big.NewInt(step-1))
			edges = append(edges, n, new(big.Int).Neg(n))
		}
	}
	everywhere(t, func(t *testing.T, s subject) {
		for _, n := range edges {
			for _, form := range s.formsOf(n) {
				s.reads(t, form, n)
				rounded, _ := n.Float64()
				s.reads(t, form, rounded)
				for declared := range reflect.TypeFor[fixture.Scalars]().Fields() {
					if strings.Contains(strings.ToLower(declared.Name), "int") {
						// A member after the number leads it through the path for long input.
						s.checkInteger(t, s.object(declared.Name, form), declared.Name, n)
						s.checkInteger(t, s.object(declared.Name, form, "padding", nil), declared.Name, n)
					}
				}
			}
		}
	})
}

func (s subject) checkInteger(t *testing.T, data []byte, name string, n *big.Int) {
	t.Helper()
	var got, want fixture.Scalars
	field, fits := reflect.ValueOf(&want).Elem().FieldByName(name), true
	switch {
	case field.CanInt() && n.IsInt64() && !field.OverflowInt(n.Int64()):
		field.SetInt(n.Int64())
	case field.CanUint() && n.IsUint64() && !field.OverflowUint(n.Uint64()):
		field.SetUint(n.Uint64())
	default:
		fits = false
	}
	err := s.codec().Unmarshal(data, &got)
	if own := asKiln(err); got != want || fits != (err == nil) || !fits && (own.Kind != kiln.KindTypeMismatch || own.Path != name || own.Type != field.Type()) {
		t.Fatalf("%v as %x gives %+v, %s", n, data, got, dumpError(err))
	}
}

func TestFloatsThatDoNotFit(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		for _, f := range []float64{0.5, -0.5, 1 << 64, -1e19, math.NaN(), math.Inf(1)} {
			s.cannotRead(t, s.object("Int64", f), new(fixture.Scalars), kiln.KindTypeMismatch)
			s.cannotRead(t, s.object("Uint64", f), new(fixture.Scalars), kiln.KindTypeMismatch)
		}
		s.cannotRead(t, s.object("Float32", 1e39), new(fixture.Scalars), kiln.KindTypeMismatch)
		s.reads(t, s.object("Float32", 0.1), fixture.Scalars{Float32: 0.1})
		s.reads(t, s.object("Float32", math.Inf(1)), fixture.Scalars{Float32: float32(math.Inf(1))})
	})
}

func TestBigIntegers(t *testing.T) {
	huge := new(big.Int).Lsh(big.NewInt(1), 70)
	everywhere(t, func(t *testing.T, s subject) {
		want := s.item("1180591620717411303424")
		if s.ID == format.CBORID {
			want = unhex("c2 49 400000000000000000")
		}
		s.writesAndReads(t, packed.Bigs{Value: *big.NewInt(-5), Pointer: huge}, s.object("Value", -5, "Pointer", want, "Slice", nil))
		s.writesAndReads(t, new(big.Int).SetUint64(math.MaxUint64), s.item(uint64(math.MaxUint64)))
		for _, bad := range []any{"", "1.5", "0x10", 1.5, true, string(slices.Repeat([]byte("9"), 100_001))} {
			s.cannotRead(t, s.object("Value", bad), new(packed.Bigs), kiln.KindTypeMismatch)
		}
	})
}

func TestMagnitudesBeyondInt64(t *testing.T) {
	want := new(big.Int).Neg(new(big.Int).SetUint64(math.MaxUint64))
	for id, hex := range map[format.ID]string{format.CBORID: "3b fffffffffffffffe", format.BincID: "27 ffffffffffffffff", format.SimpleID: "0f ffffffffffffffff"} {
		subjects[id].readsAny(t, unhex(hex), want)
		subjects[id].writes(t, want, unhex(hex))
	}
}
