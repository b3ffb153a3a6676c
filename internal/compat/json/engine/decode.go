package engine

import (
	"reflect"

	shared "github.com/kiln/kiln/internal/compat/engine"
	"github.com/kiln/kiln/internal/compat/json/compatwire"
	core "github.com/kiln/kiln/internal/core/engine"
	standard "github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

func compileDecoder(c *compiler, n *schema.Node) decoder {
	if !n.Rules.Foreign {
		return standard.CompileDecoder(c, n)
	}
	plain := foreignDecoder(c, n)
	if n.Kind == reflect.Map && n.Decode == schema.NoMethod && n.Rules.ReplacesMaps {
		plain = replacing(n, plain)
	}
	if n.Extensible && n.Builtin == schema.Ordinary {
		plain = extended(n, plain)
	}
	return shared.WithNullRule(c, n, plain)
}

func extended(n *schema.Node, plain decoder) decoder {
	t := core.TypeOf(n)
	return core.Reader(func(d *wire.Decoder, i int, p mem.Ptr) int {
		if wire.DecodingMode(d).Takes(t.Reflect) {
			return wire.DecodeByHook(d, i, wire.Extension, t.Pointer(p))
		}
		return plain.Read(d, i, p)
	})
}

var anySliceSlot arena.Slot

func foreignDecoder(c *compiler, n *schema.Node) decoder {
	switch {
	case n.Builtin == schema.Special:
		return core.ReadByPointer(n, func(d *wire.Decoder, i int, p any) int { return wire.DecodeByHook(d, i, wire.SpecialType, p) })
	case n.Builtin == schema.NumberText:
		return core.ReadAs(compatwire.NumberText)
	case n.Decode != schema.NoMethod || n.Builtin != schema.Ordinary:
	case isPlain[map[string]string](n) && n.Style == (schema.Style{}):
		return stringMap.Decoder
	case isPlain[[]any](n) && n.Style == (schema.Style{}):
		return core.ReadAs(func(d *wire.Decoder, i int, p *[]any) int {
			return wire.DecodeSlice(d, i, p, &anySliceSlot, compatwire.DecodeHeld)
		})
	case n.Kind == reflect.Interface && !core.IsUnion(n):
		return host.InterfaceDecoder(c, n)
	case n.Renewed != nil:
		return renewing(n, standard.CompileDecoder(c, n))
	case n.Style.Quoted && schema.IsScalar(n.Kind):
		return core.ReadByPointer(n, func(d *wire.Decoder, i int, p any) int { return d.Quoted(i, schema.NoMethod, p) })
	case n.WritesBytes() && n.Switches.Has(schema.BytesExtension):
		return core.ReadByValue(n, decodeExtendedBytes)
	case n.Kind == reflect.Array && !n.ReadsBytes():
		return arrayOverDecoder(c, n)
	case n.Kind == reflect.Map && n.Key != nil:
		return entriesDecoder(c, n, keyDecoder(c, n.Key))
	case n.Kind == reflect.Map && n.Rules.MergesEntries:
		return mergingDecoder(c, n)
	case n.Kind == reflect.Chan && n.Elem != nil:
		return core.ReadByValue(n, decodeChan)
	case schema.IsComplex(n.Kind) && !n.Unsupported():
		return core.ReadByValue(n, func(d *wire.Decoder, i int, v reflect.Value) int {
			f := real(v.Complex())
			i = d.Float64(i, &f)
			v.SetComplex(complex(f, 0))
			return i
		})
	}
	return standard.CompileDecoder(c, n)
}

// replacing reads into a new map, whatever the destination holds.
func replacing(n *schema.Node, plain decoder) decoder {
	return core.ReadByValue(n, func(d *wire.Decoder, i int, v reflect.Value) int {
		v.SetZero()
		i = plain.ReadValue(d, i, v)
		if n.Style.EmptyIsNil && v.Len() == 0 {
			v.SetZero()
		}
		return i
	})
}

// renewing gives a struct's embedded pointers new targets before it is decoded.
func renewing(n *schema.Node, plain decoder) decoder {
	return core.ReadByValue(n, func(d *wire.Decoder, i int, v reflect.Value) int {
		for _, step := range n.Renewed {
			if field := v.Field(step.Index); field.CanSet() && !d.IsNull(i) {
				target := field.Type().Elem()
				field.Set(reflect.New(target))
				if !wire.Decoding(d).Charge(int(target.Size())) {
					i = wire.Decoding(d).OutOfMemory(i)
				}
			}
		}
		return plain.ReadValue(d, i, v)
	})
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

func arrayOverDecoder(c *compiler, n *schema.Node) decoder {
	t, elem := core.TypeOf(n.Elem), c.DecoderOf(n.Elem)
	return core.Reader(func(d *wire.Decoder, i int, array mem.Ptr) int {
		return wire.DecodeElements(d, i, n.Len, func(i, index int, fresh bool) int {
			element := array.Index(index, t.Size)
			if fresh {
				t.Zero(element)
			}
			return elem.Read(d, i, element)
		})
	})
}

// keyDecoder also takes a bool or, for an interface, a number out of its quotes.
func keyDecoder(c *compiler, n *schema.Node) decodeValue {
	plain, takesAnything := c.DecoderOf(n), schema.ReflectType(n.Type) == reflect.TypeFor[any]()
	return func(d *wire.Decoder, i int, v reflect.Value) int {
		if takesAnything {
			if key, end := compatwire.UntypedKey(d, i); key != nil {
				v.Set(reflect.ValueOf(key))
				return end
			}
		} else if value, end, ok := compatwire.QuotedBool(d, i); ok && n.Kind == reflect.Bool && n.Decode == schema.NoMethod {
			v.SetBool(value)
			return end
		}
		if !wire.IsString(d, i) && !n.Rules.BareKeys {
			return wire.Decoding(d).Malformed()
		}
		return plain.ReadValue(d, i, v)
	}
}

// mergingDecoder reads a map with string keys as wire.DecodeMergingMap does.
func mergingDecoder(c *compiler, n *schema.Node) decoder {
	fresh := standard.CompileDecoder(c, n)
	if schema.ReflectType(n.Type) == reflect.TypeFor[map[string]any]() {
		fresh = anyMap.Decoder
	}
	merging := entriesDecoder(c, n, func(d *wire.Decoder, i int, key reflect.Value) int {
		return wire.KeyText(d, i, mem.As[string](mem.Of(key)))
	})
	return core.ReadByValue(n, func(d *wire.Decoder, i int, v reflect.Value) int {
		if v.Len() == 0 {
			return fresh.ReadValue(d, i, v)
		}
		return merging.ReadValue(d, i, v)
	})
}

// entriesDecoder reads a map whose keys are read as any value is.
func entriesDecoder(c *compiler, n *schema.Node, decodeKey decodeValue) decoder {
	m, elem := core.MapOf(n), c.DecoderOf(n.Elem)
	return core.ReadByValue(n, func(d *wire.Decoder, i int, v reflect.Value) int {
		state, merges := wire.Decoding(d), v.Len() > 0 && wire.DecodingMode(d).Rules.MergesEntries
		i, opened := wire.OpenMap(d, i, v.IsNil(), m.EntrySize)
		if opened != wire.Other && v.IsNil() {
			v.Set(reflect.MakeMap(m.Reflect))
		}
		if opened != wire.Filled {
			return i
		}
		count := 0
		m.Fill(&state.Arena, v, func(key, value reflect.Value) (store, more bool) {
			if !state.ChargeEntry(count, m.EntrySize) {
				i = state.OutOfMemory(i)
				return false, false
			}
			count++
			at, faults := i, state.Faults()
			i = wire.Colon(d, decodeKey(d, i, key))
			fits := state.Faults() == faults && compatwire.Hashable(d, at, key)
			if fits && merges && !d.IsNull(i) {
				core.Merge(v, key, value)
			}
			i = elem.ReadValue(d, i, value)
			store = fits && !state.Stopped
			i, more = wire.NextMember(d, i)
			return store, more
		})
		return i
	})
}

// decodeChan reads a slice, and sends its elements.
func decodeChan(d *wire.Decoder, i int, v reflect.Value) int {
	if v.Type().ChanDir()&reflect.SendDir == 0 {
		return d.Mismatch(i)
	}
	items := reflect.New(reflect.SliceOf(v.Type().Elem()))
	i = wire.DecodeDynamic(d, i, items.Interface())
	if !wire.Decoding(d).Stopped {
		shared.Send(v, items.Elem())
	}
	return i
}
