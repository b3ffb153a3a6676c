// Package query answers small questions about Go syntax and types, for the steps of a migration.
// Its functions take the gaps that a package has when it does not compile.
package query

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strconv"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/kiln/kiln/internal/tool/gen/source"
)

// Offset turns a position into an index of the file's bytes.
func Offset(file *source.File, pos token.Pos) int { return int(pos - file.Syntax.FileStart) }

// InStringLiteral reports whether the byte at an offset is text that the program holds, as a generator's template is.
func InStringLiteral(file *source.File, at int) bool {
	pos := file.Syntax.FileStart + token.Pos(at)
	for literal := range source.Nodes[*ast.BasicLit](file.Syntax) {
		if literal.Pos() <= pos && pos < literal.End() {
			return true
		}
	}
	return false
}

// Functions yields the functions and methods that have bodies.
func Functions(file *source.File) iter.Seq[*ast.FuncDecl] {
	return func(yield func(*ast.FuncDecl) bool) {
		for _, decl := range file.Syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil && !yield(fn) {
				return
			}
		}
	}
}

// ReceiversOf returns the types for which a file declares any of some methods, sorted.
func ReceiversOf(file *source.File, methods ...string) []string {
	var names []string
	for fn := range Functions(file) {
		if slices.Contains(methods, fn.Name.Name) && fn.Recv != nil {
			names = append(names, source.ReceiverName(fn))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// StringValue returns the value of a string literal.
func StringValue(e ast.Expr) (string, bool) {
	literal, ok := e.(*ast.BasicLit)
	if !ok || literal.Kind != token.STRING {
		return "", false
	}
	text, err := strconv.Unquote(literal.Value)
	return text, err == nil
}

// Selections yields the names after the variable in each expression such as variable.a.b.
func Selections(root ast.Node, variable string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		var within token.Pos // the end of the last one
		for selector := range source.Nodes[*ast.SelectorExpr](root) {
			var names []string
			e := ast.Expr(selector)
			for s, ok := selector, true; ok; s, ok = e.(*ast.SelectorExpr) {
				names = slices.Insert(names, 0, s.Sel.Name)
				e = s.X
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

// ImportPath returns the path of an import, without quotes.
func ImportPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return path
}

// WithoutAddress returns x for &x.
func WithoutAddress(e ast.Expr) ast.Expr {
	if address, ok := e.(*ast.UnaryExpr); ok {
		return address.X
	}
	return e
}

// A Flow is a value on its way into a variable, a field, an element or a parameter.
type Flow struct {
	// Node is the assignment, declaration, composite literal or call.
	Node  ast.Node
	Value ast.Expr
	// Target is the type that the value is to have. It is nil if the package does not compile.
	Target types.Type
	// Slot is the destination, if that is a struct's field or a declared function's parameter.
	Slot *types.Var
}

// Flows returns those of a file, in the order of the source. It leaves out assignments of several results at once.
func Flows(info *types.Info, file *ast.File) (all []Flow) {
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			for i := 0; len(node.Lhs) == len(node.Rhs) && i < len(node.Lhs); i++ {
				f := Flow{Node: node, Value: node.Rhs[i], Target: info.TypeOf(node.Lhs[i])}
				if v := VariableOf(info, node.Lhs[i]); v != nil && v.IsField() {
					f.Slot = v
				}
				all = append(all, f)
			}
		case *ast.ValueSpec:
			for i := 0; len(node.Names) == len(node.Values) && i < len(node.Names); i++ {
				all = append(all, Flow{Node: node, Value: node.Values[i], Target: info.TypeOf(node.Names[i])})
			}
		case *ast.CompositeLit:
			for i := range node.Elts {
				all = append(all, elementFlow(info, node, i))
			}
		case *ast.CallExpr:
			for i := range node.Args {
				all = append(all, argumentFlow(info, node, i))
			}
		}
	}
	return all
}

func elementFlow(info *types.Info, literal *ast.CompositeLit, i int) Flow {
	f := Flow{Node: literal, Value: literal.Elts[i]}
	pair, keyed := f.Value.(*ast.KeyValueExpr)
	if keyed {
		f.Value = pair.Value
	}
	// A literal has a pointer's type where &T is left out before it.
	switch typ := Underlying(Pointee(info.TypeOf(literal))).(type) {
	case Container:
		f.Target = typ.Elem()
	case *types.Struct:
		if keyed {
			f.Slot = VariableOf(info, pair.Key)
		} else if i < typ.NumFields() {
			f.Slot = typ.Field(i)
		}
		if f.Slot != nil {
			f.Target = f.Slot.Type()
		}
	}
	return f
}

func argumentFlow(info *types.Info, call *ast.CallExpr, i int) Flow {
	f := Flow{Node: call, Value: call.Args[i]}
	signature, ok := Underlying(info.TypeOf(call.Fun)).(*types.Signature)
	if !ok {
		return f
	}
	params := signature.Params()
	if last := params.Len() - 1; signature.Variadic() && i >= last {
		if slice, ok := params.At(last).Type().(*types.Slice); ok { // append may take a string instead
			f.Target = slice.Elem()
		}
	} else if i <= last {
		f.Target = params.At(i).Type()
	}
	if callee, ok := typeutil.Callee(info, call).(*types.Func); ok && i < callee.Signature().Params().Len() {
		f.Slot = callee.Signature().Params().At(i)
	}
	return f
}

// VariableOf returns the variable or field that an expression such as x or a.b.x names, or nil.
func VariableOf(info *types.Info, e ast.Expr) *types.Var {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		e = selector.Sel
	}
	name, _ := e.(*ast.Ident)
	v, _ := info.ObjectOf(name).(*types.Var)
	return v
}
