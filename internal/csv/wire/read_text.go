package wire

import (
	"encoding"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/kiln/kiln/internal/csv/cell"
	"github.com/kiln/kiln/internal/csv/table"
	"github.com/kiln/kiln/internal/mem"
	"github.com/kiln/kiln/internal/style"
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
func ColumnText(r *Row, index int) string { return string(r.text(&r.table.Cells[index])) }

// String reads a string.
func (r *Row) String(k int, p *string) {
	c := r.cell(k)
	if c == nil {
		return
	}
	switch text, field := r.text(c), r.columns[k].Field; {
	case len(text) == 0:
		*p = ""
	case field.Intern:
		*p = r.arena.Intern(text)
	case (field.NoCopy || r.options.ZeroCopy) && !r.options.Transient && !c.Doubled:
		*p = mem.String(text)
	case len(text) <= r.arena.Free():
		*p = r.arena.Copy(text, 0)
	default:
		*p = r.arena.Copy(text, r.ahead(len(text)))
	}
}

// ahead returns the input to size a block by, of which the arena expects half to be strings.
// A row of a stream has a block of its own, which holds exactly its strings.
func (r *Row) ahead(need int) int {
	total := 0
	for _, index := range r.strings {
		total += r.table.Cells[index].End - r.table.Cells[index].Start
	}
	if r.options.Transient {
		return 2 * max(total-need, 0)
	}
	return 2*total + r.table.Left()
}

// Unmarshal has a zero value read a cell that is not empty. If it refuses one with spaces around it, it is tried without them.
func Unmarshal(r *Row, k int, u encoding.TextUnmarshaler) {
	text := slices.Clip(r.text(r.cell(k)))
	err := u.UnmarshalText(text)
	if bare := cell.Trim(text); err != nil && len(bare) < len(text) && !r.options.Strict {
		err = u.UnmarshalText(bare)
	}
	if err != nil {
		r.refuse(k, fmt.Errorf("is no %v: %w", r.columns[k].Type, err))
	}
}

// Time reads a time, in a format of the kiln tag or in none.
func (r *Row) Time(k int, format string, p *time.Time) {
	c := r.cell(k)
	switch {
	case c == nil:
	case format == "" && parseUTC(r.table.Bytes(c), p):
	case !r.Filled(k):
		*p = time.Time{}
	case style.IsCount(format):
		if count, ok := Int(r, k, 64); !ok {
			return
		} else if t, err := style.FromCount(format, count); err != nil {
			r.outOfRange(k)
		} else {
			*p = t
		}
	default:
		if t, err := r.time(k, format); err != nil {
			r.refuse(k, err)
		} else {
			*p = t
		}
	}
}

// parseUTC takes the commonest spelling of a time, 2006-01-02T15:04:05Z, and declines any other.
func parseUTC(text []byte, p *time.Time) bool {
	if len(text) != len("2006-01-02T15:04:05Z") || text[4] != '-' || text[7] != '-' || text[10] != 'T' || text[13] != ':' || text[16] != ':' || text[19] != 'Z' {
		return false
	}
	pair := func(at int) int {
		tens, ones := text[at]-'0', text[at+1]-'0'
		if tens > 9 || ones > 9 {
			return 1 << 20
		}
		return int(tens*10 + ones)
	}
	year, month, day, hour, minute, second := pair(0)*100+pair(2), pair(5), pair(8), pair(11), pair(14), pair(17)
	if year > 9999 || month < 1 || month > 12 || day < 1 || day > sureDays[month] || hour > 23 || minute > 59 || second > 59 {
		return false
	}
	*p = time.Date(year, time.Month(month), day, hour, minute, second, 0, time.UTC)
	return true
}

// sureDays has the days that each month has in every year.
var sureDays = [...]int{1: 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

func (r *Row) time(k int, format string) (t time.Time, err error) {
	c, layout := &r.columns[k], time.RFC3339
	if format != "" {
		layout = style.Layout(format)
	}
	text := mem.String(r.text(r.cell(k)))
	// A failure costs an allocation, so a cell that cannot be RFC 3339 is not tried as that.
	if format != "" || c.exact || len(text) > 19 && text[10] == 'T' {
		if t, err = time.Parse(layout, text); err == nil {
			return t, nil
		}
	}
	if c.exact {
		if t, err = time.Parse(layout, string(r.trimmed(k))); err != nil || r.options.Strict {
			return t, fmt.Errorf("does not have the layout %s", layout)
		}
		return t, nil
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
	if !r.Filled(k) {
		if Has(r, k) {
			*p = 0
		}
	} else if d, err := time.ParseDuration(mem.String(cell.Trim(r.text(r.cell(k))))); err != nil {
		r.refuse(k, errors.New("is no duration such as 1h30m"))
	} else {
		*p = d
	}
}

// Bytes reads a slice of bytes, in a format of the kiln tag.
func (r *Row) Bytes(k int, format string, p *[]byte) {
	if data, ok := r.bytes(k, format); ok && Charge(r, len(data)) {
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
		return nil, Has(r, k)
	}
	text, form := r.text(r.cell(k)), style.Bytes(format)
	if form.Plain {
		text = cell.Trim(text)
	}
	data = make([]byte, form.DecodedLen(len(text)))
	n, err := form.Decode(data, text)
	if err != nil {
		r.refuse(k, fmt.Errorf("holds no bytes: %w", err))
		return nil, false
	}
	return data[:n:n], true
}
