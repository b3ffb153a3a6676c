package main

import (
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

//go:generate go tool kiln gen -formats xml

// ColorGroup is a message so small that a call's fixed costs decide its time.
//
//kiln:generate
type ColorGroup struct {
	ID     int
	Name   string
	Colors []string
}

// Feed is an Atom feed of a shop's products.
//
//kiln:generate
type Feed struct {
	XMLName xml.Name  `xml:"http://www.w3.org/2005/Atom feed"`
	Title   string    `xml:"title"`
	Updated time.Time `xml:"updated"`
	Entries []Entry   `xml:"entry"`
}

//kiln:generate
type Entry struct {
	Language   string    `xml:"http://www.w3.org/XML/1998/namespace lang,attr"`
	ID         string    `xml:"id"`
	Title      string    `xml:"title"`
	Links      []Link    `xml:"link"`
	Updated    time.Time `xml:"updated"`
	Author     Person    `xml:"author"`
	Categories []string  `xml:"categories>category"`
	Summary    Text      `xml:"summary"`
	Price      float64   `xml:"price"`
	Stock      int       `xml:"stock"`
	Featured   bool      `xml:"featured,omitempty"`
}

type Link struct {
	Rel    string `xml:"rel,attr,omitempty"`
	Href   string `xml:"href,attr"`
	Length int    `xml:"length,attr,omitempty"`
}

type Person struct {
	Name  string `xml:"name"`
	Email string `xml:"email,omitempty"`
}

type Text struct {
	Type string `xml:"type,attr"`
	Body string `xml:",chardata"`
}

var words = strings.Fields(`the a of and with for in stoneware glazed kiln fired bowl mug teapot handmade small large blue green
	ash clay porcelain studio batch dishwasher safe rim foot matte gloss café größe 陶器 it's <b>new</b> salt&pepper`)

// sampleEntries returns entries whose XML is at least size bytes long. They are the same on every run.
func sampleEntries(size int) (entries []Entry, err error) {
	r := rand.New(rand.NewPCG(1, 1))
	sentence := func(n int) string {
		picked := make([]string, n)
		for i := range picked {
			picked[i] = words[r.IntN(len(words))]
		}
		return strings.Join(picked, " ")
	}
	for size > 0 {
		n := len(entries)
		entry := Entry{
			Language:   "en",
			ID:         fmt.Sprintf("urn:uuid:%016x-%08x", r.Uint64(), r.Uint32()),
			Title:      sentence(3 + r.IntN(5)),
			Links:      []Link{{Href: fmt.Sprintf("https://example.com/products/%d?ref=feed&page=%d", n, n/20)}},
			Updated:    time.Unix(1_750_000_000+r.Int64N(30_000_000), 0).UTC(),
			Author:     Person{Name: sentence(2)},
			Categories: strings.Fields(sentence(1 + r.IntN(4))),
			Summary:    Text{"html", sentence(10 + r.IntN(50))},
			Price:      float64(r.IntN(50_000)) / 100,
			Stock:      r.IntN(500),
			Featured:   r.IntN(5) == 0,
		}
		if r.IntN(2) == 0 {
			entry.Author.Email = fmt.Sprintf("studio%d@example.com", r.IntN(100))
			entry.Links = append(entry.Links, Link{"enclosure", fmt.Sprintf("https://example.com/images/%d.jpg", n), r.IntN(900_000)})
		}
		data, err := xml.Marshal(entry)
		if err != nil {
			return nil, err
		}
		entries, size = append(entries, entry), size-len(data)
	}
	return entries, nil
}
