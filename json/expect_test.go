package json_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/json"
)

func marshal(t testing.TB, o json.Options, v any) string {
	t.Helper()
	data, err := o.Marshal(v)
	if err != nil {
		t.Fatalf("Marshal of %T: %v", v, err)
	}
	return string(data)
}

func unmarshal[T any](t testing.TB, o json.Options, input string) *T {
	t.Helper()
	v := new(T)
	if err := o.Unmarshal([]byte(input), v); err != nil {
		t.Fatalf("Unmarshal of %s into %T: %v", brief([]byte(input)), v, err)
	}
	return v
}

func expectJSON(t testing.TB, o json.Options, v any, want string) {
	t.Helper()
	if got := marshal(t, o, v); got != want {
		t.Errorf("%T: the output differs %s", v, difference(got, want))
	}
}

func expectValue(t testing.TB, got, want any) {
	t.Helper()
	if got, want := dump(got), dump(want); got != want {
		t.Errorf("the value differs %s", difference(got, want))
	}
}

// expectError checks an error's kind and a part of its message, and returns its details.
func expectError(t testing.TB, err error, kind kiln.Kind, part string) *kiln.Error {
	t.Helper()
	own, ok := errors.AsType[*kiln.Error](err)
	if !ok || own.Kind != kind || !strings.Contains(err.Error(), part) {
		t.Errorf("got %.400s\nwant %v with %q", describe(err), kind, part)
		return new(kiln.Error)
	}
	return own
}

func marshalError(o json.Options, v any) error {
	_, err := o.Marshal(v)
	return err
}

// nested returns middle inside depth pairs of open and end.
func nested(open, middle, end string, depth int) []byte {
	return []byte(strings.Repeat(open, depth) + middle + strings.Repeat(end, depth))
}
