package table

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kiln/kiln/internal/format/csv/cell"
	"github.com/kiln/kiln/internal/kernel/excerpt"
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

// maxTitleLines is how many lines are tried as the header.
const maxTitleLines = 50

// A guess is a line that may be the header.
type guess struct {
	Binding
	from, width, filled int
	separator           byte
}

// beats reports whether g names more fields than an earlier guess, or as many with more cells.
// Where neither names any, only another separator on the same line can win.
func (g *guess) beats(earlier *guess) bool {
	if g.matched != earlier.matched {
		return g.matched > earlier.matched
	}
	return g.width > earlier.width && (g.matched > 0 || g.from == earlier.from)
}

// findHeader consumes the lines above the one that names the most fields, and takes its separator.
// If none names any, it leaves the first line with text for the error to show.
func (r *Reader) findHeader(names *Names) error {
	var row Row
	best, firstNotUTF8 := guess{from: -1}, -1
	for from, size, tried := 0, 0, 0; from < Lookahead && tried < maxTitleLines && r.in.has(from); from += size {
		var line []byte
		line, size = r.in.line(from, maxHeader)
		if isBlankLine(line) && (len(names.Keys) > 0 || !isLoneEmptyName(line)) {
			continue
		}
		tried++
		if best.from < 0 {
			best.from = from
		}
		if firstNotUTF8 < 0 && !utf8.Valid(line) {
			firstNotUTF8 = from
		}
		for _, separator := range r.candidates() {
			if !r.try(separator, from, &row) {
				continue
			}
			size = max(size, row.size) // a line within a quoted cell is no header
			g := guess{names.Bind(r.names(&row), false), from, len(row.Cells), row.filled(), separator}
			splitsQuotes := g.matched == 0 && best.width > 0 && row.bareQuote() >= 0
			if !splitsQuotes && g.beats(&best) {
				best = g
			}
		}
		if 2*best.matched > len(names.Keys) || len(names.Keys) == 0 {
			break
		}
	}
	if best.matched == 0 && r.in.err != nil && r.in.err != io.EOF && len(names.Keys) > 0 {
		r.Row = Row{Text: r.in.data, Line: r.line, Offset: r.offset}
		return r.describe(unreadable)
	}
	if best.matched == 0 { // the names may only be in another encoding
		best.from = max(best.from, firstNotUTF8)
	}
	r.syntax.separator = cmp.Or(r.syntax.separator, best.separator)
	return r.skipTitles(names, best)
}

// isLoneEmptyName reports whether a line is the header of a table whose only column is called "".
func isLoneEmptyName(line []byte) bool { return string(line) == `""` }

// names returns a row's cells as the names of columns.
func (r *Reader) names(row *Row) []string {
	names := make([]string, len(row.Cells))
	var space [64]byte
	for i := range names {
		names[i] = string(row.Append(space[:0], &row.Cells[i]))
		if !r.options.Verbatim && strings.HasPrefix(names[i], "'") && cell.NeedsEscape(names[i]) {
			names[i] = names[i][1:]
		}
	}
	return names
}

// readHeader takes the first row with text.
func (r *Reader) readHeader(names *Names) error {
	anyNames := len(names.Keys) == 0 // the row has only a map
	for {
		if err := r.read(); err != nil {
			return err
		}
		if len(r.Text) > 0 && (r.options.Strict || !r.allBlank(0) || anyNames && isLoneEmptyName(r.Text)) {
			break
		}
	}
	r.minWidth, r.width = len(r.Cells), len(r.Cells)
	if !r.options.Strict {
		r.padded = r.isPadded(r.syntax.separator)
		if r.padded {
			r.trim()
		}
		r.QuotesAll = slices.ContainsFunc(r.Cells, func(c Cell) bool { return r.isQuotedWord(&c, r.syntax.separator) })
		for r.isUnnamed(&r.Cells[r.minWidth-1]) {
			r.minWidth--
		}
	}
	r.HeaderRow = r.Row
	r.HeaderRow.Text, r.HeaderRow.Cells = bytes.Clone(r.Text), slices.Clone(r.Cells)
	r.headerNames = r.names(&r.Row)
	if !r.options.IgnoreHeader {
		r.Header = r.headerNames
	}
	r.Native = r.Line == 1 && !r.QuotesAll && !r.padded && names.areWrittenAs(r.headerNames)
	return nil
}

// IsUnnamed reports whether the header leaves a column blank.
func (r *Reader) IsUnnamed(column int) bool {
	return r.Header[column] == "" && (!r.HeaderRow.Cells[column].Quoted || r.QuotesAll)
}

// isUnnamed reports whether a cell of the header is left blank. Kiln puts the name "" in quotes.
func (r *Reader) isUnnamed(c *Cell) bool { return r.IsBlank(c) && (!c.Quoted || r.QuotesAll) }

// isQuotedWord reports whether a cell has quotes that its text does not need. It is false for every name that Kiln quotes.
func (r *Row) isQuotedWord(c *Cell, separator byte) bool {
	text := r.Bytes(c)
	first, _ := utf8.DecodeRune(text)
	return c.Quoted && unicode.IsLetter(first) && !bytes.ContainsAny(text, "\"\r\n="+Separators+string(separator))
}

// NoMatch words the finding of a header that names no field.
func (r *Reader) NoMatch(names *Names) error {
	text := r.HeaderRow.Text
	if bytes.HasPrefix(text, []byte(zipStart)) {
		return errZip
	}
	advice := "if it is data, set Options.NoHeader, and if the header stands further down, Options.SkipLines"
	if r.width == 1 && len(names.Keys) > 1 {
		advice = "set Options.Separator, Options.SkipLines or Options.NoHeader if one applies"
	}
	return fmt.Errorf("the header %s matches none of the fields %s; %s", excerpt.Quote(text), excerpt.Quote(strings.Join(names.Keys, ", ")), advice)
}

// skipTitles consumes the lines above a header, and refuses to drop one that could be data.
func (r *Reader) skipTitles(names *Names, header guess) error {
	var row Row
	headerLine := r.line + countBreaks(r.in.data[:max(header.from, 0)])
	for left := header.from; left > 0; {
		text, size := r.in.line(0, maxHeader)
		line := Row{Text: text, Line: r.line, Offset: r.offset}
		if err := r.checkText(&line); err != nil {
			return err
		}
		if header.matched > 0 && !isBlankLine(line.Text) && r.try(header.separator, 0, &row) {
			row.Line, row.Offset = r.line, r.offset
			size = min(max(size, row.size), left)
			named := names.Bind(r.names(&row), false).matched
			isData := couldBeData(&row, names, header, r.hasBlankLine(left))
			switch {
			case isData && named == 0 && 2*header.matched < len(names.Keys):
				// The table starts here, and what seemed to be its header is data that happens to hold a field's name.
				return nil
			case isData, 2*named >= len(names.Keys) && r.headsRows(&row, header.separator, left):
				return r.malformed(&row, 0, fmt.Errorf("the row %s looks like part of a table, but stands above the header on line %d; if all above that is a preamble, set Options.SkipLines to %d",
					excerpt.Quote(row.Text), headerLine, headerLine-1))
			}
		}
		r.skip(size)
		left -= size
	}
	return nil
}

// couldBeData reports whether a row above the header would fit below it, as when a sort has moved the header down.
// isApart says that an empty line stands between the two.
func couldBeData(row *Row, names *Names, header guess, isApart bool) bool {
	if len(row.Cells) < header.filled || !row.allBlank(header.width) {
		return false
	}
	hasNumber := false
	for field, column := range header.Columns {
		kind := names.kinds[field]
		if kind != Number && kind != Date || uint(column) >= uint(len(row.Cells)) || row.IsBlank(&row.Cells[column]) {
			continue
		}
		text := row.Trimmed(column)
		if !cell.HasDigit(text) {
			return false
		}
		hasNumber = hasNumber || kind == Number && cell.IsNumber(text)
	}
	switch filled := row.filled(); {
	case header.width == 1:
		return !isApart
	case filled == 1: // which is how a spreadsheet saves a title
		return false
	default:
		return !isApart || hasNumber || filled >= header.filled
	}
}

// headsRows reports whether the first unread row is followed, before end, by another of its width.
func (r *Reader) headsRows(first *Row, separator byte, end int) bool {
	var next Row
	return len(first.Cells) > 1 && first.size < end && r.try(separator, first.size, &next) && len(next.Cells) == len(first.Cells) && next.filled() > 0
}

// hasBlankLine reports whether a line without text starts in the unread input before end.
func (r *Reader) hasBlankLine(end int) bool {
	for from := 0; from < end; {
		line, size := r.in.line(from, maxHeader)
		if isBlankLine(line) {
			return true
		}
		from += size
	}
	return false
}

// isBlankLine reports whether a line has only empty cells, whichever its separator is.
func isBlankLine(line []byte) bool {
	for text := range bytes.FieldsFuncSeq(line, func(c rune) bool { return c == ' ' || isUsualSeparator(c) }) {
		if string(text) != `""` {
			return false
		}
	}
	return true
}
