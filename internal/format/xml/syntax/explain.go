package syntax

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/limit"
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

// Explain says what is wrong with the piece at i, which was Bad. It returns nil at
// the end of an input in which no element is open. The offset is one in b, and
// the line of an [Error] counts from the start of b. ended says that no more input follows.
//
// The words are those of encoding/xml, which is shown the piece in the context of its element.
func (c *Checker) Explain(b []byte, i int, ended bool) *kiln.Error {
	if c.tooDeep {
		return &kiln.Error{Kind: kiln.KindLimit, Offset: int64(i), Err: errors.New("xml: " + limit.Depth(c.MaxDepth))}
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
		own.Err = &Error{standard, likelyCause(standard.Msg, b[i:])}
		standard.Msg = excerpt.Message(standard.Msg) // which quotes names of any length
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
		return "only lt, gt, amp, apos and quot are known, and no entity of a DTD is expanded"
	case strings.HasPrefix(message, "unexpected EOF"):
		return "the input is cut off"
	}
	return ""
}

// Errorf returns an error for input that is wrong at an offset in a way that encoding/xml has no words for.
func Errorf(offset int, format string, args ...any) *kiln.Error {
	return &kiln.Error{Kind: kiln.KindSyntax, Offset: int64(offset), Err: fmt.Errorf("xml: "+format, args...)}
}

// TooLong returns the error for input that passes MaxBytes.
func TooLong(maxBytes int64) *kiln.Error {
	return &kiln.Error{Kind: kiln.KindLimit, Err: errors.New("xml: " + limit.Bytes(maxBytes))}
}
