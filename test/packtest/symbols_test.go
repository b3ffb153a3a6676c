package packtest

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/packed"
)

var withSymbols = inBinc.with(options{Symbols: true})

func defineSymbol(id byte, text string) encoded {
	return append(encoded{0xb4, id, byte(len(text))}, text...)
}

func useSymbol(id byte) encoded { return encoded{0xb0, id} }

func TestSymbolBytes(t *testing.T) {
	withSymbols.onBothPaths(t, func(t *testing.T, s subject) {
		s.writesAndReads(t, []map[string]string{{"Ab": "Ab"}, {"Ab": ""}, {"A": ""}}, unhex("67 75 b40102 4162 464162 75 b001 44 75 4541 44"))
		s.writesAndReads(t, []packed.Audit{{}, {}}, unhex("66 75 b40102 4279 44 75 b001 44"))
		long := strings.Repeat("k", 256)
		s.writesAndReads(t, map[string]int{long: 0}, slices.Concat(unhex("75 b5 01 0100"), []byte(long), unhex("07")))
		// Ids follow the sorted order.
		s.canonical().writes(t, []map[any]int{{"zz": 0, "Ab": 0}, {"zz": 0}}, unhex("66 76 b40102 4162 07 b40202 7a7a 07 75 b002 07"))
	})
}

func TestSymbolIDsDoNotWrap(t *testing.T) {
	keys := map[string]int{}
	for n := range 1<<16 + 10 {
		keys[fmt.Sprint("k", n)] = n
	}
	var got []map[string]int
	if err := binc.Unmarshal(withSymbols.marshal(t, []map[string]int{keys, keys}), &got); err != nil || !maps.Equal(got[0], keys) || !maps.Equal(got[1], keys) {
		t.Errorf("the maps differ, %v", err)
	}
}

func TestSymbolsAreAlwaysRead(t *testing.T) {
	inBinc.onBothPaths(t, func(t *testing.T, s subject) {
		skipped := s.array(s.object(defineSymbol(1, "note"), defineSymbol(2, "text")))
		s.reads(t, s.object("skipped", skipped, useSymbol(1), useSymbol(2)), fixture.Order{Note: "text"})
		s.reads(t, s.array(defineSymbol(1, "old"), useSymbol(1), defineSymbol(1, "new"), useSymbol(1)), []string{"old", "old", "new", "new"})
		s.readsAny(t, s.array(unhex("bc 0100 02 4162"), unhex("b8 0100"), defineSymbol(3, ""), useSymbol(3)), []any{"Ab", "Ab", "", ""})

		var order fixture.Order
		s.cannotRead(t, s.object("id", skipped, useSymbol(1), "a"), &order, kiln.KindTypeMismatch)
		wantSame(t, order, fixture.Order{Note: "a"})
		err := s.cannotRead(t, s.object("skipped", skipped, useSymbol(1), 5), &order, kiln.KindTypeMismatch)
		wantSame(t, err.Path, "note")
	})
}

func TestUndefinedSymbolsAreErrors(t *testing.T) {
	inBinc.onBothPaths(t, func(t *testing.T, s subject) {
		s.reads(t, defineSymbol(1, "ends with its call"), "ends with its call")
		for _, data := range []encoded{s.object(useSymbol(1), 1), s.object("skipped", useSymbol(1)), s.object("S", useSymbol(1), "x", defineSymbol(1, "late"))} {
			s.cannotRead(t, data, new(fixture.Record), kiln.KindSyntax)
			s.cannotRead(t, data, new(any), kiln.KindSyntax)
		}
	})
}

func TestRawMessagesSpellSymbolsOut(t *testing.T) {
	inBinc.onBothPaths(t, func(t *testing.T, s subject) {
		s.reads(t, s.object(defineSymbol(1, "key"), 0, "binc", s.object(useSymbol(1), 1)), packed.Raws{Binc: binc.RawMessage(s.object("key", 1))})
		withSymbols.writes(t, []any{map[string]int{"outer": 0}, binc.RawMessage(s.object(defineSymbol(1, "inner"), 0))},
			s.array(s.object(defineSymbol(1, "outer"), 0), s.object(defineSymbol(2, "inner"), 0)))
	})
}

// Two bytes of input stand for a long text, so each use that copies, hashes or parses it must count.
func TestLongSymbolsCountAgainstMaxMemory(t *testing.T) {
	const uses = 500
	long := append(unhex("b5 01 2000"), strings.Repeat("1", 0x2000)...)
	values := slices.Concat(inBinc.AppendHead(nil, format.ArrayLead, 1+uses), long, slices.Repeat(useSymbol(1), uses))
	keys := slices.Concat(inBinc.AppendHead(nil, format.MapLead, 1+uses), long, slices.Repeat(unhex("07 b001"), uses), unhex("07"))
	inBinc.limited(kiln.Limits{MaxMemory: 1 << 20}).onBothPaths(t, func(t *testing.T, s subject) {
		for _, pointer := range []any{new([][]byte), new(binc.RawMessage), new([]big.Int)} {
			s.cannotRead(t, values, pointer, kiln.KindLimit)
		}
		for _, pointer := range []any{new(map[string]int), new(any), new(fixture.Record)} {
			s.cannotRead(t, keys, pointer, kiln.KindLimit)
		}
	})
}
