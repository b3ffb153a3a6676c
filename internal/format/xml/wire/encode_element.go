package wire

import (
	"encoding/xml"

	"github.com/kiln/kiln/internal/format/xml/syntax"
	"github.com/kiln/kiln/internal/kernel/keyset"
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
		e.named = append(e.named, new(slowKey(name)))
	}
	k = e.named[e.depth]
	k.name = name
	return k
}

// fits reports whether a key's text, a short value and the key's end may be put at i without further checks.
func (e *Encoder) fits(i int, text *keyset.Text) bool { return int64(i)+text.Detour <= int64(e.limit) }

// Begin writes a start tag as far as its attributes. If it reports false, the call has failed.
func (e *Encoder) Begin(i int, k *Key) (next int, ok bool) {
	if !e.fits(i, &k.open) {
		if e.call.Err == nil {
			i = e.startTag(i, k)
		}
		return i, e.call.Err == nil
	}
	e.depth++
	if e.depth >= e.call.MaxDepth {
		// The slow path refuses any child.
		e.limit = -1
	}
	return k.open.Put(e.call.Buf, i) - len(">"), true
}

// Content ends the start tag.
func (e *Encoder) Content(i int) int {
	// Whatever wrote the tag so far has left slack after it.
	mem.Store8(e.call.Buf, i, '>')
	return i + 1
}

// UnqualifiedContent is Content for a struct whose XMLName has no name in its tag. Unless it has a
// namespace of its own, it undeclares that of its parent (Namespaces in XML 1.0, section 6.2).
func (e *Encoder) UnqualifiedContent(i int, k *Key) int {
	if k.name.Space == "" && e.scope.hasSpace(e.depth-1) {
		i = e.put(i, ` xmlns=""`)
	}
	return e.Content(i)
}

// End writes an end tag.
func (e *Encoder) End(i int, k *Key) int {
	if !e.fits(i, &k.close) {
		return e.endTag(i, k.name.Local)
	}
	e.ascend()
	return k.close.Put(e.call.Buf, i)
}

// ascend leaves the innermost element.
func (e *Encoder) ascend() {
	e.depth--
	if e.depth < e.scope.deepest {
		e.scope.leave(e.depth)
	}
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

// startTag is the slow path of Begin.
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
	if k.name.Space != "" {
		e.scope.noteSpace(e.depth)
	}
	if k.start != "" {
		i = e.put(i, k.start) - len(">")
	} else {
		i = e.putAll(i, "<", k.name.Local)
		if k.name.Space != "" {
			i = e.put(i, ` xmlns="`)
			i = e.escape(i, k.name.Space)
			i = e.put(i, `"`)
		}
	}
	for _, attr := range k.attrs {
		i = e.attr(i, attr)
	}
	e.setLimit()
	return i
}

// endTag is the slow path of End.
func (e *Encoder) endTag(i int, name string) int {
	if e.layout.on() && e.call.Err == nil {
		e.layout.level--
		if !e.layout.inLeaf {
			i = e.newLine(i)
		}
		e.layout.inLeaf = false
	}
	e.ascend()
	i = e.putAll(i, "</", name, ">")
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

// attr writes an attribute that a value has made, unless it has no name.
func (e *Encoder) attr(i int, attr xml.Attr) int {
	if attr.Name.Local == "" {
		return i
	}
	i = e.openAttr(i, attr.Name, "", "")
	i = e.escape(i, attr.Value)
	return e.put(i, `"`)
}

// openAttr writes an attribute as far as its value. stem and start are a [Key]'s prefix and start, or empty.
func (e *Encoder) openAttr(i int, name xml.Name, stem, start string) int {
	if name.Space != "" {
		prefix, isNew := e.scope.prefixFor(name.Space, stem, e.depth)
		if isNew && prefix == stem {
			return e.put(i, start)
		}
		if isNew {
			i = e.putAll(i, " xmlns:", prefix, `="`)
			i = e.escape(i, name.Space)
			i = e.put(i, `"`)
		}
		return e.putAll(i, " ", prefix, ":", name.Local, `="`)
	}
	return e.putAll(i, " ", name.Local, `="`)
}

// openLeaf writes what precedes a value that is only text, and leaves room for a number and for closeLeaf.
func (e *Encoder) openLeaf(i int, k *Key) int {
	if !e.fits(i, &k.open) {
		return e.openSlowLeaf(i, k)
	}
	return k.open.Put(e.call.Buf, i)
}

func (e *Encoder) closeLeaf(i int, k *Key) int {
	if e.slowLeaf {
		return e.closeSlowLeaf(i, k)
	}
	return k.close.Put(e.call.Buf, i)
}

func (e *Encoder) openSlowLeaf(i int, k *Key) int {
	switch {
	case k.mode.IsAttr():
		i = e.openAttr(i, k.name, k.prefix, k.start)
	case k.mode == schema.XMLCDATA:
		i = e.put(i, syntax.CDATAOpen)
	case !k.mode.IsElement():
		i = e.put(i, "")
	case e.fits(i, &k.close): // a leaf has no child to which its namespace could matter
		return e.put(i, k.start)
	default:
		i = e.Content(e.startTag(i, k))
	}
	e.slowLeaf = true
	return i
}

func (e *Encoder) closeSlowLeaf(i int, k *Key) int {
	e.slowLeaf = false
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
