package wire

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/format/csv/cell"
	"github.com/kiln/kiln/internal/format/csv/table"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// This file settles how a column spells numbers or dates, by the options or by its own cells.

// A topic is something that files spell in one of two ways.
type topic struct {
	// fits returns the conventions under which text can be read, and whether they give the same value.
	fits  func(text []byte) (fits cell.Convention, same bool)
	names [cell.Both]string
	doubt string
}

var (
	numbers = topic{
		func(text []byte) (cell.Convention, bool) { return cell.NumberFits(cell.ReadAmount(text).Digits) },
		[...]string{cell.Point: "a decimal point", cell.Comma: "a decimal comma"},
		"nothing shows whether its mark is the decimal one or separates thousands; set Options.Decimal",
	}
	dates = topic{
		func(text []byte) (cell.Convention, bool) { return cell.TimeFits(mem.String(text)) },
		[...]string{cell.DayFirst: "the day first", cell.MonthFirst: "the month first"},
		"nothing shows whether the day or the month comes first; set Options.DateOrder",
	}
)

var errStoredPoint = errors.New(`is ambiguous: its column shows no decimal comma, and may hold the type's own text; if so, tag the field kiln:",format=text", and if the point separates thousands, use an integer`)

// topic returns nil for a column that has none.
func (c *column) topic() *topic {
	switch {
	case c.Class == Integer || c.Class == Float || c.Numeral:
		return &numbers
	case c.Class == Date:
		return &dates
	}
	return nil
}

func (r *Row) trimmed(k int) []byte { return bytes.TrimSpace(r.table.Bytes(r.cell(k))) }

// conventionFor returns the convention by which to read a field's cell, which may be no value under any.
// It may look ahead, and so outdates slices of the row's text.
func (r *Row) conventionFor(k int) (cell.Convention, error) {
	c := &r.columns[k]
	t := c.topic()
	fits, same := t.fits(r.trimmed(k))
	switch {
	case fits == cell.Neither || same:
		return cell.Point, nil
	case c.convention&fits != 0:
		return c.convention, nil
	case c.convention != cell.Neither && c.line == 0:
		return 0, fmt.Errorf("is written with %s, but the options or the tag say %s", t.names[fits], t.names[c.convention])
	case c.convention != cell.Neither:
		return 0, fmt.Errorf("is written with %s, but line %d was read with %s", t.names[fits], c.line, t.names[c.convention])
	case fits.IsSingle():
		c.shown |= fits
	default:
		fits = r.settle(k)
		if !fits.IsSingle() && c.Numeral && r.options.Decimal == cell.Comma {
			return 0, errStoredPoint
		} else if !fits.IsSingle() {
			return 0, errors.New("is ambiguous: " + t.doubt)
		}
	}
	c.convention, c.line = fits, r.table.Line
	return fits, nil
}

// settle finds the convention of a cell that both fit, from its own column. Another column proves nothing.
func (r *Row) settle(k int) cell.Convention {
	c := &r.columns[k]
	if c.shown == cell.Neither && r.table.Offset >= r.surveyed[c.Class] {
		r.survey(c)
	}
	if c.shown == cell.Neither && r.isProgramsFloat(k) {
		return cell.Point
	}
	return c.shown
}

// isProgramsFloat reports whether a cell such as 1.234 is a float as Kiln and other programs write one: bare, in a file
// of commas. Any decimal comma in the file raises the doubt again, since a spreadsheet leaves 1.234 bare next to "0,5".
func (r *Row) isProgramsFloat(k int) bool {
	if c := &r.columns[k]; c.Class != Float && !c.Numeral || r.options.Decimal == cell.Comma {
		return false
	}
	if bytes.ContainsFunc(r.trimmed(k), func(c rune) bool { return !strings.ContainsRune("0123456789.+-%", c) }) {
		return false
	}
	if r.options.Verbatim {
		return true
	}
	hasComma := slices.ContainsFunc(r.columns, func(c column) bool { return c.topic() == &numbers && c.shown&cell.Comma != 0 })
	return r.table.Separator() == ',' && !hasComma && (r.table.Native || !r.cell(k).Quoted && len(r.table.Cells) > 1)
}

// survey gathers what the row at hand and those ahead show, until a column has shown something.
func (r *Row) survey(until *column) {
	t := until.topic()
	look := func(row *table.Row) {
		for i := range r.columns {
			c := &r.columns[i]
			if c.topic() != t || c.shown != cell.Neither || uint(c.index) >= uint(len(row.Cells)) {
				continue
			}
			if fits, _ := t.fits(row.Trimmed(c.index)); fits.IsSingle() {
				c.shown = fits
			}
		}
	}
	look(&r.table.Row)
	for row := range r.table.Ahead() {
		// The cells of a row that is too short or too long may be in the wrong columns.
		if len(row.Cells) == len(r.table.Cells) {
			look(row)
			if until.shown != cell.Neither {
				return
			}
		}
	}
	r.surveyed[until.Class] = r.table.Offset + table.Lookahead/2
}
