package shape

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/model/about"
)

// This file spells a Document as JSON Schema 2020-12, by itself or as the components of OpenAPI 3.1.

// JSONSchema returns a schema whose root is the document's only type, or else one that has just definitions.
func (d *Document) JSONSchema() []byte {
	s := speller{prefix: "#/$defs/"}
	top := object{{"$schema", "https://json-schema.org/draft/2020-12/schema"}}
	definitions := d.Definitions
	if len(d.Roots) == 1 {
		root := d.Roots[0]
		if inner := root.Definition; inner != nil {
			// A root that takes null is another set than its definition, which then stays for those that refer to it.
			if !root.Null || inner.uses == 1 {
				s.root = inner
				definitions = slices.DeleteFunc(slices.Clone(definitions), func(other *Definition) bool { return other == inner })
			}
			shape := inner.Shape
			shape.Null = shape.Null || root.Null
			top = slices.Concat(top, object{{"title", inner.Name}}, s.annotated(inner.Comment, shape, nil))
		} else {
			top = append(top, s.annotated(about.Comment{}, root, nil)...)
		}
	}
	if len(definitions) > 0 {
		top.add("$defs", s.definitions(definitions))
	}
	return top.indented()
}

// OpenAPI returns a description that has no paths, and a component for each definition.
func (d *Document) OpenAPI(title string) []byte {
	s := speller{prefix: "#/components/schemas/", openAPI: true}
	return object{
		{"openapi", "3.1.0"},
		{"info", object{{"title", title}, {"version", "0.0.0"}}},
		{"components", object{{"schemas", s.definitions(d.Definitions)}}},
	}.indented()
}

type speller struct {
	prefix  string
	root    *Definition
	openAPI bool
}

func (s speller) definitions(list []*Definition) (o object) {
	for _, d := range list {
		o.add(d.Name, s.annotated(d.Comment, d.Shape, nil))
	}
	return o
}

// Description joins a comment with what a shape adds to it in words.
func Description(comment about.Comment, shape Shape) string {
	paragraphs := []string{comment.Text, shape.Note}
	// The strings speak for themselves, unless they have comments.
	if slices.ContainsFunc(shape.Known, func(c about.Constant) bool { return c.Text != "" || shape.Kind != String }) {
		var lines []string
		for _, c := range shape.Known {
			meaning := strings.Join(strings.Fields(c.Text), " ")
			if !strings.Contains(meaning, c.Name) && (shape.Kind != String || meaning == "") {
				meaning = strings.TrimSuffix(c.Name+". "+meaning, ". ")
			}
			lines = append(lines, "- "+Literal(c.Value)+": "+meaning)
		}
		paragraphs = append(paragraphs, strings.Join(lines, "\n"))
	}
	return strings.Join(slices.DeleteFunc(paragraphs, func(text string) bool { return text == "" }), "\n\n")
}

func (s speller) annotated(comment about.Comment, shape Shape, defaultValue any) (o object) {
	if text := Description(comment, shape); text != "" {
		o.add("description", text)
	}
	if comment.Deprecated {
		o.add("deprecated", true)
	}
	o = append(o, s.keywords(shape)...)
	if defaultValue != nil {
		o.add("default", defaultValue)
	}
	return o
}

func (s speller) schema(shape Shape) object { return s.annotated(about.Comment{}, shape, nil) }

var typeNames = map[Kind]string{Boolean: "boolean", Integer: "integer", Number: "number", String: "string", Array: "array", Object: "object"}

func (s speller) keywords(shape Shape) object {
	null := object{{"type", "null"}}
	switch shape.Kind {
	case Any:
		return object{}
	case Never:
		if shape.Null {
			return null
		}
		return object{{"not", object{}}}
	case Either:
		options := s.each(shape.Options)
		if shape.Null {
			options = append(options, null)
		}
		return object{{"anyOf", options}}
	case Reference, Union:
		if shape.Null && !shape.Definition.takesNull() {
			shape.Null = false
			return object{{"anyOf", []any{s.keywords(shape), null}}}
		}
		if shape.Kind == Union {
			return s.union(shape)
		}
		return object{{"$ref", s.reference(shape.Definition)}}
	}
	o := object{{"type", typeNames[shape.Kind]}}
	if shape.Null {
		o[0].value = []any{typeNames[shape.Kind], "null"}
	}
	s.addBounds(&o, shape)
	switch shape.Kind {
	case Array:
		o.add("items", s.schema(*shape.Elem))
		if shape.Sized {
			o = append(o, object{{"minItems", shape.Length}, {"maxItems", shape.Length}}...)
		}
	case Object:
		s.addMembers(&o, shape)
	}
	return o
}

// takesNull reports whether a reference to d, which may be nil, needs nothing more to admit null.
func (d *Definition) takesNull() bool { return d != nil && (d.Null || d.Kind == Any) }

func (s speller) each(shapes []Shape) (list []any) {
	for _, shape := range shapes {
		list = append(list, s.schema(shape))
	}
	return list
}

func (s speller) reference(d *Definition) string {
	if d == s.root {
		return "#"
	}
	return s.prefix + d.Name
}

func (s speller) union(shape Shape) object {
	o := object{{"oneOf", s.each(shape.Options)}}
	if s.openAPI && shape.Names != nil {
		var mapping object
		for i, name := range shape.Names {
			mapping.add(name, s.reference(shape.Options[i].Definition))
		}
		o.add("discriminator", object{{"propertyName", shape.Key}, {"mapping", mapping}})
	}
	return o
}

// openAPIFormats has the names by which generators choose a type, by its greatest value.
var openAPIFormats = map[string]string{"2147483647": "int32", "9223372036854775807": "int64", "3.4028235e38": "float"}

func (s speller) addBounds(o *object, shape Shape) {
	addText := func(key, text string) {
		if text != "" {
			o.add(key, text)
		}
	}
	addText("format", shape.Format)
	if s.openAPI && shape.Format == "" {
		addText("format", openAPIFormats[shape.Max])
	}
	addText("contentEncoding", shape.Encoding)
	addText("pattern", shape.Pattern)
	if shape.Kind == String && shape.Sized {
		*o = append(*o, object{{"minLength", shape.Length}, {"maxLength", shape.Length}}...)
	}
	if shape.Max != "" {
		*o = append(*o, object{{"minimum", json.Number(shape.Min)}, {"maximum", json.Number(shape.Max)}}...)
	}
	switch {
	case shape.Values != nil && shape.Null:
		o.add("enum", append(slices.Clip(shape.Values), nil))
	case len(shape.Values) == 1:
		o.add("const", shape.Values[0])
	case shape.Values != nil:
		o.add("enum", shape.Values)
	case shape.Excluded != nil:
		o.add("not", object{{"enum", shape.Excluded}})
	case shape.Known != nil:
		var examples []any
		for _, c := range shape.Known {
			examples = append(examples, c.Value)
		}
		o.add("examples", examples)
	}
}

func (s speller) addMembers(o *object, shape Shape) {
	var properties object
	var required, choices []any
	for _, m := range shape.Members {
		properties.add(m.Key, s.annotated(m.Comment, m.Shape, m.Default))
		switch {
		case m.Required && m.Aliases != nil:
			var options []any
			for _, key := range slices.Concat([]string{m.Key}, m.Aliases) {
				options = append(options, object{{"required", []any{key}}})
			}
			choices = append(choices, object{{"anyOf", options}})
		case m.Required:
			required = append(required, m.Key)
		}
	}
	if properties != nil {
		o.add("properties", properties)
	}
	if required != nil {
		o.add("required", required)
	}
	if choices != nil {
		o.add("allOf", choices)
	}
	if shape.Keys != nil {
		o.add("propertyNames", s.keywords(*shape.Keys))
	}
	switch {
	case shape.Elem != nil && shape.Elem.Kind == Any:
		o.add("additionalProperties", true)
	case shape.Elem != nil:
		o.add("additionalProperties", s.schema(*shape.Elem))
	case !shape.Open:
		o.add("additionalProperties", false)
	}
}
