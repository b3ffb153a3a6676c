package stress

import (
	"io"
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/fixed"
	packformat "github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/features"
	"github.com/kiln/kiln/internal/test/fixture/layouts"
	"github.com/kiln/kiln/internal/test/fixture/markup"
	"github.com/kiln/kiln/internal/test/fixture/packed"
	"github.com/kiln/kiln/internal/test/fixture/rows"
	"github.com/kiln/kiln/internal/test/fixture/runs"
	"github.com/kiln/kiln/internal/test/rounds"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
	"github.com/kiln/kiln/xml"
)

// options is what the Options of all formats share.
type options interface {
	Marshal(v any) ([]byte, error)
	Append(dst []byte, v any) ([]byte, error)
	Unmarshal(data []byte, v any) error
}

// A format is one of the eight with its options, and the fixtures that have generated code for it.
type format struct {
	options
	name           string
	types, dynamic []reflect.Type
	engineTags     string             // the default ones
	packed         *packformat.Format // nil but for the four self-describing binary formats
}

var (
	commonTypes   = slices.Concat(fixture.Types, features.Types, runs.Types)
	packedTypes   = slices.Concat(commonTypes, packed.Lossless, packed.Others)
	commonDynamic = slices.Concat(fixture.Dynamic, features.Dynamic)

	inJSON        = format{json.Options{}, "json", commonTypes, commonDynamic, "json", nil}
	inMessagePack = format{msgpack.Options{}, "msgpack", packedTypes, commonDynamic, "msgpack,msg,codec,json", packformat.MessagePack}
	inCBOR        = format{cbor.Options{}, "cbor", packedTypes, commonDynamic, "cbor,codec,json", packformat.CBOR}
	inBinc        = format{binc.Options{}, "binc", packedTypes, commonDynamic, "binc,codec,json", packformat.Binc}
	inSimple      = format{simple.Options{}, "simple", packedTypes, commonDynamic, "simple,codec,json", packformat.Simple}
	inCSV         = format{csv.Options{AllowMissingColumns: true}, "csv", tablesOf(slices.Concat(rows.Lossless, rows.Others)), nil, "csv,json", nil}
	inXML         = format{xml.Options{}, "xml", markup.Types, markup.Held, "none,xml", nil}
	inFixed       = format{fixed.Options{}, "fixed", slices.Concat(layouts.Plain, layouts.Tagged), nil, "fixed", nil}

	binaryFormats  = []format{inMessagePack, inCBOR, inBinc, inSimple}
	selfDescribing = append([]format{inJSON}, binaryFormats...)
	allFormats     = append([]format{inCSV, inXML, inFixed}, selfDescribing...)
)

func tablesOf(rowTypes []reflect.Type) (tables []reflect.Type) {
	for _, row := range rowTypes {
		tables = append(tables, reflect.SliceOf(row))
	}
	return tables
}

// settings are options by name. A format ignores those that it lacks.
type settings map[string]any

func (f format) with(s settings) format {
	o := reflect.New(reflect.TypeOf(f.options)).Elem()
	o.Set(reflect.ValueOf(f.options))
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if field := o.FieldByName(name); field.IsValid() {
			field.Set(reflect.ValueOf(s[name]))
			f.name += "+" + name
		} else if !slices.ContainsFunc(allFormats, func(other format) bool { return reflect.ValueOf(other.options).FieldByName(name).IsValid() }) {
			panic("no format has the option " + name)
		}
	}
	f.options = o.Interface().(options)
	return f
}

func (f format) onEngine() format {
	engine := f.with(settings{"Dialect": kiln.Dialect{Tags: f.engineTags + ",unused"}})
	engine.name = f.name + "+engine"
	return engine
}

// onBothPaths returns each format on generated code and on the engine.
func onBothPaths(formats ...format) (both []format) {
	for _, f := range formats {
		both = append(both, f, f.onEngine())
	}
	return both
}

// thinning is the share of the cases that run, as one in so many.
func thinning() int {
	if testing.Short() {
		return 16
	}
	return 1
}

// takesTurn reports whether a format runs case n. The binary formats share
// their code, so they share out the cases that they have in common, unless -effort is raised.
func (f format) takesTurn(n int, inCommon bool) bool {
	if f.packed == nil || !inCommon || rounds.Of(1) > 1 {
		return n%thinning() == 0
	}
	return n%(len(binaryFormats)*thinning()) == 0
}

type decoder interface{ Decode(v any) error }

// newDecoder needs reflection because each format's method returns a type of its own.
func (f format) newDecoder(r io.Reader) decoder {
	return reflect.ValueOf(f.options).MethodByName("NewDecoder").Call([]reflect.Value{reflect.ValueOf(r)})[0].Interface().(decoder)
}

func (f format) marshal(tb testing.TB, v any) []byte {
	tb.Helper()
	data, err := f.Marshal(v)
	if err != nil {
		tb.Fatalf("%s: Marshal of %T: %v", f.name, v, err)
	}
	return data
}

// A codec is what the Codecs of all formats share.
type codec[T any] interface {
	Append(dst []byte, v *T) ([]byte, error)
	Unmarshal(data []byte, v *T) error
	Generated() bool
}

func codecFor[T any](f format) codec[T] {
	switch o := f.options.(type) {
	case json.Options:
		return json.For[T](o)
	case msgpack.Options:
		return msgpack.For[T](o)
	case cbor.Options:
		return cbor.For[T](o)
	case binc.Options:
		return binc.For[T](o)
	case simple.Options:
		return simple.For[T](o)
	case csv.Options:
		return csv.For[T](o)
	case xml.Options:
		return xml.For[T](o)
	}
	return fixed.For[T](f.options.(fixed.Options))
}

// typed gives a Codec the methods of options, for pointers to T alone.
type typed[T any] struct{ codec codec[T] }

func (c typed[T]) Marshal(v any) ([]byte, error)            { return c.codec.Append(nil, v.(*T)) }
func (c typed[T]) Append(dst []byte, v any) ([]byte, error) { return c.codec.Append(dst, v.(*T)) }
func (c typed[T]) Unmarshal(data []byte, v any) error       { return c.codec.Unmarshal(data, v.(*T)) }

// throughCodec returns a format whose only type is T, and which enters by For.
func throughCodec[T any](f format) format {
	f.options, f.types, f.name = typed[T]{codecFor[T](f)}, []reflect.Type{reflect.TypeFor[T]()}, f.name+"+For"
	return f
}

func codecs() []format {
	all := []format{throughCodec[[]rows.Scalars](inCSV), throughCodec[markup.Scalars](inXML), throughCodec[layouts.Frame](inFixed)}
	for _, f := range selfDescribing {
		all = append(all, throughCodec[fixture.Record](f), throughCodec[fixture.Order](f), throughCodec[fixture.Scalars](f))
	}
	for _, f := range binaryFormats {
		all = append(all, throughCodec[packed.LongRow](f))
	}
	return all
}

func TestTheTwoPathsAreDistinct(t *testing.T) {
	for _, f := range selfDescribing {
		expectTwoPaths[fixture.Order](t, f)
	}
	expectTwoPaths[rows.Sale](t, inCSV)
	expectTwoPaths[markup.Feed](t, inXML)
	expectTwoPaths[layouts.Frame](t, inFixed)
}

func expectTwoPaths[T any](t *testing.T, f format) {
	if !codecFor[T](f).Generated() || codecFor[T](f.onEngine()).Generated() {
		t.Errorf("%s: the tests do not run both generated code and the engine", f.name)
	}
}
