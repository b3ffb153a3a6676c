package compatrt

import (
	"encoding/json"
	"time"

	"github.com/kiln/kiln/internal/compat/json/compatwire"
	"github.com/kiln/kiln/internal/format/json/wire"
)

// EncodeHeld writes an interface as easyjson does.
func EncodeHeld(e *wire.Encoder, i int, k *wire.Key, p *any) int {
	return compatwire.EncodeHeld(e, i, k, p)
}

// EncodeUntyped writes an interface as go-codec does.
func EncodeUntyped(e *wire.Encoder, i int, k *wire.Key, v any) int {
	return compatwire.EncodeUntyped(e, i, k, v)
}

// TimeOrNull writes the zero time as null.
func TimeOrNull(e *wire.Encoder, i int, k *wire.Key, t *time.Time) int {
	return compatwire.TimeOrNull(e, i, k, t)
}

// QuotedInt writes a signed integer in quotes.
func QuotedInt(e *wire.Encoder, i int, k *wire.Key, v int64) int {
	return compatwire.QuotedInt(e, i, k, v)
}

// QuotedUint writes an unsigned integer in quotes.
func QuotedUint(e *wire.Encoder, i int, k *wire.Key, v uint64) int {
	return compatwire.QuotedUint(e, i, k, v)
}

// QuotableInt writes a signed integer, in quotes if the call's options say so.
func QuotableInt(e *wire.Encoder, i int, k *wire.Key, v int64) int {
	return compatwire.QuotableInt(e, i, k, v)
}

// QuotableUint is QuotableInt for an unsigned integer.
func QuotableUint(e *wire.Encoder, i int, k *wire.Key, v uint64) int {
	return compatwire.QuotableUint(e, i, k, v)
}

// ShortFloat writes a float as easyjson does.
func ShortFloat(e *wire.Encoder, i int, k *wire.Key, v float64, bits int) int {
	return compatwire.ShortFloat(e, i, k, v, bits)
}

// QuotedFloat is ShortFloat in quotes.
func QuotedFloat(e *wire.Encoder, i int, k *wire.Key, v float64, bits int) int {
	return compatwire.QuotedFloat(e, i, k, v, bits)
}

// PointedFloat writes a float as go-codec does.
func PointedFloat(e *wire.Encoder, i int, k *wire.Key, v float64, bits int) int {
	return compatwire.PointedFloat(e, i, k, v, bits)
}

// DecodeHeld reads into an interface as go-codec does, which keeps its dynamic type.
func DecodeHeld(d *wire.Decoder, i int, p *any) int { return compatwire.DecodeHeld(d, i, p) }

// NumberText reads a json.Number from a number or from any string.
func NumberText(d *wire.Decoder, i int, p *json.Number) int { return compatwire.NumberText(d, i, p) }
