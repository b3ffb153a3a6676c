package gocodec

import (
	"bufio"
	"bytes"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/kiln/kiln/interop/gocodec/shape"
)

var readers = map[string]func([]byte) io.Reader{
	"bytes.Reader":   func(b []byte) io.Reader { return bytes.NewReader(b) },
	"strings.Reader": func(b []byte) io.Reader { return strings.NewReader(string(b)) },
	"bytes.Buffer":   func(b []byte) io.Reader { return bytes.NewBuffer(bytes.Clone(b)) },
	"bufio.Reader":   func(b []byte) io.Reader { return bufio.NewReaderSize(bytes.NewReader(b), 50) },
	"plain":          func(b []byte) io.Reader { return io.MultiReader(bytes.NewReader(b)) },
	"one byte":       func(b []byte) io.Reader { return iotest.OneByteReader(bytes.NewReader(b)) },
	"early EOF":      func(b []byte) io.Reader { return iotest.DataErrReader(bytes.NewReader(b)) },
}

var streamSettings = []setting{{"Canonical": true}, {"Canonical": true, "AsSymbols": 1}, {"IndefiniteLength": true}, {"Canonical": true, "Indent": 2}}

// Programs put bytes of their own between values, and read those from the same reader.
func TestStreamsWithOtherBytesBetweenValues(t *testing.T) {
	types := typesOf(shape.Scalars{}, shape.Lists{}, shape.Pointers{}, shape.Omitted{}, shape.Names{}, "", false)
	eachTrial(t, streamSettings, func(t trial) {
		var want, got bytes.Buffer
		theirs, ours := t.theirs.newEncoder(&want), t.ours.newEncoder(&got)
		for n := range uint64(20) {
			v := random(types[n%7], n)
			theirs.MustEncode(v)
			ours.MustEncode(v)
			want.WriteByte(byte(n))
			got.WriteByte(byte(n))
		}
		if !t.setting.has("IndefiniteLength") && want.String() != got.String() {
			t.Fatal(difference(t.show(want.Bytes()), t.show(got.Bytes())))
		}
		for name, open := range readers {
			theirReader, ourReader := open(want.Bytes()), open(want.Bytes())
			theirs, ours := t.theirs.newDecoder(theirReader), t.ours.newDecoder(ourReader)
			for n := range uint64(20) {
				want, got := reflect.New(types[n%7]).Interface(), reflect.New(types[n%7]).Interface()
				theirs.MustDecode(want)
				if err := ours.Decode(got); err != nil || dump(want) != dump(got) || theirs.NumBytesRead() != ours.NumBytesRead() {
					t.Fatalf("%s, value %d: %v, after %d and %d bytes%s", name, n, err, theirs.NumBytesRead(), ours.NumBytesRead(), difference(dump(want), dump(got)))
				}
				var between [1]byte
				io.ReadFull(theirReader, between[:])
				if _, err := io.ReadFull(ourReader, between[:]); err != nil || between[0] != byte(n) {
					t.Fatalf("%s: after value %d came %v, %v", name, n, between, err)
				}
			}
			if err := ours.Decode(new(any)); err != io.EOF {
				t.Errorf("%s: the end gave %v", name, err)
			}
		}
	})
}

func TestEndOfInput(t *testing.T) {
	eachTrial(t, []setting{{"TermWhitespace": true}, {"ReaderBufferSize": 8}}, func(t trial) {
		var data []byte
		e := t.ours.toBytes(&data)
		e.MustEncode([]int{1})
		e.MustEncode(23)
		for name, open := range map[string]func(library) decoder{
			"memory": func(l library) decoder { return l.fromBytes(data) },
			"stream": func(l library) decoder { return l.newDecoder(readers["plain"](data)) },
		} {
			theirs, ours := open(t.theirs), open(t.ours)
			for n := range 4 {
				var want, got any
				if theirErr, ourErr := theirs.Decode(&want), ours.Decode(&got); theirErr != ourErr || dump(want) != dump(got) {
					t.Errorf("%s, call %d: go-codec gave %v, %v and Kiln %v, %v", name, n, want, theirErr, got, ourErr)
				}
			}
		}
	})
}

func TestDestinationsThatAreNoPointers(t *testing.T) {
	eachTrial(t, []setting{{}}, func(t trial) {
		for _, c := range []struct {
			value       any
			destination func() any
		}{
			{map[string]int{"a": 1}, func() any { return map[string]int{"b": 2} }},
			{[]int{1, 2}, func() any { return []int{7, 8, 9} }},
			{[]byte{1, 2}, func() any { return []byte{7, 8} }},
			{[]int{1, 2}, func() any { return []any{new(int8), new(float32)} }},
			{1, func() any { return 0 }},
			{1, func() any { return (*int)(nil) }},
			{1, func() any { return nil }},
		} {
			data, _ := t.theirs.encode(c.value)
			if problem := t.compareReading(data, data, c.destination); problem != "" {
				t.Errorf("%T: %s", c.destination(), problem)
			}
		}
	})
}
