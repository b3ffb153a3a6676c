package protobuf

import (
	"github.com/kiln/kiln/internal/format/protobuf"
	"github.com/kiln/kiln/internal/format/protobuf/engine"
	"github.com/kiln/kiln/internal/format/protobuf/wire"
)

// A GRPCCodec is an encoding.Codec of google.golang.org/grpc, which this package does not import.
// It takes plain structs and generated messages, and leaves any other proto.Message to protobuf-go.
// A struct that embeds a message, and has no numbers of its own, stands for that message.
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

// Marshal returns the encoding of a message, as [Options.Marshal] does.
func (c *GRPCCodec) Marshal(v any) ([]byte, error) {
	t, v := c.messageOf(v)
	return c.config.Append(nil, t, v)
}

// Unmarshal decodes data into a message, as [Options.Unmarshal] does.
func (c *GRPCCodec) Unmarshal(data []byte, v any) error {
	t, v := c.messageOf(v)
	return c.config.Unmarshal(data, t, v)
}

// messageOf returns the message that v stands for, and its type.
func (c *GRPCCodec) messageOf(v any) (*engine.Type, any) {
	t := c.config.Engine.TypeOf(v)
	if t == nil || engine.NotesOf(t).Err == nil {
		return t, v
	}
	layout, m := engine.NotesOf(t).Message.Proto(), wire.AsMessage(v)
	if m == nil || layout != nil && layout.Numbered {
		return t, v
	}
	m = m.ProtoReflect().Interface()
	return c.config.Engine.TypeOf(m), m
}
