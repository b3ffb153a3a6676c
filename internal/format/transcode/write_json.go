package transcode

import (
	"bytes"
	"encoding/base64"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/kernel/simd"
)

// A jsonWriter writes compact JSON.
type jsonWriter struct{ *conversion }

func (w jsonWriter) null()       { w.out = append(w.out, "null"...) }
func (w jsonWriter) bool(v bool) { w.out = strconv.AppendBool(w.out, v) }
func (w jsonWriter) int(n int64) { w.out = strconv.AppendInt(w.out, n, 10) }

func (w jsonWriter) bigInt(n *big.Int) {
	const maxBitsPerDigit = 4
	var text []byte
	if n.BitLen() <= maxBitsPerDigit*limit.MaxDigits {
		text = n.Append(nil, 10)
	}
	if text == nil || len(bytes.TrimPrefix(text, []byte("-"))) > limit.MaxDigits {
		w.fail(kiln.KindLimit, errTooManyDigits)
		return
	}
	w.out = append(w.out, text...)
}

// float writes all the digits of a narrow float too, since a reader cannot know that it was one.
func (w jsonWriter) float(v float64, _ bool) {
	if name := nonFiniteName(v); name != "" {
		w.lose(FloatAsText)
		w.string([]byte(name))
		return
	}
	var room [num.Room]byte
	digits := room[:num.PutFloat64(room[:], 0, v)]
	w.out = append(w.out, digits...)
	if !bytes.ContainsAny(digits, ".e") {
		w.out = append(w.out, ".0"...)
	}
}

func nonFiniteName(v float64) string {
	switch {
	case math.IsNaN(v):
		return "NaN"
	case math.IsInf(v, 1):
		return "Infinity"
	case math.IsInf(v, -1):
		return "-Infinity"
	}
	return ""
}

func (w jsonWriter) string(text []byte) {
	out := append(w.out, '"')
	for rest := string(text); rest != ""; {
		out = slices.Grow(out, len(rest)+2*simd.Slack)
		written, read := simd.Quote(out[len(out):cap(out)], rest, false)
		out, rest = out[:len(out)+written], rest[read:]
	}
	w.out = append(out, '"')
}

func (w jsonWriter) bytes(data []byte) {
	w.lose(BytesAsText)
	w.out = append(base64.StdEncoding.AppendEncode(append(w.out, '"'), data), '"')
}

func (w jsonWriter) time(t time.Time) {
	var room [num.Room]byte
	end, ok := num.PutTime(room[:], 0, t)
	if !ok {
		w.refuse("json cannot hold a time in the year %d", t.Year())
		return
	}
	w.lose(TimeAsText)
	w.string(room[:end])
}

func (w jsonWriter) open(c *container) { w.out = append(w.out, c.brackets()[0]) }

func (w jsonWriter) next(c *container) int {
	c.count++
	if c.count > 1 {
		w.out = append(w.out, ',')
	}
	return len(w.out)
}

func (w jsonWriter) endKey(start int) {
	if w.err != nil {
		return
	}
	switch w.out[start] {
	case '"':
	case '[', '{':
		w.refuse("json cannot hold a key that is an array, a map, a tag or an extension")
	default:
		w.lose(KeyAsText)
		w.out = append(slices.Insert(w.out, start, '"'), '"')
	}
	w.out = append(w.out, ':')
}

func (w jsonWriter) close(c *container) { w.out = append(w.out, c.brackets()[1]) }

func (c *container) brackets() string {
	if c.isMap {
		return "{}"
	}
	return "[]"
}
