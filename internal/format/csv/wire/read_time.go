package wire

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/kiln/kiln/internal/format/csv/cell"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/kernel/style"
)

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
