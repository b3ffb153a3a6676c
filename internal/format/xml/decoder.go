package xml

import (
	"encoding/xml"
	"io"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/codec"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/xml/engine"
	"github.com/kiln/kiln/internal/format/xml/input"
	"github.com/kiln/kiln/internal/format/xml/wire"
)

// A Decoder reads elements and tokens from a stream.
type Decoder struct {
	In *input.Reader
	// source is In, until delegate takes its place.
	source   source
	delegate *input.Delegate
	config   Config
	element  input.Element
}

// A source finds tokens and elements, as [input.Reader] does.
type source interface {
	Token() (xml.Token, error)
	Skip() error
	Next(*input.Element) error
	Rest(*input.Element, *xml.StartElement) error
	Done(*input.Element)
}

// NewDecoder returns a decoder that reads from r.
func NewDecoder(r io.Reader, c *Config) *Decoder {
	d := &Decoder{In: input.NewReader(r, c.Reader.Limits), config: *c}
	d.source, d.In.Converter = d.In, c.Reader.Converter
	d.config.Reader.MakeTransient()
	return d
}

// NewTokenDecoder returns a decoder that reads tokens.
func NewTokenDecoder(tokens xml.TokenReader, c *Config) *Decoder {
	d := NewDecoder(nil, c)
	d.delegate = d.In.DelegateTo(tokens)
	d.source = d.delegate
	return d
}

// Delegated reports whether encoding/xml makes the tokens.
func (d *Decoder) Delegated() bool { return d.delegate != nil }

// Delegate has encoding/xml make all further tokens, by these rules until it is called again.
func (d *Decoder) Delegate(rules wire.Rules) {
	if d.delegate == nil {
		d.delegate = d.In.Delegate()
		d.source = d.delegate
	}
	d.delegate.Rules = rules
}

// Decode reads the element that has begun with start, or the next one if that is nil, into the target of v.
func (d *Decoder) Decode(v any, start *xml.StartElement) error {
	t := d.config.Engine.TypeOf(v)
	err := checkDestination(&d.config, t, v)
	if err != nil {
		return err
	}
	if start == nil {
		err = d.source.Next(&d.element)
	} else {
		err = d.source.Rest(&d.element, start)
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
	d.source.Done(&d.element)
	return err
}

// decodeElement reads the element at hand, which is well formed. The error is unfinished.
func (d *Decoder) decodeElement(t *engine.Type, pointer any) error {
	if d.element.Recording != nil {
		return d.replayElement(t, pointer)
	}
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

// replayElement is decodeElement for one that is held as tokens.
func (d *Decoder) replayElement(t *engine.Type, pointer any) error {
	recording := d.element.Recording
	decoder, i := wire.NewReplay(recording, &d.element.Context, t.Engine, &d.config.Reader.DecodeOptions)
	t.DecodeThrough(decoder, i, pointer)
	fault, _ := wire.Finish(decoder) // tokens are never malformed, so a call that stops has a fault
	if fault == nil {
		return nil
	}
	steps, offset := recording.Locate(fault.Value)
	return faultError(fault, steps, offset)
}

// Token returns the next token.
func (d *Decoder) Token() (xml.Token, error) {
	if d.config.Err != nil {
		return nil, d.config.Err
	}
	token, err := d.source.Token()
	if err != nil {
		return nil, d.streamError(err)
	}
	return token, nil
}

// RawToken returns the next token as it was written. It must follow [Decoder.Delegate].
func (d *Decoder) RawToken() (xml.Token, error) {
	if d.config.Err != nil {
		return nil, d.config.Err
	}
	token, err := d.delegate.RawToken()
	return token, d.streamError(err)
}

// Skip passes the rest of the innermost open element.
func (d *Decoder) Skip() error {
	if d.config.Err != nil {
		return d.config.Err
	}
	return d.streamError(d.source.Skip())
}

func (d *Decoder) streamError(err error) error {
	if own := d.In.Own(err); own != nil {
		return d.config.Reader.wrap(own)
	}
	return err
}
