package wire

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"runtime"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/limit"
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
	// valueMethods deal in a whole value, of any kind.
	valueMethods = schema.Libraries | jsonMethods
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

// What follows calls the methods that types have for fxamacker/cbor, vmihailenco/msgpack and msgp.

var errEndlessCalls = errors.New("a marshal or unmarshal method calls Kiln on its own type without end; " +
	"have it convert the value to a type without that method")

func marshalByLibrary(f *forms, method schema.Method, pointer any, maxDepth int, isRoot bool) (encoded []byte, err error) {
	// A cyclic value or a very long list nests these calls too. Only an adapter goes on for the zero value.
	isAdapter := func(calls int) bool {
		if !isRoot || calls > 2*maxCalls(maxDepth) {
			return isRoot
		}
		_ = trying(func() error {
			_, err := marshalByLibrary(f, method, newLike(pointer), maxDepth, isRoot)
			return err
		})
		return f.IsAdapter(method)
	}
	err = callLibrary(f, method, maxDepth, isAdapter, func() (err error) {
		switch method {
		case schema.MarshalCBOR:
			encoded, err = pointer.(interface{ MarshalCBOR() ([]byte, error) }).MarshalCBOR()
		case schema.MarshalMsgpack:
			encoded, err = pointer.(interface{ MarshalMsgpack() ([]byte, error) }).MarshalMsgpack()
		default:
			encoded, err = pointer.(interface{ MarshalMsg([]byte) ([]byte, error) }).MarshalMsg(nil)
		}
		return err
	})
	return encoded, err
}

// libraryMethod gives a method exactly the value at i, once that is known to be well formed and within the limits.
func (d *Decoder) libraryMethod(i int, f *forms, method schema.Method, pointer any) int {
	end := d.skip(i)
	if d.call.Stopped {
		return end
	}
	encoded := d.buf[i:end:end]
	if !d.call.AllowMethod(i, pointer, encoded) {
		return d.call.End
	}
	if method == schema.UnmarshalMsgpack { // whose library gives it memory that it may keep
		encoded = bytes.Clone(encoded)
	}
	isRoot := func(int) bool { return len(encoded) == len(d.buf) }
	err := callLibrary(f, method, d.call.Options.MaxDepth, isRoot, func() error {
		switch method {
		case schema.UnmarshalCBOR:
			return pointer.(interface{ UnmarshalCBOR([]byte) error }).UnmarshalCBOR(encoded)
		case schema.UnmarshalMsgpack:
			return pointer.(interface{ UnmarshalMsgpack([]byte) error }).UnmarshalMsgpack(encoded)
		}
		rest, err := pointer.(interface{ UnmarshalMsg([]byte) ([]byte, error) }).UnmarshalMsg(encoded)
		if err == nil && len(rest) > 0 {
			return fmt.Errorf("the UnmarshalMsg method of %T has left %d bytes of its value unread", pointer, len(rest))
		}
		return err
	})
	switch {
	case err != errEndlessCalls:
		return d.call.UserFailed(i, end, err)
	case f.IsAdapter(method) && f.Usual.HasFormer:
		return d.former(i, f, pointer)
	}
	return d.call.Stop(call.Fault{Kind: kiln.KindUsage, At: i, Value: i, Err: err})
}

// callLibrary runs one of these methods, or returns errEndlessCalls.
//
// A method may be a mere adapter, which serves another library by handing its receiver to Kiln. Each
// such call is a new one to Kiln, so only the stack can show the cycle. It is looked at when more of
// the type's methods are running than one value could nest. isAdapter then judges, given how many are nested.
//
//go:noinline
func callLibrary(f *forms, method schema.Method, maxDepth int, isAdapter func(calls int) bool, run func() error) error {
	const checkEvery = 64
	most := maxCalls(maxDepth)
	running := int(f.Running.Add(1))
	defer f.Running.Add(-1)
	if running > most && running%checkEvery == 0 {
		if calls := nestedLibraryCalls(); calls > most {
			if isAdapter(calls) {
				f.NoteAdapter(method)
			}
			return errEndlessCalls
		}
	}
	if f.IsAdapter(method) {
		return errEndlessCalls
	}
	err := run()
	if errors.Is(err, errEndlessCalls) { // which must not be wrapped once for each call
		return errEndlessCalls
	}
	return err
}

// maxCalls returns how many of a type's methods one value can nest.
func maxCalls(maxDepth int) int { return max(maxDepth, limit.PackedDepth) + 1 }

// nestedLibraryCalls returns how many frames of its caller the goroutine has.
func nestedLibraryCalls() (count int) {
	returns := make([]uintptr, 1<<14)
	for runtime.Callers(2, returns) == len(returns) {
		returns = make([]uintptr, 4*len(returns))
	}
	caller := runtime.FuncForPC(returns[0] - 1).Entry()
	for _, pc := range returns {
		if pc != 0 && runtime.FuncForPC(pc-1).Entry() == caller {
			count++
		}
	}
	return count
}
