package test_test

import (
	"errors"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/features"
)

func TestPanicInAMethodSpoilsNoLaterCall(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		for _, call := range []func(){
			func() { f.marshal(t, writing(func(w *kiln.Writer) { w.BeginArray(); panic("user") })) },
			func() {
				_ = f.decode(t, `{"script":[1]}`, reading(func(r *kiln.Reader) { r.BeginArray(); panic("user") }))
			},
		} {
			func() {
				defer func() { expectEqual(t, "the panic", recover(), "user") }()
				call()
			}()
			f.roundTrips(t, features.Point{X: 1}, `[1,0]`)
		}
	})
}

// A touchy value panics if it is true.
type touchy bool

func (v touchy) MarshalText() ([]byte, error) {
	if v {
		panic("user")
	}
	return []byte("calm"), nil
}

func (v *touchy) UnmarshalText(text []byte) error {
	if string(text) != "calm" {
		panic("user")
	}
	return nil
}

// recovering runs call, and returns result after its panic.
func recovering(result error, call func()) (err error) {
	defer func() {
		if recover() != nil {
			err = result
		}
	}()
	call()
	return errors.New("there was no panic")
}

func TestRecoveredPanicInAVariant(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		inner := []scriptedShape{features.Script{Write: func(*kiln.Writer) error { panic("user") }}}
		outer := features.Script{Write: func(w *kiln.Writer) error { return recovering(nil, func() { w.Value(inner) }) }}
		f.refusesToWrite(t, outer, kiln.KindMarshaler, "", "recovered from a panic")
		f.refusesToWrite(t, []scriptedShape{outer}, kiln.KindMarshaler, "[0]", "recovered from a panic")
	})
}

func TestRecoveredPanicEndsTheCallAndSpoilsNoLaterOne(t *testing.T) {
	type values = map[string][]touchy
	inAllFormats(t, func(t *testing.T, f format) {
		for _, own := range []error{errors.New("the method's own"), nil} {
			_, writeErr := f.options().Marshal(features.Script{Write: func(w *kiln.Writer) error {
				defer w.Null()
				return recovering(own, func() { w.Value(values{"a": {true}}) })
			}})
			f.writes(t, values{"a": {false}}, `{"a":["calm"]}`)
			readErr := f.decode(t, `{"a":["calm","!"]}`, &features.Script{Read: func(r *kiln.Reader) error {
				defer r.Skip()
				return recovering(own, func() { r.Value(new(values)) })
			}})
			f.reads(t, `{"a":["calm"]}`, values{"a": {false}})

			if own == nil {
				expectError(t, writeErr, kiln.KindMarshaler, "", "recovered from a panic")
				expectError(t, readErr, kiln.KindUsage, "", "recovered from a panic")
			} else if !errors.Is(writeErr, own) || readErr != own {
				t.Errorf("got %v and %v, want %v", writeErr, readErr, own)
			}
		}
	})
}
