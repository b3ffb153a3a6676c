package json

import "io"

// An Encoder writes values to a stream, one on a line.
type Encoder struct {
	w      io.Writer
	config config
	err    error
}

// NewEncoder returns an encoder that writes to w.
func NewEncoder(w io.Writer) *Encoder { return &Encoder{w: w, config: defaults} }

// Encode writes v and a newline in one call of Write, or nothing if v cannot
// be encoded. Once the writer has failed, every call returns its error.
func (e *Encoder) Encode(v any) error {
	if e.err != nil {
		return e.err
	}
	var err error
	if err, e.err = e.config.writeLine(e.w, v); err != nil {
		return err
	}
	return e.err
}

// SetIndent lays later values out as [MarshalIndent] does. Two empty strings turn that off.
func (e *Encoder) SetIndent(prefix, indent string) { e.config.layout = layoutOf(prefix, indent) }

// SetEscapeHTML says whether <, > and & in strings are escaped, as they are by default.
func (e *Encoder) SetEscapeHTML(on bool) { e.config.encoding.EscapeHTML = on }
