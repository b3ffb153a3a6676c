package test_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/kiln/kiln"
)

func (f format) marshal(t *testing.T, v any) []byte {
	t.Helper()
	data, err := f.options().Marshal(v)
	if err != nil {
		t.Fatalf("Marshal of %T: %v", v, err)
	}
	return data
}

func (f format) unmarshal(t *testing.T, data []byte, pointer any) {
	t.Helper()
	if err := f.options().Unmarshal(data, pointer); err != nil {
		t.Fatalf("Unmarshal of %.200q into %T: %v", data, pointer, err)
	}
}

// decode reads what text spells.
func (f format) decode(t *testing.T, text string, pointer any) error {
	t.Helper()
	return f.options().Unmarshal(f.input(t, text), pointer)
}

// writes checks the encoding of v, and of a pointer to it.
func (f format) writes(t *testing.T, v any, want string) {
	t.Helper()
	pointer := reflect.New(reflect.TypeOf(v))
	pointer.Elem().Set(reflect.ValueOf(v))
	for _, v := range []any{v, pointer.Interface()} {
		if got := f.spell(t, f.marshal(t, v)); got != want {
			t.Errorf("%T is written as\n     %s\nwant %s", v, got, want)
		}
	}
}

// reads checks what text decodes to in a zero value of want's type.
func (f format) reads(t *testing.T, text string, want any) {
	t.Helper()
	got := reflect.New(reflect.TypeOf(want))
	if err := f.decode(t, text, got.Interface()); err != nil {
		t.Errorf("%s into %T: %v", text, want, err)
		return
	}
	expectEqual(t, text, got.Elem().Interface(), want)
}

func (f format) roundTrips(t *testing.T, v any, text string) {
	t.Helper()
	f.writes(t, v, text)
	f.reads(t, text, v)
}

// refusesToWrite checks the error of encoding v.
func (f format) refusesToWrite(t *testing.T, v any, kind kiln.Kind, path, words string) {
	t.Helper()
	data, err := f.options().Marshal(v)
	expectError(t, err, kind, path, words)
	if len(data) != 0 {
		t.Errorf("%T is written as %q", v, data)
	}
}

func expectEqual(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %s\nwant %s", what, dump(got), dump(want))
	}
}

func expectError(t *testing.T, err error, kind kiln.Kind, path, words string) {
	t.Helper()
	var e *kiln.Error
	if !errors.As(err, &e) {
		t.Errorf("got %v, want a %v at %q with %q", err, kind, path, words)
	} else if e.Kind != kind || e.Path != path || !strings.Contains(err.Error(), words) {
		t.Errorf("got a %v at %q: %v\nwant a %v at %q with %q", e.Kind, e.Path, err, kind, path, words)
	}
}

// kindOf returns 0 for an error that is not Kiln's own.
func kindOf(err error) kiln.Kind {
	if e, ok := errors.AsType[*kiln.Error](err); ok {
		return e.Kind
	}
	return 0
}
