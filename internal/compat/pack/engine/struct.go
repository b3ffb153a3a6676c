package engine

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	shared "github.com/kiln/kiln/internal/compat/engine"
	"github.com/kiln/kiln/internal/compat/pack/codecwire"
	core "github.com/kiln/kiln/internal/core/engine"
	standard "github.com/kiln/kiln/internal/format/pack/engine"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

// hasOwnMembers reports whether a struct has keys that wire.Keys cannot hold.
func hasOwnMembers(n *schema.Node) bool {
	return n.Extra != schema.MethodPair{} || n.KeyKind == reflect.Uint64 || n.KeyKind == reflect.Float64
}

func structEncoder(c *compiler, n *schema.Node) encoder {
	encoderOf := func(f *schema.Field) *encoder { return c.EncoderOf(f.Node, true) }
	var asMap encoder
	switch {
	case hasOwnMembers(n):
		asMap = core.Writer((&memberEncoder{n, core.TypeOf(n), shared.FieldsOf(c, n)}).encode)
	case n.Switches.Has(schema.Sorted):
		asMap = standard.StructEncoder(c, n.SortedByKey(), encoderOf)
	default:
		asMap = standard.StructEncoder(c, n, encoderOf)
	}
	asArray := standard.StructEncoder(c, n, func(f *schema.Field) *encoder { return nullIfEmpty(f, encoderOf(f)) })
	keys := standard.KeysOf(n)
	return core.Writer(func(e *wire.Encoder, i int, k *wire.Key, p mem.Ptr) int {
		if wire.WritesArray(e, keys) {
			return asArray.Write(e, i, k, p)
		}
		return asMap.Write(e, i, k, p)
	})
}

// nullIfEmpty keeps the place in an array of a field that a map would leave out. A scalar keeps it by itself.
func nullIfEmpty(f *schema.Field, plain *encoder) *encoder {
	isEmpty := core.MemberOf(f).Omit
	if isEmpty == nil || schema.IsScalar(f.Node.Kind) {
		return plain
	}
	return new(core.Writer(func(e *wire.Encoder, i int, k *wire.Key, p mem.Ptr) int {
		if isEmpty(p) {
			return e.Null(i, k)
		}
		return plain.Write(e, i, k, p)
	}))
}

// A memberEncoder writes a struct as a map, key by key.
type memberEncoder struct {
	node   *schema.Node
	typ    *mem.Type
	fields []shared.Field[wire.Encoder, wire.Key]
}

// A member is a field and its encoder, or else an entry of CodecMissingFields.
type member struct {
	key     string
	field   mem.Ptr
	encoder *encoder
	extra   any
}

func (s *memberEncoder) members(p mem.Ptr) []member {
	members := make([]member, 0, len(s.fields))
	for n := range s.fields {
		f := &s.fields[n]
		if field, written := f.Find(p); written {
			members = append(members, member{key: f.Key, field: field, encoder: f.Encoder})
		}
	}
	for key, extra := range shared.MissingFields(s.node, s.typ.Pointer(p)) {
		members = append(members, member{key: key, extra: extra})
	}
	if s.node.Switches.Has(schema.Sorted) {
		slices.SortStableFunc(members, func(a, b member) int { return strings.Compare(a.key, b.key) })
	}
	return members
}

func (s *memberEncoder) encode(e *wire.Encoder, i int, k *wire.Key, p mem.Ptr) int {
	members := s.members(p)
	i, ok := wire.BeginMap(e, i, k, len(members), false)
	if !ok {
		return i
	}
	for _, m := range members {
		i = s.key(e, i, m.key)
		if m.field.IsNil() {
			i = codecwire.EncodeDirect(e, i, &noKey, m.extra)
		} else {
			i = m.encoder.Write(e, i, &noKey, m.field)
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
	asArray decoder
	typ     *mem.Type
}

func newMemberDecoder(c *compiler, n *schema.Node) *memberDecoder {
	s := &memberDecoder{n, map[string]core.FieldDecoder[wire.Decoder]{}, standard.StructDecoder(c, n), core.TypeOf(n)}
	rows := c.FieldDecoders(n, func(f *schema.Field) *decoder { return c.DecoderOf(f.Node) })
	for index, f := range slices.Collect(n.Members()) {
		key := f.Key
		if number, err := strconv.ParseFloat(key, 64); err == nil && n.KeyKind == reflect.Float64 {
			key = floatKey(number)
		}
		s.fields[key] = rows[index]
	}
	return s
}

func floatKey(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

func (s *memberDecoder) decode(d *wire.Decoder, i int, p mem.Ptr) int {
	if !wire.IsMap(d, i) {
		return s.asArray.Read(d, i, p)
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
			i, taken = f.Decoder.Read(d, value, p.Field(f.Offset)), true
		case s.node.Extra.Decode != schema.NoMethod:
			var extra any
			i = d.Any(value, &extra)
			state.NameType(value, &extra)
			taken = state.Stopped || s.typ.Pointer(p).(shared.MissingFielder).CodecMissingField([]byte(key), extra)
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
