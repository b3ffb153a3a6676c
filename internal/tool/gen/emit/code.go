package emit

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Code is Go source without its indents, which gofmt adds.
type Code struct{ bytes.Buffer }

// Line adds one or more lines.
func (c *Code) Line(format string, args ...any) {
	fmt.Fprintf(c, format, args...)
	c.WriteByte('\n')
}

// If puts what write writes under some conditions, if there are any.
func (c *Code) If(conditions []string, write func()) {
	if len(conditions) == 0 {
		write()
		return
	}
	c.Line("if %s {", And(conditions))
	write()
	c.Line("}")
}

// And returns the conjunction of some conditions.
func And(conditions []string) string { return strings.Join(conditions, " && ") }

// Call spells a call.
func Call(function string, arguments ...string) string {
	return function + "(" + strings.Join(arguments, ", ") + ")"
}

// List spells the braces of a composite literal, wrapped if it is long.
func List[T any](format string, items []T) string {
	const width = 100
	var lines []string
	line := ""
	for _, item := range items {
		text := fmt.Sprintf(format, item) + ", "
		if line != "" && len(line)+len(text) > width {
			lines, line = append(lines, line), ""
		}
		line += text
	}
	if lines == nil {
		return "{" + strings.TrimSuffix(line, ", ") + "}"
	}
	return "{\n" + strings.Join(append(lines, line), "\n") + "\n}"
}

// Strings spells a []string.
func Strings(texts []string) string { return "[]string" + List("%q", texts) }

// Title returns a name with its first letter in upper case.
func Title(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(first)) + name[size:]
}
