package json

import (
	"reflect"

	"github.com/kiln/kiln/internal/core/stream"
	"github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/format/json/wire"
)

// An arrayFormat is the [stream.ArrayFormat] of JSON.
type arrayFormat struct {
	Writer
	pointer    *engine.Type
	itemPrefix string
}

// Array returns the way to write an array of the targets of a pointer type.
func (w Writer) Array(pointer reflect.Type) stream.ArrayFormat {
	return &arrayFormat{w, w.engine.Type(pointer), w.Layout.Prefix + w.Layout.Indent}
}

func (f *arrayFormat) InPieces() bool { return true }

func (f *arrayFormat) AppendItem(dst []byte, pointer any, trail *stream.Trail) ([]byte, error) {
	e := wire.NewEncoder(nil, f.engine, &f.EncodeOptions)
	wire.Encoding(e).Nest()
	item, err := wire.Output(e, f.pointer.Encode(e, 0, &noKey, pointer))
	if err != nil {
		wire.Release(e)
		trail.Mark(err)
		return dst, f.errors.Wrap(err)
	}
	if trail.Record == 1 {
		dst = append(dst, '[')
	} else {
		dst = append(dst, ',')
	}
	if f.Layout.Indented {
		dst = syntax.AppendIndent(appendLine(dst, f.itemPrefix), item, f.itemPrefix, f.Layout.Indent)
	} else {
		dst = append(dst, item...)
	}
	wire.Release(e)
	return dst, nil
}

func (f *arrayFormat) Finish(rest []byte, count int64) ([]byte, error) {
	if count == 0 {
		rest = append(rest, '[')
	} else if f.Layout.Indented {
		rest = appendLine(rest, f.Layout.Prefix)
	}
	return append(rest, "]\n"...), nil
}

func appendLine(dst []byte, prefix string) []byte { return append(append(dst, '\n'), prefix...) }
