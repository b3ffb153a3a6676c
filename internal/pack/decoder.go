package pack

import (
	"io"

	"github.com/kiln/kiln/internal/pack/engine"
	"github.com/kiln/kiln/internal/pack/format"
	"github.com/kiln/kiln/internal/stream"
)

// A Decoder reads values from a stream, and holds one at a time.
type Decoder struct {
	in      stream.Buffer
	config  Config
	scanner format.Scanner
	symbols format.Symbols // which last for the whole stream
	err     error          // what ended the stream
}

// NewDecoder returns a decoder that reads from r.
func NewDecoder(r io.Reader, c Config) Decoder {
	c.decoding.ZeroCopy = false // the buffer is used again
	return Decoder{in: stream.NewBuffer(r), config: c, err: c.err}
}

// Decode reads the next value into the target of v.
func (d *Decoder) Decode(v any) error {
	if d.err != nil {
		return d.err
	}
	var data []byte
	if data, d.err = d.frame(); d.err != nil {
		return d.err
	}
	err := engine.Unmarshal(d.config.engine.TypeOf(v), data, v, &d.symbols, &d.config.decoding)
	if err != nil {
		err = placed(err, d.in.Offset())
	}
	d.symbols.EndValue()
	d.in.Consume(len(data))
	return err
}

// frame reads until the next value is complete, and returns it unconsumed.
func (d *Decoder) frame() ([]byte, error) {
	f, limits := d.config.decoding.Format, &d.config.decoding.Limits
	d.scanner.Reset(f, 0, limits.MaxDepth, &d.symbols)
	for {
		b := d.in.Unread()
		b = b[:min(int64(len(b)), limits.MaxBytes)]
		switch end, flaw := d.scanner.Scan(b); {
		case flaw == format.NoFlaw:
			return b[:end], nil
		case flaw != format.CutOff:
			return nil, placed(d.scanner.Error(b, flaw), d.in.Offset())
		case max(d.scanner.Claimed(b), int64(len(b))+1) > limits.MaxBytes:
			return nil, placed(engine.TooLong(f, limits.MaxBytes), d.in.Offset())
		}
		if err := d.in.Fill(); err == io.EOF && len(b) > 0 {
			return nil, io.ErrUnexpectedEOF
		} else if err != nil {
			return nil, err
		}
	}
}
