package transcode

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/json/syntax"
)

var errOpenArray = fmt.Errorf("the input ends inside an array: %w", io.ErrUnexpectedEOF)

type jsonFramer struct {
	*streamer
	scanner syntax.Scanner
	// wordEnd is where the last number or literal ended. No value may start
	// there, or else 2024-01-31 would be read as four numbers.
	wordEnd int64
}

// peek passes white space, and reports whether a byte follows.
func (f *jsonFramer) peek() (c byte, ok bool, err error) {
	for {
		f.in.Consume(syntax.SkipSpace(f.in.Unread(), 0))
		if b := f.in.Unread(); len(b) > 0 {
			return b[0], true, nil
		}
		if more, err := f.fill(); !more {
			return 0, false, err
		}
	}
}

func (f *jsonFramer) nextValue() (bool, error) {
	c, ok, err := f.peek()
	if ok && c == syntax.ByteOrderMark[0] {
		if err := f.passByteOrderMark(); err != nil {
			return false, err
		}
		c, ok, err = f.peek()
	}
	if ok && f.wordEnd > 0 && f.in.Offset() == f.wordEnd {
		return false, f.misplaced(c, "after top-level value", false)
	}
	return ok, err
}

// passByteOrderMark allows one before each value, as there is where files have been joined.
func (f *jsonFramer) passByteOrderMark() error {
	for len(f.in.Unread()) < len(syntax.ByteOrderMark) {
		if more, err := f.fill(); !more {
			return err
		}
	}
	f.in.Position() // which makes the mark the start of the buffer
	f.in.ConsumeInvisible(syntax.SkipByteOrderMark(f.in.Unread()))
	return nil
}

func (f *jsonFramer) enterArray() (claimed int, ok bool) {
	ok = f.in.Unread()[0] == '['
	if ok {
		f.in.Consume(1)
	}
	return unknown, ok
}

func (f *jsonFramer) nextElement(array *container) (bool, error) {
	c, err := f.peekInArray()
	switch {
	case err != nil:
		return false, err
	case c == ']':
		f.in.Consume(1)
		return false, nil
	case array.count == 0:
		return true, nil
	case c != ',':
		return false, f.misplaced(c, "after array element", false)
	}
	f.in.Consume(1)
	c, err = f.peekInArray()
	if c == ']' {
		err = f.misplaced(c, "looking for beginning of value", true)
	}
	return err == nil, err
}

func (f *jsonFramer) peekInArray() (byte, error) {
	c, ok, err := f.peek()
	if !ok && err == nil {
		err = f.locate(&kiln.Error{Kind: kiln.KindSyntax, Err: errOpenArray})
	}
	return c, err
}

func (f *jsonFramer) frame(depth int) ([]byte, error) {
	b := f.in.Unread()
	end := syntax.SkipValue(b, 0, depth)
	if end == syntax.Bad || end == len(b) { // where a number may go on
		var err error
		end, err = f.scan(depth)
		if err != nil {
			return nil, err
		}
	}
	b = f.in.Unread()[:end]
	if !bytes.ContainsAny(b[:1], `"[{`) {
		f.wordEnd = f.in.Offset() + int64(end)
	}
	return b, nil
}

func (f *jsonFramer) scan(depth int) (end int, err error) {
	f.scanner.Reset(0, depth)
	for more := true; more; more, err = f.fill() {
		if end, flaw := f.scanner.Scan(f.in.Unread()); flaw != nil {
			return 0, f.malformed(flaw)
		} else if end != syntax.Bad {
			return end, nil
		}
	}
	if err != nil {
		return 0, err
	}
	if flaw := syntax.Check(f.in.Unread(), 0, depth); flaw != nil {
		return 0, f.malformed(flaw)
	}
	return len(f.in.Unread()), nil
}

func (f *jsonFramer) misplaced(c byte, where string, afterComma bool) error {
	hint := syntax.HintBetweenTokens(f.in.Unread(), afterComma)
	return f.malformed(&syntax.Error{Kind: kiln.KindSyntax, Message: syntax.Invalid(c, where), Hint: hint})
}

func (f *jsonFramer) malformed(flaw *syntax.Error) error {
	return f.locate(&kiln.Error{Kind: flaw.Kind, Offset: int64(flaw.At), Err: errors.New(flaw.Error())})
}
