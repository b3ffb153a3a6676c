package wire

import (
	"errors"
	"time"

	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/kernel/style"
)

var (
	errNoUnit       = errors.New(`a bare number is no time, since it has no unit; tag the field kiln:",format=unix", or with unixmilli, unixmicro or unixnano`)
	errExtendedTime = errors.New("a time with tag 1001 must be whole seconds, with at most one fraction of milli-, micro- or nanoseconds")
)

// Time reads a time in any form that says what it is. Null is the zero time.
func (d *Decoder) Time(i int, p *time.Time) int {
	if t, end, ok := d.format.CommonTime(d.buf, i); ok && d.call.Depth > 0 {
		*p = d.normalized(t, format.Time)
		return end
	}
	f := d.format
	var t time.Time
	var err error
	h, at := d.head(i)
	end := h.Next
	switch isTimeExt := h.Kind == format.Ext && f.ID == format.MessagePackID && (h.Tag == format.ExtTimestamp || h.Tag == format.ExtMsgpTime); {
	case d.IsNull(at):
	case h.Kind == format.Time || isTimeExt:
		payload, ok := h.Payload(d.buf)
		if !ok {
			return d.call.Malformed()
		}
		end += len(payload)
		t, err = f.TimeOfPayload(&h, payload)
	case h.Kind == format.String || h.Kind == format.Bytes:
		text, ok := d.text(i, true)
		if !ok {
			return text.end
		}
		end = text.end
		if d.options.Mode.TimestampsAreBare && f.HasTimestampSize(text.data) {
			h = format.Head{Kind: format.Ext, Tag: format.ExtTimestamp}
		}
		t, err = f.TimeOfPayload(&h, text.data)
	case h.Kind == format.Tag && h.Value == format.TagExtendedTime:
		end = d.skip(i)
		var ok bool
		if t, _, ok = f.ExtendedTime(d.buf, h.Next); !ok {
			err = errExtendedTime
		}
	case h.Kind != format.Uint && h.Kind != format.Negative && h.Kind != format.Float:
		return d.Mismatch(i)
	case d.innermostTag(i, at).Value == format.TagTimeNumber:
		t, err = format.TimeOfNumber(&h)
	default:
		err = errNoUnit
	}
	if err != nil {
		d.call.Refuse(i, err)
	} else {
		*p = d.normalized(t, h.Kind)
	}
	return end
}

// normalized applies [DecodeMode.NormalizesTimes] to a time that was read from a value of some kind.
func (d *Decoder) normalized(t time.Time, kind format.Kind) time.Time {
	switch {
	case !d.options.Mode.NormalizesTimes:
		return t
	case kind == format.Float:
		t = t.Round(time.Microsecond)
	}
	return t.UTC()
}

// TimeAs reads a time in a format of the kiln tag. A number that CBOR's tag calls seconds is that, whatever the format's unit.
func (d *Decoder) TimeAs(i int, as string, p *time.Time) int {
	if d.id == format.CBORID {
		if _, at := d.head(i); d.innermostTag(i, at).Value == format.TagTimeNumber {
			return d.Time(i, p)
		}
	}
	return style.ReadTime(source{d}, i, as, p)
}

// Duration reads what the Encoder's method of that name writes.
func (d *Decoder) Duration(i int, p *time.Duration) int { return style.ReadDuration(source{d}, i, p) }
