package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/kiln/kiln/internal/tool/gen/buildtag"
	"github.com/kiln/kiln/internal/tool/gen/source"
)

// Portable returns a function that reports whether a declaration is the same in all builds that satisfy c.
//
// For a type that takes more than its own file: go/types no longer shows what
// `type T handle` or `[pathMax]byte` were made from, so the source is asked.
func (p *Package) Portable(c buildtag.Constraint) func(types.Object) bool {
	q := &portability{p, c, map[*source.File]bool{}, map[*declaration]bool{}}
	return q.ofObject
}

// A portability answers for one output file.
type portability struct {
	pkg        *Package
	constraint buildtag.Constraint
	files      map[*source.File]bool
	decls      map[*declaration]bool
}

func (q *portability) ofObject(obj types.Object) bool {
	if obj.Pkg() == nil || obj.Pkg() == types.Unsafe {
		return true
	}
	if _, isType := obj.(*types.TypeName); isType {
		return q.ofName(q.pkg.dependency(obj.Pkg().Path()), obj.Name())
	}
	file := q.pkg.FileAt(obj.Pkg(), obj.Pos())
	return file != nil && q.ofFile(file)
}

func (q *portability) ofFile(file *source.File) bool {
	if _, known := q.files[file]; !known {
		q.files[file] = q.constraint.Implies(file.Constraint)
	}
	return q.files[file]
}

// ofName judges a type or constant of n. What cgo declares is not found, and so not portable.
func (q *portability) ofName(n *node, name string) bool {
	d := q.pkg.build.declarations(n).byName[name]
	if d == nil {
		return false
	}
	if _, known := q.decls[d]; !known {
		q.decls[d] = true // ends a cycle
		q.decls[d] = q.ofFile(d.file) && !slices.ContainsFunc(d.madeFrom, func(e ast.Expr) bool { return !q.ofExpr(n, d.file, e) })
	}
	return q.decls[d]
}

// ofExpr judges a constant expression, or the name of a type.
func (q *portability) ofExpr(n *node, file *source.File, expr ast.Expr) bool {
	of := func(e ast.Expr) bool { return q.ofExpr(n, file, e) }
	switch e := expr.(type) {
	case *ast.BasicLit:
		return true
	case *ast.ParenExpr:
		return of(e.X)
	case *ast.BinaryExpr:
		return of(e.X) && of(e.Y)
	case *ast.UnaryExpr:
		return e.Op != token.XOR && of(e.X) // ^uint(0) has the size of a word
	case *ast.CallExpr:
		return of(e.Fun) && !slices.ContainsFunc(e.Args, func(arg ast.Expr) bool { return !of(arg) })
	case *ast.Ident:
		if q.pkg.build.declarations(n).byName[e.Name] == nil && types.Universe.Lookup(e.Name) != nil {
			return true
		}
		return q.ofName(n, e.Name) || q.ofImported(file, ".", e.Name)
	case *ast.SelectorExpr:
		return q.ofImported(file, types.ExprString(e.X), e.Sel.Name)
	}
	return false
}

// ofImported judges a name of the package that file imports as qualifier.
func (q *portability) ofImported(file *source.File, qualifier, name string) bool {
	return slices.ContainsFunc(file.Syntax.Imports, func(spec *ast.ImportSpec) bool {
		if spec.Name != nil && spec.Name.Name != qualifier || spec.Name == nil && qualifier == "." {
			return false
		}
		path, _ := strconv.Unquote(spec.Path.Value) // a bad path names no package
		imported := q.pkg.dependency(path)
		return (spec.Name != nil || q.pkg.build.declarations(imported).pkg == qualifier) && q.ofName(imported, name)
	})
}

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
