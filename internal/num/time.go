package num

import "time"

// PutTime writes t at b[i] as time.RFC3339Nano lays it out. It reports false,
// as Time.MarshalText fails, for a year or a zone offset that RFC 3339 cannot spell.
func PutTime(b []byte, i int, t time.Time) (end int, ok bool) {
	const day = 24 * 60 * 60
	_, offset := t.Zone()
	local := time.Unix(t.Unix()+int64(offset), 0).UTC()
	year, month, date := local.Date()
	if year < 0 || year > 9999 || offset <= -day || offset >= day {
		return i, false
	}
	hour, minute, second := local.Clock()

	text := (*[Room]byte)(b[i:])
	copy(text[:], "0000-00-00T00:00:00.")
	putPair(text, 0, year/100)
	putPair(text, 2, year%100)
	putPair(text, 5, int(month))
	putPair(text, 8, date)
	putPair(text, 11, hour)
	putPair(text, 14, minute)
	putPair(text, 17, second)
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
	putPair(text, n+1, minutes/60)
	putPair(text, n+4, minutes%60)
	return i + n + len("+00:00"), true
}

func putPair(text *[Room]byte, at, n int) {
	text[at], text[at+1] = byte('0'+uint(n)/10), byte('0'+uint(n)%10)
}
