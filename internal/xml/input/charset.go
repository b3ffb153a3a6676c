// Package input finds the elements of a document or a stream, in UTF-8 whatever they were saved in.
package input

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/kiln/kiln/internal/charset"
	"github.com/kiln/kiln/internal/xml/syntax"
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

// declare takes in a declaration, and returns the way to convert what follows, or nil if nothing changes.
func (e *encoding) declare(declaration []byte, custom Converter) (convert func(io.Reader) (io.Reader, error), err error) {
	declared := syntax.Encoding(declaration)
	if e.certain || len(declared) == 0 || e.label == "" && bytes.EqualFold(declared, []byte("utf-8")) {
		return nil, nil
	}
	label := string(declared)
	known, isKnown := charset.Named(label)
	switch {
	case strings.EqualFold(label, e.label):
		return nil, nil
	case e.label != "":
		return nil, fmt.Errorf("encoding %q is declared in input that is in %q", label, e.label)
	case custom != nil:
		convert = func(r io.Reader) (io.Reader, error) { return openCustom(custom, label, r) }
	case !isKnown:
		return nil, fmt.Errorf("encoding %q declared but CharsetReader is nil: only UTF-8, UTF-16, ISO-8859-1 and Windows-1252 need none", label)
	case known == charset.UTF8 || known.IsUTF16(): // which it cannot be, or the declaration would have been unreadable
		return nil, nil
	default:
		convert = func(r io.Reader) (io.Reader, error) { return known.NewReader(r), nil }
	}
	e.label = label
	return convert, nil
}

func openCustom(custom Converter, label string, r io.Reader) (io.Reader, error) {
	converted, err := custom(label, r)
	switch {
	case err != nil:
		return nil, fmt.Errorf("opening charset %q: %w", label, err)
	case converted == nil:
		return nil, fmt.Errorf("CharsetReader returned no reader for charset %q", label)
	}
	return converted, nil
}
