package csv

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/charset"
	"github.com/kiln/kiln/internal/format/csv"
	"github.com/kiln/kiln/internal/format/csv/cell"
	"github.com/kiln/kiln/internal/format/csv/table"
	"github.com/kiln/kiln/internal/format/csv/wire"
)

// Options change how tables are written and read, in generated code and in
// the reflection engine alike. The zero value is the default.
type Options struct {
	_ [0]func() // keeps literals keyed, so that fields can be added

	// Limits.MaxBytes holds for each row.
	Limits  kiln.Limits
	Dialect kiln.Dialect

	// Separator stands between cells, and must be ASCII. By default a comma
	// is written, and a comma, a semicolon, a tab or a bar is found.
	Separator rune
	// Decimal is the decimal mark, '.' or ','. By default a point is written, and either is found.
	Decimal rune
	// NoHeader is for tables without a header. Columns count by position, in the order of the fields.
	NoHeader bool
	// IgnoreHeader has columns count by position although there is a header: the first row is skipped.
	IgnoreHeader bool
	// Verbatim writes exactly what encoding/csv does, and so neither escapes
	// formulas nor marks empty records. When reading, it takes the input for such output: it
	// leaves apostrophes alone, implies AllRowsAreData, and reads 1.234 as a decimal.
	Verbatim bool
	// Null is text that stands for no value, such as NULL or n/a. It is read as an
	// empty cell, or as null into a [kiln.Opt], and written for an Opt that is null.
	Null string

	// CRLF ends the lines that are written with a carriage return and a line feed.
	CRLF bool
	// ByteOrderMark starts the output with one, without which Excel does not take it for UTF-8.
	ByteOrderMark bool

	// DateOrder says how to read a date such as 03/04/2025. By default it is found from the column's other dates.
	DateOrder DateOrder
	// Charset is the encoding of input that has no byte order mark, by any label that golang.org/x/text
	// knows, such as "windows-1252" or "shift_jis". The default is UTF-8. Output is always UTF-8,
	// and has a byte order mark if Charset names another encoding.
	Charset string
	// SkipLines is the number of lines to pass over at the start of the input.
	SkipLines int
	// SkipFooter is the number of rows to leave out at its end. Empty rows do not count.
	SkipFooter int
	// AllRowsAreData makes a record even of a row that looks like a total or like another header.
	AllRowsAreData bool
	// AllowMissingColumns lets the header lack the column of any field that is not required.
	AllowMissingColumns bool
	// AllowShortRows lets a row end early. The cells that it lacks are empty.
	AllowShortRows bool
	// LazyQuotes takes a quote within a quoted cell for text, as in "Cafe "Roma" Ltd", if the cell is on one line.
	LazyQuotes bool
	// Strict turns all detection off. Rows are then read as encoding/csv reads them, the
	// first is the header, names must match exactly, and values be spelt as Kiln writes them.
	Strict bool
	// KeepEmptyRows makes a record of a row that has only empty cells.
	KeepEmptyRows bool
	// DisallowUnknownFields makes a column that matches no field an error.
	DisallowUnknownFields bool
	// ZeroCopy lets decoded strings point into the input, which must then
	// stay unchanged for as long as they are used. Streams ignore it.
	ZeroCopy bool
	// ShareBlocks cuts the strings of a stream's rows from the same blocks.
	// That is faster, but one row that is kept holds on to its neighbours.
	ShareBlocks bool
}

// A DateOrder says which of two numbers before a year is the day.
type DateOrder uint8

// The orders, each with how it reads 03/04/2025.
const (
	DayFirst   DateOrder = iota + 1 // the third of April
	MonthFirst                      // the fourth of March
)

func (o *Options) config() *csv.Config {
	encoding, known := charset.Named(o.Charset)
	c := &csv.Config{DisallowUnknownFields: o.DisallowUnknownFields, AllowMissingColumns: o.AllowMissingColumns}
	// Output is UTF-8, and only a mark keeps it from being read back in another Charset.
	c.ByteOrderMark = o.ByteOrderMark || known && encoding != charset.UTF8 && !o.Verbatim
	c.Table = table.Options{
		Separator: byte(o.Separator), Charset: encoding, HasCharset: known || o.ByteOrderMark && o.Strict,
		NoHeader: o.NoHeader, IgnoreHeader: o.IgnoreHeader, KeepEmptyRows: o.KeepEmptyRows, Strict: o.Strict, Verbatim: o.Verbatim,
		Null: o.Null, SkipLines: o.SkipLines, SkipFooter: o.SkipFooter, LazyQuotes: o.LazyQuotes, AllowShortRows: o.AllowShortRows,
		AllRowsAreData: o.AllRowsAreData || o.Strict || o.Verbatim,
	}
	c.Reading = wire.ReadOptions{
		Decimal: decimalMarks[o.Decimal], DateOrder: cell.Convention(o.DateOrder), Null: o.Null,
		Strict: o.Strict, Verbatim: o.Verbatim, ZeroCopy: o.ZeroCopy, ShareBlocks: o.ShareBlocks,
	}
	c.Writing = wire.WriteOptions{
		Separator: cmp.Or(byte(o.Separator), ','), DecimalComma: o.Decimal == ',', CRLF: o.CRLF, Verbatim: o.Verbatim, Null: o.Null,
		PadDecimals: o.Separator != 0 && o.Separator != ',' && o.Decimal == 0 && !o.Verbatim && !o.Strict,
	}
	c.Resolve(o.Limits, o.Dialect, o.check(known))
	return c
}

var decimalMarks = map[rune]cell.Convention{'.': cell.Point, ',': cell.Comma}

func (o *Options) check(charsetKnown bool) error {
	switch {
	case o.Separator != 0 && !table.IsSeparator(o.Separator):
		return fmt.Errorf(`the Separator %q must be ASCII, and no letter, digit, line break, quote, sign, point or colon`, o.Separator)
	case o.Decimal != 0 && o.Decimal != '.' && o.Decimal != ',':
		return fmt.Errorf("the Decimal %q must be a point or a comma", o.Decimal)
	case o.DateOrder > MonthFirst:
		return fmt.Errorf("the DateOrder %d is neither DayFirst nor MonthFirst", o.DateOrder)
	case o.Charset != "" && !charsetKnown:
		return fmt.Errorf("the Charset %q is no label of an encoding, such as windows-1252, shift_jis or utf-16le", o.Charset)
	case o.SkipLines < 0 || o.SkipFooter < 0:
		return errors.New("neither SkipLines nor SkipFooter can be negative")
	case o.Null != "" && !o.canBeNull():
		return fmt.Errorf("the Null %q must need no quotes, and be no number, no bool and no formula", o.Null)
	case o.NoHeader && o.IgnoreHeader:
		return errors.New("with NoHeader there is none for IgnoreHeader")
	}
	return nil
}

// canBeNull reports whether Null is written as it is, and is the text of no value but a string.
func (o *Options) canBeNull() bool {
	_, isBool := cell.Bool([]byte(o.Null))
	_, notFloat := strconv.ParseFloat(o.Null, 64)
	isPlain := o.Null == strings.TrimSpace(o.Null) && !strings.ContainsAny(o.Null, "\"'\r\n"+table.Separators+string(cmp.Or(o.Separator, ',')))
	isFormula := cell.NeedsEscape(o.Null) && strings.Trim(o.Null, "-") != ""
	return isPlain && !isFormula && !isBool && notFloat != nil && !cell.IsNumber([]byte(o.Null))
}

// Marshal is [Marshal] with these options.
func (o Options) Marshal(v any) ([]byte, error) { return o.config().Append(nil, v) }

// Append is [Append] with these options.
func (o Options) Append(dst []byte, v any) ([]byte, error) { return o.config().Append(dst, v) }

// Unmarshal is [Unmarshal] with these options.
func (o Options) Unmarshal(data []byte, v any) error { return o.config().Unmarshal(data, v) }

// NewEncoder is [NewEncoder] with these options.
func (o Options) NewEncoder(w io.Writer) *Encoder { return newEncoder(w, o.config()) }

// NewDecoder is [NewDecoder] with these options.
func (o Options) NewDecoder(r io.Reader) *Decoder { return &Decoder{csv.NewDecoder(r, o.config())} }
