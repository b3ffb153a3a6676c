package packtest

import (
	"reflect"
	"slices"
	"testing"

	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/format/pack"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
)

// options has the fields of all four Options types. A format ignores those that it lacks.
type options = pack.Options

// A subject is a format with its options, on one of the two paths.
type subject struct {
	*format.Format
	options options
	engine  bool
}

var (
	inMessagePack = subject{Format: format.MessagePack}
	inCBOR        = subject{Format: format.CBOR}
	inBinc        = subject{Format: format.Binc}
	inSimple      = subject{Format: format.Simple}

	subjects = []subject{inMessagePack, inCBOR, inBinc, inSimple}
)

// perFormat has a text for MessagePack, CBOR, Binc and Simple, in that order.
type perFormat [format.Count]string

func (s subject) with(o options) subject {
	s.options = o
	return s
}

func (s subject) canonical() subject {
	s.options.Canonical, s.options.Indefinite = true, false
	return s
}

func (s subject) reflecting() subject {
	s.engine = true
	return s
}

type codec interface {
	Marshal(v any) ([]byte, error)
	Append(dst []byte, v any) ([]byte, error)
	Unmarshal(data []byte, v any) error
}

// codec returns the format's own Options. The engine is reached by a dialect
// that adds an unused tag key, for which no code is generated.
func (s subject) codec() codec {
	o := s.options
	if s.engine {
		o.Dialect.Tags = perFormat{"msgpack,msg", "cbor", "binc", "simple"}[s.ID] + ",codec,json,unused"
	}
	own := [...]codec{new(msgpack.Options), new(cbor.Options), new(binc.Options), new(simple.Options)}[s.ID]
	from, to := reflect.ValueOf(o), reflect.ValueOf(own).Elem()
	for i := range to.NumField() {
		if field := to.Type().Field(i); field.IsExported() {
			to.Field(i).Set(from.FieldByName(field.Name))
		}
	}
	return own
}

// raw returns a pointer to the format's RawMessage of data.
func (s subject) raw(data []byte) any {
	return [...]any{new(msgpack.RawMessage(data)), new(cbor.RawMessage(data)), new(binc.RawMessage(data)), new(simple.RawMessage(data))}[s.ID]
}

func forFormats(t *testing.T, test func(*testing.T, subject)) {
	for _, s := range subjects {
		t.Run(s.Name(), func(t *testing.T) { test(t, s) })
	}
}

func (s subject) onBothPaths(t *testing.T, test func(*testing.T, subject)) {
	t.Run("generated", func(t *testing.T) { test(t, s) })
	t.Run("engine", func(t *testing.T) { test(t, s.reflecting()) })
}

// everywhere runs a test on both paths of all four formats.
func everywhere(t *testing.T, test func(*testing.T, subject)) {
	forFormats(t, func(t *testing.T, s subject) { s.onBothPaths(t, test) })
}

// encoded stands in a message as it is.
type encoded []byte

// object builds a map from keys and values, in their order.
func (s subject) object(items ...any) encoded {
	return s.container(format.MapLead, len(items)/2, items)
}

func (s subject) array(items ...any) encoded { return s.container(format.ArrayLead, len(items), items) }

func (s subject) container(class format.Class, count int, items []any) encoded {
	b := s.AppendHead(nil, class, uint64(count))
	for _, item := range items {
		b = append(b, s.item(item)...)
	}
	return slices.Clip(b)
}

func (s subject) item(v any) encoded {
	if b, ok := v.(encoded); ok {
		return b
	}
	b, err := subject{Format: s.Format}.codec().Marshal(v)
	if err != nil {
		panic(err)
	}
	return b
}
