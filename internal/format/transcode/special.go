package transcode

import (
	"math/big"
	"time"

	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/format/pack/format"
)

// This file converts the values that only some formats have.

func (c *conversion) simpleValue(h *format.Head) {
	const undefined = 23
	switch {
	case c.To == format.CBOR:
		c.out = append(c.out, c.src[c.at:h.Next]...)
	case h.Value == undefined:
		c.lose(UndefinedAsNull)
		c.writer.null()
	default:
		c.standIn(SimpleAsMap, member{"$simple", func() { c.writer.int(int64(h.Value)) }})
	}
}

func (c *conversion) extension(h *format.Head, data []byte) {
	if c.From == format.MessagePack && c.To != c.From && h.Tag == format.ExtTimestamp {
		if t, err := c.From.TimeOfPayload(h, data); err == nil {
			c.instant(t)
			return
		}
	}
	tag := int64(h.Tag)
	if !hasExtension(c.To, tag) {
		c.standIn(ExtAsMap, member{"$ext", func() { c.writer.int(tag) }}, member{"data", func() { c.writer.bytes(data) }})
	} else if c.holds(len(data)) {
		c.out = append(c.To.AppendExtHead(c.out, tag, len(data)), data...)
	}
}

// hasExtension is false for CBOR, whose tags of the same numbers have meanings of their own.
func hasExtension(f *format.Format, tag int64) bool {
	if f == JSON || f == format.CBOR {
		return false
	}
	first, last := f.TagRange()
	return first <= tag && tag <= last
}

func (c *conversion) tag(h *format.Head) (end int) {
	switch {
	case c.To == format.CBOR:
		c.out = c.To.AppendHead(c.out, format.TagLead, h.Value)
		return c.packValue(h.Next)
	case h.Value == format.TagSelfDescribed: // which only marks a file as CBOR
		return c.packValue(h.Next)
	case h.Value == format.TagBignum || h.Value == format.TagNegativeBignum:
		return c.bignum(h)
	}
	if t, end, ok := c.taggedTime(h); ok {
		c.instant(t)
		return end
	}
	c.standIn(TagAsMap,
		member{"$tag", func() { c.writer.bigInt(new(big.Int).SetUint64(h.Value)) }},
		member{"value", func() { end = c.packValue(h.Next) }})
	return end
}

func (c *conversion) bignum(h *format.Head) (end int) {
	content, _ := c.From.Head(c.src, h.Next)
	digits, end := c.content(&content)
	c.writer.bigInt(format.Bignum(h.Value, digits))
	return end
}

// taggedTime reports false for a tag that is no time, or one that a time.Time cannot hold.
func (c *conversion) taggedTime(h *format.Head) (t time.Time, end int, ok bool) {
	content, _ := c.From.Head(c.src, h.Next)
	switch h.Value {
	case format.TagTimeText:
		text, end := c.content(&content)
		err := t.UnmarshalText(text)
		return t, end, err == nil && !finerThanNanoseconds(text)
	case format.TagTimeNumber:
		t, err := format.TimeOfNumber(&content)
		return t, content.Next, err == nil && (content.Kind != format.Float || isFloat(t, content.Float()))
	case format.TagExtendedTime:
		return c.From.ExtendedTime(c.src, h.Next)
	}
	return t, 0, false
}

// isFloat reports whether t, which is a number of seconds rounded to nanoseconds, still tells that number from all others.
func isFloat(t time.Time, seconds float64) bool {
	exact := big.NewRat(int64(t.Nanosecond()), int64(time.Second))
	nearest, _ := exact.Add(exact, big.NewRat(t.Unix(), 1)).Float64()
	return nearest == seconds
}

// finerThanNanoseconds reports whether an RFC 3339 time has digits that package time drops.
func finerThanNanoseconds(text []byte) bool {
	for i := len("2006-01-02T15:04:05."); i < len(text) && syntax.IsDigit(text[i]); i++ {
		if i >= len("2006-01-02T15:04:05.999999999") && text[i] != '0' {
			return true
		}
	}
	return false
}

// instant writes a time. It keeps the zone offsets that RFC 3339 can spell, except in MessagePack, which has none.
func (c *conversion) instant(t time.Time) {
	const minute, day = 60, 24 * 60 * 60
	_, offset := t.Zone()
	spelt := offset%minute == 0 && -day < offset && offset < day && 0 <= t.Year() && t.Year() <= 9999
	if offset != 0 && (!spelt || c.To == format.MessagePack) {
		c.lose(TimeInUTC)
		t = t.UTC()
	}
	c.writer.time(t)
}
