package json_test

import (
	"bytes"
	stdjson "encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"github.com/kiln/kiln/json"
)

// A node is a JSON value that keeps its spelling.
type node struct {
	key      string // quoted; unused in an array
	text     string // a scalar, or the opening bracket
	children []*node
}

// parse reads compact, well-formed text.
func parse(text string) (n *node, rest string) {
	if text[0] != '{' && text[0] != '[' {
		end := scalarEnd(text)
		return &node{key: `"moved"`, text: text[:end]}, text[end:]
	}
	n, text = &node{key: `"moved"`, text: text[:1]}, text[1:]
	for text[0] != '}' && text[0] != ']' {
		text = strings.TrimPrefix(text, ",")
		key := `"element"`
		if n.text == "{" {
			end := scalarEnd(text)
			key, text = text[:end], text[end+1:]
		}
		var child *node
		child, text = parse(text)
		child.key, n.children = key, append(n.children, child)
	}
	return n, text[1:]
}

func scalarEnd(text string) int {
	if text[0] != '"' {
		if end := strings.IndexAny(text, ",]}"); end >= 0 {
			return end
		}
		return len(text)
	}
	end := 1
	for ; text[end] != '"'; end++ {
		if text[end] == '\\' {
			end++
		}
	}
	return end + 1
}

func (n *node) all(list []*node) []*node {
	list = append(list, n)
	for _, child := range n.children {
		list = child.all(list)
	}
	return list
}

func (n *node) render(b []byte, space func() string) []byte {
	b = append(b, n.text...)
	if n.text != "{" && n.text != "[" {
		return b
	}
	for i, child := range n.children {
		if i > 0 {
			b = append(append(b, space()...), ',')
		}
		b = append(b, space()...)
		if n.text == "{" {
			b = append(b, child.key+space()+":"+space()...)
		}
		b = child.render(b, space)
	}
	return append(append(b, space()...), n.text[0]+2)
}

// oddValues are well formed, and lie on the edge of what some type accepts.
var oddValues = strings.Fields(`null null null null true false {} [] [null] [[]] [1,2,3,4,5] [1,"a",300] ["a",null] {"N":1} {"a":{"b":[1e999]}}
	0 -0 1 -1 127 128 -128 -129 255 256 32768 65536 2147483648 4294967296 12345678 1234567890123456 999999999999999999
	9223372036854775807 9223372036854775808 -9223372036854775808 -9223372036854775809 18446744073709551615 18446744073709551616
	1.0 1.5 -0.0 1e2 1E+2 0e0 1e-400 3.5e38 1e999 -1e999 0.1234567890123456789012345 16777217.0000001 4.9e-324
	"" "a" "null" "nul" "true" "tru" "false" "1" "-1" "+1" "01" ".5" "1.5" "1e2" "0x10" "1_0" "1x" "-" "300" "1e999" "NaN" "-Inf"
	"\"a\"" "\"1\"" "\"L1\"" "\"a" "\"\\'\"" "\"\\x\"" "\"a\"b" "\u0031" "\ud83d\ude00" "\ud800" "\udc00\ud800x" "\/\b\u0000" "[1]"
	"AQI=" "AQI" "AQ\nI=" "A-_=" "AQ==AQ==" "L7" "<1,2>" "192.0.2.1" "2024-02-29T01:02:03Z" "2023-02-29T01:02:03Z"
	"2024-01-02T03:04:05.678+01:00" "2024-01-02T3:04:05Z" "2024-01-02T03:04:05,5Z" "2024-01-02T03:04:05+24:00" "2024-01-02T03:04:05\u005a"`)

var oddKeys = strings.Fields(`"" "unknown" "N" "X" "Shown" "Skipped" "private" "inner" "Chan" "Func" "Complex" "Float" "Map" "Any"
	"0" "-0" "+1" "01" "-1" "300" "1.0" "\u0031" "18446744073709551616" "L1" "<1,2>" "\ud800" "a.b" "ID" "İd" "kelvin" "SIZE" "ΣΣ"`)

// A mutator turns the encodings of random values into inputs that no encoder would write.
type mutator struct{ *rand.Rand }

func newMutator(seed uint64) mutator { return mutator{rand.New(rand.NewPCG(seed, 1))} }

func choose[T any](m mutator, choices ...T) T { return choices[m.IntN(len(choices))] }

func (m mutator) oneIn(n int) bool { return m.IntN(n) == 0 }

// document returns the encoding of a random value of a type.
func (m mutator) document(o json.Options, typ reflect.Type) *node {
	for range 20 {
		if data, err := o.Marshal(random(typ, m.Uint64())); err == nil {
			n, _ := parse(string(data))
			return n
		}
	}
	return &node{text: "{"}
}

// input returns text for a type: as it is written, changed, or malformed.
func (m mutator) input(o json.Options, typ reflect.Type) []byte {
	root := m.document(o, typ)
	if m.oneIn(6) { // most keys twice, with different values
		root.children = append(root.children, m.document(o, typ).children...)
	}
	for range choose(m, 0, 1, 1, 2, 3, 8) {
		nodes := root.all(nil)
		m.change(choose(m, nodes...))
	}
	text := m.layOut(root)
	if m.oneIn(5) {
		text = m.damage(text)
	}
	// A long input is read in place, and a short one from a padded copy.
	switch padding := bytes.Repeat([]byte{' '}, max(0, 1020+m.IntN(60)-len(text))); m.IntN(5) {
	case 0, 1:
		text = append(padding, text...)
	case 2:
		text = append(text, padding...)
	}
	return slices.Clip(text)
}

func (m mutator) change(n *node) {
	switch m.IntN(12) {
	case 0, 1, 2, 3:
		odd, _ := parse(choose(m, oddValues...))
		n.text, n.children = odd.text, odd.children
	case 4:
		n.key = m.respell(n.key)
	case 5:
		n.key = choose(m, oddKeys...)
	case 6:
		inner := *n
		n.text, n.children = choose(m, "[", "{"), []*node{&inner}
	case 7:
		if len(n.children) == 0 && n.text != "{" && n.text != "[" {
			quoted, _ := stdjson.Marshal(n.text)
			n.text = choose(m, string(quoted), "\"\xff\xe2\x80 in text\"")
		}
	default:
		m.changeChildren(n)
	}
}

func (m mutator) changeChildren(n *node) {
	extra, _ := parse(choose(m, oddValues...))
	extra.key = choose(m, oddKeys...)
	if len(n.children) == 0 {
		n.children = append(n.children, extra)
		return
	}
	at := m.IntN(len(n.children))
	switch m.IntN(5) {
	case 0:
		m.Shuffle(len(n.children), reflect.Swapper(n.children))
	case 1:
		n.children = slices.Delete(n.children, at, at+1+m.IntN(len(n.children)-at))
	case 2:
		for _, child := range n.children {
			child.key = m.respell(child.key)
		}
	case 3:
		extra.key = choose(m, n.children[at].key, m.respell(n.children[at].key))
		fallthrough
	default:
		n.children = slices.Insert(n.children, m.IntN(len(n.children)+1), extra)
	}
}

var foldsFromOutside = strings.NewReplacer("k", "\u212a", "K", "\u212a", "s", "ſ", "S", "ſ")

// respell returns a key in another case, with an escape, or a little off.
func (m mutator) respell(key string) string {
	if strings.Contains(key, `\`) || len(key) < 3 || key[1] >= 0x80 {
		return key
	}
	return choose(m, strings.ToUpper(key), strings.ToLower(key), foldsFromOutside.Replace(key),
		fmt.Sprintf(`"\u%04x%s`, key[1], key[2:]), key[:len(key)-1]+`x"`, key[:len(key)-2]+`"`)
}

func (m mutator) layOut(root *node) []byte {
	if m.oneIn(4) {
		space := func() string { return choose(m, "", "", " ", "\n", "\t", "\r\n", "\n           ", "  ") }
		return append(root.render([]byte(space()), space), space()...)
	}
	compact := root.render(nil, func() string { return "" })
	var indented bytes.Buffer
	if m.oneIn(3) && stdjson.Indent(&indented, compact, "", choose(m, " ", "    ", "\t")) == nil {
		if m.oneIn(3) { // as Jackson prints it
			return bytes.ReplaceAll(indented.Bytes(), []byte(`": `), []byte(`" : `))
		}
		return indented.Bytes()
	}
	return compact
}

func (m mutator) damage(text []byte) []byte {
	const strays = "{}[]\",:\\ \n\x00\x1f\xff0123-+.eEtfnu/'"
	at, stray := m.IntN(len(text)), strays[m.IntN(len(strays))]
	switch m.IntN(5) {
	case 0:
		return text[:at]
	case 1:
		return slices.Delete(text, at, at+1)
	case 2:
		return slices.Insert(text, at, stray)
	case 3:
		return slices.Insert(text, len(text)-m.IntN(2), stray)
	}
	text[at] = stray
	return text
}
