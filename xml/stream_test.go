package xml_test

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/markup"
	"github.com/kiln/kiln/xml"
)

// collect returns the records that came without an error, and the errors.
func collect[T any](records iter.Seq2[T, error]) (values []T, errs []error) {
	for v, err := range records {
		if err != nil {
			errs = append(errs, err)
		} else {
			values = append(values, v)
		}
	}
	return values, errs
}

type repeater struct {
	text string
	at   int
}

func (r *repeater) Read(p []byte) (int, error) {
	n := copy(p, r.text[r.at:])
	r.at = (r.at + n) % len(r.text)
	return n, nil
}

// endless reads start, and then text again and again.
func endless(start, text string) io.Reader {
	return io.MultiReader(strings.NewReader(start), &repeater{text: strings.Repeat(text, 1+50_000/len(text))})
}

type countingWriter struct {
	bytes.Buffer
	writes, largest int
}

func (w *countingWriter) Write(p []byte) (int, error) {
	w.writes, w.largest = w.writes+1, max(w.largest, len(p))
	return w.Buffer.Write(p)
}

func TestElementsFollowThePath(t *testing.T) {
	const input = xml.Header + `<!DOCTYPE r><r xmlns="urn:r" xmlns:n="urn:n"><v>no</v><list/>
		<other xmlns:n="urn:other"><list><v>no</v></list></other><![CDATA[<list><v>no</v></list>]]>
		<list xmlns="urn:list"><v>1<v>no</v></v><!-- <v>no</v> --><n:v>2</n:v><w xmlns="urn:w"/><v xmlns="">3</v></list>
		<list><v/></list></r><!-- end -->`
	element := func(space, local, text string) markup.Dynamic {
		return markup.Dynamic{XMLName: xml.Name{Space: space, Local: local}, Text: text}
	}
	all := []markup.Dynamic{element("urn:list", "v", "1"), element("urn:n", "v", "2"), element("", "v", "3"), element("urn:r", "v", "")}
	for _, c := range []struct {
		path []string
		want []markup.Dynamic
	}{
		{[]string{"r", "list", "v"}, all},
		{[]string{"urn:r r", "list", "urn:n v"}, all[1:2]},
		{[]string{"r", "urn:r list", "v"}, all[3:]},
		{[]string{"r", "absent"}, nil},
		{nil, []markup.Dynamic{element("urn:r", "v", "no"), element("urn:r", "list", ""), element("urn:r", "other", ""), element("urn:list", "list", ""), element("urn:r", "list", "")}},
	} {
		for _, r := range []io.Reader{strings.NewReader(input), iotest.OneByteReader(strings.NewReader(input)), iotest.DataErrReader(strings.NewReader(input))} {
			got, errs := collect(xml.Elements[markup.Dynamic](r, c.path...))
			expectValue(t, []any{c.path, got, errs}, []any{c.path, c.want, []error(nil)})
		}
	}
}

func TestElementsGiveMethodsTheOuterNamespaces(t *testing.T) {
	const input = `<r xmlns:n="urn:four"><p n:a=""/><p xmlns:n="urn:x"><n:b/></p><p><n:b/></p></r>`
	standard, _ := collect(xml.Elements[markup.Point](strings.NewReader(input)))
	own, _ := collect(xml.Elements[markup.OwnPoint](strings.NewReader(input)))
	want := []markup.Point{{X: 8}, {X: 15}, {X: 8}} // the lengths of the namespaces and values that they meet
	expectValue(t, []any{standard, own}, []any{want, want})
}

func TestElementsGoOnAfterAMismatchOnly(t *testing.T) {
	const input = "<feed>\n<entry id='1'/>\n<entry><price>x</price></entry>\n<entry id='3'/>\n<entry><title></entry><entry/></feed>"
	values, errs := collect(xml.Elements[markup.Entry](iotest.HalfReader(strings.NewReader(input)), "feed", "entry"))
	expectValue(t, values, []markup.Entry{{ID: 1}, {ID: 3}})
	if len(errs) != 2 {
		t.Fatalf("got the errors %v", errs)
	}
	expectError(t, errs[0], kiln.KindTypeMismatch, "(record 2, line 3, column 8, at entry[1].price)")
	expectError(t, errs[1], kiln.KindSyntax, "on line 5: element <title> closed by </entry> (record 4, line 5, column 15, at entry.title)")

	feeds, errs := collect(xml.Values[markup.Feed](strings.NewReader("<rss/><feed/>")))
	if own := expectError(t, errs[0], kiln.KindTypeMismatch, "but have <rss>"); own.Record != 1 || len(feeds) != 1 {
		t.Errorf("got %d feeds, and an error in record %d", len(feeds), own.Record)
	}
	if levels, errs := collect(xml.Values[markup.Level](strings.NewReader("<a>x</a><a>1</a>"))); len(levels) != 1 || !errors.Is(errs[0], markup.ErrRefused) {
		t.Errorf("got %v and %v after a method's error", levels, errs)
	}
}

func TestElementsRefuseWhatWouldBeSilentlyEmpty(t *testing.T) {
	for _, c := range []struct {
		input, step string
		kind        kiln.Kind
		message     string
	}{
		{"<feed/>", "entry", kiln.KindTypeMismatch, `the path starts with "entry", but the outermost element <feed> is not that`},
		{"<feed/>", "feed>entry", kiln.KindUsage, "no element's name"},
		{"<a:feed/>", "a:feed", kiln.KindUsage, "without a prefix"},
		{xml.Header, "feed", kiln.KindSyntax, "no element"},
		{` {"feed": []}`, "feed", kiln.KindSyntax, "text outside any element, so the input is no XML (line 1, column 2)"},
		{"<feed><other>", "feed", kiln.KindSyntax, "cut off"},
		{"<feed><other>&bad;</other></feed>", "feed", kiln.KindSyntax, "&bad;"},
	} {
		_, errs := collect(xml.Elements[int](strings.NewReader(c.input), c.step, "entry"))
		expectError(t, errors.Join(errs...), c.kind, c.message)
	}
}

func TestElementsHoldLittle(t *testing.T) {
	const part = 6 << 20
	piece := func(start, text, end string) io.Reader {
		return io.MultiReader(io.LimitReader(endless(start, text), int64(len(start)+part/len(text)*len(text))), strings.NewReader(end))
	}
	const entry = "<entry id='1'><title>a title</title></entry>"
	r := io.MultiReader(
		piece("<feed><skipped>", "<a b='c'>d</a>", "</skipped>"), piece("<text>", "a&amp;é", "</text>"),
		piece("<![CDATA[", "]]x", "]]>"), piece("<!--", "- ", "-->"), piece("", "\n", ""), piece("", entry, "</feed>"),
	)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	count := 0
	for _, err := range xml.Elements[markup.Entry](r, "feed", "entry") {
		if err != nil {
			t.Fatal(err)
		}
		count++
		if count == 1 {
			runtime.ReadMemStats(&after)
		}
	}
	if allocated := after.TotalAlloc - before.TotalAlloc; count != part/len(entry) || allocated > part/4 {
		t.Errorf("got %d entries, and %d bytes were allocated to skip %d", count, allocated, 5*part)
	}
}

func TestStreamsDoNotWaitAfterAnElement(t *testing.T) {
	failure := errors.New("no more")
	d := xml.NewDecoder(io.MultiReader(iotest.OneByteReader(strings.NewReader("<s><a>1</a>")), iotest.ErrReader(failure)))
	var got int
	if _, err := d.Token(); err != nil || d.Decode(&got) != nil || got != 1 {
		t.Errorf("got %d and %v", got, err)
	}
	if first, second := d.Decode(&got), d.Skip(); first != failure || second != failure {
		t.Errorf("got %v and %v, want the reader's error", first, second)
	}
}

func TestDecodeElementPlacesItsErrors(t *testing.T) {
	d := xml.NewDecoder(strings.NewReader("<feed>\n<entry id='1'><price>x</price></entry></feed>"))
	d.Token()
	d.Token()
	token, _ := d.Token()
	start := token.(xml.StartElement)
	if own := expectError(t, d.DecodeElement(new(markup.Entry), &start), kiln.KindTypeMismatch, "(line 2, column 15, at price)"); own.Offset != 21 {
		t.Errorf("got the offset %d", own.Offset)
	}
	token, _ = d.Token()
	expectValue(t, token, xml.EndElement{Name: xml.Name{Local: "feed"}})
}

func TestAMethodKnowsItsPlaceInTheStream(t *testing.T) {
	var places [][3]int64
	note := scripted{read: func(d *xml.Decoder, _ xml.StartElement) error {
		line, column := d.InputPos()
		places = append(places, [3]int64{d.InputOffset(), int64(line), int64(column)})
		return d.Skip()
	}}
	v := struct{ A scripted }{note}
	for d := xml.NewDecoder(strings.NewReader("<r><A/>\n<A/></r>\n<r><A/></r>")); d.Decode(&v) == nil; {
	}
	expectValue(t, places, [][3]int64{{7, 1, 8}, {12, 2, 5}, {24, 3, 8}})
}

func TestEncodeSeq(t *testing.T) {
	entries := slices.Repeat([]markup.Entry{{ID: 1, Tags: []string{"a"}}}, 3000)
	want, _ := xml.MarshalIndent(entries, "", " ")
	var w countingWriter
	if err := xml.EncodeSeq(xml.Options{Indent: " "}.NewEncoder(&w), slices.Values(entries)); err != nil || !bytes.Equal(w.Bytes(), want) || w.largest > len(want)/3 {
		t.Errorf("error %v, a write of %d bytes; the output differs %s", err, w.largest, difference(w.String(), string(want)))
	}

	w.Reset()
	err := xml.EncodeSeq(xml.NewEncoder(&w), slices.Values([]any{1, map[int]int{}, 3}))
	if own := expectError(t, err, kiln.KindUnsupported, "map[int]int"); own.Record != 2 || w.String() != "<int>1</int>" {
		t.Errorf("got %q, and an error in record %d", w.String(), own.Record)
	}
}

func TestAWritersErrorSticks(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	e := xml.NewEncoder(w)
	for _, err := range []error{e.Encode(1), e.EncodeToken(xml.Comment("")), xml.EncodeSeq(e, slices.Values([]int{1})), e.Close(), xml.For[int](xml.Options{}).Encode(w, new(1))} {
		if err != io.ErrClosedPipe {
			t.Errorf("got %v", err)
		}
	}
}
