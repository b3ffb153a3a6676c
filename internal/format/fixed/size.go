package fixed

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/fixed/wire"
)

// This file measures a value, which finds all that could keep it from being written.

// size adds the size of v to a tally.
func (c *coder) size(t wire.Tally, v reflect.Value) wire.Tally {
	switch {
	case c.exact:
		return t.Add(c.least)
	case c.code.Size != nil && v.CanInterface():
		return c.code.Size(t, v.Addr().Interface())
	case c.Kind == reflect.String:
		return wire.TallyString(t, c.Prefix, v.String())
	case c.Kind == reflect.Struct:
		for i := range c.fields {
			f := &c.fields[i]
			t = f.size(t.Add(f.padding), v.Field(f.index))
		}
		return t.Add(c.tail)
	case c.Kind == reflect.Array:
		return c.sizeElements(t, v)
	case c.Kind == reflect.Slice && c.elem.exact:
		return t.Flat(c.Prefix, v.Len(), c.elem.least)
	case c.Kind == reflect.Slice:
		t, ok := t.Enter(c.Prefix, v.Len())
		if !ok {
			return t
		}
		return c.sizeElements(t, v).Leave()
	case c.signed:
		return wire.TallyVarint(t, v.Int())
	}
	return wire.TallyUvarint(t, v.Uint())
}

func (c *coder) sizeElements(t wire.Tally, v reflect.Value) wire.Tally {
	for i := range v.Len() {
		t = c.elem.size(t, v.Index(i))
	}
	return t
}

// refusal returns the error for a value whose tally has failed.
func (c *coder) refusal(v reflect.Value, maxDepth int) *kiln.Error {
	err, steps := c.blame(v, maxDepth)
	if err == nil {
		return &kiln.Error{Kind: kiln.KindLimit, Type: c.typ, Err: fmt.Errorf("fixed: the value takes more than %d bytes", math.MaxInt)}
	}
	if err.Kind == kiln.KindLimit {
		err.Err = errors.New("fixed: " + limit.Depth(maxDepth) + ", or has a cycle")
	}
	slices.Reverse(steps)
	err.Path = place.Path(steps)
	return err
}

// blame finds the first part of v that cannot be written, and the steps from there back up to v.
func (c *coder) blame(v reflect.Value, depth int) (*kiln.Error, []place.Step) {
	if c.Kind == reflect.Slice || c.Kind == reflect.String {
		if (wire.Tally{}).Length(c.Prefix, v.Len()).Depth < 0 {
			err := fmt.Errorf("fixed: the length %d does not fit len=%v, which holds at most %d", v.Len(), c.Prefix, uint64(1)<<(8*c.Prefix)-1)
			return &kiln.Error{Kind: kiln.KindUnsupported, Type: c.typ, Err: err}, nil
		}
	}
	if c.Kind == reflect.Slice {
		depth--
		if depth < 0 {
			return &kiln.Error{Kind: kiln.KindLimit, Type: c.typ}, nil
		}
	}
	for _, f := range c.fields {
		if err, steps := f.blame(v.Field(f.index), depth); err != nil {
			return err, append(steps, place.Step{Key: f.name, IsKey: true})
		}
	}
	for i := 0; c.elem != nil && !c.elem.exact && i < v.Len(); i++ {
		if err, steps := c.elem.blame(v.Index(i), depth); err != nil {
			return err, append(steps, place.Step{Index: i})
		}
	}
	return nil, nil
}
