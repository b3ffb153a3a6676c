// Package charset turns bytes into UTF-8 text with golang.org/x/text. A byte order mark or a label
// says which encoding the bytes are in; nothing is guessed. Where x/text would put U+FFFD in the
// place of bytes that are no character, this package returns an error.
package charset

import (
	"cmp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// An Encoding is a way to save text. Encodings can be compared, and the zero value is UTF-8.
type Encoding struct {
	name  string
	codec encoding.Encoding
}

// The encodings of Unicode. A byte order mark in their text is an ordinary character.
var (
	UTF8    = Encoding{}
	UTF16LE = Encoding{"UTF-16LE", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}
	UTF16BE = Encoding{"UTF-16BE", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}
	UTF32LE = Encoding{"UTF-32LE", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)}
	UTF32BE = Encoding{"UTF-32BE", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)}
)

func (e Encoding) String() string {
	if e == UTF8 {
		return "UTF-8"
	}
	return e.name
}

// Wide reports whether e is UTF-16 or UTF-32, in which an ASCII character takes several bytes.
func (e Encoding) Wide() bool { return e == UTF16LE || e == UTF16BE || e == UTF32LE || e == UTF32BE }

// MaxMark is the length of the longest byte order mark.
const MaxMark = 4

// Marked returns the encoding that the byte order mark at the start of a text stands for, and the
// mark's length. Without a mark it returns UTF8 and 0.
func Marked(start []byte) (e Encoding, length int) {
	switch start := string(start[:min(len(start), MaxMark)]); {
	case strings.HasPrefix(start, "\xef\xbb\xbf"):
		return UTF8, 3
	case start == "\xff\xfe\x00\x00":
		return UTF32LE, 4
	case start == "\x00\x00\xfe\xff":
		return UTF32BE, 4
	case strings.HasPrefix(start, "\xff\xfe"):
		return UTF16LE, 2
	case strings.HasPrefix(start, "\xfe\xff"):
		return UTF16BE, 2
	}
	return UTF8, 0
}

var (
	latin1      = Encoding{"ISO-8859-1", charmap.ISO8859_1}
	windows1252 = Encoding{"windows-1252", charmap.Windows1252}
)

// common holds the labels that people spell in many ways, in lower case and without "-" and "_".
// It also settles those on which the two indexes disagree. ASCII is read as UTF-8, which includes it.
var common = map[string]Encoding{
	"utf8": UTF8, "ascii": UTF8, "usascii": UTF8,
	"utf16": UTF16BE, "utf16be": UTF16BE, "utf16le": UTF16LE,
	"utf32": UTF32BE, "utf32be": UTF32BE, "utf32le": UTF32LE,
	"iso88591": latin1, "latin1": latin1,
	"windows1252": windows1252, "cp1252": windows1252,
}

// aliases holds, spelt likewise, the names that Python and iconv give to encodings which the indexes know by others.
var aliases = map[string]string{
	"cp932": "Shift_JIS", "cp949": "EUC-KR", "cp950": "Big5", "cp874": "windows-874",
	"macroman": "macintosh", "maccyrillic": "x-mac-cyrillic",
}

var noPunctuation = strings.NewReplacer("-", "", "_", "")

func spelling(label string) string {
	return noPunctuation.Replace(strings.ToLower(strings.TrimSpace(label)))
}

// Named returns the encoding that a label such as "Shift_JIS" stands for, in any case: by IANA's
// registry, or else by the WHATWG Encoding Standard. Plain "UTF-16" is big-endian (RFC 2781, 4.3).
func Named(label string) (e Encoding, known bool) {
	if e, ok := common[spelling(label)]; ok {
		return e, true
	}
	label = cmp.Or(aliases[spelling(label)], label)
	codec, _ := ianaindex.IANA.Encoding(label) // nil for an unknown label, and for one without a decoder
	if codec == nil {
		codec, _ = htmlindex.Get(label)
	}
	// Browsers give the replacement encoding to labels that they refuse to decode.
	if codec == nil || codec == encoding.Replacement {
		return UTF8, false
	}
	name, err := ianaindex.MIME.Name(codec)
	if err != nil {
		name = label
	}
	if e, ok := common[spelling(name)]; ok {
		return e, true
	}
	return Encoding{name, codec}, true
}
