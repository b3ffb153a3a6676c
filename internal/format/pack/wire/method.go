package wire

import (
	"fmt"
	"reflect"

	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file holds what the writing and the reading of values by their methods have in common.

type (
	engine = core.Engine[Encoder, Key, Decoder]
	forms  = core.Forms[Encoder, Key, Decoder]
)

func (e *Encoder) formsOf(pointer any) *forms { return e.options.Engine.(*engine).FormsOf(pointer) }
func (d *Decoder) formsOf(pointer any) *forms { return d.options.Engine.(*engine).FormsOf(pointer) }

// The methods, by what they write and read.
const (
	textMethods   = schema.MarshalText | schema.AppendText | schema.UnmarshalText
	binaryMethods = schema.MarshalBinary | schema.UnmarshalBinary
	jsonMethods   = schema.MarshalJSON | schema.UnmarshalJSON | schema.MarshalJSONTo | schema.UnmarshalJSONFrom
)

func targetOf(pointer any) reflect.Value { return reflect.ValueOf(pointer).Elem() }

// newLike returns a pointer to a zero value of the type that pointer points to.
func newLike(pointer any) any { return reflect.New(reflect.TypeOf(pointer).Elem()).Interface() }

// lacksReceiver reports whether a method is promoted through an embedded pointer or interface that is nil.
func lacksReceiver(f *forms, method schema.Method, pointer any) bool {
	if f.Receivers == nil {
		return false
	}
	v := targetOf(pointer)
	for _, step := range f.Receivers[method] {
		v = v.Field(step.Index)
		if kind := v.Kind(); kind == reflect.Pointer || kind == reflect.Interface {
			v = v.Elem()
		}
		if !v.IsValid() {
			return true
		}
	}
	return false
}

// makeReceiver gives a target to each nil pointer through which a method is promoted.
// It reports false, with a fault for the value at i, if it cannot.
func (d *Decoder) makeReceiver(i int, f *forms, method schema.Method, pointer any) bool {
	if f.Receivers == nil {
		return true
	}
	v := targetOf(pointer)
	for _, step := range f.Receivers[method] {
		v = v.Field(step.Index)
		switch kind := v.Kind(); {
		case kind != reflect.Pointer && kind != reflect.Interface || !v.IsNil():
		case kind == reflect.Interface:
			d.call.Refuse(i, fmt.Errorf("the embedded %v is nil, so it has no %v to call", v.Type(), method))
			return false
		case !v.CanSet():
			d.call.NoteUnsettable(i, v.Type().Elem())
			return false
		case !d.call.Charge(int(v.Type().Elem().Size())):
			d.call.OutOfMemory(i)
			return false
		default:
			v.Set(reflect.New(v.Type().Elem()))
		}
		v = reflect.Indirect(v)
	}
	return true
}

// trying calls a method on a value that its author may never have meant it to meet, such
// as one that was filled field by field. A panic there is an answer, and no fault of the program.
func trying(call func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	return call()
}
