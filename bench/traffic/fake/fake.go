// Package fake makes up the words, names and times of seeded workloads.
package fake

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

var (
	shortWords = strings.Fields(`the of and to a in that it was for on is with as at by from but not they had were which`)
	longWords  = strings.Fields(`account afternoon answer autumn balance border bridge budget carried change city committee
		company council country decided delivery district early engine evening expected family figure followed garden
		government harbour history important island journey kitchen language letter machine market measure meeting morning
		mountain network northern number office opened order people perhaps picture question railway reason remembered
		report river school season service several signal station street summer thought together travelled valley village
		water weather window winter without worked yellow`)
	foreignWords = strings.Fields(`café naïve Zürich São façade Kraków señor €40 12°C it’s — 東京 Αθήνα`)
)

// Pick returns one of the choices.
func Pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// Several returns the results of n calls.
func Several[T any](n int, next func() T) []T {
	items := make([]T, n)
	for i := range items {
		items[i] = next()
	}
	return items
}

// Maybe points to v one time in n, and is nil otherwise.
func Maybe[T any](r *rand.Rand, n int, v T) *T {
	if r.IntN(n) > 0 {
		return nil
	}
	return &v
}

// Word returns a word in lower case.
func Word(r *rand.Rand) string { return Pick(r, longWords...) }

// Phrase joins from one to most words.
func Phrase(r *rand.Rand, most int, separator string) string {
	return strings.Join(Several(1+r.IntN(most), func() string { return Word(r) }), separator)
}

// Sentence has one word in a hundred beyond ASCII. One sentence in eight is a quotation.
func Sentence(r *rand.Rand) string {
	text := strings.Join(Several(4+r.IntN(20), func() string {
		switch n := r.IntN(400); {
		case n < 4:
			return Pick(r, foreignWords...)
		case n < 5:
			return "&"
		case n < 30:
			return Word(r) + ","
		case n < 210:
			return Pick(r, shortWords...)
		}
		return Word(r)
	}), " ")
	text = Pick(r, "The", "A", "Then", "But", "In", "Every", "No") + " " + text + " " + Word(r) + "."
	if r.IntN(8) == 0 {
		return `"` + text + `"`
	}
	return text
}

// Paragraph has from one to seven sentences.
func Paragraph(r *rand.Rand) string {
	return strings.Join(Several(1+r.IntN(7), func() string { return Sentence(r) }), " ")
}

// HexID has sixteen digits.
func HexID(r *rand.Rand) string { return fmt.Sprintf("%016x", r.Uint64()) }

// Email returns an address.
func Email(r *rand.Rand) string { return Phrase(r, 2, ".") + "@example.com" }

// URL has some 40 to 150 bytes. One in three has a query.
func URL(r *rand.Rand) string {
	url := fmt.Sprintf("https://%s.example.com/%s/%s", Pick(r, "www", "cdn", "shop", "static.eu"), Phrase(r, 3, "/"), Phrase(r, 5, "-"))
	if r.IntN(3) == 0 {
		url += fmt.Sprintf("?utm_source=%s&id=%s", Word(r), HexID(r))
	}
	return url
}

// Time returns a moment within some four months, in UTC and to the microsecond.
func Time(r *rand.Rand) time.Time { return time.UnixMicro(1_790_000_000e6 + r.Int64N(1e13)).UTC() }
