package pack

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/codec"
	"github.com/kiln/kiln/internal/core/stream"
	"github.com/kiln/kiln/internal/format/pack/engine"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/wire"
)

// An arrayFormat is the [stream.ArrayFormat] of a binary format. It
// goes in pieces if it can have an indefinite length, and else in one call.
type arrayFormat struct {
	Writer
	pointer *engine.Type
}

// Array returns the way to write an array of the targets of a pointer type.
func (w Writer) Array(pointer reflect.Type) stream.ArrayFormat {
	return &arrayFormat{w, w.engine().Type(pointer)}
}

// indefiniteArray is CBOR's head of an array that a break ends.
const indefiniteArray = 0x9f

func (a *arrayFormat) InPieces() bool {
	return a.Format == format.CBOR && !a.Canonical
}

// AppendItem leaves symbols to Finish, so that an array that fails defines none.
func (a *arrayFormat) AppendItem(dst []byte, pointer any, trail *stream.Trail) ([]byte, error) {
	if trail.Record == 1 && a.InPieces() {
		dst = append(dst, indefiniteArray)
	}
	e := wire.NewEncoder(nil, &a.EncodeOptions)
	wire.Encoding(e).Nest()
	item, err := wire.Output(e, a.pointer.Encode(e, 0, &noKey, pointer), nil)
	dst = append(dst, item...)
	wire.Release(e)
	if err == nil && !a.InPieces() && int64(len(dst)) > a.maxBytes {
		err = codec.TooLong(a.Format.Name(), a.maxBytes)
	}
	if err != nil {
		trail.Mark(err)
		return dst, err
	}
	return dst, nil
}

func (a *arrayFormat) Finish(rest []byte, count int64) ([]byte, error) {
	f := a.Format
	switch {
	case a.InPieces() && count == 0:
		return []byte{indefiniteArray, format.Break}, nil
	case a.InPieces():
		return append(rest, format.Break), nil
	case !f.Holds(int(count)):
		return nil, &kiln.Error{Kind: kiln.KindUnsupported, Err: fmt.Errorf("%s: an array cannot have %d elements", f.Name(), count)}
	}
	array := slices.Insert(rest, 0, f.AppendHead(nil, format.ArrayLead, uint64(count))...)
	if a.symbols != nil {
		array = new(format.Rewriter).Append(nil, f, format.Style{Symbols: a.symbols}, array, 0, nil)
	}
	return array, nil
}
