package gocodec

import (
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	kiln "github.com/kiln/kiln/compat/codec"
	ugorji "github.com/ugorji/go/codec"
)

var formats = []string{"msgpack", "cbor", "binc", "simple", "json"}

// A setting gives a Handle's fields by name. Tags stands for TypeInfos.
type setting map[string]any

func (s setting) String() string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(s)) {
		words = append(words, strings.TrimSuffix(fmt.Sprintf("%s=%v", name, s[name]), "=true"))
	}
	return strings.Join(words, ",")
}

func (s setting) has(name string) bool { return s[name] != nil }

// apply reports false if the Handle lacks one of the fields.
func (s setting) apply(handle any, typeInfos func([]string) any) bool {
	for name, value := range s {
		if name == "Tags" {
			name, value = "TypeInfos", typeInfos(value.([]string))
		}
		field := reflect.ValueOf(handle).Elem().FieldByName(name)
		if !field.IsValid() {
			return false
		}
		field.Set(reflect.ValueOf(value).Convert(field.Type()))
	}
	return true
}

type encoder interface {
	Encode(any) error
	MustEncode(any)
}

type decoder interface {
	Decode(any) error
	MustDecode(any)
	NumBytesRead() int
}

// A library is one of the two, with a Handle.
type library struct {
	handle     any
	newEncoder func(io.Writer) encoder
	newDecoder func(io.Reader) decoder
	fromBytes  func([]byte) decoder
	toBytes    func(*[]byte) encoder
}

func (l library) encode(v any) (data []byte, err error) {
	err = l.toBytes(&data).Encode(v)
	return data, err
}

// decode gives the library a copy, since go-codec's results may point into its input.
func (l library) decode(data []byte, pointer any) error {
	return l.fromBytes(append([]byte{}, data...)).Decode(pointer)
}

// libraries reports false if the setting is not for the format.
func libraries(format string, s setting) (theirs, ours library, ok bool) {
	u := map[string]ugorji.Handle{
		"msgpack": new(ugorji.MsgpackHandle), "cbor": new(ugorji.CborHandle), "binc": new(ugorji.BincHandle),
		"simple": new(ugorji.SimpleHandle), "json": new(ugorji.JsonHandle),
	}[format]
	k := map[string]kiln.Handle{
		"msgpack": new(kiln.MsgpackHandle), "cbor": new(kiln.CborHandle), "binc": new(kiln.BincHandle),
		"simple": new(kiln.SimpleHandle), "json": new(kiln.JsonHandle),
	}[format]
	theirs = library{
		u,
		func(w io.Writer) encoder { return ugorji.NewEncoder(w, u) },
		func(r io.Reader) decoder { return ugorji.NewDecoder(r, u) },
		func(b []byte) decoder { return ugorji.NewDecoderBytes(b, u) },
		func(b *[]byte) encoder { return ugorji.NewEncoderBytes(b, u) },
	}
	ours = library{
		k,
		func(w io.Writer) encoder { return kiln.NewEncoder(w, k) },
		func(r io.Reader) decoder { return kiln.NewDecoder(r, k) },
		func(b []byte) decoder { return kiln.NewDecoderBytes(b, k) },
		func(b *[]byte) encoder { return kiln.NewEncoderBytes(b, k) },
	}
	return theirs, ours, s.apply(u, func(tags []string) any { return ugorji.NewTypeInfos(tags) }) &&
		s.apply(k, func(tags []string) any { return kiln.NewTypeInfos(tags) })
}
