package traffic

import (
	"github.com/kiln/kiln/bench/traffic/producer"
	"github.com/kiln/kiln/bench/traffic/record"
	w "github.com/kiln/kiln/bench/workload"
)

//kiln:generate json
type (
	partialQuake   record.PartialQuake
	partialEmoji   record.PartialEmoji
	partialTweet   record.PartialTweet
	partialRequest record.PartialRequest
	partialMatch   record.PartialMatch
	partialUser    record.PartialUser
)

// Producers lists six sets of messages in a group for each way to write them, and in
// a last group for types that take a third of their members.
var Producers = append(rewritten(quakes, emojis, tweets, requests, matches, users),
	third[partialQuake, record.PartialQuake](quakes),
	third[partialEmoji, record.PartialEmoji](emojis),
	third[partialTweet, record.PartialTweet](tweets),
	third[partialRequest, record.PartialRequest](requests),
	third[partialMatch, record.PartialMatch](matches),
	third[partialUser, record.PartialUser](users),
)

func rewritten(sets ...w.Workload) (all []w.Workload) {
	for _, style := range []producer.Style{producer.Compact, producer.Python, producer.PHP, producer.Jackson, producer.CRLF, producer.Shuffled} {
		for _, set := range sets {
			set.Name, set.Documents = style.Name+"/"+set.Name, set.Documents.Then(style.Rewrite)
			all = append(all, w.OnlyDecoded(set))
		}
	}
	return all
}

func third[G, P any](whole w.Workload) w.Workload {
	part := w.Define[G, P]("third/"+whole.Name, whole.Documents)
	part.HeldOut = whole.HeldOut
	return w.OnlyDecoded(part)
}
