package typeinfo

import (
	"go/types"

	"github.com/kiln/kiln/internal/model/schema"
)

var _ schema.ProtoType = (*Type)(nil)

func (t *Type) HasOwnMethod(name string) bool {
	found, index, _ := types.LookupFieldOrMethod(t.Go, true, nil, name)
	_, isMethod := found.(*types.Func)
	return isMethod && len(index) == 1
}

// OneofWrappers looks for them beside the oneof's interface, whose one method is not exported.
func (t *Type) OneofWrappers(field int) (wrappers []schema.Type) {
	oneof := t.Go.Underlying().(*types.Struct).Field(field)
	iface, ok := oneof.Type().Underlying().(*types.Interface)
	if !ok {
		return nil
	}
	if complete := t.universe.Complete; complete != nil {
		complete(oneof.Pkg())
	}
	scope := oneof.Pkg().Scope()
	for _, name := range scope.Names() {
		declared, ok := scope.Lookup(name).(*types.TypeName)
		if !ok || declared.IsAlias() {
			continue
		}
		s, ok := declared.Type().Underlying().(*types.Struct)
		if ok && s.NumFields() == 1 && !s.Field(0).Embedded() && types.Implements(types.NewPointer(declared.Type()), iface) {
			wrappers = append(wrappers, t.universe.Of(declared.Type()))
		}
	}
	return wrappers
}
