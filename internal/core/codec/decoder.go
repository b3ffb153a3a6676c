package codec

import (
	"errors"
	"io"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/stream"
)

// A Framing finds the values in a format's stream. It embeds the [Decoder]
// whose input it reads. T is the compiled form of a type.
type Framing[T any] interface {
	// Await reads until a value starts. It returns io.EOF at a clean end.
	Await() error
	// DecodeNext reads that value into the target of v, which is of type t, and passes it. goOn says that
	// the next can be read. An error that ends the stream also goes into the decoder's Err.
	DecodeNext(t *T, v any) (goOn bool, err error)
	// Place finishes an error about the start of the unread input.
	Place(err *kiln.Error) error
	// MayCallUser reports whether decoding a t may run a user's code.
	MayCallUser(t *T) bool
}

// ErrCutOff is what DecodeNext may return where the stream ends within a value.
// It is not io.ErrUnexpectedEOF, since that may be the reader's own error.
var ErrCutOff = errors.New("cut off")

// A Decoder reads values from a stream, and holds one at a time. It must not be copied once it is in use.
type Decoder[E, K, D, S, W, R any] struct {
	In    stream.Buffer
	Trail stream.Trail
	// Err is what is wrong with the options, or what has ended the stream.
	Err error

	// Config leaves its errors unfinished, since only the Framing knows their place.
	Config Config[E, K, D, S, W, R]
	// Outer counts the containers that Elements is within. They have been taken off the Reader's MaxDepth.
	Outer int

	options *call.DecodeOptions
	framing Framing[engine.Type[E, K, D]]
}

// Start has a new decoder read from a buffer. options must point to the common ones within d.Config.Reader.
func (d *Decoder[E, K, D, S, W, R]) Start(in stream.Buffer, c *Config[E, K, D, S, W, R], options *call.DecodeOptions, framing Framing[engine.Type[E, K, D]]) {
	d.In, d.Err, d.options, d.framing = in, c.Err, options, framing
	d.Config = *c
	d.Config.inStream = true
	d.Config.Pin()
	options.MakeTransient()
	d.Config.Adopt(options)
}

// Await reads until there is an unread byte. It serves a Framing that has nothing between its values.
func (d *Decoder[E, K, D, S, W, R]) Await() error {
	if len(d.In.Unread()) > 0 {
		return nil
	}
	return d.In.Fill()
}

// Nest counts containers that are entered piece by piece, or that are left if levels is negative.
func (d *Decoder[E, K, D, S, W, R]) Nest(levels int) {
	d.Outer += levels
	d.options.MaxDepth -= levels
	d.Config.Adopt(d.options)
}

// Decode reads the next value into the target of v.
func (d *Decoder[E, K, D, S, W, R]) Decode(v any) error {
	if d.Err == nil {
		d.Err = d.framing.Await()
	}
	if d.Err != nil {
		return d.Err
	}
	d.Trail.Record++
	goOn, err := d.framing.DecodeNext(d.Config.Engine.TypeOf(v), v)
	if !goOn && err == ErrCutOff {
		d.Err = io.ErrUnexpectedEOF
		return d.Err
	}
	return err
}

// InputOffset returns the number of bytes that have been passed.
func (d *Decoder[E, K, D, S, W, R]) InputOffset() int64 { return d.In.Offset() }

// Truncated returns the iterators' error for a stream that ends within the value at hand.
func (d *Decoder[E, K, D, S, W, R]) Truncated() error {
	return d.framing.Place(stream.Truncated(d.In.Offset()))
}

// TooLong returns the error for a value at hand that passes MaxBytes.
func (d *Decoder[E, K, D, S, W, R]) TooLong() error {
	return d.framing.Place(TooLong(d.Config.Format.Name, d.options.MaxBytes))
}

// Error returns an error about the place that reading has come to.
func (d *Decoder[E, K, D, S, W, R]) Error(kind kiln.Kind, message string) error {
	return d.framing.Place(&kiln.Error{Kind: kind, Err: errors.New(d.Config.Format.Name + ": " + message)})
}

// Values returns the source of the stream's values, which are read through pointers of type t.
// It seals the options, so they must not change afterwards.
func (d *Decoder[E, K, D, S, W, R]) Values(t *engine.Type[E, K, D]) stream.Source {
	d.options.Seal = call.NewSeal()
	return &values[E, K, D, S, W, R]{d, t}
}

type values[E, K, D, S, W, R any] struct {
	decoder *Decoder[E, K, D, S, W, R]
	pointer *engine.Type[E, K, D]
}

func (v *values[E, K, D, S, W, R]) More() (bool, error) {
	if err := v.decoder.Err; err != nil {
		return false, err
	}
	err := v.decoder.framing.Await()
	if err == io.EOF {
		return false, nil
	}
	return err == nil, err
}

func (v *values[E, K, D, S, W, R]) Decode(pointer any) (goOn bool, err error) {
	d := v.decoder
	d.Trail.Record++
	goOn, err = d.framing.DecodeNext(v.pointer, pointer)
	if !goOn && err == ErrCutOff {
		return false, d.Truncated()
	}
	return goOn, err
}

func (v *values[E, K, D, S, W, R]) CallsUser() bool { return v.decoder.framing.MayCallUser(v.pointer) }
