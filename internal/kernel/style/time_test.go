package style_test

import (
	"math"
	"testing"
	"time"

	"github.com/kiln/kiln/internal/kernel/style"
)

func fromCount(t *testing.T, format string, count int64) time.Time {
	t.Helper()
	at, err := style.FromCount(format, count)
	if err != nil {
		t.Fatal(err)
	}
	return at
}

func TestCountsRoundTrip(t *testing.T) {
	for format, from := range map[string]func(int64) time.Time{
		"unix":      func(n int64) time.Time { return time.Unix(n, 0) },
		"unixmilli": time.UnixMilli,
		"unixmicro": time.UnixMicro,
		"unixnano":  func(n int64) time.Time { return time.Unix(0, n) },
	} {
		counts := []int64{0, 1, -1, 999, -1000, -1001, 1e18, -1e18}
		if format != "unix" {
			counts = append(counts, math.MinInt64, math.MaxInt64)
		}
		for _, want := range counts {
			at := fromCount(t, format, want)
			if got, err := style.Count(format, at); at != from(want).UTC() || got != want || err != nil {
				t.Errorf("%s %d: got %v, and from that %d, %v", format, want, at, got, err)
			}
		}
		if got, err := style.Count(format, time.Unix(0, -1)); got != -1 || err != nil {
			t.Errorf("%s does not round down: %d, %v", format, got, err)
		}
	}
}

func TestCountsOutOfRange(t *testing.T) {
	for format, unit := range map[string]time.Duration{"unixmilli": time.Millisecond, "unixmicro": time.Microsecond, "unixnano": 1} {
		least, most := fromCount(t, format, math.MinInt64), fromCount(t, format, math.MaxInt64)
		for _, at := range []time.Time{least.Add(-1), least.Add(-time.Second), least.Add(-time.Hour), most.Add(unit), most.Add(time.Second), time.Unix(1<<62, 0)} {
			if got, err := style.Count(format, at); err == nil {
				t.Errorf("%s %v: got %d", format, at, got)
			}
		}
	}
}

func TestCheckTime(t *testing.T) {
	for _, format := range []string{
		"unix", "unixnano", "date", "2006", "20060102", "Jan2006", "15:04", "02Jan06", "20060102T150405Z",
		time.RFC3339Nano, time.RFC1123Z, time.RFC850, time.ANSIC, time.Kitchen, time.StampMilli, time.DateTime,
	} {
		if err := style.CheckTime(format); err != nil {
			t.Error(err)
		}
	}
	for _, format := range []string{
		"unixmillis", "Date", "string", "yyyy-mm-dd", "%Y-%m-%d", "iso8601", "RFC3339", "RFC3339Nano", "RFC1123", "RFC822", "base64", "base32",
	} {
		if style.CheckTime(format) == nil {
			t.Errorf("%s is taken for a layout", format)
		}
	}
}

func TestAZoneNameAloneKeepsTheInstant(t *testing.T) {
	eastern := time.Date(2025, 3, 4, 10, 0, 0, 0, time.FixedZone("EST", -5*3600))
	text, _ := style.AppendText(nil, time.RFC1123, eastern)
	if got, err := style.Parse(time.RFC1123, string(text)); !got.Equal(eastern) || err != nil {
		t.Errorf("%s reads back as %v, %v", text, got, err)
	}
	if got, err := style.Parse(time.RFC1123, eastern.Format(time.RFC1123)); err != style.ErrZoneName {
		t.Errorf("EST reads as %v, %v", got, err)
	}
}
