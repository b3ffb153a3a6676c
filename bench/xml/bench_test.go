package main

import (
	"testing"
	"time"

	"github.com/kiln/kiln/xml"
)

func TestResultsAreTheStandardOnes(t *testing.T) {
	if err := compareCalls(time.Millisecond); err != nil {
		t.Error(err)
	}
	if err := measureStream(2); err != nil {
		t.Error(err)
	}
}

// BenchmarkFeed is for profiles.
func BenchmarkFeed(b *testing.B) {
	feed, err := sampleFeed()
	if err != nil {
		b.Fatal(err)
	}
	data, err := xml.Marshal(feed)
	if err != nil {
		b.Fatal(err)
	}
	for name, call := range map[string]func() error{
		"Marshal":   func() error { _, err := xml.Marshal(feed); return err },
		"Unmarshal": func() error { return xml.Unmarshal(data, new(Feed)) },
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				if err := call(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
