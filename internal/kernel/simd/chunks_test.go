//go:build (amd64 || arm64) && !(purego || appengine || easyjson_nounsafe || codec.safe || safe) && !race

package simd

import (
	"bytes"
	"testing"
	"unicode/utf8"
)

func TestIndexSpecialAcrossChunks(t *testing.T) {
	src := bytes.Repeat([]byte("a"), 4*chunkSize)
	for _, edge := range []int{chunkSize, 2 * chunkSize, 3 * chunkSize} {
		for want := edge - 40; want < edge+70; want++ {
			if got := IndexSpecial(src[:want]); got != want {
				t.Fatalf("IndexSpecial of %d plain bytes = %d", want, got)
			}
			src[want] = '"'
			if got := IndexSpecial(src); got != want {
				t.Fatalf("IndexSpecial = %d, want %d", got, want)
			}
			src[want] = 'a'
		}
	}
}

func TestValidUTF8AcrossChunks(t *testing.T) {
	for _, edge := range []int{chunkSize, 2 * chunkSize} {
		for offset := edge - 6; offset <= edge+1; offset++ {
			for _, piece := range append([]string{"é", "語", "😀", "\x80\x80\x80\x80\x80"}, invalidPieces...) {
				for _, after := range []string{"", "😀😀"} {
					s := fill("a", offset) + piece + after
					if got, want := ValidUTF8(s), utf8.ValidString(s); got != want {
						t.Fatalf("ValidUTF8 with %q at %d = %t, want %t", piece+after, offset, got, want)
					}
				}
			}
		}
	}
}
