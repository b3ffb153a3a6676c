package wire

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/csv/table"
	"github.com/kiln/kiln/internal/mem"
	"github.com/kiln/kiln/internal/num"
	"github.com/kiln/kiln/internal/style"
)

// WriteOptions are those that concern output.
type WriteOptions struct {
	Separator                    byte
	DecimalComma, CRLF, Verbatim bool
	// PadDecimals says that a reader would doubt whether 1.234 is about one or about a thousand.
	PadDecimals bool
}

// A Writer writes rows. Each cell is followed by the separator, and the last of those becomes the line break.
type Writer struct {
	buf     []byte
	at      int // the end of the output
	start   int // of the row
	options WriteOptions
	// wary says that the row is the first of a file from which a reader must find the separator.
	wary bool
	// header is the text of that row, if a reader could take another with the same text for it.
	header  []byte
	scratch []byte

	fault *kiln.Error
	field int // that of the fault
}

// Reset has the writer start a table.
func Reset(w *Writer, o WriteOptions) {
	*w = Writer{buf: w.buf, scratch: w.scratch, header: w.header[:0], options: o}
}

// Drain empties the writer within a table. It lets go of memory beyond some size.
func Drain(w *Writer, mostKept int) {
	if Truncate(w, 0); Capacity(w) > mostKept {
		w.buf, w.scratch = nil, nil
	}
}

// Output returns what has been written, which is valid until more is.
func Output(w *Writer) []byte { return w.buf[:w.at] }

// Capacity returns the memory that the writer holds.
func Capacity(w *Writer) int { return cap(w.buf) + cap(w.scratch) }

// Truncate drops the output beyond some length.
func Truncate(w *Writer, length int) { w.at, w.start = length, length }

// Mark puts a byte order mark before the output.
func Mark(w *Writer) {
	w.reserve(len(table.ByteOrderMark))
	Truncate(w, len(slices.Insert(w.buf[:w.at], 0, []byte(table.ByteOrderMark)...)))
}

// BeWary has the next row quote all that could mislead a reader about a file without a header.
func BeWary(w *Writer) { w.wary = true }

// EndHeader is EndRow for the header.
func EndHeader(w *Writer, cells int) *kiln.Error {
	header := w.header[:0]
	if cells > 1 && w.firstBareCell() < w.at && !w.options.Verbatim {
		header = append(header, w.buf[w.start:w.at]...)
	}
	w.header = nil
	fault, _ := EndRow(w, cells)
	w.header = header
	return fault
}

// EndRow ends a row of so many cells. After a fault it drops the row, and returns the fault and its field.
func EndRow(w *Writer, cells int) (fault *kiln.Error, field int) {
	w.wary = false
	if fault = w.fault; fault != nil {
		w.at, w.fault = w.start, nil
		return fault, w.field
	}
	w.reserve(len(`""\r`))
	// A reader takes neither an empty row nor the header's twin for data.
	if row := w.buf[w.start:w.at]; len(row) == cells && !w.options.Verbatim || len(row) == len(w.header) && table.HasCellsOf(row, w.header, w.options.Separator) {
		w.quoteCell(w.firstBareCell())
	}
	if w.options.CRLF {
		w.buf[w.at-1] = '\r'
		w.at++
	}
	w.buf[w.at-1], w.start = '\n', w.at
	return nil, 0
}

// firstBareCell returns the start of the row's first cell that has no quotes, or the row's end.
func (w *Writer) firstBareCell() int {
	start, quoted := w.start, false
	for i := start; i < w.at && w.buf[start] == '"'; i++ {
		if w.buf[i] == '"' {
			quoted = !quoted
		} else if w.buf[i] == w.options.Separator && !quoted {
			start = i + 1
		}
	}
	return start
}

// quoteCell takes the start of a cell that has no quotes, in a row that has room.
func (w *Writer) quoteCell(start int) {
	if length := bytes.IndexByte(w.buf[start:w.at], w.options.Separator); length >= 0 {
		w.at = len(slices.Insert(slices.Insert(w.buf[:w.at], start+length, '"'), start, '"'))
	}
}

// Fail records a fault of a field, unless the row has one.
func Fail(w *Writer, k int, kind kiln.Kind, cause error) {
	if w.Empty(); w.fault == nil {
		w.fault, w.field = &kiln.Error{Kind: kind, Err: fmt.Errorf("csv: %w", cause)}, k
	}
}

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

func (w *Writer) endCell(end int) {
	w.buf[end] = w.options.Separator
	w.at = end + 1
}

// Empty writes an empty cell.
func (w *Writer) Empty() {
	w.reserve(1)
	w.endCell(w.at)
}

// Present follows the cell of a field that is required or has a default. If that is empty, it gets quotes.
func (w *Writer) Present() {
	if last := w.at - 1; (last == w.start || w.buf[last-1] == w.options.Separator) && !w.options.Verbatim {
		w.reserve(2)
		w.endCell(last + copy(w.buf[last:], `""`))
	}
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
	if w.reserve(numberRoom); math.Abs(x) <= math.MaxFloat64 {
		w.endFloat(num.PutFloat64(w.buf, w.at, x))
	} else {
		w.endCell(len(strconv.AppendFloat(w.buf[:w.at], x, 'g', -1, 64)))
	}
}

// Float32 writes a float32.
func (w *Writer) Float32(x float32) {
	if w.reserve(numberRoom); math.Abs(float64(x)) <= math.MaxFloat32 {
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

func (w *Writer) localize(end int) int {
	number := w.buf[w.at:end]
	point := bytes.IndexByte(number, '.')
	switch {
	case point < 0:
	case w.options.DecimalComma:
		if number[point] = ','; w.options.Separator == ',' {
			copy(w.buf[w.at+1:], number)
			w.buf[w.at], w.buf[end+1] = '"', '"'
			return end + 2
		}
	case isAmbiguous(number):
		return len(slices.Insert(w.buf[:end], w.at+point+len(".234"), '0'))
	}
	return end
}

// Time writes a time, in a format of the kiln tag or else as RFC 3339 has it.
func (w *Writer) Time(k int, format string, t time.Time) {
	var err error
	switch {
	case format == "":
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
			w.scratchText(k)
		}
	}
	if err != nil {
		Fail(w, k, kiln.KindUnsupported, err)
	}
}
