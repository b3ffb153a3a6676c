package xml_test

import (
	stdxml "encoding/xml"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/markup"
	"github.com/kiln/kiln/internal/tool/randval"
	"github.com/kiln/kiln/xml"
)

// paths are the two ways to a result. No code is generated for the second's dialect, which means the same.
var paths = map[string]xml.Options{
	"generated": {},
	"engine":    {Dialect: kiln.Dialect{Tags: "none,xml"}},
}

func onBothPaths(t *testing.T, test func(*testing.T, xml.Options)) {
	for name, o := range paths {
		t.Run(name, func(t *testing.T) { test(t, o) })
	}
}

// random returns a pointer to a value of a type, which is the same for the same seed.
func random(t reflect.Type, seed uint64, hostile bool) any {
	f, pointer := randval.New(seed), reflect.New(t).Interface()
	f.Hostile, f.Typical, f.Dynamic, f.Size = hostile, !hostile && seed%2 == 0, markup.Held, 25
	f.Fill(pointer)
	return pointer
}

// errPanicked stands for a panic of encoding/xml.
var errPanicked = errors.New("encoding/xml panicked")

func standard(call func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = errPanicked
		}
	}()
	return call()
}

func standardMarshal(v any, prefix, indent string) (data []byte, err error) {
	err = standard(func() (err error) {
		data, err = stdxml.MarshalIndent(v, prefix, indent)
		return err
	})
	return data, err
}

// dump spells a value without cycles so that equal text means equal values, NaN and -0 included.
func dump(v any) string {
	var b strings.Builder
	dumpTo(&b, reflect.ValueOf(v))
	return b.String()
}

func dumpTo(b *strings.Builder, v reflect.Value) {
	switch kind := v.Kind(); {
	case !v.IsValid(), (kind == reflect.Pointer || kind == reflect.Slice) && v.IsNil():
		b.WriteString("nil ")
	case kind == reflect.Pointer || kind == reflect.Interface:
		b.WriteByte('&')
		dumpTo(b, v.Elem())
	case v.Type() == reflect.TypeFor[time.Time]() && v.CanInterface():
		b.WriteString(v.Interface().(time.Time).String())
	case kind == reflect.Struct:
		b.WriteByte('{')
		for field, value := range v.Fields() {
			b.WriteString(field.Name + ":")
			dumpTo(b, value)
		}
		b.WriteByte('}')
	case kind == reflect.Slice || kind == reflect.Array:
		b.WriteByte('[')
		for i := range v.Len() {
			dumpTo(b, v.Index(i))
		}
		b.WriteByte(']')
	case kind == reflect.String:
		b.WriteString(strconv.Quote(v.String()))
	case kind == reflect.Map: // which XML never writes to
		fmt.Fprintf(b, "map of %d ", v.Len())
	default:
		fmt.Fprintf(b, "%v ", v)
	}
}

// difference shows two texts from shortly before where they part.
func difference(got, want string) string {
	same := 0
	for same < min(len(got), len(want)) && got[same] == want[same] {
		same++
	}
	from := max(0, same-100)
	return fmt.Sprintf("from byte %d:\n got %.300s\nwant %.300s", from, got[from:], want[from:])
}

func expectXML(t testing.TB, o xml.Options, v any, want string) {
	t.Helper()
	if got, err := o.Marshal(v); err != nil || string(got) != want {
		t.Errorf("%T: error %v; the output differs %s", v, err, difference(string(got), want))
	}
}

func unmarshal[T any](t testing.TB, o xml.Options, input string) T {
	t.Helper()
	var v T
	if err := o.Unmarshal([]byte(input), &v); err != nil {
		t.Fatalf("Unmarshal of %.200q into %T: %v", input, v, err)
	}
	return v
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
		t.Errorf("got %T %.400v\nwant %v with %q", err, err, kind, part)
		return new(kiln.Error)
	}
	return own
}

func marshalError(o xml.Options, v any) error {
	_, err := o.Marshal(v)
	return err
}
