package fixed

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/fixed/wire"
	"github.com/kiln/kiln/internal/limit"
	"github.com/kiln/kiln/internal/place"
)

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

// put writes v, which has been measured, and returns the rest of b.
func (c *coder) put(b []byte, m wire.Mode, v reflect.Value) []byte {
	if c.code.Put != nil && v.CanInterface() {
		return c.code.Put(b, m, v.Addr().Interface())
	}
	switch c.Kind {
	case reflect.Struct:
		for i := range c.fields {
			f := &c.fields[i]
			if b = pad(b, f.padding); f.isInteger {
				b = f.putInteger(b, f.mode(m), v.Field(f.index))
			} else {
				b = f.put(b, f.mode(m), v.Field(f.index))
			}
		}
		return pad(b, c.tail)
	case reflect.Slice:
		return c.putElements(wire.PutLength(b, m, c.Prefix, v.Len()), m, v)
	case reflect.Array:
		return c.putElements(b, m, v)
	case reflect.String:
		return wire.PutText(b, m, c.Prefix, v.String())
	case reflect.Bool:
		b[0] = wire.Byte(v.Bool())
	case reflect.Float32:
		m.PutFloat32(b, exactly(v, float32(v.Float())))
	case reflect.Float64:
		m.PutFloat64(b, v.Float())
	case reflect.Complex64:
		m.PutComplex64(b, exactly(v, complex64(v.Complex())))
	case reflect.Complex128:
		m.PutComplex128(b, v.Complex())
	default:
		switch {
		case !c.Varint:
			return c.putInteger(b, m, v)
		case c.signed:
			return wire.PutVarint(b, v.Int())
		}
		return wire.PutUvarint(b, v.Uint())
	}
	return b[c.least:]
}

func (c *coder) putInteger(b []byte, m wire.Mode, v reflect.Value) []byte {
	if c.signed {
		putInteger(b, m, c.least, uint64(v.Int()))
	} else {
		putInteger(b, m, c.least, v.Uint())
	}
	return b[c.least:]
}

func (c *coder) putElements(b []byte, m wire.Mode, v reflect.Value) []byte {
	if c.IsBytes() {
		return b[copy(b, v.Bytes()):]
	}
	for i := range v.Len() {
		b = c.elem.put(b, m, v.Index(i))
	}
	return b
}

func pad(b []byte, size int) []byte {
	if size > 0 {
		clear(b[:size])
	}
	return b[size:]
}

func putInteger(b []byte, m wire.Mode, size int, x uint64) {
	switch size {
	case 1:
		b[0] = byte(x)
	case 2:
		m.PutUint16(b, uint16(x))
	case 4:
		m.PutUint32(b, uint32(x))
	default:
		m.PutUint64(b, x)
	}
}

// exactly returns the number in v, given what reflection makes of it. That goes through 64 bits, which can change a NaN.
func exactly[T float32 | complex64](v reflect.Value, rough T) T {
	if isNaN := rough != rough; !isNaN || !v.CanInterface() {
		return rough
	}
	return *addressAs[T](v)
}

// addressAs returns the address of v, whose underlying type is T.
func addressAs[T any](v reflect.Value) *T {
	if p, ok := v.Addr().Interface().(*T); ok {
		return p
	}
	return v.Addr().Convert(reflect.TypeFor[*T]()).Interface().(*T)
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
		if depth--; depth < 0 {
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
