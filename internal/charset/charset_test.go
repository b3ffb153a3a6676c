package charset

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestSniff(t *testing.T) {
	for _, c := range []struct {
		start string
		want  Encoding
		mark  int
	}{
		{"", UTF8, 0}, {"a,b\n", UTF8, 0}, {"\xef\xbb\xbfa", UTF8, 3}, {"\xff\xfe", UTF16LE, 2}, {"\xfe\xff\x00a", UTF16BE, 2},
		{"<\x00?\x00", UTF16LE, 0}, {"\x00<\x00?", UTF16BE, 0}, {"a\x00bc", UTF8, 0}, {"\x00\x00\x00\x00", UTF8, 0},
	} {
		if got, mark := Sniff([]byte(c.start)); got != c.want || mark != c.mark {
			t.Errorf("Sniff(%q) = %v, %d; want %v, %d", c.start, got, mark, c.want, c.mark)
		}
	}
}

func TestNamed(t *testing.T) {
	for label, want := range map[string]Encoding{"utf-8": UTF8, "US-ASCII": UTF8, "UTF-16LE": UTF16LE, "ISO_8859-1": Latin1, " CP1252": Windows1252} {
		if got, known := Named(label); got != want || !known {
			t.Errorf("Named(%q) = %v, %t; want %v", label, got, known, want)
		}
	}
	if _, known := Named("iso-8859-15"); known {
		t.Error("ISO-8859-15 is taken for another encoding")
	}
}

func TestDecode(t *testing.T) {
	const many = 5000 // more than any buffer holds
	for _, c := range []struct {
		encoding        Encoding
		text, want, bad string
	}{
		{UTF8, "a\xff", "a\xff", ""},
		{Latin1, "\xe9\x80", "é\u0080", ""},
		{Windows1252, "\xe9\x80", "é€", ""},
		{Windows1252, "a\x81b", "a", "\x81"},
		{Windows1252, strings.Repeat("\x80", many) + "\x9d", strings.Repeat("€", many), "\x9d"},
		{UTF16LE, "a\x00\x3d\xd8\x00\xde\xfd\xff\xff\xfe", "a😀\ufffd\ufeff", ""},
		{UTF16BE, "\x00a" + strings.Repeat("\xd8\x3d\xde\x00", many), "a" + strings.Repeat("😀", many), ""},
		{UTF16BE, strings.Repeat("\x00a", many), strings.Repeat("a", many), ""},
		{UTF16LE, "a\x00b", "a", "b"},
		{UTF16LE, "a\x00\x3d\xd8", "a", "\x3d\xd8"},
		{UTF16BE, "\x00a\xde\x00\x00b", "a", "\xde\x00"},
	} {
		for name, decode := range map[string]func() ([]byte, error){
			"Decode":    func() ([]byte, error) { return c.encoding.Decode([]byte(c.text)) },
			"NewReader": func() ([]byte, error) { return io.ReadAll(c.encoding.NewReader(strings.NewReader(c.text))) },
			"byte by byte": func() ([]byte, error) {
				return io.ReadAll(c.encoding.NewReader(iotest.OneByteReader(strings.NewReader(c.text))))
			},
		} {
			got, err := decode()
			var bad string
			if own, ok := errors.AsType[*Error](err); ok {
				bad, err = own.Bytes, nil
			}
			if string(got) != c.want || bad != c.bad || err != nil {
				t.Errorf("%s of %.20q in %v = %.20q, bad %q, %v; want %.20q, bad %q", name, c.text, c.encoding, got, bad, err, c.want, c.bad)
			}
		}
	}
}

func TestReaderErrorOutranksCutCharacter(t *testing.T) {
	r := UTF16LE.NewReader(io.MultiReader(strings.NewReader("a\x00b"), iotest.ErrReader(iotest.ErrTimeout)))
	if got, err := io.ReadAll(r); string(got) != "a" || err != iotest.ErrTimeout {
		t.Errorf("got %q, %v", got, err)
	}
}
