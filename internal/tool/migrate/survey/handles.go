package survey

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

	"github.com/kiln/kiln/internal/tool/migrate/legacy"
	"github.com/kiln/kiln/internal/tool/migrate/proof"
	"github.com/kiln/kiln/internal/tool/migrate/query"
)

// This file reads from the source which of go-codec's Handles a module uses, and with which options.

// HandleTypes are the names of go-codec's formats.
var HandleTypes = []string{"BincHandle", "CborHandle", "JsonHandle", "MsgpackHandle", "SimpleHandle"}

// A handleVariable is what the source says of the Handles in one variable, field or literal.
type handleVariable struct {
	typ string // one of HandleTypes, or BasicHandle
	at  token.Position
}

// handleOptions holds the values that each option of each variable is given, as source. "" stands for none.
type handleOptions map[handleVariable]map[string][]string

// Handles returns the formats for the proof: each variable with the first value of each option, and with the last.
func (s *Survey) Handles() []proof.Handle {
	var all []proof.Handle
	formats := map[string]bool{}
	for v := range s.options {
		formats[v.typ] = true
	}
	for v, values := range s.options {
		var first, last []string
		for _, name := range slices.Sorted(maps.Keys(values)) {
			list := values[name]
			first = appendSetting(first, name, list[0])
			last = appendSetting(last, name, list[len(list)-1])
		}
		for _, typ := range HandleTypes {
			if v.typ == typ || v.typ == "BasicHandle" && formats[typ] {
				all = append(all, proof.Handle{Type: typ, Settings: first}, proof.Handle{Type: typ, Settings: last})
			}
		}
	}
	if len(all) > 0 {
		slices.SortFunc(all, func(a, b proof.Handle) int { return cmp.Compare(a.String(), b.String()) })
		return slices.CompactFunc(all, func(a, b proof.Handle) bool { return a.String() == b.String() })
	}
	// The module is a library, whose users choose the format.
	all = []proof.Handle{{Type: "MsgpackHandle", Settings: []string{"WriteExt = true"}}}
	for _, typ := range HandleTypes {
		all = append(all, proof.Handle{Type: typ})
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
	*pass
	info *types.Info
	// owners holds the variable or field that each value is stored in.
	owners map[ast.Expr]ast.Expr
}

func (s *pass) readHandles(p *packages.Package) {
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
				r.owners[query.WithoutAddress(node.Values[i])] = name
			}
		}
	case *ast.KeyValueExpr:
		r.owners[query.WithoutAddress(node.Value)] = node.Key
	case *ast.AssignStmt:
		for i := 0; len(node.Lhs) == len(node.Rhs) && i < len(node.Lhs); i++ {
			r.owners[query.WithoutAddress(node.Rhs[i])] = node.Lhs[i]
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
		case legacy.Codecgen.Declares(callee) && strings.HasSuffix(callee.Name(), "Ext"):
			r.Unread = append(r.Unread, r.Position(node.Pos()))
		}
	}
	return true
}

// declare records a variable or field that is a Handle itself, and not a pointer to one.
func (r handleReader) declare(name *ast.Ident) {
	if v, ok := r.variable(name); ok && query.Pointee(r.info.TypeOf(name)) == r.info.TypeOf(name) {
		r.optionsOf(v)
	}
}

// variable returns where the value of e is kept, if that is a Handle.
func (r handleReader) variable(e ast.Expr) (handleVariable, bool) {
	name := legacy.Codecgen.LibraryType(r.info.TypeOf(e))
	if name == nil || !slices.Contains(HandleTypes, name.Name()) && name.Name() != "BasicHandle" {
		return handleVariable{}, false
	}
	place := ast.Unparen(cmp.Or(r.owners[e], e))
	at := place.Pos()
	if v := query.VariableOf(r.info, place); v != nil {
		at = v.Pos()
	}
	return handleVariable{name.Name(), r.Position(at)}, true
}

func (r handleReader) optionsOf(v handleVariable) map[string][]string {
	if r.options[v] == nil {
		r.options[v] = map[string][]string{}
	}
	return r.options[v]
}

func (r handleReader) readAssignment(target, value ast.Expr, conditional bool) {
	option, ok := target.(*ast.SelectorExpr)
	if !ok || !legacy.Codecgen.Declares(r.info.Uses[option.Sel]) {
		return
	}
	// The outermost Handle counts, as in h.BasicHandle.EncodeOptions.Canonical.
	var v handleVariable
	for selector := option; selector != nil; selector, _ = selector.X.(*ast.SelectorExpr) {
		if holder, ok := r.variable(selector.X); ok {
			v = holder
		}
	}
	for _, name := range HandleTypes {
		if embedded, _, _ := types.LookupFieldOrMethod(r.info.TypeOf(option.X), true, nil, name); embedded != nil {
			v = handleVariable{name, r.Position(embedded.Pos())}
		}
	}
	if v.typ != "" {
		r.set(v, option.Sel, value, conditional)
	}
}

// set records an option's value. If that is a literal of several options, option may be nil.
func (r handleReader) set(v handleVariable, option *ast.Ident, value ast.Expr, conditional bool) {
	options := r.optionsOf(v)
	if literal, ok := value.(*ast.CompositeLit); ok && legacy.Codecgen.LibraryType(r.info.TypeOf(literal)) != nil {
		for _, element := range literal.Elts {
			if pair, keyed := element.(*ast.KeyValueExpr); keyed {
				r.set(v, pair.Key.(*ast.Ident), pair.Value, conditional)
			}
		}
		return
	}
	text := r.spell(value)
	if basic, ok := query.Underlying(r.info.TypeOf(value)).(*types.Basic); text == "" && ok && basic.Info()&types.IsBoolean != 0 {
		text, conditional = "true", true // known only at run time, so both values are tried
	}
	if text == "" {
		r.Unread = append(r.Unread, r.Position(value.Pos()))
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
	case callee.FullName() == legacy.Codecgen.Library+".NewTypeInfos":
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

// LiveHandles returns the variables of a package whose Handles the proof can take as they
// are, with the settings that could not be read. It returns none if there are no such settings.
func (s *Survey) LiveHandles(pkg *types.Package, withTests bool) (names []string) {
	if len(s.Unread) == 0 {
		return nil
	}
	for _, name := range pkg.Scope().Names() {
		v, ok := pkg.Scope().Lookup(name).(*types.Var)
		if !ok || !withTests && strings.HasSuffix(s.Position(v.Pos()).Filename, "_test.go") {
			continue
		}
		if typ := legacy.Codecgen.LibraryType(v.Type()); typ != nil && (typ.Name() == "Handle" || slices.Contains(HandleTypes, typ.Name())) {
			names = append(names, name)
		}
	}
	return names
}
