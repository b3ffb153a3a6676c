package xml_test

import (
	stdxml "encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/markup"
	"github.com/kiln/kiln/xml"
)

// Each test here is a row of the table of differences in docs/xml.md.

func TestMalformedInputLosesNothing(t *testing.T) {
	const input = "<feed><title>new</title><entry id='x'/><entry>"
	onBothPaths(t, func(t *testing.T, o xml.Options) {
		for _, before := range []markup.Feed{{}, {Title: "old", Entries: []markup.Entry{{ID: 1}}}} {
			whole, streamed := before, before
			expectError(t, o.Unmarshal([]byte(input), &whole), kiln.KindSyntax, "unexpected EOF")
			expectError(t, o.NewDecoder(strings.NewReader(input)).Decode(&streamed), kiln.KindSyntax, "unexpected EOF")
			expectValue(t, []markup.Feed{whole, streamed}, []markup.Feed{before, before})
		}
		o.Recycle = true
		recycled := markup.Feed{Title: "old"}
		expectError(t, o.Unmarshal([]byte(input), &recycled), kiln.KindSyntax, "unexpected EOF")
		expectValue(t, recycled.Title, "new")
	})
}

func TestDecodingGoesOnAfterAnError(t *testing.T) {
	onBothPaths(t, func(t *testing.T, o xml.Options) {
		var got markup.Feed
		err := o.Unmarshal([]byte("<feed><entry id='x'><title>a</title></entry><entry id='y'/><title>b</title></feed>"), &got)
		expectError(t, err, kiln.KindTypeMismatch, `"x"`)
		expectValue(t, got, markup.Feed{XMLName: xml.Name{Local: "feed"}, Title: "b", Entries: []markup.Entry{{Title: "a"}, {}}})
	})
}

func TestStreamsSkipTheByteOrderMark(t *testing.T) {
	d := xml.NewDecoder(strings.NewReader("\ufeff<é/>"))
	token, err := d.Token()
	if line, column := d.InputPos(); err != nil || token.(xml.StartElement).Name.Local != "é" || line != 1 || column != 5 || d.InputOffset() != 8 {
		t.Errorf("got %q and %v, at %d:%d and offset %d", token, err, line, column, d.InputOffset())
	}
}

func TestAStreamDoesNotWaitForASecondFault(t *testing.T) {
	r := io.MultiReader(strings.NewReader("<a><![CDATA[\x00 and on"), iotest.ErrReader(errors.New("it waited")))
	expectError(t, xml.NewDecoder(r).Decode(new(string)), kiln.KindSyntax, "illegal character code U+0000")
}

func TestAFailedEncodeWritesNothing(t *testing.T) {
	var w countingWriter
	e := xml.Options{Indent: " "}.NewEncoder(&w)
	start := xml.StartElement{Name: xml.Name{Local: "all"}}
	e.EncodeToken(start)
	bad := []any{markup.Qualified{Link: "a", Clash: "b"}, markup.Spaced{Other: strings.Repeat("x", 10_000)}, markup.Unsupported{Map: map[string]int{"": 0}}}
	expectError(t, e.Encode(bad), kiln.KindUnsupported, "map[string]int")
	if w.writes != 0 {
		t.Errorf("got %d writes after the failure", w.writes)
	}
	if err := errors.Join(e.Encode(1), e.EncodeToken(start.End()), e.Close()); err != nil || w.writes != 2 || w.String() != "<all>\n <int>1</int>\n</all>" {
		t.Errorf("got %q in %d writes, and %v", w.String(), w.writes, err)
	}
	expectError(t, e.Encode(1), kiln.KindUsage, "closed")
}

// probe notes what a decoder of encoding/xml says inside a method.
type probe struct{ offset int64 }

func (p *probe) UnmarshalXML(d *stdxml.Decoder, _ stdxml.StartElement) error {
	p.offset = d.InputOffset()
	return d.Skip()
}

type clashing struct{}

func (clashing) MarshalXML(e *stdxml.Encoder, start stdxml.StartElement) error {
	return e.EncodeElement(struct {
		C int `xml:"urn:c c,attr"`
	}{}, start)
}

func TestStandardMethodsGetTheirOwnEncoderAndDecoder(t *testing.T) {
	got := unmarshal[struct{ P probe }](t, xml.Options{}, "<outer>   <P/></outer>")
	expectValue(t, got.P.offset, int64(len("<P/>")))

	type outer struct {
		A int `xml:"urn:a a,attr"`
		B int `xml:"urn:b b,attr"`
		C clashing
	}
	// encoding/xml calls the last prefix __2.
	expectXML(t, xml.Options{}, outer{}, `<outer xmlns:_="urn:a" _:a="0" xmlns:__1="urn:b" __1:b="0"><C xmlns:__1="urn:c" __1:c="0"></C></outer>`)
}

func TestNoPanicWhereTheStandardLibraryHasOne(t *testing.T) {
	type hidden struct{ A int }
	type number int
	type nils struct {
		Time *time.Time    `xml:",attr"`
		Text *markup.Level `xml:",chardata"`
		*markup.Tagged
	}
	expectXML(t, xml.Options{}, nils{}, "<tagged></tagged>")
	expectValue(t, unmarshal[nils](t, xml.Options{}, "<tagged>5</tagged>").Text, new(markup.Level(5)))

	data := []byte("<a><A>1</A><number>2</number></a>")
	expectError(t, xml.Unmarshal(data, new(struct{ *hidden })), kiln.KindUnsupported, "cannot set embedded pointer")
	expectError(t, xml.Unmarshal(data, new(struct{ number })), kiln.KindUnsupported, "cannot set embedded field")
	expectError(t, xml.Unmarshal(data, new(struct {
		Text []int `xml:",chardata"`
	})), kiln.KindUnsupported, "cannot unmarshal into []int")
	expectError(t, xml.Unmarshal(data, &markup.Interfaces{Text: (*markup.Level)(nil)}), kiln.KindUnsupported, "cannot unmarshal into interface")
}

func TestNoHangWhereTheStandardLibraryHasOne(t *testing.T) {
	type list []list
	type self struct {
		*self
		A int
	}
	expectError(t, xml.Unmarshal([]byte("<a/>"), new(list)), kiln.KindUnsupported, "cannot unmarshal into")
	expectError(t, xml.Unmarshal([]byte("<a L=''/>"), new(struct {
		L list `xml:",attr"`
	})), kiln.KindUnsupported, "cannot unmarshal into")
	expectXML(t, xml.Options{}, self{&self{}, 1}, "<self><A>1</A></self>")
}
