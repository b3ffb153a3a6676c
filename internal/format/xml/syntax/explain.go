package syntax

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/kernel/excerpt"
)

// An Error is encoding/xml's error for malformed input, with the likely cause.
type Error struct {
	Standard *xml.SyntaxError
	Cause    string
}

func (e *Error) Error() string {
	if e.Cause == "" {
		return e.Standard.Error()
	}
	return e.Standard.Error() + ": " + e.Cause
}

// Unwrap returns encoding/xml's error.
func (e *Error) Unwrap() error { return e.Standard }

// NewError returns the error for a fault that encoding/xml has found at the start of rest.
func NewError(standard xml.SyntaxError, rest []byte) *Error {
	cause := likelyCause(standard.Msg, rest)
	standard.Msg = excerpt.Message(standard.Msg) // which quotes names of any length
	return &Error{&standard, cause}
}

// TooDeep returns the error for a start tag that passes MaxDepth.
func TooDeep(offset, maxDepth int) *kiln.Error {
	return &kiln.Error{Kind: kiln.KindLimit, Offset: int64(offset), Err: errors.New("xml: " + limit.Depth(maxDepth))}
}

// Adopt returns the error for what encoding/xml has found in the token at i, having read to the end of b.
func Adopt(err error, b []byte, i int) *kiln.Error {
	standard, ok := err.(*xml.SyntaxError)
	switch {
	case !ok:
		return &kiln.Error{Kind: kiln.KindSyntax, Offset: int64(i), Err: excerpt.Error(err)}
	case strings.HasPrefix(standard.Msg, "unexpected EOF"):
		i = len(b)
	case i < len(b) && b[i] != '<':
		i = faultInText(standard.Msg, b, i)
	}
	return &kiln.Error{Kind: kiln.KindSyntax, Offset: int64(i), Err: NewError(*standard, b[i:])}
}

// faultInText returns the position of the fault in the text at i, or else i.
// encoding/xml stops right after a bad reference, but checks the characters only at the end.
func faultInText(message string, b []byte, i int) int {
	if strings.HasPrefix(message, "invalid character entity") {
		return max(i, bytes.LastIndexByte(b, '&'))
	}
	if end, _ := CDATA(b, i); end < len(b) {
		return end
	}
	return i
}

// Explain says what is wrong with the piece at i, which was Bad. It returns nil at
// the end of an input in which no element is open. The offset is one in b, and
// the line of an [Error] counts from the start of b. ended says that no more input follows.
//
// The words are those of encoding/xml, which is shown the piece in the context of its element.
func (c *Checker) Explain(b []byte, i int, ended bool) *kiln.Error {
	if c.tooDeep {
		return TooDeep(i, c.MaxDepth)
	}
	var before, after string
	if c.Depth() > 0 {
		before = "<" + string(c.Innermost()) + ">"
	}
	if c.section == CommentToken {
		before += CommentOpen
	} else if c.section == CDATAToken {
		before += CDATAOpen
		if !ended {
			after = CDATAClose
		}
	}
	d := xml.NewDecoder(bufio.NewReader(io.MultiReader(strings.NewReader(before), bytes.NewReader(b[i:]), strings.NewReader(after))))
	var err error
	for err == nil {
		_, err = d.Token()
	}
	if err == io.EOF {
		return nil
	}

	own := &kiln.Error{Kind: kiln.KindSyntax, Offset: int64(i), Err: excerpt.Error(err)}
	if standard, ok := err.(*xml.SyntaxError); ok {
		// It checks a text's characters only at the end, and so may have run into a reference that has not all arrived.
		if last := bytes.LastIndexByte(b, '&'); !ended && last > i && strings.HasPrefix(standard.Msg, "unexpected EOF") {
			return c.Explain(b[:last], i, false)
		}
		standard.Line += bytes.Count(b[:i], []byte{'\n'})
		own.Err = NewError(*standard, b[i:])
		if strings.HasPrefix(standard.Msg, "unexpected EOF") {
			own.Offset = int64(len(b))
		}
	}
	return own
}

func likelyCause(message string, rest []byte) string {
	switch {
	case hasPrefix(rest, "\x1f\x8b"):
		return "the input is compressed with gzip"
	case hasPrefix(rest, "\x03\x04"): // after PK, which has passed as text
		return "the input is a ZIP archive"
	case message == "invalid UTF-8":
		return `a document in another encoding must declare it, as in <?xml version="1.0" encoding="Windows-1252"?>`
	case strings.HasSuffix(message, "(no semicolon)"):
		return "an ampersand in text must be written as &amp;"
	case strings.HasPrefix(message, "invalid character entity") && !strings.Contains(message, "#"):
		return "only lt, gt, amp, apos, quot and those in Decoder.Entity are known, and no entity of a DTD is expanded"
	case strings.HasPrefix(message, "unexpected EOF"):
		return "the input is cut off"
	}
	return ""
}

// Errorf returns an error for input that is wrong at an offset in a way that encoding/xml has no words for.
func Errorf(offset int, format string, args ...any) *kiln.Error {
	return &kiln.Error{Kind: kiln.KindSyntax, Offset: int64(offset), Err: fmt.Errorf("xml: "+format, args...)}
}

// A level is an open element.
type level struct {
	name  []byte
	start int
	index int // among its siblings of that name
}

// Locate returns the steps from the outermost element to the value at a position,
// and where that value starts. The position is that of an attribute, or lies in
// an element's content; the end of a start tag stands for its element.
func Locate(b []byte, position int) (steps []place.Step, start int) {
	levels, start := walk(b, position)
	steps = stepsOf(b, levels)
	if start < position && b[position-1] != '>' {
		if local, end := Name(b, position); end != Bad {
			return append(steps, place.Step{Key: "@" + Key(b[local:end]), IsKey: true}), position
		}
	}
	return steps, start
}

// LocateOutput returns the steps to an element or "@attribute" that was to follow
// some output, or to the end of that if name is empty. inTag says that the last tag is unfinished.
func LocateOutput(output []byte, inTag bool, name string) []place.Step {
	b := output[:len(output):len(output)]
	if inTag {
		b = append(b, '>')
	}
	levels, _ := walk(b, len(b))
	if name != "" {
		levels = append(levels, level{name: []byte(name), start: len(b)})
	}
	return stepsOf(b, levels)
}

// walk returns the levels that are open at a position, and the start
// of the tag that reaches the position, or else the position.
func walk(b []byte, position int) (levels []level, start int) {
	c := Checker{MaxDepth: math.MaxInt}
	for i := 0; i < position; {
		p := c.Step(b, i)
		switch {
		case p.End == Bad:
			return levels, position
		case p.Kind == EndToken:
			levels = levels[:len(levels)-1]
		case p.Kind == StartToken && (!p.Empty || p.End >= position):
			levels = append(levels, level{name: b[p.Local:p.NameEnd], start: i})
			if p.End >= position {
				return levels, i
			}
		}
		i = p.End
	}
	return levels, position
}

// countSiblings gives levels their indexes. It is a second pass, since a count of every name would take far more memory than the input.
func countSiblings(b []byte, levels []level) {
	c := Checker{MaxDepth: math.MaxInt}
	for i, next := 0, 0; next < len(levels) && i < len(b); {
		depth := c.Depth()
		p := c.Step(b, i)
		switch {
		case p.End == Bad:
			return
		case i == levels[next].start:
			next++
		case p.Kind == StartToken && depth == next && bytes.Equal(b[p.Local:p.NameEnd], levels[next].name):
			levels[next].index++
		}
		i = p.End
	}
}

// stepsOf leaves out the outermost element.
func stepsOf(b []byte, levels []level) (steps []place.Step) {
	countSiblings(b, levels)
	for _, l := range levels[min(1, len(levels)):] {
		steps = AppendStep(steps, l.name, l.index)
	}
	return steps
}

// AppendStep appends the way to an element that has index elder siblings of its name. The first of a name has no index.
func AppendStep[S string | []byte](steps []place.Step, name S, index int) []place.Step {
	steps = append(steps, place.Step{Key: Key(name), IsKey: true})
	if index > 0 {
		steps = append(steps, place.Step{Index: index})
	}
	return steps
}

// Key copies no more of a name than a path needs to show that it is cut.
func Key[S string | []byte](name S) string { return string(name[:min(len(name), 2*excerpt.MaxText)]) }

// PathTo spells the way to the innermost element that is open before a position.
func PathTo(b []byte, position int) string {
	// The space keeps an empty element that ends there from counting.
	return place.Path(LocateOutput(append(b[:position:position], ' '), false, ""))
}

// Steps returns the names of the open elements, without the outermost.
func (c *Checker) Steps() (steps []place.Step) {
	for _, name := range c.Names()[min(1, c.Depth()):] {
		local, _ := Name(append(name, '>'), 0) // Name needs a byte after it
		steps = AppendStep(steps, name[local:], 0)
	}
	return steps
}
