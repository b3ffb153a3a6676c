package load

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/kiln/kiln/internal/tool/gen/source"
)

// An index holds the types and constants of a package, from its source.
type index struct {
	pkg    string
	byName map[string]*declaration
}

// A declaration is that of a type or a constant.
type declaration struct {
	file *source.File
	// madeFrom is a constant's value, or a type's array lengths and the name of the type that defines it.
	madeFrom []ast.Expr
}

// declarations returns the index of n, which is empty if n is nil.
func (b *Build) declarations(n *node) index {
	if n == nil {
		return index{}
	}
	if n.index.byName == nil {
		n.index.byName = map[string]*declaration{}
		for _, path := range b.paths(n, slices.Concat(n.GoFiles, n.CgoFiles)) {
			// What cannot be read is not found, and so is left to the engine.
			if file, err := b.parser.File(path); err == nil {
				n.index.add(file)
			}
		}
	}
	return n.index
}

func (x *index) add(file *source.File) {
	if x.pkg == "" {
		x.pkg = file.Package()
	}
	for _, decl := range file.Syntax.Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		var values []ast.Expr // a constant without any repeats those before it
		for _, spec := range group.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				x.byName[spec.Name.Name] = &declaration{file, typeIngredients(spec.Type)}
			case *ast.ValueSpec:
				if len(spec.Values) > 0 {
					values = spec.Values
				}
				for _, name := range spec.Names {
					if group.Tok == token.CONST {
						x.byName[name.Name] = &declaration{file, values}
					}
				}
			}
		}
	}
}

func typeIngredients(typ ast.Expr) []ast.Expr {
	var ingredients []ast.Expr
	if name := typeName(typ); name != nil {
		ingredients = append(ingredients, name)
	}
	ast.Inspect(typ, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ArrayType:
			if node.Len != nil {
				ingredients = append(ingredients, node.Len)
			}
		case *ast.Field:
			// Unexported fields, padding among them, are never encoded.
			return len(node.Names) == 0 || slices.ContainsFunc(node.Names, (*ast.Ident).IsExported)
		}
		return true
	})
	return ingredients
}

// typeName returns the name in a type that is just a name, perhaps with type arguments, and nil for any other.
func typeName(typ ast.Expr) ast.Expr {
	switch typ := ast.Unparen(typ).(type) {
	case *ast.Ident, *ast.SelectorExpr:
		return typ
	case *ast.IndexExpr:
		return typeName(typ.X)
	case *ast.IndexListExpr:
		return typeName(typ.X)
	}
	return nil
}
