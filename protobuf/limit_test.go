package protobuf_test

import (
	"bytes"
	"runtime"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/kiln/kiln"
	. "github.com/kiln/kiln/internal/test/fixture/numbered"
	"github.com/kiln/kiln/internal/test/fuzzing"
	"github.com/kiln/kiln/internal/test/protoways"
	"github.com/kiln/kiln/protobuf"
)

// chain returns a tree of some depth.
func chain(depth int) *Tree {
	var tree *Tree
	for range depth {
		tree = &Tree{Next: tree}
	}
	return tree
}

func TestDepth(t *testing.T) {
	tooDeep, err := protobuf.Options{Limits: kiln.Limits{MaxDepth: 10_001}}.Marshal(chain(10_001))
	if err != nil {
		t.Fatal(err)
	}
	eachWay(t, protobuf.Options{}, func(t *testing.T, way protoways.Way) {
		data, err := way.Marshal(chain(10_000))
		if err == nil {
			err = way.Unmarshal(data, new(Tree))
		}
		if err != nil {
			t.Error(err)
		}
		if _, err := way.Marshal(chain(10_001)); kindOf(err) != kiln.KindLimit {
			t.Errorf("writing one level more gives %v", err)
		}
		if err := way.Unmarshal(tooDeep, new(Tree)); kindOf(err) != kiln.KindLimit {
			t.Errorf("reading one level more gives %v", err)
		}
		if err := way.Unmarshal(bytes.Repeat([]byte{0x7b}, 1<<20), new(Tree)); kindOf(err) != kiln.KindLimit {
			t.Errorf("unknown groups without end give %v", err)
		}
	})
	eachWay(t, protobuf.Options{Limits: kiln.Limits{MaxDepth: 2}}, func(t *testing.T, way protoways.Way) {
		failure{kiln.KindLimit, 2, `by_name[""]`, "MaxDepth (2)"}.check(t, way.Unmarshal(unhex("22 02 1200"), new(Tree)))
	})
}

// A cycle with two ways round would take for ever, if the encoder went on into the second after the first.
func TestForkedCycle(t *testing.T) {
	tree := &Tree{Children: make([]Tree, 2)}
	tree.Children[0].Next, tree.Children[1].Next = tree, tree
	eachWay(t, protobuf.Options{}, func(t *testing.T, way protoways.Way) {
		if _, err := way.Marshal(tree); kindOf(err) != kiln.KindLimit {
			t.Errorf("got %v", err)
		}
	})
}

func TestFalseLengthsAllocateLittle(t *testing.T) {
	eachWay(t, protobuf.Options{}, func(t *testing.T, way protoways.Way) {
		_ = way.Unmarshal(nil, new(Lists)) // which compiles the type
		for number := range protowire.Number(13) {
			data := protowire.AppendVarint(protowire.AppendTag(nil, number+1, protowire.BytesType), 1<<30)
			var err error
			if used := fuzzing.Allocated(func() { err = way.Unmarshal(data, new(Lists)) }); kindOf(err) != kiln.KindSyntax || used > 32<<10 {
				t.Errorf("field %d took %d bytes, and gave %v", number+1, used, err)
			}
		}
	})
}

func TestMemoryLimit(t *testing.T) {
	const limit, count = 1 << 20, 400_000
	options := new(descriptorpb.FieldOptions).ProtoReflect().Descriptor()
	var distinct []byte
	for n := range uint64(count) {
		distinct = append(distinct, field(6, protowire.AppendVarint([]byte{8}, n))...)
	}
	eachWay(t, protobuf.Options{Limits: kiln.Limits{MaxMemory: limit}}, func(t *testing.T, way protoways.Way) {
		for name, c := range map[string]struct {
			data []byte
			into func() any
		}{
			"structs":        {bytes.Repeat(field(3, nil), count), func() any { return new(Tree) }},
			"in turns":       {bytes.Repeat(slices.Concat(field(9, nil), field(10, nil)), count), func() any { return new(Lists) }},
			"packed":         {field(2, make([]byte, count)), func() any { return new(Lists) }},
			"a string":       {field(15, make([]byte, 10*count)), func() any { return new(Scalars) }},
			"entries":        {distinct, func() any { return new(Maps) }},
			"variants":       {bytes.Repeat(slices.Concat(field(10, nil), field(11, nil)), count), func() any { return new(Inline) }},
			"unknown fields": {bytes.Repeat(field(2, make([]byte, 10)), count), func() any { return new(Keeper) }},
			"extensions":     {field(3, bytes.Repeat(field(1000, nil), count)), func() any { return new(Mixed) }},
			"protobuf-go's":  {bytes.Repeat(field(999, nil), count), func() any { return dynamicpb.NewMessage(options) }},
		} {
			_ = way.Unmarshal(nil, c.into())
			var err error
			used := fuzzing.Allocated(func() { err = way.Unmarshal(c.data, c.into()) })
			if kindOf(err) != kiln.KindLimit || !strings.Contains(err.Error(), "MaxMemory") || used > 4*limit {
				t.Errorf("%s took %d bytes, and gave %v", name, used, err)
			}
		}
	})
	err := protobuf.Options{Limits: kiln.Limits{MaxBytes: 1}}.Unmarshal(unhex("10 01"), new(Item))
	failure{kiln.KindLimit, 0, "", "MaxBytes"}.check(t, err)
}

// Each shape of input would be quadratic if a list, a map or a buffer were copied for each of its parts.
func TestTenfoldInputTakesTenfoldMemory(t *testing.T) {
	eachWay(t, protobuf.Options{Canonical: true}, func(t *testing.T, way protoways.Way) {
		for name, c := range map[string]struct {
			input func(n int) []byte
			into  func() any
		}{
			"lists in turns":  {func(n int) []byte { return bytes.Repeat(unhex("3a 00 4a 00 0a 01 01 08 01"), n) }, func() any { return new(Lists) }},
			"merged messages": {func(n int) []byte { return bytes.Repeat(field(2, field(3, nil)), n) }, func() any { return new(Tree) }},
			"unknown fields":  {func(n int) []byte { return field(2, bytes.Repeat(unhex("10 01"), n)) }, func() any { return new(Mixed) }},
			"nested maps": {func(n int) (data []byte) {
				for range n / 10 {
					data = slices.Concat(field(4, field(2, data)), field(4, field(1, []byte("a"))))
				}
				return data
			}, func() any { return new(Tree) }},
		} {
			cost := func(n int) uint64 {
				data := c.input(n)
				fuzzing.EmptyPools()
				return fuzzing.Allocated(func() {
					v := c.into()
					err := way.Unmarshal(data, v)
					if err == nil {
						_, err = way.Marshal(v)
					}
					if err != nil {
						t.Fatalf("%s: %v", name, err)
					}
				})
			}
			if small, large := cost(2000), cost(20_000); large > 20*small {
				t.Errorf("%s: %d bytes, and for ten times the input %d", name, small, large)
			}
		}
	})
}

func liveHeap() uint64 {
	fuzzing.EmptyPools()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func TestOneKeptValueHoldsLittle(t *testing.T) {
	const count = 50_000
	data := bytes.Repeat(field(3, field(2, field(2, field(1, []byte("some text to be held"))))), count)
	eachWay(t, protobuf.Options{}, func(t *testing.T, way protoways.Way) {
		for _, index := range []int{0, count / 2, count - 1} {
			before, tree := liveHeap(), new(Tree)
			if err := way.Unmarshal(data, tree); err != nil {
				t.Fatal(err)
			}
			kept := tree.Children[index].Next
			*tree = Tree{}
			if held := int64(liveHeap() - before); held > 512<<10 {
				t.Errorf("child %d holds %d bytes", index, held)
			}
			runtime.KeepAlive(kept)
		}
	})
}
