package simd

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/test/guard"
	"github.com/kiln/kiln/internal/test/rounds"
)

func TestEveryPieceAtEveryOffset(t *testing.T) {
	for _, unit := range []string{"a", "語", `\n`} {
		for offset := range 70 {
			before := fill(unit, offset)
			for _, piece := range allPieces {
				for _, after := range []string{"", `"é`, fill("é", 36)} {
					checkText(t, before+piece+after)
				}
			}
		}
	}
}

// Long runs of ASCII are skipped several blocks at a time.
func TestInvalidUTF8InLongASCII(t *testing.T) {
	for offset := range 330 {
		for _, piece := range []string{"\x80", "\xc2", "é"} {
			checkText(t, fill("a", offset)+piece+fill("a", 330-offset))
		}
	}
}

func TestEveryByteAtEveryOffset(t *testing.T) {
	for offset := range 34 {
		for c := range 256 {
			checkText(t, fill("a", offset)+string([]byte{byte(c)})+"z")
		}
	}
}

// Together with the pieces this covers UTF-8: the first two bytes of a
// character decide all but whether the others are continuation bytes.
func TestEveryPairOfBytes(t *testing.T) {
	for pair := 0x8000; pair <= 0xFFFF; pair++ {
		start := string([]byte{byte(pair >> 8), byte(pair)})
		for _, rest := range []string{"", "\xa8", "\x80\xbf"} {
			checkText(t, start+rest)
			checkText(t, start+rest+"and more")
		}
	}
}

func TestEveryEscape(t *testing.T) {
	for unit := range 0x10000 {
		checkText(t, fmt.Sprintf(`\u%04x`, unit))
	}
	for half := range 0x400 {
		checkText(t, fmt.Sprintf(`\u%04X\u%04X`, 0xD800+half, 0xDFFF-half))
	}
	const pair = `\ud83d\ude00`
	for i := range len(pair) {
		for c := range 256 {
			checkText(t, pair[:i]+string([]byte{byte(c)})+pair[i+1:])
		}
	}
}

// The bytes after each text would change the result if they were looked at.
func TestEveryLengthAndAlignment(t *testing.T) {
	for _, unit := range []string{"a", "é語😀", `\u00e9\"`} {
		text := []byte(fill(unit, 252))
		dst := make([]byte, roomFor(len(text)))
		for start := range 36 {
			for size := range 100 {
				check(t, dst[start:], text[start:start+size])
			}
		}
	}
}

func TestSmallDst(t *testing.T) {
	const margin, untouched = 64, 0xEE
	units := []string{"a", "é", "語", "😀", "\x01", "\u2028", `\n`, `\ud83d\ude00`, fill("a", 31) + "<", fill("語", 31) + "<"}
	for _, unit := range units {
		for shift := range 4 {
			src := []byte(fill("a", shift) + fill(unit, 192))
			for size := range 2*Slack + 16 {
				buffer := bytes.Repeat([]byte{untouched}, margin+size+margin)
				check(t, buffer[margin:margin+size], src)
				if around := slices.Concat(buffer[:margin], buffer[margin+size:]); bytes.Count(around, []byte{untouched}) != len(around) {
					t.Fatalf("copying %q wrote outside %d bytes of dst", src, size)
				}
			}
		}
	}
}

func TestRandomTexts(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	harmless := slices.Concat(plainPieces, escapePieces, markupPieces)
	for range rounds.Of(10_000) {
		text := randomText(rng, rng.IntN(150), harmless) + randomText(rng, rng.IntN(40), allPieces)
		check(t, make([]byte, rng.IntN(roomFor(len(text)))), []byte(text))
	}
}

func TestNilBuffers(t *testing.T) {
	check(t, nil, nil)
	check(t, nil, []byte("text"))
	check(t, make([]byte, Slack), nil)
}

func TestBuffersStayOnTheStack(t *testing.T) {
	allocs := testing.AllocsPerRun(10, func() {
		var dst, src [2 * Slack]byte
		Unquote(dst[:], src[:])
		Quote(dst[:], string(src[:8]), true)
		IndexSpecial(src[:])
		ValidUTF8(string(src[:8]))
	})
	if allocs != 0 {
		t.Errorf("got %v allocations, want none", allocs)
	}
}

func FuzzAgainstModel(f *testing.F) {
	for _, piece := range allPieces {
		f.Add([]byte(fill("語", 31)+strings.Repeat(piece, 3)), uint16(300))
	}
	dstArea, srcArea := guard.New(f, math.MaxUint16), guard.New(f, math.MaxUint16)
	f.Fuzz(func(t *testing.T, src []byte, room uint16) {
		checkBesidePages(t, dstArea, srcArea, int(room), string(src[:min(len(src), math.MaxUint16)]))
	})
}
