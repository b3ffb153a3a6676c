package gen

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/load"
	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// A use is an instance of a selected generic type, and where its code would go.
type use struct {
	generic *source.Type
	typ     typeinfo.Named
	key     string // the same for the same instance in a package and in its tests
	pos     token.Pos
	pkg     *load.Package
	place   place
}

// addInstances adds the instances of the generic types that the folder's code uses.
func (p *planner) addInstances(generics []*source.Type) error {
	var uses []use
	for _, target := range p.job.targets() {
		pkg, err := p.job.build.Package(target.Dir, target.Role)
		if err != nil {
			return err
		}
		for _, syntax := range pkg.Syntax {
			if file := pkg.FileAt(pkg.Types, syntax.Package); file != nil && p.job.placeOf(file).role == target.Role {
				uses = append(uses, p.usesIn(pkg, syntax, p.job.placeOf(file), generics)...)
			}
		}
	}
	for i, u := range uses {
		// Only a use that every platform sees may stand in for another, or output would differ between them.
		covers := func(v use) bool {
			return v.key == u.key && v.place.role <= u.place.role &&
				(v.place.constraint.IsZero() || v.place.constraint.String() == u.place.constraint.String())
		}
		wider := func(v use) bool { return covers(v) && !v.place.equal(u.place) }
		if !slices.ContainsFunc(uses[:i], covers) && !slices.ContainsFunc(uses[i:], wider) {
			p.addTo(codePart, u.place, u.pkg, emit.Root{Type: u.typ, Pos: u.pos, Formats: p.job.formats(u.generic)})
		}
	}
	for _, t := range generics {
		p.reportTypeErrors(p.job.build, t.Spec.Pos())
		if t.Verb == source.Generate && !slices.ContainsFunc(uses, func(u use) bool { return u.generic == t }) {
			p.log.Warnf(p.position(t.Spec.Pos()),
				"generic type %s has no instance to generate; declare one, such as var _ %[1]s[...]", t.Name())
		}
	}
	return nil
}

// usesIn returns the instances that the expressions of one file have, or hold, as their types.
func (p *planner) usesIn(pkg *load.Package, syntax *ast.File, at place, generics []*source.Type) []use {
	var uses []use
	finder := instanceFinder{seen: map[types.Type]bool{}}
	for expr := range source.Nodes[ast.Expr](syntax) {
		finder.found = finder.found[:0]
		finder.visit(pkg.Exprs[expr].Type, 0)
		for _, typ := range finder.found {
			obj := typ.Obj()
			i := slices.IndexFunc(generics, func(t *source.Type) bool {
				return t.Name() == obj.Name() && t.File == pkg.FileAt(obj.Pkg(), obj.Pos())
			})
			if i < 0 {
				continue
			}
			u := use{generic: generics[i], typ: typ, key: typ.String(), pos: expr.Pos(), pkg: pkg, place: at}
			if p.settle(&u) {
				uses = append(uses, u)
			}
		}
	}
	return uses
}

// settle narrows the place of u to the builds that have all the names in its type.
// It reports false if no output could spell that type.
func (p *planner) settle(u *use) bool {
	names, concrete := namesIn(u.typ)
	if !concrete {
		return false
	}
	for _, obj := range names {
		if obj.Pkg() == nil {
			continue
		}
		if file := u.pkg.FileAt(obj.Pkg(), obj.Pos()); slices.Contains(p.job.folder.Sources, file) {
			u.place.constraint = u.place.constraint.And(file.Constraint)
		}
	}
	for _, obj := range names {
		if obstacle := u.obstacle(obj); obstacle != "" {
			name := types.TypeString(u.typ, types.RelativeTo(u.pkg.Types))
			p.note(emit.Note{Pos: u.pos, Severity: emit.Fallback, Message: fmt.Sprintf("%s is left to the engine: %s %s", name, obj.Name(), obstacle)})
			return false
		}
	}
	return true
}

// obstacle says why the output for u could not name obj, or is empty.
func (u *use) obstacle(obj types.Object) string {
	_, isType := obj.(*types.TypeName)
	foreign := obj.Pkg() != nil && obj.Pkg() != u.pkg.Types
	switch {
	case obj.Pkg() == nil:
		return ""
	case foreign && !obj.Exported():
		return "is not exported"
	case !isType:
		return ""
	case obj.Pkg().Scope().Lookup(obj.Name()) != obj:
		return "is declared in a function"
	case foreign && !u.pkg.Importable(obj.Pkg()):
		return "is in a package that cannot be imported here"
	case !u.pkg.Portable(u.place.constraint)(obj):
		return "is not declared in every build"
	}
	return ""
}

// maxExpansions stops a search in a generic type that, against the rules, instantiates itself without end.
const maxExpansions = 8

// An instanceFinder collects the instances of generic types that a type is made of.
// It does not look into other named types, whose own declarations show the same.
type instanceFinder struct {
	seen  map[types.Type]bool
	found []typeinfo.Named
}

func (f *instanceFinder) visit(t types.Type, expansions int) {
	if t == nil || f.seen[t] {
		return
	}
	f.seen[t] = true
	switch t := t.(type) {
	case *types.Signature, *types.Interface: // they hold no data
	case typeinfo.Named:
		if t.TypeArgs().Len() == 0 {
			return
		}
		f.found = append(f.found, t)
		for arg := range t.TypeArgs().Types() {
			f.visit(arg, expansions)
		}
		if alias, ok := t.(*types.Alias); ok {
			f.visit(alias.Rhs(), expansions)
		} else if expansions < maxExpansions {
			f.visit(t.Underlying(), expansions+1)
		}
	default:
		inner, _ := parts(t)
		for _, part := range inner {
			f.visit(part, expansions)
		}
	}
}

// namesIn returns the types, fields and methods that spelling t names.
// It reports false if t has a type parameter or an error in it.
func namesIn(t types.Type) (names []types.Object, concrete bool) {
	if _, isParam := t.(*types.TypeParam); isParam || t == types.Typ[types.Invalid] {
		return nil, false
	}
	inner, names := parts(t)
	for _, part := range inner {
		more, concrete := namesIn(part)
		if !concrete {
			return nil, false
		}
		names = append(names, more...)
	}
	return names, true
}

// parts returns the types and the names that are written directly in the spelling of t.
func parts(t types.Type) (inner []types.Type, names []types.Object) {
	switch t := t.(type) {
	case typeinfo.Named:
		names = append(names, declaration(t))
		inner = slices.Collect(t.TypeArgs().Types())
	case *types.Map:
		inner = append(inner, t.Key(), t.Elem())
	case interface{ Elem() types.Type }:
		inner = append(inner, t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			inner, names = append(inner, field.Type()), append(names, field)
		}
	case *types.Tuple:
		for v := range t.Variables() {
			inner = append(inner, v.Type())
		}
	case *types.Signature:
		inner = append(inner, t.Params(), t.Results())
	case *types.Interface:
		for method := range t.ExplicitMethods() {
			inner, names = append(inner, method.Type()), append(names, method)
		}
		inner = slices.AppendSeq(inner, t.EmbeddedTypes())
	}
	return inner, names
}

// declaration returns the name under which t, or the generic type that it is an instance of, was declared.
func declaration(t typeinfo.Named) *types.TypeName {
	if alias, ok := t.(*types.Alias); ok {
		return alias.Origin().Obj()
	}
	return t.Obj()
}
