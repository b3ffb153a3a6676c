package wire

import (
	"encoding/json"

	"github.com/kiln/kiln/internal/json/syntax"
	"github.com/kiln/kiln/internal/limit"
	"github.com/kiln/kiln/internal/transcode"
)

// This file serves the types that have no form but their JSON.

func (e *Encoder) convertJSON(i int, pointer any) (end int, err error) {
	text, err := pointer.(json.Marshaler).MarshalJSON()
	if err != nil {
		return i, err
	}
	if !syntax.Valid(text, e.call.Limit-e.call.Floor) {
		if malformed := syntax.Check(text, 0, limit.MostDepth); malformed != nil {
			return i, malformed
		}
		return TooDeep(e, i, &noKey), nil
	}
	converted, refusal := transcode.Append(e.scratch[0][:0], text, 0, nil, transcode.Options{From: transcode.JSON, To: e.format})
	if refusal != nil {
		return i, refusal.Err
	}
	e.scratch[0] = converted
	return e.raw(i, converted), nil
}

const (
	// asMarshalled are the losses that give what json.Marshal writes for the same Go value.
	asMarshalled = transcode.BytesAsText | transcode.TimeAsText | transcode.KeyAsText | transcode.UndefinedAsNull
	// mostBignum is about 100,000 digits. Printing more would take too long.
	mostBignum = 41 << 10
)

func (d *Decoder) convertJSON(i int, pointer any) int {
	end := d.skip(i)
	if d.call.Stopped {
		return end
	}
	options := transcode.Options{
		From: d.format, To: transcode.JSON,
		Allowed: asMarshalled, MaxOutput: d.call.Options.MaxMemory, MaxBignum: mostBignum,
	}
	// The text is new memory, since methods keep their argument more often than they should.
	text, refusal := transcode.Append(nil, d.buf, i, d.symbols, options)
	switch {
	case !d.call.Charge(len(text)): // which also fails for text that was cut short by MaxOutput
		return d.call.OutOfMemory(i)
	case refusal != nil:
		d.call.Refuse(i, refusal.Err)
		return end
	}
	return d.call.UserFailed(i, end, pointer.(json.Unmarshaler).UnmarshalJSON(text))
}
