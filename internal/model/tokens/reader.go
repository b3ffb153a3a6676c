package tokens

import "errors"

// A Kind is the sort of value that comes next. The values equal those of kiln.TokenKind.
type Kind uint8

const (
	None Kind = iota
	Null
	Bool
	Int
	Uint
	Float
	String
	Bytes
	Array
	Map
	Other
)

// A Source is a format's decoder, as a Reader needs it. Its methods take and return positions.
type Source interface {
	Peek(i int) Kind
	Skip(i int) int
	// SkipRemembering is Skip for a value that may be skipped again, as a part of one around it.
	SkipRemembering(i int) int
	// Scalar reads into a *bool, *int64, *uint64, *float64, *string or *[]byte.
	// Where isKey is set, a format whose keys are all strings takes an integer from one.
	Scalar(i int, pointer any, isKey bool) int
	Value(i int, pointer any, isKey bool) int

	// Begin enters a container, and returns the format's own count of what is left in it.
	Begin(i int, isMap bool) (next, left int, ok bool)
	// Next goes to an element or a key, or out of the container.
	Next(i int, isMap bool, left *int, first bool) (next int, more bool)
	// AfterKey goes from the end of a key to its value.
	AfterKey(i int) int
	// Refuse notes that the value at i does not fit.
	Refuse(i int, err error)
	// Err returns the error, if there has been one since the Reader started.
	Err() error
}

// A Reader is the underlying type of kiln.Reader.
type Reader struct {
	source  Source
	at      int
	open    []cursor // the first stands for the method's one value
	misuse  error
	storage [4]cursor

	// Variables to read into, so that none is allocated.
	b bool
	i int64
	u uint64
	f float64
	s string
	y []byte
}

type cursor struct {
	isMap              bool
	start, count, left int
	// located says that the position is at the next value, or after the container if that has ended.
	located, ended bool
}

// Start readies r for a method that reads the value at i.
func (r *Reader) Start(source Source, i int) {
	r.source, r.at, r.misuse = source, i, nil
	r.open = append(r.storage[:0], cursor{located: true})
}

// Finish returns the end of the value, or how the method's calls were wrong.
// From then on r ignores calls.
func (r *Reader) Finish() (end int, misuse error) {
	if r.Err() == nil && (len(r.open) > 1 || r.open[0].count == 0) {
		r.misuse = errors.New("it did not read or skip its whole value")
	}
	end, misuse = r.at, r.misuse
	r.source, r.misuse = nil, errFinished
	return end, misuse
}

// Err returns the first error.
func (r *Reader) Err() error {
	switch {
	case r.misuse != nil:
		return r.misuse
	case r.source == nil:
		return errFinished
	}
	return r.source.Err()
}

// More reports whether the innermost container has another value.
func (r *Reader) More() bool {
	if r.Err() != nil {
		return false
	}
	c := &r.open[len(r.open)-1]
	switch {
	case c.located:
	case len(r.open) == 1:
		c.ended = true
	case c.isMap && c.count%2 == 1:
		r.at = r.source.AfterKey(r.at)
	default:
		var more bool
		r.at, more = r.source.Next(r.at, c.isMap, &c.left, c.count == 0)
		c.ended = !more
	}
	c.located = true
	return !c.ended && r.Err() == nil
}

// take reports whether there is a value to read, and counts it.
func (r *Reader) take() (isKey, ok bool) {
	if !r.More() {
		switch {
		case r.Err() != nil:
		case len(r.open) > 1:
			r.source.Refuse(r.open[len(r.open)-1].start, errors.New("an array or a map has fewer values than its type needs"))
		default:
			r.misuse = errors.New("it read beyond the end of its value")
		}
		return false, false
	}
	c := &r.open[len(r.open)-1]
	c.count, c.located = c.count+1, false
	return c.isMap && c.count%2 == 1, true
}

// Peek returns the kind of the next value, or None.
func (r *Reader) Peek() Kind {
	if !r.More() {
		return None
	}
	return r.source.Peek(r.at)
}

// Skip passes over the next value.
func (r *Reader) Skip() {
	if _, ok := r.take(); ok {
		r.at = r.source.Skip(r.at)
	}
}

// Value decodes the next value into the target of pointer.
func (r *Reader) Value(pointer any) {
	if isKey, ok := r.take(); ok {
		r.misuse = ErrPanicked // unless it returns
		r.at = r.source.Value(r.at, pointer, isKey)
		r.misuse = nil
	}
}

func scalar[T any](r *Reader, variable *T) T {
	if isKey, ok := r.take(); ok {
		r.at = r.source.Scalar(r.at, variable, isKey)
	}
	v := *variable
	*variable = *new(T)
	return v
}

func (r *Reader) Bool() bool     { return scalar(r, &r.b) }
func (r *Reader) Int() int64     { return scalar(r, &r.i) }
func (r *Reader) Uint() uint64   { return scalar(r, &r.u) }
func (r *Reader) Float() float64 { return scalar(r, &r.f) }
func (r *Reader) Text() string   { return scalar(r, &r.s) }
func (r *Reader) Bytes() []byte  { return scalar(r, &r.y) }

// Begin enters an array or a map. Null counts as an empty one.
func (r *Reader) Begin(isMap bool) {
	if _, ok := r.take(); !ok {
		return
	}
	c := cursor{isMap: isMap, start: r.at}
	var filled bool
	r.at, c.left, filled = r.source.Begin(r.at, isMap)
	c.located, c.ended = !filled, !filled
	r.open = append(r.open, c)
}

// End skips what is left of an array or a map, and leaves it.
func (r *Reader) End(isMap bool) {
	if r.Err() != nil {
		return
	}
	if len(r.open) == 1 || r.open[len(r.open)-1].isMap != isMap {
		r.misuse = errors.New("it ended an array or a map that it had not begun")
		return
	}
	for r.More() {
		r.Skip()
	}
	r.open = r.open[:len(r.open)-1]
}
