package engine

import (
	"encoding/json"
	"reflect"

	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/model/schema"
)

// compileForeignDecoder compiles a node of another library's layer. Where it has a rule for null, that never comes here.
func compileForeignDecoder(c *compiler, n *schema.Node) decodeFunc {
	plain := foreignDecoder(c, n)
	if plain == nil {
		plain = standardDecoder(c, n)
	}
	if n.Kind == reflect.Map && n.Decode == schema.NoMethod && n.Rules.ReplacesMaps {
		plain = replacing(plain, n.Style.EmptyIsNil)
	}
	if !n.Extensible || n.Builtin != schema.Ordinary {
		return plain
	}
	return func(d *wire.Decoder, i int, v reflect.Value) int {
		if wire.DecodingMode(d).Takes(v.Type()) {
			return wire.DecodeByHook(d, i, wire.Extension, v.Addr().Interface())
		}
		return plain(d, i, v)
	}
}

// foreignDecoder returns nil for a node that is read as in the standard layer.
func foreignDecoder(c *compiler, n *schema.Node) decodeFunc {
	switch {
	case n.Builtin == schema.Special:
		return core.ByPointer(func(d *wire.Decoder, i int, p any) int { return wire.DecodeByHook(d, i, wire.SpecialType, p) })
	case n.Builtin == schema.NumberText:
		return core.ByPointer(func(d *wire.Decoder, i int, p any) int { return d.NumberText(i, p.(*json.Number)) })
	case n.Decode != schema.NoMethod || n.Builtin != schema.Ordinary:
	case codecCode(n).Decode != nil:
		return core.ByPointer(codecCode(n).Decode)
	case n.Style.Quoted && schema.IsScalar(n.Kind):
		return core.ByPointer(func(d *wire.Decoder, i int, p any) int { return d.Quoted(i, schema.NoMethod, p) })
	case n.WritesBytes() && n.Switches.Has(schema.BytesExtension):
		return decodeExtendedBytes
	case n.Kind == reflect.Array && !n.ReadsBytes():
		return arrayOverDecoder(c.DecoderOf(n.Elem))
	case n.Kind == reflect.Map && n.Key != nil:
		return entriesDecoder(c, n, keyDecoder(c, n.Key))
	case n.Kind == reflect.Map && n.Rules.MergesEntries:
		return mergingDecoder(c, n)
	case n.Kind == reflect.Chan && n.Elem != nil:
		return decodeChan
	case schema.IsComplex(n.Kind) && !n.Unsupported():
		return func(d *wire.Decoder, i int, v reflect.Value) int {
			f := real(v.Complex())
			i = d.Float64(i, &f)
			v.SetComplex(complex(f, 0))
			return i
		}
	}
	return nil
}

func replacing(decode decodeFunc, emptyIsNil bool) decodeFunc {
	return func(d *wire.Decoder, i int, v reflect.Value) int {
		v.SetZero()
		i = decode(d, i, v)
		if emptyIsNil && v.Len() == 0 {
			v.SetZero()
		}
		return i
	}
}

// renewing gives a struct's embedded pointers new targets before it is decoded.
func renewing(decode decodeFunc, pointers []schema.Step) decodeFunc {
	return func(d *wire.Decoder, i int, v reflect.Value) int {
		for _, step := range pointers {
			if field := v.Field(step.Index); field.CanSet() && !d.IsNull(i) {
				target := field.Type().Elem()
				field.Set(reflect.New(target))
				if !wire.Decoding(d).Charge(int(target.Size())) {
					i = wire.Decoding(d).OutOfMemory(i)
				}
			}
		}
		return decode(d, i, v)
	}
}

func decodeExtendedBytes(d *wire.Decoder, i int, v reflect.Value) int {
	b := v.Bytes()
	i = wire.DecodeByHook(d, i, wire.BytesExtension, &b)
	if v.Kind() == reflect.Array {
		copy(v.Bytes(), b)
	} else {
		v.SetBytes(b)
	}
	return i
}

func arrayOverDecoder(elem *decodeFunc) decodeFunc {
	return func(d *wire.Decoder, i int, v reflect.Value) int {
		return wire.DecodeElements(d, i, v.Len(), func(i, n int, fresh bool) int {
			if fresh {
				v.Index(n).SetZero()
			}
			return (*elem)(d, i, v.Index(n))
		})
	}
}

// keyDecoder also takes a bool or, for an interface, a number out of its quotes.
func keyDecoder(c *compiler, n *schema.Node) decodeFunc {
	plain, takesAnything := c.DecoderOf(n), schema.ReflectType(n.Type) == reflect.TypeFor[any]()
	return func(d *wire.Decoder, i int, v reflect.Value) int {
		if takesAnything {
			if key, end := wire.UntypedKey(d, i); key != nil {
				v.Set(reflect.ValueOf(key))
				return end
			}
		} else if value, end, ok := wire.QuotedBool(d, i); ok && n.Kind == reflect.Bool && n.Decode == schema.NoMethod {
			v.SetBool(value)
			return end
		}
		if !wire.IsString(d, i) && !n.Rules.BareKeys {
			return wire.Decoding(d).Malformed()
		}
		return (*plain)(d, i, v)
	}
}

// mergingDecoder reads a map with string keys as wire.DecodeMergingMap does.
func mergingDecoder(c *compiler, n *schema.Node) decodeFunc {
	fresh := newMapDecoder(c, n).decode
	if isUntyped(n) {
		var slot arena.Slot
		fresh = core.ByPointer(func(d *wire.Decoder, i int, p any) int {
			return wire.DecodeStringMap(d, i, p.(*map[string]any), &slot, (*wire.Decoder).Held)
		})
	}
	merging := entriesDecoder(c, n, func(d *wire.Decoder, i int, v reflect.Value) int {
		var key string
		i = wire.KeyText(d, i, &key)
		v.SetString(key)
		return i
	})
	return func(d *wire.Decoder, i int, v reflect.Value) int {
		if v.Len() == 0 {
			return fresh(d, i, v)
		}
		return merging(d, i, v)
	}
}

// entriesDecoder reads a map whose keys are read as any value is.
func entriesDecoder(c *compiler, n *schema.Node, decodeKey decodeFunc) decodeFunc {
	t, elem := schema.ReflectType(n.Type), c.DecoderOf(n.Elem)
	reusable := !n.Elem.HoldsUnmarshaler() && (n.Key == nil || !n.Key.HoldsUnmarshaler())
	return func(d *wire.Decoder, i int, v reflect.Value) int {
		state, merges := wire.Decoding(d), v.Len() > 0 && wire.DecodingMode(d).Rules.MergesEntries
		i, opened := wire.OpenMap(d, i, v.IsNil(), int(t.Key().Size()+t.Elem().Size()))
		if opened != wire.Other && v.IsNil() {
			v.Set(reflect.MakeMap(t))
		}
		var key, value reflect.Value
		for count, more := 0, opened == wire.Filled; more; i, more = wire.NextMember(d, i) {
			if !state.ChargeEntry(count, int(t.Key().Size()+t.Elem().Size())) {
				return state.OutOfMemory(i)
			}
			count++
			if !key.IsValid() || !reusable {
				key, value = reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
			}
			key.SetZero()
			value.SetZero()
			at, faults := i, state.Faults()
			i = wire.Colon(d, decodeKey(d, i, key))
			fits := state.Faults() == faults && wire.Hashable(d, at, key)
			if fits && merges && !d.IsNull(i) {
				if old := v.MapIndex(key); old.IsValid() {
					value.Set(old)
				}
			}
			i = (*elem)(d, i, value)
			if fits && !state.Stopped {
				v.SetMapIndex(key, value)
			}
		}
		return i
	}
}

// decodeChan reads a slice, and sends its elements.
func decodeChan(d *wire.Decoder, i int, v reflect.Value) int {
	if v.Type().ChanDir()&reflect.SendDir == 0 {
		return d.Mismatch(i)
	}
	items := reflect.New(reflect.SliceOf(v.Type().Elem()))
	i = wire.DecodeDynamic(d, i, items.Interface())
	if wire.Decoding(d).Stopped {
		return i
	}
	core.Send(v, items.Elem())
	return i
}
