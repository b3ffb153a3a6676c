package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/schema"
)

// A describer turns the public packages into lines of the record. Each line is a promise that holds by itself,
// so a compatible change only adds lines. What can gain nothing, such as an interface, stands on one line.
type describer struct {
	*module
	// aliases has the public names of internal types.
	aliases map[types.Object][]*types.TypeName

	pkg   *types.Package // the one being described
	lines []string
	// unexported are the types of pkg that users can reach but not name.
	unexported []*types.TypeName

	mentioned  map[types.Object]bool // the types that some line has
	unpromised []use                 // the exported parts of the doors that no line has
	leaks      []string              // the lines outside the doors that have an internal type
}

// describe returns the record of the library, and the flaws that keep it from being frozen.
func describe(m *module) (record, error) {
	d := &describer{module: m, aliases: map[types.Object][]*types.TypeName{}, mentioned: map[types.Object]bool{}}
	for _, pkg := range m.public {
		for _, object := range exportedBy(pkg) {
			if name, ok := object.(*types.TypeName); ok && name.IsAlias() && hiddenBehind(name) != nil {
				hidden := hiddenBehind(name).Obj()
				d.aliases[hidden] = append(d.aliases[hidden], name)
			}
		}
	}
	r := record{}
	for _, d.pkg = range m.public {
		d.lines, d.unexported = nil, nil
		for _, object := range exportedBy(d.pkg) {
			d.object(object)
		}
		for i := 0; i < len(d.unexported); i++ { // which may grow
			d.members(d.unexported[i].Name(), d.unexported[i].Type().(*types.Named))
		}
		page := strings.TrimPrefix(strings.TrimPrefix(d.pkg.Path(), schema.Module), "/")
		r[cmp.Or(strings.ReplaceAll(page, "/", "-"), d.pkg.Name())] = append([]string{"package " + d.pkg.Name()}, d.lines...)
	}
	return r, errors.Join(d.checkDoors(), listing("These public declarations have internal types for which there is no public alias:", d.leaks))
}

func exportedBy(pkg *types.Package) (objects []types.Object) {
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			objects = append(objects, object)
		}
	}
	return objects
}

// hiddenBehind returns the internal type that an alias names, or nil.
func hiddenBehind(alias *types.TypeName) *types.Named {
	if named, ok := types.Unalias(alias.Type()).(*types.Named); ok && isHidden(named.Obj()) {
		return named
	}
	return nil
}

func isHidden(name *types.TypeName) bool {
	return name.Pkg() != nil && isKiln(name.Pkg()) && isInternal(name.Pkg().Path())
}

func (d *describer) line(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	if d.lines = append(d.lines, line); strings.Contains(line, opaque) && !isDoor(d.pkg) {
		d.leaks = append(d.leaks, d.pkg.Name()+": "+line)
	}
}

// covers reports whether the record has a name or a member, and notes those of the doors that it leaves out.
func (d *describer) covers(u use) bool {
	if !isDoor(d.pkg) || d.promises(u) {
		return true
	}
	d.unpromised = append(d.unpromised, u)
	return false
}

func (d *describer) object(object types.Object) {
	covered := d.covers(use{object: object})
	switch name := object.Name(); object := object.(type) {
	case *types.TypeName: // which a door may need only for its signatures
		d.typeName(object)
	case *types.Const:
		if !isDoor(d.pkg) {
			d.line("const %s %s = %s", name, d.spell(object.Type()), object.Val().ExactString())
		} else if covered { // generated code has only its name
			d.line("const %s %s", name, d.spell(object.Type()))
		}
	case *types.Var:
		if covered {
			d.line("var %s %s", name, d.spell(object.Type()))
		}
	case *types.Func:
		if covered {
			d.line("func %s%s%s", name, d.typeParameters(object.Signature().TypeParams()), d.signature(object.Signature()))
		}
	}
}

func (d *describer) typeName(object *types.TypeName) {
	name := object.Name()
	named, _ := types.Unalias(object.Type()).(*types.Named)
	if alias, ok := object.Type().(*types.Alias); ok && hiddenBehind(object) == nil {
		d.line("type %s%s = %s", name, d.typeParameters(alias.TypeParams()), d.spell(alias.Rhs()))
		return
	}
	head := "type " + name + d.typeParameters(named.TypeParams())
	s, isStruct := named.Underlying().(*types.Struct)
	switch {
	case isDoor(d.pkg):
		d.line("%s", head)
	case isStruct && s.NumFields() > 0 && allFields(s, (*types.Var).Exported): // a literal needs no keys, so it cannot grow
		d.line("%s %s", head, d.spell(s))
	case isStruct:
		d.line("%s struct", head)
	default:
		d.line("%s %s", head, d.spell(named.Underlying()))
	}
	isPlainData := isStruct && allFields(s, func(f *types.Var) bool { return f.Exported() || f.Name() == "_" })
	if isPlainData && types.Comparable(named) && !isDoor(d.pkg) {
		d.line("type %s is comparable", name)
	}
	if others := d.aliases[named.Obj()]; len(others) > 0 && others[0] != object && !isDoor(d.pkg) {
		d.line("type %s = %s", name, d.qualified(others[0]))
	}
	d.members(name, named)
}

func allFields(s *types.Struct, test func(*types.Var) bool) bool {
	return !slices.ContainsFunc(slices.Collect(s.Fields()), func(f *types.Var) bool { return !test(f) })
}

// members describes the exported fields and methods of a type, promoted ones included.
func (d *describer) members(name string, named *types.Named) {
	fields := map[string]*types.Var{}
	collectFields(named, named, fields)
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		if f := fields[field]; !d.covers(use{named.Obj(), field}) {
			continue
		} else if f.Embedded() {
			d.line("field %s.%s %s, embedded", name, field, d.spell(f.Type()))
		} else {
			d.line("field %s.%s %s", name, field, d.spell(f.Type()))
		}
	}
	ofValue := types.NewMethodSet(named)
	for selection := range types.NewMethodSet(types.NewPointer(named)).Methods() {
		method, receiver := selection.Obj().(*types.Func), "*"+name
		if ofValue.Lookup(method.Pkg(), method.Name()) != nil {
			receiver = name
		}
		if method.Exported() && d.covers(use{named.Obj(), method.Name()}) {
			d.line("func (%s) %s%s", receiver, method.Name(), d.signature(method.Signature()))
		}
	}
}

// collectFields adds the exported fields of t, and of what it embeds, that a selector finds in outer.
func collectFields(outer, t types.Type, fields map[string]*types.Var) {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	s, ok := t.Underlying().(*types.Struct)
	if !ok {
		return
	}
	for f := range s.Fields() {
		if found, _, _ := types.LookupFieldOrMethod(outer, true, f.Pkg(), f.Name()); found != f {
			continue
		}
		if f.Exported() {
			fields[f.Name()] = f
		}
		if f.Embedded() {
			collectFields(outer, f.Type(), fields)
		}
	}
}
