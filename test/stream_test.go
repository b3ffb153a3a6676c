package test_test

import (
	"bytes"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/kiln/kiln/internal/test/fixture/features"
)

// stream calls the NewEncoder or NewDecoder method of a format's options, which have WriteInPieces set.
func (f format) stream(method string, argument any) any {
	o := reflect.New(reflect.TypeOf(f.options())).Elem()
	o.Set(reflect.ValueOf(f.options()))
	o.FieldByName("WriteInPieces").SetBool(true)
	return o.MethodByName(method).Call([]reflect.Value{reflect.ValueOf(argument)})[0].Interface()
}

func (f format) encoder(w io.Writer) interface{ Encode(any) error } {
	return f.stream("NewEncoder", w).(interface{ Encode(any) error })
}

func (f format) decoder(r io.Reader) interface{ Decode(any) error } {
	return f.stream("NewDecoder", r).(interface{ Decode(any) error })
}

func TestStreamsCopyAllStrings(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		f.zeroCopy = true
		var data []byte
		want, got := make([]features.Strings, 200), make([]features.Strings, 200)
		for n := range want {
			want[n] = features.Strings{Plain: fmt.Sprint("plain ", n), Borrowed: fmt.Sprint("borrowed ", n)}
			data = append(data, f.marshal(t, want[n])...)
		}
		decoder := f.decoder(iotest.OneByteReader(bytes.NewReader(data)))
		for n := range got {
			if err := decoder.Decode(&got[n]); err != nil {
				t.Fatal(err)
			}
		}
		expectEqual(t, "kept values", got, want)
	})
}

// Unions, unknown members and Writers go back to change what they wrote, so it must not have been sent yet.
func TestLargeValuesWrittenInPieces(t *testing.T) {
	type document struct {
		Drawing   features.Drawing
		Open      []features.Open
		Envelopes []features.Envelope
	}
	var want document
	long := strings.Repeat("long ", 8000)
	for range 4 {
		label := features.Label{Text: long, Type: "label"}
		want.Drawing.List = append(want.Drawing.List, &features.Group{Shapes: []features.Shape{label, label, label}})
		want.Open = append(want.Open, features.Open{Name: long, Rest: map[string]any{"b": []any{long, long}, "a": long}})
		want.Envelopes = append(want.Envelopes, features.Envelope{Route: features.Route{Name: long, Via: make([]features.Point, 500)}})
	}
	inAllFormats(t, func(t *testing.T, f format) {
		var output bytes.Buffer
		if err := f.encoder(&output).Encode(&want); err != nil {
			t.Fatal(err)
		}
		var got document
		f.unmarshal(t, output.Bytes(), &got)
		if !reflect.DeepEqual(got, want) {
			t.Error("the value has changed")
		}
	})
}
