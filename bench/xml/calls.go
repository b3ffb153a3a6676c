package main

import (
	"bytes"
	stdxml "encoding/xml"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/tool/measure"
	"github.com/kiln/kiln/xml"
)

// A library is one way to do the work.
type library struct {
	marshal   func(any) ([]byte, error)
	unmarshal func([]byte, any) error
}

// byEngine means the same as the default, but no code is generated for its dialect.
var byEngine = xml.Options{Dialect: kiln.Dialect{Tags: "none,xml"}}

// libraries are the standard library, Kiln's generated code, and its engine.
var libraries = []library{{stdxml.Marshal, stdxml.Unmarshal}, {xml.Marshal, xml.Unmarshal}, {byEngine.Marshal, byEngine.Unmarshal}}

const atom = "http://www.w3.org/2005/Atom"

func sampleFeed() (*Feed, error) {
	entries, err := sampleEntries(1_000_000)
	return &Feed{XMLName: xml.Name{Space: atom, Local: "feed"}, Title: "Pots", Updated: time.Unix(1_780_000_000, 0).UTC(), Entries: entries}, err
}

func compareCalls(each time.Duration) error {
	feed, err := sampleFeed()
	if err != nil {
		return err
	}
	fmt.Println("| Workload | Call | encoding/xml, MB/s | Kiln, MB/s | Times faster | Times faster without generated code | Allocations, encoding/xml | Allocations, Kiln |")
	fmt.Println("|---|---|--:|--:|--:|--:|--:|--:|")
	r := rand.New(rand.NewPCG(1, 1))
	return errors.Join(
		compare("ColorGroup", &ColorGroup{1, "Reds", []string{"Crimson", "Red", "Ruby", "Maroon"}}, each),
		compare("Feed", feed, each),
		compare("Nested elements", newManifest(r), each),
		compare("Attributes", newReport(r), each),
		compare("Namespaces", newListing(r), each),
		compare("CDATA", newBlog(r), each),
	)
}

func compare[T any](name string, v *T, each time.Duration) error {
	if !xml.For[T](xml.Options{}).Generated() {
		return fmt.Errorf("%s has no current generated code; run go generate", name)
	}
	data, err := stdxml.Marshal(v)
	if err != nil {
		return err
	}
	var decoders, encoders []measure.Contestant
	for n, l := range libraries {
		decoded := new(T)
		encoded, err := l.marshal(v)
		if err = errors.Join(err, l.unmarshal(data, decoded)); err != nil || !bytes.Equal(encoded, data) || !reflect.DeepEqual(decoded, v) {
			return fmt.Errorf("%s: library %d has a wrong result (error: %v)", name, n, err)
		}
		decoders = append(decoders, func() error { return l.unmarshal(data, new(T)) })
		encoders = append(encoders, func() error { _, err := l.marshal(v); return err })
	}
	return errors.Join(race(name, "Unmarshal", len(data), decoders, each), race(name, "Marshal", len(data), encoders, each))
}

func race(name, call string, size int, contestants []measure.Contestant, each time.Duration) error {
	results := measure.Options{Each: each}.Race(contestants)
	standard, generated, engine := results[0], results[1], results[2]
	if err := errors.Join(standard.Err, generated.Err, engine.Err); err != nil {
		return err
	}
	speed := func(r measure.Result) float64 { return float64(size) * 1e3 / r.Median() }
	fmt.Printf("| %s | %s | %.0f | %.0f | %s | %s | %.0f | %.0f |\n", name, call, speed(standard), speed(generated),
		ratio(generated.Speedup(standard)), ratio(engine.Speedup(standard)), standard.Allocs, generated.Allocs)
	return nil
}
