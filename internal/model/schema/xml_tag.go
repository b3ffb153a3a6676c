package schema

import (
	"fmt"
	"slices"
	"strings"
)

// XMLMode says which part of an element a field stands for. Generated code names these values.
type XMLMode uint8

// The modes.
const (
	XMLElement XMLMode = iota
	XMLAttr
	XMLCharData
	XMLCDATA
	XMLInner
	XMLComment
	XMLAny
	XMLAnyAttr
)

// IsAttr reports whether a field of the mode is written into the start tag.
func (m XMLMode) IsAttr() bool { return m == XMLAttr || m == XMLAnyAttr }

// IsElement reports whether a field of the mode is written as child elements.
func (m XMLMode) IsElement() bool { return m == XMLElement || m == XMLAny }

// IsText reports whether a field of the mode is the element's character data.
func (m XMLMode) IsText() bool { return m == XMLCharData || m == XMLCDATA }

// xmlModes has each valid set of mode options, sorted.
var xmlModes = map[string]XMLMode{
	"": XMLElement, "attr": XMLAttr, "chardata": XMLCharData, "cdata": XMLCDATA,
	"innerxml": XMLInner, "comment": XMLComment, "any": XMLAny, "any,attr": XMLAnyAttr,
}

// An XMLField is the Layout of every field of an XML plan.
type XMLField struct {
	Mode        XMLMode
	Space, Name string
	// Parents are the elements around it, outermost first: a and b in "a>b>c".
	Parents []string
	// OmitEmpty is the option of the xml tag, which also leaves out the empty items of a slice.
	OmitEmpty bool
	// Regular says that the code of the field's node serves its mode. Other fields
	// are left to reflection, since encoding/xml has different rules for each mode.
	Regular bool
}

// Describe implements [Layout].
func (x *XMLField) Describe() string {
	return fmt.Sprintf("%d %q %q %q %t %t", x.Mode, x.Space, x.Name, x.Parents, x.OmitEmpty, x.Regular)
}

// XML returns the layout of a field of an XML plan.
func (f *Field) XML() *XMLField { return f.Layout.(*XMLField) }

// An XMLTagError is a tag that encoding/xml refuses.
type XMLTagError struct {
	Field   Step
	Message string
	// If two tags conflict, Rival is the earlier field and Struct the one in which they meet.
	Rival  *Step
	Struct Type
}

const xmlNameField = "XMLName"

// xmlTag returns the first of the format's tags that a field has.
func (p *Plan) xmlTag(f StructField) string {
	_, text := p.formatTag(f.Tag)
	return text
}

// splitXMLTag reads "space name,options". The Name is still the whole path.
func (p *Plan) splitXMLTag(step Step) (x XMLField, err *XMLTagError) {
	text := p.xmlTag(step.StructField)
	rest := text
	if space, after, found := strings.Cut(text, " "); found {
		x.Space, rest = space, after
	}
	words := strings.Split(rest, ",")
	x.Name, x.OmitEmpty = words[0], slices.Contains(words[1:], "omitempty")
	modes := slices.DeleteFunc(words[1:], func(word string) bool { return xmlModes[word] == XMLElement })
	slices.Sort(modes)

	var known bool
	x.Mode, known = xmlModes[strings.Join(slices.Compact(modes), ",")]
	switch {
	case !known,
		x.Mode != XMLElement && step.Name == xmlNameField,
		x.Mode != XMLElement && x.Mode != XMLAttr && x.Name != "",
		x.OmitEmpty && !x.Mode.IsElement() && !x.Mode.IsAttr():
		return x, refuseXMLTag(step, "invalid tag in field %s of type %v: %q", step.Name, step.Owner, text)
	case x.Space != "" && x.Name == "":
		return x, refuseXMLTag(step, "namespace without name in field %s of type %v: %q", step.Name, step.Owner, text)
	}
	return x, nil
}

func refuseXMLTag(step Step, format string, args ...any) *XMLTagError {
	return &XMLTagError{Field: step, Message: "xml: " + fmt.Sprintf(format, args...)}
}

// readXMLTag is splitXMLTag with the name filled in and parted from its parents.
func (p *Plan) readXMLTag(step Step, naming Naming) (*XMLField, *XMLTagError) {
	x, err := p.splitXMLTag(step)
	if err != nil {
		return nil, err
	}
	declared := p.declaredXMLName(step.Type)
	if x.Name == "" {
		if x.Space, x.Name = declared.Space, declared.Name; x.Name == "" {
			x.Name = naming.Apply(step.Name)
		}
		return &x, nil
	}

	chain, path := x.Name, strings.Split(x.Name, ">")
	if path[0] == "" {
		path[0] = naming.Apply(step.Name)
	}
	switch x.Parents, x.Name = path[:len(path)-1], path[len(path)-1]; {
	case x.Name == "":
		return nil, refuseXMLTag(step, "trailing '>' in field %s of type %v", step.Name, step.Owner)
	case x.Mode != XMLElement && len(x.Parents) > 0:
		_, options, _ := strings.Cut(p.xmlTag(step.StructField), ",")
		return nil, refuseXMLTag(step, "%s chain not valid with %s flag", chain, options)
	case x.Mode == XMLElement && declared.Name != "" && declared.Name != x.Name:
		return nil, refuseXMLTag(step, "name %q in tag of %v.%s conflicts with name %q in %v.XMLName", x.Name, step.Owner, step.Name, declared.Name, step.Type)
	}
	return &x, nil
}

// declaredXMLName returns the valid tag of the XMLName field that a struct, behind any pointers, declares itself.
func (p *Plan) declaredXMLName(t Type) XMLField {
	if IsOpt(t) {
		t = t.Field(0).Type
	}
	for f := range FieldsOf(descend(t, isPointer)) {
		if f.Name == xmlNameField {
			if x, err := p.splitXMLTag(f); err == nil {
				return x
			}
		}
	}
	return XMLField{}
}
