// Package transcode turns values of one self-describing format into another,
// without Go types in between. Key order, repeated keys and integers are kept
// exactly. Whatever else the target cannot keep is a [Loss].
package transcode

import (
	"errors"
	"fmt"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/pack/format"
)

// JSON stands for that format, which has no table, where a format is asked for.
var JSON *format.Format

// Options say what to convert, and how far to go.
type Options struct {
	From, To *format.Format

	// Allowed are the losses that are no error.
	Allowed Loss
	// Warn, if not nil, is told where each allowed loss first happens.
	Warn func(*kiln.Error)

	// MaxOutput, unless it is 0, bounds the output of one value: Binc's symbols can multiply its size.
	MaxOutput int64
}

var errTooLong = errors.New("the converted value is too long")

// Append appends the conversion of the value at src[i], which must be known to
// be well formed and of bounded depth. JSON must end with src. symbols are those
// of Binc input. An error has an offset in src, and comes with the output so far.
func Append(dst, src []byte, i int, symbols *format.Symbols, options Options) ([]byte, *kiln.Error) {
	c := newConversion(options)
	c.out, c.symbols = dst, symbols
	c.convert(src, i)
	return c.out, c.err
}

// A conversion walks its input, and hands each value to a writer.
type conversion struct {
	Options
	writer writer

	src     []byte
	symbols *format.Symbols
	at      int    // where the value being converted starts
	text    []byte // holds a string whose input is escaped or in chunks

	out      []byte
	outStart int // where the output for src starts

	keys   []mapKey // those of the open maps, outermost first
	losses int      // how many there have been
	warned Loss
	err    *kiln.Error // the first, which ends the walk
}

func newConversion(options Options) *conversion {
	c := &conversion{Options: options}
	if options.To == JSON {
		c.writer = jsonWriter{c}
	} else {
		c.writer = packWriter{c}
	}
	return c
}

func (c *conversion) convert(src []byte, i int) {
	c.src, c.at, c.outStart = src, i, len(c.out)
	if c.From == JSON {
		c.jsonText(i)
	} else {
		c.packValue(i)
	}
}

// fail ends the conversion at the current value.
func (c *conversion) fail(kind kiln.Kind, err error) {
	if c.err == nil {
		c.err = c.placed(kind, err)
	}
}

// refuse fails for a value that has no form in the target.
func (c *conversion) refuse(why string, args ...any) {
	c.fail(kiln.KindUnsupported, fmt.Errorf(why, args...))
}

// placed leaves the path to the caller, since finding it takes a pass over the input.
func (c *conversion) placed(kind kiln.Kind, err error) *kiln.Error {
	return &kiln.Error{Kind: kind, Offset: int64(c.at), Err: err}
}

// Name returns the name of a format's package.
func Name(f *format.Format) string {
	if f == JSON {
		return "json"
	}
	return f.Name()
}
