package xml_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/markup"
	"github.com/kiln/kiln/xml"
)

func inUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func declared(encoding string) string {
	return `<?xml version="1.0" encoding="` + encoding + `"?>` + "\r\n"
}

// readers are all the ways to read one element.
func readers(o xml.Options, input string) []func(*markup.Dynamic) error {
	return []func(*markup.Dynamic) error{
		func(v *markup.Dynamic) error { return o.Unmarshal([]byte(input), v) },
		func(v *markup.Dynamic) error { return o.NewDecoder(strings.NewReader(input)).Decode(v) },
		func(v *markup.Dynamic) (err error) {
			for *v, err = range xml.For[markup.Dynamic](o).Values(iotest.OneByteReader(strings.NewReader(input))) {
			}
			return err
		},
	}
}

func expectText(t *testing.T, o xml.Options, input, want string) {
	t.Helper()
	for n, read := range readers(o, input) {
		var got markup.Dynamic
		if err := read(&got); err != nil || got.XMLName.Local != "é" || got.Text != want {
			t.Errorf("reader %d, %q: got %q and %v, want %q", n, input, got, err, want)
		}
	}
}

func TestEncodingsJustRead(t *testing.T) {
	const text, element = "€ü😀", "<é>€ü😀</é>"
	for _, input := range []string{
		"\ufeff" + element, "\ufeff" + xml.Header + element, declared("us-ascii") + element, declared("UTF8") + element,
		inUTF16(binary.LittleEndian, "\ufeff"+declared("UTF-16")+element), inUTF16(binary.BigEndian, "\ufeff"+element),
		inUTF16(binary.LittleEndian, element), inUTF16(binary.BigEndian, declared("utf-16")+element),
		// Saved anew in another encoding, with the declaration as it was.
		inUTF16(binary.LittleEndian, "\ufeff"+xml.Header+element), declared("utf-16") + element, "\ufeff" + declared("ISO-8859-1") + element,
	} {
		expectText(t, xml.Options{}, input, text)
	}
	expectText(t, xml.Options{}, declared("ISO-8859-1")+"<\xe9>\xfc\x80</\xe9>", "ü\u0080")
	expectText(t, xml.Options{}, " "+declared("windows-1252")+"<\xe9>\xfc\x80&#x1F600;</\xe9>", "ü€😀")
}

func TestBadEncodingsAreNamed(t *testing.T) {
	for input, want := range map[string]string{
		declared("UTF-7") + "<a/>":                                          `encoding "UTF-7" declared but CharsetReader is nil`,
		declared("cp1252") + "<a>\n\x81</a>":                                "windows-1252, but has bytes that are no character",
		declared("latin1") + declared("utf-8") + "<a/>":                     `encoding "utf-8" is declared in input that is in "latin1"`,
		"<a>" + declared("latin1") + "</a>":                                 `encoding "latin1" declared`,
		inUTF16(binary.BigEndian, "\ufeff<a>") + "\xd8\x00\x00<\x00/":       "UTF-16BE, but has bytes that are no character",
		inUTF16(binary.LittleEndian, "\ufeff<a></a>")[:len("..<a></a")*2-1]: "UTF-16LE",
	} {
		for _, read := range readers(xml.Options{}, input) {
			expectError(t, read(new(markup.Dynamic)), kiln.KindSyntax, want)
		}
	}
}

func TestPlacesCountCharactersAfterAChangeOfEncoding(t *testing.T) {
	for _, input := range []string{declared("cp1252") + "<a>\xe9\x81</a>", inUTF16(binary.BigEndian, "\ufeff\n<a>é&</a>")} {
		for _, read := range readers(xml.Options{}, input) {
			expectError(t, read(new(markup.Dynamic)), kiln.KindSyntax, "line 2, column 5)")
		}
	}
}

func TestCharsetReader(t *testing.T) {
	unknown := errors.New("unknown")
	o := xml.Options{CharsetReader: func(label string, r io.Reader) (io.Reader, error) {
		if label != "cp437" {
			return nil, unknown
		}
		return charmap.CodePage437.NewDecoder().Reader(r), nil
	}}
	expectText(t, o, declared("cp437")+"<\x82>\xe0</\x82>", "α")
	for _, read := range readers(o, declared("other")+"<a/>") {
		if err := read(new(markup.Dynamic)); !errors.Is(err, unknown) {
			t.Errorf("got %v", err)
		}
	}

	var got string
	d := xml.NewDecoder(bytes.NewBufferString(declared("cp437") + "<a>\xe0</a>"))
	d.CharsetReader = o.CharsetReader
	if d.Decode(&got) != nil || got != "α" {
		t.Errorf("got %q", got)
	}
}

func TestJoinedDocumentsKeepTheirEncoding(t *testing.T) {
	for _, document := range []string{declared("latin1") + "<a>\xe9</a>\n", "\ufeff" + xml.Header + "<a>é</a>\n"} {
		values, errs := collect(xml.Values[string](strings.NewReader(document + document)))
		expectValue(t, []any{values, errs}, []any{[]string{"é", "é"}, []error(nil)})
	}
}

func TestEveryDeclaredEncodingIsRead(t *testing.T) {
	for _, c := range []struct {
		label string
		codec encoding.Encoding
		text  string
	}{
		{"Shift_JIS", japanese.ShiftJIS, "表ソ能"}, {"x-sjis", japanese.ShiftJIS, "日本"}, {"EUC-JP", japanese.EUCJP, "日本"},
		{"ISO-2022-JP", japanese.ISO2022JP, "実質"}, {"KOI8-R", charmap.KOI8R, "мир"}, {"windows-1251", charmap.Windows1251, "мир"},
		{"ISO-8859-2", charmap.ISO8859_2, "Łódź"}, {"IBM850", charmap.CodePage850, "Øl"}, {"IBM1047", charmap.CodePage1047, "[é]"},
		{"UTF-32", utf32.UTF32(utf32.BigEndian, utf32.UseBOM), "😀"}, {"UTF-32LE", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), "😀"},
	} {
		for _, declaration := range []string{declared(c.label), "<?xml version = '1.0' encoding\t=\n '" + c.label + "' ?>"} {
			input, err := c.codec.NewEncoder().String(declaration + "<a>" + c.text + "</a>")
			if err != nil {
				t.Fatal(err)
			}
			for n, read := range readers(xml.Options{}, input) {
				var got markup.Dynamic
				if err := read(&got); err != nil || got.Text != c.text {
					t.Errorf("reader %d, %s: got %q and %v, want %q", n, declaration, got.Text, err, c.text)
				}
			}
		}
	}
}

func TestACharsetReaderCanReadByBytes(t *testing.T) {
	const input = `<?xml version="1.0" encoding="x-shifted"?>=b?y=0b?`
	o := xml.Options{CharsetReader: func(_ string, shifted io.Reader) (io.Reader, error) {
		var text bytes.Buffer
		for {
			c, err := shifted.(io.ByteReader).ReadByte()
			if err != nil {
				return &text, nil
			}
			text.WriteByte(c - 1)
		}
	}}
	var streamed string
	err := o.NewDecoder(strings.NewReader(input)).Decode(&streamed)
	expectValue(t, []any{unmarshal[string](t, o, input), streamed, err}, []any{"x", "x", nil})
}
