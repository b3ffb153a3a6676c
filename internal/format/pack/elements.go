package pack

import (
	"io"
	"iter"
	"strconv"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/codec"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/core/stream"
	"github.com/kiln/kiln/internal/format/pack/engine"
	"github.com/kiln/kiln/internal/format/pack/format"
)

// Elements returns the elements of the array that path leads to. c is the codec of T.
func Elements[T any](c *Codec, r io.Reader, path []string) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		d := &document{pointer: c.Type()}
		d.Init(r, &c.Config)
		stream.Records(stream.Elements(d, &d.Trail, path, false), yield)
	}
}

// A document is a [stream.Document] of a binary format.
type document struct {
	Decoder
	pointer *engine.Type
	open    []container
	tags    int // those passed before the next value, each of which is a level
}

type container struct {
	indefinite bool
	left       uint64 // elements or entries
	levels     int    // its own and its tags'
}

func (d *document) CallsUser() bool { return d.MayCallUser(d.pointer) }

func (d *document) Decode(pointer any) (goOn bool, err error) {
	goOn, err = d.DecodeNext(d.pointer, pointer)
	if !goOn && err == codec.ErrCutOff {
		return false, d.Truncated()
	}
	return goOn, err
}

// Peek passes the tags that are only labels.
func (d *document) Peek() (shape stream.Shape, name string, err error) {
	for d.Err == nil {
		switch h, err := d.head(); {
		case err != nil:
			return 0, "", err
		case h.Kind == format.Array:
			return stream.Array, h.Kind.String(), nil
		case h.Kind == format.Map:
			return stream.Map, h.Kind.String(), nil
		case h.Kind == format.Null || d.Config.Reader.Format.Leads[d.In.Unread()[0]].Class == format.UndefinedLead:
			return stream.Null, format.Null.String(), nil
		case h.Kind != format.Tag || h.Value <= format.TagNegativeBignum:
			return stream.Scalar, h.Kind.String(), nil
		default:
			content, err := d.headAt(h.Next)
			if err != nil {
				return 0, "", err
			}
			isWholeNull := h.Value == format.TagSelfDescribed && content.Kind == format.Null // as Unmarshal takes it
			if !format.IsLabel(h.Value, content.Kind) && !isWholeNull {
				return stream.Scalar, "a value with tag " + strconv.FormatUint(h.Value, 10), nil
			}
			d.tags++
			d.Err = d.passHead(&h)
		}
	}
	return 0, "", d.Err
}

// head reads until the next head is complete, and returns it unconsumed.
func (d *document) head() (format.Head, error) { return d.headAt(0) }

// headAt is head for one that starts i bytes on.
func (d *document) headAt(i int) (format.Head, error) {
	for {
		switch h, flaw := d.Config.Reader.Format.Head(d.In.Unread(), i); flaw {
		case format.NoFlaw:
			return h, nil
		case format.CutOff:
		default:
			d.resetScanner(format.NoLimit)
			return h, d.Place(d.scanner.Error(d.In.Unread(), flaw))
		}
		if err := d.In.Fill(); err != nil {
			return format.Head{}, err
		}
	}
}

// passHead goes one level down.
func (d *document) passHead(h *format.Head) error {
	if d.Config.Reader.MaxDepth == 0 {
		return d.Error(kiln.KindLimit, limit.Depth(d.Outer))
	}
	d.Nest(1)
	d.In.Consume(h.Next)
	return nil
}

func (d *document) Enter() error {
	h, err := d.head()
	if err != nil {
		return err
	}
	d.open, d.tags = append(d.open, container{h.Open, h.Value, d.tags + 1}), 0
	return d.passHead(&h)
}

func (d *document) Next() (bool, error) {
	c := &d.open[len(d.open)-1]
	if c.left > 0 {
		c.left--
		return true, nil
	}
	if c.indefinite {
		if err := d.Await(); err != nil || d.In.Unread()[0] != format.Break {
			return err == nil, err
		}
		d.In.Consume(1)
	}
	d.Nest(-c.levels)
	d.open = d.open[:len(d.open)-1]
	return false, nil
}

func (d *document) Key(longest int) (key string, kept bool, err error) {
	// In chunks, each byte of a key may have a head of its own.
	encoded, err := d.skip(format.MaxHeadSize + 2*longest)
	kept = encoded != nil
	if kept {
		key = d.Config.Reader.Format.KeyText(encoded, 0, &d.symbols)
	}
	d.symbols.EndValue()
	return key, kept, err
}

func (d *document) Skip() error {
	_, err := d.skip(0)
	d.symbols.EndValue()
	d.Nest(-d.tags)
	d.tags = 0
	return err
}

// skip checks and consumes a value of any length. It returns one of up to keep bytes, until the next read.
func (d *document) skip(keep int) ([]byte, error) {
	// A symbol's definition is kept, so it has a limit. That is never so low that one read could bring more.
	longestSymbol := max(d.Config.Reader.MaxBytes, 1<<20)
	d.resetScanner(format.NoLimit)
	for {
		if err := d.checkSymbols(); err != nil {
			return nil, err
		}
		b := d.In.Unread()
		switch end, flaw := d.scanner.Scan(b); {
		case flaw == format.NoFlaw:
			d.In.Consume(end)
			if end > keep {
				return nil, nil
			}
			return b[:end], nil
		case flaw != format.CutOff:
			return nil, d.Place(d.scanner.ErrorWithoutPath(b, flaw))
		case len(b) > keep:
			if n := d.scanner.Forget(b); n > 0 {
				d.In.Consume(n)
				keep = 0
				continue // with the part of a payload that has already been read
			}
			if int64(len(b)) > longestSymbol {
				return nil, d.Error(kiln.KindLimit, limit.Bytes(d.Config.Reader.MaxBytes))
			}
		}
		if err := d.In.Fill(); err != nil {
			return nil, err
		}
	}
}

func (d *document) End() error {
	if err := d.Await(); err == io.EOF {
		return nil
	} else if err != nil {
		return err
	}
	return d.Error(kiln.KindSyntax, "more input follows the value; Values reads several values")
}
