//go:build unix

package simd

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// guardedPage returns a page whose neighbours fault when touched.
func guardedPage(t *testing.T) []byte {
	t.Helper()
	size := os.Getpagesize()
	pages, err := unix.Mmap(-1, 0, 3*size, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := unix.Munmap(pages); err != nil {
			t.Error(err)
		}
	})
	page := pages[size : 2*size]
	if err := unix.Mprotect(page, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return page
}

func TestDelimitersBesideProtectedPages(t *testing.T) {
	page := guardedPage(t)
	for _, src := range [][]byte{page[:Span], page[len(page)-Span:]} {
		copy(src, strings.Repeat(",", Span))
		if separators, specials, wide := Delimiters((*[Span]byte)(src), ','); ^separators|specials|wide != 0 {
			t.Errorf("got %x, %x and %x", separators, specials, wide)
		}
	}
}

func TestBuffersBesideProtectedPages(t *testing.T) {
	srcPage, dstPage := guardedPage(t), guardedPage(t)
	for _, piece := range allPieces {
		text := strings.Repeat(piece, 70)
		for size := range 70 {
			for _, room := range []int{size, Slack + size/2, roomFor(size)} {
				first, last := srcPage[:size], srcPage[len(srcPage)-size:]
				copy(first, text)
				copy(last, text)
				check(t, dstPage[:room], first)
				check(t, dstPage[len(dstPage)-room:], last)
			}
		}
	}
}
