package packtest

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/packed"
	"github.com/kiln/kiln/internal/test/rounds"
	"github.com/kiln/kiln/internal/tool/randval"
)

var generatedTypes = slices.Concat(fixture.Types, packed.Lossless, packed.Others)

// forSeeds runs a property for each format and type, and stops a type at its first failure.
func forSeeds(t *testing.T, types []reflect.Type, seeds uint64, property func(t *testing.T, s subject, typ reflect.Type, seed uint64)) {
	for n, typ := range types {
		t.Run(typ.String(), func(t *testing.T) {
			for seed := uint64(0); seed < rounds.Of(seeds) && !t.Failed(); seed++ {
				for _, s := range subjects {
					property(t, s, typ, uint64(n)<<32|seed<<2|uint64(s.ID))
					if t.Failed() {
						t.Fatalf("in %s, with seed %d", s.Name(), seed)
					}
				}
			}
		})
	}
}

// random returns a pointer to a new value, which is the same for the same seed.
func random(typ reflect.Type, seed uint64, hostile bool) any {
	f := randval.New(seed)
	f.Size, f.Hostile, f.Dynamic = 30, hostile, fixture.Dynamic
	pointer := reflect.New(typ).Interface()
	f.Fill(pointer)
	return pointer
}

// randomStyle returns options that change how a value is written, and not what is read back.
func randomStyle(r *rand.Rand) options {
	o := options{ToArray: r.IntN(4) == 0, Symbols: r.IntN(2) == 0, Canonical: r.IntN(3) == 0}
	o.Indefinite = !o.Canonical && r.IntN(2) == 0
	if r.IntN(3) == 0 {
		o.Extensions = losslessExtensions
	}
	return o
}

// randomOptions adds to a style the options and limits that can make a call fail.
func randomOptions(r *rand.Rand) options {
	o := randomStyle(r)
	o.DisallowUnknownFields, o.ZeroCopy, o.ShareBlocks, o.Recycle = r.IntN(4) == 0, r.IntN(4) == 0, r.IntN(4) == 0, r.IntN(4) == 0
	switch r.IntN(12) {
	case 0, 1:
		o.Limits = kiln.Limits{MaxDepth: 1 + r.IntN(4)}
	case 2, 3:
		o.Limits = kiln.Limits{MaxMemory: 1 + r.Int64N(600)}
	case 4:
		o.Limits = kiln.Limits{MaxBytes: 1 + r.Int64N(600)}
	}
	return o
}

// mutate returns a damaged copy of a message. Mostly that is still well formed, so that decoding gets far.
func (s subject) mutate(r *rand.Rand, data []byte) []byte {
	data = slices.Clone(data)
	if len(data) > 0 && r.IntN(4) == 0 {
		data[r.IntN(len(data))] = byte(r.Uint32())
		return data
	}
	var starts []int
	for i := 0; i < len(data); {
		h, flaw := s.Head(data, i)
		if flaw != format.NoFlaw || h.HasPayload() && h.Value > uint64(len(data)) {
			break
		}
		starts, i = append(starts, i), h.Next
		if h.HasPayload() {
			i += int(h.Value)
		}
	}
	if starts == nil {
		return data
	}
	valueAt := func(start int) []byte { return data[start:max(start, s.Skip(data, start, 100, new(format.Symbols)))] }
	replacement := valueAt(starts[r.IntN(len(starts))])
	if r.IntN(3) > 0 {
		replacement = s.item(strangers[r.IntN(len(strangers))])
	}
	if s.ID == format.CBORID && r.IntN(6) == 0 {
		replacement = slices.Concat(unhex("d863"), replacement)
	} else if s.ID == format.CBORID && r.IntN(12) == 0 {
		replacement = s.item(cbor.Undefined)
	}
	at := starts[r.IntN(len(starts))]
	return slices.Concat(data[:at], replacement, data[at+len(valueAt(at)):])
}

// strangers are put where a message had another value.
var strangers = []any{
	nil, nil, nil, true, 0, 1, -2, 300, uint64(1 << 63), 2.0, 0.5, 1e300, float32(7), "", "N", "12", []byte{}, []byte{1, 2},
	[]any{}, []any{nil}, []any{1, "a", nil, 4, 5}, [][]int{{1}}, map[string]any{}, map[string]any{"N": 1}, map[int]any{1: nil}, moment,
}
