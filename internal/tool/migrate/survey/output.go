package survey

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/kiln/kiln/internal/tool/gen/report"
	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/migrate/legacy"
	"github.com/kiln/kiln/internal/tool/migrate/query"
)

// This file looks in old output for what people have edited or added, and what new output would do otherwise.

// checkOutputs gives a job to each output of a build that no line describes,
// and looks in the old files for what the new ones would not do.
func (s *pass) checkOutputs() {
	layouts := map[*legacy.Output][]legacy.Layout{}
	for _, o := range s.SortedOutputs() {
		i := slices.IndexFunc(s.packages, func(p *packages.Package) bool { return slices.Contains(p.GoFiles, o.Path) })
		if o.Build != s.build || len(o.Types) == 0 {
			continue
		}
		if i >= 0 { // the file exists, and is in the build
			layouts[o] = o.Old.Layouts(s.packages[i].Types)
			s.checkVocabulary(o, s.packages[i])
		}
		if o.Line == nil {
			if err := o.InferJob(layouts[o]); err != nil {
				s.Log.Errorf(report.Top(o.Path), "%v", err)
			}
		}
		o.Job.Tags = cmp.Or(s.build.Tags, o.Job.Tags)
	}
	// A layout may follow the flags of another output, so all jobs are settled first.
	for o, list := range layouts {
		for _, l := range list {
			s.compareLayout(o, l)
		}
	}
}

// compareLayout refuses a key that old output reads and the new would not. The proof
// would miss one that is never written, such as a former name that was added by hand.
func (s *pass) compareLayout(o *legacy.Output, l legacy.Layout) {
	// A struct with methods of its own follows their flags, wherever it is reached from.
	owner := o
	if other := s.outputOf(query.OwnMethod(l.Type, o.Tool.Encode)); other != nil && other.Job.Dir != "" {
		owner = other
	}
	style, name := legacy.Style{Tool: o.Tool, Dialect: owner.Job.Recipe.Dialect}, query.TypeText(l.Type)
	for _, m := range l.Members {
		switch key, kept := style.Key(m.Field, m.Tag); {
		case !kept:
			s.Log.Doubts.Errorf(s.Position(m.Field.Pos()), "in %s, %s of %s has the key %q, but would be left out", o.Old.Name(), m.Field.Name(), name, m.Key)
		case key != m.Key:
			s.Log.Doubts.Errorf(s.Position(m.Field.Pos()), "in %s, %s of %s has the key %q, but would get %q", o.Old.Name(), m.Field.Name(), name, m.Key, key)
		}
	}
}

// standardTwin gives the method of encoding/json for each of easyjson's.
var standardTwin = map[string]string{legacy.EasyJSON.Encode: "MarshalJSON", legacy.EasyJSON.Decode: "UnmarshalJSON"}

// ReportHandEdits refuses to overwrite functions that the tool cannot have written.
func (s *Survey) ReportHandEdits(o *legacy.Output) {
	for fn := range query.Functions(o.Old.File) {
		switch name := fn.Name.Name; {
		case o.Tool.OwnName.MatchString(name) || o.Tool.OwnName.MatchString(source.ReceiverName(fn)):
		case onlyCallsHelper(fn):
			s.Log.Warnf(s.Position(fn.Pos()), "%s, a generated method under another name, is dropped", name)
		default:
			s.Log.Errorf(s.Position(fn.Pos()), "%s did not write %s, and regenerating would lose it; move it to another file", o.Tool.Name, name)
		}
	}
}

// onlyCallsHelper reports whether a function has the body of one of easyjson's own methods.
func onlyCallsHelper(fn *ast.FuncDecl) bool {
	if len(fn.Body.List) != 1 {
		return false
	}
	statement, ok := fn.Body.List[0].(*ast.ExprStmt)
	return ok && strings.HasPrefix(types.ExprString(statement.X), legacy.EasyJSON.Name)
}

// checkOverrides refuses a hand-written easyjson method that calls its generated standard twin.
// The old twin passed it by, and the new one calls it, without end.
func (s *pass) checkOverrides(p *packages.Package) {
	for _, file := range s.sourcesOf(p) {
		for fn := range source.Nodes[*ast.FuncDecl](file) {
			method, ok := p.TypesInfo.Defs[fn.Name].(*types.Func)
			if !ok || fn.Recv == nil || standardTwin[method.Name()] == "" {
				continue
			}
			twin := query.OwnMethod(method.Signature().Recv().Type(), standardTwin[method.Name()])
			if s.outputOf(twin) == nil {
				continue
			}
			for name := range source.Nodes[*ast.Ident](fn) {
				if p.TypesInfo.Uses[name] == twin {
					s.Log.Errorf(s.Position(name.Pos()), "%s calls the generated %s of %s, which would now call it back; have it call that of another type with the same fields",
						method.Name(), twin.Name(), source.ReceiverName(fn))
				}
			}
		}
	}
}

var (
	// generatedCalls are the functions of the standard library that output calls.
	generatedCalls = map[*legacy.Tool][]string{
		legacy.EasyJSON: {"encoding/json.Marshal", "fmt.Errorf"},
		legacy.Codecgen: {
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
//
// The proof sees an edit that acts on every value, or on those that are zero, empty or nil, since it tries each field
// so. To act only on other values, code must compare them with something, cut them, or hand them to a function.
// No release of either generator does that but in a few fixed ways, so all else is an edit. Comparing the file with the
// generator's output would not do: output is often older than the library in go.mod.
func (s *pass) checkVocabulary(o *legacy.Output, p *packages.Package) {
	i := slices.IndexFunc(p.Syntax, func(file *ast.File) bool { return s.Position(file.Pos()).Filename == o.Path })
	if i < 0 {
		return
	}
	shown := map[string]bool{} // a script may have made one edit everywhere
	for _, decl := range p.Syntax[i].Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Name.Name == "init" { // codecgen's checks the library's version
			continue
		}
		if edit := s.findEdit(o.Tool, p.TypesInfo, decl); edit != nil && !shown[types.ExprString(edit)] {
			shown[types.ExprString(edit)] = true
			s.Log.Doubts.Errorf(s.Position(edit.Pos()), "%s does not write `%s` here, so this file was edited, and regenerating would lose that; move the edit into a hand-written method",
				o.Tool.Name, types.ExprString(edit))
		}
	}
}

func (s *pass) findEdit(t *legacy.Tool, info *types.Info, decl ast.Decl) ast.Expr {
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
	for name := range source.Nodes[*ast.Ident](e) {
		if _, isVariable := info.ObjectOf(name).(*types.Var); isVariable && !bookkeeping.MatchString(name.Name) {
			return true
		}
	}
	return false
}

// isGeneratedUse reports whether a tool's output may refer to an object.
func (s *pass) isGeneratedUse(t *legacy.Tool, object types.Object) bool {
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
	case legacy.ToolOwning(object.Pkg().Path()) != nil:
		return !legacy.EasyJSON.Owns(object.Pkg().Path()) || !slices.Contains(handLexing, object.Name())
	case isVariable && v.IsField():
		return true
	}
	return s.Outputs[s.Position(object.Pos()).Filename] != nil
}
