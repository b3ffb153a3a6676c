//go:build purego || appengine || easyjson_nounsafe || codec.safe || safe

package mem

import "reflect"

// Load is *[As] for a bool, a number or a string. It also reads an unexported field,
// though a float32 then goes through 64 bits, which can change a NaN.
func Load[T any](p Ptr) T {
	if p.v.CanInterface() {
		return *As[T](p)
	}
	var x T
	switch v := reflect.ValueOf(&x).Elem(); {
	case v.CanInt():
		v.SetInt(p.v.Int())
	case v.CanUint():
		v.SetUint(p.v.Uint())
	case v.CanFloat():
		v.SetFloat(p.v.Float())
	case v.CanComplex():
		v.SetComplex(p.v.Complex())
	case v.Kind() == reflect.Bool:
		v.SetBool(p.v.Bool())
	default:
		v.SetString(p.v.String())
	}
	return x
}

// Bytes returns an array of n bytes, or that many of a slice's [Ptr.Elements], as a slice.
func (p Ptr) Bytes(n int) []byte { return p.v.Bytes()[:n] }
