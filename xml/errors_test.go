package xml_test

import (
	stdxml "encoding/xml"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/markup"
	"github.com/kiln/kiln/xml"
)

func TestErrorsSayWhere(t *testing.T) {
	for _, c := range []struct {
		input, message string
		want           kiln.Error
	}{
		{"<feed>\n <entry/><entry>\n<title>é</title><price>1,5</price></entry></feed>", `cannot unmarshal into float64: strconv.ParseFloat: parsing "1,5"`,
			kiln.Error{Kind: kiln.KindTypeMismatch, Offset: 41, Line: 3, Column: 17, Path: "entry[1].price", Type: reflect.TypeFor[float64]()}},
		{"\ufeff<feed><entry x='' id='one'/></feed>", `parsing "one"`,
			kiln.Error{Kind: kiln.KindTypeMismatch, Offset: 21, Line: 1, Column: 19, Path: "entry.@id", Type: reflect.TypeFor[int]()}},
		{"<feed><entry><updated/></entry></feed>", "cannot unmarshal into time.Time",
			kiln.Error{Kind: kiln.KindTypeMismatch, Offset: 13, Line: 1, Column: 14, Path: "entry.updated", Type: reflect.TypeFor[time.Time]()}},
		{"<feed><entry/><entry><tags/></tags></entry></feed>", "element <entry> closed by </tags>",
			kiln.Error{Kind: kiln.KindSyntax, Offset: 28, Line: 1, Column: 29, Path: "entry[1]"}},
		{"<feed>\n<title>a & b</title></feed>", "(no semicolon): an ampersand in text must be written as &amp;",
			kiln.Error{Kind: kiln.KindSyntax, Offset: 16, Line: 2, Column: 10, Path: "title"}},
		{"<feed><title>caf\xe9</title></feed>", "invalid UTF-8: a document in another encoding must declare it",
			kiln.Error{Kind: kiln.KindSyntax, Offset: 16, Line: 1, Column: 17, Path: "title"}},
		{"<feed><entry id='1", "unexpected EOF: the input is cut off", kiln.Error{Kind: kiln.KindSyntax, Offset: 18, Line: 1, Column: 19}},
		{"\x1f\x8b\x08", "compressed with gzip", kiln.Error{Kind: kiln.KindSyntax, Line: 1, Column: 1}},
		{"PK\x03\x04", "ZIP archive", kiln.Error{Kind: kiln.KindSyntax, Offset: 2, Line: 1, Column: 3}},
		{"\n <rss/>", "expected element type <feed> but have <rss>", kiln.Error{Kind: kiln.KindTypeMismatch, Line: 2, Column: 2}},
	} {
		for name, o := range paths {
			got := *expectError(t, o.Unmarshal([]byte(c.input), new(markup.Feed)), c.want.Kind, c.message)
			got.Err = nil
			if got != c.want {
				t.Errorf("%s, %q:\n got %#v\nwant %#v", name, c.input, got, c.want)
			}
		}
	}
}

func TestEncodingErrorsHaveAPath(t *testing.T) {
	type item struct {
		Attr  any `xml:"a,attr"`
		Value any `xml:"in>value"`
	}
	type list struct{ Item []item }
	for want, v := range map[string]any{
		"Item[1].in.value": list{[]item{{}, {Value: map[int]int{}}}},
		"Item.@a":          list{[]item{{Attr: item{}}}},
		"":                 struct{}{},
	} {
		if got := expectError(t, marshalError(xml.Options{}, v), kiln.KindUnsupported, "unsupported type").Path; got != want {
			t.Errorf("got the path %q, want %q", got, want)
		}
	}
}

type conflicting struct {
	A string `xml:"a>b"`
	B string `xml:"a"`
}

// expectBoth checks that err is an Own at the top, in which a Standard with a message is found.
func expectBoth[Own, Standard error](t *testing.T, err, want error) {
	t.Helper()
	_, atTop := err.(Own)
	standard, found := errors.AsType[Standard](err)
	if _, placed := errors.AsType[*kiln.Error](err); !atTop || !found || !placed || standard.Error() != want.Error() {
		t.Errorf("got %T %v, with %v inside; want %v", err, err, standard, want)
	}
}

func TestErrorsHaveTheStandardTypes(t *testing.T) {
	decode := func(input string, v any) (err, want error) {
		return xml.Unmarshal([]byte(input), v), stdxml.Unmarshal([]byte(input), v)
	}
	err, want := decode("<a>\n</b>", new(string))
	expectBoth[*xml.SyntaxError, *stdxml.SyntaxError](t, err, want)
	err, want = decode("<a/>", new(markup.Feed))
	expectBoth[xml.UnmarshalError, stdxml.UnmarshalError](t, err, want)
	err, want = decode("<spaced xmlns='x (y)'/>", new(markup.Spaced))
	expectBoth[xml.UnmarshalError, stdxml.UnmarshalError](t, err, want)
	err, want = decode("<a/>", new(conflicting))
	expectBoth[*xml.TagPathError, *stdxml.TagPathError](t, err, want)
	_, want = standardMarshal(map[int]int{}, "", "")
	expectBoth[*xml.UnsupportedTypeError, *stdxml.UnsupportedTypeError](t, marshalError(xml.Options{}, map[int]int{}), want)

	made := &xml.SyntaxError{Msg: "by hand", Line: 3}
	if got := made.Error(); got != "XML syntax error on line 3: by hand" {
		t.Errorf("got %q", got)
	}
}

func TestNumberErrorsAreWrapped(t *testing.T) {
	err := xml.Unmarshal([]byte("<a>300</a>"), new(int8))
	if _, ok := errors.AsType[*strconv.NumError](err); !ok || !errors.Is(err, strconv.ErrRange) {
		t.Errorf("got %T %v", err, err)
	}
	if _, ok := errors.AsType[*time.ParseError](xml.Unmarshal([]byte("<a>noon</a>"), new(time.Time))); !ok {
		t.Error("the time's error is lost")
	}
}

func TestBareErrorsStayBare(t *testing.T) {
	onBothPaths(t, func(t *testing.T, o xml.Options) {
		for _, err := range []error{
			o.Unmarshal([]byte("<a><Level>x</Level></a>"), new(markup.Methods)),
			o.Unmarshal([]byte("<a flag=''/>"), new(markup.AttrMethods)),
			marshalError(o, markup.Methods{Level: 127}),
			marshalError(o, markup.AttrMethods{Level: 127}),
		} {
			if err != markup.ErrRefused {
				t.Errorf("got %T %v", err, err)
			}
		}
		if err := o.Unmarshal([]byte(xml.Header+"<!-- nothing -->"), new(string)); err != io.EOF {
			t.Errorf("got %v, want io.EOF", err)
		}
	})
}

func TestWrongCalls(t *testing.T) {
	data := []byte("<a/>")
	expectError(t, xml.Unmarshal(data, nil), kiln.KindUsage, "non-pointer passed to Unmarshal")
	expectError(t, xml.Unmarshal(data, 1), kiln.KindUsage, "non-pointer passed to Unmarshal")
	expectError(t, xml.Unmarshal(data, (*int)(nil)), kiln.KindUsage, "nil pointer passed to Unmarshal")
	expectError(t, xml.NewDecoder(nil).DecodeElement(new(int), &xml.StartElement{}), kiln.KindUsage, "none is open")

	bad := xml.Options{Limits: kiln.Limits{MaxDepth: -1}}
	_, tokenErr := bad.NewDecoder(nil).Token()
	_, errs := collect(xml.For[int](bad).Values(nil))
	for _, err := range append(errs, marshalError(bad, 1), marshalError(bad, nil), bad.Unmarshal(data, new(int)), bad.NewEncoder(nil).Encode(1), tokenErr, xml.For[int](bad).Err()) {
		expectError(t, err, kiln.KindUsage, "bad options")
	}

	type misspelt struct {
		A int `kiln:",requierd"`
	}
	_, errs = collect(xml.Values[misspelt](strings.NewReader("<a/>")))
	for _, err := range append(errs, marshalError(xml.Options{}, misspelt{}), xml.Unmarshal(data, new(misspelt)), xml.For[misspelt](xml.Options{}).Err()) {
		expectError(t, err, kiln.KindUsage, `did you mean "required"`)
	}
	if own := expectError(t, xml.Unmarshal([]byte(" <a/>"), new(conflicting)), kiln.KindUsage, "conflicts with"); own.Offset != 0 || own.Line != 0 {
		t.Errorf("a bad tag has a place in the input: %v", own)
	}
	expectError(t, xml.For[[]*conflicting](xml.Options{}).Err(), kiln.KindUsage, "conflicts with")
	expectError(t, xml.For[markup.Unsupported](xml.Options{}).Err(), kiln.KindUnsupported, "map[string]int")
	if err := xml.For[markup.Feed](xml.Options{}).Err(); err != nil {
		t.Error(err)
	}
}

// A scripted does what a test wants in its methods.
type scripted struct {
	write func(*xml.Encoder, xml.StartElement) error
	read  func(*xml.Decoder, xml.StartElement) error
}

func (s scripted) MarshalXML(e *xml.Encoder, start xml.StartElement) error { return s.write(e, start) }

func (s scripted) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error { return s.read(d, start) }

func TestMisbehavingMethods(t *testing.T) {
	var keptEncoder *xml.Encoder
	err := marshalError(xml.Options{}, scripted{write: func(e *xml.Encoder, start xml.StartElement) error {
		keptEncoder = e
		return e.EncodeToken(start)
	}})
	expectError(t, err, kiln.KindMarshaler, "<scripted> not closed")
	expectError(t, keptEncoder.Encode(1), kiln.KindUsage, "has returned")

	var keptDecoder *xml.Decoder
	err = xml.Unmarshal([]byte("<a><b/></a>"), &scripted{read: func(d *xml.Decoder, _ xml.StartElement) error {
		keptDecoder = d
		return nil
	}})
	expectError(t, err, kiln.KindUsage, "did not consume entire <a> element")
	expectError(t, keptDecoder.Skip(), kiln.KindUsage, "has returned")

	var endless scripted
	endless.write = func(e *xml.Encoder, _ xml.StartElement) error { return e.Encode(endless) }
	endless.read = func(d *xml.Decoder, start xml.StartElement) error { return d.DecodeElement(&endless, &start) }
	shallow := xml.Options{Limits: kiln.Limits{MaxDepth: 10}}
	expectError(t, marshalError(shallow, endless), kiln.KindLimit, "cycle")
	expectError(t, shallow.Unmarshal([]byte("<a/>"), &endless), kiln.KindLimit, "cycle")
}

func TestAMethodMayHandleAnErrorOrPassItOn(t *testing.T) {
	var v struct {
		Lenient, Strict scripted
		After           int
	}
	var seen []string
	v.Lenient.read = func(d *xml.Decoder, start xml.StartElement) error {
		err := d.DecodeElement(new(int), &start)
		_, end := d.Token()
		line, column := d.InputPos()
		seen = append(seen, fmt.Sprint(errors.Is(err, strconv.ErrSyntax), end, d.InputOffset(), line, column))
		return nil
	}
	v.Strict.read = func(d *xml.Decoder, start xml.StartElement) error { return d.DecodeElement(new(markup.Entry), &start) }
	err := xml.Unmarshal([]byte("<a>\n<Lenient>x</Lenient><Strict><price>y</price></Strict><After>1</After></a>"), &v)
	if own := expectError(t, err, kiln.KindTypeMismatch, `"y"`); own.Path != "Strict.price" || v.After != 1 {
		t.Errorf("got the path %q, and After is %d", own.Path, v.After)
	}
	expectValue(t, seen, []string{"true EOF 24 2 21"})
}
