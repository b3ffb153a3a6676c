package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/transcode"
	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/internal/kernel/loan"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file writes and reads types as the value that their JSON holds.

var errTooDeep = errors.New("its output is nested deeper than Limits.MaxDepth allows")

// JSON writes a field that has format=json. pointer is its address.
func (e *Encoder) JSON(i int, k *Key, pointer any) int {
	if e.call.Err != nil {
		return i
	}
	i = e.key(e.call.SendIfDue(i), k)
	end, err := e.invoke(i, e.formsOf(pointer), schema.MarshalJSON, pointer)
	if err != nil {
		return e.methodFailed(i, schema.MarshalJSON, pointer, err)
	}
	return end
}

// JSON reads a field that has format=json. JSON has no bytes, so those are read as if the field had no tag.
func (d *Decoder) JSON(i int, pointer any) int {
	if h, _ := d.head(i); h.Kind == format.Bytes {
		return d.Reflect(i, pointer)
	}
	return d.invoke(i, d.formsOf(pointer), schema.UnmarshalJSON, pointer)
}

func marshalJSON(method schema.Method, pointer any) ([]byte, error) {
	if number, ok := pointer.(*json.Number); ok {
		text := []byte(cmp.Or(*number, "0"))
		if !syntax.IsNumber(text) {
			return nil, fmt.Errorf("%s is no number", excerpt.Quote(text))
		}
		return text, nil
	}
	if method == schema.MarshalJSONTo {
		return json.Marshal(pointer) // which alone can make the encoder that the method expects
	}
	return pointer.(json.Marshaler).MarshalJSON()
}

func unmarshalJSON(method schema.Method, text []byte, pointer any) error {
	if number, ok := pointer.(*json.Number); ok {
		*number = json.Number(bytes.Trim(text, `"`))
		return nil
	}
	if raw, ok := pointer.(*json.RawMessage); ok { // whose method writes over what it holds
		*raw = loan.Writable(*raw)
	}
	if method == schema.UnmarshalJSONFrom {
		return json.Unmarshal(text, pointer)
	}
	return pointer.(json.Unmarshaler).UnmarshalJSON(text)
}

// convertedJSON returns, in a format, the value that a type's JSON holds.
func convertedJSON(f *format.Format, method schema.Method, pointer any) ([]byte, error) {
	text, err := marshalJSON(method, pointer)
	if err != nil {
		return nil, err
	}
	converted, err := fromJSON(f, text)
	if err != nil {
		return nil, err
	}
	if numbers := numbersIn(text); slices.ContainsFunc(numbers, mayBeRespelt) {
		err = checkNumbers(f, method, pointer, numbers, converted)
	}
	return converted, err
}

func fromJSON(f *format.Format, text []byte) ([]byte, error) {
	if malformed := syntax.Check(text, 0, limit.MaxDepth); malformed != nil {
		return nil, malformed
	}
	converted, refusal := transcode.Append(nil, text, 0, nil, transcode.Options{From: transcode.JSON, To: f})
	if refusal != nil {
		return nil, fmt.Errorf("%w; have the method write it as a string", refusal.Err)
	}
	return converted, nil
}

// numbersIn returns the number literals of well-formed JSON.
func numbersIn(text []byte) (numbers [][]byte) {
	for i := 0; i < len(text); {
		switch start := i; {
		case text[i] == '"':
			i = syntax.SkipValue(text, i, 0)
		case text[i] == '-' || syntax.IsDigit(text[i]):
			i = syntax.SkipNumber(text, i)
			numbers = append(numbers, text[start:i])
		default:
			i++
		}
	}
	return numbers
}

func mayBeRespelt(number []byte) bool {
	_, err := strconv.ParseInt(string(number), 10, 64)
	return err != nil
}

// checkNumbers makes sure that a type reads its converted JSON as the value that it wrote. A binary
// format keeps a number's value but not its spelling, so 12.50 comes back as 12.5.
func checkNumbers(f *format.Format, writer schema.Method, pointer any, numbers [][]byte, converted []byte) error {
	back, _ := transcode.Append(nil, converted, 0, nil, transcode.Options{From: f, To: transcode.JSON})
	reader := schema.UnmarshalJSONFrom
	if writer == schema.MarshalJSON {
		reader = schema.UnmarshalJSON
		_, isNumber := pointer.(*json.Number)
		if _, reads := pointer.(json.Unmarshaler); !reads && !isNumber {
			return nil
		}
	}
	if slices.EqualFunc(numbers, numbersIn(back), bytes.Equal) {
		return nil
	}
	changed := fmt.Errorf("%s gives its numbers back as in %s, which it reads as another value; have it write them as strings", f.Name(), excerpt.Of(back))
	err := trying(func() error {
		read := newLike(pointer)
		if err := unmarshalJSON(reader, back, read); err != nil {
			return err
		}
		text, err := marshalJSON(writer, read)
		if err != nil {
			return err
		}
		if again, err := fromJSON(f, text); err != nil || !bytes.Equal(again, converted) {
			return changed
		}
		return nil
	})
	if err != nil {
		return changed
	}
	return nil
}

// asMarshalled are the losses that give what json.Marshal writes for the same Go value.
const asMarshalled = transcode.BytesAsText | transcode.TimeAsText | transcode.KeyAsText | transcode.UndefinedAsNull

// asJSON returns the value at i as JSON. The text is new memory, since methods keep their argument more often than they should.
func (d *Decoder) asJSON(i int) (text []byte, end int, ok bool) {
	h, content := d.head(i)
	if isExactNumber(&h) && h.Value != tagRational {
		return d.exactNumber(i)
	}
	end = d.skip(i)
	if d.call.Stopped {
		return nil, end, false
	}
	if h.Kind == format.Array || h.Kind == format.Map { // without its label, such as that of a set
		i = content
	}
	options := transcode.Options{From: d.format, To: transcode.JSON, Allowed: asMarshalled, MaxOutput: max(d.call.Arena.Budget, 1)}
	text, refusal := transcode.Append(nil, d.buf, i, d.symbols, options)
	switch {
	case !d.call.Charge(len(text)): // which also fails for text that was cut short by MaxOutput
		return nil, d.call.OutOfMemory(i), false
	case refusal != nil:
		d.call.Refuse(i, refusal.Err)
	}
	return text, end, refusal == nil
}

// Number writes a json.Number as a string, which keeps its every digit. A fallback passes it on as the number that it was.
func (e *Encoder) Number(i int, k *Key, n json.Number) int {
	if e.call.InFallback {
		return e.JSON(i, k, new(n))
	}
	return e.String(i, k, string(n))
}

// Number reads a json.Number from a string, or from a number of any kind.
func (d *Decoder) Number(i int, p *json.Number) int {
	switch h, _ := d.head(i); {
	case h.Kind == format.Float && (math.IsNaN(h.Float()) || math.IsInf(h.Float(), 0)):
		return d.Mismatch(i)
	case h.Kind == format.Uint || h.Kind == format.Negative || h.Kind == format.Float, isExactNumber(&h) && h.Value != tagRational:
		text, end, ok := d.asJSON(i)
		if ok {
			*p = json.Number(text)
		}
		return end
	}
	return d.String(i, (*string)(p))
}
