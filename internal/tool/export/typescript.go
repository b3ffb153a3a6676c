package export

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/format/json/shape"
	"github.com/kiln/kiln/internal/model/about"
)

// This file spells shapes as TypeScript. It names no global type, so a definition may have any name.

// longestTuple is the length up to which a fixed array is spelled element by element.
const longestTuple = 16

func typeScript(document *shape.Document) []byte {
	var out strings.Builder
	out.WriteString(banner)
	for _, d := range document.Definitions {
		out.WriteString("\n" + docComment(d.Comment, d.Shape, nil, ""))
		if d.Kind == shape.Object && !d.Null {
			fmt.Fprintf(&out, "export interface %s %s\n", d.Name, objectType(d.Shape, "", true))
		} else {
			fmt.Fprintf(&out, "export type %s = %s;\n", d.Name, typeOf(d.Shape, ""))
		}
	}
	return []byte(out.String())
}

// tagStart finds what would be read as a tag, such as @internal or @ts-ignore.
var tagStart = regexp.MustCompile(`(^|[\s{*/])@`)

func docComment(comment about.Comment, s shape.Shape, defaultValue any, indent string) string {
	escape := func(text string) string {
		return strings.ReplaceAll(tagStart.ReplaceAllString(text, `$1\@`), "*/", `*\/`)
	}
	if comment.Deprecated {
		before, after, _ := strings.Cut(comment.Text, "Deprecated:")
		comment.Text = strings.TrimSpace(before + strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(after), comment.Deprecation), "\n\n"))
	}
	text := escape(shape.Description(comment, s))
	if defaultValue != nil {
		text += "\n@defaultValue " + escape(shape.Literal(defaultValue))
	}
	if comment.Deprecated {
		text += "\n@deprecated " + escape(comment.Deprecation)
	}
	switch text = strings.TrimSpace(text); {
	case text == "":
		return ""
	case !strings.Contains(text, "\n"):
		return indent + "/** " + text + " */\n"
	}
	block := indent + "/**\n"
	for line := range strings.SplitSeq(text, "\n") {
		block += strings.TrimRight(indent+" * "+line, " ") + "\n"
	}
	return block + indent + " */\n"
}

func typeOf(s shape.Shape, indent string) string { return joinAlternatives(alternatives(s, indent)) }

func joinAlternatives(list []string) string {
	var distinct []string
	for _, alternative := range list {
		if !slices.Contains(distinct, alternative) {
			distinct = append(distinct, alternative)
		}
	}
	switch {
	case len(distinct) == 0:
		return "never"
	case slices.Contains(distinct, "unknown"):
		return "unknown"
	}
	return strings.Join(distinct, " | ")
}

var primitives = map[shape.Kind]string{shape.Any: "unknown", shape.Boolean: "boolean", shape.Integer: "number", shape.Number: "number", shape.String: "string"}

const numericString = "`${number}`"

func alternatives(s shape.Shape, indent string) (list []string) {
	switch {
	case s.Values != nil:
		for _, value := range s.Values {
			list = append(list, shape.Literal(value))
		}
	case s.Known != nil && s.Kind != shape.Boolean:
		for _, c := range s.Known {
			list = append(list, shape.Literal(c.Value))
		}
		list = append(list, "("+primitives[s.Kind]+" & {})") // which admits any other, and yet keeps these for completion
	case s.Numeric:
		list = append(list, numericString)
	case primitives[s.Kind] != "":
		list = append(list, primitives[s.Kind])
	case s.Kind == shape.Reference:
		list = append(list, s.Definition.Name)
	case s.Kind == shape.Array:
		list = append(list, arrayType(s, indent))
	case s.Kind == shape.Object:
		list = append(list, objectType(s, indent, len(s.Members) > 0))
	}
	for _, option := range s.Options {
		list = append(list, alternatives(option, indent)...)
	}
	if s.Null {
		list = append(list, "null")
	}
	return list
}

func arrayType(s shape.Shape, indent string) string {
	elem := typeOf(*s.Elem, indent)
	switch {
	case s.Sized && s.Length <= longestTuple:
		return "[" + strings.Join(slices.Repeat([]string{elem}, s.Length), ", ") + "]"
	case len(alternatives(*s.Elem, indent)) > 1 && elem != "unknown":
		return "(" + elem + ")[]"
	}
	return elem + "[]"
}

var identifier = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)

func objectType(s shape.Shape, indent string, asBlock bool) string {
	inner := indent + "  "
	var lines []string
	for _, m := range s.Members {
		key := m.Key
		if !identifier.MatchString(key) {
			key = shape.Literal(key)
		}
		if !m.Required || m.Aliases != nil {
			key += "?"
		}
		lines = append(lines, docComment(m.Comment, m.Shape, m.Default, inner)+inner+key+": "+typeOf(m.Shape, inner))
	}
	if signature := indexSignature(s, inner, asBlock); !asBlock {
		return "{ " + signature + " }"
	} else if signature != "" {
		lines = append(lines, inner+signature)
	}
	return "{\n" + strings.Join(lines, ";\n") + ";\n" + indent + "}"
}

// indexSignature covers an object's further members, and so must admit the types of the named ones too.
// An open object that has members gets none, so that a misspelt key is still found.
func indexSignature(s shape.Shape, indent string, asBlock bool) string {
	var values []string
	switch {
	case s.Elem != nil:
		values = alternatives(*s.Elem, indent)
	case len(s.Members) > 0:
		return ""
	case s.Open:
		values = []string{"unknown"}
	}
	for _, m := range s.Members {
		values = append(values, alternatives(m.Shape, indent)...)
		if !m.Required || m.Aliases != nil {
			values = append(values, "undefined")
		}
	}
	switch {
	case s.Keys != nil && s.Keys.Numeric:
		return "[key: " + numericString + "]: " + joinAlternatives(values)
	case s.Keys != nil && s.Keys.Values != nil && !asBlock:
		return "[key in " + typeOf(*s.Keys, indent) + "]?: " + joinAlternatives(values)
	}
	return "[key: string]: " + joinAlternatives(values)
}
