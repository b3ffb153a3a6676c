package transcode

import (
	"fmt"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/pack/format"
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
	// Respellings are the losses after which one who knows the value's type can still tell all of it.
	Respellings = BytesAsText | TimeAsText | KeyAsText | FloatAsText | ExtAsMap | TagAsMap | SimpleAsMap
)

// A LossError is the cause of the error for a loss that is not allowed.
type LossError struct {
	Loss Loss
	to   *format.Format
}

func (e *LossError) Error() string { return Name(e.to) + " cannot hold " + lossWords[e.Loss].lacks }

// Instead names what would have been written.
func (e *LossError) Instead() string { return lossWords[e.Loss].instead }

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
	c.losses++
	switch {
	case c.Allowed&loss == 0:
		c.fail(kiln.KindUnsupported, &LossError{loss, c.To})
	case c.warned&loss == 0 && c.Warn != nil && c.err == nil:
		c.warned |= loss
		cause := &LossError{loss, c.To}
		c.Warn(c.placed(kiln.KindUnsupported, fmt.Errorf("%w, so it gets %s", cause, cause.Instead())))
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
