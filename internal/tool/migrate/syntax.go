package migrate

import (
	"go/ast"
	"go/token"
	"iter"
	"slices"
	"strconv"

	"github.com/kiln/kiln/internal/tool/gen/source"
)

func offset(file *source.File, pos token.Pos) int { return int(pos - file.Syntax.FileStart) }

// inStringLiteral reports whether the byte at an offset is text that the program holds, as a generator's template is.
func inStringLiteral(file *source.File, at int) bool {
	pos := file.Syntax.FileStart + token.Pos(at)
	for literal := range nodes[*ast.BasicLit](file.Syntax) {
		if literal.Pos() <= pos && pos < literal.End() {
			return true
		}
	}
	return false
}

// nodes yields the nodes of one kind in a tree, each before those within it.
func nodes[N ast.Node](root ast.Node) iter.Seq[N] {
	return func(yield func(N) bool) {
		for node := range ast.Preorder(root) {
			if n, ok := node.(N); ok && !yield(n) {
				return
			}
		}
	}
}

// functions yields the functions and methods that have bodies.
func functions(file *source.File) iter.Seq[*ast.FuncDecl] {
	return func(yield func(*ast.FuncDecl) bool) {
		for _, decl := range file.Syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil && !yield(fn) {
				return
			}
		}
	}
}

// receiversOf returns the types for which a file declares any of some methods, sorted.
func receiversOf(file *source.File, methods ...string) []string {
	var names []string
	for fn := range functions(file) {
		if slices.Contains(methods, fn.Name.Name) && fn.Recv != nil {
			names = append(names, source.ReceiverName(fn))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// stringValue returns the value of a string literal.
func stringValue(e ast.Expr) (string, bool) {
	literal, ok := e.(*ast.BasicLit)
	if !ok || literal.Kind != token.STRING {
		return "", false
	}
	text, err := strconv.Unquote(literal.Value)
	return text, err == nil
}

// selections yields the names after the variable in each expression such as variable.a.b.
func selections(root ast.Node, variable string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		var within token.Pos // the end of the last one
		for selector := range nodes[*ast.SelectorExpr](root) {
			var names []string
			e := ast.Expr(selector)
			for s, ok := selector, true; ok; s, ok = e.(*ast.SelectorExpr) {
				names, e = slices.Insert(names, 0, s.Sel.Name), s.X
			}
			if name, ok := e.(*ast.Ident); ok && name.Name == variable && selector.Pos() >= within {
				within = selector.End()
				if !yield(names) {
					return
				}
			}
		}
	}
}

// valueOf returns an element of a composite literal without its key.
func valueOf(element ast.Expr) ast.Expr {
	if pair, keyed := element.(*ast.KeyValueExpr); keyed {
		return pair.Value
	}
	return element
}
