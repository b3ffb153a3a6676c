package main

import (
	"errors"

	"github.com/kiln/kiln/internal/tool/present"
)

// This file draws the charts that span sections. They are made from the data file, so a partial run keeps them true.

// A pair is the two bars of one kind of work.
type pair struct {
	label          string
	decode, encode cell
}

// summary is for a section that writeSummary has written.
func summary(label, section, row, subject, encodes string) pair {
	return pair{label, cell{section, "", row, "decode " + subject}, cell{section, "", row, encodes + " " + subject}}
}

// leads is for one that writeLeads has written.
func leads(label, section, row string) pair {
	return pair{label, cell{section, "Decode", row, "Mean"}, cell{section, "Encode, fresh", row, "Mean"}}
}

// calls is for a table with a row for each workload and call.
func calls(label, section, workload, column string) pair {
	return pair{label, cell{section, "", workload + "|Unmarshal", column}, cell{section, "", workload + "|Marshal", column}}
}

var overviews = []struct {
	name, title string
	pairs       []pair
}{
	{"headline", "Generated code against the fastest peer", []pair{
		summary("JSON messages", "messages", "Mean", "kiln", "encode"),
		summary("JSON documents", "documents", "Mean", "kiln", "encode"),
		summary("MessagePack messages", "binarymessages", "Mean", "kiln-msgpack", "append"),
		summary("MessagePack documents", "binarydocuments", "Mean", "kiln-msgpack", "append"),
		calls("Protobuf traces", "protobuf", "OTLP traces", "Against vtprotobuf"),
	}},
	{"traffic", "JSON against the faster of goccy/go-json and sonic", []pair{
		summary("Held-out messages", "messages", "Mean, held out", "kiln", "encode"),
		summary("Held-out documents", "documents", "Mean, held out", "kiln", "encode"),
		summary("Services' types", "services", "Mean", "kiln", "encode"),
		summary("Messages, engine", "messages", "Mean", "kiln-engine", "encode"),
	}},
	{"jsonv2", "Package json/v2 against encoding/json/v2", []pair{
		leads("Generated", "jsonv2", "Generated, against encoding/json/v2"),
		leads("Engine", "jsonv2", "Engine, against encoding/json/v2"),
	}},
	{"protobuf", "Protocol Buffers against protobuf-go", []pair{
		calls("Traces", "protobuf", "OTLP traces", "Against protobuf-go"),
		calls("A descriptor", "protobuf", "A descriptor", "Against protobuf-go"),
		calls("Small messages", "protobuf", "Small messages", "Against protobuf-go"),
	}},
}

// drawOverviews returns a draft that has only charts.
func drawOverviews(f figures) (d draft, err error) {
	for _, o := range overviews {
		c := present.Chart{Title: o.title, Note: "Times faster. Below 1, the peer is faster."}
		for _, p := range o.pairs {
			decode, decodeErr := f.number(p.decode)
			encode, encodeErr := f.number(p.encode)
			err = errors.Join(err, decodeErr, encodeErr)
			c.Bars = append(c.Bars,
				present.Bar{Label: p.label + ", decode", Value: decode, Text: present.Ratio(decode, false), Accent: true},
				present.Bar{Label: p.label + ", encode", Value: encode, Text: present.Ratio(encode, false)})
		}
		d.chart(o.name, c)
	}
	return d, err
}
