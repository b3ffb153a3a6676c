package wire

import (
	"errors"
	"fmt"
	"time"

	"github.com/kiln/kiln/internal/format/csv/cell"
	"github.com/kiln/kiln/internal/kernel/mem"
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
		if count, ok := r.int(k, 64); !ok {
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

// parseUTC takes the commonest spellings of a time, 2006-01-02T15:04:05Z and 2006-01-02, and declines any other.
func parseUTC(text []byte, p *time.Time) bool {
	const date = len("2006-01-02")
	if len(text) != date && len(text) != len("2006-01-02T15:04:05Z") {
		return false
	}
	// With the template taken away, each byte is a digit's value, or else must be zero.
	front, back := mem.Load64(text, 0)^mem.LoadString64("0000-00-", 0), uint64(mem.Load16(text, 8))^0x3030
	var clock uint64
	if len(text) > date {
		if text[date] != 'T' || text[len(text)-1] != 'Z' {
			return false
		}
		clock = mem.Load64(text, date+1) ^ mem.LoadString64("00:00:00", 0)
	}
	const aboveNine, topBits = 0x7676767676767676, 0x8080808080808080
	if (front|back|clock|(front+aboveNine)|(back+aboveNine)|(clock+aboveNine))&topBits != 0 || front&0xff0000ff00000000|clock&0xff0000ff0000 != 0 {
		return false
	}
	front, back, clock = front*10+front>>8, back*10+back>>8, clock*10+clock>>8 // each byte now has the pair that starts there
	year, month, day := front&0xff*100+front>>16&0xff, front>>40&0xff, back&0xff
	hour, minute, second := clock&0xff, clock>>24&0xff, clock>>48&0xff
	if month-1 >= 12 || day-1 >= uint64(sureDays[month-1]) || hour > 23 || minute > 59 || second > 59 {
		return false
	}
	// Years are counted from March, so that a leap day is the last, and from -400, so that none is negative.
	year += 400 - (month-3)>>63
	const daysTo1970 = 719468 + 146097
	days := int64(year*365+year/4-year/100+year/400+uint64(daysFromMarch[month-1])+day-1) - daysTo1970
	*p = time.Unix(days*86400+int64(hour*3600+minute*60+second), 0).UTC()
	return true
}

var (
	// sureDays has the days that each month has in every year.
	sureDays      = [12]uint8{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}
	daysFromMarch = [12]uint16{306, 337, 0, 31, 61, 92, 122, 153, 184, 214, 245, 275}
)

var errYearOrDay = errors.New("is ambiguous: its year could come first or last; set Options.DateOrder if it is last, or else tag the field with format=06-01-02")

// maxTime is far more than a time takes beyond its layout. It keeps package time from copying a huge cell into an error.
const maxTime = 256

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
