package xml

import (
	"encoding/xml"
	"io"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/codec"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/xml/engine"
	"github.com/kiln/kiln/internal/format/xml/input"
)

// A Decoder reads elements and tokens from a stream.
type Decoder struct {
	In      *input.Reader
	config  Config
	element input.Element
}

// NewDecoder returns a decoder that reads from r.
func NewDecoder(r io.Reader, c *Config) *Decoder {
	d := &Decoder{In: input.NewReader(r, c.Reader.Limits), config: *c}
	d.In.Converter = c.Reader.Converter
	d.config.Reader.MakeTransient()
	return d
}

// Decode reads the element that has begun with start, or the next one if that is nil, into the target of v.
func (d *Decoder) Decode(v any, start *xml.StartElement) error {
	t := d.config.Engine.TypeOf(v)
	err := checkDestination(&d.config, t, v)
	if err != nil {
		return err
	}
	if start == nil {
		err = d.In.Next(&d.element)
	} else {
		err = d.In.Rest(&d.element, start)
	}
	if err != nil {
		return d.streamError(err)
	}
	switch failure := d.decodeElement(t, v).(type) {
	case *core.UserError:
		err = failure.Err
	case *kiln.Error:
		d.element.Place(failure)
		err = d.config.Reader.wrap(failure)
	}
	d.In.Done(&d.element)
	return err
}

// decodeElement reads the element at hand, which is well formed. The error is unfinished.
func (d *Decoder) decodeElement(t *engine.Type, pointer any) error {
	r := &d.config.Reader
	fault, complete := r.decodeAt(d.element.Text, 0, &d.element.Context, t, pointer)
	switch {
	case fault != nil:
		return r.describe(d.element.Text, t, fault)
	case !complete:
		return codec.InputChanged(descriptor.Name)
	}
	return nil
}

// Token returns the next token.
func (d *Decoder) Token() (xml.Token, error) {
	if d.config.Err != nil {
		return nil, d.config.Err
	}
	token, err := d.In.Token()
	return token, d.streamError(err)
}

// Skip passes the rest of the innermost open element.
func (d *Decoder) Skip() error {
	if d.config.Err != nil {
		return d.config.Err
	}
	return d.streamError(d.In.Skip())
}

func (d *Decoder) streamError(err error) error {
	if own := d.In.Own(err); own != nil {
		return d.config.Reader.wrap(own)
	}
	return err
}
