package xml

import (
	"io"
	"iter"

	"github.com/kiln/kiln"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/stream"
	"github.com/kiln/kiln/internal/format/xml/engine"
	"github.com/kiln/kiln/internal/format/xml/input"
)

// Values returns the outermost elements that follow each other in r, each decoded into
// a zero T. It holds one at a time. An element that only does not fit T, or that an unmarshal
// method refuses, comes with an error, and iteration can go on. Any other error is the last
// thing yielded. For a torn last element it holds a [kiln.TruncatedError].
func Values[T any](r io.Reader) iter.Seq2[T, error] { return For[T](Options{}).Values(r) }

// Elements is like [Values] for the elements that path leads to, in a document of any
// size. All else is checked and skipped. The path starts with the outermost element, and
// each step is a name as in a tag: "entry", or "http://www.w3.org/2005/Atom entry".
// Without a path, it returns every child of the outermost element.
func Elements[T any](r io.Reader, path ...string) iter.Seq2[T, error] {
	return For[T](Options{}).Elements(r, path...)
}

// records is the [stream.Source] of the elements of a path.
type records struct {
	*Decoder
	pointer   *engine.Type
	path      input.Path
	needsRoot bool
	count     int64
}

func newRecords(r io.Reader, c config, pointer *engine.Type, path input.Path) *records {
	d := newDecoder(r, c)
	d.applyFields()
	return &records{Decoder: d, pointer: pointer, path: path}
}

func (r *records) CallsUser() bool { return engine.CallsUser(r.pointer) }

func (r *records) More() (bool, error) {
	switch {
	case r.config.err != nil:
		return false, r.config.err
	case r.pointer.TagError != nil:
		return false, r.pointer.UsageError()
	}
	err := r.reader.Seek(&r.element, &r.path)
	if err == io.EOF {
		if !r.needsRoot || r.path.HadRoot {
			return false, nil
		}
		err = r.reader.NoElement()
	}
	if own := r.reader.Own(err); own != nil && r.path.Within {
		own.Record = r.count + 1
	}
	return err == nil, r.streamError(err)
}

func (r *records) Decode(pointer any) (goOn bool, err error) {
	r.count++
	switch failure := engine.DecodeElement(r.pointer, &r.element, pointer, &r.config.decoding).(type) {
	case nil:
		goOn = true
	case *core.UserError:
		goOn, err = true, r.place(failure.Placed)
	case *kiln.Error:
		goOn, err = stream.OnlyMismatches(failure), standardize(r.place(failure))
	}
	r.reader.Done(&r.element)
	return goOn, err
}

// place completes an error about the element at hand.
func (r *records) place(err *kiln.Error) *kiln.Error {
	r.element.Place(err)
	trail := stream.Trail{Record: r.count, Steps: r.path.Steps(&r.element)}
	trail.Mark(err)
	return err
}
