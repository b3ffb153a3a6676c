package wire

import "github.com/kiln/kiln/internal/format/pack/format"

// FindRival returns the value of the first member in the map at i that has a key, and another value than the
// string name, or a negative number. Keys match exactly in these formats, so folded has no effect.
func FindRival(d *Decoder, i int, key, name string, folded bool) int {
	depth := d.call.Depth
	defer func() { d.call.Depth = depth }()
	at, left := Open(d, i, format.Map)
	for more := left >= Indefinite; more; {
		if at, more = Next(d, at, &left); !more {
			break
		}
		value := d.skipRemembering(at)
		if text, _ := Name(d, at); string(text) == key {
			if text, isString := Name(d, value); !isString || string(text) != name {
				return value
			}
		}
		at = d.skipRemembering(value)
	}
	return format.Bad
}
