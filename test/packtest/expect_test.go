package packtest

import (
	"bytes"
	"encoding/hex"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/kiln/kiln"
)

// unhex ignores spaces and dashes.
func unhex(text string) encoded {
	b, err := hex.DecodeString(strings.NewReplacer(" ", "", "-", "").Replace(text))
	if err != nil {
		panic(err)
	}
	return b[:len(b):len(b)]
}

func (s subject) marshal(t *testing.T, v any) []byte {
	t.Helper()
	data, err := s.codec().Marshal(v)
	if err != nil {
		t.Fatalf("Marshal(%.300s): %v", dump(v), err)
	}
	return data
}

func (s subject) writes(t *testing.T, v any, want []byte) {
	t.Helper()
	if got, err := s.codec().Marshal(v); err != nil || !bytes.Equal(got, want) {
		t.Errorf("Marshal(%.300s) = %.200x, %v; want %.200x", dump(v), got, err, want)
	}
}

// reads decodes into a new value of want's type.
func (s subject) reads(t *testing.T, data []byte, want any) {
	t.Helper()
	s.readsInto(t, data, reflect.New(reflect.TypeOf(want)).Interface(), want)
}

func (s subject) readsAny(t *testing.T, data []byte, want any) {
	t.Helper()
	s.readsInto(t, data, new(any), want)
}

func (s subject) readsInto(t *testing.T, data []byte, pointer, want any) {
	t.Helper()
	if err := s.codec().Unmarshal(data, pointer); err != nil {
		t.Errorf("Unmarshal(%.200x, %T): %v", data, pointer, err)
	} else if got := reflect.ValueOf(pointer).Elem().Interface(); dump(&got) != dump(&want) {
		t.Errorf("Unmarshal(%.200x, %T) differs %s", data, pointer, difference(dump(&got), dump(&want)))
	}
}

func (s subject) writesAndReads(t *testing.T, v any, data []byte) {
	t.Helper()
	s.writes(t, v, data)
	s.reads(t, data, v)
}

func (s subject) cannotRead(t *testing.T, data []byte, pointer any, kind kiln.Kind) *kiln.Error {
	t.Helper()
	err := s.codec().Unmarshal(data, pointer)
	own := asKiln(err)
	if own.Kind != kind {
		t.Errorf("Unmarshal(%.200x, %T) = %v (%v); want %v", data, pointer, err, own.Kind, kind)
	}
	return own
}

func (s subject) cannotWrite(t *testing.T, v any, kind kiln.Kind) *kiln.Error {
	t.Helper()
	got, err := s.codec().Append([]byte("kept"), v)
	own := asKiln(err)
	if own.Kind != kind || string(got) != "kept" {
		t.Errorf("Append(%T) = %.100q, %v (%v); want %v", v, got, err, own.Kind, kind)
	}
	return own
}

// asKiln returns the zero Error where err holds none.
func asKiln(err error) *kiln.Error {
	own := new(kiln.Error)
	errors.As(err, &own)
	return own
}

func wantPlace(t *testing.T, err *kiln.Error, path string, offset int) {
	t.Helper()
	if err.Path != path || err.Offset != int64(offset) {
		t.Errorf("the error is at %q, offset %d; want %q, offset %d: %v", err.Path, err.Offset, path, offset, err)
	}
}

func wantSame(t *testing.T, got, want any) {
	t.Helper()
	if g, w := dump(&got), dump(&want); g != w {
		t.Errorf("the value differs %s", difference(g, w))
	}
}
