package csv

import (
	"io"
	"iter"
	"reflect"

	"github.com/kiln/kiln/internal/format/csv"
)

// A Codec writes and reads one type with fixed options. T is a row, as Values
// wants it, or a slice of rows, as the other methods mostly do. It is safe for concurrent use.
type Codec[T any] struct{ config *csv.Config }

// For returns the codec of T. It finds T's generated code on first use, so it
// can initialise a package-level variable.
func For[T any](o Options) *Codec[T] { return &Codec[T]{o.config()} }

// Marshal is [Marshal] of v.
func (c *Codec[T]) Marshal(v *T) ([]byte, error) { return c.config.Append(nil, v) }

// Append is [Append] of v.
func (c *Codec[T]) Append(dst []byte, v *T) ([]byte, error) { return c.config.Append(dst, v) }

// Encode writes the whole table for v in one call of Write, or nothing if v cannot be encoded.
func (c *Codec[T]) Encode(w io.Writer, v *T) error { return c.config.Write(w, v) }

// Unmarshal is [Unmarshal] into v.
func (c *Codec[T]) Unmarshal(data []byte, v *T) error { return c.config.Unmarshal(data, v) }

// Values is [Values] with the codec's options.
func (c *Codec[T]) Values(r io.Reader) iter.Seq2[T, error] { return csv.Values[T](c.config, r) }

// Generated reports whether T's rows have current generated code for the codec's
// dialect. If not, the reflection engine gives the same results more slowly.
func (c *Codec[T]) Generated() bool { return c.config.Generated(reflect.TypeFor[*T]()) }

// Err reports a bad option, a bad tag, or a field that cannot be written to a cell or read from one.
func (c *Codec[T]) Err() error { return c.config.Err(reflect.TypeFor[*T]()) }
