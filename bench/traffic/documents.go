package traffic

import (
	"bytes"
	"slices"

	"github.com/kiln/kiln/bench/traffic/producer"
	"github.com/kiln/kiln/bench/traffic/record"
	w "github.com/kiln/kiln/bench/workload"
)

//kiln:generate
type (
	accessLog  record.AccessLog
	index      record.Index
	articles   record.Articles
	counters   record.Counters
	readings   record.Readings
	quakeFeed  record.QuakeFeed
	budget     record.Budget
	results    record.Results
	emojiTable record.EmojiTable
)

// Documents lists large documents other than the eight. Those that are held out are public records, joined again.
var Documents = []w.Workload{
	w.Define[accessLog, record.AccessLog]("log", w.Seeded(1, record.NewAccessLog)),
	w.Define[index, record.Index]("maps", w.Seeded(1, record.NewIndex)),
	w.Define[articles, record.Articles]("text", w.Seeded(1, record.NewArticles)),
	w.Define[counters, record.Counters]("ints", w.Seeded(1, record.NewCounters)),
	w.Define[readings, record.Readings]("floats", w.Seeded(1, record.NewReadings)),

	w.HoldOut(w.Define[quakeFeed, record.QuakeFeed]("quakefeed", joined(`{"type":"FeatureCollection","features":[`, quakes, "]}"))),
	w.HoldOut(w.Define[budget, record.Budget]("budgettable", joined("[", accounts, "]"))),
	w.HoldOut(w.Define[results, record.Results]("results", joined("[", matches, "]").Then(producer.Indented.Rewrite))),
	w.HoldOut(w.Define[emojiTable, record.EmojiTable]("emojitable", joined("[", emojis, "]").Then(producer.Indented.Rewrite))),
}

// joined gives one document that lists a workload's messages.
func joined(start string, messages w.Workload, end string) w.Source {
	return messages.Documents.Then(func(documents [][]byte) ([][]byte, error) {
		return [][]byte{slices.Concat([]byte(start), bytes.Join(documents, []byte(",")), []byte(end))}, nil
	})
}
