// Package input finds the elements of a document or a stream, in UTF-8 whatever they were saved in.
package input

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/kiln/kiln/internal/core/charset"
	"github.com/kiln/kiln/internal/core/stream"
	"github.com/kiln/kiln/internal/format/xml/syntax"
	"github.com/kiln/kiln/internal/kernel/excerpt"
)

// A Converter returns a reader of input as UTF-8, given the name of its character set.
type Converter = func(charset string, input io.Reader) (io.Reader, error)

// encoding is what is known of how the input was saved.
type encoding struct {
	// certain says that its first bytes have shown that. A declaration is often left as it was when a file is saved anew.
	certain bool
	// label is the declared name that it is being converted from, if any.
	label string
}

// ebcdic is the start of a declaration in any EBCDIC code page, and ebcdicEnd its last byte.
const ebcdic, ebcdicEnd = "\x4c\x6f\xa7\x94", 0x6e

// maxDeclaration is how far the end of a declaration in EBCDIC is looked for.
const maxDeclaration = 256

// open returns the encoding that the input's first bytes state, and the length of its byte order
// mark. Without a mark it follows XML 1.0, appendix F, which tells how to read a declaration
// that is not in ASCII. No such start is well-formed in UTF-8, so this is no guess.
func (e *encoding) open(start []byte) (stated charset.Encoding, mark int) {
	stated, mark = charset.Marked(start)
	if mark == 0 && len(start) >= charset.MaxMark {
		stated = unmarked(start)
	}
	e.certain = mark > 0 || stated != charset.UTF8
	return stated, mark
}

func unmarked(start []byte) charset.Encoding {
	if bytes.HasPrefix(start, []byte(ebcdic)) {
		common, _ := charset.Named("IBM037") // the pages agree on the characters of a declaration
		declaration, _, _ := bytes.Cut(start[:min(len(start), maxDeclaration)], []byte{ebcdicEnd})
		text, _ := common.Decode(declaration)
		declared, _ := charset.Named(string(syntax.Encoding(text)))
		return declared
	}
	switch [...]bool{start[0] == 0, start[1] == 0, start[2] == 0, start[3] == 0} {
	case [...]bool{false, true, false, true}:
		return charset.UTF16LE
	case [...]bool{true, false, true, false}:
		return charset.UTF16BE
	case [...]bool{false, true, true, true}:
		return charset.UTF32LE
	case [...]bool{true, true, true, false}:
		return charset.UTF32BE
	}
	return charset.UTF8
}

// showsEncoding reports whether open has enough to go by. It does not wait for more after a tag as short as <a>.
func showsEncoding(start []byte) bool {
	if bytes.HasPrefix(start, []byte(ebcdic)) {
		return len(start) >= maxDeclaration || bytes.IndexByte(start, ebcdicEnd) >= 0
	}
	return len(start) >= charset.MaxMark || len(start) >= 2 && start[0] == '<' && start[1] != 0
}

// declare takes in a declaration, and returns the way to convert what follows, or nil if nothing changes.
func (e *encoding) declare(declaration []byte, custom Converter) (convert func(io.Reader) (io.Reader, error), err error) {
	declared := syntax.Encoding(declaration)
	if e.certain || len(declared) == 0 || e.label == "" && bytes.EqualFold(declared, []byte("utf-8")) {
		return nil, nil
	}
	label := string(declared)
	named, known := charset.Named(label)
	current, _ := charset.Named(e.label)
	switch {
	case strings.EqualFold(label, e.label), named == current && named != charset.UTF8:
		return nil, nil
	case e.label != "":
		return nil, fmt.Errorf("encoding %s is declared in input that is in %s", excerpt.Quote(label), excerpt.Quote(e.label))
	case custom != nil:
		convert = func(r io.Reader) (io.Reader, error) { return openCustom(custom, label, r) }
	case !known:
		return nil, fmt.Errorf("encoding %s declared but CharsetReader is nil, and golang.org/x/text has no decoder of that name", excerpt.Quote(label))
	case named == charset.UTF8 || named.Wide(): // which it cannot be, or the declaration would have been unreadable
		return nil, nil
	default:
		convert = func(r io.Reader) (io.Reader, error) { return named.NewReader(r), nil }
	}
	e.label = label
	return convert, nil
}

func openCustom(custom Converter, label string, r io.Reader) (io.Reader, error) {
	converted, err := custom(label, r)
	switch {
	case err != nil:
		return nil, fmt.Errorf("opening charset %s: %w", excerpt.Quote(label), err)
	case converted == nil:
		return nil, fmt.Errorf("CharsetReader returned no reader for charset %s", excerpt.Quote(label))
	}
	return stream.Progressing(converted), nil
}
