package wire

// Any writes what an interface holds.
func (e *Encoder) Any(i int, k *Key, v any) int {
	switch v := v.(type) {
	case nil:
		return e.Null(i, k)
	case string:
		return e.String(i, k, v)
	case float64:
		return e.Float64(i, k, v)
	case bool:
		return e.Bool(i, k, v)
	case int:
		return e.Int(i, k, int64(v))
	case int64:
		return e.Int(i, k, v)
	case map[string]any:
		return EncodeStringMap(e, i, k, v, &anyMapSlot, encodeAnyAt)
	case []any:
		return encodeSlice(e, i, k, v, (*Encoder).Any)
	}
	return EncodeDynamic(e, i, k, v)
}

func encodeAnyAt(e *Encoder, i int, k *Key, p *any) int { return e.Any(i, k, *p) }

// EncodeDynamic writes v, which is not nil, without the shortcuts of Any.
func EncodeDynamic(e *Encoder, i int, k *Key, v any) int {
	if e.call.Hop(1) {
		return TooDeep(e, i, k)
	}
	i = e.engine.EncodeDynamic(e, i, k, v)
	e.call.Hop(-1)
	return i
}
