// Package charset turns text as people save it into UTF-8. Unlike the decoders
// that it is built on, it never puts U+FFFD in the place of a bad character.
package charset

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// An Encoding is a way to save text.
type Encoding uint8

// The encodings.
const (
	UTF8 Encoding = iota
	UTF16LE
	UTF16BE
	Latin1 // ISO-8859-1
	Windows1252
)

var names = [...]string{"UTF-8", "UTF-16LE", "UTF-16BE", "ISO-8859-1", "Windows-1252"}

func (e Encoding) String() string { return names[e] }

// IsUTF16 reports whether e is UTF-16, in either byte order.
func (e Encoding) IsUTF16() bool { return e == UTF16LE || e == UTF16BE }

// SniffLen is the most bytes that Sniff looks at.
const SniffLen = 4

// Sniff finds the encoding of a text from its first bytes, and the length of its byte order mark.
// Without a mark, a text that starts with two Latin characters in UTF-16 is taken for
// that, and any other for UTF-8, which the caller may know better.
func Sniff(start []byte) (e Encoding, mark int) {
	switch {
	case bytes.HasPrefix(start, []byte("\xef\xbb\xbf")):
		return UTF8, 3
	case bytes.HasPrefix(start, []byte("\xff\xfe")):
		return UTF16LE, 2
	case bytes.HasPrefix(start, []byte("\xfe\xff")):
		return UTF16BE, 2
	case len(start) < SniffLen:
	case start[0] != 0 && start[1] == 0 && start[2] != 0 && start[3] == 0:
		return UTF16LE, 0
	case start[0] == 0 && start[1] != 0 && start[2] == 0 && start[3] != 0:
		return UTF16BE, 0
	}
	return UTF8, 0
}

// Named returns the encoding that a label such as "latin1" stands for, in any case. ASCII counts
// as UTF-8. Plain "UTF-16" gives UTF16BE, though only Sniff can tell the true byte order.
func Named(label string) (e Encoding, known bool) {
	switch strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(strings.TrimSpace(label))) {
	case "utf8", "usascii", "ascii":
		return UTF8, true
	case "utf16le":
		return UTF16LE, true
	case "utf16be", "utf16":
		return UTF16BE, true
	case "iso88591", "iso88591:1987", "latin1", "l1", "cp819", "ibm819":
		return Latin1, true
	case "windows1252", "cp1252", "xcp1252":
		return Windows1252, true
	}
	return UTF8, false
}

// An Error says that bytes are no character of their encoding.
type Error struct {
	Encoding Encoding
	Bytes    string
}

func (e *Error) Error() string {
	return fmt.Sprintf("the text is in %v, where % #x is no character", e.Encoding, e.Bytes)
}

// Decode returns text, which has no byte order mark, as UTF-8. With an [*Error] it returns
// all that comes before the bad character. UTF-8 is returned as it is, unchecked.
func (e Encoding) Decode(text []byte) ([]byte, error) {
	if e == UTF8 {
		return text, nil
	}
	decoded, _, err := transform.Bytes(e.decoder(), text)
	return decoded, err
}

// NewReader is Decode for a stream. It passes on r's own errors as they are.
func (e Encoding) NewReader(r io.Reader) io.Reader {
	if e == UTF8 {
		return r
	}
	return transform.NewReader(r, e.decoder())
}

func (e Encoding) decoder() *strict {
	s := &strict{encoding: e}
	switch e {
	case UTF16LE:
		s.lenient = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	case UTF16BE:
		s.lenient = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	case Latin1:
		s.lenient = charmap.ISO8859_1.NewDecoder()
	default:
		s.lenient = charmap.Windows1252.NewDecoder()
	}
	return s
}
