package main

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"time"
)

// prepareBinary checks that a contestant reads back what it writes. In decoding it is timed on its own bytes.
func prepareBinary(c contestant, d direction, s *sample) (trial, error) {
	w, value := s.workload, s.values[c.form]
	write := c.marshal
	if d == appending {
		write = reusingBuffer(c.appendTo)
	}
	encoded, err := write(value)
	if err != nil {
		return trial{}, err
	}
	got, input := w.New(c.form), bytes.Clone(encoded)
	if err := c.unmarshal(input, got); err != nil {
		return trial{}, fmt.Errorf("its output does not read back: %w", err)
	}
	if !bytes.Equal(input, encoded) {
		return trial{}, errors.New("it changes its input")
	}
	clear(input) // a value that points into the input is now wrong
	if !equivalent(reflect.ValueOf(got), reflect.ValueOf(value)) {
		return trial{}, errors.New("its output reads back as another value")
	}

	if d == decode {
		return trial{func() error { return c.unmarshal(encoded, w.New(c.form)) }, len(encoded)}, nil
	}
	run := func() error {
		_, err := write(value)
		return err
	}
	return trial{run, len(encoded)}, nil
}

// equivalent is [reflect.DeepEqual], but lets nil equal empty, as msgp does,
// and compares times as instants, since MessagePack has no zones.
func equivalent(a, b reflect.Value) bool {
	if !a.IsValid() || !b.IsValid() {
		return a.IsValid() == b.IsValid()
	}
	if a.Type() != b.Type() {
		return false
	}
	switch a.Kind() {
	case reflect.Pointer, reflect.Interface:
		return equivalent(a.Elem(), b.Elem())
	case reflect.Struct:
		if instant, ok := reflect.TypeAssert[time.Time](a); ok {
			return instant.Equal(b.Interface().(time.Time))
		}
		for i := range a.NumField() {
			if !equivalent(a.Field(i), b.Field(i)) {
				return false
			}
		}
		return true
	case reflect.Slice, reflect.Array:
		for i := range min(a.Len(), b.Len()) {
			if !equivalent(a.Index(i), b.Index(i)) {
				return false
			}
		}
		return a.Len() == b.Len()
	case reflect.Map:
		for key, element := range a.Seq2() {
			if !equivalent(element, b.MapIndex(key)) {
				return false
			}
		}
		return a.Len() == b.Len()
	}
	return a.Equal(b)
}
