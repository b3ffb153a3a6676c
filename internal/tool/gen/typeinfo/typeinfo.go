// Package typeinfo is the go/types front end of package schema.
package typeinfo

import (
	"go/token"
	"go/types"
	"iter"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/kiln/kiln/internal/model/schema"
)

// A Universe gives identical types one *Type, as schema requires.
type Universe struct {
	// Complete, if set, fills in a package that may lack the declarations which no other one mentions.
	Complete func(*types.Package)

	fset  *token.FileSet
	types typeutil.Map
}

// NewUniverse returns a universe for types whose positions are in fset.
func NewUniverse(fset *token.FileSet) *Universe { return &Universe{fset: fset} }

// A Type implements schema.Type.
type Type struct {
	// Go is the type itself, which is no alias.
	Go types.Type
	// Aliases are those by which the type has been reached.
	Aliases []*types.Alias

	universe       *Universe
	methodsKnown   bool
	value, pointer schema.Method
}

// Of returns the universe's view of t.
func (u *Universe) Of(t types.Type) *Type {
	view, _ := u.types.At(t).(*Type)
	if view == nil {
		view = &Type{Go: types.Unalias(t), universe: u}
		u.types.Set(t, view)
	}
	for alias, ok := t.(*types.Alias); ok; alias, ok = alias.Rhs().(*types.Alias) {
		if !slices.Contains(view.Aliases, alias) {
			view.Aliases = append(view.Aliases, alias)
		}
	}
	return view
}

// Go returns the type behind one of a universe's views.
func Go(t schema.Type) types.Type { return t.(*Type).Go }

// Var returns the declaration of a field.
func Var(step schema.Step) *types.Var {
	return Go(step.Owner).Underlying().(*types.Struct).Field(step.Index)
}

// A Named is a *types.Named or a *types.Alias. It is an instance of a generic type if it has TypeArgs.
type Named interface {
	types.Type
	Obj() *types.TypeName
	TypeArgs() *types.TypeList
	TypeParams() *types.TypeParamList
}

// Embedded yields the embedded fields of a struct type, each with its type less any pointer and alias.
func Embedded(t types.Type) iter.Seq2[*types.Var, types.Type] {
	return func(yield func(*types.Var, types.Type) bool) {
		s, ok := t.Underlying().(*types.Struct)
		if !ok {
			return
		}
		for f := range s.Fields() {
			if f.Embedded() && !yield(f, WithoutPointer(f.Type())) {
				return
			}
		}
	}
}

// WithoutPointer returns what a pointer type points to, or else t itself. The result is no alias.
func WithoutPointer(t types.Type) types.Type {
	if p, ok := types.Unalias(t).(*types.Pointer); ok {
		t = p.Elem()
	}
	return types.Unalias(t)
}

var basicKinds = map[types.BasicKind]reflect.Kind{
	types.Bool: reflect.Bool, types.String: reflect.String, types.UnsafePointer: reflect.UnsafePointer,
	types.Int: reflect.Int, types.Int8: reflect.Int8, types.Int16: reflect.Int16, types.Int32: reflect.Int32, types.Int64: reflect.Int64,
	types.Uint: reflect.Uint, types.Uint8: reflect.Uint8, types.Uint16: reflect.Uint16, types.Uint32: reflect.Uint32, types.Uint64: reflect.Uint64,
	types.Uintptr: reflect.Uintptr, types.Float32: reflect.Float32, types.Float64: reflect.Float64,
	types.Complex64: reflect.Complex64, types.Complex128: reflect.Complex128,
}

// Kind is reflect.Invalid for a type that has an error.
func (t *Type) Kind() reflect.Kind {
	switch u := t.Go.Underlying().(type) {
	case *types.Basic:
		return basicKinds[u.Kind()]
	case *types.Struct:
		return reflect.Struct
	case *types.Pointer:
		return reflect.Pointer
	case *types.Slice:
		return reflect.Slice
	case *types.Array:
		return reflect.Array
	case *types.Map:
		return reflect.Map
	case *types.Interface:
		return reflect.Interface
	case *types.Chan:
		return reflect.Chan
	case *types.Signature:
		return reflect.Func
	}
	return reflect.Invalid
}

func (t *Type) Name() string {
	switch g := t.Go.(type) {
	case *types.Named:
		return g.Obj().Name()
	case *types.Basic:
		return types.Typ[g.Kind()].Name()
	}
	return ""
}

func (t *Type) PkgPath() string {
	if named, ok := t.Go.(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path()
	}
	return ""
}

func (t *Type) String() string { return types.TypeString(t.Go, (*types.Package).Name) }

func (t *Type) Elem() schema.Type {
	return t.universe.Of(t.Go.Underlying().(interface{ Elem() types.Type }).Elem())
}

func (t *Type) Key() schema.Type { return t.universe.Of(t.Go.Underlying().(*types.Map).Key()) }
func (t *Type) Len() int         { return int(t.Go.Underlying().(*types.Array).Len()) }
func (t *Type) NumField() int    { return t.Go.Underlying().(*types.Struct).NumFields() }

func (t *Type) NumMethod() int { return t.Go.Underlying().(*types.Interface).NumMethods() }

func (t *Type) Field(i int) schema.StructField {
	s := t.Go.Underlying().(*types.Struct)
	f := s.Field(i)
	return schema.StructField{Name: f.Name(), Type: t.universe.Of(f.Type()), Tag: reflect.StructTag(s.Tag(i)), Exported: f.Exported(), Embedded: f.Embedded()}
}

func (t *Type) Methods() (value, pointer schema.Method) {
	if !t.methodsKnown {
		t.methodsKnown = true
		t.value, t.pointer = t.universe.methodSet(t.Go, schema.Signatures), t.universe.methodSet(types.NewPointer(t.Go), schema.Signatures)
	}
	return t.value, t.pointer
}

func (t *Type) Promotion(m schema.Method) []int {
	found, index, _ := types.LookupFieldOrMethod(t.Go, true, nil, m.String())
	if found == nil {
		return nil
	}
	return index[:len(index)-1]
}

func (t *Type) FileOf(m schema.Method) string {
	found, index, _ := types.LookupFieldOrMethod(t.Go, true, nil, m.String())
	if found == nil || len(index) > 1 {
		return ""
	}
	return t.universe.fset.Position(found.Pos()).Filename
}

// WrittenMethods has nothing to leave out, since the output under those rules is hidden from the type checker.
func (t *Type) WrittenMethods(rules *schema.Rules) schema.Method {
	_, pointer := t.Methods()
	return pointer | t.universe.methodSet(types.NewPointer(t.Go), rules.Signatures)
}

func (t *Type) Declares(rules *schema.Rules, m schema.Method) bool {
	found, index, _ := types.LookupFieldOrMethod(t.Go, true, nil, rules.MethodName(m))
	return found != nil && len(index) == 1
}

func (u *Universe) methodSet(t types.Type, signatures []schema.Signature) (set schema.Method) {
	for _, want := range signatures {
		found, _, _ := types.LookupFieldOrMethod(t, false, nil, want.Name)
		method, ok := found.(*types.Func)
		if ok && spellSignature(method.Signature()) == want.Func && !u.isKilns(method) {
			set |= want.Method
		}
	}
	return set
}

// isKilns reports whether a method is a generated one, or that of an Opt.
func (u *Universe) isKilns(method *types.Func) bool {
	receiver := WithoutPointer(method.Signature().Recv().Type())
	return schema.IsOpt(u.Of(receiver)) || schema.IsOutput(u.fset.Position(method.Pos()).Filename)
}

// spellSignature gives the form of schema.Signature.Func.
func spellSignature(s *types.Signature) string {
	if s.Variadic() {
		return ""
	}
	list := func(tuple *types.Tuple) string {
		var spelt []string
		for v := range tuple.Variables() {
			spelt = append(spelt, spellWithoutAliases(v.Type()))
		}
		return "(" + strings.Join(spelt, ", ") + ")"
	}
	return "func" + list(s.Params()) + " " + list(s.Results())
}

func spellWithoutAliases(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].Name()
	case *types.Slice:
		return "[]" + spellWithoutAliases(t.Elem())
	case *types.Pointer:
		return "*" + spellWithoutAliases(t.Elem())
	case *types.Map:
		return "map[" + spellWithoutAliases(t.Key()) + "]" + spellWithoutAliases(t.Elem())
	case *types.Interface:
		if t.Empty() {
			return "interface {}"
		}
		return t.String()
	default:
		return t.String()
	}
}
