package transcode

import (
	"math/big"
	"unicode/utf8"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/pack/format"
)

// packValue converts the value at src[i] of a binary format, and returns its end.
func (c *conversion) packValue(i int) (end int) {
	c.at = i
	h, _ := c.From.Head(c.src, i)
	end = h.Next
	switch h.Kind {
	case format.Null:
		c.writer.null()
	case format.Bool:
		c.writer.bool(h.Value != 0)
	case format.Uint, format.Negative:
		c.packInteger(&h)
	case format.Float:
		c.writer.float(h.Float(), h.Narrow)
	case format.SimpleValue:
		c.simpleValue(&h)
	case format.Array:
		end = c.packContainer(&h, c.openArray(claimedBy(&h)))
	case format.Map:
		end = c.packContainer(&h, c.openMap(claimedBy(&h)))
	case format.Tag:
		end = c.tag(&h)
	default:
		end = c.packPayload(&h)
	}
	if c.MaxOutput > 0 && int64(len(c.out)-c.outStart) > c.MaxOutput {
		c.fail(kiln.KindLimit, errTooLong)
	}
	return end
}

func (c *conversion) packInteger(h *format.Head) {
	if n, fits := h.Int64(); fits {
		c.writer.int(n)
		return
	}
	n := new(big.Int).SetUint64(h.Value)
	if h.Kind == format.Negative {
		n.Not(n)
	}
	c.writer.bigInt(n)
}

func claimedBy(h *format.Head) int {
	if h.Open {
		return unknown
	}
	return int(h.Value)
}

func (c *conversion) packContainer(h *format.Head, k container) (end int) {
	i, outerKeys := h.Next, len(c.keys)
	for c.err == nil && (k.count < k.claimed || h.Open && c.src[i] != format.Break) {
		if start := c.writer.next(&k); k.isMap {
			i = c.packKey(i, start)
		}
		if c.err == nil {
			i = c.packValue(i)
		}
	}
	c.checkKeys(c.keys[outerKeys:])
	c.keys = c.keys[:outerKeys]
	c.writer.close(&k)
	if h.Open {
		i++
	}
	return i
}

// packPayload converts a string, bytes, a time or an extension.
func (c *conversion) packPayload(h *format.Head) (end int) {
	data, end := c.content(h)
	switch {
	case h.Kind == format.Ext:
		c.extension(h, data)
	case h.Kind == format.Time:
		if t, err := c.From.TimeOfPayload(h, data); err != nil {
			c.fail(kiln.KindSyntax, err)
		} else {
			c.instant(t)
		}
	case h.Kind == format.Bytes:
		c.writer.bytes(data)
	case (c.To == JSON || c.To.ChecksText) && !utf8.Valid(data):
		c.lose(TextAsBytes)
		c.writer.bytes(data)
	default:
		c.writer.string(data)
	}
	return end
}

// content returns the bytes of the current value, or of the one that it tags. They are valid until the next call.
func (c *conversion) content(h *format.Head) (data []byte, end int) {
	switch {
	case h.Kind == format.Symbol:
		text, end, _ := c.symbols.Text(c.src, c.at, h)
		c.text = append(c.text[:0], text...)
		return c.text, end
	case h.Open:
		c.text, end = c.From.AppendChunks(c.text[:0], c.src, h)
		return c.text, end
	}
	data, _ = h.Payload(c.src)
	return data, h.Next + len(data)
}
