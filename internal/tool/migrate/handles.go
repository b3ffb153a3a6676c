package migrate

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

// This file reads from the source which of go-codec's Handles a module uses, and with which options.

var handleTypes = []string{"BincHandle", "CborHandle", "JsonHandle", "MsgpackHandle", "SimpleHandle"}

// A handle is a format with its options, as the proof makes it.
type handle struct {
	Type string
	// Settings are statements, such as "WriteExt = true".
	Settings []string
}

func (h handle) String() string {
	return h.Type + "{" + strings.ReplaceAll(strings.Join(h.Settings, ", "), " = ", ": ") + "}"
}

// A handleVariable is what the source says of the Handles in one variable, field or literal.
type handleVariable struct {
	typ string // one of handleTypes, or BasicHandle
	at  token.Position
}

// handleOptions holds the values that each option of each variable is given, as source. "" stands for none.
type handleOptions map[handleVariable]map[string][]string

// handles returns each variable with the first value of each option, and with the last.
func (options handleOptions) handles() []handle {
	byName := map[string]handle{}
	formats := map[string]bool{}
	for v := range options {
		formats[v.typ] = true
	}
	for v, values := range options {
		var first, last []string
		for _, name := range slices.Sorted(maps.Keys(values)) {
			list := values[name]
			first, last = appendSetting(first, name, list[0]), appendSetting(last, name, list[len(list)-1])
		}
		for _, typ := range handleTypes {
			if v.typ == typ || v.typ == "BasicHandle" && formats[typ] {
				byName[handle{typ, first}.String()], byName[handle{typ, last}.String()] = handle{typ, first}, handle{typ, last}
			}
		}
	}
	if len(byName) > 0 {
		return sortedValues(byName)
	}
	// The module is a library, whose users choose the format.
	all := []handle{{"MsgpackHandle", []string{"WriteExt = true"}}}
	for _, typ := range handleTypes {
		all = append(all, handle{Type: typ})
	}
	return all
}

func appendSetting(settings []string, name, value string) []string {
	if value == "" || value == "false" {
		return settings
	}
	return append(settings, name+" = "+value)
}

// A handleReader reads one package.
type handleReader struct {
	*survey
	info *types.Info
	// owners holds the variable or field that each value is stored in.
	owners map[ast.Expr]ast.Expr
}

func (s *survey) readHandles(p *packages.Package) {
	r := handleReader{s, p.TypesInfo, map[ast.Expr]ast.Expr{}}
	for _, file := range s.sourcesOf(p) {
		ast.PreorderStack(file, nil, func(node ast.Node, outer []ast.Node) bool {
			return r.read(node, slices.ContainsFunc(outer, isBranch))
		})
	}
}

func isBranch(node ast.Node) bool {
	switch node.(type) {
	case *ast.IfStmt, *ast.CaseClause:
		return true
	}
	return false
}

// read reports whether the node's children are still to be read.
func (r handleReader) read(node ast.Node, conditional bool) bool {
	switch node := node.(type) {
	case *ast.Field:
		for _, name := range node.Names {
			r.declare(name)
		}
		if embedded, ok := node.Type.(*ast.SelectorExpr); ok && len(node.Names) == 0 {
			r.declare(embedded.Sel)
		}
	case *ast.ValueSpec:
		for i, name := range node.Names {
			r.declare(name)
			if len(node.Values) == len(node.Names) {
				r.owners[withoutAddress(node.Values[i])] = name
			}
		}
	case *ast.KeyValueExpr:
		r.owners[withoutAddress(node.Value)] = node.Key
	case *ast.AssignStmt:
		for i := 0; len(node.Lhs) == len(node.Rhs) && i < len(node.Lhs); i++ {
			r.owners[withoutAddress(node.Rhs[i])] = node.Lhs[i]
			r.readAssignment(node.Lhs[i], node.Rhs[i], conditional)
		}
	case *ast.CompositeLit:
		if v, ok := r.variable(node); ok {
			r.set(v, nil, node, false)
			return false
		}
	case *ast.CallExpr:
		switch callee := typeutil.Callee(r.info, node); {
		case callee == types.Universe.Lookup("new"):
			if v, ok := r.variable(node); ok {
				r.optionsOf(v)
			}
		case callee != nil && callee.Pkg() != nil && codecgen.owns(callee.Pkg().Path()) && strings.HasSuffix(callee.Name(), "Ext"):
			r.unread = append(r.unread, r.position(node.Pos()))
		}
	}
	return true
}

func withoutAddress(e ast.Expr) ast.Expr {
	if address, ok := e.(*ast.UnaryExpr); ok {
		return address.X
	}
	return e
}

// declare records a variable or field that is a Handle itself, and not a pointer to one.
func (r handleReader) declare(name *ast.Ident) {
	if v, ok := r.variable(name); ok && pointee(r.info.TypeOf(name)) == r.info.TypeOf(name) {
		r.optionsOf(v)
	}
}

// variable returns where the value of e is kept, if that is a Handle.
func (r handleReader) variable(e ast.Expr) (handleVariable, bool) {
	name := libraryType(codecgen, r.info.TypeOf(e))
	if name == nil || !slices.Contains(handleTypes, name.Name()) && name.Name() != "BasicHandle" {
		return handleVariable{}, false
	}
	place := ast.Unparen(cmp.Or(r.owners[e], e))
	if selector, ok := place.(*ast.SelectorExpr); ok {
		place = selector.Sel
	}
	at := place.Pos()
	if name, ok := place.(*ast.Ident); ok {
		if object, ok := r.info.ObjectOf(name).(*types.Var); ok {
			at = object.Pos()
		}
	}
	return handleVariable{name.Name(), r.position(at)}, true
}

func (r handleReader) optionsOf(v handleVariable) map[string][]string {
	if r.handles[v] == nil {
		r.handles[v] = map[string][]string{}
	}
	return r.handles[v]
}

func (r handleReader) readAssignment(target, value ast.Expr, conditional bool) {
	option, ok := target.(*ast.SelectorExpr)
	if !ok {
		return
	}
	if field := r.info.Uses[option.Sel]; field == nil || field.Pkg() == nil || !codecgen.owns(field.Pkg().Path()) {
		return
	}
	// The outermost Handle counts, as in h.BasicHandle.EncodeOptions.Canonical.
	var v handleVariable
	for selector := option; selector != nil; selector, _ = selector.X.(*ast.SelectorExpr) {
		if holder, ok := r.variable(selector.X); ok {
			v = holder
		}
	}
	for _, name := range handleTypes {
		if embedded, _, _ := types.LookupFieldOrMethod(r.info.TypeOf(option.X), true, nil, name); embedded != nil {
			v = handleVariable{name, r.position(embedded.Pos())}
		}
	}
	if v.typ != "" {
		r.set(v, option.Sel, value, conditional)
	}
}

// set records an option's value. If that is a literal of several options, option may be nil.
func (r handleReader) set(v handleVariable, option *ast.Ident, value ast.Expr, conditional bool) {
	options := r.optionsOf(v)
	if literal, ok := value.(*ast.CompositeLit); ok && libraryType(codecgen, r.info.TypeOf(literal)) != nil {
		for _, element := range literal.Elts {
			if pair, keyed := element.(*ast.KeyValueExpr); keyed {
				r.set(v, pair.Key.(*ast.Ident), pair.Value, conditional)
			}
		}
		return
	}
	text := r.spell(value)
	if basic, ok := underlying(r.info.TypeOf(value)).(*types.Basic); text == "" && ok && basic.Info()&types.IsBoolean != 0 {
		text, conditional = "true", true
	}
	if text == "" {
		r.unread = append(r.unread, r.position(value.Pos()))
		return
	}
	if conditional && options[option.Name] == nil {
		options[option.Name] = []string{""}
	}
	options[option.Name] = append(options[option.Name], text)
}

// spell returns source for an option's value that needs nothing of the module, or "".
func (r handleReader) spell(value ast.Expr) string {
	if known := r.info.Types[value].Value; known != nil {
		return known.ExactString()
	}
	call, ok := value.(*ast.CallExpr)
	if !ok {
		return ""
	}
	callee, ok := typeutil.Callee(r.info, call).(*types.Func)
	switch {
	case !ok:
	case callee.FullName() == "reflect.TypeOf":
		return spellReflectType(r.info.TypeOf(call.Args[0]))
	case callee.FullName() == "reflect.TypeFor":
		if instance, ok := call.Fun.(*ast.IndexExpr); ok {
			return spellReflectType(r.info.TypeOf(instance.Index))
		}
	case callee.FullName() == codecgen.library+".NewTypeInfos":
		if list, ok := call.Args[0].(*ast.CompositeLit); ok {
			var keys []string
			for _, key := range list.Elts {
				keys = append(keys, r.spell(key))
			}
			if !slices.Contains(keys, "") {
				return fmt.Sprintf("codec.NewTypeInfos([]string{%s})", strings.Join(keys, ", "))
			}
		}
	}
	return ""
}

func spellReflectType(t types.Type) string {
	if t == nil || strings.Contains(t.String(), ".") {
		return ""
	}
	return fmt.Sprintf("reflect.TypeFor[%s]()", t)
}

// handleVariables returns the names of a package's variables that hold a Handle.
func handleVariables(pkg *types.Package) (names []string) {
	for _, name := range pkg.Scope().Names() {
		if v, ok := pkg.Scope().Lookup(name).(*types.Var); ok {
			if typ := libraryType(codecgen, v.Type()); typ != nil && (typ.Name() == "Handle" || slices.Contains(handleTypes, typ.Name())) {
				names = append(names, name)
			}
		}
	}
	return names
}
