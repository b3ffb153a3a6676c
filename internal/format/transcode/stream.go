package transcode

import (
	"bufio"
	"cmp"
	"io"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/core/stream"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/format/pack/format"
)

const (
	// maxDepth holds for all formats, so that whatever is converted can be converted back.
	maxDepth = limit.TextDepth
	// pieceSize is how much of a top-level array is collected before it is sent on.
	pieceSize = 1 << 20
)

// Stream converts all the values of r, and ends each with a line feed in JSON.
// It holds one at a time, or one element of a top-level array, and sends what is
// complete before it waits for input. Errors of the input are *kiln.Error.
// One that r returns, such as for text that it cannot decode, is given its place.
func Stream(w io.Writer, r io.Reader, options Options) error {
	s := &streamer{sink: bufio.NewWriterSize(w, 64<<10), element: noElement}
	if warn := options.Warn; warn != nil {
		options.Warn = func(loss *kiln.Error) { warn(s.locate(loss)) }
	}
	s.conversion = newConversion(options)
	if options.From == JSON {
		s.in, s.framer = stream.NewTextBuffer(r), &jsonFramer{streamer: s}
	} else {
		s.symbols = new(format.Symbols)
		s.in, s.framer = stream.NewBuffer(r), &packFramer{streamer: s}
	}
	return cmp.Or(s.run(), s.sink.Flush())
}

// A framer finds the values in a stream of one family of formats.
type framer interface {
	// nextValue reports whether another top-level value follows.
	nextValue() (bool, error)
	// enterArray passes the start of that value, if it is an array.
	enterArray() (claimed int, ok bool)
	// nextElement reports whether the array goes on, and passes its end if not.
	nextElement(array *container) (bool, error)
	// frame reads until a value is complete and checked, and returns it unconsumed.
	frame(depth int) ([]byte, error)
}

type streamer struct {
	*conversion
	framer  framer
	in      stream.Buffer
	ended   bool // the reader has reported its end
	sink    *bufio.Writer
	element int // of the top-level array
}

const noElement = -1

func (s *streamer) run() error {
	for {
		more, err := s.framer.nextValue()
		if !more {
			return err
		}
		if claimed, ok := s.framer.enterArray(); ok {
			err = s.array(claimed)
		} else {
			err = s.value(maxDepth)
		}
		if err != nil {
			return err
		}
		if s.To == JSON {
			s.out = append(s.out, '\n')
		}
		if err := s.send(); err != nil {
			return err
		}
	}
}

func (s *streamer) value(depth int) error {
	src, err := s.framer.frame(depth)
	if err != nil {
		return err
	}
	s.convert(src, 0)
	if s.err != nil {
		return s.locate(s.err)
	}
	if s.symbols != nil {
		s.symbols.EndValue()
	}
	s.in.Consume(len(src))
	s.src, s.at = nil, 0
	return nil
}

func (s *streamer) array(claimed int) error {
	array := s.openArray(claimed)
	for s.err == nil {
		more, err := s.framer.nextElement(&array)
		if err != nil {
			return err
		} else if !more {
			break
		}
		s.element = array.count
		s.writer.next(&array)
		if err := s.value(maxDepth - 1); err != nil {
			return err
		}
		s.element = noElement
		if len(s.out) >= pieceSize && s.settleHead(&array) {
			if err := s.send(); err != nil {
				return err
			}
		}
	}
	s.writer.close(&array)
	if s.err != nil {
		return s.locate(s.err)
	}
	return nil
}

// settleHead makes an array's start independent of its length, and reports false if the target does not allow that.
func (s *streamer) settleHead(array *container) bool {
	const indefiniteArray = 0x9f
	if s.To == format.CBOR && array.claimed == unknown && !array.indefinite {
		s.out[array.start], array.indefinite = indefiniteArray, true
	}
	return s.To == JSON || array.claimed != unknown || array.indefinite
}

func (s *streamer) send() error {
	_, err := s.sink.Write(s.out)
	s.out = s.out[:0]
	return err
}

// fill reads more input, and reports false at its end.
func (s *streamer) fill() (bool, error) {
	if s.ended {
		return false, nil
	}
	if err := s.sink.Flush(); err != nil {
		return false, err
	}
	err := s.in.Fill()
	s.ended = err == io.EOF
	if s.ended {
		return false, nil
	}
	if bad, ok := err.(*kiln.Error); ok {
		bad.Offset = int64(len(s.in.Unread()))
		return false, s.locate(bad)
	}
	return err == nil, err
}

// locate completes an error whose offset counts from the unread input.
func (s *streamer) locate(err *kiln.Error) *kiln.Error {
	before := s.in.Unread()[:err.Offset]
	at := s.in.Position().After(before)
	err.Offset = at.Offset
	if s.From == JSON {
		err.Line, err.Column, err.Path = at.Lines+1, at.Columns+1, syntax.PathTo(before)
	} else {
		err.Path = place.Path(s.From.Locate(before, s.symbols))
	}
	if s.element != noElement {
		trail := stream.Trail{Steps: []place.Step{{Index: s.element}}}
		trail.Mark(err)
	}
	return err
}
