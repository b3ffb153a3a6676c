package registry

import (
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/model/schema"
)

// What an init function registers is linked into every program, used or not. The only code that the linker keeps
// or drops together with a type is its methods. So a large generated file gives each type an unexported method
// that registers its code, and the registry calls that when it first meets the type.
//
// The method registers the type that declares it. A struct that inherits it by embedding gains no code.

// An OnDemand is a generated file whose types register themselves.
type OnDemand struct {
	Path string
	// Interface has the file's method, and Register calls it on a pointer that implements Interface.
	Interface reflect.Type
	Register  func(pointer any)
	All       AllTypes
}

// AllTypes registers every type of a file. Only [Verify] calls its method, so the linker drops that from other
// programs. The method is unexported since the linker keeps all exported ones where reflect may call them by name.
type AllTypes interface{ register() }

// AllOf implements AllTypes by a method of T, without making T itself reachable.
type AllOf[T interface{ Register() }] struct{}

func (AllOf[T]) register() {
	var types T
	types.Register()
}

var onDemand []OnDemand // only appended to, under mu

// AddOnDemand declares a file. Whatever the file registers at once must come before.
func AddOnDemand(file OnDemand) {
	mu.Lock()
	defer mu.Unlock()
	onDemand = append(onDemand, file)
	generation.Add(1)
}

func isOnDemand(file File) bool {
	return slices.ContainsFunc(onDemand, func(d OnDemand) bool { return d.Path == file.Path })
}

// onDemandFiles returns the files for use without the lock, which registering takes.
func onDemandFiles() []OnDemand {
	mu.Lock()
	defer mu.Unlock()
	return onDemand
}

// demand has a type register its code, if it has any.
func demand(t reflect.Type) {
	if t.PkgPath() == "" {
		return
	}
	for _, file := range onDemandFiles() {
		if reflect.PointerTo(t).Implements(file.Interface) && CanRegisterItself(schema.Reflect(t)) {
			file.Register(reflect.New(t).Interface())
		}
	}
}

// CanRegisterItself reports whether the method can be called on a zero value of t. It might be an inherited
// one, and Go follows an embedded pointer, which is nil, to reach a method that its target inherits in turn.
func CanRegisterItself(t schema.Type) bool {
	for _, inner := range embedded(t) {
		if inner.Kind() == reflect.Pointer && len(embedded(inner.Elem())) > 0 || !CanRegisterItself(inner) {
			return false
		}
	}
	return true
}

func embedded(t schema.Type) (types []schema.Type) {
	for f := range schema.FieldsOf(t) {
		if f.Embedded {
			types = append(types, f.Type)
		}
	}
	return types
}
