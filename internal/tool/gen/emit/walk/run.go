package walk

import (
	"reflect"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
)

// A Run writes consecutive members of a struct with one check for room. Whenever a primitive checks, it leaves
// room for [call.RunLength] more members, each a key and a short value at most; a Run counts those down.
type Run struct {
	w    *Walker
	c    *emit.Code
	left int
}

// NewRun returns the run that starts when a struct is opened.
func (w *Walker) NewRun(c *emit.Code) *Run { return &Run{w, c, call.RunLength} }

// End notes that something else has been written, which may have used up the room.
func (r *Run) End() { r.left = 0 }

// Encode writes a member, without a check for room if it can. always says that the
// member is never left out, and notNil that a pointer has been tested.
func (r *Run) Encode(m Member, always, notNil bool) {
	w, c, n := r.w, r.c, m.Node
	plain := !m.Unchecked && !m.Quoted && n.Encode == schema.NoMethod && n.Builtin == schema.Ordinary && !w.mayBeTakenOver(n) && !w.family.IsOwnScalar(n)
	key := keyInRun(m.Field, m.Index)
	method, value := m.Scalar(n)
	switch {
	case !plain:
		w.EncodeMember(c, m, notNil)
		r.End()
	case key != "" && n.Kind == reflect.String:
		r.makeRoomForString(m, always)
		c.Line("i = e.PutString(%s, %s)", key, value)
	case key == "" || r.left <= 0 && !always: // where the run has ended, a primitive that checks is less code
		w.EncodeMember(c, m, notNil)
		r.afterCheck(n, always)
	case slices.Contains(w.primitives.RunWriters, "Put"+method):
		r.makeRoom()
		c.Line("i = e.Put%s(%s, %s)", method, key, value)
		r.left--
	case always && (IsPlainAny(n) || n.Kind == reflect.Pointer && w.WhyEngine(n) == ""):
		r.makeRoom()
		c.Line("if %s == nil {\ni = e.PutNull(%s)\n} else {", m.Value, key)
		r.encodeOtherwise(m)
		r.afterCheck(n.Target(), false)
		r.left--
	case always && n.Kind == reflect.Slice && !n.ReadsBytes() && w.isComposite(n):
		r.makeRoom()
		c.Line("if e.IsEmpty(len(%s)) {\ni = e.PutEmpty(%s, %[1]s == nil)\n} else {", m.Value, key)
		r.encodeOtherwise(m)
		r.End()
	default:
		w.EncodeMember(c, m, notNil)
		r.afterCheck(n, always)
	}
}

// encodeOtherwise completes the else branch for a member that is not nil.
func (r *Run) encodeOtherwise(m Member) {
	m.Addressable = true
	r.w.EncodeMember(r.c, m, true)
	r.c.Line("}")
}

// makeRoom starts a new run if this one has ended.
func (r *Run) makeRoom() {
	if r.left <= 0 {
		r.c.Line("i = e.Room(i)")
		r.left = call.RunLength
	}
}

// makeRoomForString starts a new run unless this one has enough left. A check that may be skipped starts none.
func (r *Run) makeRoomForString(m Member, always bool) {
	members := 1
	if KeySize(m.Field) > shortKey {
		members = 2
	}
	if r.left >= members {
		r.left -= members
		return
	}
	r.c.Line("i = e.Room(i)")
	if always {
		r.left = call.RunLength
	}
}

// afterCheck notes a member that a checking primitive writes. Anything but a scalar may end in a run of its own.
func (r *Run) afterCheck(n *schema.Node, always bool) {
	switch {
	case !schema.IsScalar(n.Kind) || n.Encode != schema.NoMethod || n.Extensible:
		r.End()
	case always:
		r.left = call.RunLength
	}
}

// The most bytes that the Encoder's ShortKey and Key write.
const (
	shortKey = 16
	longKey  = 32
)

// With a short key, a string that PutString writes by itself must fit the room of one member.
const _ = uint(call.MemberRoom - shortKey - call.ShortString)

// KeySize is exact for JSON, and no less than a binary format needs.
func KeySize(f *schema.Field) int { return len(f.Key) + len(`"":`) }

// keyInRun returns the call that writes a field's key, or "" if that is long or may need escapes.
func keyInRun(f *schema.Field, index int) string {
	switch size := KeySize(f); {
	case strings.ContainsFunc(f.Key, func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\<>&`, r) }):
		return ""
	case size <= shortKey:
		return emit.Call("e.ShortKey", "i", emit.Key(index))
	case size <= longKey:
		return emit.Call("e.Key", "i", emit.Key(index))
	}
	return ""
}
