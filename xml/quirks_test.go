package xml_test

import (
	"bytes"
	stdxml "encoding/xml"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/test/fixture/markup"
	"github.com/kiln/kiln/xml"
)

// This file holds against encoding/xml what random values seldom come to.

func TestInterfacesThatHoldSomething(t *testing.T) {
	for _, typ := range markup.Held {
		for seed := range uint64(3) {
			held := func() any { return reflect.ValueOf(random(typ, seed, false)).Elem().Interface() }
			for _, fresh := range []func() any{
				func() any { return &markup.Interfaces{Element: held(), Pointer: new(held())} },
				func() any { return &markup.Interfaces{Element: new(held()), Attr: held()} },
				func() any { return &markup.Interfaces{Text: held()} },
				func() any { return &markup.Interfaces{Text: reflect.Zero(typ).Interface()} },
			} {
				compareMarshal(t, fresh(), "", "")
				for _, input := range []string{"<a><Element>1</Element></a>", "<a><Pointer><y>2</y>3</Pointer></a>", "<a attr='4'/>", "<a>5</a>", "<a attr=''>x</a>"} {
					compareUnmarshal(t, []byte(input), fresh, fresh)
				}
			}
			fresh := func() any { return new(held()) }
			compareUnmarshal(t, []byte("<tagged value='1' id='2'>3</tagged>"), fresh, fresh)
		}
	}
}

func TestXMLNameInAnInterface(t *testing.T) {
	type named struct{ XMLName any }
	for _, name := range []any{nil, 1, xml.Name{}, xml.Name{Space: "urn:a", Local: "b"}} {
		fresh := func() any { return &named{name} }
		compareMarshal(t, fresh(), "", "")
		compareUnmarshal(t, []byte("<c xmlns='urn:c'/>"), fresh, fresh)
	}
}

func TestSlicesAreAppendedToWithinTheirCapacity(t *testing.T) {
	fresh := func() any {
		return &markup.Feed{Entries: []markup.Entry{{ID: 1}, {ID: 2, Title: "stale"}}[:1]}
	}
	compareUnmarshal(t, []byte("<feed>"+strings.Repeat("<entry id='3'/>", 20_000)+"</feed>"), fresh, fresh)
}

func TestEmbeddedUnexportedTypes(t *testing.T) {
	type (
		number int
		list   []markup.Entry
		octets [2]byte
		iface  any
	)
	type embeds struct {
		number `xml:",attr"`
		list
		*octets
		iface
	}
	v := embeds{1, list{{ID: 2, Tags: []string{"a"}}}, &octets{'b', 'c'}, "d"}
	compareMarshal(t, v, "", "")
	compareMarshal(t, &v, "", " ")
}

type generic[T any] struct{}

func (generic[T]) MarshalText() ([]byte, error) { return nil, nil }

func TestOutermostNames(t *testing.T) {
	for _, v := range []any{
		nil, (*int)(nil), []any{1, nil, []string{"a"}}, [1]*bool{new(true)}, []byte("a"), markup.Blob("a"), markup.Page[int]{}, generic[int]{},
		new(new(any(markup.Loud("a")))), []markup.Loud{"a"}, [1]markup.Loud{"a"}, []struct{}{}, []struct{}{{}}, make(chan int),
	} {
		compareMarshal(t, v, "", "")
	}
}

func TestAMethodDecodesItsChildrenAndItsOwnAttributes(t *testing.T) {
	var children []string
	err := xml.Unmarshal([]byte("<a> <b>1</b><!-- --><c>2</c></a>"), &scripted{read: func(d *xml.Decoder, _ xml.StartElement) error {
		for d.Decode(&children) == nil {
		}
		return nil
	}})
	expectValue(t, []any{children, err}, []any{[]string{"1", "2"}, nil})

	var names markup.SameNames
	err = xml.Unmarshal([]byte("<a xmlns:n='urn:b' n:only='1' k='2'/>"), &scripted{read: func(d *xml.Decoder, start xml.StartElement) error {
		return d.DecodeElement(&names, &start)
	}})
	expectValue(t, []any{names, err}, []any{markup.SameNames{OnlyB: "1", AttrAny: "2"}, nil})
}

func TestIndentAfterADeclaration(t *testing.T) {
	var got, want bytes.Buffer
	for _, e := range []interface {
		markup.Encoder
		Indent(prefix, indent string)
	}{xml.NewEncoder(&got), stdxml.NewEncoder(&want)} {
		e.EncodeToken(xml.ProcInst{Target: "xml", Inst: []byte(`version="1.0"`)})
		e.EncodeToken(xml.StartElement{Name: xml.Name{Local: "a"}})
		e.Indent("", " ")
		e.Encode(markup.Methods{Point: markup.Point{X: 2}})
	}
	expectValue(t, got.String(), want.String())
}

func TestTheShortCalls(t *testing.T) {
	var escaped bytes.Buffer
	xml.Escape(&escaped, []byte("<"))
	err := xml.EscapeText(&escaped, []byte("\n"))
	text := xml.CharData("a")
	copied := xml.CopyToken(text)
	text[0] = 'b'
	plain, plainErr := xml.Marshal(1)
	typed, typedErr := xml.For[int](xml.Options{}).Marshal(new(2))
	expectValue(t, fmt.Sprintf("%s %s %s %s %v %v %v", &escaped, copied, plain, typed, err, plainErr, typedErr), "&lt;&#xA; a <int>1</int> <int>2</int> <nil> <nil> <nil>")
}

// The encoder searches its first few prefixes in turn, and indexes the rest.
func TestPrefixesOfManyNamespaces(t *testing.T) {
	type node struct {
		Attrs    []xml.Attr `xml:",any,attr"`
		Link     string     `xml:"http://example.com/0/p3 link,attr"`
		Children []node     `xml:"http://example.com/?a&b child"`
	}
	attrs := func(from, to int) (list []xml.Attr) {
		for n := from; n < to; n++ { // whose last parts, and so their prefixes, clash
			list = append(list, xml.Attr{Name: xml.Name{Space: fmt.Sprintf("http://example.com/%d/p%d", n/11, n%11), Local: "a"}})
		}
		return list
	}
	for outer := range 14 {
		child := node{Attrs: attrs(outer/2, 25), Children: []node{{Attrs: attrs(20, 30)}}}
		compareMarshal(t, node{Attrs: attrs(0, outer), Children: []node{child, {}, child}}, "", "")
	}
}
