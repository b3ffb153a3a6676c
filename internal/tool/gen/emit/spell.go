package emit

import (
	"fmt"
	"go/types"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// Spell returns a node's type as the output writes it, and imports what that needs.
func (o *Output) Spell(n *schema.Node) string { return o.spellType(typeinfo.Go(n.Type)) }

func (o *Output) spellType(t types.Type) string {
	s := speller{Output: o, imports: true}
	return s.typ(t)
}

// WhyUnnameable returns why the output cannot write a node's type, or "".
func (o *Output) WhyUnnameable(n *schema.Node) string { return o.whyUnnameable(typeinfo.Go(n.Type)) }

func (o *Output) whyUnnameable(t types.Type) string {
	s := speller{Output: o}
	s.typ(t)
	return s.obstacle
}

// A speller writes one type, and remembers the first part that it could not.
type speller struct {
	*Output
	imports  bool // false for a dry run
	obstacle string
}

func (s *speller) fail(format string, args ...any) string {
	if s.obstacle == "" {
		s.obstacle = fmt.Sprintf(format, args...)
	}
	return "_"
}

// typ writes the type itself where it can, and else an alias by which it was reached.
func (s *speller) typ(t types.Type) string {
	view := s.universe.Of(t)
	if alias := stableAlias(view); alias != nil {
		return s.named(alias, nil)
	}
	_, isLiteral := view.Go.(*types.Struct)
	if len(view.Aliases) == 0 {
		return s.unaliased(view.Go)
	}
	dry := speller{Output: s.Output}
	dry.unaliased(view.Go)
	if dry.obstacle != "" || isLiteral {
		for _, alias := range view.Aliases {
			if alias.TypeArgs().Len() == 0 && s.whyHidden(alias.Obj()) == "" && s.Portable(alias.Obj()) {
				return s.named(alias.Obj(), nil)
			}
		}
	}
	return s.unaliased(view.Go)
}

// stableAlias returns the name in encoding/json of a type that Go 1.27 has moved
// to a package below it. With that name, output is the same under every release.
func stableAlias(view *typeinfo.Type) *types.TypeName {
	for _, alias := range view.Aliases {
		if pkg := alias.Obj().Pkg(); pkg != nil && pkg.Path() == "encoding/json" && strings.HasPrefix(view.PkgPath(), "encoding/json/") {
			return alias.Obj()
		}
	}
	return nil
}

func (s *speller) unaliased(t types.Type) string {
	switch t := t.(type) {
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			return s.fail("generated code does not import unsafe")
		}
		return t.Name()
	case *types.Named:
		return s.named(t.Obj(), t.TypeArgs())
	case *types.Pointer:
		return "*" + s.typ(t.Elem())
	case *types.Slice:
		return "[]" + s.typ(t.Elem())
	case *types.Array:
		return "[" + strconv.FormatInt(t.Len(), 10) + "]" + s.typ(t.Elem())
	case *types.Map:
		return "map[" + s.typ(t.Key()) + "]" + s.typ(t.Elem())
	case *types.Chan:
		arrows := map[types.ChanDir]string{types.SendRecv: "chan", types.SendOnly: "chan<-", types.RecvOnly: "<-chan"}
		return arrows[t.Dir()] + " (" + s.typ(t.Elem()) + ")"
	case *types.Signature:
		return "func" + s.signature(t)
	case *types.Struct:
		return s.structLiteral(t)
	case *types.Interface:
		return s.interfaceLiteral(t)
	}
	return s.fail("%v is no concrete type", t)
}

func (s *speller) named(name *types.TypeName, arguments *types.TypeList) string {
	if name.Pkg() == nil {
		return name.Name()
	}
	if why := s.whyHidden(name); why != "" {
		return s.fail("%s", why)
	}
	var spelt []string
	for argument := range arguments.Types() {
		spelt = append(spelt, s.typ(argument))
	}
	brackets := ""
	if spelt != nil {
		brackets = "[" + strings.Join(spelt, ", ") + "]"
	}
	switch hidden := s.isLocal(name) && s.isReserved(name.Name()); {
	case hidden && s.imports:
		return s.aliasOf(name.Name(), brackets)
	case hidden:
		return "_" // like the alias, this is not the name of a field that embeds the type
	case !s.isLocal(name) && s.imports:
		return s.Import(name.Pkg().Path(), name.Pkg().Name()) + "." + name.Name() + brackets
	}
	return name.Name() + brackets
}

func (o *Output) isLocal(object types.Object) bool {
	return object.Pkg() == nil || object.Pkg().Path() == o.Package.Path()
}

func (o *Output) canSelect(object types.Object) bool { return object.Exported() || o.isLocal(object) }

func (o *Output) whyHidden(name *types.TypeName) string {
	switch {
	case name.Pkg() == nil:
		return "it is predeclared" // any, which is written as an empty interface
	case name.Parent() != nil && name.Parent() != name.Pkg().Scope():
		return name.Name() + " is declared inside a function"
	case !o.canSelect(name):
		return name.Pkg().Name() + "." + name.Name() + " is not exported"
	case !o.isLocal(name) && !o.Importable(name.Pkg()):
		return "package " + name.Pkg().Path() + " cannot be imported here"
	}
	return ""
}

func (s *speller) structLiteral(t *types.Struct) string {
	var fields []string
	for n := range t.NumFields() {
		f := t.Field(n)
		if !s.canSelect(f) {
			return s.fail("a struct literal of package %s has the unexported field %s", f.Pkg().Name(), f.Name())
		}
		text := s.typ(f.Type())
		if !f.Embedded() {
			text = f.Name() + " " + text
		} else if embeddedName(text) != f.Name() {
			return s.fail("a struct literal embeds a type by its alias %s", f.Name())
		}
		if tag := t.Tag(n); tag != "" && strconv.CanBackquote(tag) {
			text += " `" + tag + "`"
		} else if tag != "" {
			text += " " + strconv.Quote(tag)
		}
		fields = append(fields, text)
	}
	return "struct{" + strings.Join(fields, "; ") + "}"
}

// embeddedName returns the name of the field that embeds a type so spelt.
func embeddedName(spelt string) string {
	spelt, _, _ = strings.Cut(strings.TrimPrefix(spelt, "*"), "[")
	return spelt[strings.LastIndex(spelt, ".")+1:]
}

func (s *speller) interfaceLiteral(t *types.Interface) string {
	if t.NumMethods() == 0 {
		return s.Any()
	}
	var methods []string
	for m := range t.Methods() {
		if !s.canSelect(m) {
			return s.fail("an interface literal of package %s has the unexported method %s", m.Pkg().Name(), m.Name())
		}
		methods = append(methods, m.Name()+s.signature(m.Signature()))
	}
	return "interface{" + strings.Join(methods, "; ") + "}"
}

func (s *speller) signature(t *types.Signature) string {
	tuple := func(vars *types.Tuple, variadic bool) string {
		var spelt []string
		for n := range vars.Len() {
			if t := vars.At(n).Type(); variadic && n == vars.Len()-1 {
				spelt = append(spelt, "..."+s.typ(t.(*types.Slice).Elem()))
			} else {
				spelt = append(spelt, s.typ(t))
			}
		}
		return "(" + strings.Join(spelt, ", ") + ")"
	}
	return tuple(t.Params(), t.Variadic()) + " " + tuple(t.Results(), false)
}

// stem returns words for a type, to build the names of its functions from.
func (o *Output) stem(t types.Type) string {
	if alias := stableAlias(o.universe.Of(t)); alias != nil {
		return alias.Name()
	}
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		text := Title(t.Obj().Name())
		for argument := range t.TypeArgs().Types() {
			text += "Of" + o.stem(argument)
		}
		return text
	case *types.Basic:
		return Title(t.Name())
	case *types.Pointer:
		return o.stem(t.Elem()) + "Ptr"
	case *types.Slice:
		return o.stem(t.Elem()) + "Slice"
	case *types.Array:
		return o.stem(t.Elem()) + "Array"
	case *types.Map:
		return o.stem(t.Elem()) + "By" + o.stem(t.Key())
	case *types.Struct:
		if t.NumFields() > 0 { // which tells most literals apart, so that a new one does not renumber the others
			return "StructWith" + Title(t.Field(0).Name())
		}
		return "Struct"
	}
	return "Any"
}
