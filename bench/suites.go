package main

import (
	"slices"

	c "github.com/kiln/kiln/bench/contestants"
	"github.com/kiln/kiln/bench/harness"
	"github.com/kiln/kiln/bench/result"
	"github.com/kiln/kiln/bench/traffic"
	"github.com/kiln/kiln/bench/traffic/service"
	"github.com/kiln/kiln/bench/workload"
)

var suites = append([]*harness.Suite{
	jsonTraffic("messages", "JSON messages", traffic.Messages, c.KilnJSON, jsonEngine),
	jsonTraffic("services", "JSON in services' types", service.Messages, c.KilnJSON, jsonEngine),
	jsonTraffic("producers", "JSON from other producers", traffic.Producers, c.KilnJSON, extra(jsonEngine)[0]),
	jsonTraffic("documents", "Whole JSON documents", traffic.Documents, c.KilnJSON, jsonEngine),
	binaryTraffic("binary-messages", "Binary messages", traffic.Messages),
	binaryTraffic("binary-documents", "Whole binary documents", slices.Concat([]workload.Workload{workload.Skipped}, traffic.Documents)),
	&strictSuite, &jsonSuite, &anySuite, &binarySuite, &sizesSuite, &coresSuite,
}, jsonV2Suites()...)

var (
	decodeAndEncode = []result.Direction{result.Decode, result.Encode}

	jsonEngine, msgpackEngine = c.Engine(c.KilnJSON), c.Engine(c.KilnMsgpack)

	// jsonPeers are the fastest libraries that give encoding/json's results, with copied strings.
	jsonPeers     = []harness.Contestant{c.Goccy, c.SonicStd}
	jsonLibraries = slices.Concat(jsonPeers, extra(c.SonicDefault, c.Easyjson, c.Jsoniter, c.StandardJSON), extra(c.JSONv2...))

	// A subject's first comparison is the one that a summary shows.
	generatedJSON = []result.Comparison{
		against("Generated, against the fastest peer", "kiln", "goccy", "sonic-std"),
		against("Generated, against goccy", "kiln", "goccy"),
		against("Generated, against sonic's default mode", "kiln", "sonic-default"),
		against("Generated, against easyjson", "kiln", "easyjson"),
		against("Generated, against encoding/json", "kiln", "std"),
		against("Generated, against encoding/json/v2", "kiln", "jsonv2"),
		against("Generated, against the engine", "kiln", "kiln-engine"),
	}
	engineJSON = []result.Comparison{
		against("Engine, against the fastest peer", "kiln-engine", "goccy", "sonic-std"),
		against("Engine, against jsoniter", "kiln-engine", "jsoniter"),
		against("Engine, against encoding/json", "kiln-engine", "std"),
	}
	againstMsgp = []result.Comparison{
		against("MessagePack, against msgp", "kiln-msgpack", "msgp"),
		against("CBOR, against msgp", "kiln-cbor", "msgp"),
		against("Binc, against msgp", "kiln-binc", "msgp"),
		against("Simple, against msgp", "kiln-simple", "msgp"),
	}
)

func against(title, subject string, rivals ...string) result.Comparison {
	return result.Comparison{Title: title, Subject: subject, Rivals: rivals}
}

// extra returns contestants that run only when they are named, or with -full.
func extra(contestants ...harness.Contestant) (marked []harness.Contestant) {
	for _, contestant := range contestants {
		contestant.Extra = true
		marked = append(marked, contestant)
	}
	return marked
}

func jsonTraffic(name, title string, workloads []workload.Workload, kiln ...harness.Contestant) *harness.Suite {
	return &harness.Suite{
		Name:        name,
		Title:       title,
		Workloads:   workloads,
		Directions:  decodeAndEncode,
		Contestants: slices.Concat(kiln, jsonPeers, extra(c.StandardJSON)),
		Comparisons: slices.Concat(generatedJSON, engineJSON),
	}
}

func binaryTraffic(name, title string, workloads []workload.Workload) *harness.Suite {
	return &harness.Suite{
		Name:        name,
		Title:       title,
		Workloads:   workloads,
		Directions:  []result.Direction{result.Decode, result.Append},
		Contestants: append([]harness.Contestant{c.KilnMsgpack, c.KilnCBOR, c.Msgp}, extra(msgpackEngine)...),
		Comparisons: slices.Concat(againstMsgp, []result.Comparison{against("MessagePack's engine, against msgp", "kiln-msgpack-engine", "msgp")}),
	}
}

// jsonV2Suites returns none before Go 1.27.
func jsonV2Suites() []*harness.Suite {
	if c.StrictJSON == nil {
		return nil
	}
	return []*harness.Suite{{
		Name:        "jsonv2",
		Title:       "Messages and documents by the rules of json/v2",
		Workloads:   slices.Concat(traffic.Messages, traffic.Documents),
		Directions:  decodeAndEncode,
		Contestants: append([]harness.Contestant{c.KilnJSON}, c.StrictJSON...),
		Comparisons: []result.Comparison{
			against("Generated, against encoding/json/v2", "kiln-jsonv2", "std-v2"),
			against("Engine, against encoding/json/v2", "kiln-jsonv2-engine", "std-v2"),
			against("Generated, against Kiln's json", "kiln-jsonv2", "kiln"),
		},
	}}
}

var strictSuite = harness.Suite{
	Name:        "strict",
	Title:       "Strict JSON",
	Workloads:   slices.Concat(traffic.Messages, service.Messages, workload.Corpus),
	Directions:  []result.Direction{result.Decode},
	Contestants: []harness.Contestant{c.KilnStrict, c.KilnJSON},
	Comparisons: []result.Comparison{against("Strict, against Kiln's default", "kiln-strict", "kiln")},
}

var jsonSuite = harness.Suite{
	Name:        "json",
	Title:       "The eight workloads in JSON",
	Workloads:   workload.Corpus,
	Directions:  decodeAndEncode,
	Contestants: slices.Concat([]harness.Contestant{c.KilnJSON}, extra(c.KilnAppend), []harness.Contestant{jsonEngine}, jsonLibraries),
	Comparisons: slices.Concat(generatedJSON, engineJSON, []result.Comparison{against("Append, against Kiln's Marshal", "kiln-append", "kiln")}),
}

var anySuite = harness.Suite{
	Name:        "any",
	Title:       "The eight workloads in JSON, as any",
	Workloads:   workload.Corpus,
	Directions:  decodeAndEncode,
	Contestants: append([]harness.Contestant{c.Untyped(jsonEngine), c.Untyped(c.Goccy), c.Untyped(c.SonicStd)}, extra(c.Untyped(c.Jsoniter), c.Untyped(c.StandardJSON))...),
	Comparisons: engineJSON,
}

var binarySuite = harness.Suite{
	Name:       "binary",
	Title:      "The eight workloads in the binary formats",
	Workloads:  workload.Corpus,
	Directions: []result.Direction{result.Decode, result.Encode, result.Append},
	Contestants: append([]harness.Contestant{c.KilnMsgpack, c.KilnCBOR, c.KilnBinc, c.KilnSimple, c.Msgp},
		extra(msgpackEngine, c.CodecMsgpack, c.CodecCBOR, c.CodecBinc, c.CodecSimple, c.Fxamacker)...),
	Comparisons: slices.Concat(againstMsgp, []result.Comparison{
		against("MessagePack, against go-codec", "kiln-msgpack", "codec-msgpack"),
		against("CBOR, against go-codec", "kiln-cbor", "codec-cbor"),
		against("Binc, against go-codec", "kiln-binc", "codec-binc"),
		against("Simple, against go-codec", "kiln-simple", "codec-simple"),
		against("CBOR, against fxamacker", "kiln-cbor", "fxamacker"),
		against("MessagePack, against the engine", "kiln-msgpack", "kiln-msgpack-engine"),
		against("MessagePack's engine, against go-codec", "kiln-msgpack-engine", "codec-msgpack"),
	}),
}

var sizesSuite = harness.Suite{
	Name:        "sizes",
	Title:       "A small and a large message",
	Workloads:   workload.Sizes,
	Directions:  []result.Direction{result.Decode, result.Encode, result.Write},
	Contestants: slices.Concat([]harness.Contestant{c.KilnJSON, jsonEngine}, jsonLibraries, []harness.Contestant{c.KilnMsgpack, c.Msgp}),
	Comparisons: slices.Concat(generatedJSON, againstMsgp),
}

var coresSuite = harness.Suite{
	Name:        "cores",
	Title:       "Those two messages on one core and on all",
	Workloads:   workload.Sizes,
	Directions:  decodeAndEncode,
	Contestants: slices.Concat([]harness.Contestant{c.KilnJSON, jsonEngine}, jsonPeers, extra(c.StandardJSON), []harness.Contestant{c.KilnMsgpack, c.Msgp}),
	Comparisons: sizesSuite.Comparisons,
	AllCores:    true,
}
