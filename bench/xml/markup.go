package main

import (
	"encoding/xml"
	"fmt"
	"math/rand/v2"

	"github.com/kiln/kiln/bench/traffic/fake"
)

// The documents here have 200 records each, and stress one kind of markup.
const markupRecords = 200

// Manifest is a build's dependencies: short elements, nested.
//
//kiln:generate
type Manifest struct {
	Dependencies []Dependency `xml:"dependencies>dependency"`
}

type Dependency struct {
	Artifact   Artifact   `xml:"artifact"`
	Scope      string     `xml:"scope,omitempty"`
	Optional   bool       `xml:"optional"`
	Exclusions []Artifact `xml:"exclusions>exclusion"`
}

type Artifact struct {
	Group   string `xml:"group"`
	Name    string `xml:"name"`
	Version string `xml:"version"`
}

func newManifest(r *rand.Rand) *Manifest {
	artifact := func() Artifact {
		return Artifact{"org." + fake.Word(r), fake.Phrase(r, 2, "-"), fmt.Sprintf("%d.%d", r.IntN(9), r.IntN(30))}
	}
	return &Manifest{fake.Several(markupRecords, func() Dependency {
		d := Dependency{Artifact: artifact(), Scope: fake.Pick(r, "", "", "test", "runtime"), Optional: r.IntN(5) == 0}
		if r.IntN(4) == 0 {
			d.Exclusions = fake.Several(1+r.IntN(2), artifact)
		}
		return d
	})}
}

// Report is the outcome of a run of tests, all in attributes.
//
//kiln:generate
type Report struct {
	Cases []Case `xml:"testcase"`
}

type Case struct {
	Name    string  `xml:"name,attr"`
	Class   string  `xml:"classname,attr"`
	Line    int     `xml:"line,attr"`
	Seconds float64 `xml:"time,attr"`
	Skipped bool    `xml:"skipped,attr,omitempty"`
}

func newReport(r *rand.Rand) *Report {
	return &Report{fake.Several(markupRecords, func() Case {
		return Case{"test_" + fake.Phrase(r, 4, "_"), fake.Phrase(r, 3, "."), 1 + r.IntN(900), float64(r.IntN(4000)) / 1e3, r.IntN(12) == 0}
	})}
}

// Listing is a WebDAV server's, in which every name has a namespace.
//
//kiln:generate
type Listing struct {
	XMLName   xml.Name   `xml:"DAV: multistatus"`
	Resources []Resource `xml:"DAV: response"`
}

type Resource struct {
	Language string `xml:"http://www.w3.org/XML/1998/namespace lang,attr"`
	Role     string `xml:"http://www.w3.org/1999/xlink role,attr"`
	Href     string `xml:"DAV: href"`
	Length   int    `xml:"DAV: getcontentlength"`
	Title    string `xml:"http://purl.org/dc/elements/1.1/ title"`
}

func newListing(r *rand.Rand) *Listing {
	return &Listing{xml.Name{Space: "DAV:", Local: "multistatus"}, fake.Several(markupRecords, func() Resource {
		return Resource{fake.Pick(r, "en", "de"), fake.Word(r), "/" + fake.Phrase(r, 4, "/"), r.IntN(1e7), fake.Phrase(r, 4, " ")}
	})}
}

// Blog has its HTML in CDATA sections.
//
//kiln:generate
type Blog struct {
	Items []Item `xml:"item"`
}

type Item struct {
	Title       CDATA  `xml:"title"`
	Link        string `xml:"link"`
	Description CDATA  `xml:"description"`
}

type CDATA struct {
	Text string `xml:",cdata"`
}

func newBlog(r *rand.Rand) *Blog {
	return &Blog{fake.Several(markupRecords, func() Item {
		return Item{CDATA{fake.Phrase(r, 6, " ")}, fake.URL(r), CDATA{"<p>" + fake.Sentence(r) + "</p>"}}
	})}
}
