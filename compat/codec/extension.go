package codec

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"
)

// A BytesExt turns a value into the payload of an extension of MessagePack, Binc or Simple, and back.
// Its methods report an error by a panic.
type BytesExt interface {
	// WriteExt is given a pointer to a struct or an array, and any other value itself.
	WriteExt(v any) []byte
	// ReadExt is given a pointer.
	ReadExt(dst any, src []byte)
}

// An InterfaceExt turns a value into one that CBOR or JSON can hold, and back.
// Its methods report an error by a panic.
type InterfaceExt interface {
	// ConvertExt is given a pointer to a struct or an array, and any other value itself.
	// It is also called before reading, and its result is what is read into.
	ConvertExt(v any) any
	// UpdateExt is given a pointer, and what has been read.
	UpdateExt(dst, src any)
}

// An Ext serves every format.
type Ext interface {
	BytesExt
	InterfaceExt
}

// SelfExt, as an extension, gives a type a tag and leaves its encoding as it is.
var SelfExt = &selfExt{}

type selfExt struct{ _ byte }

var errSelfExt = errors.New("codec: SelfExt is only a mark, and cannot be called")

func (*selfExt) WriteExt(any) []byte { panic(errSelfExt) }
func (*selfExt) ReadExt(any, []byte) { panic(errSelfExt) }
func (*selfExt) ConvertExt(any) any  { panic(errSelfExt) }
func (*selfExt) UpdateExt(any, any)  { panic(errSelfExt) }

// registrations never change, so that copies of a Handle, and its config, can share them.
type registrations struct {
	extensions      []registration
	implementations map[reflect.Type]reflect.Type
}

type registration struct {
	typ reflect.Type
	tag uint64
	ext any // a BytesExt or an InterfaceExt
}

func (r *registration) isSelf() bool { _, ok := r.ext.(*selfExt); return ok }

func (h *BasicHandle) amend() *registrations {
	next := &registrations{implementations: map[reflect.Type]reflect.Type{}}
	if h.registered != nil {
		next.extensions = slices.Clone(h.registered.extensions)
		maps.Copy(next.implementations, h.registered.implementations)
	}
	h.registered = next
	return next
}

// SetExt has a named type written as an extension with a tag. A nil ext undoes that.
func (h *BasicHandle) SetExt(rt reflect.Type, tag uint64, ext Ext) error {
	return h.register(rt, tag, ext)
}

// AddExt is SetExt for two functions, which get their values as those of a [BytesExt] do.
func (h *BasicHandle) AddExt(rt reflect.Type, tag byte, encode func(reflect.Value) ([]byte, error), decode func(reflect.Value, []byte) error) error {
	if encode == nil || decode == nil {
		return h.register(rt, uint64(tag), nil)
	}
	return h.register(rt, uint64(tag), functionExt{encode, decode})
}

func (h *BasicHandle) register(t reflect.Type, tag uint64, ext any) error {
	for t != nil && t.Kind() == reflect.Pointer && t.Name() == "" {
		t = t.Elem()
	}
	switch {
	case t == nil || t.PkgPath() == "" || t.Kind() == reflect.Interface || t.Kind() == reflect.Pointer:
		return fmt.Errorf("codec: an extension is for a named type other than an interface or a pointer, not for %v", t)
	case t == reflect.TypeFor[Raw]() || t == reflect.TypeFor[RawExt]():
		return fmt.Errorf("codec: %v cannot have an extension", t)
	}
	r := h.amend()
	r.extensions = slices.DeleteFunc(r.extensions, func(earlier registration) bool { return earlier.typ == t })
	if ext != nil {
		r.extensions = append(r.extensions, registration{t, tag, ext})
	}
	return nil
}

// Intf2Impl has a nil interface of some type read into a new value of the type impl. A nil impl undoes that.
func (h *BasicHandle) Intf2Impl(intf, impl reflect.Type) error {
	switch {
	case intf == nil || intf.Kind() != reflect.Interface:
		return fmt.Errorf("codec: Intf2Impl: %v is no interface", intf)
	case impl == nil:
		delete(h.amend().implementations, intf)
	case impl.Kind() == reflect.Interface || !impl.Implements(intf):
		return fmt.Errorf("codec: Intf2Impl: %v is no concrete type that implements %v", impl, intf)
	default:
		h.amend().implementations[intf] = impl
	}
	return nil
}

// implementation returns nil if no interface has one.
func (s *settings) implementation() func(reflect.Type) reflect.Value {
	if s.registered == nil || len(s.registered.implementations) == 0 {
		return nil
	}
	return func(intf reflect.Type) reflect.Value {
		if impl := s.registered.implementations[intf]; impl != nil {
			return reflect.Zero(impl)
		}
		return reflect.Value{}
	}
}

func (s *settings) extensions() []registration {
	if s.registered == nil {
		return nil
	}
	return s.registered.extensions
}

// overridden reports whether the built-in form of times goes before an extension.
func (s *settings) overridden(r *registration) bool {
	return r.typ == reflect.TypeFor[time.Time]() && !s.timeNotBuiltin
}

type functionExt struct {
	encode func(reflect.Value) ([]byte, error)
	decode func(reflect.Value, []byte) error
}

func (x functionExt) WriteExt(v any) []byte {
	payload, err := x.encode(reflect.ValueOf(v))
	must(err)
	return payload
}

func (x functionExt) ReadExt(dst any, src []byte) { must(x.decode(reflect.ValueOf(dst), src)) }
func (x functionExt) ConvertExt(v any) any        { return x.WriteExt(v) }
func (x functionExt) UpdateExt(dst, src any)      { x.ReadExt(dst, src.([]byte)) }

// argument returns what an extension is given for the target of pointer.
func argument(pointer any) any {
	v := reflect.ValueOf(pointer).Elem()
	if v.Kind() == reflect.Struct || v.Kind() == reflect.Array {
		return pointer
	}
	return v.Interface()
}

func writePayload(ext BytesExt, pointer any) (payload []byte, err error) {
	defer catch(&err)
	return ext.WriteExt(argument(pointer)), nil
}

func readPayload(ext BytesExt, payload []byte, pointer any) (err error) {
	defer catch(&err)
	ext.ReadExt(pointer, payload)
	return nil
}

// convert returns a pointer to what the target of pointer is written as, and is read from.
func convert(ext InterfaceExt, pointer any) (content any, err error) {
	defer catch(&err)
	converted := reflect.ValueOf(ext.ConvertExt(argument(pointer)))
	if !converted.IsValid() {
		return new(any), nil
	}
	variable := reflect.New(converted.Type())
	variable.Elem().Set(converted)
	return variable.Interface(), nil
}

// update undoes convert.
func update(ext InterfaceExt, content, pointer any) (err error) {
	defer catch(&err)
	ext.UpdateExt(pointer, reflect.ValueOf(content).Elem().Interface())
	return nil
}

// extensionFor returns nil if a type has none.
func (s *settings) extensionFor(t reflect.Type) *registration {
	all := s.extensions()
	n := slices.IndexFunc(all, func(r registration) bool { return r.typ == t })
	if n < 0 || s.overridden(&all[n]) {
		return nil
	}
	return &all[n]
}
