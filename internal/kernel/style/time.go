// Package style converts times, durations and bytes as the format option of the kiln tag asks.
package style

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// perSecond returns how many of a format's units make a second, or 0 if it is no count since 1970.
func perSecond(format string) int64 {
	switch format {
	case "unix":
		return 1
	case "unixmilli":
		return 1e3
	case "unixmicro":
		return 1e6
	case "unixnano":
		return 1e9
	}
	return 0
}

// IsCount reports whether a time format is an integer rather than text.
func IsCount(format string) bool { return perSecond(format) != 0 }

// Count returns a time in a format's units, rounded down.
func Count(format string, t time.Time) (int64, error) {
	units := perSecond(format)
	seconds, part := t.Unix(), int64(t.Nanosecond())/(1e9/units)
	count := seconds*units + part
	// In the first and the last second of the range, overflow shows as a change of sign.
	if units > 1 && (seconds < math.MinInt64/units-1 || seconds > math.MaxInt64/units || (count < 0) != (seconds < 0)) {
		return 0, fmt.Errorf("the time %v is out of the range of format=%s", t, format)
	}
	return count, nil
}

// FromCount returns the time, in UTC, that a count stands for.
func FromCount(format string, count int64) (time.Time, error) {
	const latest = math.MaxInt64 - 62135596800 // a Time counts seconds from the year 1
	units := perSecond(format)
	if count/units > latest {
		return time.Time{}, fmt.Errorf("%d is out of the range of a time", count)
	}
	return time.Unix(count/units, count%units*(1e9/units)).UTC(), nil
}

// AppendText appends a time in a format that is text. A year or an hour that would be read back as another is an error.
func AppendText(dst []byte, format string, t time.Time) ([]byte, error) {
	layout := Layout(format)
	if !isUniversal(t) && !keepsZone(layout, t) {
		t = t.UTC()
	}
	switch year, hour := t.Year(), t.Hour(); {
	case year < 0 || year > 9999:
		return dst, fmt.Errorf("the year %d is out of the range of format=%s", year, format)
	case (year < 1969 || year > 2068) && strings.Contains(layout, "06") && !strings.Contains(layout, "2006"):
		return dst, fmt.Errorf("format=%s spells only the years 1969 to 2068, not %d; use 2006 in the layout", format, year)
	case (hour == 0 || hour > 12) && strings.Contains(layout, "3") && !containsAny(layout, "PM", "pm", "15"):
		return dst, fmt.Errorf("format=%s cannot tell the hour %d from %d; use 15 in the layout, or add PM", format, hour, (hour+12)%24)
	}
	return t.AppendFormat(dst, layout), nil
}

// keepsZone reports whether t may be written in its own zone. Text without an offset is read
// as UTC, so a time of day needs all of its offset. A date alone is a day of the calendar, and no instant.
func keepsZone(layout string, t time.Time) bool {
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	hasClock := strings.ContainsAny(layout, "345") // in a layout, these digits stand for nothing else
	switch _, offset := t.Zone(); {
	case hasOnlyZoneName(layout):
		return false
	case !hasClock || offset == 0:
		return true
	case offset <= -day || offset >= day:
		return false
	case containsAny(layout, "070000", "07:00:00"):
		return offset > 0 || offset <= -minute // package time takes the sign from the minutes
	case containsAny(layout, "-0700", "-07:00", "Z0700", "Z07:00"):
		return offset%minute == 0
	default:
		return containsAny(layout, "-07", "Z07") && offset%hour == 0
	}
}

func containsAny(layout string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(layout, part) })
}

// ErrZoneName is the error for a time that has a zone's name in place of an offset.
var ErrZoneName = errors.New("a time zone's name other than UTC or GMT is ambiguous; it needs an offset")

// Parse is [time.Parse], but refuses a zone's name, which that takes for UTC unless the machine's zone has it.
func Parse(layout, text string) (time.Time, error) {
	t, err := time.Parse(layout, text)
	if err == nil && hasOnlyZoneName(layout) && !isUniversal(t) {
		return time.Time{}, ErrZoneName
	}
	return t, err
}

func hasOnlyZoneName(layout string) bool {
	return strings.Contains(layout, "MST") && !containsAny(layout, "-07", "Z07")
}

func isUniversal(t time.Time) bool {
	name, offset := t.Zone()
	return offset == 0 && (name == "UTC" || name == "GMT")
}

// Layout returns the layout of a time format that is text.
func Layout(format string) string {
	if format == "date" {
		return time.DateOnly
	}
	return format
}

// CheckTime reports a format that is no name and no layout, such as a misspelt name.
func CheckTime(format string) error {
	if IsCount(format) {
		return nil
	}
	layout := Layout(format)
	sample := time.Date(2031, time.November, 28, 21, 47, 58, 0, time.UTC)
	text := sample.Format(layout)
	parsed, err := time.Parse(layout, text)
	// A name such as RFC3339 or iso8601 has digits that pass for a layout's.
	keepsNothing := parsed.Year() != sample.Year() && parsed.Day() != sample.Day() && parsed.Minute() != sample.Minute()
	if err != nil || text == layout || isWord(layout) || keepsNothing {
		return fmt.Errorf("format=%s is not unix, unixmilli, unixmicro, unixnano, date, or a layout of package time such as 2006-01-02T15:04", format)
	}
	return nil
}

// isWord reports whether a layout is only letters and digits, and starts with a letter that no layout's part does.
func isWord(layout string) bool {
	alphanumeric := !strings.ContainsFunc(layout, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return alphanumeric && strings.IndexFunc(layout, unicode.IsLetter) == 0 && !strings.HasPrefix(layout, "Jan") && !strings.HasPrefix(layout, "Mon")
}

// CheckDuration reports an unknown format for a duration.
func CheckDuration(format string) error {
	if format != "string" {
		return fmt.Errorf("format=%s is unknown; a duration takes format=string", format)
	}
	return nil
}

// MaxText bounds the text of a time or a duration, since package time copies all of it into an error.
const MaxText = 1 << 10

// A Source is a format's decoder, as this package needs it.
type Source interface {
	// Integer and Text read the value at i. If it is null or of another kind, they deal with it and report false.
	Integer(i int) (n int64, end int, ok bool)
	Text(i int) (text []byte, end int, ok bool)
	// Refuse notes that the value at i does not fit.
	Refuse(i int, err error)
}

// ReadTime reads a time in a format, and returns its end.
func ReadTime(s Source, i int, format string, p *time.Time) int {
	if IsCount(format) {
		count, end, ok := s.Integer(i)
		if !ok {
			return end
		}
		t, err := FromCount(format, count)
		if err != nil {
			s.Refuse(i, err)
			return end
		}
		*p = t
		return end
	}
	return parse(s, i, p, func(text string) (time.Time, error) { return Parse(Layout(format), text) })
}

// ReadDuration reads a duration from a string, and returns its end.
func ReadDuration(s Source, i int, p *time.Duration) int { return parse(s, i, p, time.ParseDuration) }

func parse[T any](s Source, i int, p *T, from func(string) (T, error)) int {
	text, end, ok := s.Text(i)
	if !ok {
		return end
	}
	if len(text) > MaxText {
		s.Refuse(i, fmt.Errorf("%s is too long for a time or a duration", excerpt.Quote(text)))
		return end
	}
	// Package time copies what a value keeps of the text, but not always what an error does.
	v, err := from(mem.String(text))
	if err != nil {
		_, err = from(string(text))
		s.Refuse(i, err)
		return end
	}
	*p = v
	return end
}
