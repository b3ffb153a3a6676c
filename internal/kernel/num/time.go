package num

import (
	"sync/atomic"
	"time"

	"github.com/kiln/kiln/internal/kernel/mem"
)

// PutTime writes t at b[i] as time.RFC3339Nano lays it out. It reports false, as Time.MarshalText
// fails, for a year or a zone offset that RFC 3339, section 5.6, cannot spell.
func PutTime(b []byte, i int, t time.Time) (end int, ok bool) {
	const day = 24 * 60 * 60
	const year0, year10000 = -719528 * day, 2932897 * day // in Unix time
	offset := 0
	if t.Location() != time.UTC {
		_, offset = t.Zone()
	}
	local := uint64(t.Unix() + int64(offset) - year0) // a time before the year 0 wraps, and fails the same test
	if local >= year10000-year0 || offset <= -day || offset >= day {
		return i, false
	}
	year, month, date := civil(uint32(local / day))
	clock := uint32(local % day)

	century, hour, minutes := year/100, clock/3600, clock/60
	text := (*[Room]byte)(b[i:]) // which checks the bounds for all the stores below
	mem.Store64(b, i, pair(century)|pair(year-100*century)<<16|'-'<<32|pair(month)<<40|'-'<<56)
	mem.Store64(b, i+8, pair(date)|'T'<<16|pair(hour)<<24|':'<<40|pair(minutes-60*hour)<<48)
	mem.Store32(b, i+16, ':'|uint32(pair(clock-60*minutes))<<8|'.'<<24)
	n := len("0000-00-00T00:00:00")
	if rest := uint32(t.Nanosecond()); rest != 0 {
		n++ // past the point, which has been stored already
		for ; rest != 0; n++ {
			text[n] = byte('0' + rest/1e8)
			rest = rest % 1e8 * 10
		}
	}

	if offset == 0 {
		text[n] = 'Z'
		return i + n + 1, true
	}
	sign, east := uint64('+'), offset/60
	if east < 0 {
		sign, east = '-', -east
	}
	mem.Store64(b, i+n, sign|pair(uint32(east)/60)<<8|':'<<24|pair(uint32(east)%60)<<32)
	return i + n + len("+00:00"), true
}

// civil returns the date some days after 1 January of the year 0. It counts in
// years that start in March, and so end in their leap day, by Neri and Schneider's method.
func civil(days uint32) (year, month, date uint32) {
	const daysIn400Years, daysIn4Years, januaryAndFebruary = 146097, 1461, 60
	// Counting quarters of days makes centuries and years equally long. The 400 years keep the count from being negative.
	quarters := 4*(days+daysIn400Years-januaryAndFebruary) + 3
	century, inCentury := quarters/daysIn400Years, quarters%daysIn400Years|3
	year, inYear := 100*century+inCentury/daysIn4Years-400, inCentury%daysIn4Years/4
	// From March on, five months always have 153 days.
	fifths := 5*inYear + 461
	month, date = fifths/153, fifths%153/5+1
	if month > 12 {
		return year + 1, month - 12, date
	}
	return year, month, date
}

// pair returns the text of a number below 100, in two digits.
func pair(n uint32) uint64 { return uint64(uint16(groups[n%1024] >> 8)) }

// ParseTime reads a time at b[i] that PutTime might have written, and gives what [time.Parse]
// would. It reports false for all else, and for 29 February, which it leaves to that.
func ParseTime(b []byte, i int) (t time.Time, end int, ok bool) {
	const shortest = len("0000-00-00T00:00:00Z")
	if len(b)-i < shortest {
		return t, i, false
	}
	// Against these patterns digits become their values, and the marks between them zero.
	const (
		datePattern  = 0x2d30302d30303030 // "0000-00-"
		daysPattern  = 0x543030           // "00T"
		clockPattern = 0x30303a30303a3030 // "00:00:00"
	)
	// The loads end at b[i+19], within the shortest time.
	date := mem.Load64(b, i) ^ datePattern
	days := uint64(mem.Load32(b, i+8)^daysPattern) & 0xffffff
	clock := mem.Load64(b, i+11) ^ clockPattern
	wrongMarks := date&0xff0000ff00000000 | days&0xff0000 | clock&0xff0000ff0000
	if NonDigits(date)|NonDigits(days)|NonDigits(clock)|wrongMarks != 0 {
		return t, i, false
	}
	// Each byte takes in the next, as a number of two digits.
	date, days, clock = date*10+date>>8, days*10+days>>8, clock*10+clock>>8
	year, month, day := 100*uint32(byte(date))+uint32(byte(date>>16)), uint32(byte(date>>40)), uint32(byte(days))
	hour, minute, second := int64(byte(clock)), int64(byte(clock>>24)), int64(byte(clock>>48))
	// A month or a day of zero wraps.
	if month-1 >= 12 || day-1 >= uint32(fewestDays[month-1]) || hour >= 24 || minute >= 60 || second >= 60 {
		return t, i, false
	}
	seconds := unixDay(year, month, day)*24*3600 + hour*3600 + minute*60 + second

	var nanoseconds uint64
	end = i + shortest - 1
	if b[end] == '.' {
		first := end + 1
		nanoseconds, end = scanDigits(b, first, 0)
		if end == first || end-first > 9 {
			return t, i, false
		}
		for range 9 - (end - first) {
			nanoseconds *= 10
		}
	}
	if end < len(b) && b[end] == 'Z' {
		return time.Unix(seconds, int64(nanoseconds)).UTC(), end + 1, true
	}
	offset, ok := parseOffset(b[end:])
	if !ok {
		return t, i, false
	}
	// Like time.Parse, prefer the local zone if it has this offset. The call of Local matters where that zone is UTC itself.
	t = time.Unix(seconds-int64(offset), int64(nanoseconds)).Local()
	if _, local := t.Zone(); local != offset {
		t = t.In(Zone(offset))
	}
	return t, end + len("+00:00"), true
}

// fewestDays has the length of each month outside leap years.
var fewestDays = [12]uint8{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

// parseOffset returns the seconds of the "+hh:mm" or "-hh:mm" that b starts with.
func parseOffset(b []byte) (seconds int, ok bool) {
	if len(b) < len("+00:00") || b[0] != '+' && b[0] != '-' || b[3] != ':' || max(b[1]-'0', b[2]-'0', b[4]-'0', b[5]-'0') > 9 {
		return 0, false
	}
	hours, minutes := int(b[1]-'0')*10+int(b[2]-'0'), int(b[4]-'0')*10+int(b[5]-'0')
	seconds = hours*3600 + minutes*60
	if b[0] == '-' {
		seconds = -seconds
	}
	return seconds, hours < 24 && minutes < 60
}

// unixDay is the inverse of civil, but counts from 1970.
func unixDay(year, month, day uint32) int64 {
	const daysIn400Years, marchOfYear0 = 146097, -719468
	year += 400     // so that no year is negative
	if month <= 2 { // years start in March
		year, month = year-1, month+12
	}
	days := 365*year + year/4 - year/100 + year/400 + (153*month-457)/5 + day - 1
	return int64(days) - daysIn400Years + marchOfYear0
}

const minutesPerDay = 24 * 60

// zones has a place for each whole minute of less than a day, west and east.
var zones [2 * minutesPerDay]atomic.Pointer[time.Location]

// Zone is [time.FixedZone] without a name. That shares only the zones of whole
// hours, and allocates about 200 bytes for each time in another, such as +05:30.
func Zone(offset int) *time.Location {
	at := offset/60 + minutesPerDay
	if offset%60 != 0 || at < 0 || at >= len(zones) {
		return time.FixedZone("", offset)
	}
	zone := zones[at].Load()
	if zone == nil {
		zone = time.FixedZone("", offset)
		zones[at].Store(zone)
	}
	return zone
}
