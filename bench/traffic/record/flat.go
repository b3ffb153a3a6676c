package record

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/kiln/kiln/bench/traffic/fake"
)

// A Link is a flat record of a few URLs.
type Link struct {
	ID        int64  `json:"id"`
	URL       string `json:"url"`
	Referrer  string `json:"referrer"`
	Thumbnail string `json:"thumbnail"`
	Status    int    `json:"status"`
}

// NewLink makes up a link.
func NewLink(r *rand.Rand) Link {
	return Link{
		ID:        r.Int64N(1e10),
		URL:       fake.URL(r),
		Referrer:  fake.URL(r),
		Thumbnail: fmt.Sprintf("https://images.example.com/%s/%dx.webp", fake.HexID(r), fake.Pick(r, 96, 320, 1280)),
		Status:    fake.Pick(r, 200, 200, 200, 301, 404),
	}
}

// A Beacon is a flat record of about 100 bytes. One in a hundred reports an error, with a trace of up to 4 kB.
type Beacon struct {
	Session int64   `json:"session"`
	Event   string  `json:"event"`
	Target  string  `json:"target"`
	Elapsed float64 `json:"elapsed"`
	Visible bool    `json:"visible"`
}

// NewBeacon makes up a beacon.
func NewBeacon(r *rand.Rand) Beacon {
	b := Beacon{
		Session: r.Int64N(1e9),
		Event:   fake.Pick(r, "view", "view", "click", "scroll", "submit"),
		Target:  "/" + fake.Phrase(r, 3, "/"),
		Elapsed: math.Round(900*r.ExpFloat64()) / 100,
		Visible: r.IntN(8) > 0,
	}
	if r.IntN(100) == 0 {
		frame := func() string {
			return fmt.Sprintf("at %s (app.js:%d:%d)", fake.Phrase(r, 3, "."), r.IntN(9000), r.IntN(80))
		}
		b.Event, b.Target = "error", strings.Join(fake.Several(10+r.IntN(90), frame), "\n    ")
	}
	return b
}
