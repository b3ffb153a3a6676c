// Package tokens holds the insides of kiln.Writer and kiln.Reader: it checks
// that a hand-written method's calls make up one whole value, in any format.
package tokens

import "errors"

// A Sink is a format's encoder, as a Writer needs it. Its methods take and return positions.
type Sink interface {
	Null(i int) int
	Bool(i int, v bool) int
	Int(i int, v int64) int
	Uint(i int, v uint64) int
	Float(i int, v float64) int
	String(i int, v string) int
	Bytes(i int, v []byte) int
	Value(i int, v any) int

	// Begin opens a container. End closes the one that began at start, and holds count values or keys.
	Begin(i int, isMap bool) (next int, ok bool)
	End(start, i int, isMap bool, count int) int
	// Key turns the value between start and i into a key.
	Key(start, i int) int
	// Err returns the call's first error.
	Err() error
}

// A Writer is the underlying type of kiln.Writer.
type Writer struct {
	sink    Sink
	at      int
	open    []container // the first stands for the method's one value
	misuse  error
	storage [4]container
}

type container struct {
	start, count int
	isMap        bool
}

// Start readies w for a method that writes one value at i.
func (w *Writer) Start(sink Sink, i int) {
	w.sink, w.at, w.misuse = sink, i, nil
	w.open = append(w.storage[:0], container{})
}

// Finish returns the end of the value, or how the method's calls were wrong.
// From then on w ignores calls.
func (w *Writer) Finish() (end int, misuse error) {
	switch {
	case w.Err() != nil:
	case len(w.open) > 1:
		w.misuse = errors.New("it left an array or a map open")
	case w.open[0].count == 0:
		w.misuse = errors.New("it wrote no value")
	}
	end, misuse = w.at, w.misuse
	w.sink, w.misuse = nil, errFinished
	return end, misuse
}

var errFinished = errors.New("kiln: a Writer or Reader is used outside the method that it was given to")

// ErrPanicked is the misuse of a method that goes on after a panic has passed through Kiln, which is then in disorder.
var ErrPanicked = errors.New("it recovered from a panic in a value that it had handed to Kiln")

// Err returns the first error.
func (w *Writer) Err() error {
	switch {
	case w.misuse != nil:
		return w.misuse
	case w.sink == nil:
		return errFinished
	}
	return w.sink.Err()
}

// ready reports whether a value may be written now.
func (w *Writer) ready() bool {
	if w.Err() != nil {
		return false
	}
	if len(w.open) == 1 && w.open[0].count == 1 {
		w.misuse = errors.New("it wrote more than one value")
	}
	return w.misuse == nil
}

// wrote counts a value that has ended.
func (w *Writer) wrote(start, end int) {
	inner := &w.open[len(w.open)-1]
	inner.count++
	if inner.isMap && inner.count%2 == 1 && w.sink.Err() == nil {
		end = w.sink.Key(start, end)
	}
	w.at = end
}

// Put writes a value by one of the Sink's methods.
func Put[T any](w *Writer, write func(Sink, int, T) int, v T) {
	if w.ready() {
		w.wrote(w.at, write(w.sink, w.at, v))
	}
}

// Value writes any Go value.
func (w *Writer) Value(v any) {
	if w.ready() {
		w.misuse = ErrPanicked // unless it returns
		end := w.sink.Value(w.at, v)
		w.misuse = nil
		w.wrote(w.at, end)
	}
}

// Null writes null.
func (w *Writer) Null() {
	if w.ready() {
		w.wrote(w.at, w.sink.Null(w.at))
	}
}

// Begin opens an array or a map.
func (w *Writer) Begin(isMap bool) {
	if !w.ready() {
		return
	}
	if next, ok := w.sink.Begin(w.at, isMap); ok {
		w.open, w.at = append(w.open, container{start: w.at, isMap: isMap}), next
	}
}

// End closes an array or a map.
func (w *Writer) End(isMap bool) {
	if w.Err() != nil {
		return
	}
	inner := w.open[len(w.open)-1]
	switch {
	case len(w.open) == 1 || inner.isMap != isMap:
		w.misuse = errors.New("it ended an array or a map that it had not begun")
	case isMap && inner.count%2 == 1:
		w.misuse = errors.New("it ended a map after a key without a value")
	default:
		w.open = w.open[:len(w.open)-1]
		w.wrote(inner.start, w.sink.End(inner.start, w.at, isMap, inner.count))
	}
}
