package simd

import (
	"bytes"
	"testing"
	"unicode/utf8"
	"unsafe"
)

// An implementation is one set of the package's functions.
type implementation struct {
	name         string
	unquote      func(dst, src []byte) (written, read int)
	quote        func(dst []byte, src string, html bool) (written, read int)
	indexSpecial func(src []byte) int
	validUTF8    func(s string) bool
	copyUTF8     func(dst []byte, src string) bool
	copyText     func(dst []byte, src string)
}

var implementations = []implementation{
	{"exported", Unquote, Quote, IndexSpecial, ValidUTF8, CopyUTF8, Copy},
	{"generic", unquoteGeneric, quoteGeneric, indexSpecialGeneric, validUTF8Generic, copyUTF8Generic, copyTextGeneric},
}

// checkText is check with room for all of the output.
func checkText(t *testing.T, text string) {
	t.Helper()
	check(t, make([]byte, roomFor(len(text))), []byte(text))
}

func roomFor(size int) int { return len(`\u0000`)*size + Slack }

// check holds every function of every implementation against its model.
func check(t *testing.T, dst, src []byte) {
	// Not a copy: the callers choose the address.
	text := unsafe.String(unsafe.SliceData(src), len(src))

	checkCopy(t, "unquote", unquoteStep, dst, text, func(impl implementation) (int, int) {
		return impl.unquote(dst, src)
	})
	checkCopy(t, "quote", quoteStep(false), dst, text, func(impl implementation) (int, int) {
		return impl.quote(dst, text, false)
	})
	checkCopy(t, "quote with html", quoteStep(true), dst, text, func(impl implementation) (int, int) {
		return impl.quote(dst, text, true)
	})
	for _, impl := range implementations {
		if got, want := impl.indexSpecial(src), indexSpecialModel(src); got != want {
			t.Fatalf("%s indexSpecial(%q) = %d, want %d", impl.name, src, got, want)
		}
		if got, want := impl.validUTF8(text), utf8.Valid(src); got != want {
			t.Fatalf("%s validUTF8(%q) = %t, want %t", impl.name, src, got, want)
		}
		clear(dst)
		if len(dst) >= len(src) {
			if got, want := impl.copyUTF8(dst, text), utf8.Valid(src); got != want || got && !bytes.HasPrefix(dst, src) {
				t.Fatalf("%s copyUTF8(%q) = %t, want %t; it wrote %q", impl.name, src, got, want, dst[:len(src)])
			}
			clear(dst)
			impl.copyText(dst, text)
			if !bytes.Equal(bytes.TrimRight(dst, "\x00"), bytes.TrimRight(src, "\x00")) {
				t.Fatalf("%s copyText(%q) wrote %q", impl.name, src, dst)
			}
		}
	}
}

func checkCopy(t *testing.T, name string, model step, dst []byte, text string, call func(implementation) (written, read int)) {
	whole, wholeRead := model.run(text, len(text))
	for _, impl := range implementations {
		clear(dst)
		written, read := call(impl)
		want, wantRead := whole, wholeRead
		if len(dst)-written < Slack {
			// Any character boundary on the way will do.
			want, wantRead = model.run(text, read)
		}
		if read != wantRead || !bytes.Equal(dst[:written], want) {
			t.Fatalf("%s %s of %q into %d bytes:\n got %q, having read %d\nwant %q, having read %d",
				impl.name, name, text, len(dst), dst[:written], read, want, wantRead)
		}
	}
}
