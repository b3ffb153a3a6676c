package input

import (
	"errors"
	"io"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/charset"
	"github.com/kiln/kiln/internal/core/codec"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/core/stream"
	"github.com/kiln/kiln/internal/format/xml/syntax"
	"github.com/kiln/kiln/internal/format/xml/wire"
	"github.com/kiln/kiln/internal/kernel/arena"
)

// A Reader reads a stream. It checks all that it passes, and holds no more than one element or token.
//
// Its errors are io.EOF, those of the stream, and each *kiln.Error with its place. After one, it returns that for ever.
type Reader struct {
	Namespaces wire.Namespaces
	Converter  Converter

	buffer *stream.Buffer
	// base is the place at which the buffer began. A change of encoding starts a new one.
	base     place.Position
	begun    bool
	encoding encoding
	// converted, if not nil, is what the buffer reads, from the offset unconverted in the stream.
	converted   io.Reader
	unconverted int64

	limits  kiln.Limits
	checker syntax.Checker
	err     error
	own     *kiln.Error // err, if it was made here
	cut     bool        // own says that the stream ends too early

	// empty is the name of an element such as <a/> whose start has been a token, but not yet its end.
	// It has the byte after the name too, which [syntax.Name] needs.
	empty []byte
	attrs syntax.Attrs
	names arena.Arena
	text  []byte // working space
}

// NewReader returns a reader of r, whose limits have been filled in.
func NewReader(r io.Reader, limits kiln.Limits) *Reader {
	return &Reader{buffer: new(stream.NewTextBuffer(r)), limits: limits, checker: syntax.Checker{MaxDepth: limits.MaxDepth}}
}

// Position returns the place of the first byte that has not been passed.
func (r *Reader) Position() place.Position {
	p := r.buffer.Position()
	if p.Lines == 0 {
		p.Columns += r.base.Columns
	}
	p.Offset, p.Lines = p.Offset+r.base.Offset, p.Lines+r.base.Lines
	return p
}

// fail makes err the reader's error. The offset of one of Kiln's own is in the unread bytes.
func (r *Reader) fail(err *kiln.Error) error {
	Place(err, r.buffer.Unread(), r.Position())
	err.Path, r.err, r.own = place.Path(r.checker.Steps()), err, err
	return err
}

// Own returns err if the reader has made it, and nil for one that comes from the stream.
func (r *Reader) Own(err error) *kiln.Error {
	if own, ok := err.(*kiln.Error); ok && own == r.own {
		return own
	}
	return nil
}

// fill reads more, and reports false at the end of the stream.
func (r *Reader) fill() (more bool, err error) {
	if int64(len(r.buffer.Unread())) > r.limits.MaxBytes {
		return false, r.fail(codec.TooLong("xml", r.limits.MaxBytes))
	}
	r.sourceOffset() // which lets a converting reader drop what has been passed
	if err = r.buffer.Fill(); err == nil || err == io.EOF {
		return err == nil, nil
	}
	if bad, ok := errors.AsType[*charset.Error](err); ok {
		r.cut = bad.Cut
		return false, r.fail(syntax.Errorf(len(r.buffer.Unread()), "%w", err))
	}
	r.err = err
	return false, err
}

// step passes the piece at i in the unread bytes, and reads as much as that takes.
func (r *Reader) step(i int) (p syntax.Piece, err error) {
	if p = r.checker.Step(r.buffer.Unread(), i); p.End != syntax.Bad {
		return p, nil
	}
	var boundary syntax.Boundary
	more := true
	for more && !boundary.Complete(&r.checker, r.buffer.Unread()[i:]) {
		if more, err = r.fill(); err != nil {
			return p, err
		}
	}
	b := r.buffer.Unread()
	if p = r.checker.Step(b, i); p.End != syntax.Bad {
		return p, nil
	}
	if rest := string(b[i:min(len(b), i+3)]); !r.checker.Unfinished() && (rest == "]" || rest == "]]") {
		return syntax.Piece{Kind: syntax.TextToken, End: len(b)}, nil // no > can follow now
	}
	if err := r.checker.Explain(b, i, !more); err != nil {
		r.cut = !more
		return p, r.fail(err)
	}
	r.err = io.EOF
	return p, io.EOF
}

// next passes the piece that the unread bytes start with. It must then be consumed.
func (r *Reader) next() (syntax.Piece, error) {
	r.begin()
	if r.err != nil {
		return syntax.Piece{}, r.err
	}
	return r.step(0)
}

// begin finds the encoding, the first time that it is called.
func (r *Reader) begin() {
	if r.begun {
		return
	}
	r.begun = true
	for more := true; more && !showsEncoding(r.buffer.Unread()); {
		more, _ = r.fill()
	}
	stated, mark := r.encoding.open(r.buffer.Unread())
	r.buffer.ConsumeInvisible(mark)
	if stated != charset.UTF8 {
		r.convert(stated.NewReader(rest{r.buffer}))
	}
}

// convert goes on with text, which is the unread input in UTF-8.
func (r *Reader) convert(text io.Reader) {
	r.converted, r.unconverted = text, r.buffer.Offset()
	r.buffer = new(stream.NewTextBuffer(text))
}

// sourceOffset returns how many of the stream's own bytes have been passed, or -1 if a Converter hides that.
func (r *Reader) sourceOffset() int64 {
	switch text := r.converted.(type) {
	case nil:
		return r.buffer.Offset()
	case *charset.Reader:
		return r.unconverted + text.Offset(r.buffer.Unread())
	}
	return -1
}

// consume ends a piece that next has returned, which is no start tag.
func (r *Reader) consume(p syntax.Piece) error {
	if p.Kind == syntax.EndToken {
		r.Namespaces.Leave(r.checker.Depth())
	}
	if p.Kind != syntax.Declaration || r.checker.Depth() > 0 {
		r.buffer.Consume(p.End)
		return nil
	}
	convert, err := r.encoding.declare(r.buffer.Unread()[:p.End], r.Converter)
	if err != nil {
		return r.fail(syntax.Errorf(0, "%w", err))
	}
	r.buffer.Consume(p.End)
	if convert != nil {
		base := r.Position()
		converted, err := convert(rest{r.buffer})
		if err != nil {
			return r.fail(syntax.Errorf(0, "%w", err))
		}
		r.base = base
		r.convert(converted)
	}
	return nil
}

// rest reads what a buffer holds, and then what its stream has.
type rest struct{ buffer *stream.Buffer }

func (r rest) Read(p []byte) (int, error) {
	if len(r.buffer.Unread()) == 0 {
		if err := r.buffer.Fill(); err != nil {
			return 0, err
		}
	}
	n := copy(p, r.buffer.Unread())
	r.buffer.Consume(n)
	return n, nil
}

// ReadByte is there for a CharsetReader, whose input in encoding/xml is always an io.ByteReader.
func (r rest) ReadByte() (byte, error) {
	var one [1]byte
	_, err := r.Read(one[:])
	return one[0], err
}

// extend goes on from i, holding all it passes, until no more than depth elements are open.
func (r *Reader) extend(i, depth int) (end int, err error) {
	for ok := r.checker.Depth() <= depth; !ok; {
		if i, ok = r.checker.Pass(r.buffer.Unread(), i, depth); ok {
			break
		}
		p, err := r.step(i)
		if err != nil {
			return 0, err
		}
		i, ok = p.End, r.checker.Depth() <= depth
	}
	if int64(i) > r.limits.MaxBytes {
		return 0, r.fail(codec.TooLong("xml", r.limits.MaxBytes))
	}
	return i, nil
}

// discard is extend for input that is not wanted, so it holds none.
func (r *Reader) discard(depth int) error {
	for r.checker.Depth() > depth {
		end, ok := r.checker.Pass(r.buffer.Unread(), 0, depth)
		r.buffer.Consume(end)
		if ok {
			break
		}
		p, err := r.step(0)
		if err != nil {
			return err
		}
		r.buffer.Consume(p.End)
	}
	r.Namespaces.Leave(depth)
	return nil
}
