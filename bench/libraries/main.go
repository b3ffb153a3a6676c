// Libraries compares Go's serializers, of every format, on ColorGroup. It has the flags of
// command bench, and is a program of its own so that those races need not link all of these.
package main

import (
	"slices"

	c "github.com/kiln/kiln/bench/contestants"
	"github.com/kiln/kiln/bench/harness"
	"github.com/kiln/kiln/bench/result"
	"github.com/kiln/kiln/bench/workload"
)

//go:generate go tool kiln gen

// group is the value that every contestant reads and writes. Its own package has the code for Kiln's other formats.
//
//kiln:generate xml
type group = workload.ColorGroup

// arrayGroup is a group that is written as an array.
//
//kiln:generate msgpack
type arrayGroup struct {
	_      struct{} `kiln:",toarray"`
	ID     int
	Name   string
	Colors []string
}

var contestants = slices.Concat([]harness.Contestant{
	c.KilnJSON, kilnJSONCodec(), c.Engine(c.KilnJSON), c.Goccy, c.SonicStd, c.SonicDefault, easyjsonTyped(), c.Jsoniter,
	segmentioJSON, ffjsonGenerated(), gjsonReader, c.StandardJSON,
}, c.JSONv2, []harness.Contestant{
	c.KilnMsgpack, kilnMsgpackCodec(), kilnMsgpackArray(), c.Engine(c.KilnMsgpack),
	msgpTyped(), shamatonMsgpack, vmihailencoMsgpack, c.CodecMsgpack,
	c.KilnCBOR, c.Fxamacker, c.CodecCBOR, c.KilnBinc, c.CodecBinc, c.KilnSimple, c.CodecSimple,
	kilnXML, standardXML, gobAlone, gobStream(), bsonDriver, hproseWriter(), serealV3(),
	protobufGo, protobufVT, protobufGogo, flatBuffersInPlace(), flatBuffersUnpacked(), thriftCompact(), avro(),
	rlpGenerated, musByHand, bencGenerated,
})

var suite = harness.Suite{
	Name:        "libraries",
	Title:       "Every library",
	Workloads:   workload.Corpus[:1],
	Directions:  []result.Direction{result.Encode, result.Append, result.Decode},
	Contestants: contestants,
	Comparisons: []result.Comparison{
		{Title: "For with toarray, against the fastest other library", Subject: kilnMsgpackArray().Name, Rivals: eagerPeers()},
	},
}

// eagerPeers names the other libraries, but for those that leave a value where it lies in the input.
func eagerPeers() (names []string) {
	for _, contestant := range contestants {
		if !contestant.Kiln && !contestant.Borrows {
			names = append(names, contestant.Name)
		}
	}
	return names
}

func main() { harness.Main(&suite) }
