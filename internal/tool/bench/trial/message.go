package trial

import (
	"reflect"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// IsMessage reports whether protoc-gen-go has generated a type. One that only embeds such a message is none.
func IsMessage(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() > 0 &&
		t.Field(0).Type.PkgPath() == "google.golang.org/protobuf/internal/impl" &&
		reflect.PointerTo(t).Implements(reflect.TypeFor[proto.Message]())
}

// readProtoJSON reads the JSON that Protocol Buffers define for a message, which alone can fill a oneof.
func readProtoJSON(text []byte, pointer any) error {
	err := protojson.Unmarshal(text, pointer.(proto.Message))
	forgetCaches(pointer)
	return err
}

// areEqualMessages also sees what the opaque API hides.
func areEqualMessages(a, b any) bool {
	return IsMessage(reflect.TypeOf(a).Elem()) && proto.Equal(a.(proto.Message), b.(proto.Message))
}

// forgetCaches clears what protobuf-go notes in each message that it handles, which is no part of the data.
func forgetCaches(pointer any) {
	visit(pointer, func(v reflect.Value) {
		if !IsMessage(v.Type()) {
			return
		}
		for _, name := range []string{"state", "sizeCache"} {
			if cache := v.FieldByName(name); cache.IsValid() {
				unlocked(cache).SetZero()
			}
		}
	})
}
