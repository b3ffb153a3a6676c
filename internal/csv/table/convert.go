package table

import (
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/kiln/kiln/internal/charset"
)

// convert makes the row at hand UTF-8. Where nothing else names the encoding, the first
// row that goes beyond ASCII tells UTF-8 from Windows-1252, and all later ones must agree.
func (r *Reader) convert() error {
	row, valid := &r.Row, utf8.Valid(r.Text)
	switch {
	case valid && r.charsetKnown && r.charset == charset.UTF8, r.options.Strict && !r.charsetKnown:
		return nil
	case valid && utf8.RuneCount(row.Text) == len(row.Text):
		return nil
	case !r.charsetKnown:
		if r.charsetKnown, r.charsetLine = true, row.Line; valid {
			return nil
		}
		r.charset = charset.Windows1252
	}
	guessed := r.charsetLine > 0
	switch {
	case r.charset == charset.UTF8 && guessed:
		return r.malformed(row, firstInvalid(row.Text), fmt.Errorf("the text is not UTF-8, as line %d was; save all of the file in one encoding", r.charsetLine))
	case r.charset == charset.UTF8:
		return r.malformed(row, firstInvalid(row.Text), fmt.Errorf("the text is not valid UTF-8, as its byte order mark or Options.Charset says it is"))
	case guessed && valid:
		return r.malformed(row, 0, fmt.Errorf("the text is UTF-8, but line %d was not; save all of the file in one encoding, or set Options.Charset", r.charsetLine))
	case guessed && r.charsetLine == row.Line && row.size == len(row.Text) && endsWithinUTF8(row.Text):
		return r.malformed(row, firstInvalid(row.Text), fmt.Errorf("the text looks like UTF-8 that is cut off; if it is %v, set Options.Charset", r.charset))
	case guessed && !mayBeWestern(row.Text):
		return r.malformed(row, firstInvalid(row.Text), fmt.Errorf("the text is not UTF-8, and does not look like %v; save the file as UTF-8, or set Options.Charset", r.charset))
	}
	if err := r.decode(row, r.charset); err != nil {
		return r.malformed(row, len(row.Text), fmt.Errorf("%w; save the file as UTF-8", err))
	}
	return nil
}

// decode converts a row from an encoding of one byte a character, and cuts it again.
func (r *Reader) decode(row *Row, from charset.Encoding) error {
	text, err := from.Decode(row.Text)
	size := row.size
	if err == nil {
		r.syntax.split(&input{data: text, err: io.EOF}, 0, len(text), row)
	}
	row.Text, row.size, row.converted = text, size, true
	return err
}

// guessText converts a row that is only being looked at, and settles nothing.
func (r *Reader) guessText(row *Row) {
	if row.wide && !utf8.Valid(row.Text) && r.decode(row, charset.Windows1252) != nil {
		row.Cells = append(row.Cells[:0], Cell{})
	}
}

func firstInvalid(text []byte) (at int) {
	for at < len(text) {
		r, size := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		at += size
	}
	return at
}

// endsWithinUTF8 reports whether text is right up to the start of an accent or a punctuation mark in UTF-8.
func endsWithinUTF8(text []byte) bool {
	rest := string(text[firstInvalid(text):])
	return rest == "\xc2" || rest == "\xc3" || rest == "\xe2\x80" || rest == "\xe2\x82"
}

// mayBeWestern reports false for text that is damaged UTF-8, or has whole
// words beyond ASCII, as in the Cyrillic, Greek and East Asian code pages.
func mayBeWestern(text []byte) bool {
	const longestRun = 4
	run := 0
	for i, c := range text {
		switch _, size := utf8.DecodeRune(text[i:]); {
		case c < utf8.RuneSelf:
			run = 0
		case size > 1 && (c == 0xc2 || c == 0xc3 || c == 0xe2): // which start the accents and punctuation of UTF-8
			return false
		case c >= 0xa1 && (run == 0 || c != text[i-1]):
			if run++; run > longestRun {
				return false
			}
		}
	}
	return true
}
