package wire

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/csv/table"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/kernel/style"
)

// WriteOptions are those that concern output.
type WriteOptions struct {
	Separator                    byte
	DecimalComma, CRLF, Verbatim bool
	Null                         string
	// PadDecimals says that a reader would doubt whether 1.234 is about one or about a thousand.
	PadDecimals bool
}

// A Writer writes rows. Each cell is followed by the separator, and the last of those becomes the line break.
type Writer struct {
	buf     []byte
	at      int // the end of the output
	start   int // of the row
	options WriteOptions
	// quoteSeparators says that the row is the first of a file from which a reader must find the separator.
	quoteSeparators bool
	// header is the text of that row, and names has its names, where a reader could take a record for another header.
	header []byte
	names  *table.NameSet
	// startsWithValue says that the row's first cell has quotes for an empty value.
	startsWithValue bool

	fields  []Field
	scratch []byte

	fault *kiln.Error
	field int // that of the fault
}

// Reset has the writer start a table.
func (w *Writer) Reset(o WriteOptions) {
	*w = Writer{buf: w.buf, scratch: w.scratch, header: w.header[:0], options: o}
}

// SetFields gives the writer the fields of the rows to come.
func (w *Writer) SetFields(fields []Field) { w.fields = fields }

// Drain empties the writer within a table. It lets go of memory beyond some size.
func (w *Writer) Drain(maxKept int) {
	w.Truncate(0)
	if w.Capacity() > maxKept {
		w.buf, w.scratch = nil, nil
	}
}

// Output returns what has been written, which is valid until more is.
func (w *Writer) Output() []byte { return w.buf[:w.at] }

// Capacity returns the memory that the writer holds.
func (w *Writer) Capacity() int { return cap(w.buf) + cap(w.scratch) }

// Truncate drops the output beyond some length.
func (w *Writer) Truncate(length int) { w.at, w.start = length, length }

// AddByteOrderMark puts a byte order mark before the output.
func (w *Writer) AddByteOrderMark() {
	w.insert(0, table.ByteOrderMark)
	w.start = w.at
}

// QuoteSeparators has the next row quote all that could mislead a reader about a file without a header.
func (w *Writer) QuoteSeparators() { w.quoteSeparators = true }

// Fail records a fault of a field, unless the row has one.
func (w *Writer) Fail(k int, kind kiln.Kind, cause error) {
	w.Empty()
	if w.fault == nil {
		w.fault, w.field = &kiln.Error{Kind: kind, Err: fmt.Errorf("csv: %w", cause)}, k
	}
}

// reserve makes room for n bytes at the end of the output.
func (w *Writer) reserve(n int) {
	if len(w.buf)-w.at < n {
		w.grow(n)
	}
}

func (w *Writer) grow(n int) {
	larger := make([]byte, max(2*len(w.buf), w.at+n, 1024))
	copy(larger, w.buf[:w.at])
	w.buf = larger
}

// numberRoom is for a number or a time, with quotes and a separator.
const numberRoom = num.Room + 8

// endCell follows text that ends at buf[end], where there must be room for the separator.
func (w *Writer) endCell(end int) {
	w.buf[end] = w.options.Separator
	w.at = end + 1
}

// Empty writes an empty cell.
func (w *Writer) Empty() {
	w.reserve(1)
	w.endCell(w.at)
}

// Bool writes a bool.
func (w *Writer) Bool(x bool) {
	word, size := uint64('f'|'a'<<8|'l'<<16|'s'<<24|'e'<<32), len("false")
	if x {
		word, size = 't'|'r'<<8|'u'<<16|'e'<<24, len("true")
	}
	w.reserve(8)
	mem.Store64(w.buf, w.at, word)
	w.endCell(w.at + size)
}

// Int writes a signed integer.
func (w *Writer) Int(x int64) {
	w.reserve(numberRoom)
	w.endCell(num.PutInt(w.buf, w.at, x))
}

// Uint writes an unsigned integer.
func (w *Writer) Uint(x uint64) {
	w.reserve(numberRoom)
	w.endCell(num.PutUint(w.buf, w.at, x))
}

// Float64 writes a float64.
func (w *Writer) Float64(x float64) {
	w.reserve(numberRoom)
	if num.IsFinite(x) {
		w.endFloat(num.PutFloat64(w.buf, w.at, x))
	} else {
		w.endCell(len(strconv.AppendFloat(w.buf[:w.at], x, 'g', -1, 64)))
	}
}

// Float32 writes a float32.
func (w *Writer) Float32(x float32) {
	w.reserve(numberRoom)
	if math.Abs(float64(x)) <= math.MaxFloat32 {
		w.endFloat(num.PutFloat32(w.buf, w.at, x))
	} else {
		w.Float64(float64(x))
	}
}

func (w *Writer) endFloat(end int) {
	if w.options.DecimalComma || w.options.PadDecimals {
		end = w.localize(end)
	}
	w.endCell(end)
}

// localize gives the number that ends at buf[end] its decimal mark, or a fourth decimal that makes it unambiguous.
func (w *Writer) localize(end int) int {
	number := w.buf[w.at:end]
	point := bytes.IndexByte(number, '.')
	switch {
	case point < 0:
	case w.options.DecimalComma:
		number[point] = ','
		if w.options.Separator == ',' {
			copy(w.buf[w.at+1:], number)
			w.buf[w.at], w.buf[end+1] = '"', '"'
			return end + 2
		}
	case isAmbiguous(number):
		return len(slices.Insert(w.buf[:end], w.at+point+len(".234"), '0'))
	}
	return end
}

// Percent writes a float of so many bits as a percentage. Its digits are moved, since multiplying would round.
func (w *Writer) Percent(x float64, bits int) {
	if !num.IsFinite(x) {
		w.Float64(x)
		return
	}
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(math.Abs(x), 'f', -1, bits), ".")
	fraction += "00"
	text := cmp.Or(strings.TrimLeft(whole+fraction[:2], "0"), "0")
	if fraction = strings.TrimRight(fraction[2:], "0"); fraction != "" {
		text += "." + fraction
	}
	if w.options.DecimalComma {
		text = strings.Replace(text, ".", ",", 1)
	} else if isAmbiguous([]byte(text)) {
		text += "0"
	}
	if math.Signbit(x) {
		text = "-" + text
	}
	text += "%"
	if w.holdsDelimiter(text) {
		text = `"` + text + `"`
	}
	w.Empty()
	w.insert(w.at-1, text)
}

// Time writes a time, in a format of the kiln tag or else as RFC 3339 has it.
func (w *Writer) Time(k int, format string, t time.Time) {
	var err error
	switch {
	case format == "":
		if t.Location() != time.UTC {
			if _, offset := t.Zone(); offset%60 != 0 { // which RFC 3339 cannot spell
				t = t.UTC()
			}
		}
		w.reserve(numberRoom)
		if end, ok := num.PutTime(w.buf, w.at, t); ok {
			w.endCell(end)
			return
		}
		err = fmt.Errorf("RFC 3339 cannot spell the time %v", t)
	case style.IsCount(format):
		var count int64
		if count, err = style.Count(format, t); err == nil {
			w.Int(count)
		}
	default:
		if w.scratch, err = style.AppendText(w.scratch[:0], format, t); err == nil {
			w.String(k, mem.String(w.scratch))
		}
	}
	if err != nil {
		w.Fail(k, kiln.KindUnsupported, err)
	}
}

// HeaderCell writes a cell of the header.
func (w *Writer) HeaderCell(name string) {
	null := w.options.Null
	w.options.Null = "" // a name is never null, and needless quotes would make the header look like another writer's
	w.String(0, name)
	w.options.Null = null
	w.Present() // or an empty one would pass for a trailing separator
}

// EndHeader is EndRow for the header. names has its names, if a record could be mistaken for a header by having some of them.
func (w *Writer) EndHeader(cells int, names *table.NameSet) *kiln.Error {
	w.header = w.header[:0]
	if cells > 1 && !w.options.Verbatim {
		w.header, w.names = append(w.header, w.buf[w.start:w.at]...), names
	}
	w.quoteSeparators = false
	if w.fault != nil {
		fault, _ := w.dropRow()
		return fault
	}
	w.breakLine()
	return nil
}

// EndRow ends a row of so many cells, and marks with quotes a record that a reader would take for something else.
// After a fault it drops the row, and returns the fault and its field.
func (w *Writer) EndRow(cells int) (fault *kiln.Error, field int) {
	if w.fault != nil {
		return w.dropRow()
	}
	switch row := w.buf[w.start:w.at]; {
	case w.options.Verbatim:
	case len(row) == cells: // nothing but separators, which a reader skips
		w.insert(w.start, quotedNothing)
	case w.startsWithValue && len(row) == cells+len(quotedNothing): // which would look like that mark
		w.insert(w.start+1, "'")
	case w.quoteSeparators || cells == 1: // neither the first row of all nor a list is checked
	case w.names != nil || row[0] == w.options.Separator || row[0] == '"' || table.MayBeTotal(row) || bytes.Equal(row, w.header):
		w.markRecord()
	}
	w.quoteSeparators, w.startsWithValue = false, false
	w.breakLine()
	return nil, 0
}

func (w *Writer) dropRow() (fault *kiln.Error, field int) {
	fault = w.fault
	w.at, w.fault, w.quoteSeparators, w.startsWithValue = w.start, nil, false, false
	return fault, w.field
}

// breakLine turns the last separator into the end of the line.
func (w *Writer) breakLine() {
	if w.options.CRLF {
		w.reserve(1)
		w.buf[w.at-1] = '\r'
		w.at++
	}
	w.buf[w.at-1], w.start = '\n', w.at
}

// markRecord quotes a label for a total, or else a cell of a row that has a column's name. Either shows that the row is data.
func (w *Writer) markRecord() {
	suspect := bytes.Equal(w.buf[w.start:w.at], w.header)
	var bare table.Cell // the first that can take quotes and mean the same
	for _, c := range w.cells() {
		text := w.buf[c.Start:c.End]
		if len(text) == 0 || string(text) == quotedNothing {
			continue
		}
		if c.Quoted {
			text = text[1 : len(text)-1]
		} else if bare.End == 0 && string(text) != "'" && string(text) != w.options.Null {
			bare = c
			suspect = suspect || table.IsTotal(text)
		}
		suspect = suspect || w.names != nil && w.names.Has(text)
		if suspect && bare.End > 0 || !suspect && w.names == nil {
			break
		}
	}
	if suspect && bare.End > 0 {
		w.insert(bare.End, `"`)
		w.insert(bare.Start, `"`)
	}
}

// cells yields the cells of the row that is being written, each with its quotes.
func (w *Writer) cells() iter.Seq2[int, table.Cell] {
	return func(yield func(int, table.Cell) bool) {
		k, start, inQuotes := 0, w.start, false
		for i := start; i < w.at; i++ {
			switch c := w.buf[i]; {
			case c == '"':
				inQuotes = !inQuotes
			case c == w.options.Separator && !inQuotes:
				if !yield(k, table.Cell{Start: start, End: i, Quoted: w.buf[start] == '"'}) {
					return
				}
				k, start = k+1, i+1
			}
		}
	}
}
