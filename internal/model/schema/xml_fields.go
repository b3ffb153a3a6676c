package schema

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// An xmlScope is the members of one struct, with those of the structs that it embeds.
type xmlScope struct {
	members []xmlMember
	// name is the tag of the XMLName field, and nameIndex its index in the struct that declares it.
	name      *XMLField
	nameIndex int
	unknown   []Step
}

type xmlMember struct {
	Field
	tag fieldTag
}

func (p *Plan) planXMLStruct(n *Node, x *XMLNode) {
	s, err := p.readXMLScope(n, []Type{n.Type}, structOptions{naming: p.dialect.Naming, omitEmpty: p.dialect.OmitEmpty})
	x.Invalid = err
	if err != nil {
		return
	}
	if s.name != nil {
		x.HasXMLName, x.Space, x.Name = true, s.name.Space, s.name.Name
		x.Holder = xmlNameHolder(n.Type, s.nameIndex)
	}
	x.Unknown = s.unknown
	for _, m := range s.members {
		f := m.Field
		if n.Sealed {
			f.Node = p.node(f.Declared().Type, asSealed, Style{})
		} else {
			n.report(f.Declared(), p.planValue(&f, m.tag)...)
		}
		layout := f.XML()
		layout.OmitEmpty = layout.OmitEmpty && f.OmitEmpty
		if layout.Regular = isRegularXML(layout.Mode, f.Node); !layout.Regular && f.Node.Style.Format != "" {
			n.report(f.Declared(), fmt.Sprintf("kiln tag: format cannot apply to a %v in this part of an XML element", f.Node.Type))
		}
		n.Fields = append(n.Fields, f)
	}
	for i := range n.Fields {
		n.planXMLAliases(&n.Fields[i], s.members[i].tag.aliases)
	}
}

// planXMLAliases makes each alias a whole path, as a key is. One without parents of its own has those of the field.
func (n *Node) planXMLAliases(f *Field, aliases []string) {
	x := f.XML()
	if x.Mode != XMLElement && x.Mode != XMLAttr {
		return // it has no name here, and the tag is for other formats
	}
	paths := slices.Clone(aliases)
	for i, alias := range aliases {
		if !strings.Contains(alias, ">") {
			paths[i] = strings.Join(append(slices.Clip(x.Parents), alias), ">")
		}
	}
	n.addAliases(f, paths, func(other *Field) bool { return other.XML().Mode == x.Mode })
}

// xmlNameHolder looks up an inherited XMLName's index in the outer struct, as encoding/xml does.
func xmlNameHolder(t Type, index int) *Step {
	if index < t.NumField() {
		if f := t.Field(index); f.Exported && (isXMLType(f.Type, "Name") || f.Type.Kind() == reflect.Interface) {
			return &Step{t, index, f}
		}
	}
	return nil
}

func isRegularXML(mode XMLMode, n *Node) bool {
	switch {
	case mode.IsElement():
		return true
	case mode == XMLInner || mode == XMLComment:
		return n.Style.Format == "" && (IsPlainBytes(n.Type) || n.Kind == reflect.String && n.Type.PkgPath() == "")
	case mode.IsAttr() && n.Kind == reflect.Slice && n.XML().Pointer == NoMethod && !isBytes(n.Type):
		// An Elem that is still being planned leads back to a struct, and so is no text.
		return n.Elem != nil && holdsXMLText(n.Elem)
	}
	return holdsXMLText(n)
}

// readXMLScope reads the last of a chain of embedded structs.
func (p *Plan) readXMLScope(n *Node, chain []Type, defaults structOptions) (s xmlScope, err *XMLTagError) {
	t := chain[len(chain)-1]
	p.readStructOptions(n, t, &defaults)
	for i := 0; i < t.NumField() && err == nil; i++ {
		step := Step{t, i, t.Field(i)}
		if !step.Exported && !step.Embedded || p.xmlTag(step.StructField) == "-" {
			continue
		}
		var tag fieldTag
		n.report(step, readOwnTag(step.Tag, &tag, fieldOptionTable)...)
		switch target := TargetOf(step.Type); {
		case tag.unknown && step.Type.Kind() == reflect.Map:
			s.unknown = []Step{step}
		case tag.unknown:
			n.report(step, "kiln tag: unknown is for a plain map with string keys")
		case step.embedsStruct():
			if tag.needsMember() {
				n.report(step, "kiln tag: in XML an embedded struct is no member of its own; tag its fields")
			}
			if !slices.Contains(chain, target) && !isXMLType(target, "Name") {
				err = p.embedXML(n, &s, step, append(chain, target), defaults)
			}
		case step.Name == xmlNameField:
			var name XMLField
			name, err = p.splitXMLTag(step)
			s.name, s.nameIndex = &name, i
		default:
			err = p.addXMLField(&s, step, tag, defaults)
		}
	}
	return s, err
}

func (p *Plan) embedXML(n *Node, s *xmlScope, step Step, chain []Type, defaults structOptions) *XMLTagError {
	inner, err := p.readXMLScope(n, chain, defaults)
	if s.name == nil {
		s.name, s.nameIndex = inner.name, inner.nameIndex
	}
	if s.unknown == nil && inner.unknown != nil {
		s.unknown = append([]Step{step}, inner.unknown...)
	}
	for i := 0; i < len(inner.members) && err == nil; i++ {
		m := inner.members[i]
		m.Path = append([]Step{step}, m.Path...)
		err = p.addXMLMember(s, m)
	}
	return err
}

func (p *Plan) addXMLField(s *xmlScope, step Step, tag fieldTag, defaults structOptions) *XMLTagError {
	x, err := p.readXMLTag(step, defaults.naming)
	if err != nil {
		return err
	}
	mayOmit := step.Exported && (x.Mode.IsElement() || x.Mode.IsAttr())
	return p.addXMLMember(s, xmlMember{tag: tag, Field: Field{
		Key:       strings.Join(x.path(), ">"),
		Path:      []Step{step},
		OmitEmpty: x.OmitEmpty || mayOmit && (tag.omitEmpty || defaults.omitEmpty),
		OmitZero:  mayOmit && (tag.omitZero || defaults.omitZero),
		Required:  tag.required && step.Exported,
		Layout:    x,
	}})
}

// addXMLMember lets the shallower of two conflicting fields win. A tie is an error.
func (p *Plan) addXMLMember(s *xmlScope, m xmlMember) *XMLTagError {
	conflicts := func(other xmlMember) bool { return m.XML().conflictsWith(other.XML()) }
	if slices.ContainsFunc(s.members, func(other xmlMember) bool { return len(other.Path) < len(m.Path) && conflicts(other) }) {
		return nil
	}
	for _, other := range s.members {
		if len(other.Path) == len(m.Path) && conflicts(other) {
			first, second, owner := other.Declared(), m.Declared(), m.Path[0].Owner
			return &XMLTagError{Field: second, Rival: &first, Struct: owner, Message: fmt.Sprintf(
				"%v field %q with tag %q conflicts with field %q with tag %q",
				owner, first.Name, p.xmlTag(first.StructField), second.Name, p.xmlTag(second.StructField))}
		}
	}
	s.members = append(slices.DeleteFunc(s.members, conflicts), m)
	return nil
}

func (x *XMLField) path() []string { return append(slices.Clip(x.Parents), x.Name) }

// conflictsWith reports whether two fields have the same path, or one's path leads through the other's.
func (x *XMLField) conflictsWith(y *XMLField) bool {
	common := min(len(x.Parents), len(y.Parents)) + 1
	sameSpace := x.Space == y.Space || len(x.Parents) != len(y.Parents) && (x.Space == "" || y.Space == "")
	return x.Mode == y.Mode && sameSpace && slices.Equal(x.path()[:common], y.path()[:common])
}

// An XMLRoute says where a child element of some name goes. The first that matches counts.
type XMLRoute struct {
	Name string
	// Space is the namespace that it must be in, or empty for any.
	Space string
	// Field takes the element. If it is nil, the element is a parent, and Inner has the routes of its children.
	Field *Field
	Inner []XMLRoute
}

// XMLRoutes returns the routes of the children of a struct's element.
func (n *Node) XMLRoutes() []XMLRoute { return n.xmlRoutes(nil) }

// xmlPaths yields the path of each field, and after all those the former ones.
func (n *Node) xmlPaths(yield func(*Field, []string) bool) {
	for i := range n.Fields {
		if f := &n.Fields[i]; !yield(f, f.XML().path()) {
			return
		}
	}
	for i := range n.Fields {
		for _, alias := range n.Fields[i].Aliases {
			if !yield(&n.Fields[i], strings.Split(alias, ">")) {
				return
			}
		}
	}
}

func (n *Node) xmlRoutes(parents []string) (routes []XMLRoute) {
	for f, path := range n.xmlPaths {
		if !f.XML().Mode.IsElement() || len(path) <= len(parents) || !slices.Equal(path[:len(parents)], parents) {
			continue
		}
		r := XMLRoute{Name: path[len(parents)], Space: f.XML().Space}
		hides := func(earlier XMLRoute) bool {
			return earlier.Name == r.Name && (earlier.Space == "" || earlier.Space == r.Space)
		}
		if slices.ContainsFunc(routes, hides) {
			continue
		}
		if len(path) == len(parents)+1 {
			r.Field = f
		} else {
			r.Inner = n.xmlRoutes(path[:len(parents)+1])
		}
		routes = append(routes, r)
	}
	return routes
}

// FirstXML returns the first field that has one of some modes, or nil. No later one is decoded.
func (n *Node) FirstXML(modes ...XMLMode) *Field {
	for i := range n.Fields {
		if slices.Contains(modes, n.Fields[i].XML().Mode) {
			return &n.Fields[i]
		}
	}
	return nil
}
