package wire

import (
	"encoding/xml"

	"github.com/kiln/kiln/internal/format/xml/syntax"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

// Rename returns the key of a struct whose XMLName has a name in its tag, which is own.
func (e *Encoder) Rename(k, own *Key) *Key {
	if k.given {
		return k
	}
	return own
}

// Named returns the key of a struct whose XMLName has the name in its value. It is valid until that element ends.
func (e *Encoder) Named(k *Key, name xml.Name) *Key {
	if k.given || name.Local == "" || name == k.name {
		return k
	}
	for len(e.named) <= e.depth {
		e.named = append(e.named, &Key{detour: longWay})
	}
	k = e.named[e.depth]
	k.name = name
	return k
}

// Begin writes a start tag as far as its attributes. If it reports false, the call has failed.
func (e *Encoder) Begin(i int, k *Key) (next int, ok bool) {
	if int64(i)+k.detour > int64(e.limit) {
		if e.call.Err == nil {
			i = e.startTag(i, k)
		}
		return i, e.call.Err == nil
	}
	e.depth++
	if e.depth >= e.call.MaxDepth {
		e.limit = -1
	}
	return k.open.Put(e.call.Buf, i) - len(">"), true
}

// Content ends the start tag.
func (e *Encoder) Content(i int) int {
	mem.Store8(e.call.Buf, i, '>')
	return i + 1
}

// UnqualifiedContent is Content for a struct whose XMLName has no name in its tag.
// Unless it has a namespace of its own, it leaves that of its parent.
func (e *Encoder) UnqualifiedContent(i int, k *Key) int {
	if k.name.Space == "" && e.scope.hasSpace(e.depth-1) {
		i = e.put(i, ` xmlns=""`)
	}
	return e.Content(i)
}

// End writes an end tag.
func (e *Encoder) End(i int, k *Key) int {
	if int64(i)+k.detour > int64(e.limit) || e.depth <= e.scope.deepest {
		return e.endTag(i, k.name.Local)
	}
	e.depth--
	return k.close.Put(e.call.Buf, i)
}

// Parents are the elements of a path such as "a>b>c" that are open around a struct's fields.
type Parents struct{ open []Key }

// Enter ends the parents that a field does not share. If present is set, it starts those that the field lacks.
func (e *Encoder) Enter(i int, p *Parents, k *Key, present bool) int {
	shared := 0
	for shared < min(len(p.open), len(k.parents)) && p.open[shared].name.Local == k.parents[shared].name.Local {
		shared++
	}
	i = e.leave(i, p, shared)
	for ok := present; ok && len(p.open) < len(k.parents); {
		if i, ok = e.Begin(i, &k.parents[len(p.open)]); ok {
			i, p.open = e.Content(i), k.parents[:len(p.open)+1]
		}
	}
	return i
}

// Leave ends all parents.
func (e *Encoder) Leave(i int, p *Parents) int { return e.leave(i, p, 0) }

func (e *Encoder) leave(i int, p *Parents, keep int) int {
	for n := len(p.open) - 1; n >= keep; n-- {
		i = e.End(i, &p.open[n])
	}
	p.open = p.open[:keep]
	return i
}

// startTag is the long way of Begin.
func (e *Encoder) startTag(i int, k *Key) int {
	if k.unnamed != nil {
		FailUnsupported(e, i, k, k.unnamed)
	} else if e.depth >= e.call.MaxDepth {
		TooDeep(e, i, k)
	}
	e.depth++
	if e.layout.on() && e.call.Err == nil {
		i = e.newLine(i)
		e.layout.level, e.layout.inLeaf = e.layout.level+1, true
	}
	i = e.put(e.put(i, "<"), k.name.Local)
	if k.name.Space != "" {
		e.scope.noteSpace(e.depth)
		i = e.put(e.escape(e.put(i, ` xmlns="`), k.name.Space), `"`)
	}
	for _, attr := range k.attrs {
		i = e.attr(i, attr)
	}
	e.setLimit()
	return i
}

// endTag is the long way of End.
func (e *Encoder) endTag(i int, name string) int {
	if e.layout.on() && e.call.Err == nil {
		e.layout.level--
		if !e.layout.inLeaf {
			i = e.newLine(i)
		}
		e.layout.inLeaf = false
	}
	e.depth--
	if e.depth < e.scope.deepest {
		e.scope.leave(e.depth)
	}
	i = e.Content(e.put(e.put(i, "</"), name))
	e.setLimit()
	return i
}

// layout is the state of indenting.
type layout struct {
	prefix, indent string
	level          int
	started        bool // a line has been begun
	inLeaf         bool // the innermost element has had no child element
}

func (l *layout) on() bool { return len(l.prefix)+len(l.indent) > 0 }

func (e *Encoder) newLine(i int) int {
	if e.layout.started {
		i = e.put(i, "\n")
	}
	e.layout.started = true
	i = e.put(i, e.layout.prefix)
	for range e.layout.level {
		i = e.put(i, e.layout.indent)
	}
	return i
}

// attr writes an attribute, unless it has no name.
func (e *Encoder) attr(i int, attr xml.Attr) int {
	if attr.Name.Local == "" {
		return i
	}
	return e.put(e.escape(e.openAttr(i, attr.Name), attr.Value), `"`)
}

func (e *Encoder) openAttr(i int, name xml.Name) int {
	i = e.put(i, " ")
	if name.Space != "" {
		prefix, isNew := e.scope.prefixFor(name.Space, e.depth)
		if isNew {
			i = e.put(e.put(e.put(i, "xmlns:"), prefix), `="`)
			i = e.put(e.escape(i, name.Space), `" `)
		}
		i = e.put(e.put(i, prefix), ":")
	}
	return e.put(e.put(i, name.Local), `="`)
}

// openLeaf writes what precedes a value that is only text, and leaves room for a number and for closeLeaf.
func (e *Encoder) openLeaf(i int, k *Key) int {
	if int64(i)+k.detour > int64(e.limit) {
		return e.openLongLeaf(i, k)
	}
	return k.open.Put(e.call.Buf, i)
}

func (e *Encoder) closeLeaf(i int, k *Key) int {
	if e.longLeaf {
		return e.closeLongLeaf(i, k)
	}
	return k.close.Put(e.call.Buf, i)
}

func (e *Encoder) openLongLeaf(i int, k *Key) int {
	e.longLeaf = true
	switch {
	case k.mode.IsElement():
		return e.Content(e.startTag(i, k))
	case k.mode.IsAttr():
		return e.openAttr(i, k.name)
	case k.mode == schema.XMLCDATA:
		return e.put(i, syntax.CDATAOpen)
	}
	return e.put(i, "")
}

func (e *Encoder) closeLongLeaf(i int, k *Key) int {
	e.longLeaf = false
	switch {
	case k.mode.IsElement():
		return e.endTag(i, k.name.Local)
	case k.mode.IsAttr():
		return e.put(i, `"`)
	case k.mode == schema.XMLCDATA:
		return e.put(i, syntax.CDATAClose)
	}
	return i
}
