package csv_test

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/internal/test/fixture/rows"
)

// onEngine gives the same plans under a dialect that has no generated code.
func onEngine(o csv.Options) csv.Options {
	o.Dialect.Tags = "none,csv,json"
	return o
}

// partial is for tables that have only the columns which a test is about.
var partial = csv.Options{AllowMissingColumns: true}

// bothWays runs a test on generated code and on the engine.
func bothWays(t *testing.T, o csv.Options, test func(*testing.T, csv.Options)) {
	t.Helper()
	t.Run("generated", func(t *testing.T) { test(t, o) })
	t.Run("engine", func(t *testing.T) { test(t, onEngine(o)) })
}

func TestGeneratedCodeIsInUse(t *testing.T) {
	if err := kiln.Verify(); err != nil {
		t.Error(err)
	}
	if !csv.For[rows.Sale](csv.Options{}).Generated() || !csv.For[[]*rows.Pair](csv.Options{}).Generated() || csv.For[rows.Sale](onEngine(csv.Options{})).Generated() {
		t.Error("the tests do not compare generated code with the engine")
	}
}

// dump spells a value with all that it points to.
func dump(v any) string { return spell(reflect.ValueOf(v)) }

func spell(v reflect.Value) string {
	var parts []string
	switch {
	case v.Type() == reflect.TypeFor[time.Time]() && v.CanInterface():
		return v.Interface().(time.Time).Format(time.RFC3339Nano)
	case v.Kind() == reflect.Pointer && !v.IsNil():
		return "&" + spell(v.Elem())
	case v.Kind() == reflect.Pointer:
		return "nil"
	case v.Kind() == reflect.String:
		return fmt.Sprintf("%q", v)
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			parts = append(parts, spell(v.Field(i)))
		}
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, spell(v.Index(i)))
		}
	default:
		return fmt.Sprint(v)
	}
	return "{" + strings.Join(parts, " ") + "}"
}

// read decodes a table by generated code and by the engine, whole and from streams, and expects one result of all.
func read(t *testing.T, o csv.Options, row reflect.Type, input string) (string, error) {
	t.Helper()
	fresh := func() any { return reflect.New(reflect.SliceOf(row)).Interface() }
	want := fresh()
	wantErr := o.Unmarshal([]byte(input), want)
	for name, decode := range map[string]func(any) error{
		"the engine":             func(v any) error { return onEngine(o).Unmarshal([]byte(input), v) },
		"a stream":               o.NewDecoder(iotest.DataErrReader(strings.NewReader(input))).Decode,
		"a stream, byte by byte": o.NewDecoder(iotest.OneByteReader(strings.NewReader(input))).Decode,
	} {
		got := fresh()
		err := decode(got)
		if own, ok := err.(*kiln.Error); ok {
			own.Record = 0
		} else if err == io.EOF {
			err = nil
		}
		if dump(got) != dump(want) || fmt.Sprint(err) != fmt.Sprint(wantErr) || offsetOf(err) != offsetOf(wantErr) {
			t.Fatalf("%.300q\nUnmarshal: %.300s, %v\n%s: %.300s, %v", input, dump(want), wantErr, name, dump(got), err)
		}
	}
	return dump(want)[len("&"):], wantErr
}

func offsetOf(err error) int64 {
	if own, ok := errors.AsType[*kiln.Error](err); ok {
		return own.Offset
	}
	return -1
}

// expectRows expects a table to be read as some rows.
func expectRows[T any](t *testing.T, o csv.Options, input string, want ...T) {
	t.Helper()
	if got, err := read(t, o, reflect.TypeFor[T](), input); got != dump(want) || err != nil {
		t.Errorf("%.300q\n got %.300s, %v\nwant %.300s", input, got, err, dump(want))
	}
}

// expectRefusal expects a table to be read with an error.
func expectRefusal[T any](t *testing.T, o csv.Options, input string, kind kiln.Kind, text string) {
	t.Helper()
	_, err := read(t, o, reflect.TypeFor[T](), input)
	expectError(t, err, kind, text)
}

func expectError(t *testing.T, err error, kind kiln.Kind, text string) {
	t.Helper()
	if own, ok := errors.AsType[*kiln.Error](err); !ok || own.Kind != kind || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v\nwant a %v with %q", err, kind, text)
	}
}

// expectTable expects rows to be written as a table, and that to be read as the rows.
func expectTable[T any](t *testing.T, o csv.Options, want string, list ...T) {
	t.Helper()
	for _, o := range []csv.Options{o, onEngine(o)} {
		if got, err := o.Marshal(list); string(got) != want || err != nil {
			t.Errorf("%s\n got %q, %v\nwant %q", dump(list), got, err, want)
		}
	}
	expectRows(t, o, want, list...)
}

func day(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}
