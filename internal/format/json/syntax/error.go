package syntax

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/core/place"
)

// An Error says how input breaks the grammar, the depth limit or a strict option.
type Error struct {
	Kind kiln.Kind
	// At is the position of the offending byte, or the length of cut-off input.
	At int
	// Read is encoding/json's Offset: the bytes read when the error showed.
	Read int64
	// Message is in encoding/json's words, where it has some.
	Message string
	// Hint names the likely cause.
	Hint string
	// Sample is a short input that makes encoding/json give the same message,
	// from Unmarshal or, after SampleTokens calls of Token, from a Decoder.
	Sample       string
	SampleTokens int
	// SampleDecodes says that the Decoder's failing call is Decode rather than Token.
	SampleDecodes bool
}

func (e *Error) Error() string {
	if e.Message == "" || e.Hint == "" {
		return e.Message + e.Hint
	}
	return e.Message + ": " + e.Hint
}

// Unwrap returns the standard library's own SyntaxError. Its message is
// private, so the only way to make one is to have the library fail alike.
func (e *Error) Unwrap() error {
	if e.Message == "" {
		return nil
	}
	var standard *json.SyntaxError
	if !errors.As(e.provoke(), &standard) {
		return nil
	}
	standard.Offset = e.Read
	return standard
}

func (e *Error) provoke() error {
	if e.SampleTokens == 0 {
		return json.Unmarshal([]byte(e.Sample), new(any))
	}
	d := json.NewDecoder(strings.NewReader(e.Sample))
	for range e.SampleTokens {
		if _, err := d.Token(); err != nil {
			return io.ErrUnexpectedEOF
		}
	}
	if e.SampleDecodes {
		return d.Decode(new(any))
	}
	_, err := d.Token()
	return err
}

// Invalid words the finding of c where it may not stand.
func Invalid(c byte, where string) string {
	return strings.TrimSuffix("invalid character "+strconv.QuoteRune(rune(c))+" "+where, " ")
}

// standardDepth is the fixed limit of encoding/json.
const standardDepth = 10_000

// errorAt describes the byte that the scanner has refused.
func (s *Scanner) errorAt(b []byte) *Error {
	c := b[s.pos]
	where, lead := s.context()
	e := &Error{Kind: kiln.KindSyntax, At: s.pos, Read: int64(s.pos) + 1}
	if s.state <= wantValueOrClose && (c == '[' || c == '{') {
		where, lead = "exceeded max depth", strings.Repeat("[", standardDepth)
		e.Kind, e.Hint = kiln.KindLimit, limit.Depth(s.maxDepth)
	} else {
		e.Hint = s.hint(b)
	}
	e.Message, e.Sample = Invalid(c, where), lead+string([]byte{c})
	return e
}

// errorAtEnd describes input that is cut off. encoding/json ends its input
// with an imagined space, and blames that where one is not allowed.
func (s *Scanner) errorAtEnd(b []byte) *Error {
	e := &Error{Kind: kiln.KindSyntax, At: len(b), Read: int64(len(b)), Message: "unexpected end of JSON input"}
	where, lead := s.context() // of the state before the step
	if !s.step(' ') {
		e.Message, e.Sample, e.Hint = Invalid(' ', where), lead, "the input is cut off"
	}
	return e
}

// context returns encoding/json's words for the scanner's state, and an input that leads to it.
func (s *Scanner) context() (where, lead string) {
	switch s.state {
	case wantValue, wantValueOrClose:
		return "looking for beginning of value", ""
	case wantKey, wantKeyOrClose:
		return "looking for beginning of object key string", `{"":0,`
	case wantColon:
		return "after object key", `{""`
	case wantComma:
		if s.innermost() == '{' {
			return "after object key:value pair", `{"":""`
		}
		return "after array element", `[""`
	case inString:
		return "in string literal", `"`
	case inEscape:
		return "in string escape code", `"\`
	case inHex:
		return `in \u hexadecimal character escape`, `"\u`
	case inLiteral:
		return "in literal " + s.literal + " (expecting '" + s.literal[s.seen:s.seen+1] + "')", s.literal[:s.seen]
	case afterMinus:
		return "in numeric literal", "-"
	case afterPoint:
		return "after decimal point in numeric literal", "0."
	case afterE, afterExponentSign:
		return "in exponent of numeric literal", "0e+"
	}
	return "after top-level value", `""`
}

// hint names the usual causes of a refused byte.
func (s *Scanner) hint(b []byte) string {
	rest := b[s.pos:]
	switch c := rest[0]; {
	case s.pos == 0 && (c == 0xff || c == 0xfe), s.pos <= 1 && c == 0:
		return "the input looks like UTF-16 or UTF-32; JSON must be UTF-8"
	case s.pos == 0 && c == 0x1f:
		return "the input looks like gzip"
	case s.state == inString:
		return `a line break, tab or other control character in a string must be escaped, as in \n`
	case s.state == inEscape:
		return `a backslash in a string must be doubled`
	case s.state == inHex || s.state == inLiteral:
		return ""
	case s.state == finished && (c == '{' || c == '['):
		return SeveralValues
	case (s.state == wantKey || s.state == wantKeyOrClose) && isLetter(c):
		return "JSON keys must be in double quotes"
	}
	return HintBetweenTokens(rest, bytes.HasSuffix(bytes.TrimRight(b[:s.pos], " \t\r\n"), []byte(",")))
}

// HintBetweenTokens names the usual causes for rest not to start with a token that may come now.
func HintBetweenTokens(rest []byte, afterComma bool) string {
	if afterComma && (rest[0] == ']' || rest[0] == '}') {
		return "JSON does not allow a trailing comma"
	}
	for _, cause := range strayText {
		for _, start := range cause.starts {
			// A stream may not have brought all of it yet.
			if n := min(len(rest), len(start)); string(rest[:n]) == start[:n] {
				return cause.hint
			}
		}
	}
	return ""
}

var strayText = []struct {
	starts []string
	hint   string
}{
	{[]string{"/", "#"}, "JSON does not allow comments"},
	{[]string{"'"}, "JSON strings take double quotes, not single quotes"},
	{[]string{"“", "”", "‘", "’"}, "JSON strings take straight double quotes, not typographic ones"},
	{[]string{"\x00"}, "the input has a zero byte, as UTF-16 does; JSON must be UTF-8"},
	{[]string{ByteOrderMark}, "a byte order mark is not allowed here"},
	{[]string{"\u00a0"}, "a no-break space is not white space in JSON"},
	{[]string{"`"}, "a Markdown code fence is not part of JSON"},
	{[]string{"<"}, "the input looks like HTML or XML"},
	{[]string{"NaN", "Infinity"}, "JSON has no NaN or Infinity"},
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 || c == '_' }

// SeveralValues is the hint for input in which another value follows the first.
const SeveralValues = "the input holds more than one value; read them with a Decoder"

// Locate returns the steps to the value that is being read where b ends. b
// must be the start of a well-formed text. Errors get their paths this way,
// so that no path is kept while all goes well.
func Locate(b []byte) []place.Step { return locate(b, Excerpt) }

// LocateExactly is Locate with keys of any length kept whole, as a JSON pointer needs them.
func LocateExactly(b []byte) []place.Step { return locate(b, Text) }

func locate(b []byte, textOf func(quoted []byte) []byte) []place.Step {
	type frame struct {
		container        int
		index            int
		keyStart, keyEnd int // the end is 0 until the current member's key is complete
	}
	var open []frame
	for i := 0; i < len(b); i++ {
		switch c := b[i]; {
		case c == '{' || c == '[':
			open = append(open, frame{container: i, keyStart: i + 1})
		case len(open) == 0:
			if c == '"' {
				return nil
			}
		case c == '}' || c == ']':
			open = open[:len(open)-1]
		case c == ',':
			top := &open[len(open)-1]
			top.index, top.keyStart, top.keyEnd = top.index+1, i+1, 0
		case c == ':':
			if top := &open[len(open)-1]; top.keyEnd == 0 { // the key is no string
				top.keyStart, top.keyEnd = SkipSpace(b, top.keyStart), i
			}
		case c == '"':
			end := SkipString(b, i)
			if end == Bad {
				end = len(b)
			} else if top := &open[len(open)-1]; top.keyEnd == 0 {
				top.keyStart, top.keyEnd = i, end
			}
			i = end - 1
		}
	}

	var steps []place.Step
	for _, f := range open {
		switch {
		case b[f.container] == '[':
			steps = append(steps, place.Step{Index: f.index, Container: f.container})
		case f.keyEnd != 0:
			key := b[f.keyStart:f.keyEnd]
			if At(key, 0) == '"' {
				key = textOf(key)
			}
			steps = append(steps, place.Step{Key: string(key), IsKey: true, Container: f.container})
		}
	}
	return steps
}

// PathTo spells the steps that Locate returns.
func PathTo(b []byte) string { return place.Path(Locate(b)) }
