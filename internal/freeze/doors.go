package main

import (
	"errors"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/schema"
)

// This file finds what generated code uses of the doors, which is all that is promised of them.

func isDoor(pkg *types.Package) bool {
	return pkg != nil && isKiln(pkg) && !isInternal(pkg.Path()) && strings.Contains(pkg.Path()+"/", "/rt/")
}

func isKiln(pkg *types.Package) bool { return strings.HasPrefix(pkg.Path()+"/", schema.Module+"/") }

// A use is of a name that a package declares or, if member is set, of a field or method of the type of that name.
type use struct {
	object types.Object
	member string
}

type uses map[use]bool

// add notes what a file uses of the doors and of Kiln's internal types.
func (u uses) add(file *ast.File, info *types.Info) {
	own := func(t *types.Named) bool {
		pkg := t.Obj().Pkg()
		return pkg != nil && (isDoor(pkg) || isKiln(pkg) && isInternal(pkg.Path()) && !holdsUsersTypes(pkg))
	}
	member := func(owner types.Type, name string) {
		if pointer, ok := types.Unalias(owner).(*types.Pointer); ok {
			owner = pointer.Elem()
		}
		if named, ok := types.Unalias(owner).(*types.Named); ok && own(named) {
			u[use{named.Obj(), name}] = true
		}
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			if selection := info.Selections[node]; selection != nil {
				member(selection.Recv(), node.Sel.Name)
			} else if object := info.Uses[node.Sel]; object != nil && isDoor(object.Pkg()) {
				u[use{object: object}] = true
			}
		case *ast.CompositeLit:
			for _, element := range node.Elts {
				if pair, ok := element.(*ast.KeyValueExpr); ok {
					member(info.TypeOf(node), types.ExprString(pair.Key))
				}
			}
		}
	}
}

// holdsUsersTypes reports whether an internal package is one whose types code is generated for.
func holdsUsersTypes(pkg *types.Package) bool {
	return strings.Contains(pkg.Path(), "/internal/fixture") || strings.Contains(pkg.Path(), setsDir)
}

// onlyUnderGo127 are written for methods that Go 1.26, which the frozen sets must build with, cannot declare.
var onlyUnderGo127 = []string{"rt.MarshalJSONTo", "rt.UnmarshalJSONFrom"}

// forKilnOnly are the members of the doors' types that are exported for Kiln's other packages. They may change.
var forKilnOnly = []string{
	"rt.Method.Has", "rt.Method.String",
	"rt/fixed.Prefix.String", "rt/fixed.Tally.Bytes", "rt/fixed.Tally.Depth", "rt/fixed.Tally.Length",
	"rt/json.KeyOptions.Numeric", "rt/json.Keys.Numeric", "rt/json.Keys.Strict", "rt/json.Keys.Verbatim",
	"rt/json.Pattern.MatchesHead", "rt/json.Pattern.MatchesTail", "rt/json.Pattern.MatchesWord",
}

// label names a use by its door, if it has one.
func (d *describer) label(u use) string {
	object := u.object
	if at := slices.IndexFunc(d.aliases[object], func(a *types.TypeName) bool { return isDoor(a.Pkg()) }); at >= 0 {
		object = d.aliases[object][at]
	}
	name := strings.TrimPrefix(object.Pkg().Path(), schema.Module+"/") + "." + object.Name()
	return strings.TrimSuffix(name+"."+u.member, ".")
}

// promises reports whether a name or a member of a door is in the record.
func (d *describer) promises(u use) bool {
	return d.frozen[u] || slices.Contains(onlyUnderGo127, d.label(u))
}

// checkDoors makes sure that the doors export what the frozen output uses, and that no output uses more.
func (d *describer) checkDoors() error {
	var idle, outside, nameless []string
	for _, u := range d.unpromised {
		if inSignature := u.member == "" && d.mentioned[u.object]; !inSignature && !slices.Contains(forKilnOnly, d.label(u)) {
			idle = append(idle, d.label(u))
		}
	}
	for u := range d.committed {
		if !d.promises(u) {
			outside = append(outside, d.label(u))
		}
	}
	for u := range d.frozen {
		if !isDoor(u.object.Pkg()) && d.aliases[u.object] == nil {
			nameless = append(nameless, d.label(u))
		}
	}
	const reach = "add to the types of the newest set in " + setsDir + " until their output has them (see docs/compatibility.md)"
	return errors.Join(
		listing("The doors export these, but no frozen output uses them. Unexport them, list members in forKilnOnly, or "+reach+":", sorted(idle)),
		listing("Generated code in this module uses these, but no frozen output does. So "+reach+":", sorted(outside)),
		listing("Generated code uses these members, but no door has an alias for their type:", sorted(nameless)),
	)
}

func sorted(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }
