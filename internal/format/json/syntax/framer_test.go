package syntax

import (
	"math/rand/v2"
	"testing"

	"github.com/kiln/kiln/internal/test/rounds"
)

func TestFramerEndsWhereTheValueDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	inString := []string{`\\`, `\"`, `\\\\`, "]", "}", "[", "{", "é", "text"}
	for range rounds.Of(3000) {
		b := []byte("[")
		for depth := 1; depth > 0; {
			switch random.IntN(5) {
			case 0:
				b, depth = append(b, '['), depth+1
			case 1, 2:
				b, depth = append(b, "{}],"...), depth-1
			default:
				b = append(b, '"')
				for range random.IntN(60) {
					b = append(b, inString[random.IntN(len(inString))]...)
				}
				b = append(b, `",`...)
			}
		}
		want := SkipValue(b, 0, len(b))
		b = append(b, `]"]`...)

		var f Framer
		got, most := Bad, 1<<random.IntN(10)
		for read := 0; got == Bad && read < want; {
			read = min(len(b), read+1+random.IntN(most))
			got = f.Find(b[:read])
		}
		if got != want || want == Bad {
			t.Fatalf("%s in reads of up to %d: got %d, want %d", b, most, got, want)
		}
	}
}
