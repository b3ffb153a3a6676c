package engine

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file compiles structs for go-codec's dialect.

type missingFielder interface {
	CodecMissingField(field []byte, value any) bool
	CodecMissingFields() map[string]any
}

// hasOwnMembers reports whether a struct has keys that wire.Keys cannot hold.
func hasOwnMembers(n *schema.Node) bool {
	return n.Extra != schema.MethodPair{} || n.KeyKind == reflect.Uint64 || n.KeyKind == reflect.Float64
}

func codecStructEncoder(c *compiler, n *schema.Node) encodeFunc {
	asArray := newStructEncoder(c, n)
	var asMap encodeFunc
	if hasOwnMembers(n) {
		members := &memberEncoder{n, slices.Clone(asArray.fields)}
		asMap = c.ThroughPointer(n, members.encode)
	} else if n.Switches.Has(schema.Sorted) {
		asMap = newStructEncoder(c, n.SortedByKey()).encode
	} else {
		asMap = newStructEncoder(c, n).encode
	}
	for index := range asArray.fields {
		if f := &asArray.fields[index]; f.Omit != nil && !schema.IsScalar(n.Fields[index].Node.Kind) {
			f.Encode = nullIfEmpty(f.Omit, f.Encode)
		}
	}
	return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		if wire.WritesArray(e, asArray.keys) {
			return asArray.encode(e, i, k, v)
		}
		return asMap(e, i, k, v)
	}
}

// nullIfEmpty keeps the place in an array of a field that a map would leave out.
func nullIfEmpty(isEmpty func(reflect.Value) bool, encode *encodeFunc) *encodeFunc {
	return new(func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		if isEmpty(v) {
			return e.Null(i, k)
		}
		return (*encode)(e, i, k, v)
	})
}

// A memberEncoder writes a struct as a map, key by key.
type memberEncoder struct {
	node   *schema.Node
	fields []core.FieldEncoder[wire.Encoder, wire.Key]
}

// A member is a field and its encoder, or else an entry of CodecMissingFields.
type member struct {
	key    string
	field  reflect.Value
	encode *encodeFunc
	extra  any
}

func (s *memberEncoder) members(pointer any) []member {
	v, members := reflect.ValueOf(pointer).Elem(), make([]member, 0, len(s.fields))
	for n, f := range s.fields {
		switch field, key := core.FieldOf(v, f.Embedded, f.Index), s.node.Fields[n].Key; {
		case f.Omit != nil && (!field.IsValid() || f.Omit(field)):
		case field.IsValid():
			members = append(members, member{key: key, field: field, encode: f.Encode})
		default:
			members = append(members, member{key: key})
		}
	}
	if s.node.Extra.Encode != schema.NoMethod {
		for key, extra := range pointer.(missingFielder).CodecMissingFields() {
			if key != "" && !s.node.Rules.OmitsExtra(s.node, extra) {
				members = append(members, member{key: key, extra: extra})
			}
		}
	}
	if s.node.Switches.Has(schema.Sorted) {
		slices.SortStableFunc(members, func(a, b member) int { return strings.Compare(a.key, b.key) })
	}
	return members
}

func (s *memberEncoder) encode(e *wire.Encoder, i int, k *wire.Key, pointer any) int {
	members := s.members(pointer)
	i, ok := wire.BeginMap(e, i, k, len(members), false)
	if !ok {
		return i
	}
	for _, m := range members {
		i = s.key(e, i, m.key)
		if m.encode != nil {
			i = (*m.encode)(e, i, &noKey, m.field)
		} else {
			i = hooksOf(e).Direct(e, i, &noKey, m.extra)
		}
	}
	return e.End(i)
}

func (s *memberEncoder) key(e *wire.Encoder, i int, key string) int {
	switch s.node.KeyKind {
	case reflect.Int64:
		if n, err := strconv.ParseInt(key, 10, 64); err == nil {
			return e.Int(i, &noKey, n)
		}
	case reflect.Uint64:
		if n, err := strconv.ParseUint(key, 10, 64); err == nil {
			return e.Uint(i, &noKey, n)
		}
	case reflect.Float64:
		if n, err := strconv.ParseFloat(key, 64); err == nil {
			return e.Float64(i, &noKey, n)
		}
	default:
		return e.String(i, &noKey, key)
	}
	t := schema.ReflectType(s.node.Type)
	return refuse(e, i, &noKey, t, "the keys of %v must be of kind %v, which %q is not", t, s.node.KeyKind, key)
}

// A memberDecoder reads what a memberEncoder writes.
type memberDecoder struct {
	node    *schema.Node
	fields  map[string]core.FieldDecoder[wire.Decoder]
	asArray decodeFunc
}

func newMemberDecoder(c *compiler, n *schema.Node) *memberDecoder {
	s := &memberDecoder{n, map[string]core.FieldDecoder[wire.Decoder]{}, structDecoder(c, n)}
	for f := range n.Members() {
		key := f.Key
		if number, err := strconv.ParseFloat(key, 64); err == nil && n.KeyKind == reflect.Float64 {
			key = floatKey(number)
		}
		s.fields[key] = c.FieldDecoder(f, c.DecoderOf(f.Node))
	}
	return s
}

func floatKey(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

func (s *memberDecoder) decode(d *wire.Decoder, i int, v reflect.Value) int {
	if !wire.IsMap(d, i) {
		return s.asArray(d, i, v)
	}
	state := wire.Decoding(d)
	i, left := wire.Open(d, i, format.Map)
	for more := left >= wire.Indefinite; more; {
		if i, more = wire.Next(d, i, &left); !more {
			break
		}
		at, faults := i, state.Faults()
		key, value := s.key(d, at)
		taken := false
		switch f, known := s.fields[key]; {
		case state.Stopped || state.Faults() > faults:
			i, taken = wire.Skip(d, value), true
		case known:
			i, taken = (*f.Decode)(d, value, v.Field(f.Index)), true
		case s.node.Extra.Decode != schema.NoMethod:
			var extra any
			i = d.Any(value, &extra)
			state.NameType(value, &extra)
			taken = state.Stopped || v.Addr().Interface().(missingFielder).CodecMissingField([]byte(key), extra)
		default:
			i = wire.Skip(d, value)
		}
		if !taken {
			state.NoteUnknown(at, value, []byte(key))
		}
	}
	return i
}

func (s *memberDecoder) key(d *wire.Decoder, i int) (key string, next int) {
	switch s.node.KeyKind {
	case reflect.Int64:
		var n int64
		i = d.Int64(i, &n)
		return strconv.FormatInt(n, 10), i
	case reflect.Uint64:
		var n uint64
		i = d.Uint64(i, &n)
		return strconv.FormatUint(n, 10), i
	case reflect.Float64:
		var n float64
		i = d.Float64(i, &n)
		return floatKey(n), i
	}
	i = d.String(i, &key)
	return key, i
}
