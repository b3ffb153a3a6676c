package migrate

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/packages"
)

// reportHeirs points out the structs that get generated methods only by embedding.
// The old libraries saw nothing of them but the embedded value.
func (s *survey) reportHeirs(p *packages.Package) {
	for _, file := range s.sourcesOf(p) {
		named := map[ast.Expr]types.Object{}
		for spec := range nodes[*ast.TypeSpec](file) {
			named[spec.Type] = p.TypesInfo.Defs[spec.Name]
		}
		for literal := range nodes[*ast.StructType](file) {
			typ, name := p.TypesInfo.TypeOf(literal), "this struct"
			if object := named[literal]; object != nil {
				typ, name = object.Type(), object.Name()
			}
			for _, t := range tools {
				method := methodOf(typ, t.encode)
				if s.outputOf(method) == nil || ownMethod(typ, t.encode) != nil || structOf(typ).NumFields() == 1 {
					continue
				}
				from := types.TypeString(pointee(method.Signature().Recv().Type()), types.RelativeTo(p.Types))
				rest := ""
				if marshalJSON := methodOf(typ, "MarshalJSON"); s.outputOf(marshalJSON) != nil {
					rest = ", but encoding/json still does not"
				}
				s.warnf(s.position(literal.Pos()), "%s inherits the generated %s of %s, which dropped its other fields; Kiln reads and writes them%s", name, t.encode, from, rest)
			}
		}
	}
}
