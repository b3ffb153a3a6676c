package shapes

import (
	"math/rand/v2"
	"strings"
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

func word(r *rand.Rand) string { return pick(r, longWords...) }

// phrase joins from one to most words.
func phrase(r *rand.Rand, most int, separator string) string {
	return strings.Join(several(1+r.IntN(most), func() string { return word(r) }), separator)
}

// sentence has one word in a hundred beyond ASCII. One sentence in eight is a quotation.
func sentence(r *rand.Rand) string {
	text := strings.Join(several(4+r.IntN(20), func() string {
		switch n := r.IntN(400); {
		case n < 4:
			return pick(r, foreignWords...)
		case n < 5:
			return "&"
		case n < 30:
			return word(r) + ","
		case n < 210:
			return pick(r, shortWords...)
		}
		return word(r)
	}), " ")
	text = pick(r, "The", "A", "Then", "But", "In", "Every", "No") + " " + text + " " + word(r) + "."
	if r.IntN(8) == 0 {
		return `"` + text + `"`
	}
	return text
}
