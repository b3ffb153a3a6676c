package xml_test

import (
	stdxml "encoding/xml"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/markup"
	"github.com/kiln/kiln/xml"
)

func lenient(o xml.Options, r io.Reader) *xml.Decoder {
	d := o.NewDecoder(r)
	d.Strict, d.AutoClose, d.Entity = false, xml.HTMLAutoClose, xml.HTMLEntity
	return d
}

func allocatedBy(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestEntitiesCanBeSetAfterTheDTD(t *testing.T) {
	d := xml.NewDecoder(strings.NewReader(`<!DOCTYPE a [<!ENTITY who "me">]><a>&who;</a><a>&other;</a>`))
	token, err := d.Token()
	expectValue(t, []any{d.Strict, token, err}, []any{true, xml.Directive(`DOCTYPE a [<!ENTITY who "me">]`), nil})
	d.Entity = map[string]string{"who": "me"}
	var text string
	err = d.Decode(&text)
	expectValue(t, []any{text, err}, []any{"me", nil})
	expectError(t, d.Decode(&text), kiln.KindSyntax, "those in Decoder.Entity are known, and no entity of a DTD is expanded (line 1, column 49)")
}

func TestSloppyInputIsConverted(t *testing.T) {
	for _, input := range []string{
		"<?xml version='1.0' encoding='windows-1252'?>\n<a>caf\xe9 & tea<br></a>",
		"\ufeff<a>café & tea<br></a>",
		"\xff\xfe" + strings.Join(strings.Split("<a>caf\xe9 & tea<br></a>", ""), "\x00") + "\x00",
	} {
		var text string
		err := lenient(xml.Options{}, iotest.OneByteReader(strings.NewReader(input))).Decode(&text)
		expectValue(t, []any{text, err}, []any{"café & tea", nil})
	}
}

func TestTheEncodingCannotChangeWithinAnElement(t *testing.T) {
	const input = `<a><?xml version="1.0" encoding="latin1"?></a>`
	expectError(t, xml.Unmarshal([]byte(input), new(string)), kiln.KindSyntax, `encoding "latin1" declared`)
	expectError(t, lenient(xml.Options{}, strings.NewReader(input)).Decode(new(string)), kiln.KindSyntax, `encoding "latin1" declared`)
}

func TestSloppyErrorsSayWhere(t *testing.T) {
	onBothPaths(t, func(t *testing.T, o xml.Options) {
		const start = "<feed><title>&eacute; & <br></title>\n<entry id=1></entry>\n"
		for _, c := range []struct {
			rest string
			kind kiln.Kind
			want string
		}{
			{"<hr><entry><price>x</entry></feed>", kiln.KindTypeMismatch, "(line 3, column 12, at entry[1].price)"},
			{"<hr><entry a id=x></feed>", kiln.KindTypeMismatch, "(line 3, column 5, at entry[1].@id)"},
			{"<entry>é & \x01 more</entry></feed>", kiln.KindSyntax, "on line 3: illegal character code U+0001 (line 3, column 12, at entry)"},
			{"<entry><a b='<'>", kiln.KindSyntax, "on line 3: unescaped < inside quoted string (line 3, column 8, at entry)"},
			{"<entry>text", kiln.KindSyntax, "on line 3: unexpected EOF: the input is cut off (line 3, column 12, at entry)"},
		} {
			var feed markup.Feed
			expectError(t, lenient(o, strings.NewReader(start+c.rest)).Decode(&feed), c.kind, c.want)
			if c.kind == kiln.KindSyntax {
				expectValue(t, feed, markup.Feed{})
			}
		}
	})
}

func TestAReadersErrorEndsASloppyStream(t *testing.T) {
	d := lenient(xml.Options{}, io.MultiReader(strings.NewReader("half of a te"), iotest.ErrReader(io.ErrClosedPipe)))
	for range 2 {
		if token, err := d.Token(); token != nil || err != io.ErrClosedPipe {
			t.Errorf("got %q and the error %v", token, err)
		}
	}
}

func TestKilnsOptionsHoldForSloppyInput(t *testing.T) {
	onBothPaths(t, func(t *testing.T, o xml.Options) {
		const start = `<a xmlns:i="http://www.w3.org/2001/XMLSchema-instance">`
		var got markup.Optional
		err := lenient(o, strings.NewReader(start+"<list i:nil=true> </list><list i:nil=true>2</a>")).Decode(&got)
		want := unmarshal[markup.Optional](t, o, start+"<list i:nil='true'/><list>2</list></a>")
		expectValue(t, []any{got, err}, []any{want, nil})

		expectError(t, lenient(o, strings.NewReader("<a id=1><who></a>")).Decode(new(markup.Presence)), kiln.KindMissingField, "name")
		o.DisallowUnknownFields = true
		expectError(t, lenient(o, strings.NewReader("<feed><br></feed>")).Decode(new(markup.Feed)), kiln.KindUnknownField, "<br> (line 1, column 7, at br)")
	})
}

func TestAMethodCannotChangeTheRules(t *testing.T) {
	var seen []any
	err := lenient(xml.Options{}, strings.NewReader("<a>\n&eacute;<br></a>")).Decode(&scripted{read: func(d *xml.Decoder, _ xml.StartElement) error {
		seen = append(seen, d.Strict, len(d.Entity) > 0)
		d.Strict, d.Entity = true, nil
		token, _ := d.Token()
		line, column := d.InputPos()
		seen = append(seen, xml.CopyToken(token), d.InputOffset(), line, column)
		_, err := d.RawToken()
		expectError(t, err, kiln.KindUsage, "cannot use RawToken from UnmarshalXML method")
		return errors.Join(d.Decode(new(string)), d.Skip())
	}})
	expectValue(t, []any{seen, err}, []any{[]any{false, true, xml.CharData("\né"), int64(12), 2, 9}, nil})
}

// encoding/xml keeps the declarations of such an element, and then takes it to be open still.
func TestAMethodsElementMayEndWithAnotherName(t *testing.T) {
	const input = "<a xmlns='urn:a'><y>1</y></b>"
	reference := stdxml.NewDecoder(strings.NewReader(input))
	reference.Strict = false
	if err := reference.Decode(new(markup.Point)); err == nil {
		t.Error("encoding/xml accepts it too")
	}
	var got markup.OwnPoint
	err := lenient(xml.Options{}, strings.NewReader(input)).Decode(&got)
	expectValue(t, []any{int(got.Y), err}, []any{1, nil})
}

func TestLimitsHoldForSloppyInput(t *testing.T) {
	calls := map[string]func(d *xml.Decoder) error{
		"Decode": func(d *xml.Decoder) error { return d.Decode(new(markup.Node)) },
		"Skip":   (*xml.Decoder).Skip,
		"RawToken": func(d *xml.Decoder) (err error) {
			for err == nil {
				_, err = d.RawToken()
			}
			return err
		},
	}
	const size = 100_000
	for _, c := range []struct {
		start, repeated string
		limits          kiln.Limits
		calls, want     string
	}{
		{"", "<p>", kiln.Limits{MaxDepth: 5}, "Decode Skip", "MaxDepth (5) (line 1, column 16, at p.p.p.p)"},
		{"<a>", "text & ", kiln.Limits{MaxBytes: size}, "Decode Skip RawToken", "longer than Limits.MaxBytes"},
		{"<a>", "<br>", kiln.Limits{MaxBytes: size}, "Decode", "longer than Limits.MaxBytes"},
		{"<a>", "<br>", kiln.Limits{MaxMemory: size}, "Decode", "MaxMemory"},
		{"<a", " b", kiln.Limits{MaxMemory: size}, "Decode Skip RawToken", "MaxMemory"},
		{"<a ", "b=''", kiln.Limits{MaxMemory: size}, "Decode Skip RawToken", "MaxMemory"},
		{"<a>", "&big;", kiln.Limits{MaxBytes: size}, "Decode Skip RawToken", "longer than Limits.MaxBytes"},
		{"<a b='", "&big;", kiln.Limits{MaxMemory: size}, "Decode Skip RawToken", "MaxMemory"},
		{"<a>", "<br>&big;", kiln.Limits{MaxBytes: size}, "Decode", "longer than Limits.MaxBytes"},
		{"<a>", "<br>&big;", kiln.Limits{MaxBytes: size}, "Skip RawToken", "100 times the length of the input"},
	} {
		for name := range strings.FieldsSeq(c.calls) {
			t.Run(fmt.Sprint(name, " ", c.start, c.repeated), func(t *testing.T) {
				d := lenient(xml.Options{Limits: c.limits}, endless(c.start, c.repeated))
				d.Entity = map[string]string{"big": strings.Repeat("x", size/10)}
				var err error
				if used := allocatedBy(func() { err = calls[name](d) }); used > 200*size {
					t.Errorf("%d bytes were allocated", used)
				}
				expectError(t, err, kiln.KindLimit, c.want)
				if _, again := d.Token(); fmt.Sprint(again) != fmt.Sprint(err) {
					t.Errorf("the next call gives %v", again)
				}
			})
		}
	}
}

func TestOnlyWhatEntitiesAddCounts(t *testing.T) {
	const element = "<a>&name;<!-- &big; --><![CDATA[&big;]]></a>"
	d := xml.Options{Limits: kiln.Limits{MaxBytes: 100}}.NewDecoder(strings.NewReader(strings.Repeat(element, 50)))
	d.Entity = map[string]string{"name": "a name of some length ", "big": strings.Repeat("x", 1000)}
	for range 50 {
		var text string
		err := d.Decode(&text)
		expectValue(t, []any{text, err}, []any{"a name of some length &big;", nil})
	}
}

// A new decoder for each method would be given the long namespace each time.
func TestStandardMethodsShareADecoderInSloppyInput(t *testing.T) {
	const count = 500
	input := `<a xmlns:n="` + strings.Repeat("u", 100_000) + `">` + strings.Repeat("<in><p><y>1</in><br>text", count) + "</a>"
	var got struct {
		Points []markup.Point `xml:"in>p"`
		Breaks []markup.Point `xml:"br"`
	}
	var err error
	if used := allocatedBy(func() { err = lenient(xml.Options{}, strings.NewReader(input)).Decode(&got) }); used > 100*uint64(len(input)) {
		t.Errorf("%d bytes were allocated", used)
	}
	expectValue(t, []any{len(got.Points), len(got.Breaks), err}, []any{count, count, nil})
}

// tokenList returns its tokens, and io.EOF together with the last.
func tokenList(tokens ...xml.Token) tokenFunc {
	return func() (token xml.Token, err error) {
		if len(tokens) > 0 {
			token, tokens = tokens[0], tokens[1:]
		}
		if len(tokens) == 0 {
			err = io.EOF
		}
		return token, err
	}
}

func tag(local string, attrs ...xml.Attr) xml.StartElement {
	return xml.StartElement{Name: xml.Name{Local: local}, Attr: attrs}
}

func TestTokensNeedNoSpellingInXML(t *testing.T) {
	outer, inner := tag("1 <a>", xml.Attr{Name: xml.Name{Space: "a b", Local: "@click"}, Value: "\x00"}), tag("")
	tokens := []xml.Token{outer, nil, xml.CharData("\xff\r]]>"), xml.Comment("-->"), 5, inner, inner.End(), outer.End()}
	var got, want markup.Node
	err := errors.Join(xml.NewTokenDecoder(tokenList(tokens...)).Decode(&got), stdxml.NewTokenDecoder(tokenList(tokens...)).Decode(&want))
	expectValue(t, []any{got, got.Text, err}, []any{want, "\xff\r]]>", nil})
}

func TestErrorsInTokensHaveAPathButNoLine(t *testing.T) {
	feed, entry := tag("feed"), tag("entry", xml.Attr{Name: xml.Name{Local: "id"}, Value: "x"})
	mismatch := expectError(t, xml.NewTokenDecoder(tokenList(feed, entry, entry.End(), feed.End())).Decode(new(markup.Feed)), kiln.KindTypeMismatch, "int")
	cut := expectError(t, xml.NewTokenDecoder(tokenList(feed, entry)).Decode(new(markup.Feed)), kiln.KindSyntax, "unexpected EOF")
	expectValue(t, []any{mismatch.Path, mismatch.Line, cut.Path, cut.Line}, []any{"entry.@id", 0, "entry", 0})

	failing := tokenFunc(func() (xml.Token, error) { return nil, io.ErrClosedPipe })
	if err := xml.NewTokenDecoder(failing).Decode(new(string)); err != io.ErrClosedPipe {
		t.Errorf("got the error %v", err)
	}
}

func TestLimitsHoldForTokens(t *testing.T) {
	for _, c := range []struct {
		repeated xml.Token
		limits   kiln.Limits
		want     string
	}{
		{tag("a"), kiln.Limits{MaxDepth: 9}, "MaxDepth"},
		{xml.CharData("text"), kiln.Limits{MaxBytes: 1000}, "MaxBytes"},
		{nil, kiln.Limits{MaxBytes: 1000}, "MaxBytes"},
		{xml.Comment(""), kiln.Limits{MaxMemory: 1000}, "MaxMemory"},
	} {
		var next xml.Token = tag("a")
		d := xml.Options{Limits: c.limits}.NewTokenDecoder(tokenFunc(func() (token xml.Token, _ error) {
			token, next = next, c.repeated
			return token, nil
		}))
		expectError(t, d.Decode(new(string)), kiln.KindLimit, c.want)
	}
}

func TestNewTokenDecoderKnowsBothDecoders(t *testing.T) {
	if d := xml.NewDecoder(strings.NewReader("")); xml.NewTokenDecoder(d) != d {
		t.Error("a Decoder is wrapped")
	}
	standard := stdxml.NewDecoder(strings.NewReader("<a xmlns='urn:a'>this & <b>that</a>"))
	standard.Strict = false
	token, _ := standard.Token()
	start := token.(xml.StartElement)
	var got markup.Dynamic
	err := xml.NewTokenDecoder(standard).DecodeElement(&got, &start)
	expectValue(t, []any{got, err}, []any{markup.Dynamic{XMLName: xml.Name{Space: "urn:a", Local: "a"}, Text: "this & "}, nil})
}
