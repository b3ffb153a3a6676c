package pack

import (
	"cmp"
	"fmt"
	"iter"
	"reflect"
	"slices"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/stream"
	"github.com/kiln/kiln/internal/format/pack/engine"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/wire"
)

// EncodeSeq writes items as one array: in pieces if it can have an indefinite length, and else in one call.
func EncodeSeq[T any](e *Encoder, items iter.Seq[T]) error {
	if err := cmp.Or(e.err, e.config.err); err != nil {
		return err
	}
	var err error
	err, e.err = stream.WriteArray(e.w, &arrayFormat{e, e.config.engine.Type(reflect.TypeFor[*T]())}, items)
	return cmp.Or(err, e.err)
}

// An arrayFormat is the [stream.ArrayFormat] of an encoder.
type arrayFormat struct {
	*Encoder
	pointer *engine.Type
}

// indefiniteArray is CBOR's head of an array that a break ends.
const indefiniteArray = 0x9f

func (a *arrayFormat) InPieces() bool {
	return a.config.encoding.Format == format.CBOR && !a.config.encoding.Canonical
}

// AppendItem leaves symbols to Finish, so that an array that fails defines none.
func (a *arrayFormat) AppendItem(dst []byte, pointer any, trail *stream.Trail) ([]byte, error) {
	if trail.Record == 1 && a.InPieces() {
		dst = append(dst, indefiniteArray)
	}
	e := wire.NewEncoder(nil, &a.config.encoding)
	wire.Encoding(e).Nest()
	item, err := wire.Output(e, a.pointer.Encode(e, 0, &noKey, pointer), nil)
	dst = append(dst, item...)
	wire.Release(e)
	if most := a.config.decoding.MaxBytes; err == nil && !a.InPieces() && int64(len(dst)) > most {
		err = engine.TooLong(a.config.encoding.Format, most)
	}
	if err != nil {
		trail.Mark(err)
		return dst, err
	}
	return dst, nil
}

func (a *arrayFormat) Finish(rest []byte, count int64) ([]byte, error) {
	f := a.config.encoding.Format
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
