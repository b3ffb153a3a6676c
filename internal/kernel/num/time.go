package num

import (
	"time"

	"github.com/kiln/kiln/internal/kernel/mem"
)

// PutTime writes t at b[i] as time.RFC3339Nano lays it out. It reports false,
// as Time.MarshalText fails, for a year or a zone offset that RFC 3339 cannot spell.
func PutTime(b []byte, i int, t time.Time) (end int, ok bool) {
	const day = 24 * 60 * 60
	const year0, year10000 = -719528 * day, 2932897 * day // in Unix time
	offset := 0
	if t.Location() != time.UTC {
		_, offset = t.Zone()
	}
	local := uint64(t.Unix() + int64(offset) - year0)
	if local >= year10000-year0 || offset <= -day || offset >= day {
		return i, false
	}
	year, month, date := civil(uint32(local / day))
	clock := uint32(local % day)

	century, hour, minutes := year/100, clock/3600, clock/60
	text := (*[Room]byte)(b[i:])
	mem.Store64(b, i, pair(century)|pair(year-100*century)<<16|'-'<<32|pair(month)<<40|'-'<<56)
	mem.Store64(b, i+8, pair(date)|'T'<<16|pair(hour)<<24|':'<<40|pair(minutes-60*hour)<<48)
	mem.Store32(b, i+16, ':'|uint32(pair(clock-60*minutes))<<8|'.'<<24)
	n := len("0000-00-00T00:00:00")
	if rest := uint32(t.Nanosecond()); rest != 0 {
		for n++; rest != 0; n++ {
			text[n], rest = byte('0'+rest/1e8), rest%1e8*10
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
	quarters := 4*(days+daysIn400Years-januaryAndFebruary) + 3
	century, inCentury := quarters/daysIn400Years, quarters%daysIn400Years|3
	year, inYear := 100*century+inCentury/daysIn4Years-400, inCentury%daysIn4Years/4
	fifths := 5*inYear + 461
	month, date = fifths/153, fifths%153/5+1
	if month > 12 {
		return year + 1, month - 12, date
	}
	return year, month, date
}

// pair returns the text of a number below 100, in two digits.
func pair(n uint32) uint64 { return uint64(uint16(groups[n%1024] >> 8)) }
