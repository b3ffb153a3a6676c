package wire

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/kiln/kiln/internal/format/csv/cell"
	"github.com/kiln/kiln/internal/format/csv/table"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/kernel/style"
)

// text returns what a cell of text holds, which is valid until the next call.
func (r *Row) text(c *table.Cell) []byte {
	text := r.table.Bytes(c)
	if c.Doubled {
		r.scratch = r.table.Append(r.scratch[:0], c)
		text = r.scratch
	}
	if len(text) > 1 && text[0] == '\'' && !r.options.Verbatim && cell.NeedsEscape(mem.String(text)) {
		return text[1:]
	}
	return text
}

// ColumnText returns the text of any column.
func (r *Row) ColumnText(index int) string {
	if index >= len(r.table.Cells) {
		return ""
	}
	return string(r.text(&r.table.Cells[index]))
}

// String reads a string.
func (r *Row) String(k int, p *string) {
	c := &r.columns[k]
	if !c.gathered || len(r.table.Text) > arena.BlockSize {
		r.loneString(k, p)
		return
	}
	if r.blockLine != r.table.Line {
		r.gather()
	}
	*p = r.block[c.start:c.end]
}

// gather copies the strings of a row into one block, which holds nothing else.
func (r *Row) gather() {
	const stride = 32
	text, out, at := r.table.Text[:cap(r.table.Text)], r.staging, 0
	for _, k := range r.gathered {
		c := &r.columns[k]
		x := &r.lacking
		if c.index < len(r.table.Cells) {
			x = &r.table.Cells[c.index]
		}
		size := x.End - x.Start
		if len(out)-at < size+stride {
			out = append(out, make([]byte, size+stride)...)
			r.staging = out
		}
		// To copy more than is needed is faster than to find out how much that is. out has
		// just been given room for a stride, and text has one if the cell passes this test.
		if size <= stride && len(text)-x.Start >= stride && !x.Doubled && text[x.Start] != '\'' {
			mem.Copy128(out, at, text, x.Start)
			mem.Copy128(out, at+16, text, x.Start+16)
		} else {
			size = copy(out[at:], r.text(x))
		}
		c.start, c.end = at, at+size
		at += size
	}
	r.Charge(at)
	r.block, r.blockLine = string(out[:at]), r.table.Line
}

// loneString reads a string that is not cut from the row's block.
func (r *Row) loneString(k int, p *string) {
	c := r.cell(k)
	if c == nil {
		return
	}
	switch text, field := r.text(c), r.columns[k].Field; {
	case len(text) == 0:
		*p = ""
	case (field.NoCopy || r.options.ZeroCopy) && !field.Intern && !r.options.Transient && !c.Doubled:
		*p = mem.String(text)
	case !r.Charge(len(text)):
	case field.Intern:
		*p = r.arena.Intern(text)
	case r.options.Transient:
		*p = r.arena.Copy(text, 2*(len(r.table.Text)-c.End))
	default:
		*p = r.arena.Copy(text, len(r.table.Text)+r.table.Left())
	}
}

// Bytes reads a slice of bytes, in a format of the kiln tag.
func (r *Row) Bytes(k int, format string, p *[]byte) {
	if data, ok := r.bytes(k, format); ok && r.Charge(len(data)) {
		*p = data
	}
}

// ByteArray is Bytes for an array, given as a slice.
func (r *Row) ByteArray(k int, format string, array []byte) {
	switch data, ok := r.bytes(k, format); {
	case !ok:
	case data == nil:
		clear(array)
	case len(data) != len(array):
		r.refuse(k, fmt.Errorf("has %d bytes, but %v takes %d", len(data), r.columns[k].Type, len(array)))
	default:
		copy(array, data)
	}
}

func (r *Row) bytes(k int, format string) (data []byte, ok bool) {
	if !r.Filled(k) {
		return nil, r.Has(k)
	}
	text, form := r.text(r.cell(k)), style.Bytes(format)
	if form.Plain {
		text = bytes.TrimSpace(text)
	}
	data = make([]byte, form.DecodedLen(len(text)))
	n, err := form.Decode(data, text)
	if err != nil {
		r.refuse(k, fmt.Errorf("holds no bytes: %w", err))
		return nil, false
	}
	return data[:n:n], true
}

// Time reads a time, in a format of the kiln tag or in none.
func (r *Row) Time(k int, format string, p *time.Time) {
	c := r.cell(k)
	switch {
	case c == nil:
	case (format == "" || format == "date") && !r.options.Strict && parseUTC(r.table.Bytes(c), p):
	case !r.Filled(k):
		*p = time.Time{}
	case style.IsCount(format):
		count, ok := r.int(k, 64)
		if !ok {
			return
		}
		t, err := style.FromCount(format, count)
		if err != nil {
			r.outOfRange(k)
			return
		}
		*p = t
	default:
		t, err := r.time(k, format)
		if err != nil {
			r.refuse(k, err)
			return
		}
		*p = t
	}
}

// parseUTC takes the commonest spellings of a time, 2006-01-02T15:04:05Z and 2006-01-02, and declines any other.
func parseUTC(text []byte, p *time.Time) bool {
	const midnight = "2006-01-02T00:00:00Z"
	if len(text) == len(time.DateOnly) {
		whole := []byte(midnight)
		copy(whole[:len(time.DateOnly)], text[:len(time.DateOnly)])
		text = whole
	} else if len(text) != len(midnight) {
		return false
	}
	t, _, ok := num.ParseTime(text, 0)
	if ok {
		*p = t
	}
	return ok
}

var errYearOrDay = errors.New("is ambiguous: its year could come first or last; set Options.DateOrder if it is last, or else tag the field with format=06-01-02")

// maxTime is far more than a time takes beyond its layout. It keeps package time from copying a huge cell into an error.
const maxTime = 256

// time reads a filled cell by its layout if it can, and otherwise in any spelling that its column's order allows.
func (r *Row) time(k int, format string) (t time.Time, err error) {
	c, layout := &r.columns[k], time.RFC3339
	if format != "" {
		layout = style.Layout(format)
	}
	text := mem.String(r.text(r.cell(k)))
	if len(text) > len(layout)+maxTime && len(r.trimmed(k)) > len(layout)+maxTime {
		return t, cell.ErrNoDate
	}
	// A failure costs an allocation, so a cell that cannot be RFC 3339 is not tried as that.
	if format != "" || c.exact || len(text) > 19 && text[10] == 'T' {
		if t, err = style.Parse(layout, text); err == nil {
			return t, nil
		} else if err == style.ErrZoneName {
			return t, cell.ErrZone
		}
	}
	if c.exact {
		if t, err = style.Parse(layout, string(r.trimmed(k))); err != nil || r.options.Strict {
			return t, fmt.Errorf("does not have the layout %s", layout)
		}
		return t, nil
	}
	if (c.convention == cell.Neither || c.line > 0) && cell.MayStartWithYear(mem.String(r.trimmed(k))) {
		return t, errYearOrDay
	}
	if c.convention != cell.Neither {
		if t, err = cell.Time(mem.String(r.trimmed(k)), c.convention); err == nil {
			return t, nil
		}
	}
	order, err := r.conventionFor(k)
	if err != nil {
		return t, err
	}
	return cell.Time(mem.String(r.trimmed(k)), order)
}

// Duration reads a duration such as 1h30m.
func (r *Row) Duration(k int, p *time.Duration) {
	switch {
	case r.Filled(k):
		d, err := time.ParseDuration(mem.String(bytes.TrimSpace(r.text(r.cell(k)))))
		if err != nil {
			r.refuse(k, errors.New("is no duration such as 1h30m"))
			return
		}
		*p = d
	case r.Has(k):
		*p = 0
	}
}
