package protobuf

import (
	"google.golang.org/protobuf/proto"

	"github.com/kiln/kiln/internal/format/protobuf"
	"github.com/kiln/kiln/internal/format/protobuf/engine"
	"github.com/kiln/kiln/internal/format/protobuf/wire"
)

// A GRPCCodec is an encoding.Codec of google.golang.org/grpc, which this package does not import.
// It takes plain structs and generated messages, and leaves any other proto.Message to protobuf-go.
// No decoded message points into gRPC's buffers, whatever its tags and the options say.
type GRPCCodec struct{ config protobuf.Config }

// NewGRPCCodec returns a codec named "proto". To use it for all of a program's calls, register it in an init function:
//
//	encoding.RegisterCodec(protobuf.NewGRPCCodec(protobuf.Options{}))
//
// For one server or one call, give it to grpc.ForceServerCodec or grpc.ForceCodec.
func NewGRPCCodec(o Options) *GRPCCodec {
	config := o.config()
	config.Reader.MakeTransient()
	c := &GRPCCodec{protobuf.Sealed(config)}
	c.config.Pin()
	return c
}

// Name returns "proto", the content subtype of gRPC's own codec.
func (*GRPCCodec) Name() string { return "proto" }

// Marshal is [Marshal].
func (c *GRPCCodec) Marshal(v any) ([]byte, error) {
	t := c.config.Engine.TypeOf(v)
	if m := foreign(t, v); m != nil {
		return proto.MarshalOptions{Deterministic: c.config.Writer.Canonical}.Marshal(m)
	}
	return c.config.Append(nil, t, v)
}

// Unmarshal is [Unmarshal].
func (c *GRPCCodec) Unmarshal(data []byte, v any) error {
	t := c.config.Engine.TypeOf(v)
	if m := foreign(t, v); m != nil {
		return proto.UnmarshalOptions{RecursionLimit: c.config.Reader.MaxDepth}.Unmarshal(data, m)
	}
	return c.config.Unmarshal(data, t, v)
}

// foreign returns v if Kiln refuses its type t, and gRPC's own codec would take it. A struct that embeds a message is one.
func foreign(t *engine.Type, v any) proto.Message {
	if t == nil || engine.NotesOf(t).Err == nil {
		return nil
	}
	return wire.AsMessage(v)
}
