//go:build go1.27 && goexperiment.jsonv2

package jsonv2

import (
	"fmt"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

// family is JSON's own, except for the nodes that are delegated, zeroed by null, or interfaces.
var family = func() *engine.Family {
	f := engine.NewFamily()
	f.Encoder, f.Decoder, f.Annotate = compileEncoder, compileDecoder, annotate
	return f
}()

func compileEncoder(c *engine.Compiler, n *schema.Node, addressable bool) engine.Encoder {
	if n.Delegated == "" || n.Encode != schema.NoMethod {
		return engine.CompileEncoder(c, n, addressable)
	}
	err := styleError(n)
	return core.WriteByPointer(n, func(e *wire.Encoder, i int, k *wire.Key, pointer any) int {
		if err != nil {
			return wire.Fail(e, i, k, kiln.KindUsage, schema.ReflectType(n.Type), err)
		}
		return e.Method(i, k, schema.MarshalJSONTo, pointer)
	})
}

func compileDecoder(c *engine.Compiler, n *schema.Node) engine.Decoder {
	switch {
	case n.Delegated != "" && n.Decode == schema.NoMethod:
		return delegatedDecoder(n)
	case n.Kind == reflect.Interface && !core.IsUnion(n):
		return interfaceDecoder(c, n)
	case n.OnNull == schema.NullZeroes:
		return zeroedByNull(n, engine.CompileDecoder(c, n))
	}
	return engine.CompileDecoder(c, n)
}

// styleError returns the error for a delegated node that a format option should reach.
func styleError(n *schema.Node) error {
	if n.Style.Format == "" && n.Style.As == schema.AsUsual {
		return nil
	}
	return refusal(`the option format of a kiln tag`, n.Delegated)
}

// refusal words why a feature of Kiln's cannot be served.
func refusal(feature, why string) error {
	return fmt.Errorf("json: %s would be ignored by encoding/json/v2, which must do the work since %s; do without one of the two", feature, why)
}

func delegatedDecoder(n *schema.Node) engine.Decoder {
	err := styleError(n)
	return core.ReadByPointer(n, func(d *wire.Decoder, i int, pointer any) int {
		if err != nil {
			return wire.Decoding(d).Stop(call.Fault{Kind: kiln.KindUsage, At: i, Value: i, Err: err, Verbatim: true})
		}
		return d.Method(i, schema.UnmarshalJSONFrom, pointer)
	})
}

func zeroedByNull(n *schema.Node, other engine.Decoder) engine.Decoder {
	t := core.TypeOf(n)
	return core.Reader(func(d *wire.Decoder, i int, p mem.Ptr) int {
		if end, null := wire.SkipNull(d, i); null {
			t.Zero(p)
			return end
		}
		return other.Read(d, i, p)
	})
}

// interfaceDecoder reads into a copy of what an interface holds, and so keeps its dynamic type.
func interfaceDecoder(c *engine.Compiler, n *schema.Node) engine.Decoder {
	t := core.TypeOf(n)
	takesAnything := t.Reflect.NumMethod() == 0
	return core.Reader(func(d *wire.Decoder, i int, p mem.Ptr) int {
		if takesAnything && *mem.As[any](p) == nil {
			return wire.DecodeFresh(d, i, mem.As[any](p))
		}
		v := t.Value(p)
		switch end, null := wire.SkipNull(d, i); {
		case null:
			v.SetZero()
			return end
		case v.IsNil():
			return d.Mismatch(i)
		}
		copied := reflect.New(v.Elem().Type())
		copied.Elem().Set(v.Elem())
		end := c.DecodeHeld(d, i, copied.Interface())
		v.Set(copied.Elem())
		return end
	})
}
