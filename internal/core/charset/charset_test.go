package charset

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func named(t *testing.T, label string) Encoding {
	t.Helper()
	e, known := Named(label)
	if !known {
		t.Fatalf("%q is not known", label)
	}
	return e
}

func TestMarked(t *testing.T) {
	for _, c := range []struct {
		start  string
		want   Encoding
		length int
	}{
		{"", UTF8, 0}, {"a,b\n", UTF8, 0}, {"a\x00b\x00", UTF8, 0}, {"\xef\xbb", UTF8, 0}, {"\xef\xbb\xbfa", UTF8, 3},
		{"\xff\xfe", UTF16LE, 2}, {"\xfe\xff\x00a", UTF16BE, 2}, {"\xff\xfe\x00\x00a", UTF32LE, 4}, {"\x00\x00\xfe\xff", UTF32BE, 4},
	} {
		if got, length := Marked([]byte(c.start)); got != c.want || length != c.length {
			t.Errorf("Marked(%q) = %v, %d; want %v, %d", c.start, got, length, c.want, c.length)
		}
	}
}

func TestNamed(t *testing.T) {
	for label, want := range map[string]string{
		"utf-8": "UTF-8", "csUTF8": "UTF-8", "unicode-1-1-utf-8": "UTF-8", "US-ASCII": "UTF-8", "ANSI_X3.4-1968": "UTF-8",
		"UTF-16": "UTF-16BE", "csUTF16": "UTF-16BE", "ucs-2": "UTF-16LE", "utf_16_le": "UTF-16LE", "UTF-32LE": "UTF-32LE",
		"ISO_8859-1:1987": "ISO-8859-1", "latin-1": "ISO-8859-1", "l1": "ISO-8859-1", " CP1252": "windows-1252", "x-cp1252": "windows-1252",
		"cp1250": "windows-1250", "sjis": "Shift_JIS", "CP932": "Shift_JIS", "MacCyrillic": "x-mac-cyrillic", "gb2312": "GBK", "IBM437": "IBM437", "latin2": "ISO-8859-2",
	} {
		if got := named(t, label); got != named(t, want) || got.String() != want {
			t.Errorf("Named(%q) = %v, want %s", label, got, want)
		}
	}
	for _, label := range []string{"", "klingon", "UTF-7", "ISO-2022-KR", "replacement"} {
		if got, known := Named(label); known {
			t.Errorf("Named(%q) = %v, which cannot be decoded", label, got)
		}
	}
}

func TestDecode(t *testing.T) {
	const many = 5000 // more than any buffer holds
	const whole, bad, cut = "whole", "bad", "cut"
	for _, c := range []struct{ label, text, want, end string }{
		{"utf-8", "a\xff", "a\xff", whole},
		{"latin1", "\xe9\x80", "é\u0080", whole},
		{"windows-1250", "\xa3ukasz", "Łukasz", whole},
		{"windows-1252", "a\x81b", "a", bad},
		{"windows-1252", strings.Repeat("\x80", many) + "\x9d", strings.Repeat("€", many), bad},
		{"koi8-r", "\xcd\xc9\xd2", "мир", whole},
		{"shift_jis", "\x93\xfa\x96\x7b\x5c", "日本\\", whole},
		{"shift_jis", "\x93\xfa\x96", "日", cut},
		{"shift_jis", "\x93\xfa\x96 a", "日", bad},
		{"iso-2022-jp", "a\x1b$B" + strings.Repeat("F|", many) + "\x1b(Bb", "a" + strings.Repeat("日", many) + "b", whole},
		{"iso-2022-jp", "\x1b$BF|\xff", "日", bad},
		{"gb18030", "a\x84\x31\xa4\x37b", "a\ufffdb", whole},
		{"gb18030", "a\x84\x31\xa4\x37\xffb", "a\ufffd", bad},
		{"utf-16le", "a\x00\x3d\xd8\x00\xde\xfd\xff\xff\xfe", "a😀\ufffd\ufeff", whole},
		{"utf-16le", strings.Repeat("\xfd\xff", many), strings.Repeat("\ufffd", many), whole},
		{"utf-16be", "\x00a" + strings.Repeat("\xd8\x3d\xde\x00", many), "a" + strings.Repeat("😀", many), whole},
		{"utf-16le", "a\x00b", "a", cut},
		{"utf-16le", "a\x00\x3d\xd8", "a", cut},
		{"utf-16be", "\xff\xfd\x00a\xde\x00\x00b", "\ufffda", bad},
		{"utf-32le", "\xfd\xff\x00\x00a\x00\x00\x00\x00\x00\x11\x00", "\ufffda", bad},
		{"utf-32be", "\x00\x00\x00a\x00\x00", "a", cut},
	} {
		e := named(t, c.label)
		for name, decode := range map[string]func() ([]byte, error){
			"Decode":    func() ([]byte, error) { return e.Decode([]byte(c.text)) },
			"NewReader": func() ([]byte, error) { return io.ReadAll(e.NewReader(strings.NewReader(c.text))) },
			"byte by byte": func() ([]byte, error) {
				return io.ReadAll(e.NewReader(iotest.OneByteReader(strings.NewReader(c.text))))
			},
		} {
			got, err := decode()
			end := whole
			if own, ok := errors.AsType[*Error](err); ok {
				end, err = map[bool]string{false: bad, true: cut}[own.Cut], nil
			}
			if string(got) != c.want || end != c.end || err != nil {
				t.Errorf("%s of %.20q in %v = %.20q, %s, %v; want %.20q, %s", name, c.text, e, got, end, err, c.want, c.end)
			}
		}
	}
}

func TestOpen(t *testing.T) {
	for text, want := range map[string]string{
		"": "", "1": "1", "é": "é", "\ufeff": "", "\ufeffé": "é", "\xff\xfe": "", "\xfe\xff\x00a\x00b": "ab", "\x00\x00\xfe\xff\x00\x00\x00a": "a",
	} {
		r, err := Open(iotest.OneByteReader(strings.NewReader(text)))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(r); string(got) != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestOffset(t *testing.T) {
	for _, c := range []struct{ label, head, tail, text string }{
		{"utf-16le", "a\x00\n\x00", "\x3d\xd8\x00\xdeb\x00c", "😀b"},
		{"shift_jis", "\x93\xfa\n", strings.Repeat("\x96\x7b", 2000) + "\x93", strings.Repeat("本", 2000)},
		{"iso-2022-jp", "\x1b$BF|\x1b(B\n", "\x1b$BF|\x1b(B", "日"},
		{"gbk", strings.Repeat("\xa2\xe3", 5000), "\xa2\xe3\x80", "€€"},
	} {
		r := named(t, c.label).NewReader(strings.NewReader(c.head + c.tail)).(*Reader)
		text, _ := io.ReadAll(r)
		if got := r.Offset([]byte(c.text)); !strings.HasSuffix(string(text), c.text) || got != int64(len(c.head)) {
			t.Errorf("%s: the end of %.20q starts at %d, want %d", c.label, text, got, len(c.head))
		}
	}
}

type stalled struct{}

func (stalled) Read([]byte) (int, error) { return 0, nil }

func TestReaderErrorOutranksCutCharacter(t *testing.T) {
	for want, failing := range map[error]io.Reader{iotest.ErrTimeout: iotest.ErrReader(iotest.ErrTimeout), io.ErrNoProgress: stalled{}} {
		r := UTF16LE.NewReader(io.MultiReader(strings.NewReader("a\x00b"), failing))
		if got, err := io.ReadAll(r); string(got) != "a" || err != want {
			t.Errorf("got %q, %v; want %v", got, err, want)
		}
	}
}
