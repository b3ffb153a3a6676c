package num

import "time"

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

	text := (*[Room]byte)(b[i:])
	copy(text[:], "0000-00-00T00:00:00.")
	putPair(text, 0, year/100)
	putPair(text, 2, year%100)
	putPair(text, 5, month)
	putPair(text, 8, date)
	putPair(text, 11, clock/3600)
	putPair(text, 14, clock/60%60)
	putPair(text, 17, clock%60)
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
	minutes := offset / 60
	if text[n], text[n+3] = '+', ':'; minutes < 0 {
		text[n], minutes = '-', -minutes
	}
	putPair(text, n+1, uint32(minutes)/60)
	putPair(text, n+4, uint32(minutes)%60)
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

func putPair(text *[Room]byte, at int, n uint32) {
	tens := n * 103 >> 10
	text[at], text[at+1] = byte('0'+tens), byte('0'+n-10*tens)
}
