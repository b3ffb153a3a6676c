package facts

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/format/json/shape"
	"github.com/kiln/kiln/internal/model/about"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// directives are what those on a type, and on its aliases, say.
type directives struct {
	closed   bool
	forms    []about.Form
	accepted []string
}

func (p *Program) readDirectives(declared *types.TypeName, notes []source.Note) {
	t := p.Of(declared.Type())
	for _, note := range notes {
		if p.directives[t] == nil {
			p.directives[t] = new(directives)
		}
		var err error
		switch d := p.directives[t]; {
		case note.Verb == source.Accept:
			d.accepted = append(d.accepted, strings.Fields(note.Text)...)
		case note.Verb == source.Enum:
			d.closed, err = true, p.checkEnum(t)
		case d.forms != nil:
			err = fmt.Errorf("another directive describes %v already", t)
		default:
			d.forms, err = p.parseForms(declared, note.Text)
		}
		if err != nil {
			p.log.Errorf(p.Position(note.Pos), "//kiln:%s: %v", note.Verb, err)
		}
	}
}

// Accepted returns the changes that directives accept for a type.
func (p *Program) Accepted(t schema.Type) []string {
	if named, ok := typeinfo.Go(t).(*types.Named); ok && p.directives[t] == nil {
		t = p.Of(named.Origin())
	}
	if d := p.directives[t]; d != nil {
		return d.accepted
	}
	return nil
}

func (p *Program) checkEnum(t schema.Type) error {
	named, ok := typeinfo.Go(t).(*types.Named)
	if !ok || len(p.constantsOf(named, true)) == 0 {
		return fmt.Errorf("%v has no constants in its own package", t)
	}
	if method := p.Plan(schema.JSON, schema.Dialect{}).Root(t).Encode; method != schema.NoMethod {
		return fmt.Errorf(`only its method %v knows how the constants of %v are written; list them, as in //kiln:schema "red" | "green"`, method, t)
	}
	return nil
}

var formatOption = regexp.MustCompile(`\s+format=([\w.-]+)$`)

// parseForms reads alternatives such as: integer | "auto" | []Point. A format at the end is for the last of them.
func (p *Program) parseForms(declared *types.TypeName, text string) (forms []about.Form, err error) {
	t := p.Of(declared.Type())
	if n := p.Plan(schema.JSON, schema.Dialect{}).Root(t); n.Encode|n.Decode == schema.NoMethod && n.Kind != reflect.Interface {
		return nil, fmt.Errorf("%v has no marshal method, so its own declaration says what it looks like", t)
	}
	var format string
	if match := formatOption.FindStringSubmatch(text); match != nil {
		text, format = strings.TrimSuffix(text, match[0]), match[1]
	}
	expr, err := parser.ParseExpr(text)
	if err != nil {
		return nil, errors.New(`write JSON's types, constants or Go types, with bars between them, as in integer | "auto" | []Point`)
	}
	for _, alternative := range splitAtBars(expr) {
		form, err := p.parseForm(declared, text[alternative.Pos()-1:alternative.End()-1])
		if err != nil {
			return nil, err
		}
		forms = append(forms, form)
	}
	forms[len(forms)-1].Format = format
	return forms, nil
}

func splitAtBars(expr ast.Expr) []ast.Expr {
	if either, ok := expr.(*ast.BinaryExpr); ok && either.Op == token.OR {
		return slices.Concat(splitAtBars(either.X), splitAtBars(either.Y))
	}
	return []ast.Expr{expr}
}

func (p *Program) parseForm(declared *types.TypeName, text string) (about.Form, error) {
	if shape.IsWord(text) {
		return about.Form{Word: text}, nil
	}
	found, err := types.Eval(p.parser.Fset, declared.Pkg(), declared.Pos(), text)
	switch typeErr, _ := errors.AsType[types.Error](err); {
	case err != nil:
		return about.Form{}, errors.New(cmp.Or(typeErr.Msg, err.Error()))
	case found.Value != nil && valueOf(found.Value) != nil:
		return about.Form{Value: valueOf(found.Value)}, nil
	case !found.IsType():
		return about.Form{}, fmt.Errorf("%s is neither a type nor a constant", text)
	case p.leadsTo(p.Of(typeinfo.WithoutPointer(found.Type)), p.Of(declared.Type())):
		return about.Form{}, errors.New("a type cannot be described by itself")
	}
	return about.Form{Type: p.Of(found.Type)}, nil
}

// leadsTo reports whether one type is another, or the directives so far describe it as that.
func (p *Program) leadsTo(from, to schema.Type) bool {
	d := p.directives[from]
	return from == to || d != nil && slices.ContainsFunc(d.forms, func(f about.Form) bool { return f.Type != nil && p.leadsTo(schema.TargetOf(f.Type), to) })
}
