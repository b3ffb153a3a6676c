package schema

import (
	"fmt"
	"hash/fnv"
	"reflect"
	"slices"
	"strconv"
)

// Fingerprint sums up all that code generated for n relies on. Generated files
// record it, so the same plan must give the same sum in every release: a new
// feature may add to the description only of the types that use it.
//
// The types of the unchecked fields, named as by [Step.ID], are left out. They
// differ between platforms, and generated code leaves them to the engine.
func Fingerprint(n *Node, unchecked []string) uint64 {
	d := describer{unchecked: unchecked, seen: map[*Node]int{}}
	d.node(n)
	return d.sum()
}

// Outline is like Fingerprint, but stops at other named structs. It tells
// which type has changed once a fingerprint no longer matches.
func Outline(n *Node, unchecked []string) uint32 {
	d := describer{unchecked: unchecked, seen: map[*Node]int{}, shallow: true}
	d.word(n.Type.Name())
	d.node(n)
	return uint32(d.sum() >> 32)
}

// HasOutline reports whether outlines stop at n, and so whether it needs its own.
func (n *Node) HasOutline() bool {
	return n.Kind == reflect.Struct && n.Type.Name() != "" && n.Builtin != Opt
}

// ID names a declared field alike in both front ends.
func (s Step) ID() string { return s.Owner.Name() + "." + s.Name }

type describer struct {
	text      []byte
	unchecked []string
	seen      map[*Node]int
	shallow   bool
}

func (d *describer) sum() uint64 {
	h := fnv.New64a()
	h.Write(d.text)
	return h.Sum64()
}

func (d *describer) word(s string) {
	d.number('"', len(s))
	d.text = append(d.text, s...)
}

// number writes a labelled property, unless it has its default.
func (d *describer) number(label byte, n int) {
	if n != 0 {
		d.text = append(strconv.AppendInt(append(d.text, label), int64(n), 10), ' ')
	}
}

// methods is number for a set, which need not fit an int.
func (d *describer) methods(label byte, set Method) {
	if set != NoMethod {
		d.text = append(strconv.AppendUint(append(d.text, label), uint64(set), 10), ' ')
	}
}

func (d *describer) flag(label byte, set bool) {
	if set {
		d.number(label, 1)
	}
}

func (d *describer) layout(l Layout) {
	if l != nil {
		d.word("@" + l.Describe())
	}
}

func (d *describer) node(n *Node) {
	if earlier, ok := d.seen[n]; ok {
		d.number('^', earlier)
		return
	}
	d.seen[n] = len(d.seen) + 1
	if d.shallow && len(d.seen) > 1 && n.HasOutline() {
		d.word(n.Type.Name())
		return
	}
	d.text = append(d.text, '(')
	d.number('k', int(n.Kind))
	d.number('b', int(n.Builtin))
	d.methods('e', n.Encode)
	d.methods('v', n.EncodeValue)
	d.methods('d', n.Decode)
	d.number('l', n.Len)
	d.number('w', int(n.EncodeKey))
	d.number('r', int(n.DecodeKey))
	d.methods('m', n.KeyDecoder)
	d.flag('s', n.Sealed)
	d.flag('!', len(n.problems) > 0)
	d.flag('x', n.Extensible)
	d.flag('a', n.ToArray)
	d.flag('h', n.Opaque)
	d.flag('F', n.HasFormer)
	d.flag('V', n.HasFormer && n.NeverArray)
	d.flag('u', n.Unknown != nil)
	d.flag('I', n.Style.Intern)
	d.flag('N', n.Style.NoCopy)
	d.flag('Q', n.Style.Quoted)
	d.flag('E', n.Style.EmptyIsNil)
	d.number('A', int(n.Style.As))
	d.flag('%', n.Style.Percent)
	d.methods('X', n.Extra.Encode|n.Extra.Decode)
	d.number('K', int(n.KeyKind))
	d.flag('M', n.MapBySlice)
	d.flag('H', n.MayHaveOwnDialect())
	d.flag('B', n.Rules.Foreign && n.WritesBytes())
	d.flag('2', n.Rules == JSONv2.Rules)
	d.flag('G', n.Delegated != "")
	for _, step := range n.Renewed {
		d.word("*" + step.Name)
	}
	if n.Style.Format != "" {
		d.word(n.Style.Format)
	}
	d.layout(n.Layout)
	for _, part := range []*Node{n.Key, n.Elem} {
		if part != nil {
			d.node(part)
		}
	}
	for f := range n.Members() {
		d.field(f)
	}
	d.text = append(d.text, ')')
}

func (d *describer) field(f *Field) {
	d.text = append(d.text, ';')
	d.word(f.Key)
	for _, alias := range f.Aliases {
		d.word("|" + alias)
	}
	for _, step := range f.Embedded() {
		d.word(step.Name)
		d.flag('*', step.Type.Kind() == reflect.Pointer)
	}
	d.word(f.Declared().Name)
	d.flag('o', f.OmitEmpty)
	d.flag('z', f.OmitZero)
	d.flag('y', f.OmitEmptyOutput)
	d.flag('q', f.Quoted)
	d.flag('n', f.IntegerKey)
	d.number('c', int(f.Casing))
	d.flag('O', f.ReadOnly)
	d.flag('R', f.Required)
	if f.Default != nil {
		d.word(fmt.Sprint("=", f.Default))
	}
	d.layout(f.Layout)
	if len(d.unchecked) == 0 || !slices.Contains(d.unchecked, f.Declared().ID()) {
		d.flag('i', f.HasIsZero)
		d.flag('D', f.HasIsDefined)
		d.node(f.Node)
	}
}
