// Package method holds the bodies of the methods that "kiln gen -std-marshalers" writes.
// Unlike the rest of generated code, those methods keep compiling against later releases.
package method

import (
	stdjson "encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/json"
)

// Byte and Error stand in the methods' signatures, in a package that hides the predeclared names.
type (
	Byte  = byte
	Error = error
)

// MarshalJSON is the body of a generated MarshalJSON method. It leaves HTML
// unescaped, because the library that calls the method applies its own setting.
func MarshalJSON(pointer any, dialect kiln.Dialect) ([]byte, error) {
	if err := checkBypassed(pointer, schema.MarshalJSON); err != nil {
		return nil, err
	}
	return json.Options{Dialect: dialect, NoEscapeHTML: true}.Marshal(pointer)
}

// UnmarshalJSON is the body of a generated UnmarshalJSON method. A mismatch comes
// back as encoding/json's own error, to which that library adds the outer field.
func UnmarshalJSON(data []byte, pointer any, dialect kiln.Dialect) error {
	if err := checkBypassed(pointer, schema.UnmarshalJSON); err != nil {
		return err
	}
	err := json.Options{Dialect: dialect}.Unmarshal(data, pointer)
	if _, own := err.(*json.UnmarshalTypeError); own {
		if standard, ok := errors.AsType[*stdjson.UnmarshalTypeError](err); ok {
			return standard
		}
	}
	return err
}

// checkBypassed keeps a generated method from calling itself without end.
// Kiln knows such a method by its file's name, which an obfuscator may remove.
func checkBypassed(pointer any, method schema.Method) error {
	t := reflect.TypeOf(pointer)
	if !engine.Default.Type(t).Calls(method) {
		return nil
	}
	err := fmt.Errorf("json: the generated %v of %v is not in a file named *_kiln.go; keep that name, or generate without -std-marshalers", method, t.Elem())
	return &kiln.Error{Kind: kiln.KindUsage, Type: t.Elem(), Err: err}
}
