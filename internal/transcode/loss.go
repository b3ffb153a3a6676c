package transcode

import (
	"fmt"

	"github.com/kiln/kiln"
)

// A Loss is a way in which a value changes because the target has no form for it, or a set of them.
type Loss uint16

// The losses.
const (
	BytesAsText Loss = 1 << iota
	TimeAsText
	KeyAsText
	FloatAsText
	UndefinedAsNull
	TextAsBytes
	ExtAsMap
	TagAsMap
	SimpleAsMap
	TimeInUTC
	Rounded

	AnyLoss = Rounded<<1 - 1
)

// lossWords has what a format cannot hold, and what is written in its place.
var lossWords = map[Loss]struct{ lacks, instead string }{
	BytesAsText:     {"bytes", "a base64 string"},
	TimeAsText:      {"a time", "an RFC 3339 string"},
	KeyAsText:       {"a key that is no string", "its text"},
	FloatAsText:     {"NaN or an infinity", "a string"},
	UndefinedAsNull: {"undefined", "null"},
	TextAsBytes:     {"a string that is not UTF-8", "bytes"},
	ExtAsMap:        {"this extension", `{"$ext": tag, "data": bytes}`},
	TagAsMap:        {"a CBOR tag", `{"$tag": number, "value": content}`},
	SimpleAsMap:     {"a CBOR simple value", `{"$simple": number}`},
	TimeInUTC:       {"this time's zone offset", "the same instant in UTC"},
	Rounded:         {"all the digits of this number", "the nearest float64"},
}

// lose deals with a loss at the current value.
func (c *conversion) lose(loss Loss) {
	switch {
	case c.Allowed&loss == 0:
		c.refuse("%s cannot hold %s", Name(c.To), lossWords[loss].lacks)
	case c.warned&loss == 0 && c.Warn != nil && c.err == nil:
		c.warned |= loss
		words := lossWords[loss]
		c.Warn(c.placed(kiln.KindUnsupported, fmt.Errorf("%s cannot hold %s, so it gets %s", Name(c.To), words.lacks, words.instead)))
	}
}

// A member is a key, and the function that writes its value.
type member struct {
	key   string
	write func()
}

// standIn writes a map in the place of a value that the target lacks.
func (c *conversion) standIn(loss Loss, members ...member) {
	c.lose(loss)
	m := c.openMap(len(members))
	for _, member := range members {
		key := c.writer.next(&m)
		c.writer.string([]byte(member.key))
		c.writer.endKey(key)
		member.write()
	}
	c.writer.close(&m)
}
