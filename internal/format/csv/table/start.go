package table

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file finds a table's separator, and its header among any titles.

// Separators are those that can be found, the likeliest first.
const Separators = ",;\t|"

// maxHeader bounds what is read for a line that opens a quote and may be no header.
const maxHeader = 1 << 20

// Start reads up to the first row of data, for a type with the given names. It returns io.EOF if there is not even a header.
func (r *Reader) Start(names *Names) (err error) {
	if err := r.open(); err != nil {
		return err
	}
	if !r.options.Strict {
		r.readSeparatorLine()
	}
	for r.line <= r.options.SkipLines && r.in.has(0) {
		_, size := r.in.line(0, maxHeader)
		r.skip(size)
	}
	switch {
	case r.options.Strict:
	case r.options.NoHeader || r.options.IgnoreHeader:
		err = r.findSeparator(len(names.Keys))
	default:
		err = r.findHeader(names)
	}
	if err != nil {
		return err
	}
	r.syntax.separator = cmp.Or(r.syntax.separator, ',')
	if r.options.NoHeader {
		err = r.measure(names)
	} else {
		err = r.readHeader(names)
	}
	if err != nil {
		return err
	}
	return r.startWatch(names)
}

// skip consumes whole lines.
func (r *Reader) skip(size int) {
	r.line, r.offset = r.line+countBreaks(r.in.data[:size]), r.offset+int64(size)
	r.in.data = r.in.data[size:]
}

func isUsualSeparator(c rune) bool { return strings.ContainsRune(Separators, c) }

// IsSeparator reports whether c can separate cells. Those that numbers, times and escapes have cannot.
func IsSeparator(c rune) bool {
	return 0 < c && c < utf8.RuneSelf && !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("\"'\r\n+-.:", c)
}

// readSeparatorLine consumes a first line such as sep=; which tells Excel the separator.
func (r *Reader) readSeparatorLine() {
	text, size := r.in.line(0, 1024)
	line := string(text)
	if inner, ok := strings.CutPrefix(line, `"`); ok && !r.options.NoHeader {
		line = strings.Replace(inner, `"`, "", 1)
	}
	if named := SeparatorIn(line); named != 0 {
		r.syntax.separator = cmp.Or(r.syntax.separator, named)
		r.skip(size)
	}
}

// SeparatorIn returns the separator that a line such as sep=; names, or 0.
func SeparatorIn(line string) byte {
	if len(line) < len("sep=;") || !strings.EqualFold(line[:4], "sep=") {
		return 0
	}
	line = strings.Replace(line[4:], `\t`, "\t", 1)
	// A spreadsheet that saves the line pads it with more separators.
	if !IsSeparator(rune(line[0])) || strings.Trim(line, line[:1]+" ") != "" {
		return 0
	}
	return line[0]
}

// candidates returns the separators that are still possible.
func (r *Reader) candidates() []byte {
	if r.syntax.separator != 0 {
		return []byte{r.syntax.separator}
	}
	return []byte(Separators)
}

// try cuts the line at some position by a separator, and reports whether that makes a row.
func (r *Reader) try(separator byte, from int, row *Row) bool {
	s := r.syntax
	s.separator = separator
	return s.split(&r.in, from, min(r.maxBytes, maxHeader), row) == noFlaw
}
