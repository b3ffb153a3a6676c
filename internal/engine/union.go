package engine

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/call"
	"github.com/kiln/kiln/internal/registry"
	"github.com/kiln/kiln/internal/schema"
)

type variantEncoder[E, K any] struct {
	name     string
	encode   *Encode[E, K]
	tagError error
}

func (c *Compiler[E, K, D]) unionEncoder(u *registry.Union) Encode[E, K] {
	variants := map[reflect.Type]variantEncoder[E, K]{}
	for name, t := range u.Types {
		n := c.engine.view.Root(t)
		variants[t] = variantEncoder[E, K]{name, c.encoderWithout(n.Target(), n.Kind == reflect.Pointer, u.Key), c.engine.format.TagError(n)}
	}
	return func(e *E, i int, k *K, v reflect.Value) int {
		held := v.Elem()
		if !held.IsValid() || held.Kind() == reflect.Pointer && held.IsNil() {
			return c.Null(e, i, k)
		}
		variant, ok := variants[held.Type()]
		switch {
		case !ok:
			err := fmt.Errorf("%s: %v is no variant of %v, whose variants are %s", c.engine.format.Name, held.Type(), v.Type(), describeVariants(u))
			return c.Fail(e, i, k, kiln.KindUnsupported, held.Type(), err)
		case variant.tagError != nil:
			return c.Fail(e, i, k, kiln.KindUsage, held.Type(), variant.tagError)
		}
		return c.Variant(e, i, k, u.Key, variant.name, reflect.Indirect(held), *variant.encode)
	}
}

// encoderWithout leaves out a variant's own member of the union's key, which would repeat it, and might contradict it.
func (c *Compiler[E, K, D]) encoderWithout(n *schema.Node, addressable bool, key string) *Encode[E, K] {
	encode := c.EncoderOf(without(n, key), addressable)
	if n.Encoder(addressable) == schema.NoMethod {
		return encode
	}
	return new(Encode[E, K](func(e *E, i int, k *K, v reflect.Value) int {
		return c.DropMember(e, i, (*encode)(e, i, k, v), key)
	}))
}

func (c *Compiler[E, K, D]) unionDecoder(u *registry.Union) Decode[D] {
	return func(d *D, i int, v reflect.Value) int {
		if end, null := c.SkipNull(d, i); null {
			v.SetZero()
			return end
		}
		state := c.Decoding(d)
		t, key := c.findVariant(d, i, u)
		if t == nil {
			return c.Skip(d, i)
		}
		target := t
		if t.Kind() == reflect.Pointer {
			target = t.Elem()
		}
		if !state.Charge(int(target.Size())) {
			return state.OutOfMemory(i)
		}
		variant, outer := reflect.New(target), state.Discriminator
		state.Discriminator = key
		end := c.decodeHeld(d, i, variant.Interface())
		state.Discriminator = outer
		if target == t {
			variant = variant.Elem()
		}
		v.Set(variant)
		return end
	}
}

// findVariant returns the type that the object at i names, and the position of
// the key that does so. Otherwise it notes why there is none.
func (c *Compiler[E, K, D]) findVariant(d *D, i int, u *registry.Union) (t reflect.Type, key int) {
	state := c.Decoding(d)
	key, value, isObject := c.FindMember(d, i, u.Key)
	switch {
	case !isObject:
		c.MismatchInterface(d, i)
		return nil, 0
	case key < 0:
		err := fmt.Errorf("missing field %q, which must name one of the variants %s", u.Key, quoteAll(u.Names))
		state.Note(call.Fault{Kind: kiln.KindMissingField, At: i, Value: i, Err: err})
		return nil, 0
	}
	name, isString := c.Name(d, value)
	if t = u.Types[string(name)]; t != nil && isString {
		return t, key
	}
	err := fmt.Errorf("unknown variant %q; the known ones are %s", name, quoteAll(u.Names))
	if !isString {
		err = fmt.Errorf("the variant must be named by a string; the known ones are %s", quoteAll(u.Names))
	}
	state.Note(call.Fault{Kind: kiln.KindTypeMismatch, At: value, Value: value, Err: err})
	return nil, 0
}

func quoteAll(names []string) string {
	quoted := make([]string, len(names))
	for n, name := range names {
		quoted[n] = strconv.Quote(name)
	}
	return strings.Join(quoted, ", ")
}

func describeVariants(u *registry.Union) string {
	described := make([]string, len(u.Names))
	for n, name := range u.Names {
		described[n] = fmt.Sprintf("%v (%q)", u.Types[name], name)
	}
	return strings.Join(described, ", ")
}

// without returns a struct's node with nothing that writes some key.
func without(n *schema.Node, key string) *schema.Node {
	hasKey := func(f schema.Field) bool { return f.Key == key }
	if !slices.ContainsFunc(n.Fields, hasKey) && n.Unknown == nil {
		return n
	}
	less := *n
	less.Fields, less.Reserved = slices.DeleteFunc(slices.Clone(n.Fields), hasKey), key
	return &less
}
