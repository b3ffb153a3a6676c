package codec

import (
	"errors"
	"io"

	"github.com/kiln/kiln"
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
type Decoder[E, K, D any] struct {
	In    stream.Buffer
	Trail stream.Trail
	// Err is what is wrong with the options, or what has ended the stream.
	Err error

	Engine  *engine.Engine[E, K, D]
	Framing Framing[engine.Type[E, K, D]]
}

// Decode reads the next value into the target of v.
func (d *Decoder[E, K, D]) Decode(v any) error {
	if d.Err == nil {
		d.Err = d.Framing.Await()
	}
	if d.Err != nil {
		return d.Err
	}
	d.Trail.Record++
	goOn, err := d.Framing.DecodeNext(d.Engine.TypeOf(v), v)
	if !goOn && err == ErrCutOff {
		d.Err = io.ErrUnexpectedEOF
		return d.Err
	}
	return err
}

// InputOffset returns the number of bytes that have been passed.
func (d *Decoder[E, K, D]) InputOffset() int64 { return d.In.Offset() }

// Truncated returns the iterators' error for a stream that ends within the value at hand.
func (d *Decoder[E, K, D]) Truncated() error { return d.Framing.Place(stream.Truncated(d.In.Offset())) }

// Values returns the source of the stream's values, which are read through pointers of type t.
func (d *Decoder[E, K, D]) Values(t *engine.Type[E, K, D]) stream.Source {
	return &values[E, K, D]{d, t}
}

type values[E, K, D any] struct {
	decoder *Decoder[E, K, D]
	pointer *engine.Type[E, K, D]
}

func (v *values[E, K, D]) More() (bool, error) {
	if err := v.decoder.Err; err != nil {
		return false, err
	}
	err := v.decoder.Framing.Await()
	if err == io.EOF {
		return false, nil
	}
	return err == nil, err
}

func (v *values[E, K, D]) Decode(pointer any) (goOn bool, err error) {
	d := v.decoder
	d.Trail.Record++
	goOn, err = d.Framing.DecodeNext(v.pointer, pointer)
	if !goOn && err == ErrCutOff {
		return false, d.Truncated()
	}
	return goOn, err
}

func (v *values[E, K, D]) CallsUser() bool { return v.decoder.Framing.MayCallUser(v.pointer) }
