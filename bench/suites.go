package main

import (
	"slices"

	c "github.com/kiln/kiln/bench/contestants"
	"github.com/kiln/kiln/bench/harness"
	"github.com/kiln/kiln/bench/result"
	"github.com/kiln/kiln/bench/shapes"
	"github.com/kiln/kiln/bench/workload"
)

var suites = []*harness.Suite{&jsonSuite, &anySuite, &shapesSuite, &binarySuite, &binaryShapesSuite, &messagesSuite, &coresSuite}

var (
	decodeAndEncode = []result.Direction{result.Decode, result.Encode}

	jsonEngine, msgpackEngine = c.Engine(c.KilnJSON), c.Engine(c.KilnMsgpack)

	jsonLibraries = slices.Concat([]harness.Contestant{c.Goccy, c.SonicStd, c.SonicDefault, c.Easyjson, c.Jsoniter, c.StandardJSON}, c.JSONv2)
	// jsonPeers are the fastest libraries that give encoding/json's results, with copied strings.
	jsonPeers = []string{"goccy", "sonic-std"}

	generatedJSON = []result.Comparison{
		against("Generated, against the fastest peer", "kiln", jsonPeers...),
		against("Generated, against goccy", "kiln", "goccy"),
		against("Generated, against sonic's default mode", "kiln", "sonic-default"),
		against("Generated, against easyjson", "kiln", "easyjson"),
		against("Generated, against encoding/json", "kiln", "std"),
		against("Generated, against encoding/json/v2", "kiln", "jsonv2"),
		against("Generated, against the engine", "kiln", "kiln-engine"),
	}
	engineJSON = []result.Comparison{
		against("Engine, against the fastest peer", "kiln-engine", jsonPeers...),
		against("Engine, against jsoniter", "kiln-engine", "jsoniter"),
		against("Engine, against encoding/json", "kiln-engine", "std"),
	}
)

func against(title, subject string, rivals ...string) result.Comparison {
	return result.Comparison{Title: title, Subject: subject, Rivals: rivals}
}

var jsonSuite = harness.Suite{
	Name:        "json",
	Title:       "JSON and structs",
	Workloads:   workload.Corpus,
	Directions:  decodeAndEncode,
	Contestants: slices.Concat([]harness.Contestant{c.KilnJSON, c.KilnAppend, jsonEngine}, jsonLibraries),
	Comparisons: slices.Concat(generatedJSON, engineJSON, []result.Comparison{against("Append, against Kiln's Marshal", "kiln-append", "kiln")}),
}

var anySuite = harness.Suite{
	Name:        "any",
	Title:       "JSON and `any`",
	Workloads:   workload.Corpus,
	Directions:  decodeAndEncode,
	Contestants: []harness.Contestant{c.Untyped(jsonEngine), c.Untyped(c.Goccy), c.Untyped(c.SonicStd), c.Untyped(c.Jsoniter), c.Untyped(c.StandardJSON)},
	Comparisons: engineJSON,
}

var shapesSuite = harness.Suite{
	Name:        "shapes",
	Title:       "JSON in other shapes",
	Workloads:   slices.Concat([]workload.Workload{workload.Reordered, workload.Skipped}, shapes.All),
	Directions:  decodeAndEncode,
	Contestants: []harness.Contestant{c.KilnJSON, jsonEngine, c.Goccy, c.SonicStd, c.StandardJSON},
	Comparisons: slices.Concat(generatedJSON, engineJSON),
}

var binaryShapesSuite = harness.Suite{
	Name:        "binary-shapes",
	Title:       "Binary formats in other shapes",
	Workloads:   slices.Concat([]workload.Workload{workload.Skipped}, shapes.All),
	Directions:  binarySuite.Directions,
	Contestants: []harness.Contestant{c.KilnMsgpack, c.KilnCBOR, c.KilnBinc, c.KilnSimple, c.Msgp},
	Comparisons: binarySuite.Comparisons,
}

var binarySuite = harness.Suite{
	Name:       "binary",
	Title:      "Binary formats and structs",
	Workloads:  workload.Corpus,
	Directions: []result.Direction{result.Decode, result.Encode, result.Append},
	Contestants: []harness.Contestant{
		c.KilnMsgpack, c.KilnCBOR, c.KilnBinc, c.KilnSimple, msgpackEngine,
		c.Msgp, c.CodecMsgpack, c.CodecCBOR, c.CodecBinc, c.CodecSimple, c.Fxamacker,
	},
	Comparisons: []result.Comparison{
		against("MessagePack, against msgp", "kiln-msgpack", "msgp"),
		against("CBOR, against msgp", "kiln-cbor", "msgp"),
		against("Binc, against msgp", "kiln-binc", "msgp"),
		against("Simple, against msgp", "kiln-simple", "msgp"),
		against("MessagePack, against go-codec", "kiln-msgpack", "codec-msgpack"),
		against("CBOR, against go-codec", "kiln-cbor", "codec-cbor"),
		against("Binc, against go-codec", "kiln-binc", "codec-binc"),
		against("Simple, against go-codec", "kiln-simple", "codec-simple"),
		against("CBOR, against fxamacker", "kiln-cbor", "fxamacker"),
		against("MessagePack, against the engine", "kiln-msgpack", "kiln-msgpack-engine"),
		against("MessagePack's engine, against go-codec", "kiln-msgpack-engine", "codec-msgpack"),
	},
}

var messagesSuite = harness.Suite{
	Name:        "messages",
	Title:       "A small and a large message",
	Workloads:   workload.Messages,
	Directions:  []result.Direction{result.Decode, result.Encode, result.Write},
	Contestants: slices.Concat([]harness.Contestant{c.KilnJSON, jsonEngine}, jsonLibraries, []harness.Contestant{c.KilnMsgpack, c.Msgp}),
	Comparisons: slices.Concat(generatedJSON, binarySuite.Comparisons),
}

var coresSuite = harness.Suite{
	Name:        "cores",
	Title:       "The messages on one core and on all",
	Workloads:   workload.Messages,
	Directions:  decodeAndEncode,
	Contestants: []harness.Contestant{c.KilnJSON, jsonEngine, c.Goccy, c.SonicStd, c.StandardJSON, c.KilnMsgpack, c.Msgp},
	Comparisons: messagesSuite.Comparisons,
	AllCores:    true,
}
