// Package traffic lists workloads that are like a service's work: many different messages taken
// in rotation, the same as other languages write them, and documents beyond the eight.
//
// About a third of them are held out. Nobody looks at their figures while tuning Kiln.
package traffic

import (
	"github.com/kiln/kiln/bench/traffic/record"
	w "github.com/kiln/kiln/bench/workload"
	"github.com/kiln/kiln/bench/workload/corpus"
)

//go:generate go tool kiln gen -formats json,jsonv2,msgpack,cbor

//kiln:generate
type (
	quake       record.Quake
	emoji       record.Emoji
	tweet       corpus.Status
	performance corpus.Performance
	fhirEntry   corpus.Entry
	link        record.Link
	metrics     record.Metrics
	post        record.Post
	beacon      record.Beacon
	request     record.Request
	listing     record.Listing
	receipts    record.Receipts
	match       record.Match
	user        corpus.User
	event       corpus.Event
	sourceFile  corpus.SourceNode
	email       record.Email
)

// rotation is the most messages that a workload has.
const rotation = 600

// The workloads from which others are derived.
var (
	quakes   = w.Define[quake, record.Quake]("earthquakes", w.Lines("messages/earthquakes.ndjson"))
	emojis   = w.Define[emoji, record.Emoji]("emoji", w.Lines("messages/emoji.ndjson"))
	tweets   = w.Define[tweet, corpus.Status]("tweets", w.Records(w.TwitterFile, tweetsOf))
	requests = w.Define[request, record.Request]("requests", w.Seeded(rotation, record.NewRequest))

	accounts = w.HoldOut(w.Define[receipts, record.Receipts]("budget", w.Lines("messages/budget.ndjson")))
	matches  = w.HoldOut(w.Define[match, record.Match]("football", w.Lines("messages/football.ndjson")))
	users    = w.HoldOut(w.Define[user, corpus.User]("users", w.Records(w.TwitterFile, usersOf)))
)

// Messages lists sets of records, each of which is a message of its own.
var Messages = []w.Workload{
	quakes,
	emojis,
	tweets,
	w.Define[performance, corpus.Performance]("performances", w.Records(w.CatalogFile, performancesOf)),
	w.Define[fhirEntry, corpus.Entry]("fhir", w.Records(w.SyntheaFile, entriesOf)),
	requests,
	w.Define[link, record.Link]("links", w.Seeded(rotation, record.NewLink)),
	w.Define[metrics, record.Metrics]("longkeys", w.Seeded(rotation/2, record.NewMetrics)),
	w.Define[post, record.Post]("posts", w.Seeded(rotation, record.NewPost)),
	w.Define[beacon, record.Beacon]("beacons", w.Seeded(rotation, record.NewBeacon)),
	w.Define[listing, record.Listing]("sparse", w.Seeded(rotation, record.NewListing)),

	accounts,
	matches,
	users,
	w.HoldOut(w.Define[event, corpus.Event]("events", w.Records(w.CatalogFile, eventsOf))),
	w.HoldOut(w.Define[sourceFile, corpus.SourceNode]("files", w.Records(w.GolangFile, filesOf))),
	w.HoldOut(w.Define[email, record.Email]("emails", w.Seeded(rotation, record.NewEmail))),
}
