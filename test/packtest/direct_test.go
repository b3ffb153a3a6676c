package packtest

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/pack/engine"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/packed"
	"github.com/kiln/kiln/internal/test/fixture/runs"
)

// direct returns the direct function for a pointer's type, or nil.
func (s subject) direct(pointer any) func(dst []byte) ([]byte, bool) {
	g, _ := engine.For(s.Format, kiln.Dialect{})
	small, _ := g.TypeOf(pointer).Small().(*wire.Small)
	if small == nil || small.Append == nil {
		return nil
	}
	return func(dst []byte) ([]byte, bool) { return small.Append(dst, wire.SmallOptionsFor(s.Format), pointer) }
}

// writeDirect runs a direct function after a prefix, with some room. It fails the test if a byte outside that room changes.
func writeDirect(t *testing.T, direct func([]byte) ([]byte, bool), room int) (output []byte, ok bool) {
	t.Helper()
	const prefix, fence = "before", "a fence that is longer than the widest store, of 32 bytes"
	memory := slices.Concat([]byte(prefix), make([]byte, room), []byte(fence))
	output, ok = direct(memory[: len(prefix) : len(prefix)+room])
	if !bytes.HasPrefix(memory, []byte(prefix)) || !bytes.HasSuffix(memory, []byte(fence)) || !bytes.HasPrefix(output, []byte(prefix)) {
		t.Fatalf("with %d bytes of room, a byte outside them has changed", room)
	}
	if !ok && len(output) != len(prefix) {
		t.Fatalf("after declining, %d bytes are left", len(output)-len(prefix))
	}
	return output[len(prefix):], ok
}

func TestDirectFunctionsWriteAsTheEngine(t *testing.T) {
	var tried, taken int
	forSeeds(t, slices.Concat(generatedTypes, runs.Types), 16, func(t *testing.T, s subject, typ reflect.Type, seed uint64) {
		r := rand.New(rand.NewPCG(seed, 4))
		v := random(typ, seed, r.IntN(4) == 0)
		direct := s.direct(v)
		if direct == nil {
			return
		}
		tried++
		got, ok := writeDirect(t, direct, r.IntN(2)*r.IntN(900))
		if !ok {
			return
		}
		taken++
		want := s.reflecting().marshal(t, v)
		if len(got) == len(want) && strings.Contains(dump(v), "map[") { // whose entries come in any order
			got, want = s.canonical().marshal(t, s.raw(got)), s.canonical().marshal(t, s.raw(want))
		}
		if !bytes.Equal(got, want) {
			t.Errorf("direct %.300x\nengine %.300x", got, want)
		}
	})
	if tried == 0 || taken < tried*3/4 {
		t.Errorf("direct functions have taken %d of %d values", taken, tried)
	}
}

// varying returns a value with some number of its optional integers set.
func varying(lead string, set int) packed.Varying {
	v := packed.Varying{Lead: lead}
	for n := range set {
		reflect.ValueOf(&v).Elem().Field(1 + n).SetInt(-1 << (2 * n))
	}
	return v
}

// A head that is put right afterwards may lie before, across or after the place at which the output leaves its first buffer.
func TestDirectFunctionsWithEveryRoom(t *testing.T) {
	v := varying(strings.Repeat("x", 110), 26)
	for _, set := range []int{0, 26, 13, 14, 15, 22, 23, 1} {
		inner := varying(strings.Repeat("é", set), set)
		inner.Few = &packed.FewVarying{Text: strings.Repeat("y", 4*set), Last: set}
		v.Inner = append(v.Inner, inner)
	}
	forFormats(t, func(t *testing.T, s subject) {
		want := s.reflecting().marshal(t, &v)
		for room := range len(want) + 100 {
			if got, ok := writeDirect(t, s.direct(&v), room); !ok || !bytes.Equal(got, want) {
				t.Fatalf("with %d bytes of room: %t, %x\nwant %x", room, ok, got, want)
			}
		}
	})
}

func TestDirectFunctionsWithEveryLength(t *testing.T) {
	lengths := []int{1<<16 - 1, 1 << 16, 1<<16 + 1}
	for n := range 300 {
		lengths = append(lengths, n)
	}
	forFormats(t, func(t *testing.T, s subject) {
		for _, n := range lengths {
			// The odd byte stands at each end and in the middle, which are loaded as different words.
			for _, at := range []int{0, n / 2, n} {
				for _, odd := range []string{"", "é", "\xff"} {
					v := &packed.Payload{S: strings.Repeat("x", at) + odd + strings.Repeat("y", n-at), B: make([]byte, n)}
					want, err := s.reflecting().codec().Marshal(v)
					if got, ok := writeDirect(t, s.direct(v), 2*n); ok != (err == nil) || !bytes.Equal(got, want) {
						t.Fatalf("%q at %d of %d: %t, %.80x\nwant %v, %.80x", odd, at, n, ok, got, err, want)
					}
				}
			}
		}
	})
}

func TestDirectFunctionsKeepToMaxDepth(t *testing.T) {
	forFormats(t, func(t *testing.T, s subject) {
		var list fixture.NestedList
		for depth := range 80 {
			list = fixture.NestedList{list}
			for limit := max(depth-1, 1); limit <= depth+2; limit++ {
				limited := s.with(options{Limits: kiln.Limits{MaxDepth: limit}})
				got, gotErr := limited.codec().Marshal(&list)
				want, wantErr := limited.reflecting().codec().Marshal(&list)
				if !bytes.Equal(got, want) || dumpError(gotErr) != dumpError(wantErr) {
					t.Fatalf("%d levels under a limit of %d: %v, want %v", depth+1, limit, gotErr, wantErr)
				}
			}
		}
	})
}

// Were the function to go on after it has declined, this value would take 2^60 steps.
func TestDirectFunctionsDeclineABranchingCycle(t *testing.T) {
	cycle := make(fixture.NestedList, 2)
	cycle[0], cycle[1] = cycle, cycle
	forFormats(t, func(t *testing.T, s subject) {
		if _, ok := writeDirect(t, s.direct(&cycle), 0); ok {
			t.Error("a cycle has been written")
		}
	})
}

func TestDirectFunctionsNeedNoSpareRoom(t *testing.T) {
	if underRace {
		t.Skip("pools drop items under the race detector")
	}
	v := varying(strings.Repeat("x", 2000), 26)
	forFormats(t, func(t *testing.T, s subject) {
		direct, exact := s.direct(&v), make([]byte, 0, len(s.marshal(t, &v)))
		if n := testing.AllocsPerRun(100, func() { direct(exact) }); n > 0 {
			t.Errorf("appending to a buffer of the exact size makes %v allocations", n)
		}
	})
}
