package cell

import (
	"errors"
	"strings"
	"time"

	"github.com/kiln/kiln/internal/kernel/num"
)

// The reasons why text is no time.
var (
	ErrNoDate = errors.New("is no date or time that Kiln knows; the tag option format= takes a layout")
	ErrZone   = errors.New("names its time zone, and such names are ambiguous; it needs an offset")
	ErrNumber = errors.New("is a number, not a date; format the spreadsheet's column as dates, or name its form in the tag, as format=02012006 or format=unix")
)

// Time reads a date and perhaps a time of day, from trimmed text. order counts only where
// day and month are both numbers and come before the year. A time without a zone is in UTC.
func Time(text string, order Convention) (time.Time, error) {
	s := scanner{text}
	year, month, day, err := s.date(order)
	if err != nil {
		if strings.Trim(text, "0123456789.,") == "" && strings.Count(text, ".") < 2 {
			err = ErrNumber
		}
		return time.Time{}, err
	}
	var sinceMidnight time.Duration
	zone := time.UTC
	if s.rest == "." || strings.HasPrefix(s.rest, ". ") { // as in Hungary and Croatia
		s.take(1)
	}
	if s.rest != "" {
		if sinceMidnight, err = s.clock(); err == nil {
			zone, err = s.zone()
		}
	}
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, zone)
	// time.Date turns the 31st of April into the 1st of May, where this must refuse it.
	if _, m, d := t.Date(); err == nil && (int(m) != month || d != day) {
		err = ErrNoDate
	}
	return t.Add(sinceMidnight), err
}

// TimeFits returns the orders under which trimmed text is a time, and whether it is the same one under both.
func TimeFits(text string) (fits Convention, same bool) {
	dayFirst, err := Time(text, DayFirst)
	if err == nil {
		fits |= DayFirst
	}
	monthFirst, err := Time(text, MonthFirst)
	if err == nil {
		fits |= MonthFirst
	}
	return fits, fits == Both && dayFirst.Equal(monthFirst)
}

// MayStartWithYear reports whether a date is like 25-01-31, which could be ISO 8601 without its century.
func MayStartWithYear(text string) bool {
	const size = len("06-01-02")
	if len(text) < size || text[2] != '-' || countDigits(text[size:]) > 0 {
		return false
	}
	_, err := time.Parse("06-01-02", text[:size])
	return err == nil
}

// LayoutOrder returns the orders under which Time reads what a layout of package time writes.
func LayoutOrder(layout string) (orders Convention) {
	sample := time.Date(2031, time.November, 28, 0, 0, 0, 0, time.UTC) // whose day can be no month
	for _, order := range []Convention{DayFirst, MonthFirst} {
		if t, err := Time(strings.TrimSpace(sample.Format(layout)), order); err == nil && t.Equal(sample) {
			orders |= order
		}
	}
	return orders
}

// A scanner consumes the parts of a date from the front of its text.
type scanner struct{ rest string }

func (s *scanner) take(n int) (taken string) {
	taken, s.rest = s.rest[:n], s.rest[n:]
	return taken
}

func (s *scanner) digits() string { return s.take(countDigits(s.rest)) }

func (s *scanner) letters() string {
	n := 0
	for n < len(s.rest) && s.rest[n]|0x20-'a' < 26 {
		n++
	}
	return s.take(n)
}

func (s *scanner) anyOf(characters string) string {
	return s.take(len(s.rest) - len(strings.TrimLeft(s.rest, characters)))
}

// word passes the letters that come next, if they are one of some words.
func (s *scanner) word(words ...string) bool {
	ahead := *s
	found := ahead.letters()
	for _, word := range words {
		if strings.EqualFold(found, word) {
			*s = ahead
			return true
		}
	}
	return false
}

// char passes a character, if that comes next.
func (s *scanner) char(c string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, c)
	return found
}

const spaces = " \u00a0\u202f"

func value(digits string) (n int) {
	for _, c := range []byte(digits) {
		n = n*10 + int(c-'0')
	}
	return n
}

// abbreviates reports whether a word is an English name, or at least its first three letters.
func abbreviates(word, name string) bool {
	return len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
}

// A part is a day, a month or a year.
type part struct {
	value  int
	digits int // 0 for the name of a month
}

func (s *scanner) part() (part, bool) {
	if digits := s.digits(); digits != "" {
		s.word("st", "nd", "rd", "th")
		return part{value(digits), len(digits)}, true
	}
	word := s.letters()
	for month := time.January; month <= time.December; month++ {
		if abbreviates(word, month.String()) {
			return part{value: int(month)}, true
		}
	}
	return part{}, false
}

func (s *scanner) skipWeekday() {
	ahead := *s
	word := ahead.letters()
	for day := time.Sunday; day <= time.Saturday && word != ""; day++ {
		if abbreviates(word, day.String()) && ahead.anyOf(",."+spaces) != "" {
			*s = ahead
		}
	}
}

func (s *scanner) date(order Convention) (year, month, day int, err error) {
	const between = "-/.," + spaces
	s.skipWeekday()
	a, okA := s.part()
	// ISO 8601's basic format, 20250304. Other centuries are more likely to be 04032025, or no date.
	if century := a.value / 1e6; a.digits == 8 && (century == 19 || century == 20) {
		return a.value / 1e4, a.value / 100 % 100, a.value % 100, nil
	}
	first := s.anyOf(between)
	b, okB := s.part()
	second := s.anyOf(between)
	c, okC := s.part()
	numeric := a.digits > 0 && b.digits > 0
	switch { // the empty cases are no dates
	case !okA || !okB || !okC || b.digits > 2 || c.digits == 0 || a.digits+b.digits == 0 || numeric && first != second:
	case a.digits == 4 && c.digits <= 2: // year first
		return a.value, b.value, c.value, nil
	case a.digits > 2:
	case c.digits != 2 && c.digits != 4:
	case a.digits == 0 || numeric && order == MonthFirst:
		return c.year(), a.value, b.value, nil
	default:
		return c.year(), b.value, a.value, nil
	}
	return 0, 0, 0, ErrNoDate
}

// year puts a year of two digits between 1969 and 2068, as POSIX and package time do.
func (p part) year() int {
	switch {
	case p.digits != 2:
		return p.value
	case p.value >= 69:
		return 1900 + p.value
	}
	return 2000 + p.value
}

func (s *scanner) clock() (time.Duration, error) {
	if s.anyOf("Tt,"+spaces) == "" {
		return 0, ErrNoDate
	}
	hours, minutes, seconds, fraction := s.digits(), "", "00", ""
	if s.char(":") {
		minutes = s.digits()
	}
	if s.char(":") {
		seconds = s.digits()
		if s.char(".") || s.char(",") {
			fraction = s.digits()
		}
	}
	if len(hours) == 0 || len(hours) > 2 || len(minutes) != 2 || len(seconds) != 2 {
		return 0, ErrNoDate
	}
	hour := value(hours)
	s.anyOf(spaces)
	if afternoon := s.word("pm"); afternoon || s.word("am") {
		if hour < 1 || hour > 12 {
			return 0, ErrNoDate
		}
		hour %= 12
		if afternoon {
			hour += 12
		}
	}
	if hour > 23 || value(minutes) > 59 || value(seconds) > 59 {
		return 0, ErrNoDate
	}
	whole := time.Duration((hour*60+value(minutes))*60+value(seconds)) * time.Second
	return whole + time.Duration(value((fraction + "000000000")[:9])), nil
}

func (s *scanner) zone() (*time.Location, error) {
	s.anyOf(spaces)
	s.word("z", "utc", "gmt")
	west := s.char("-")
	switch {
	case s.rest == "" && !west:
		return time.UTC, nil
	case !west && !s.char("+"):
		if s.letters() != "" && s.rest == "" {
			return time.UTC, ErrZone
		}
		return time.UTC, ErrNoDate
	}
	hours, minutes := s.digits(), "00"
	if len(hours) == 4 {
		hours, minutes = hours[:2], hours[2:]
	} else if s.char(":") {
		minutes = s.digits()
	}
	s.anyOf(spaces)
	s.letters() // the zone's name, which adds nothing
	if s.rest != "" || hours == "" || len(hours) > 2 || len(minutes) != 2 || value(hours) > 23 || value(minutes) > 59 {
		return time.UTC, ErrNoDate
	}
	offset := (value(hours)*60 + value(minutes)) * 60
	if offset == 0 {
		return time.UTC, nil
	} else if west {
		offset = -offset
	}
	return num.Zone(offset), nil
}
