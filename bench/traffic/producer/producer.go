// Package producer rewrites JSON as other languages' libraries write it.
package producer

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A Style is one way to write JSON. None escapes HTML, as Go does, and all keep numbers as they are spelt.
type Style struct {
	Name string

	afterComma, beforeColon, afterColon string
	newline                             string // if set, it and an indent of two spaces come before each member or element
	inlineArrays                        bool   // whether a space stands for the newline in arrays, and in empty objects
	escapeSlash, escapeUnicode          bool
	shuffle                             bool // whether each object has its keys in a new order
}

// The styles.
var (
	Compact  = Style{Name: "compact"}                                                                       // JSON.stringify
	Indented = Style{Name: "indented", afterColon: " ", newline: "\n"}                                      // the same, with an indent
	Python   = Style{Name: "python", afterComma: " ", afterColon: " ", escapeUnicode: true}                 // json.dumps
	PHP      = Style{Name: "php", escapeSlash: true, escapeUnicode: true}                                   // json_encode
	Jackson  = Style{Name: "jackson", beforeColon: " ", afterColon: " ", newline: "\n", inlineArrays: true} // its default pretty printer
	CRLF     = Style{Name: "crlf", afterColon: " ", newline: "\r\n"}                                        // indented on Windows
	Shuffled = Style{Name: "shuffled", shuffle: true}                                                       // from hash tables
)

// Rewrite returns documents with the same meaning in this style.
func (s Style) Rewrite(documents [][]byte) ([][]byte, error) {
	w := writer{Style: s, random: rand.New(rand.NewPCG(1, 1))}
	rewritten := make([][]byte, len(documents))
	for i, document := range documents {
		w.in = json.NewDecoder(bytes.NewReader(document))
		w.in.UseNumber()
		text, err := w.value(0)
		if err != nil {
			return nil, err
		}
		rewritten[i] = []byte(text)
	}
	return rewritten, nil
}

type writer struct {
	Style
	in     *json.Decoder
	random *rand.Rand
}

// value rewrites the next value, which starts on a line with so many indents.
func (w *writer) value(depth int) (string, error) {
	token, err := w.in.Token()
	if err != nil {
		return "", err
	}
	switch token := token.(type) {
	case json.Delim:
		return w.container(token, depth)
	case string:
		return w.quote(token), nil
	case nil:
		return "null", nil
	default:
		return fmt.Sprint(token), nil
	}
}

func (w *writer) container(start json.Delim, depth int) (string, error) {
	object := start == '{'
	inner, beforeItem, beforeEnd := depth+1, w.lineBreak(depth+1), w.lineBreak(depth)
	if w.inlineArrays && !object {
		inner, beforeItem, beforeEnd = depth, " ", " "
	}
	var items []string
	for w.in.More() {
		item, err := w.item(object, inner)
		if err != nil {
			return "", err
		}
		items = append(items, beforeItem+item)
	}
	end, err := w.in.Token()
	if err != nil {
		return "", err
	}
	if object && w.shuffle {
		w.random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	}
	if len(items) == 0 {
		beforeEnd = ""
		if w.inlineArrays {
			beforeEnd = " "
		}
	}
	return fmt.Sprintf("%v%s%s%v", start, strings.Join(items, ","+w.afterComma), beforeEnd, end), nil
}

// item rewrites a member of an object, or an element of an array.
func (w *writer) item(member bool, depth int) (string, error) {
	first, err := w.value(depth)
	if err != nil || !member {
		return first, err
	}
	second, err := w.value(depth)
	return first + w.beforeColon + ":" + w.afterColon + second, err
}

func (s Style) lineBreak(depth int) string {
	if s.newline == "" {
		return ""
	}
	return s.newline + strings.Repeat("  ", depth)
}

func (s Style) quote(text string) string {
	const escaped, letters = "\"\\\b\f\n\r\t", `"\bfnrt`
	out := []byte{'"'}
	for _, r := range text {
		switch i := strings.IndexRune(escaped, r); {
		case i >= 0:
			out = append(out, '\\', letters[i])
		case r == '/' && s.escapeSlash:
			out = append(out, `\/`...)
		case r < ' ' || r >= utf8.RuneSelf && s.escapeUnicode:
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return string(append(out, '"'))
}
