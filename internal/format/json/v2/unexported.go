//go:build go1.27 && goexperiment.jsonv2

package jsonv2

import (
	"encoding/json/jsontext"
	std "encoding/json/v2"
	"errors"
	"io"
	"reflect"
	"strings"

	"github.com/kiln/kiln"
)

// The standard package panics if input has it replace an embedded struct whose type is not exported, as null
// does for one that has a name. Input must not cause a panic, so these functions stand in for its own.

var errUnexported = errors.New("json: the input would replace an embedded struct whose type is not exported; make it a field with an exported name")

func unmarshal(data []byte, v any, options []std.Options) (err error) {
	defer recoverUnexported(v, &err)
	return std.Unmarshal(data, v, options...)
}

func unmarshalRead(r io.Reader, v any, options []std.Options) (err error) {
	defer recoverUnexported(v, &err)
	return std.UnmarshalRead(r, v, options...)
}

func unmarshalDecode(in *jsontext.Decoder, v any, options []std.Options) (err error) {
	defer recoverUnexported(v, &err)
	return std.UnmarshalDecode(in, v, options...)
}

func recoverUnexported(v any, err *error) {
	cause := recover()
	if cause == nil {
		return
	}
	if text, _ := cause.(string); !strings.HasSuffix(text, "using value obtained using unexported field") {
		panic(cause)
	}
	*err = position{}.semantic(unmarshalSample, 0, reflect.TypeOf(v).Elem(), &kiln.Error{Kind: kiln.KindUnsupported, Err: errUnexported})
}
