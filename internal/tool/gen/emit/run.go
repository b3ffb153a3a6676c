package emit

import (
	"reflect"
	"strings"

	callstate "github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/model/schema"
)

// A run counts the members that may still be written without a check for room.
// One starts wherever a primitive has checked, and has then written a key and a short value at most.
type run struct{ left int }

func newRun() run { return run{callstate.RunLength} }

// encodeInRun writes a field by the primitives of a run if it can. Otherwise it
// only notes what the field does to the run. always says that it is never left out.
func (g *emitter) encodeInRun(c *code, r *run, f *schema.Field, a fieldAccess, index int, always bool) bool {
	n, x := f.Node, a.operand
	plain := !a.unchecked && !f.Quoted && n.Encode == schema.NoMethod && n.Builtin == schema.Ordinary && !g.mayBeTakenOver(n) && !g.hasOwnNumbers(n)
	key := g.keyInRun(f, index)
	var value string
	switch {
	case !plain || key == "":
	case n.Kind == reflect.String:
		g.encodeStringInRun(c, r, f, g.valueAs("string", n, x), index, always)
		return true
	case r.left <= 0 && !always: // a primitive that checks is less code
	case n.Kind == reflect.Bool:
		value = call(g.e+".PutBool", key, g.valueAs("bool", n, x))
	case schema.IsSigned(n.Kind):
		value = call(g.e+".PutInt", key, g.valueAs("int64", n, x))
	case schema.IsUnsigned(n.Kind) && g.packed:
		value = call(g.e+".PutUint", key, g.valueAs("uint64", n, x))
	case n.Kind == reflect.Float64 && g.packed:
		value = call(g.e+".PutFloat64", key, g.valueAs("float64", n, x))
	case always && (n.Kind == reflect.Pointer || isPlainAny(n)) && (n.Kind != reflect.Pointer || g.whyEngine(n) == ""):
		g.keepRunning(c, r)
		c.line("if %s == nil {\n%s = %s\n} else {", x.value, g.i, call(g.e+".PutNull", key))
		g.encodeField(c, f, a, index, true, true)
		c.line("}")
		r.after(n.Target(), false)
		r.left--
		return true
	case always && n.Kind == reflect.Slice && !n.ReadsBytes() && g.isComposite(n):
		g.keepRunning(c, r)
		c.line("if %s {", call(g.e+".IsEmpty", g.length(x.value)))
		c.line("%s = %s\n} else {", g.i, call(g.e+".PutEmpty", key, x.value+" == nil"))
		g.encodeField(c, f, a, index, true, true)
		c.line("}")
		r.left = 0
		return true
	}
	if value != "" {
		g.keepRunning(c, r)
		c.line("%s = %s", g.i, value)
		r.left--
		return true
	}
	if plain {
		r.after(n, always)
	} else {
		r.left = 0
	}
	return false
}

// keepRunning starts a new run if this one has ended.
func (g *emitter) keepRunning(c *code, r *run) {
	if r.left <= 0 {
		c.line("%s = %s", g.i, call(g.e+".Room", g.i))
		*r = newRun()
	}
}

// encodeStringInRun starts a new run unless this one has enough left.
func (g *emitter) encodeStringInRun(c *code, r *run, f *schema.Field, value string, index int, always bool) {
	members := 1
	if keySize(f) > shortKey {
		members = 2
	}
	if r.left >= members {
		r.left -= members
	} else {
		c.line("%s = %s", g.i, call(g.e+".Room", g.i))
		if always {
			*r = newRun()
		}
	}
	c.line("%s = %s", g.i, call(g.e+".PutString", g.keyInRun(f, index), value))
}

// after notes a member that a checking primitive writes. Anything but a scalar may end in a run of its own.
func (r *run) after(n *schema.Node, always bool) {
	switch {
	case !schema.IsScalar(n.Kind) || n.Encode != schema.NoMethod || n.Extensible:
		r.left = 0
	case always:
		*r = newRun()
	}
}

// shortKey is the most that ShortKey writes. With it, a string that PutString writes by itself is one member.
const shortKey = 16

const _ = uint(callstate.MemberRoom - shortKey - callstate.ShortString)

// keySize is exact for JSON, and no less than a packed format needs.
func keySize(f *schema.Field) int { return len(f.Key) + len(`"":`) }

// keyInRun returns the call that writes a field's key, or "" if that is long or may need escapes.
func (g *emitter) keyInRun(f *schema.Field, index int) string {
	switch size := keySize(f); {
	case strings.ContainsFunc(f.Key, func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\<>&`, r) }):
		return ""
	case size <= shortKey:
		return call(g.e+".ShortKey", g.i, g.keyOf(index))
	case size <= 32:
		return call(g.e+".Key", g.i, g.keyOf(index))
	}
	return ""
}
