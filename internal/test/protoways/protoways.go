// Package protoways gives tests and benchmarks the two ways in which Kiln serves Protocol Buffers.
// The format has no dialect, which is how they keep generated code out elsewhere.
package protoways

import (
	internal "github.com/kiln/kiln/internal/format/protobuf"
	"github.com/kiln/kiln/internal/format/protobuf/engine"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/protobuf"
)

// A Way writes and reads messages.
type Way struct {
	Name      string
	Marshal   func(v any) ([]byte, error)
	Unmarshal func(data []byte, v any) error
}

// Both returns the usual way, which takes generated code, and then that of Engine.
func Both(o protobuf.Options) []Way { return []Way{{"generated", o.Marshal, o.Unmarshal}, Engine(o)} }

// Engine returns the way that never takes generated code.
func Engine(o protobuf.Options) Way {
	var c internal.Config
	c.Writer.Canonical, c.Reader.DisallowUnknownFields, c.Reader.ZeroCopy = o.Canonical, o.DisallowUnknownFields, o.ZeroCopy
	internal.Resolve(&c, o.Limits)
	c = internal.Sealed(c)
	c.Engine, _ = engine.Default.Family.EngineFor(schema.Protobuf, schema.Dialect{Tags: "none"})
	c.Pin()
	return Way{
		Name:      "engine",
		Marshal:   func(v any) ([]byte, error) { return c.Append(nil, nil, v) },
		Unmarshal: func(data []byte, v any) error { return c.Unmarshal(data, nil, v) },
	}
}
