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
