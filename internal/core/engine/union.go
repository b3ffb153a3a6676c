package engine

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
)

type variantEncoder[E, K any] struct {
	encode   EncodeValue[E, K]
	tagError error
}

func (c *Compiler[E, K, D]) unionEncoder(u *registry.Union) EncodeValue[E, K] {
	variants := map[reflect.Type]variantEncoder[E, K]{}
	kind, faultyFallback := c.kindField(u)
	for name, t := range u.Types {
		n := c.engine.View.Root(t)
		members := c.encoderWithout(n.Target(), n.Kind == reflect.Pointer, u.Key)
		encode := func(e *E, i int, k *K, v reflect.Value) int { return c.Variant(e, i, k, u.Key, name, v, members) }
		if t == u.Fallback && kind != nil {
			encode = c.fallbackEncoder(u, kind, members)
		}
		variants[t] = variantEncoder[E, K]{encode, cmp.Or(faultyFallback, c.engine.Format.TagError(n))}
	}
	return func(e *E, i int, k *K, v reflect.Value) int {
		held := v.Elem()
		if !held.IsValid() || held.Kind() == reflect.Pointer && held.IsNil() {
			return c.Null(e, i, k)
		}
		variant, ok := variants[held.Type()]
		switch {
		case !ok:
			err := fmt.Errorf("%s: %v is no variant of %v, whose variants are %s", c.engine.Format.Name, held.Type(), v.Type(), describeVariants(u))
			return c.Fail(e, i, k, kiln.KindUnsupported, held.Type(), err)
		case variant.tagError != nil:
			return c.Fail(e, i, k, kiln.KindUsage, held.Type(), variant.tagError)
		}
		return variant.encode(e, i, k, reflect.Indirect(held))
	}
}

// encoderWithout leaves out a variant's own member of the union's key, which would repeat it, and might contradict it.
func (c *Compiler[E, K, D]) encoderWithout(n *schema.Node, addressable bool, key string) EncodeValue[E, K] {
	encode := c.ForValues(n, c.EncoderOf(without(n, key), addressable))
	if n.Encoder(addressable) == schema.NoMethod {
		return encode
	}
	return func(e *E, i int, k *K, v reflect.Value) int {
		return c.DropMember(e, i, encode(e, i, k, v), key)
	}
}

// A variantDecoder is what decoding knows of a variant beforehand.
type variantDecoder struct {
	name string
	typ  reflect.Type
	// folded says that a field of the variant would take the union's key in another case too.
	folded bool
}

func (c *Compiler[E, K, D]) unionDecoder(u *registry.Union) DecodeValue[D] {
	variants := map[string]*variantDecoder{}
	for name, t := range u.Types {
		unlike := func(key string) bool { return !strings.EqualFold(key, u.Key) }
		alike := slices.DeleteFunc(c.engine.View.Root(t).Target().Keys(), unlike)
		variants[name] = &variantDecoder{name, t, slices.Equal(alike, []string{u.Key})}
	}
	var fallback *variantDecoder
	for _, variant := range variants {
		if variant.typ == u.Fallback {
			fallback = variant
		}
	}
	_, faultyFallback := c.kindField(u)
	return func(d *D, i int, v reflect.Value) int {
		if end, null := c.SkipNull(d, i); null {
			v.SetZero()
			return end
		}
		state := c.Decoding(d)
		if faultyFallback != nil {
			return state.Stop(call.Fault{Kind: kiln.KindUsage, At: i, Value: i, Err: faultyFallback, Verbatim: true})
		}
		found, key := c.findVariant(d, i, u, variants, fallback)
		if found == nil {
			return c.Skip(d, i)
		}
		if found.typ == u.Fallback && c.KeepNumbers != nil {
			defer c.KeepNumbers(d)() // since a float64 would not write back what came
		}
		if rival := c.FindRival(d, i, u.Key, found.name, found.folded); rival >= 0 {
			note(state, kiln.KindDuplicateKey, rival, func() error {
				return fmt.Errorf("the key %q is repeated with another value than %q, so the variant is in doubt", u.Key, found.name)
			})
			return c.Skip(d, i)
		}
		t := found.typ
		target, copies := t, 2 // a value is copied into its interface
		if t.Kind() == reflect.Pointer {
			target, copies = t.Elem(), 1
		}
		if !state.ChargeEach(copies, int(target.Size())) {
			return state.OutOfMemory(i)
		}
		variant, outer := reflect.New(target), state.Discriminator
		state.Discriminator = key
		end := c.DecodeHeld(d, i, variant.Interface())
		state.Discriminator = outer
		if target == t {
			variant = variant.Elem()
		}
		v.Set(variant)
		return end
	}
}

// findVariant returns the variant that the object at i names, and the position of
// the key that does so. Otherwise it notes why there is none.
func (c *Compiler[E, K, D]) findVariant(d *D, i int, u *registry.Union, variants map[string]*variantDecoder, fallback *variantDecoder) (found *variantDecoder, key int) {
	state := c.Decoding(d)
	key, value, isObject := c.FindMember(d, i, u.Key)
	switch {
	case !isObject:
		c.MismatchInterface(d, i)
		return nil, 0
	case key < 0:
		note(state, kiln.KindMissingField, i, func() error {
			return fmt.Errorf("missing field %q, which must name one of the variants %s", u.Key, quoteAll(u.Names))
		})
		return nil, 0
	}
	name, isString := c.Name(d, value)
	if found = variants[string(name)]; found != nil && isString {
		return found, key
	}
	if fallback != nil && isString {
		return &variantDecoder{string(name), fallback.typ, fallback.folded}, key
	}
	note(state, kiln.KindTypeMismatch, value, func() error {
		if !isString {
			return fmt.Errorf("the variant must be named by a string; the known ones are %s", quoteAll(u.Names))
		}
		return fmt.Errorf("unknown variant %s; the known ones are %s", excerpt.Quote(name), quoteAll(u.Names))
	})
	return nil, 0
}

// note records a fault of the value at i. It words only the first, since no other is reported.
func note(state *call.Decoding, kind kiln.Kind, i int, word func() error) {
	fault := call.Fault{Kind: kind, At: i, Value: i}
	if state.Fault == nil {
		fault.Err = word()
	}
	state.Note(fault)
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
