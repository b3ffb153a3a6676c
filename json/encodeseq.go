package json

import (
	"cmp"
	"iter"
	"reflect"

	"github.com/kiln/kiln/internal/core/stream"
	"github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/format/json/wire"
)

// EncodeSeq writes items as one array and a newline, in pieces as it goes. After an
// error part of the array may have been written, and if so every later call of e fails.
func EncodeSeq[T any](e *Encoder, items iter.Seq[T]) error {
	if err := cmp.Or(e.err, e.config.err); err != nil {
		return err
	}
	var err error
	err, e.err = stream.WriteArray(e.w, newArrayFormat(e.config, reflect.TypeFor[*T]()), items)
	return cmp.Or(err, e.err)
}

// An arrayFormat is the [stream.ArrayFormat] of JSON.
type arrayFormat struct {
	config
	pointer    *engine.Type
	itemPrefix string
}

func newArrayFormat(c config, pointer reflect.Type) *arrayFormat {
	return &arrayFormat{c, c.engine.Type(pointer), c.layout.prefix + c.layout.indent}
}

func (f *arrayFormat) InPieces() bool { return true }

func (f *arrayFormat) AppendItem(dst []byte, pointer any, trail *stream.Trail) ([]byte, error) {
	e := wire.NewEncoder(nil, f.engine, &f.encoding)
	wire.Encoding(e).Nest()
	item, err := wire.Output(e, f.pointer.Encode(e, 0, &noKey, pointer))
	if err != nil {
		wire.Release(e)
		trail.Mark(err)
		return dst, standardize(err)
	}
	if trail.Record == 1 {
		dst = append(dst, '[')
	} else {
		dst = append(dst, ',')
	}
	if f.layout.indented {
		dst = syntax.AppendIndent(appendLine(dst, f.itemPrefix), item, f.itemPrefix, f.layout.indent)
	} else {
		dst = append(dst, item...)
	}
	wire.Release(e)
	return dst, nil
}

func (f *arrayFormat) Finish(rest []byte, count int64) ([]byte, error) {
	if count == 0 {
		rest = append(rest, '[')
	} else if f.layout.indented {
		rest = appendLine(rest, f.layout.prefix)
	}
	return append(rest, "]\n"...), nil
}

func appendLine(dst []byte, prefix string) []byte { return append(append(dst, '\n'), prefix...) }
