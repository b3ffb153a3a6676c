package migrate

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// This file finds edits within the functions of old output.
//
// The proof sees an edit that acts on every value, or on those that are zero, empty or nil, since it tries each field
// so. To act only on other values, code must compare them with something, cut them, or hand them to a function.
// No release of either generator does that but in a few fixed ways, so all else is an edit. Comparing the file with the
// generator's output would not do: output is often older than the library in go.mod.

var (
	// generatedCalls are the functions of the standard library that output calls.
	generatedCalls = map[*tool][]string{
		easyjson: {"encoding/json.Marshal", "fmt.Errorf"},
		codecgen: {
			"errors.New", "fmt.Errorf", "reflect.TypeOf", "sort.Sort", "time.NewTimer",
			"strconv.AppendFloat", "strconv.AppendInt", "strconv.AppendUint", "strconv.ParseFloat", "strconv.ParseInt", "strconv.ParseUint",
		},
	}
	generatedBuiltins = []string{"append", "cap", "complex", "copy", "len", "make", "new", "panic"}
	// calledMethods are those that output calls on the user's types.
	calledMethods = regexp.MustCompile(`^((M|Unm)arshal(JSON|EasyJSON|Text|Binary|Unknowns?)|Is(Defined|Zero|CodecEmpty)|Codec..codeSelf)$`)
	// handLexing is what easyjson exports only for methods that are written by hand.
	handLexing = []string{"AddNonFatalError", "CurrentToken", "FetchToken", "GetNonFatalErrors", "UseMultipleErrors"}
	// bookkeeping matches the variables in which output keeps counts, keys and flags, and not the user's data.
	bookkeeping = regexp.MustCompile(`^(prefix|key|l|z|codecSelfer\w+|yy([^vm]|m\d)\w*|i\d*)$`)
	// easyIndex matches easyjson's variables, of which those on the left of < are indexes.
	easyIndex = regexp.MustCompile(`^v\d+$`)
)

// checkVocabulary doubts the first thing in each declaration of an output that its tool never writes.
func (s *survey) checkVocabulary(o *output, p *packages.Package) {
	i := slices.IndexFunc(p.Syntax, func(file *ast.File) bool { return s.position(file.Pos()).Filename == o.path })
	if i < 0 {
		return
	}
	shown := map[string]bool{} // a script may have made one edit everywhere
	for _, decl := range p.Syntax[i].Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Name.Name == "init" { // codecgen's checks the library's version
			continue
		}
		if edit := s.findEdit(o.tool, p.TypesInfo, decl); edit != nil && !shown[types.ExprString(edit)] {
			shown[types.ExprString(edit)] = true
			s.doubtf(s.position(edit.Pos()), "%s does not write `%s` here, so this file was edited, and regenerating would lose that; move the edit into a hand-written method",
				o.tool.name, types.ExprString(edit))
		}
	}
}

func (s *survey) findEdit(t *tool, info *types.Info, decl ast.Decl) ast.Expr {
	// Zero is what output compares the user's data with.
	isValue := func(e ast.Expr) bool { return e != nil && isNonZero(info.Types[e].Value) }
	for node := range ast.Preorder(decl) {
		switch node := node.(type) {
		case *ast.Ident:
			if !s.isGeneratedUse(t, info.Uses[node]) {
				return node
			}
		case *ast.BinaryExpr:
			isIndex := node.Op == token.LSS && easyIndex.MatchString(types.ExprString(node.X))
			isOption := types.ExprString(node.X) == "out.Flags"
			if !isIndex && !isOption && (isValue(node.X) && holdsData(info, node.Y) || isValue(node.Y) && holdsData(info, node.X)) {
				return node
			}
		case *ast.SliceExpr:
			if holdsData(info, node.X) && (node.Low != nil && holdsData(info, node.Low) || isValue(node.Low) || isValue(node.High)) {
				return node
			}
		case *ast.IndexExpr:
			if holdsData(info, node.X) && info.Types[node.Index].Value != nil {
				return node
			}
		case *ast.SwitchStmt:
			if node.Tag != nil && holdsData(info, node.Tag) {
				return node.Tag
			}
		case *ast.CaseClause:
			if len(node.List) > 1 {
				return node.List[1]
			}
		case *ast.AssignStmt:
			if i := slices.IndexFunc(node.Rhs, isValue); i >= 0 && holdsData(info, node.Lhs[i]) {
				return node.Rhs[i]
			}
		case *ast.ValueSpec:
			if i := slices.IndexFunc(node.Values, isValue); i >= 0 && holdsData(info, node.Names[i]) {
				return node.Values[i]
			}
		}
	}
	return nil
}

func isNonZero(v constant.Value) bool {
	switch {
	case v == nil || v.Kind() == constant.Bool:
		return false
	case v.Kind() == constant.String:
		return constant.StringVal(v) != ""
	}
	return constant.Sign(v) != 0
}

// holdsData reports whether an expression may depend on what is being encoded or decoded.
func holdsData(info *types.Info, e ast.Expr) bool {
	if call, ok := e.(*ast.CallExpr); ok && strings.HasSuffix(types.ExprString(call.Fun), ".ContainerType") {
		return false
	}
	for name := range nodes[*ast.Ident](e) {
		if _, isVariable := info.ObjectOf(name).(*types.Var); isVariable && !bookkeeping.MatchString(name.Name) {
			return true
		}
	}
	return false
}

// isGeneratedUse reports whether a tool's output may refer to an object.
func (s *survey) isGeneratedUse(t *tool, object types.Object) bool {
	switch object := object.(type) {
	case nil, *types.TypeName, *types.PkgName, *types.Nil, *types.Label:
		return true
	case *types.Builtin:
		return slices.Contains(generatedBuiltins, object.Name())
	case *types.Func:
		if slices.Contains(generatedCalls[t], object.FullName()) || object.Signature().Recv() != nil && calledMethods.MatchString(object.Name()) {
			return true
		}
	}
	switch v, isVariable := object.(*types.Var); {
	case object.Pkg() == nil: // true, false
		return true
	case toolOwning(object.Pkg().Path()) != nil:
		return !easyjson.owns(object.Pkg().Path()) || !slices.Contains(handLexing, object.Name())
	case isVariable && v.IsField():
		return true
	}
	return s.outputs[s.position(object.Pos()).Filename] != nil
}
