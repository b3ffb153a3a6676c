package charset

import (
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/transform"
)

// strict shows a decoder only the text before the first bad character.
type strict struct {
	transform.NopResetter
	encoding Encoding
	lenient  transform.Transformer
}

func (s *strict) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	// No more can fit, and to check the rest each time that dst is full would take quadratic time.
	window := src[:min(len(src), 2*len(dst)+utf8.UTFMax)]
	good, bad := s.check(window)
	switch written, read, err = s.lenient.Transform(dst, src[:good], true); {
	case err != nil || good == len(src):
	case bad > 0:
		err = &Error{s.encoding, string(src[good : good+bad])}
	case len(window) < len(src):
		err = transform.ErrShortDst
	case atEOF:
		err = &Error{s.encoding, string(src[good:])}
	default:
		err = transform.ErrShortSrc
	}
	return written, read, err
}

// check returns the length of the whole characters that text starts with, and that of a bad one after them.
func (s *strict) check(text []byte) (good, bad int) {
	switch s.encoding {
	case UTF16LE:
		return checkUTF16(text, 1)
	case UTF16BE:
		return checkUTF16(text, 0)
	case Windows1252:
		for i, c := range text {
			if c >= utf8.RuneSelf && charmap.Windows1252.DecodeByte(c) == utf8.RuneError {
				return i, 1
			}
		}
	}
	return len(text), 0
}

// checkUTF16 is given the index of the high byte within a code unit.
func checkUTF16(text []byte, high int) (good, bad int) {
	unit := func(i int) rune { return rune(text[i+high])<<8 | rune(text[i+1-high]) }
	for ; good+2 <= len(text); good += 2 {
		if !utf16.IsSurrogate(unit(good)) {
			continue
		}
		if good+4 > len(text) {
			break
		}
		if utf16.DecodeRune(unit(good), unit(good+2)) == utf8.RuneError {
			return good, 2
		}
		good += 2
	}
	return good, 0
}
