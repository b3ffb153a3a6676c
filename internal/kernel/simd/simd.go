// Package simd scans, checks and copies text many bytes at a time.
//
// The kernels use AVX2 on amd64, where they are generated from the source in _asm,
// and NEON on arm64, where they are written by hand. Each has a Go twin that works
// a word at a time. The twins run on other processors, with the purego tag, and
// under the race detector, which cannot see into assembly. Neither a kernel nor
// a twin touches a byte outside the buffers that it is given.
package simd

//go:generate go run -C _asm .

// Slack is the room that [Quote] and [Unquote] want in dst beyond what they
// write. With less than that left they may stop, though they need not at once.
// They may scribble anywhere in dst past what they report as written.
const Slack = 64

// Unquote copies the text of a JSON string from src to dst, checking its UTF-8
// and undoing its escapes. src starts after the opening quote and may run on
// past the closing one. The buffers must not overlap.
//
// It stops, always on a character boundary, before the first of these and for
// no other reason: the closing quote, the end of src, a control byte, a
// malformed or cut-off escape, an escaped lone surrogate, invalid or cut-off
// UTF-8, or a lack of room (see [Slack]).
func Unquote(dst, src []byte) (written, read int) { return unquote(dst, src) }

// Quote copies src to dst, escaped as encoding/json does it but without the
// surrounding quotes. With html it also escapes <, > and &.
//
// It stops, always on a character boundary, only at the end of src, before
// invalid UTF-8, or for lack of room (see [Slack]).
func Quote(dst []byte, src string, html bool) (written, read int) { return quote(dst, src, html) }

// IndexSpecial returns the index of the first quote, backslash or control byte
// (below 0x20) in src, or len(src) if there is none. It does not check UTF-8.
func IndexSpecial(src []byte) int { return indexSpecial(src) }

// ValidUTF8 reports whether s is valid UTF-8, as [unicode/utf8.ValidString] does.
func ValidUTF8(s string) bool { return validUTF8(s) }

// CopyUTF8 is [ValidUTF8], and copies a valid src to the start of dst, which must have room for it.
func CopyUTF8(dst []byte, src string) bool { return copyUTF8(dst, src) }

// Copy copies src to the start of dst, which must have room for it. With AVX2 it is quicker
// than the built-in copy for some hundreds of bytes. The two must not overlap.
func Copy(dst []byte, src string) { copyText(dst, src) }
