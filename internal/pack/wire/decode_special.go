package wire

import (
	"fmt"
	"math/big"
	"time"

	"github.com/kiln/kiln/internal/pack/format"
	"github.com/kiln/kiln/internal/pack/value"
	"github.com/kiln/kiln/internal/style"
)

// Time reads a time in any of the forms that the format has had. Null is the zero time.
func (d *Decoder) Time(i int, p *time.Time) int {
	if t, end, ok := d.format.UsualTime(d.buf, i); ok && d.call.Depth > 0 {
		*p = d.codecTime(t, format.Time)
		return end
	}
	f := d.format
	if tag, flaw := f.Head(d.buf, i); flaw == format.NoFlaw && tag.Kind == format.Tag && tag.Value == format.TagExtendedTime && d.call.Depth > 1 {
		if t, end, ok := f.ExtendedTime(d.buf, tag.Next); ok {
			*p = t
			return end
		}
	}
	var t time.Time
	var err error
	h, at := d.head(i)
	end := h.Next
	switch isTimeExt := h.Kind == format.Ext && f.ID == format.MessagePackID && (h.Tag == format.ExtTimestamp || h.Tag == format.ExtMsgpTime); {
	case d.IsNull(at):
	case h.Kind == format.Time || isTimeExt:
		payload, ok := h.Payload(d.buf)
		if end += len(payload); !ok {
			return d.call.Malformed()
		}
		t, err = f.TimeOfPayload(&h, payload)
	case h.Kind == format.String || h.Kind == format.Bytes:
		text, ok := d.text(i, true)
		if end = text.end; !ok {
			return end
		}
		if d.options.Codec != nil && f.ID == format.MessagePackID && len(text.data) < len(time.DateTime) {
			h.Kind = format.Bytes // a timestamp, however much it looks like text
		}
		t, err = f.TimeOfPayload(&h, text.data)
	case f.ID == format.CBORID && (h.Kind == format.Uint || h.Kind == format.Negative || h.Kind == format.Float) && d.countsSeconds(i, at):
		t, err = format.TimeOfNumber(&h)
	default:
		return d.Mismatch(i)
	}
	if err != nil {
		d.call.Refuse(i, err)
	} else {
		*p = d.codecTime(t, h.Kind)
	}
	return end
}

// countsSeconds reports whether the tags from i up to a number at at leave it
// seconds since 1970. Another, such as that for days, would be misread.
func (d *Decoder) countsSeconds(i, at int) bool {
	for i < at {
		tag, _ := d.format.Head(d.buf, i)
		if i = tag.Next; tag.Value != format.TagTimeNumber && tag.Value != format.TagSelfDescribed {
			return false
		}
	}
	return true
}

// TimeAs reads a time in a format of the kiln tag.
func (d *Decoder) TimeAs(i int, as string, p *time.Time) int {
	return style.ReadTime(source{d}, i, as, p)
}

// Duration reads what the Encoder's method of that name writes.
func (d *Decoder) Duration(i int, p *time.Duration) int { return style.ReadDuration(source{d}, i, p) }

// Raw keeps a value's bytes. Binc's symbols are spelt out, so that they can be read alone.
func (d *Decoder) Raw(i int, p *[]byte) int {
	end := d.skip(i)
	if d.call.Stopped {
		return end
	}
	encoded := d.buf[i:end:end]
	switch {
	case d.symbols.Any():
		// Its size is charged first, since a symbol can stand for much more than its own length.
		size := d.format.SpeltSize(d.buf, i, end, d.symbols)
		if !d.call.Charge(size) {
			return d.call.OutOfMemory(i)
		}
		*p = new(format.Rewriter).Append(make([]byte, 0, size), d.format, format.Style{}, d.buf, i, d.symbols)
	case !d.keepBytes(i, encoded, true, p):
		return d.call.End
	}
	return end
}

// Special reads a big.Int, or one of the types of package value. pointer is its address.
func (d *Decoder) Special(i int, pointer any) int {
	if d.options.Codec != nil {
		if end, ok := d.codecSpecial(i, pointer); ok {
			return end
		}
	}
	h, flaw := d.format.Head(d.buf, i)
	if flaw != format.NoFlaw {
		return d.call.Malformed()
	}
	switch p := pointer.(type) {
	case *big.Int:
		return d.bigInt(i, p)
	case *value.BytesKey:
		t, ok := d.text(i, true)
		if ok {
			*p = value.BytesKey(t.own())
		}
		return t.end
	case *value.Ext:
		if payload, ok := h.Payload(d.buf); h.Kind == format.Ext && ok {
			*p = value.Ext{Tag: int64(h.Tag), Data: append([]byte{}, payload...)}
			return h.Next + len(payload)
		}
	case *value.Tag:
		if h.Kind == format.Tag {
			p.Number = h.Value
			return d.tagContent(&h, &p.Content)
		}
	case *value.SimpleValue:
		if h.Kind == format.SimpleValue {
			*p = value.SimpleValue(h.Value)
			return h.Next
		}
	}
	return d.Mismatch(i)
}

func (d *Decoder) bigInt(i int, p *big.Int) int {
	switch h := d.integer(i); h.Kind {
	case format.Uint:
		p.SetUint64(h.Value)
		return h.Next
	case format.Negative:
		p.Set(negative(h.Value))
		return h.Next
	case format.Tag:
		h, _ = d.head(i)
		n, end := d.bignum(&h)
		p.Set(n)
		return end
	}
	t, ok := d.text(i, false)
	if !ok {
		return t.end
	}
	// Parsing takes quadratic time, so a length that no real number has is refused.
	mostDigits := 100_000
	if t.symbol != "" { // which is cheap to repeat
		mostDigits = 100
	}
	if text := t.bytes(); len(text) > mostDigits {
		d.call.Refuse(i, fmt.Errorf("an integer has more than %d digits", mostDigits))
	} else if n, ok := new(big.Int).SetString(string(text), 10); ok {
		p.Set(n)
	} else {
		d.call.Refuse(i, fmt.Errorf("cannot decode %.40q into big.Int", text))
	}
	return t.end
}
