package style

import (
	"fmt"
	"time"

	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/internal/kernel/mem"
)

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
		if t, err := FromCount(format, count); ok && err != nil {
			s.Refuse(i, err)
		} else if ok {
			*p = t
		}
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
