package call

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/model/tokens"
)

// reusable keeps one T for each level of nesting.
type reusable[T any] struct {
	levels []*T
	inUse  int
}

func (r *reusable[T]) take() *T {
	if r.inUse == len(r.levels) {
		r.levels = append(r.levels, new(T))
	}
	r.inUse++
	return r.levels[r.inUse-1]
}

func (r *reusable[T]) giveBack() {
	const maxKept = 64
	r.inUse--
	if r.inUse == 0 && len(r.levels) > maxKept {
		r.levels = nil
	}
}

// Faults returns the number of faults noted so far, to tell whether a primitive has added one.
func (d *Decoding) Faults() int { return d.faults }

// NameType gives the fault of the scalar at i, if it has one, the type that pointer points to.
func (d *Decoding) NameType(i int, pointer any) {
	if f := d.Fault; f != nil && f.Value == i && f.Type == nil {
		f.Type = reflect.TypeOf(pointer).Elem()
	}
}

// errUnreadable is what Reader.Err says. The call's own error has the details.
var errUnreadable = errors.New("kiln: the input does not fit what was read from it")

// ReaderErr returns an error if there has been a fault since the innermost UnmarshalKiln began.
func (d *Decoding) ReaderErr() error {
	if d.Stopped || d.faults > d.faultsBeforeReader {
		return errUnreadable
	}
	return nil
}

// UnmarshalKiln has a type read the value at i from a source.
func (d *Decoding) UnmarshalKiln(source tokens.Source, i int, u kiln.Unmarshaler) int {
	if d.Hop(1) {
		return d.Cyclic(i)
	}
	r, depth, outer := d.readers.take(), d.Depth, d.faultsBeforeReader
	d.faultsBeforeReader = d.faults
	r.Start(source, i)
	err := u.UnmarshalKiln((*kiln.Reader)(r))
	unreadable := d.ReaderErr() != nil
	end, misuse := r.Finish()
	d.faultsBeforeReader = outer
	d.readers.giveBack()
	d.Hop(-1)
	d.Disordered = d.Disordered || misuse == tokens.ErrPanicked

	switch {
	case d.Stopped:
		return d.End
	case unreadable && !d.Disordered: // which is noted, and is the likely cause of whatever else went wrong
		d.Depth = depth
		return source.SkipRemembering(i) // since each method around this one will do the same
	case misuse != nil && (err == nil || errors.Is(err, misuse)):
		err = fmt.Errorf("the UnmarshalKiln method of %v is wrong: %w", reflect.TypeOf(u), misuse)
		return d.Stop(Fault{Kind: kiln.KindUsage, At: i, Value: i, Err: err})
	}
	return d.UserFailed(i, end, err)
}

// MarshalKiln has a type write itself at i to a sink.
func (e *Encoding) MarshalKiln(sink tokens.Sink, i int, m kiln.Marshaler) (end int, err error) {
	w, open := e.writers.take(), e.Depth()
	e.Held++
	w.Start(sink, i)
	err = m.MarshalKiln((*kiln.Writer)(w))
	end, misuse := w.Finish()
	e.Held--
	e.writers.giveBack()
	e.Disordered = e.Disordered || misuse == tokens.ErrPanicked
	if err == nil {
		err = misuse
	}
	if err != nil || e.Err != nil {
		e.Limit += e.Depth() - open // for the containers that it left open
		return i, err
	}
	return end, nil
}

// SinkErr returns the call's error, as an interface that is nil if there is none.
func (e *Encoding) SinkErr() error {
	if e.Err == nil {
		return nil
	}
	return e.Err
}

// ClearCollection is what null does to a type whose method reads text or bytes: it makes a slice or a map nil.
func ClearCollection(pointer any) {
	if v := reflect.ValueOf(pointer).Elem(); v.Kind() == reflect.Map || v.Kind() == reflect.Slice {
		v.SetZero()
	}
}
