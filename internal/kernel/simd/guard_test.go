package simd

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/test/guard"
)

func TestSpansBesideProtectedPages(t *testing.T) {
	area := guard.New(t, Span)
	for _, side := range guard.Sides {
		src := (*[Span]byte)(guard.Holding(side(area, Span), strings.Repeat(",", Span)))
		if separators, specials, wide := Delimiters(src, ','); ^separators|specials|wide != 0 {
			t.Errorf("Delimiters gives %x, %x and %x", separators, specials, wide)
		}
		copy(src[:], strings.Repeat("[", Span))
		if quotes, backslashes, opens, closes := Structure(src); quotes|backslashes|^opens|closes != 0 {
			t.Errorf("Structure gives %x, %x, %x and %x", quotes, backslashes, opens, closes)
		}
	}
}

// checkBesidePages runs check with both buffers after a protected page, and then before one.
func checkBesidePages(t *testing.T, dstArea, srcArea guard.Area, room int, text string) {
	for _, side := range guard.Sides {
		check(t, side(dstArea, room), guard.Holding(side(srcArea, len(text)), text))
	}
}

// A buffer that ends at a page has the alignment that its length gives it, so these take each alignment too.
func TestBuffersBesideProtectedPages(t *testing.T) {
	dstArea, srcArea := guard.New(t, roomFor(400)), guard.New(t, 400)
	for _, piece := range allPieces {
		text := strings.Repeat(piece, 70)
		for size := range 70 {
			for _, room := range []int{size, Slack + size/2, roomFor(size)} {
				checkBesidePages(t, dstArea, srcArea, room, text[:size])
			}
		}
	}
	// Long texts reach the loops that take several vectors at a time. Each ends in a piece that is cut off.
	for _, unit := range []string{"a", "語"} {
		for size := range 330 {
			for _, last := range []string{"", `\`, `\ud83d\ude0`, "\xf0\x9f\x98"} {
				checkBesidePages(t, dstArea, srcArea, size+len(last), fill(unit, size)+last)
				checkBesidePages(t, dstArea, srcArea, roomFor(size+len(last)), fill(unit, size)+last)
			}
		}
	}
}

// An escape, a character and invalid UTF-8 each take every position in seeded text of every length up to four NEON blocks.
func TestEveryPositionBesideProtectedPages(t *testing.T) {
	const longest = 64
	dstArea, srcArea := guard.New(t, roomFor(longest)), guard.New(t, longest)
	rng := rand.New(rand.NewPCG(5, 6))
	harmless := slices.Concat(plainPieces, escapePieces, markupPieces)
	for size := range longest + 1 {
		for at := range size {
			for _, pieces := range [][]string{escapePieces, plainPieces, markupPieces, stopPieces, invalidPieces} {
				// What comes before the piece stops no kernel, so that each gets as far as the piece.
				before := fill(harmless[rng.IntN(len(harmless))], at)
				text := before + pieces[rng.IntN(len(pieces))] + randomText(rng, size, harmless)
				checkBesidePages(t, dstArea, srcArea, roomFor(size), text[:size])
			}
		}
	}
}

func TestEveryRoomBeforeAProtectedPage(t *testing.T) {
	dstArea, srcArea := guard.New(t, 400), guard.New(t, 400)
	for _, unit := range []string{"a", "語", "\x01", `\n`, fill("a", 31) + "<"} {
		for room := range 3 * Slack {
			checkBesidePages(t, dstArea, srcArea, room, fill(unit, 130))
		}
	}
}
