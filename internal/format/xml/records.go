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

// Values returns the outermost elements of a stream. c is the codec of T.
func Values[T any](c *Codec, r io.Reader) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		stream.Records(&records{Decoder: NewDecoder(r, &c.Config), pointer: c.Type(), path: input.AnyPath(1)}, yield)
	}
}

// Elements returns the elements that path leads to, or without one the children of the outermost element.
func Elements[T any](c *Codec, r io.Reader, path []string) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		parsed, err := input.ParsePath(path)
		if err != nil {
			yield(*new(T), &kiln.Error{Kind: kiln.KindUsage, Err: err})
			return
		}
		if len(path) == 0 {
			parsed = input.AnyPath(2)
		}
		stream.Records(&records{Decoder: NewDecoder(r, &c.Config), pointer: c.Type(), path: parsed, needsRoot: true}, yield)
	}
}

// records is the [stream.Source] of the elements of a path.
type records struct {
	*Decoder
	pointer   *engine.Type
	path      input.Path
	needsRoot bool
	count     int64
}

func (r *records) CallsUser() bool { return engine.CallsUser(r.pointer) }

func (r *records) More() (bool, error) {
	switch {
	case r.config.Err != nil:
		return false, r.config.Err
	case r.pointer.TagError != nil:
		return false, r.pointer.UsageError()
	}
	err := r.In.Seek(&r.element, &r.path)
	if err == io.EOF {
		if !r.needsRoot || r.path.HadRoot {
			return false, nil
		}
		err = r.In.NoElement()
	}
	if own := r.In.Own(err); own != nil && r.path.Within {
		own.Record = r.count + 1
	}
	return err == nil, r.streamError(err)
}

func (r *records) Decode(pointer any) (goOn bool, err error) {
	r.count++
	switch failure := r.decodeElement(r.pointer, pointer).(type) {
	case nil:
		goOn = true
	case *core.UserError:
		goOn, err = true, r.place(failure.Placed)
	case *kiln.Error:
		goOn, err = stream.OnlyMismatches(failure), r.config.Reader.wrap(r.place(failure))
	}
	r.In.Done(&r.element)
	return goOn, err
}

// place completes an error about the element at hand.
func (r *records) place(err *kiln.Error) *kiln.Error {
	r.element.Place(err)
	trail := stream.Trail{Record: r.count, Steps: r.path.Steps(&r.element)}
	trail.Mark(err)
	return err
}
