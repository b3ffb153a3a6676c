package shape

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// This file lays JSON out as people do: keys in a chosen order, and what is short on one line.

const lineWidth = 120

// An object holds objects, lists of type []any, and scalars.
type object []property

type property struct {
	key   string
	value any
}

func (o *object) add(key string, value any) { *o = append(*o, property{key, value}) }

func (o object) indented() []byte { return append(appendValue(nil, o, 0), '\n') }

// Literal spells a scalar as JSON, which is TypeScript too.
func Literal(scalar any) string {
	var text strings.Builder
	e := json.NewEncoder(&text)
	e.SetEscapeHTML(false)
	_ = e.Encode(scalar) // constants and defaults are finite, so this cannot fail
	return strings.TrimSuffix(text.String(), "\n")
}

// partsOf returns what a container holds, each with the text before it.
func partsOf(value any) (brackets string, parts object) {
	switch value := value.(type) {
	case object:
		for _, p := range value {
			parts.add(Literal(p.key)+": ", p.value)
		}
		return "{}", parts
	case []any:
		for _, element := range value {
			parts.add("", element)
		}
		return "[]", parts
	}
	return "", nil
}

// oneLine is the depth at which appendValue breaks no line.
const oneLine = -1

func appendValue(b []byte, value any, depth int) []byte {
	brackets, parts := partsOf(value)
	if brackets == "" {
		return append(b, Literal(value)...)
	}
	if depth != oneLine && (len(parts) == 0 || depth > 0 && isShallow(value, 3)) {
		start := bytes.LastIndexByte(b, '\n') + 1
		if line := appendValue(b, value, oneLine); len(line)-start < lineWidth || len(parts) == 0 {
			return line
		}
	}
	b = append(b, brackets[0])
	for i, part := range parts {
		if i > 0 {
			b = append(b, ',')
		}
		if depth != oneLine {
			b = appendValue(append(appendBreak(b, depth+1), part.key...), part.value, depth+1)
			continue
		}
		if i > 0 {
			b = append(b, ' ')
		}
		b = appendValue(append(b, part.key...), part.value, oneLine)
	}
	if depth != oneLine {
		b = appendBreak(b, depth)
	}
	return append(b, brackets[1])
}

func appendBreak(b []byte, depth int) []byte {
	return append(append(b, '\n'), strings.Repeat("  ", depth)...)
}

// isShallow reports whether a value nests no deeper than some levels, and lists no properties.
func isShallow(value any, levels int) bool {
	switch value := value.(type) {
	case object:
		return levels > 0 && !slices.ContainsFunc(value, func(p property) bool { return p.key == "properties" || !isShallow(p.value, levels-1) })
	case []any:
		return levels > 0 && !slices.ContainsFunc(value, func(element any) bool { return !isShallow(element, levels-1) })
	}
	return true
}
