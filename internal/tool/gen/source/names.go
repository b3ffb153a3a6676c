package source

import (
	"go/ast"
	"go/token"
	"iter"
	"slices"
)

// Declared yields the names that f declares at package level, and its methods as "Type.Method".
func (f *File) Declared() iter.Seq2[string, token.Pos] {
	return func(yield func(string, token.Pos) bool) {
		for _, decl := range f.Syntax.Decls {
			prefix, names := declaredBy(decl)
			for _, name := range names {
				mayRepeat := name.Name == "_" || prefix+name.Name == "init"
				if !mayRepeat && !yield(prefix+name.Name, name.Pos()) {
					return
				}
			}
		}
	}
}

func declaredBy(decl ast.Decl) (prefix string, names []*ast.Ident) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv.NumFields() > 0 {
			prefix = ReceiverName(decl) + "."
		}
		names = append(names, decl.Name)
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name)
			case *ast.ValueSpec:
				names = append(names, spec.Names...)
			}
		}
	}
	return prefix, names
}

// ReceiverName returns the name of a method's type, or "" for a function.
func ReceiverName(fn *ast.FuncDecl) string {
	if fn.Recv.NumFields() > 0 {
		for node := range ast.Preorder(fn.Recv.List[0].Type) {
			if name, ok := node.(*ast.Ident); ok {
				return name.Name
			}
		}
	}
	return ""
}

// Embeds reports whether a struct anywhere in f has an embedded field.
func (f *File) Embeds() bool {
	for node := range ast.Preorder(f.Syntax) {
		if s, ok := node.(*ast.StructType); ok && slices.ContainsFunc(s.Fields.List, func(field *ast.Field) bool { return len(field.Names) == 0 }) {
			return true
		}
	}
	return false
}
