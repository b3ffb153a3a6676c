package migrate

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/kiln/kiln/internal/tool/gen/source"
)

// This file deals with output that people have edited, or added methods to.

// standardTwin gives the method of encoding/json for each of easyjson's.
var standardTwin = map[string]string{easyjson.encode: "MarshalJSON", easyjson.decode: "UnmarshalJSON"}

// reportHandEdits refuses to overwrite functions that the tool cannot have written.
func (r *run) reportHandEdits(o *output) {
	for fn := range functions(o.old) {
		switch name := fn.Name.Name; {
		case o.tool.ownName.MatchString(name) || o.tool.ownName.MatchString(source.ReceiverName(fn)):
		case onlyCallsHelper(fn):
			r.warnf(r.position(fn.Pos()), "%s, a generated method under another name, is dropped", name)
		default:
			r.log.Errorf(r.position(fn.Pos()), "%s did not write %s, and regenerating would lose it; move it to another file", o.tool.name, name)
		}
	}
}

// onlyCallsHelper reports whether a function has the body of one of easyjson's own methods.
func onlyCallsHelper(fn *ast.FuncDecl) bool {
	if len(fn.Body.List) != 1 {
		return false
	}
	statement, ok := fn.Body.List[0].(*ast.ExprStmt)
	return ok && strings.HasPrefix(types.ExprString(statement.X), easyjson.name)
}

// checkOverrides refuses a hand-written easyjson method that calls its generated standard twin.
// The old twin passed it by, and the new one calls it, without end.
func (s *survey) checkOverrides(p *packages.Package) {
	for _, file := range s.sourcesOf(p) {
		for fn := range nodes[*ast.FuncDecl](file) {
			method, ok := p.TypesInfo.Defs[fn.Name].(*types.Func)
			if !ok || fn.Recv == nil || standardTwin[method.Name()] == "" {
				continue
			}
			twin := ownMethod(method.Signature().Recv().Type(), standardTwin[method.Name()])
			if s.outputOf(twin) == nil {
				continue
			}
			for name := range nodes[*ast.Ident](fn) {
				if p.TypesInfo.Uses[name] == twin {
					s.log.Errorf(s.position(name.Pos()), "%s calls the generated %s of %s, which would now call it back; have it call that of another type with the same fields",
						method.Name(), twin.Name(), source.ReceiverName(fn))
				}
			}
		}
	}
}

// reportLostMethods refuses a migrated package that lacks a method of its old output.
// It might well compile, and then be encoded by reflection.
func (s *scratch) reportLostMethods(b build, p *packages.Package) {
	for _, o := range s.outputs {
		if o.old == nil || o.build != b || s.staged(o.dir()) != p.Dir {
			continue
		}
		for fn := range functions(o.old) {
			name, owner := fn.Name.Name, p.Types.Scope().Lookup(source.ReceiverName(fn))
			encodes := slices.Contains([]string{o.tool.encode, o.tool.decode, "MarshalJSON", "UnmarshalJSON"}, name)
			if encodes && owner != nil && o.old.Package() == p.Name && ownMethod(owner.Type(), name) == nil {
				s.log.Errorf(s.position(fn.Pos()), "kiln %s would not generate this %s for %s", o.tool.name, name, owner.Name())
			}
		}
	}
}
