package kilnhttp

import (
	"encoding"
	"reflect"

	"github.com/kiln/kiln/internal/model/schema"
)

// This file guards the types that have text methods and a second form: that of their binary methods, or of their kind.
// The type cannot tell whether its text masks or validates, as a card number's does, or says all, as a UUID's does. A value can.

// textTraits returns what follows from a binary format's writing or reading a node other than by its text methods.
func (g guard) textTraits(n *schema.Node) (found traits) {
	const methods = schema.MarshalText | schema.UnmarshalText | schema.MarshalBinary | schema.UnmarshalBinary
	if !(n.Encode | n.Decode).Has(methods) {
		return 0
	}
	forms := g.binary.Forms(schema.ReflectType(n.Type))
	writes, reads := forms.Methods.Has(schema.MarshalText), forms.Methods.Has(schema.UnmarshalText)
	writesOther := writes && n.Encode == schema.MarshalBinary
	readsOther := reads && (forms.Usual.Decode != schema.UnmarshalText || forms.Usual.HasFormer || forms.PlainIsWhole && n.Kind != reflect.String)
	switch {
	case writesOther && !reads:
		return needsJSON
	case readsOther && !writes:
		return readsWithoutJSON
	}
	if writesOther {
		found |= writesPastText
	}
	if readsOther {
		found |= readsPastText
	}
	return found
}

// survivesText reports whether v reads back from its own text, so that JSON could have shown or sent all of it.
// A zero value needs no text, since it is what a body leaves out.
func survivesText(v reflect.Value) bool {
	if v.IsZero() {
		return true
	}
	if !v.CanInterface() {
		return false
	}
	original, read := reflect.New(v.Type()), reflect.New(v.Type())
	original.Elem().Set(v)
	text, err := original.Interface().(encoding.TextMarshaler).MarshalText()
	if err == nil {
		err = read.Interface().(encoding.TextUnmarshaler).UnmarshalText(text)
	}
	return err == nil && (reflect.DeepEqual(original.Interface(), read.Interface()) || saysEqual(original, read))
}

// saysEqual asks the Equal method, if any, of what two pointers point to: a net.IP or a decimal has several forms for one value.
func saysEqual(a, b reflect.Value) bool {
	equal := a.MethodByName("Equal") // a constant name lets the linker prune all other methods
	for _, other := range []reflect.Value{b, b.Elem()} {
		if equal.IsValid() && equal.Type() == reflect.FuncOf([]reflect.Type{other.Type()}, []reflect.Type{reflect.TypeFor[bool]()}, false) {
			return equal.Call([]reflect.Value{other})[0].Bool()
		}
	}
	return false
}
