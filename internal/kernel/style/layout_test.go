package style_test

import (
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln/internal/kernel/style"
)

func TestEveryLayoutWithAClockKeepsTheInstant(t *testing.T) {
	for _, zone := range []string{"", "Z", " MST", "-07", "Z07", "-0700", "Z07:00", "-070000", "Z07:00:00", " -0700 MST"} {
		for _, offset := range []int{0, 30, -30, 1172, -1172, 7200, -19800, 86399, 86400, -1 << 20} {
			layout := "2006-01-02 15:04:05" + zone
			want := time.Unix(1709985600, 0).In(time.FixedZone("ABC", offset))
			text, err := style.AppendText(nil, layout, want)
			if got, parseErr := style.Parse(layout, string(text)); err != nil || parseErr != nil || !got.Equal(want) {
				t.Errorf("in %s, %v is written as %s and read as %v (%v, %v)", layout, want, text, got, err, parseErr)
			}
		}
	}
}

func TestALayoutKeepsAnOffsetThatItCanSpell(t *testing.T) {
	at := time.Date(2024, 3, 9, 1, 0, 0, 0, time.FixedZone("", 19800))
	for layout, want := range map[string]string{"15:04Z07:00": "01:00+05:30", "15:04Z07": "19:30Z", "Jan 2, 2006": "Mar 9, 2024"} {
		if got, err := style.AppendText(nil, layout, at); err != nil || string(got) != want {
			t.Errorf("in %s: got %s, %v; want %s", layout, got, err, want)
		}
	}
}

func TestALayoutRefusesWhatWouldBeReadAsAnotherTime(t *testing.T) {
	for _, c := range []struct {
		layout     string
		year, hour int
		remedy     string
	}{
		{"01/02/06", 1968, 0, "2006"}, {"01/02/06", 2069, 0, "2006"}, {"01/02/06", 1969, 0, ""}, {"01/02/2006", 1, 0, ""},
		{"03:04", 2024, 14, "PM"}, {"3:04", 2024, 0, "PM"}, {"03:04", 2024, 12, ""}, {"3:04PM", 2024, 14, ""},
	} {
		_, err := style.AppendText(nil, c.layout, time.Date(c.year, 1, 1, c.hour, 0, 0, 0, time.UTC))
		if (err == nil) != (c.remedy == "") || err != nil && !strings.Contains(err.Error(), c.remedy) {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}
