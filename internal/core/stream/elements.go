package stream

import (
	"fmt"
	"io"
	"strconv"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/place"
)

// A Shape is what a walk must know of a value.
type Shape uint8

// The shapes.
const (
	Scalar Shape = iota
	Null
	Array
	Map
)

// A Document is one value that is read piece by piece. Its methods may return io.EOF where input is missing.
type Document interface {
	// Peek returns the shape of the next value, and its name for a message.
	Peek() (shape Shape, name string, err error)
	// Enter passes the start of the array or map that Peek has found.
	Enter() error
	// Next reports whether the innermost array or map has another item, and otherwise leaves it.
	Next() (bool, error)
	// Key reads a map's key. It may leave one of more than longest bytes unkept.
	Key(longest int) (key string, kept bool, err error)
	// Skip checks the next value, without keeping it.
	Skip() error
	// End checks that nothing follows the document.
	End() error
	// Error makes an error about the place that reading has come to.
	Error(kind kiln.Kind, message string) error
	// Truncated makes the error for input that ends there, as [Truncated] does.
	Truncated() error
	// InputOffset returns the number of bytes that have been passed.
	InputOffset() int64

	// Decode and CallsUser are those of a [Source].
	Decode(pointer any) (goOn bool, err error)
	CallsUser() bool
}

// longestNamedKey is the length up to which a key that is passed over is still spelt in errors.
const longestNamedKey = 256

// A walk is the source of the elements of one array in a document.
type walk struct {
	Document
	trail   *Trail
	path    []string
	unique  bool
	started bool
	open    []container
	good    int64 // the end of the last whole element, or of the array's start
}

type container struct {
	shape Shape
	items int // that have been begun
}

// Elements returns the source of the elements of the array that path leads to.
// It keeps up to date the trail with which the document marks its errors. With unique, a key of the path must not come again.
func Elements(d Document, trail *Trail, path []string, unique bool) Source {
	return &walk{Document: d, trail: trail, path: path, unique: unique}
}

func (w *walk) More() (bool, error) {
	more, err := w.advance()
	if err == io.EOF {
		err = w.withGoodEnd(w.Truncated())
	}
	return more, err
}

func (w *walk) Decode(pointer any) (goOn bool, err error) {
	goOn, err = w.Document.Decode(pointer)
	if !goOn {
		return false, w.withGoodEnd(err)
	}
	w.good = w.InputOffset()
	return true, err
}

// withGoodEnd moves a truncation's offset back to where the array can be continued or closed.
func (w *walk) withGoodEnd(err error) error {
	if own, ok := err.(*kiln.Error); ok {
		if torn, ok := own.Err.(*kiln.TruncatedError); ok {
			torn.Offset = w.good
		}
	}
	return err
}

func (w *walk) advance() (more bool, err error) {
	w.trail.Record = 0
	if !w.started {
		w.started = true
		if isNull, err := w.descend(); err != nil {
			return false, err
		} else if isNull {
			return false, w.finish()
		}
		w.good = w.InputOffset()
	}
	more, err = w.nextItem(0)
	if err != nil {
		return false, err
	} else if !more {
		return false, w.finish()
	}
	w.trail.Record = int64(w.open[len(w.open)-1].items)
	return true, nil
}

// descend follows the path and enters its array, or skips the null that stands there.
func (w *walk) descend() (isNull bool, err error) {
	for _, name := range w.path {
		shape, found, err := w.Peek()
		switch {
		case err != nil:
			return false, err
		case shape != Array && shape != Map:
			return false, w.refuse(shape, kiln.KindMissingField, fmt.Sprintf("the path leads on to %q, but there is only %s", name, found))
		}
		if err := w.enter(shape); err != nil {
			return false, err
		}
		if err := w.find(name, found); err != nil {
			return false, err
		}
	}
	switch shape, found, err := w.Peek(); {
	case err != nil:
		return false, err
	case shape == Null:
		return true, w.Skip()
	case shape != Array:
		return false, w.refuse(shape, kiln.KindTypeMismatch, "Elements needs an array, but found "+found)
	}
	return false, w.enter(Array)
}

// refuse returns an error about the next value, unless that is a scalar only by its first byte.
func (w *walk) refuse(shape Shape, kind kiln.Kind, message string) error {
	refusal := w.Error(kind, message)
	if shape != Map {
		if err := w.Skip(); err != nil {
			return err
		}
	}
	return refusal
}

func (w *walk) enter(shape Shape) error {
	w.open = append(w.open, container{shape: shape})
	return w.Enter()
}

// find skips to the first item of that name in the innermost container, which a message calls within.
func (w *walk) find(name, within string) error {
	for {
		if more, err := w.nextItem(len(name)); err != nil {
			return err
		} else if !more {
			return w.Error(kiln.KindMissingField, fmt.Sprintf("the path leads on to %q, but %s ends without it", name, within))
		}
		if isNamed(w.trail.Steps[len(w.trail.Steps)-1], name) {
			return nil
		}
		if err := w.Skip(); err != nil {
			return err
		}
	}
}

func isNamed(step place.Step, name string) bool {
	if step.IsKey {
		return step.Key == name
	}
	return !step.InKey && strconv.Itoa(step.Index) == name
}

// nextItem goes to the next value in the innermost container, or leaves that. It keeps keys of up to some length whole.
func (w *walk) nextItem(keyLength int) (more bool, err error) {
	last := len(w.open) - 1
	w.trail.Steps = w.trail.Steps[:last]
	more, err = w.Next()
	if !more {
		w.open = w.open[:last]
		return false, err
	}
	c := &w.open[last]
	step := place.Step{Index: c.items, IsKey: c.shape == Map}
	c.items++
	if step.IsKey {
		step.Key, step.IsKey, err = w.Key(max(keyLength, longestNamedKey))
		step.InKey = !step.IsKey // which has no spelling
	}
	w.trail.Steps = append(w.trail.Steps, step)
	return err == nil, err
}

// finish checks the rest of the document.
func (w *walk) finish() error {
	for len(w.open) > 0 {
		level := len(w.open) - 1
		name := w.path[level]
		more, err := w.nextItem(len(name))
		if more && w.unique && isNamed(w.trail.Steps[level], name) {
			return w.Error(kiln.KindDuplicateKey, fmt.Sprintf("duplicate key %q on the path", name))
		}
		if more {
			err = w.Skip()
		}
		if err != nil {
			return err
		}
	}
	return w.End()
}
