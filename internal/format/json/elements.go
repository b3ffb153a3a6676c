package json

import (
	"io"
	"iter"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/stream"
	"github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/format/json/syntax"
)

// Elements returns the elements of the array that path leads to. c is the codec of T.
func Elements[T any](c *Codec, r io.Reader, path []string) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		d := &document{pointer: c.Type()}
		d.Init(r, &c.Config)
		stream.Records(stream.Elements(d, &d.Trail, path, c.Config.Reader.RejectDuplicateKeys), yield)
	}
}

// A document is a [stream.Document] of JSON.
type document struct {
	Decoder
	pointer *engine.Type
}

func (d *document) CallsUser() bool { return d.pointer.CallsUser }

func (d *document) Peek() (shape stream.Shape, name string, err error) {
	if d.Err != nil {
		return 0, "", d.Err
	}
	switch c, err := d.peek(); c {
	case '[':
		return stream.Array, "an array", nil
	case '{':
		return stream.Map, "an object", nil
	case 'n':
		return stream.Null, "null", nil
	case '"':
		return stream.Scalar, "a string", nil
	case 't', 'f':
		return stream.Scalar, "a boolean", nil
	default:
		return stream.Scalar, "a number", err
	}
}

func (d *document) Enter() error {
	_, err := d.Token()
	d.Nest(1)
	return err
}

func (d *document) Next() (bool, error) {
	switch c, err := d.peek(); {
	case err != nil:
		return false, err
	case d.tokens.takeSeparator(c):
		d.In.Consume(1)
		if c, err := d.peek(); err != nil {
			return false, err
		} else if c == ']' || c == '}' {
			return false, d.misplaced(c)
		}
	case (c == ']' || c == '}') && d.tokens.takeBracket(c):
		d.In.Consume(1)
		d.Nest(-1)
		return false, nil
	case d.tokens.expect != firstElement && d.tokens.expect != firstKey:
		return false, d.misplaced(c)
	}
	return true, nil
}

func (d *document) Key(longest int) (key string, kept bool, err error) {
	if c, err := d.peek(); err != nil {
		return "", false, err
	} else if c != '"' {
		return "", false, d.misplaced(c)
	}
	quoted, err := d.skip(len(`""`) + longest*len(`\u0000`))
	if err != nil {
		return "", false, err
	}
	kept = quoted != nil
	if kept {
		key = string(syntax.Text(quoted))
	}
	d.tokens.expect = colon
	if c, err := d.peek(); err != nil {
		return key, kept, err
	} else if !d.tokens.takeSeparator(c) {
		return key, kept, d.misplaced(c)
	}
	d.In.Consume(1)
	return key, kept, nil
}

func (d *document) Skip() error {
	_, err := d.skip(0)
	d.tokens.endValue()
	return err
}

// skip checks and consumes a value of any length. It returns one of up to keep bytes, until the next read.
func (d *document) skip(keep int) ([]byte, error) {
	if _, err := d.peek(); err != nil {
		return nil, err
	}
	d.resetScanner()
	for {
		b := d.In.Unread()
		end, malformed := d.scanner.Scan(b)
		switch {
		case malformed != nil:
			return nil, d.placeError(&kiln.Error{Kind: malformed.Kind, Offset: int64(malformed.At), Err: malformed}, b)
		case end != syntax.Bad:
			d.In.Consume(end)
			if end > keep {
				return nil, nil
			}
			return b[:end], nil
		case len(b) > keep:
			d.In.Consume(d.scanner.Forget())
			keep = 0
		}
		if err := d.In.Fill(); err == io.EOF && d.scanner.EndsInNumber() {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
	}
}

func (d *document) Decode(pointer any) (goOn bool, err error) {
	if _, err := d.peek(); err != nil {
		return false, d.withinValue(err)
	}
	d.tokens.endValue()
	return d.DecodeNext(d.pointer, pointer)
}

func (d *document) End() error {
	c, err := d.peek()
	if err == io.EOF {
		return nil
	} else if err != nil {
		return err
	}
	trailing := &syntax.Error{Message: syntax.Invalid(c, "after top-level value"), Sample: `""` + string([]byte{c})}
	if opensContainer(c) {
		trailing.Hint = "the input holds more than one value; read them with Values"
	}
	return d.tokenError(trailing)
}
