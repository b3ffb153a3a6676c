package format

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/core/place"
)

// steps returns the way to the value at the scanner's position.
func (s *Scanner) steps(b []byte) []place.Step {
	steps := make([]place.Step, 0, len(s.open))
	for _, f := range s.open {
		switch {
		case f.kind == Array:
			steps = append(steps, place.Step{Index: f.count, Container: f.start})
		case f.kind == Map && f.count%2 == 0:
			return append(steps, place.Step{InKey: true, Container: f.start})
		case f.kind == Map:
			steps = append(steps, place.Step{Key: s.format.keyStart(b, f.key, s.symbols), IsKey: true, Container: f.start})
		}
	}
	return steps
}

// keyStart is KeyText, but leaves out the end of a key that is longer than a path shows, and than any field's.
func (f *Format) keyStart(b []byte, i int, symbols *Symbols) string {
	const enough = 4 << 10
	switch h, _ := f.Head(b, i); {
	case h.Kind != String && h.Kind != Bytes:
	case h.Open:
		if text, end := f.AppendChunks(nil, b[:i+min(len(b)-i, enough)], &h); end == Bad {
			return string(text) + "…"
		}
	case h.Value > enough:
		return string(b[h.Next : h.Next+enough])
	}
	return f.KeyText(b, i, symbols)
}

// KeyText spells the well-formed key at b[i].
func (f *Format) KeyText(b []byte, i int, symbols *Symbols) string {
	h, _ := f.Head(b, i)
	switch n, fits := h.Int64(); {
	case fits:
		return strconv.FormatInt(n, 10)
	case h.Kind == Uint:
		return strconv.FormatUint(h.Value, 10)
	case h.Kind == Bool:
		return strconv.FormatBool(h.Value != 0)
	case h.Kind == Float:
		return strconv.FormatFloat(h.Float(), 'g', -1, 64)
	case h.Kind == Symbol:
		text, _, _ := symbols.Text(b, i, &h)
		return text
	case h.Kind != String && h.Kind != Bytes:
		return "(" + h.Kind.String() + ")"
	case h.Open:
		text, _ := f.AppendChunks(nil, b, &h)
		return string(text)
	}
	text, _ := h.Payload(b)
	return string(text)
}

// Locate returns the steps to the value that is being read where b ends. Errors
// get their paths this way, so that no path is kept while all goes well.
func (f *Format) Locate(b []byte, symbols *Symbols) []place.Step {
	var s Scanner
	s.Reset(f, 0, math.MaxInt, symbols)
	s.Scan(b)
	return s.steps(b)
}

// Check returns what keeps b from being one well-formed value, or nil.
func (f *Format) Check(b []byte, maxDepth int, symbols *Symbols) *kiln.Error {
	if f.Skip(b, 0, maxDepth, symbols) == len(b) {
		return nil
	}
	var s Scanner
	s.Reset(f, 0, maxDepth, symbols)
	_, flaw := s.Scan(b)
	if flaw == NoFlaw {
		flaw = TrailingData
	}
	return s.Error(b, flaw)
}

// Error describes the flaw that Scan has returned.
func (s *Scanner) Error(b []byte, flaw Flaw) *kiln.Error {
	err := s.ErrorWithoutPath(b, flaw)
	err.Path = place.Path(s.steps(b))
	return err
}

// ErrorWithoutPath is Error for a scanner that may have forgotten input.
func (s *Scanner) ErrorWithoutPath(b []byte, flaw Flaw) *kiln.Error {
	err := &kiln.Error{Kind: kiln.KindSyntax, Offset: int64(s.pos)}
	if s.payload.left > 0 {
		err.Offset = s.payload.head
	}
	if flaw == TooDeep || flaw == TooManySymbols {
		err.Kind = kiln.KindLimit
	}
	if flaw == CutOff {
		err.Err = fmt.Errorf("%s: %s: %w", s.format.Name(), s.describeCut(b), io.ErrUnexpectedEOF)
	} else {
		err.Err = fmt.Errorf("%s: %s%s", s.format.Name(), s.describe(b, flaw), s.hint(b))
	}
	return err
}

func (s *Scanner) describeCut(b []byte) string {
	h, flaw := s.format.Head(b, s.pos)
	switch {
	case len(b) == 0:
		return "the input is empty"
	case flaw == NoFlaw:
		return fmt.Sprintf("%v claims %d bytes, but only %d are left%s", h.Kind, h.Value, len(b)-h.Next, s.hint(b))
	case s.pos < len(b) || s.open[len(s.open)-1].indefinite:
		return "the input ends inside a value"
	}
	top := s.open[len(s.open)-1]
	return fmt.Sprintf("the input ends when %v still lacks %d of its values", top.kind, top.left)
}

func (s *Scanner) describe(b []byte, flaw Flaw) string {
	switch flaw {
	case ReservedByte:
		return fmt.Sprintf("no value starts with the byte %#02x", b[s.pos])
	case BadSimpleValue:
		return "a simple value below 32 is written in two bytes"
	case BadFloat:
		return "a shortened float claims more bytes than it can have"
	case BadTagContent:
		return "a time or bignum tag holds the wrong kind of value"
	case BadChunk:
		return "a string of indefinite length holds something else than a string of its kind"
	case BadText:
		return "a text string is not valid UTF-8"
	case StrayBreak:
		return "a break stands where a value is needed"
	case UnknownSymbol:
		return "a symbol is used that has not been defined"
	case TooManySymbols:
		return fmt.Sprintf("one value defines symbols more than %d times", maxDefinitions)
	case TooDeep:
		return limit.Depth(s.maxDepth)
	}
	return fmt.Sprintf("%d bytes follow the value; a Decoder reads several values", len(b)-s.pos)
}

// hint names what malformed input may be instead.
func (s *Scanner) hint(b []byte) string {
	switch text := bytes.TrimSpace(b); {
	case bytes.HasPrefix(b, []byte("\x1f\x8b")):
		return "; the input looks like gzip"
	case len(text) > 1 && (text[0] == '{' || text[0] == '[') && text[len(text)-1] == text[0]+2 && utf8.Valid(text):
		return "; the input looks like JSON"
	}
	return ""
}
