package workload

import "github.com/kiln/kiln/bench/workload/corpus"

//go:generate go tool kiln gen -formats json,jsonv2,msgpack,cbor,binc,simple

// The types for which Kiln's code is generated.
//
//kiln:generate
type (
	ColorGroup corpus.ColorGroup
	Example    corpus.Example
	Twitter    corpus.Twitter
	Catalog    corpus.Catalog
	Canada     corpus.Canada
	SourceTree corpus.SourceTree
	Bundle     corpus.Bundle
	Unicode    corpus.Unicode
	Click      corpus.Click
	Batch      corpus.Batch
	Digest     corpus.Digest
)

// The public documents from which other workloads take records.
var (
	TwitterFile = File("corpus/twitter_status.json")
	CatalogFile = File("corpus/citm_catalog.json")
	GolangFile  = File("corpus/golang_source.json")
	SyntheaFile = File("corpus/synthea_fhir.json")
)

// Corpus lists the eight workloads on which every format is measured.
var Corpus = []Workload{
	Define[ColorGroup, corpus.ColorGroup]("ColorGroup", Literal(corpus.ColorGroupDocument)),
	Define[Example, corpus.Example]("example", File("corpus/easyjson_example.json")),
	Define[Twitter, corpus.Twitter]("twitter", TwitterFile),
	Define[Catalog, corpus.Catalog]("citm", CatalogFile),
	Define[Canada, corpus.Canada]("canada", File("corpus/canada_geometry.json")),
	Define[SourceTree, corpus.SourceTree]("golang", GolangFile),
	Define[Bundle, corpus.Bundle]("synthea", SyntheaFile),
	Define[Unicode, corpus.Unicode]("unicode", File("corpus/string_unicode.json")),
}

// Sizes lists one small and one large message.
var Sizes = []Workload{
	Define[Click, corpus.Click]("click", Literal(corpus.ClickDocument)),
	Define[Batch, corpus.Batch]("batch", Seeded(1, corpus.NewBatch)),
}

// Skipped is the twitter document, read into a type that has few of its members.
var Skipped = SentAs[corpus.Twitter](Define[Digest, corpus.Digest]("skipped", TwitterFile))
