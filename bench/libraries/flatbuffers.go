package main

import (
	"bytes"

	flatbuffers "github.com/google/flatbuffers/go"

	c "github.com/kiln/kiln/bench/contestants"
	"github.com/kiln/kiln/bench/harness"
	"github.com/kiln/kiln/bench/libraries/gen/flat"
)

const flatBuffersModule = "github.com/google/flatbuffers"

func toFlat(g *group) *flat.ColorGroupT {
	return &flat.ColorGroupT{Id: int64(g.ID), Name: g.Name, Colors: g.Colors}
}

func fromFlat(g *flat.ColorGroupT) *group {
	return &group{ID: int(g.Id), Name: g.Name, Colors: g.Colors}
}

// flatBuilding gives a contestant a reused builder. A fresh buffer is a copy of the builder's.
func flatBuilding(contestant harness.Contestant) harness.Contestant {
	builder := flatbuffers.NewBuilder(0)
	build := func(v any) []byte {
		builder.Reset()
		builder.Finish(v.(*flat.ColorGroupT).Pack(builder))
		return builder.FinishedBytes()
	}
	contestant.Marshal = func(v any) ([]byte, error) { return bytes.Clone(build(v)), nil }
	contestant.Reuse = func(_ []byte, v any) ([]byte, error) { return build(v), nil }
	return contestant
}

func flatBuffersUnpacked() harness.Contestant {
	return flatBuilding(harness.Contestant{
		Entrant: c.Peer("flatbuffers-unpack", "FlatBuffers, unpacked", "FlatBuffers", flatBuffersModule, "generated code, copying into a struct; does not validate"),
		Own:     harness.Own(toFlat, fromFlat),
		Unmarshal: func(data []byte, v any) error {
			flat.GetRootAsColorGroup(data, 0).UnPackTo(v.(*flat.ColorGroupT))
			return nil
		},
	})
}

// A flatReading is a table, and the sum of what was read from it.
type flatReading struct {
	table flat.ColorGroup
	sum   int64
}

func flatBuffersInPlace() harness.Contestant {
	return flatBuilding(harness.Contestant{
		Entrant: c.Peer("flatbuffers", "FlatBuffers, in place", "FlatBuffers", flatBuffersModule, "generated code, reading every field where it lies; does not validate"),
		Own: &harness.OwnType{
			New:  func() any { return new(flatReading) },
			From: func(v any) any { return toFlat(v.(*group)) },
			To:   func(v any) any { return fromFlat(v.(*flatReading).table.UnPack()) },
		},
		Unmarshal: func(data []byte, v any) error {
			r := v.(*flatReading)
			r.table.Init(data, flatbuffers.GetUOffsetT(data))
			r.sum = r.table.Id() + int64(len(r.table.Name()))
			for i := range r.table.ColorsLength() {
				r.sum += int64(len(r.table.Colors(i)))
			}
			return nil
		},
		Borrows: true,
	})
}
