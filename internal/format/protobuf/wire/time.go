package wire

import (
	"errors"
	"fmt"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file writes and reads google.protobuf.Timestamp and Duration. Both have seconds as field 1, and nanoseconds as field 2.

// The range of a Timestamp, which is the years from 1 to 9999.
const minSeconds, maxSeconds = -62135596800, 253402300799

const nanosInSecond = int64(time.Second)

// Timestamp writes a time.
func (e *Encoder) Timestamp(i int, number int32, t time.Time) int {
	seconds := t.Unix()
	if seconds < minSeconds || seconds > maxSeconds {
		return e.Refuse(i, number, kiln.KindUnsupported, fmt.Errorf("a Timestamp cannot hold the year %d", t.UTC().Year()))
	}
	return e.secondsAndNanos(i, number, seconds, int64(t.Nanosecond()))
}

// Duration writes a duration.
func (e *Encoder) Duration(i int, number int32, d time.Duration) int {
	return e.secondsAndNanos(i, number, int64(d)/nanosInSecond, int64(d)%nanosInSecond)
}

func (e *Encoder) secondsAndNanos(i int, number int32, seconds, nanos int64) int {
	mark := e.Open(i)
	if e.IsTooDeep() {
		return e.Close(e.TooDeep(i), number, mark)
	}
	if nanos != 0 {
		i = e.Varint(i, 2, uint64(nanos))
	}
	if seconds != 0 {
		i = e.Varint(i, 1, uint64(seconds))
	}
	return e.Close(i, number, mark)
}

// Timestamp reads a time, in UTC. As in any message, a part that the input lacks stays as an earlier value had it.
func (d *Decoder) Timestamp(i int, p *time.Time) int {
	var seconds, nanos int64
	if !p.IsZero() {
		seconds, nanos = p.Unix(), int64(p.Nanosecond())
	}
	next := d.secondsAndNanos(i, &seconds, &nanos)
	if seconds < minSeconds || seconds > maxSeconds || nanos < 0 || nanos >= nanosInSecond {
		err := fmt.Errorf("%d seconds and %d nanoseconds are no Timestamp, which lies in the years from 1 to 9999", seconds, nanos)
		return d.Stop(i, kiln.KindTypeMismatch, err)
	}
	*p = time.Unix(seconds, nanos).UTC()
	return next
}

// Duration reads a duration.
func (d *Decoder) Duration(i int, p *time.Duration) int {
	seconds, nanos := int64(*p)/nanosInSecond, int64(*p)%nanosInSecond
	next := d.secondsAndNanos(i, &seconds, &nanos)
	total := seconds*nanosInSecond + nanos
	switch {
	case nanos <= -nanosInSecond || nanos >= nanosInSecond || seconds > 0 && nanos < 0 || seconds < 0 && nanos > 0:
		return d.Stop(i, kiln.KindTypeMismatch, fmt.Errorf("%d seconds and %d nanoseconds are no Duration", seconds, nanos))
	case total/nanosInSecond != seconds:
		return d.Stop(i, kiln.KindTypeMismatch, errors.New("the Duration is longer than the 292 years of a time.Duration"))
	}
	*p = time.Duration(total)
	return next
}

// DurationOver is Duration for a field that starts out with a default.
func (d *Decoder) DurationOver(i int, preset time.Duration, p *time.Duration) int {
	if *p == preset {
		*p = 0
	}
	return d.Duration(i, p)
}

func (d *Decoder) secondsAndNanos(i int, seconds, nanos *int64) int {
	i, end := d.Open(i)
	for i < end {
		var tag uint32
		tag, i = d.Tag(i)
		if tag >= 0x80 {
			tag, i = d.LongTag(i)
		}
		switch tag {
		case Tag(1, schema.WireVarint):
			i = ReadLowBits(d, i, seconds)
		case Tag(2, schema.WireVarint):
			i = ReadLowBits(d, i, nanos)
		default:
			i = d.Drop(i, tag, FirstTwo)
		}
	}
	return d.Close(i, end)
}
