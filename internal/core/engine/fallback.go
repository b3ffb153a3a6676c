package engine

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file serves the variant that takes the kinds which its union does not know.

// kindField returns the field in which a union's fallback keeps a variant's name. Both results are nil if there is no fallback.
// A faulty one fails every use of the union, so that it is found before the first unknown kind arrives.
func (c *Compiler[E, K, D]) kindField(u *registry.Union) (*schema.Field, error) {
	if u.Fallback == nil {
		return nil, nil
	}
	f, err := c.engine.View.Root(u.Fallback).Target().KindField(u.Key)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.engine.Format.Name, err)
	}
	return f, nil
}

// fallbackEncoder writes a fallback, by encode, under the name that it has kept.
func (c *Compiler[E, K, D]) fallbackEncoder(u *registry.Union, kind *schema.Field, encode EncodeValue[E, K]) EncodeValue[E, K] {
	var unwritten []int
	n := c.engine.View.Root(u.Fallback).Target()
	for step := range schema.FieldsOf(n.Type) {
		isWritten := step.Index == n.Unknown.Path[0].Index || slices.ContainsFunc(n.Fields, func(f schema.Field) bool { return f.Path[0] == step })
		if step.Exported && !isWritten {
			unwritten = append(unwritten, step.Index)
		}
	}
	indexes := schema.Indexes(kind.Path)
	return func(e *E, i int, k *K, v reflect.Value) int {
		name := v.FieldByIndex(indexes).String()
		if known := u.Types[name]; known != nil && known != u.Fallback {
			err := fmt.Errorf("%s: the fallback %v has the name %q, so it would be read as a %v", c.engine.Format.Name, v.Type(), name, known)
			return c.Fail(e, i, k, kiln.KindUnsupported, v.Type(), err)
		}
		if name == "" && slices.ContainsFunc(unwritten, func(index int) bool { return !v.Field(index).IsZero() }) {
			err := fmt.Errorf("%s: the fallback %v has no name, and keeps its variant in a field that only another format has", c.engine.Format.Name, v.Type())
			return c.Fail(e, i, k, kiln.KindUnsupported, v.Type(), err)
		}
		state := c.Encoding(e)
		defer func(outer bool) { state.InFallback = outer }(state.InFallback)
		state.InFallback = true
		return c.Variant(e, i, k, u.Key, name, v, encode)
	}
}
