package schema

import (
	"fmt"
	"slices"
)

// A PackedStruct is the [Layout] of a struct in the binary formats, where its fields do not say everything.
// It is alike in all four where the tags are, so that they can share generated code.
type PackedStruct struct {
	// Shared are the keys that no field has, since several want them.
	Shared []string
	// Unlisted names a field that is left out by a tag which msgp and vmihailenco/msgpack ignore. Their arrays hold it.
	Unlisted string
	// Unwritable says why the struct is only read: to write it would lose a field, or go against a tag.
	// It is no [Problem], since data that has been stored must still open.
	Unwritable string

	foreign []string
}

// Describe implements [Layout].
func (s *PackedStruct) Describe() string {
	return fmt.Sprint(s.Shared, s.Unlisted, s.Unwritable != "", s.foreign)
}

// Packed returns what a binary format must know of a struct beside its fields.
func (n *Node) Packed() PackedStruct {
	if s, ok := n.Layout.(*PackedStruct); ok {
		return *s
	}
	return PackedStruct{}
}

// ForeignKeys returns the keys under which msgp or vmihailenco/msgpack write parts of a struct, and which none of its fields has.
func (n *Node) ForeignKeys() []string {
	if n.Rules.Foreign {
		return nil
	}
	own, aliases := n.Keys(), n.Aliases()
	keys := slices.DeleteFunc(surveyMessagePack(n.Type).keys, func(key string) bool {
		_, isAlias := aliases[key]
		return isAlias || slices.Contains(own, key)
	})
	slices.Sort(keys)
	return slices.Compact(keys)
}

// refuseWriting keeps the first reason.
func (s *PackedStruct) refuseWriting(field Step, why string) {
	if s.Unwritable == "" {
		s.Unwritable = "field " + field.ID() + ": " + why
	}
}

// notePackedTag records what a field's tag means for its struct.
func (s *PackedStruct) notePackedTag(field Step, tag fieldTag) {
	if tag.unwritable != "" {
		s.refuseWriting(field, tag.unwritable)
	}
	if _, tagged := messagePackTagOf(field.Tag); tag.skip && !tag.unknown && !tagged && s.Unlisted == "" {
		s.Unlisted = field.Name
	}
}

// noteRivals records the fields of one depth that have lost their key to each other, or to a neighbour in their own struct.
// One that loses it to a field of another struct is overridden, as Go's rules for embedding have it.
func (s *PackedStruct) noteRivals(found, winners []candidate) {
	for _, c := range found {
		at := slices.IndexFunc(winners, func(w candidate) bool { return w.Key == c.Key })
		if c.tag.unknown || at >= 0 && !areNeighbours(&c.Field, &winners[at].Field) {
			continue
		}
		s.refuseWriting(c.Declared(), fmt.Sprintf("another field has the key %q too; give one of them another key, or leave it out", c.Key))
	}
}

func areNeighbours(a, b *Field) bool {
	x, y := a.Declared(), b.Declared()
	return x.Owner == y.Owner && x.Index != y.Index
}

// finishPacked completes s, and gives it to n if it says anything.
func (n *Node) finishPacked(s *PackedStruct) {
	s.Shared = slices.Sorted(slices.Values(n.contested))
	survey := surveyMessagePack(n.Type)
	if survey.asArray && n.ToArray && s.Unlisted != "" && s.Unwritable == "" {
		s.Unwritable = fmt.Sprintf("field %s.%s: under as_array, vmihailenco/msgpack gives it a place whatever its json tag says; "+
			`name it in a msgpack tag, or tag it msgpack:"-"`, n.Type.Name(), s.Unlisted)
	}
	if survey.tagged { // else the foreign keys are Go names, which a fingerprint has already
		s.foreign = survey.keys
	}
	if s.Shared != nil || s.Unlisted != "" || s.Unwritable != "" || s.foreign != nil {
		n.Layout = s
	}
}
