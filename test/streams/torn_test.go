package streams_test

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/xml"
)

var (
	logged   = []entry{{ID: 1, Note: "one"}, {ID: -200000, Level: 2, Note: "\"日本\" <&>\n😀"}, {ID: 3}}
	appended = entry{ID: 4, Level: 5, Note: "after the crash"}
)

// readTorn reads data in two ways, and returns its whole records and where they end.
func readTorn(t *testing.T, read func(io.Reader) entries, data []byte) (whole []entry, end int, torn bool) {
	t.Helper()
	for n, r := range []io.Reader{bytes.NewReader(data), iotest.OneByteReader(bytes.NewReader(data))} {
		good, errs := collect(read(r))
		offset := len(data)
		if len(errs) > 0 {
			cut, ok := errors.AsType[*kiln.TruncatedError](errs[0])
			if !ok || len(errs) > 1 || !errors.Is(errs[0], io.ErrUnexpectedEOF) || ownError(t, errs[0]).Kind != kiln.KindSyntax {
				t.Fatalf("%q: got %v, want a truncation", data, errs)
			}
			offset = int(cut.Offset)
		}
		if n > 0 && (offset != end || !slices.Equal(good, whole)) {
			t.Fatalf("%q: %v up to %d, but byte by byte %v up to %d", data, whole, end, good, offset)
		}
		whole, end, torn = good, offset, len(errs) > 0
	}
	return whole, end, torn
}

func expectEntries(t *testing.T, read func(io.Reader) entries, data []byte, want []entry) {
	t.Helper()
	if got, errs := collect(read(bytes.NewReader(data))); errs != nil || !slices.Equal(got, want) {
		t.Fatalf("%q: got %v, %v; want %v", data, got, errs, want)
	}
}

func TestAStreamCutAtAnyByteCanBeTruncatedAndContinued(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		data, ends := f.write(t, logged...)
		more, _ := f.write(t, appended)
		for cut := range len(data) + 1 {
			count, start := 0, 0
			for count < len(ends) && ends[count] <= cut {
				count, start = count+1, ends[count]
			}
			if strings.HasPrefix(f.name, "json") && slices.Contains(ends, cut+1) {
				count, start = count+1, cut // only the line break is missing
			}
			whole, end, torn := readTorn(t, f.Values, data[:cut])
			if !slices.Equal(whole, logged[:count]) || end != start || torn != (start < cut) {
				t.Fatalf("cut at %d: %v up to %d, torn %t; want %d records up to %d", cut, whole, end, torn, count, start)
			}
			expectEntries(t, f.Values, slices.Concat(data[:end], more), append(whole, appended))

			if _, errs := collect(f.Values(bytes.NewReader(data[:cut]))); torn && f.name != "xml" && ownError(t, errs[0]).Record != int64(count+1) {
				t.Errorf("cut at %d: %v, want record %d", cut, errs[0], count+1)
			}
		}
	})
}

func TestDecodersReturnTheBareErrorAndKnowTheOffset(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		data, ends := f.write(t, logged[:2]...)
		for cut := ends[0] + 1; cut < ends[1]-1; cut++ {
			d := f.newDecoder(bytes.NewReader(data[:cut]))
			first, second, third := d.Decode(new(entry)), d.Decode(new(entry)), d.Decode(new(entry))
			_, malformed := second.(*xml.SyntaxError)
			if first != nil || malformed != (f.name == "xml") || !malformed && (second != io.ErrUnexpectedEOF || third != second) || d.InputOffset() != int64(ends[0]) {
				t.Fatalf("cut at %d: got %v, %v, %v at %d", cut, first, second, third, d.InputOffset())
			}
		}
	})
}

// A gzip reader's io.ErrUnexpectedEOF says nothing about offsets in the file.
func TestAReadersOwnUnexpectedEOFIsNoTruncation(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		data, _ := f.write(t, logged[0])
		for cut := range len(data) {
			_, errs := collect(f.Values(io.MultiReader(bytes.NewReader(data[:cut]), iotest.ErrReader(io.ErrUnexpectedEOF))))
			if !slices.Equal(errs, []error{io.ErrUnexpectedEOF}) {
				t.Fatalf("cut at %d: %v", cut, errs)
			}
		}
	})
}

func TestACutArrayEndsAfterItsLastWholeElement(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		array, ok := f.entryCodec.(arrayCodec)
		if !ok {
			return
		}
		read := func(r io.Reader) entries { return array.Elements(r) }
		data := f.array(t, logged...)
		// An element is whole from the first cut that yields it, which is so its end.
		count, want := 0, 0
		for cut := range len(data) {
			whole, end, torn := readTorn(t, read, data[:cut])
			if len(whole) > count || want == 0 && end > 0 {
				count, want = len(whole), cut
			}
			if !torn || end != want || !slices.Equal(whole, logged[:count]) {
				t.Fatalf("cut at %d: %v up to %d, torn %t; want it up to %d", cut, whole, end, torn, want)
			}
		}
		if count < len(logged)-1 {
			t.Errorf("only %d elements were ever read", count)
		}
	})
}

func TestACutJSONArrayCanBeClosed(t *testing.T) {
	const document = `{"page": 1, "log": [ {"id": 1} ,` + "\n" + `{"id": 22}], "next": null}`
	read := func(r io.Reader) entries { return json.Elements[entry](r, "log") }
	for cut := range len(document) {
		whole, end, _ := readTorn(t, read, []byte(document[:cut]))
		if cut > strings.Index(document, "[") {
			expectEntries(t, read, []byte(document[:end]+"]}"), whole)
		} else if end != 0 {
			t.Errorf("cut at %d, before the array: the good data ends at %d", cut, end)
		}
	}
}

func TestACutXMLDocumentCanBeContinuedInItsEncoding(t *testing.T) {
	const body = "<log>\n<e id='1'><note>日本&amp;</note></e><!-- 注 --><other><b>語</b></other>\n<e id='2'><note><![CDATA[表]]></note></e><e id='3'/></log>"
	read := func(r io.Reader) entries { return xml.Elements[entry](r, "log", "e") }
	for head, codec := range map[string]encoding.Encoding{
		"\ufeff":              unicode.UTF8,
		"\ufeff" + xml.Header: unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		`<?xml version="1.0" encoding="Shift_JIS"?>`:   japanese.ShiftJIS,
		`<?xml version="1.0" encoding="ISO-2022-JP"?>`: japanese.ISO2022JP,
	} {
		encode := func(text string) []byte {
			encoded, err := codec.NewEncoder().Bytes([]byte(text))
			if err != nil {
				t.Fatal(err)
			}
			return encoded
		}
		data, opened := encode(head+body), len(encode(head+"<log>"))
		for cut := len("\ufeff"); cut < len(data); cut++ {
			whole, end, torn := readTorn(t, read, data[:cut])
			if !torn || (end == 0) != (cut < opened) {
				t.Fatalf("%q: the good data ends at %d, torn %t", data[:cut], end, torn)
			}
			if end > 0 {
				expectEntries(t, read, slices.Concat(data[:end], encode("<e><note>続</note></e></log>")), append(whole, entry{Note: "続"}))
			}
		}
	}
}

func TestACharsetReaderHidesTheOffset(t *testing.T) {
	o := xml.Options{CharsetReader: func(_ string, r io.Reader) (io.Reader, error) { return r, nil }}
	if _, end, _ := readTorn(t, xml.For[entry](o).Values, []byte(`<?xml version="1.0" encoding="own"?><e/><e`)); end != -1 {
		t.Errorf("the good data ends at %d", end)
	}
}
