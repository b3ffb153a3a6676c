package schema

import (
	"encoding"
	"encoding/json"
	"reflect"
	"strings"
)

// Reflect returns the reflect front end's view of t.
func Reflect(t reflect.Type) Type { return reflected{t} }

// ReflectType undoes [Reflect].
func ReflectType(t Type) reflect.Type { return t.(reflected).Type }

// reflected must not embed the type. Once it is in an interface, its promoted Method and
// MethodByName would make the linker keep every exported method of the program.
type reflected struct{ Type reflect.Type }

func (t reflected) Kind() reflect.Kind { return t.Type.Kind() }
func (t reflected) PkgPath() string    { return t.Type.PkgPath() }
func (t reflected) String() string     { return t.Type.String() }
func (t reflected) Len() int           { return t.Type.Len() }
func (t reflected) NumField() int      { return t.Type.NumField() }

func (t reflected) NumMethod() int { return t.Type.NumMethod() }

func (t reflected) FileOf(m Method) string { return ownMethodFile(t.Type, m.String()) }

func (t reflected) Name() string {
	name, _, _ := strings.Cut(t.Type.Name(), "[")
	return name
}

func (t reflected) Elem() Type { return reflected{t.Type.Elem()} }
func (t reflected) Key() Type  { return reflected{t.Type.Key()} }

func (t reflected) Field(i int) StructField {
	f := t.Type.Field(i)
	return StructField{Name: f.Name, Type: reflected{f.Type}, Tag: f.Tag, Exported: f.IsExported(), Embedded: f.Anonymous}
}

var methodInterfaces = map[Method]reflect.Type{
	MarshalJSON:       reflect.TypeFor[json.Marshaler](),
	UnmarshalJSON:     reflect.TypeFor[json.Unmarshaler](),
	MarshalText:       reflect.TypeFor[encoding.TextMarshaler](),
	UnmarshalText:     reflect.TypeFor[encoding.TextUnmarshaler](),
	MarshalJSONTo:     marshalerTo,
	UnmarshalJSONFrom: unmarshalerFrom,
	IsZero:            reflect.TypeFor[interface{ IsZero() bool }](),
	MarshalBinary:     reflect.TypeFor[encoding.BinaryMarshaler](),
	UnmarshalBinary:   reflect.TypeFor[encoding.BinaryUnmarshaler](),
	AppendText:        reflect.TypeFor[encoding.TextAppender](),
	MarshalCSV:        reflect.TypeFor[interface{ MarshalCSV() (string, error) }](),
	UnmarshalCSV:      reflect.TypeFor[interface{ UnmarshalCSV(string) error }](),
	MarshalCSVBytes:   reflect.TypeFor[interface{ MarshalCSV() ([]byte, error) }](),
	UnmarshalCSVBytes: reflect.TypeFor[interface{ UnmarshalCSV([]byte) error }](),
	MarshalCBOR:       reflect.TypeFor[interface{ MarshalCBOR() ([]byte, error) }](),
	UnmarshalCBOR:     reflect.TypeFor[interface{ UnmarshalCBOR([]byte) error }](),
	MarshalMsgpack:    reflect.TypeFor[interface{ MarshalMsgpack() ([]byte, error) }](),
	UnmarshalMsgpack:  reflect.TypeFor[interface{ UnmarshalMsgpack([]byte) error }](),
	MarshalMsg:        reflect.TypeFor[interface{ MarshalMsg([]byte) ([]byte, error) }](),
	UnmarshalMsg:      reflect.TypeFor[interface{ UnmarshalMsg([]byte) ([]byte, error) }](),
}

// DeclareMethod takes, at start-up, the interface of a method from a package that
// cannot be imported from here, or that not every program should have to link.
func DeclareMethod(m Method, iface reflect.Type) { methodInterfaces[m] = iface }

func (t reflected) Methods() (value, pointer Method) {
	value, pointer = methodSet(t.Type), methodSet(reflect.PointerTo(t.Type))
	base := t.Type
	if base.Kind() == reflect.Pointer {
		base = base.Elem()
	}
	for _, m := range []Method{MarshalJSON, UnmarshalJSON, IsZero} {
		if (value | pointer).Has(m) && isKilns(base, m) {
			value, pointer = value&^m, pointer&^m
		}
	}
	return value, pointer
}

func methodSet(t reflect.Type) (set Method) {
	if t.NumMethod() == 0 {
		return NoMethod
	}
	for m, iface := range methodInterfaces {
		if iface != nil && t.Implements(iface) {
			set |= m
		}
	}
	return set
}
