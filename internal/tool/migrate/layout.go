package migrate

import (
	"go/ast"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen/source"
)

// A layout is what old output shows of one struct's wire form.
type layout struct {
	typ     types.Type
	members []member
}

// A member is a field that old output reads and writes.
type member struct {
	field *types.Var
	tag   reflect.StructTag
	key   string
	// guard is the condition under which it is written, or "" if it always is.
	guard string
}

// A typeResolver gives the type that an expression in old output names, or nil.
type typeResolver func(ast.Expr) types.Type

// resolverFor resolves names in a file that was parsed apart from its package.
func resolverFor(file *source.File, pkg *types.Package) typeResolver {
	return func(e ast.Expr) types.Type {
		if star, ok := e.(*ast.StarExpr); ok {
			e = star.X
		}
		scope := pkg.Scope()
		if selector, ok := e.(*ast.SelectorExpr); ok {
			// The tools name every import.
			spec := slices.IndexFunc(file.Syntax.Imports, func(s *ast.ImportSpec) bool { return s.Name.String() == types.ExprString(selector.X) })
			imported := slices.IndexFunc(pkg.Imports(), func(p *types.Package) bool { return spec >= 0 && p.Path() == importPath(file.Syntax.Imports[spec]) })
			if imported < 0 {
				return nil
			}
			scope, e = pkg.Imports()[imported].Scope(), selector.Sel
		}
		if name, ok := scope.Lookup(types.ExprString(e)).(*types.TypeName); ok {
			return name.Type()
		}
		return nil
	}
}

// readLayouts returns the named structs that a tool's output has code for.
func readLayouts(t *tool, file *source.File, pkg *types.Package) []layout {
	resolve := resolverFor(file, pkg)
	var layouts []layout
	guards := map[types.Type]map[*types.Var]string{}
	for fn := range functions(file) {
		switch params := fn.Type.Params.List; {
		case t == easyjson && fn.Recv == nil && len(params) == 2:
			if typ := resolve(params[1].Type); !isStruct(typ) {
				continue
			} else if _, decodes := params[1].Type.(*ast.StarExpr); decodes {
				layouts = append(layouts, layout{typ, readMembers(fn, "out", typ)})
			} else {
				guards[typ] = easyjsonGuards(fn, typ)
			}
		case t == codecgen && fn.Recv != nil:
			if typ := resolve(fn.Recv.List[0].Type); !isStruct(typ) {
				continue
			} else if fn.Name.Name == "codecDecodeSelfFromMap" {
				layouts = append(layouts, layout{typ, readMembers(fn, "x", typ)})
			} else if fn.Name.Name == t.encode {
				guards[typ] = codecgenGuards(fn, typ)
			}
		}
	}
	for _, l := range layouts {
		for i := range l.members {
			l.members[i].guard = guards[l.typ][l.members[i].field]
		}
	}
	return layouts
}

// readMembers reads a decoder's switch on keys, which has had one shape in all releases of both tools.
func readMembers(decoder *ast.FuncDecl, variable string, typ types.Type) (members []member) {
	for clause := range nodes[*ast.CaseClause](decoder) {
		if len(clause.List) != 1 {
			continue
		}
		key, isKey := stringValue(clause.List[0])
		if !isKey {
			key = types.ExprString(clause.List[0]) // codecgen's numeric keys
		}
		// The longest selection leads past the checks for nil embedded pointers.
		var longest []string
		for names := range selections(clause, variable) {
			if len(names) > len(longest) {
				longest = names
			}
		}
		if field, tag := fieldAt(typ, longest); field != nil {
			members = append(members, member{field: field, tag: tag, key: key})
		}
	}
	return members
}

// fieldAt follows names from a struct through embedded fields, and returns the last field that it finds.
func fieldAt(typ types.Type, names []string) (field *types.Var, tag reflect.StructTag) {
	for _, name := range names {
		var pkg *types.Package
		if named, ok := types.Unalias(pointee(typ)).(*types.Named); ok {
			pkg = named.Obj().Pkg()
		}
		found, index, _ := types.LookupFieldOrMethod(typ, true, pkg, name)
		if _, isField := found.(*types.Var); !isField {
			break
		}
		for _, i := range index {
			fields := structOf(pointee(typ))
			field, tag = fields.Field(i), reflect.StructTag(fields.Tag(i))
			typ = field.Type()
		}
		if !field.Embedded() {
			break
		}
	}
	return field, tag
}

var keyText = regexp.MustCompile(`^,?".*":$`)

// easyjsonGuards finds the if statements that hold a key.
func easyjsonGuards(encoder *ast.FuncDecl, typ types.Type) map[*types.Var]string {
	guards := map[*types.Var]string{}
	for _, statement := range encoder.Body.List {
		condition, ok := statement.(*ast.IfStmt)
		if !ok || !slices.ContainsFunc(slices.Collect(nodes[*ast.BasicLit](condition.Body)), isKeyText) {
			continue
		}
		for names := range selections(condition.Body, "in") {
			field, _ := fieldAt(typ, names[:1])
			guards[field] = types.ExprString(condition.Cond)
			break
		}
	}
	return guards
}

func isKeyText(literal *ast.BasicLit) bool {
	text, _ := stringValue(literal)
	return keyText.MatchString(text)
}

// codecgenGuards finds the fields that an encoder tests for its table of what to write.
func codecgenGuards(encoder *ast.FuncDecl, typ types.Type) map[*types.Var]string {
	guards := map[*types.Var]string{}
	for node := range ast.Preorder(encoder) {
		var table ast.Expr
		switch node := node.(type) {
		case *ast.ValueSpec:
			table = node.Names[0]
		case *ast.AssignStmt:
			table = node.Lhs[0]
		}
		if table != nil && strings.HasPrefix(types.ExprString(table), "yyq") {
			for names := range selections(node, "x") {
				field, _ := fieldAt(typ, names)
				guards[field] = "not empty"
			}
		}
	}
	return guards
}
