package schema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A protoTag is what a protobuf tag says, in Kiln's spelling or in that of protoc-gen-go.
type protoTag struct {
	number int32
	// encoding is "zigzag", "fixed", "group" or empty.
	encoding             string
	skip, unknown, union bool

	// The rest is for protoc-gen-go's spelling: "varint,3,rep,packed,name=sizes,proto3".
	generated                         bool
	width                             WireType // WireFixed32 or WireFixed64, if it names one
	name                              string
	required, packed, proto3, inOneof bool
}

var protoWireWords = map[string]string{
	"varint": "", "bytes": "", "group": "group",
	"zigzag32": "zigzag", "zigzag64": "zigzag", "fixed32": "fixed", "fixed64": "fixed",
}

var protoWidths = map[string]WireType{"fixed32": WireFixed32, "fixed64": WireFixed64}

func parseProtoTag(text string) (t protoTag, err error) {
	shared := splitTag(text)
	_, generated := protoWireWords[shared.name]
	switch {
	case text == "-":
		return protoTag{skip: true}, nil
	case text == ",unknown":
		return protoTag{unknown: true}, nil
	case text == ",oneof":
		return protoTag{union: true}, nil
	case generated && len(shared.options) > 0:
		return parseGeneratedProtoTag(shared.name, shared.options)
	}
	if t.number, err = parseProtoNumber(shared.name); err != nil {
		return t, err
	}
	for _, option := range shared.options {
		if option == "oneof" || option == "unknown" {
			return t, fmt.Errorf(`%s goes without a number; write protobuf:",%[1]s"`, option)
		}
		if option != "zigzag" && option != "fixed" || t.encoding != "" {
			return t, fmt.Errorf(`%q has the option %q, but a number can be followed only by ",zigzag" or by ",fixed"`, text, option)
		}
		t.encoding = option
	}
	return t, nil
}

func parseGeneratedProtoTag(wireWord string, words []string) (t protoTag, err error) {
	t = protoTag{encoding: protoWireWords[wireWord], width: protoWidths[wireWord], generated: true}
	t.number, err = parseProtoNumber(words[0])
	// A default comes last, and may hold commas.
	if at := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "def=") }); at >= 0 {
		words = words[:at]
	}
	has := sharedTag{options: words}.has
	t.required, t.packed, t.proto3, t.inOneof = has("req"), has("packed"), has("proto3"), has("oneof")
	for _, word := range words {
		if name, ok := strings.CutPrefix(word, "name="); ok {
			t.name = name
		}
	}
	return t, err
}

const firstReserved, lastReserved = 19000, 19999

// unreserved returns the first number from some number on that a field may have.
func unreserved(number int32) int32 {
	if firstReserved <= number && number <= lastReserved {
		return lastReserved + 1
	}
	return number
}

func parseProtoNumber(text string) (int32, error) {
	number, err := strconv.ParseUint(text, 10, 64)
	switch {
	case err != nil:
		return 0, fmt.Errorf(`%q is no field number; write one such as protobuf:"3", or protobuf:"-" to leave the field out`, text)
	case number < 1 || number > MaxProtoNumber:
		return 0, fmt.Errorf("the number %d is out of range; write one from 1 to %d", number, MaxProtoNumber)
	case firstReserved <= number && number <= lastReserved:
		return 0, fmt.Errorf("the numbers from %d to %d are reserved by Protocol Buffers; write another", firstReserved, lastReserved)
	}
	return int32(number), nil
}

// protoSpellings reports whether a struct has protobuf tags in Kiln's spelling, and whether it has any at all.
func protoSpellings(t Type, seen map[Type]bool) (own, any bool) {
	seen[t] = true
	for f := range FieldsOf(t) {
		text, tagged := f.Tag.Lookup("protobuf")
		if tagged && text != "-" {
			_, generated := protoWireWords[splitTag(text).name]
			own, any = own || !generated, true
		} else if target := TargetOf(f.Type); !tagged && f.embedsStruct() && !seen[target] {
			ownWithin, anyWithin := protoSpellings(target, seen)
			own, any = own || ownWithin, any || anyWithin
		}
	}
	return own, any
}
