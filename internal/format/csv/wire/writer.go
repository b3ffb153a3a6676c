package wire

import (
	"bytes"
	"cmp"
	"fmt"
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
	} else if fraction != "" && isAmbiguous([]byte(text)) {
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
