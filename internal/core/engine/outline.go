package engine

import (
	"reflect"

	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/model/schema"
)

// outlineOf estimates, from a type alone, how its input divides into text and framing.
// Only speed depends on it, so the figures are merely typical.
func outlineOf(n *schema.Node, packed bool) arena.Outline {
	if !reachesStruct(n) { // without which nothing has a known shape
		return arena.Outline{}
	}
	o := outliner{member: len(`"":,`), scalar: len("12"), known: map[*schema.Node]estimate{}}
	if packed {
		o.member, o.scalar = 1, 1
	}
	e := o.of(n)
	const most = 1 << 16 // which keeps the arena's products from overflowing
	return arena.Outline{Strings: int(min(max(e.strings, 1), most)), Framing: int(min(e.framing, most))}
}

func reachesStruct(n *schema.Node) bool {
	for part := range n.Reachable() {
		if len(part.Fields) > 0 {
			return true
		}
	}
	return false
}

// An estimate is an [arena.Outline] in which what may be absent counts in part.
type estimate struct{ strings, framing float64 }

type outliner struct {
	member, scalar int // the bytes around a key, and those of a number or around a string
	known          map[*schema.Node]estimate
}

func (o *outliner) of(n *schema.Node) estimate {
	e, known := o.known[n]
	if !known {
		o.known[n] = estimate{} // for a recursive type
		e = o.estimate(n)
		o.known[n] = e
	}
	return e
}

func (o *outliner) estimate(n *schema.Node) estimate {
	e := estimate{framing: float64(o.scalar)}
	switch {
	case n.Decode != schema.NoMethod || n.Builtin == schema.Time:
		e.framing *= 6
	case n.Kind == reflect.String || n.Kind == reflect.Interface:
		e.strings = 1
	case n.Kind == reflect.Pointer || n.Builtin == schema.Opt:
		e.strings = o.of(n.Elem).strings / 2
	case n.Kind == reflect.Map && n.Elem != nil:
		e.strings = 2 * (1 + o.of(n.Elem).strings)
	case n.Elem != nil:
		e.strings = o.of(n.Elem).strings
	}
	for i := range n.Fields {
		f := &n.Fields[i]
		field := o.of(f.Node)
		if f.OmitEmpty || f.MayBeAbsent() {
			e.strings += field.strings / 8
		} else {
			e.strings += field.strings
			e.framing += field.framing + float64(len(f.Key)+o.member)
		}
	}
	return e
}
