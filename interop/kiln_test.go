package interop

import (
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
)

// A route is one of the two ways in which Kiln serves a type.
type route struct {
	name    string
	dialect kiln.Dialect
}

// No code is generated for the second dialect, so the engine serves every type in a value.
var routes = []route{{"generated", kiln.Dialect{}}, {"engine", kiln.Dialect{Naming: kiln.SnakeCase}}}

// A library writes and reads one format.
type library interface {
	Marshal(v any) ([]byte, error)
	Unmarshal(data []byte, v any) error
}

// on returns Kiln's options for any format, set to take the route.
func on(r route, options library) library {
	switch o := options.(type) {
	case msgpack.Options:
		o.Dialect = r.dialect
		return o
	case cbor.Options:
		o.Dialect = r.dialect
		return o
	case binc.Options:
		o.Dialect = r.dialect
		return o
	case simple.Options:
		o.Dialect = r.dialect
		return o
	}
	panic("not the options of a binary format")
}

func generatedFormats[T any](r route) map[string]bool {
	return map[string]bool{
		"msgpack": msgpack.For[T](msgpack.Options{Dialect: r.dialect}).Generated(),
		"cbor":    cbor.For[T](cbor.Options{Dialect: r.dialect}).Generated(),
		"binc":    binc.For[T](binc.Options{Dialect: r.dialect}).Generated(),
		"simple":  simple.For[T](simple.Options{Dialect: r.dialect}).Generated(),
	}
}

func TestRoutesAreWhatTheyClaim(t *testing.T) {
	for _, f := range append([]family{extensionFamily}, families...) {
		for _, r := range routes {
			for format, generated := range f.generated(r) {
				if generated != (r.name == "generated") {
					t.Errorf("%s in %s on the %s route: Generated() = %t", f.name, format, r.name, generated)
				}
			}
		}
	}
}
