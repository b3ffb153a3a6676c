package xml_test

import (
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/markup"
	"github.com/kiln/kiln/xml"
)

func nested(name string, depth int) string {
	return strings.Repeat("<"+name+">", depth) + strings.Repeat("</"+name+">", depth)
}

func TestMaxDepth(t *testing.T) {
	onBothPaths(t, func(t *testing.T, o xml.Options) {
		for _, most := range []int{3, 10_000} {
			o.Limits.MaxDepth = most % 10_000
			fits, tooDeep := nested("child", most), nested("child", most+1)
			for _, fresh := range []func() any{newOf[markup.Mixed], newOf[markup.Entry], newOf[string], newOf[markup.Point], newOf[markup.OwnPoint]} {
				if err := o.Unmarshal([]byte(fits), fresh()); err != nil {
					t.Errorf("%T: %v", fresh(), err)
				}
				expectError(t, o.Unmarshal([]byte(tooDeep), fresh()), kiln.KindLimit, "MaxDepth")
				expectError(t, o.NewDecoder(strings.NewReader(tooDeep)).Decode(fresh()), kiln.KindLimit, "MaxDepth")
			}
			_, errs := collect(xml.For[int](o).Elements(strings.NewReader(tooDeep), "child", "other"))
			expectError(t, errs[0], kiln.KindLimit, "MaxDepth")

			node := unmarshal[markup.Node](t, o, fits)
			expectXML(t, o, node, fits)
			expectError(t, marshalError(o, markup.Node{Children: []markup.Node{node}}), kiln.KindLimit, "MaxDepth")
		}
		o.Limits.MaxDepth = 2 // a leaf counts, so what is written can be read
		expectError(t, marshalError(o, markup.Entry{Tags: []string{""}}), kiln.KindLimit, "MaxDepth")
	})
}

func TestCyclesAreErrors(t *testing.T) {
	type list []list
	type pointer *pointer
	type attrs struct {
		L list `xml:",attr"`
	}
	type text struct {
		V any `xml:",chardata"`
	}
	mixed, held, twice, l, p := new(markup.Mixed), new(any), make([]any, 2), make(list, 2), new(pointer)
	mixed.Child, *held, twice[0], twice[1], l[0], l[1], *p = mixed, held, twice, twice, l, l, p
	onBothPaths(t, func(t *testing.T, o xml.Options) {
		o.Limits.MaxDepth = 50
		for _, v := range []any{mixed, held, twice, l, p, attrs{l}, text{held}} {
			expectError(t, marshalError(o, v), kiln.KindLimit, "cycle")
		}
	})
}

func TestMaxBytes(t *testing.T) {
	o := xml.Options{Limits: kiln.Limits{MaxBytes: 20}}
	fits, long := "<a>1234567890123</a>", "<a>12345678901234</a>"
	unmarshal[string](t, o, fits)
	expectError(t, o.Unmarshal([]byte(long), new(string)), kiln.KindLimit, "MaxBytes")

	skipped := "<b>" + strings.Repeat("x", 5000) + "</b>"
	values, errs := collect(xml.For[string](o).Elements(strings.NewReader("<r>"+fits+skipped+fits+long+"</r>"), "r", "a"))
	if own := expectError(t, errs[0], kiln.KindLimit, "MaxBytes"); len(values) != 2 || own.Record != 3 {
		t.Errorf("got %d values, and an error in record %d", len(values), own.Record)
	}

	for _, start := range []string{"<a>", "<a b='", "<!--", "<?", "<!D"} {
		expectError(t, o.NewDecoder(endless("<r>"+start, "x")).Decode(new(string)), kiln.KindLimit, "MaxBytes")
	}
	_, err := o.NewDecoder(endless("", "x")).Token()
	expectError(t, err, kiln.KindLimit, "MaxBytes")
}

func TestMaxMemory(t *testing.T) {
	onBothPaths(t, func(t *testing.T, o xml.Options) {
		o.Limits.MaxMemory = 10_000
		unmarshal[markup.Feed](t, o, "<feed>"+strings.Repeat("<entry/>", 10)+"</feed>")
		type inner struct {
			XML   string `xml:",innerxml"`
			Child *inner `xml:"child"`
		}
		for input, v := range map[string]any{
			"<feed>" + strings.Repeat("<entry/>", 1000) + "</feed>": new(markup.Feed),
			nested("child", 1000):                                       new(markup.Mixed),
			nested("child", 100):                                        new(inner),
			"<a" + strings.Repeat(" list=''", 1020) + "></a>":           new(markup.Node),
			"<a" + strings.Repeat(" b=''", 2000) + "/>":                 new(string),
			"<a><Bytes>" + strings.Repeat("x", 10_001) + "</Bytes></a>": new(markup.Scalars),
		} {
			expectError(t, o.Unmarshal([]byte(input), v), kiln.KindLimit, "MaxMemory")
		}
	})
}

func TestNoEntityOfADTDIsExpanded(t *testing.T) {
	const dtd = `<!DOCTYPE a SYSTEM "absent.dtd" [<!ENTITY text "expanded"><!ENTITY twice "&text;&text;">` +
		`<!ENTITY file SYSTEM "limits_test.go"><!ENTITY lt "other"><!ATTLIST a added CDATA "default">]>`
	expectValue(t, unmarshal[markup.Node](t, xml.Options{}, dtd+"<a>&lt;</a>"), markup.Node{XMLName: xml.Name{Local: "a"}, Text: "<"})
	for _, root := range []string{"<a>&text;</a>", "<a>&twice;</a>", "<a>&file;</a>", "<a b='&text;'/>"} {
		expectError(t, xml.Unmarshal([]byte(dtd+root), new(markup.Node)), kiln.KindSyntax, "no entity of a DTD is expanded")
		expectError(t, xml.NewDecoder(strings.NewReader(dtd+root)).Decode(new(markup.Point)), kiln.KindSyntax, "no entity of a DTD is expanded")
	}
}
