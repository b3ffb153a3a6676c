// Package protobuf reads and writes Protocol Buffers. It takes plain Go structs whose
// fields have numbers, and the messages that protoc-gen-go has generated.
//
// # Plain structs
//
// Each exported field has a number, or is left out:
//
//	type Order struct {
//		ID      int64             `protobuf:"1"`
//		Change  int32             `protobuf:"2,zigzag"`
//		Note    *string           `protobuf:"3"`
//		Items   []Item            `protobuf:"4"`
//		Labels  map[string]string `protobuf:"5"`
//		Placed  time.Time         `protobuf:"6"`
//		Cached  bool              `protobuf:"-"`
//		Unknown []byte            `protobuf:",unknown"`
//	}
//
// A pointer or a [kiln.Opt] has presence, and any other field is left out if it is zero. A slice is a repeated field,
// which is packed if it holds numbers. A time.Time is a google.protobuf.Timestamp, and a time.Duration is a Duration.
// A type with MarshalText and UnmarshalText is a string. An interface that [kiln.Union] declares is a message that
// holds a oneof, or with `protobuf:",oneof"` a oneof of the struct's own. Each variant has its number on a blank field:
//
//	type Card struct {
//		_     struct{} `protobuf:"10"`
//		Token uint64   `protobuf:"1,fixed"`
//	}
//
// # Generated messages
//
// These need no change, and get the results of google.golang.org/protobuf. To make one faster, mark an alias of it:
//
//	//kiln:generate protobuf
//	type ExportRequest = tracepb.ExportTraceServiceRequest
//
// Extensions, and messages of the opaque API, are handed to protobuf-go. [NewGRPCCodec] puts Kiln behind gRPC.
//
// docs/protobuf.md has all the rules.
package protobuf
