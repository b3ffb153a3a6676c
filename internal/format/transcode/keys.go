package transcode

import (
	"bytes"
	"slices"

	"github.com/kiln/kiln/internal/kernel/excerpt"
)

// A span is where something stands in a buffer that may yet move.
type span struct{ start, end int }

func (s span) of(b []byte) []byte { return b[s.start:s.end] }

// A mapKey is a key of a binary format's map, and what has been written for it.
type mapKey struct {
	src, out span
	changed  bool // by a loss
}

// packKey converts the key at src[i], which is written from start on, and returns its end.
func (c *conversion) packKey(i, start int) (end int) {
	losses := c.losses
	end = c.packValue(i)
	c.at = i
	c.writer.endKey(start)
	c.keys = append(c.keys, mapKey{span{i, end}, span{start, len(c.out)}, c.losses > losses})
	return end
}

// checkKeys refuses a map in which a loss has made two keys alike, as it does 1 and "1" in JSON.
// Most readers would keep only one of their values. A key that the input repeats is left as it is.
func (c *conversion) checkKeys(keys []mapKey) {
	if c.err != nil || len(keys) < 2 || !slices.ContainsFunc(keys, func(k mapKey) bool { return k.changed }) {
		return
	}
	seen := make(map[string]mapKey, len(keys))
	for _, key := range keys {
		written := key.out.of(c.out)
		other, repeated := seen[string(written)]
		if repeated && (key.changed || other.changed) && !bytes.Equal(key.src.of(c.src), other.src.of(c.src)) {
			c.at = key.src.start
			c.refuseKey(written)
			return
		}
		seen[string(written)] = key
	}
}

func (c *conversion) refuseKey(written []byte) {
	if c.To == JSON {
		c.refuse("two different keys of a map would both be %s in json", excerpt.Of(bytes.TrimSuffix(written, []byte(":"))))
	} else {
		c.refuse("two different keys of a map would be alike in %s", c.To.Name())
	}
}
