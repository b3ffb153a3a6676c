package facts

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/model/about"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// This file finds comments and constants.

// A place finds a declaration within its file. Export data has lines, but no columns.
type place struct {
	line int
	name string
}

// Type implements [about.Source].
func (p *Program) Type(t schema.Type) about.Type {
	known, ok := p.types[t]
	if named, isNamed := typeinfo.Go(t).(*types.Named); isNamed && !ok {
		known = p.describe(t, named)
		p.types[t] = known
	}
	return known
}

func (p *Program) describe(t schema.Type, named *types.Named) about.Type {
	known := about.Type{Comment: p.commentOf(named.Obj())}
	for _, s := range p.Subjects {
		if alias, ok := s.Type.(*types.Alias); ok && alias.TypeArgs().Len() == 0 && known.Name == "" && p.Of(alias) == t {
			known.Name, known.Comment = about.Identifier(alias.Obj().Name()), cmp.Or(p.commentOf(alias.Obj()), known.Comment)
		}
	}
	if d := cmp.Or(p.directives[t], p.directives[p.Of(named.Origin())]); d != nil {
		known.Closed, known.Forms = d.closed, d.forms
	}
	known.Constants = p.constantsOf(named, known.Closed)
	for _, c := range p.declaredConstants(named) {
		if known.Values == nil {
			known.Values = map[string]any{}
		}
		if c.Exported() || !counter.MatchString(c.Name()) {
			known.Values[c.Name()] = valueOf(c.Val())
		}
	}
	return known
}

// Field implements [about.Source].
func (p *Program) Field(f schema.Step) about.Comment { return p.commentOf(typeinfo.Var(f)) }

func (p *Program) commentOf(declared types.Object) about.Comment {
	file := p.FileOf(declared)
	if file == nil {
		return about.Comment{}
	}
	if p.comments[file] == nil {
		p.comments[file] = p.commentsIn(file.Syntax)
	}
	return p.comments[file][p.placeOf(declared.Pos(), declared.Name())]
}

func (p *Program) placeOf(pos token.Pos, name string) place {
	return place{p.parser.Fset.Position(pos).Line, name}
}

func (p *Program) commentsIn(file *ast.File) map[place]about.Comment {
	comments := map[place]about.Comment{}
	add := func(names []*ast.Ident, groups ...*ast.CommentGroup) {
		var comment about.Comment
		for _, group := range groups {
			comment = cmp.Or(comment, parseComment(group.Text()))
		}
		for _, name := range names {
			comments[p.placeOf(name.Pos(), name.Name)] = comment
		}
	}
	for decl := range source.Nodes[*ast.GenDecl](file) {
		var shared *ast.CommentGroup
		if !decl.Lparen.IsValid() {
			shared = decl.Doc
		}
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				add([]*ast.Ident{spec.Name}, spec.Doc, shared, spec.Comment)
			case *ast.ValueSpec:
				add(spec.Names, spec.Doc, shared, spec.Comment)
			}
		}
	}
	for field := range source.Nodes[*ast.Field](file) {
		names := field.Names
		if names == nil { // an embedded field has one of these
			names = slices.Collect(source.Nodes[*ast.Ident](field.Type))
		}
		add(names, field.Doc, field.Comment)
	}
	return comments
}

var (
	// marker matches the lines by which Kubernetes' generators are steered, such as +optional.
	marker      = regexp.MustCompile(`(?m)^\+[a-zA-Z]\S*(=.*)?\n`)
	deprecation = regexp.MustCompile(`(?ms)^Deprecated:\s*(.*?)(\n\n|\z)`)
)

func parseComment(text string) about.Comment {
	c := about.Comment{Text: strings.TrimSpace(marker.ReplaceAllString(text, ""))}
	if match := deprecation.FindStringSubmatch(c.Text); match != nil {
		c.Deprecated, c.Deprecation = true, match[1]
	}
	return c
}

// counter matches the names of the constants that people put at the end of a list to count it.
var counter = regexp.MustCompile(`^_?(num|max|end|last)([A-Z_]|$)|(Count|Max|End|Last|Len|Sentinel)$`)

// constantsOf returns one constant for each value. Unexported ones are not for other programs, so they count only for a closed type.
func (p *Program) constantsOf(t *types.Named, closed bool) (constants []about.Constant) {
	seen := map[any]bool{nil: true}
	for _, c := range p.declaredConstants(t) {
		if value := valueOf(c.Val()); !seen[value] && (c.Exported() || closed && !counter.MatchString(c.Name())) {
			seen[value] = true
			constants = append(constants, about.Constant{Name: c.Name(), Value: value, Comment: p.commentOf(c)})
		}
	}
	return constants
}

// declaredConstants returns those that a type's own package has, in the order of the source.
func (p *Program) declaredConstants(t *types.Named) (declared []*types.Const) {
	pkg := t.Obj().Pkg()
	if _, isBasic := t.Underlying().(*types.Basic); !isBasic || pkg == nil {
		return nil
	}
	p.universe.Complete(pkg)
	for _, name := range pkg.Scope().Names() {
		if c, ok := pkg.Scope().Lookup(name).(*types.Const); ok && types.Identical(c.Type(), t) {
			declared = append(declared, c)
		}
	}
	slices.SortStableFunc(declared, func(a, b *types.Const) int {
		x, y := p.Position(a.Pos()), p.Position(b.Pos())
		return cmp.Or(cmp.Compare(x.Filename, y.Filename), cmp.Compare(x.Line, y.Line))
	})
	return declared
}

// valueOf returns nil for a constant that JSON cannot spell.
func valueOf(v constant.Value) any {
	switch v.Kind() {
	case constant.Bool, constant.String:
		return constant.Val(v)
	case constant.Int:
		if signed, ok := constant.Int64Val(v); ok {
			return signed
		} else if unsigned, ok := constant.Uint64Val(v); ok {
			return unsigned
		}
	case constant.Float:
		if number, _ := constant.Float64Val(v); !math.IsInf(number, 0) {
			return number
		}
	}
	return nil
}
