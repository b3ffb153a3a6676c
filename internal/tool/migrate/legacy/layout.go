package legacy

import (
	"go/ast"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/migrate/query"
)

// A Layout is what old output shows of one struct's wire form.
type Layout struct {
	Type    types.Type
	Members []member
}

// A member is a field that old output reads and writes.
type member struct {
	Field *types.Var
	Tag   reflect.StructTag
	Key   string
	// guard is the condition under which it is written, or "" if it always is.
	guard string
}

// resolve returns the type that an expression in the file names, or nil. The file was parsed apart from its package.
func (f *File) resolve(e ast.Expr, pkg *types.Package) types.Type {
	if star, ok := e.(*ast.StarExpr); ok {
		e = star.X
	}
	if selector, ok := e.(*ast.SelectorExpr); ok {
		// The tools name every import.
		imports := f.Syntax.Imports
		spec := slices.IndexFunc(imports, func(s *ast.ImportSpec) bool { return s.Name.String() == types.ExprString(selector.X) })
		imported := slices.IndexFunc(pkg.Imports(), func(p *types.Package) bool { return spec >= 0 && p.Path() == query.ImportPath(imports[spec]) })
		if imported < 0 {
			return nil
		}
		return f.resolve(selector.Sel, pkg.Imports()[imported])
	}
	if name, ok := pkg.Scope().Lookup(types.ExprString(e)).(*types.TypeName); ok {
		return name.Type()
	}
	return nil
}

// Layouts returns the named structs of a package that the file has code for.
func (f *File) Layouts(pkg *types.Package) (layouts []Layout) {
	guards := map[types.Type]map[*types.Var]string{}
	for fn := range query.Functions(f.File) {
		// easyjson writes a pair of functions for each struct, and codecgen writes methods.
		var subject ast.Expr
		if params := fn.Type.Params.List; f.Tool == EasyJSON && fn.Recv == nil && len(params) == 2 {
			subject = params[1].Type
		} else if f.Tool == Codecgen && fn.Recv != nil {
			subject = fn.Recv.List[0].Type
		} else {
			continue
		}
		_, isPointer := subject.(*ast.StarExpr)
		switch typ := f.resolve(subject, pkg); {
		case !query.IsStruct(typ):
		case f.Tool == EasyJSON && isPointer:
			layouts = append(layouts, Layout{typ, readMembers(fn, "out", typ)})
		case f.Tool == EasyJSON:
			guards[typ] = easyjsonGuards(fn, typ)
		case fn.Name.Name == "codecDecodeSelfFromMap":
			layouts = append(layouts, Layout{typ, readMembers(fn, "x", typ)})
		case fn.Name.Name == Codecgen.Encode:
			guards[typ] = codecgenGuards(fn, typ)
		}
	}
	for _, l := range layouts {
		for i := range l.Members {
			l.Members[i].guard = guards[l.Type][l.Members[i].Field]
		}
	}
	return layouts
}

// readMembers reads a decoder's switch on keys, which has had one shape in all releases of both tools.
func readMembers(decoder *ast.FuncDecl, variable string, typ types.Type) (members []member) {
	for clause := range source.Nodes[*ast.CaseClause](decoder) {
		if len(clause.List) != 1 {
			continue
		}
		key, isKey := query.StringValue(clause.List[0])
		if !isKey {
			key = types.ExprString(clause.List[0]) // codecgen's numeric keys
		}
		// The longest selection leads past the checks for nil embedded pointers.
		var longest []string
		for names := range query.Selections(clause, variable) {
			if len(names) > len(longest) {
				longest = names
			}
		}
		if field, tag := fieldAt(typ, longest); field != nil {
			members = append(members, member{Field: field, Tag: tag, Key: key})
		}
	}
	return members
}

// fieldAt follows names from a struct through embedded fields, and returns the last field that it finds.
func fieldAt(typ types.Type, names []string) (field *types.Var, tag reflect.StructTag) {
	for _, name := range names {
		var pkg *types.Package
		if named := query.NamedOf(typ); named != nil {
			pkg = named.Obj().Pkg()
		}
		found, index, _ := types.LookupFieldOrMethod(typ, true, pkg, name)
		if _, isField := found.(*types.Var); !isField {
			break
		}
		for _, i := range index {
			fields := query.StructOf(query.Pointee(typ))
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
		if !ok || !slices.ContainsFunc(slices.Collect(source.Nodes[*ast.BasicLit](condition.Body)), isKeyText) {
			continue
		}
		for names := range query.Selections(condition.Body, "in") {
			field, _ := fieldAt(typ, names[:1])
			guards[field] = types.ExprString(condition.Cond)
			break
		}
	}
	return guards
}

func isKeyText(literal *ast.BasicLit) bool {
	text, _ := query.StringValue(literal)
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
			for names := range query.Selections(node, "x") {
				field, _ := fieldAt(typ, names)
				guards[field] = "not empty"
			}
		}
	}
	return guards
}
