package transcode

import (
	"errors"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/json/syntax"
)

var errBadText = errors.New("a JSON string holds invalid UTF-8 or half of a surrogate pair")

// jsonText converts the JSON from src[i] to the end.
func (c *conversion) jsonText(i int) {
	switch flaw := syntax.CheckText(c.src[i:]); {
	case flaw != nil:
		c.at = i + flaw.At
		c.fail(kiln.KindSyntax, errBadText)
	case c.To == JSON:
		c.out = syntax.AppendCompact(c.out, c.src[i:], false)
	default:
		c.jsonValue(i)
	}
}

// jsonValue converts the first value from src[i] on, and returns its end.
func (c *conversion) jsonValue(i int) (end int) {
	i = syntax.SkipSpace(c.src, i)
	c.at = i
	switch c.src[i] {
	case '[':
		return c.jsonContainer(i, c.openArray(unknown))
	case '{':
		return c.jsonContainer(i, c.openMap(unknown))
	case '"':
		c.text, end = syntax.AppendUnquoted(c.text[:0], c.src, i+1)
		c.writer.string(c.text)
		return end
	case 'n':
		c.writer.null()
		return i + len("null")
	case 't':
		c.writer.bool(true)
		return i + len("true")
	case 'f':
		c.writer.bool(false)
		return i + len("false")
	}
	end = syntax.SkipNumber(c.src, i)
	c.jsonNumber(c.src[i:end])
	return end
}

func (c *conversion) jsonContainer(i int, k container) (end int) {
	closer := k.brackets()[1]
	for i = syntax.SkipSpace(c.src, i+1); c.err == nil && c.src[i] != closer; i = syntax.SkipSpace(c.src, i) {
		if c.src[i] == ',' {
			i++
		}
		if start := c.writer.next(&k); k.isMap {
			i = syntax.SkipColon(c.src, c.jsonValue(i))
			c.writer.endKey(start)
		}
		i = c.jsonValue(i)
	}
	c.writer.close(&k)
	return i + 1
}
