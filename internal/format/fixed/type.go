package fixed

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/fixed/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
)

// A Type is the compiled form of what a call's pointer points to.
type Type struct {
	*coder               // nil if the type can be neither written nor read
	encodeErr, decodeErr error
	registered           []any
	// top enters generated code directly, and otherwise the coder.
	top wire.Code[any]
}

func compile(view registry.View, pointer reflect.Type) *Type {
	part := schema.Part{Node: view.Root(pointer.Elem())}
	if err := cmp.Or(engine.TagError(schema.Fixed, part.Node), engine.FlawError(schema.Fixed, part.Flaw())); err != nil {
		return &Type{encodeErr: err, decodeErr: err}
	}
	c := (&compiler{view, map[coderKey]*coder{}}).coder(part, false)
	t := &Type{coder: c, decodeErr: engine.FlawError(schema.Fixed, part.Unsettable()), registered: view.Code(part.Node)}
	if pointer.Name() == "" { // generated code takes only *T itself
		t.top = generated(t.registered)
	}
	if t.top.Size == nil {
		t.top.Size = func(tally wire.Tally, p any) wire.Tally { return c.size(tally, mem.Target(p)) }
	}
	if t.top.Put == nil {
		t.top.Put = func(b []byte, m wire.Mode, p any) []byte { return c.put(b, m, mem.Target(p)) }
	}
	if t.top.Get == nil {
		t.top.Get = func(b []byte, m wire.Mode, p any) []byte { return c.get(b, m, mem.Target(p)) }
	}
	return t
}

func generated(registered []any) (code wire.Code[any]) {
	for _, one := range registered {
		code.Merge(one.(wire.Registered).Untyped)
	}
	return code
}

// refusal returns the error for a value whose tally has failed.
func (t *Type) refusal(p mem.Ptr, maxDepth int) *kiln.Error {
	err, steps := t.blame(p, maxDepth)
	if err == nil {
		return &kiln.Error{Kind: kiln.KindLimit, Type: t.typ.Reflect, Err: fmt.Errorf("fixed: the value takes more than %d bytes", math.MaxInt)}
	}
	if err.Kind == kiln.KindLimit {
		err.Err = errors.New("fixed: " + limit.Depth(maxDepth) + ", or has a cycle")
	}
	slices.Reverse(steps)
	err.Path = place.Path(steps)
	return err
}

// blame finds the first part of a value that cannot be written, and the steps from there back up to the value.
func (c *coder) blame(p mem.Ptr, depth int) (*kiln.Error, []place.Step) {
	length := c.Len
	if c.Kind == reflect.Slice || c.Kind == reflect.String {
		length = c.typ.Value(p).Len()
		if (wire.Tally{}).Length(c.Prefix, length).Depth < 0 {
			err := fmt.Errorf("fixed: the length %d does not fit len=%v, which holds at most %d", length, c.Prefix, uint64(1)<<(8*c.Prefix)-1)
			return &kiln.Error{Kind: kiln.KindUnsupported, Type: c.typ.Reflect, Err: err}, nil
		}
	}
	if c.Kind == reflect.Slice {
		p, depth = p.Elements(), depth-1
		if depth < 0 {
			return &kiln.Error{Kind: kiln.KindLimit, Type: c.typ.Reflect}, nil
		}
	}
	for _, f := range c.fields {
		if err, steps := f.blame(p.Field(f.offset), depth); err != nil {
			return err, append(steps, place.Step{Key: f.name, IsKey: true})
		}
	}
	for i := 0; c.elem != nil && !c.elem.exact && i < length; i++ {
		if err, steps := c.elem.blame(p.Index(i, c.typ.ElemSize), depth); err != nil {
			return err, append(steps, place.Step{Index: i})
		}
	}
	return nil, nil
}

// A Direct is the generated code of a type of fixed size, for calls in which nothing can go wrong.
// It needs no check against later registrations, since they cannot change a result.
type Direct[T any] struct {
	// Put and Get are nil where there is no such code.
	Put, Get func([]byte, wire.Mode, *T) []byte
	Size     int
	Mode     wire.Mode
}

// DirectOf returns the Direct of T, whose codec is c.
func DirectOf[T any](c Codec) *Direct[T] {
	t := c.entry.Get()
	if c.Err() != nil || !t.exact || int64(t.least) > c.limits.MaxBytes {
		return new(Direct[T])
	}
	var code wire.Code[*T]
	for _, one := range t.registered {
		code.Merge(one.(wire.Registered).Typed.(wire.Code[*T]))
	}
	return &Direct[T]{Put: code.Put, Get: code.Get, Size: t.least, Mode: c.mode}
}
