package pack

import (
	"io"

	"github.com/kiln/kiln/internal/format/pack/format"
)

// An Encoder writes values to a stream.
type Encoder struct {
	w       io.Writer
	config  Config
	symbols *format.SymbolWriter // which last for the whole stream
	err     error
}

// NewEncoder returns an encoder that writes to w.
func NewEncoder(w io.Writer, c Config) Encoder {
	e := Encoder{w: w, config: c}
	if c.encoding.Symbols {
		e.symbols = new(format.SymbolWriter)
	}
	return e
}

// Encode writes one value.
func (e *Encoder) Encode(v any) error {
	if e.err != nil {
		return e.err
	}
	var err error
	if err, e.err = e.config.write(e.w, v, e.symbols); err != nil {
		return err
	}
	return e.err
}
