package schema

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
)

// This file finds the fields of a message. They end up in the order in which
// protobuf-go writes them: by number, and then the oneofs as they are declared.

func (p *Plan) planProtoStruct(n *Node, m *ProtoNode) {
	switch m.Origin {
	case ProtoPlain:
		p.planPlainProtoFields(n, m, n.Type, nil)
	case ProtoOpen:
		p.planOpenFields(n, m)
	}
	rank := func(f Field) (oneof int, number int32) {
		if shape := f.Proto().Shape; shape == ProtoOneof || shape == ProtoInlineUnion {
			oneof = 1 + f.Path[0].Index
		}
		return oneof, f.Proto().Number
	}
	slices.SortStableFunc(n.Fields, func(a, b Field) int {
		oneofA, numberA := rank(a)
		oneofB, numberB := rank(b)
		return cmp.Or(cmp.Compare(oneofA, oneofB), cmp.Compare(numberA, numberB))
	})
	for i := 1; i < len(n.Fields); i++ {
		earlier, f := &n.Fields[i-1], &n.Fields[i]
		if number := f.Proto().Number; number != 0 && number == earlier.Proto().Number {
			n.report(f.Declared(), fmt.Sprintf("protobuf tag: %s has the number %d too; write one that the struct has never used, such as %d",
				earlier.Declared().Name, number, n.freeProtoNumber()))
		}
	}
}

// planPlainProtoFields adds the fields of t, which is n's own type or one that path embeds in it.
func (p *Plan) planPlainProtoFields(n *Node, m *ProtoNode, t Type, path []Step) {
	for step := range FieldsOf(t) {
		text, tagged := step.Tag.Lookup("protobuf")
		tag, err := parseProtoTag(text)
		way := append(slices.Clip(path), step)
		m.Numbered = m.Numbered || tagged && !tag.skip
		switch {
		case tagged && err != nil:
			n.report(step, "protobuf tag: "+err.Error())
		case tag.skip:
		case step.holdsOptions():
			if len(path) == 0 && tagged {
				m.Variant = tag.number
			}
		case isMessageState(step.Type):
			n.report(step, "the struct has the fields of a generated message but not its methods; use the generated type, or an alias of it")
		case !step.Exported && tagged:
			n.report(step, "protobuf tag: the field is not exported, so it is never read or written")
		case !tagged && step.embedsStruct():
			p.planEmbeddedProto(n, m, way)
		case !step.Exported:
		case !tagged:
			n.report(step, fmt.Sprintf(`protobuf needs a number for each field; tag this one protobuf:"%d", or protobuf:"-" to leave it out`, n.freeProtoNumber()))
		case tag.unknown && (!IsPlainBytes(step.Type) || m.Unknown != nil):
			n.report(step, "protobuf tag: unknown is for one field of a struct, of type []byte")
		case tag.unknown:
			m.Unknown = way
		default:
			p.addPlainProtoField(n, way, tag)
		}
	}
}

// planEmbeddedProto promotes the fields of an embedded struct that has no number.
func (p *Plan) planEmbeddedProto(n *Node, m *ProtoNode, path []Step) {
	step := path[len(path)-1]
	target := TargetOf(step.Type)
	origin, _ := protoOriginOf(target)
	switch {
	case IsInert(target):
	case origin != ProtoPlain || hidesAll(target) || slices.ContainsFunc(path, func(s Step) bool { return s.Owner == target }):
		n.report(step, fmt.Sprintf(`the fields of %v cannot be promoted in protobuf; tag it protobuf:"%d", or protobuf:"-" to leave it out`, target, n.freeProtoNumber()))
	case !step.Exported && isPointer(step.Type):
		n.report(step, `an embedded pointer that is not exported cannot be decoded; embed the struct itself, or tag it protobuf:"-"`)
	default:
		p.planPlainProtoFields(n, m, target, path)
	}
}

func (p *Plan) addPlainProtoField(n *Node, path []Step, tag protoTag) {
	step := path[len(path)-1]
	var own fieldTag
	n.report(step, readOwnTag(step.Tag, &own, fieldOptionTable)...)
	layout := &ProtoField{Number: tag.number}
	f := Field{Key: cmp.Or(tag.name, Snake.Apply(step.Name)), Path: path, Layout: layout}
	style, err := p.checkStyle(own.style, step.Type)
	if err == nil && own.hasDefault {
		f.Default, err = parseDefault(own.defaultText, step.Type)
	}
	if err == nil && own.hasDefault && f.BehindPointer() {
		err = errors.New("in protobuf a default cannot lie behind an embedded pointer; embed the struct itself")
	}
	if err == nil && own.required && tag.union {
		err = errors.New(`a oneof cannot be required; give the field a number in place of ",oneof"`)
	}
	if err != nil {
		n.report(step, "kiln tag: "+err.Error())
		return
	}
	style.Format = "" // times and bytes have one form here
	if foreign := foreignWithoutNumbers(step, style); foreign != nil {
		err = fmt.Errorf("%v has no field numbers, and lacks MarshalText or UnmarshalText; use a struct of your own, a pointer or a kiln.Opt", foreign)
	} else {
		f.Node = p.node(step.Type, behindPointer, style)
		keyTag, valueTag := mapEntryTags(step, tag)
		err = p.planProtoShape(layout, f.Node, tag, keyTag, valueTag, false)
	}
	if err == nil && tag.union {
		layout.Shape = ProtoInlineUnion
		if m := f.Node.Proto(); m == nil || m.Origin != ProtoUnion {
			err = errors.New("oneof is for an interface that kiln.Union declares")
		}
	}
	if err != nil {
		n.report(step, fmt.Sprintf(`protobuf cannot hold %v: %v, or tag the field protobuf:"-"`, step.Type, err))
		return
	}
	if preset, ok := f.Default.(int64); ok && layout.Value.Kind == ProtoDuration {
		layout.Value.Preset = time.Duration(preset)
	}
	// An empty list or map cannot be told from one that is absent.
	f.Required = (own.required || tag.required) && layout.Shape <= ProtoOpt
	if f.Tracked() && layout.Shape == ProtoImplicit {
		layout.Shape = ProtoAlways
	}
	n.Fields = append(n.Fields, f)
}

// foreignWithoutNumbers returns the struct in a field that could not be mended by adding tags: one of another package, or one that hides all its data.
func foreignWithoutNumbers(field Step, style Style) Type {
	if style.As == AsText || style.As == AsJSON {
		return nil
	}
	writesItself := func(t Type) bool {
		_, methods := t.Methods()
		return style.As == AsUsual && chooseWhole(methods, textMethods, binaryMethods).isWhole()
	}
	t := descend(field.Type, func(t Type) bool { return passesStyleOn(t) && !writesItself(t) })
	if t.Kind() != reflect.Struct || writesItself(t) {
		return nil
	}
	origin, _ := protoOriginOf(t)
	_, numbered := protoSpellings(t, map[Type]bool{})
	hides, shows := visibility(t, map[Type]bool{})
	isForeign := t.PkgPath() != "" && t.PkgPath() != field.Owner.PkgPath()
	if origin == ProtoPlain && !numbered && (shows && isForeign || hides && !shows) {
		return t
	}
	return nil
}

// mapEntryTags returns what protoc-gen-go's further tags say. In Kiln's spelling a map's option is for its values.
func mapEntryTags(field Step, tag protoTag) (key, value protoTag) {
	if !tag.generated {
		return protoTag{}, tag
	}
	key, _ = parseProtoTag(field.Tag.Get("protobuf_key"))
	value, _ = parseProtoTag(field.Tag.Get("protobuf_val"))
	return key, value
}

// freeProtoNumber returns a number to suggest in a message's next problem, which no earlier one has suggested.
func (n *Node) freeProtoNumber() int32 {
	return unreserved(nextProtoNumber(n.Type)) + int32(len(n.problems))
}

// nextProtoNumber returns the number after the highest in the tags of a struct and of those that it embeds by value.
func nextProtoNumber(t Type) int32 {
	next := int32(1)
	for f := range FieldsOf(t) {
		text, tagged := f.Tag.Lookup("protobuf")
		if tag, _ := parseProtoTag(text); tagged && !f.holdsOptions() {
			next = max(next, tag.number+1)
		} else if f.Embedded {
			next = max(next, nextProtoNumber(f.Type))
		}
	}
	return next
}

// What follows is for the output of protoc-gen-go.

func isMessageState(t Type) bool {
	return t.Name() == "MessageState" && t.PkgPath() == "google.golang.org/protobuf/internal/impl"
}

func hasMessageState(t Type) bool { return t.NumField() > 0 && isMessageState(t.Field(0).Type) }

// A generated message keeps its unknown fields and its extensions in these. Kiln only ever asks them whether they are empty.
const UnknownFieldsName, ExtensionsName = "unknownFields", "extensionFields"

// whyNotOpen returns what keeps a generated message from being no more than its exported fields, or "".
func whyNotOpen(t Type) string {
	var keepsUnknown, extendable, hasOwnFields bool
	for f := range FieldsOf(t) {
		switch {
		case strings.HasPrefix(f.Tag.Get("protogen"), "opaque."):
			return "it has the opaque API"
		case f.Name == ExtensionsName && f.Type.Kind() == reflect.Map:
			extendable = true
		case f.Name == UnknownFieldsName && IsPlainBytes(f.Type):
			keepsUnknown = true
		case f.Index == 0 || f.Name == "sizeCache":
		case !f.Exported || f.Tag.Get("protobuf")+f.Tag.Get("protobuf_oneof") == "":
			return "it has the field " + f.Name + ", which Kiln does not know"
		default:
			hasOwnFields = true
		}
	}
	switch {
	case !keepsUnknown:
		return "it has no place for unknown fields that Kiln knows"
	case extendable && !hasOwnFields: // so protobuf-go would do all the work anyway
		return "it has only extension ranges"
	}
	return ""
}

func (p *Plan) planOpenFields(n *Node, m *ProtoNode) {
	for step := range FieldsOf(n.Type) {
		switch {
		case step.Name == UnknownFieldsName:
			m.Unknown = []Step{step}
		case step.Name == ExtensionsName:
			m.Extendable = true
		case step.Tag.Get("protobuf_oneof") != "":
			for _, wrapper := range n.Type.(ProtoType).OneofWrappers(step.Index) {
				p.addOpenField(n, step, Step{wrapper, 0, wrapper.Field(0)})
			}
		case step.Exported:
			p.addOpenField(n, step, step)
		}
	}
}

// addOpenField adds a field whose value is declared by holder, which is the field itself unless that is a oneof.
func (p *Plan) addOpenField(n *Node, field, holder Step) {
	tag, err := parseProtoTag(holder.Tag.Get("protobuf"))
	layout := &ProtoField{Number: tag.number}
	f := Field{Key: tag.name, Path: []Step{field}, Node: p.Root(holder.Type), Required: tag.required, Layout: layout}
	if err == nil {
		keyTag, valueTag := mapEntryTags(holder, tag)
		err = p.planProtoShape(layout, f.Node, tag, keyTag, valueTag, true)
	}
	switch isBytes := layout.Shape == ProtoImplicit && layout.Value.Kind == ProtoBytes; {
	case err != nil:
		n.report(holder, "protobuf tag: "+err.Error())
		return
	case holder.Owner != field.Owner:
		layout.Shape, layout.Wrapper = ProtoOneof, holder
	case isBytes && (tag.inOneof || tag.required):
		layout.Shape = ProtoOptional
	case isBytes && !tag.proto3: // proto2 and editions have the same tags
		layout.Shape = ProtoMaybeOptional
	}
	n.Fields = append(n.Fields, f)
}
