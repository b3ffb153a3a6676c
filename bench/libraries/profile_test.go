package main

import (
	"bytes"
	"runtime"
	"runtime/pprof"
	"testing"

	c "github.com/kiln/kiln/bench/contestants"
	"github.com/kiln/kiln/bench/harness"
	"github.com/kiln/kiln/bench/workload"
	"github.com/kiln/kiln/bench/workload/corpus"
	"github.com/kiln/kiln/internal/tool/profile"
)

// TestProfileKnowsTheLibraries checks kiln profile here, where the real libraries are linked.
func TestProfileKnowsTheLibraries(t *testing.T) {
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 1

	before := allocationsByLibrary(t)
	for name, contestant := range map[string]harness.Contestant{
		"Kiln": c.KilnCBOR, "encoding/json": c.StandardJSON, "encoding/xml": standardXML, "encoding/gob": gobAlone,
		"goccy/go-json": c.Goccy, "sonic": c.SonicStd, "easyjson": c.Easyjson, "jsoniter": c.Jsoniter,
		"segmentio/encoding": segmentioJSON, "ffjson": ffjsonGenerated(), "tinylib/msgp": c.Msgp, "go-codec": c.CodecBinc,
		"shamaton/msgpack": shamatonMsgpack, "vmihailenco/msgpack": vmihailencoMsgpack, "fxamacker/cbor": c.Fxamacker,
		"protobuf-go": protobufGo, "vtprotobuf or gogo/protobuf": protobufVT, "Avro": avro(), "BSON": bsonDriver, "RLP": rlpGenerated,
	} {
		const calls = 100
		value, fresh := any(&group{ID: 1, Name: "Reds", Colors: []string{"Crimson"}}), func() any { return new(group) }
		if contestant.Form == workload.Plain {
			value, fresh = (*corpus.ColorGroup)(value.(*group)), func() any { return new(corpus.ColorGroup) }
		}
		if contestant.Own != nil {
			value, fresh = contestant.Own.From(value), contestant.Own.New
		}
		for range calls {
			data, err := contestant.Marshal(value)
			if err == nil {
				err = contestant.Unmarshal(data, fresh())
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		// Each call allocates its result. Tiny objects share a block, of which a profile sees only the first.
		after := allocationsByLibrary(t)
		for _, d := range []profile.Direction{profile.Encoding, profile.Decoding} {
			if got := after[name][d] - before[name][d]; got < calls/2 {
				t.Errorf("%s is charged with %d allocations for %d calls in direction %d", name, got, calls, d)
			}
		}
		before = after
	}
}

func allocationsByLibrary(t *testing.T) map[string]profile.Cost {
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.GC()
	var data bytes.Buffer
	if err := pprof.Lookup("allocs").WriteTo(&data, 0); err != nil {
		t.Fatal(err)
	}
	runtime.MemProfileRate = 0 // recording the analysis would be slow
	report, err := profile.Read(&data, true)
	if err != nil {
		t.Fatal(err)
	}
	costs := map[string]profile.Cost{}
	for _, l := range report.Libraries {
		costs[l.Name] = l.Cost
	}
	return costs
}
