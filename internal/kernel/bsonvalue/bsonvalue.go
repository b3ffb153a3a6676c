// Package bsonvalue writes and reads the value of a kiln.Opt in BSON (bsonspec.org), without importing the MongoDB driver.
// It takes only the Go types for which it can give the driver's own bytes, and refuses all others.
package bsonvalue

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"
)

// The element types.
const (
	double    = 0x01
	text      = 0x02
	document  = 0x03
	array     = 0x04
	blob      = 0x05
	undefined = 0x06
	objectID  = 0x07
	boolean   = 0x08
	dateTime  = 0x09
	Null      = 0x0A
	integer32 = 0x10
	integer64 = 0x12
)

// IsNull reports whether an element type stands for no value. The driver counts the deprecated undefined too.
func IsNull(typ byte) bool { return typ == Null || typ == undefined }

// The driver's interfaces, each pair in its order of precedence.
type (
	valueMarshaler interface {
		MarshalBSONValue() (byte, []byte, error)
	}
	documentMarshaler interface{ MarshalBSON() ([]byte, error) }

	valueUnmarshaler    interface{ UnmarshalBSONValue(byte, []byte) error }
	documentUnmarshaler interface{ UnmarshalBSON([]byte) error }
)

// elementType returns the type that the driver writes for t, with integer64 for
// all integers. It returns 0 where only the driver knows how to write t.
func elementType(t reflect.Type) byte {
	inDriver := strings.HasPrefix(t.PkgPath(), "go.mongodb.org/")
	switch kind := t.Kind(); {
	case inDriver && t.Name() == "ObjectID":
		return objectID
	case inDriver && t.Name() == "DateTime", t == reflect.TypeFor[time.Time]():
		return dateTime
	case inDriver, t == reflect.TypeFor[json.Number](): // these have codecs that their kinds do not show
		return 0
	case kind == reflect.Bool:
		return boolean
	case reflect.Int <= kind && kind <= reflect.Uint64:
		return integer64
	case kind == reflect.Float32 || kind == reflect.Float64:
		return double
	case kind == reflect.String:
		return text
	case kind != reflect.Slice && kind != reflect.Array:
		return 0
	case t.Elem() == reflect.TypeFor[byte]():
		return blob
	}
	return array
}

func unsupported(t reflect.Type) error {
	return fmt.Errorf("kiln: in BSON an Opt cannot hold %v; use a pointer in place of the Opt, or a type with MarshalBSONValue and UnmarshalBSONValue", t)
}
