// Package engine gives the core engine the leaves and the framing of Protocol Buffers, and words the errors of a call.
// The operation of a message writes or reads its fields alone: the field that holds it adds the tag and the length.
package engine

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/kiln/kiln"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/protobuf/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
)

// The types of the core engine, for this format.
type (
	Type     = core.Type[wire.Encoder, wire.Key, wire.Decoder]
	compiler = core.Compiler[wire.Encoder, wire.Key, wire.Decoder]
	encoder  = core.Encoder[wire.Encoder, wire.Key]
	decoder  = core.Decoder[wire.Decoder]
)

var family = &core.Family[wire.Encoder, wire.Key, wire.Decoder]{
	Encoder: compileEncoder,
	Decoder: compileDecoder,
	Writing: core.Writing[wire.Encoder, wire.Key]{Encoding: wire.Encoding, Null: func(_ *wire.Encoder, i int, _ *wire.Key) int { return i }},
	Reading: core.Reading[wire.Decoder]{Decoding: wire.Decoding},
	Hooks:   core.Hooks[wire.Encoder, wire.Key, wire.Decoder]{Annotate: func(n *schema.Node) any { return notesOf(n) }},
}

// An Engine is the core engine, with what [wire.Engine] asks for besides.
type Engine struct {
	*core.Engine[wire.Encoder, wire.Key, wire.Decoder]
}

// Default is the one engine, since the format has no dialects.
var Default = func() Engine {
	g, _ := family.EngineFor(schema.Protobuf, schema.Dialect{})
	return Engine{g}
}()

var view = registry.For(schema.Protobuf, schema.Dialect{})

// Preset implements [wire.Engine].
func (g Engine) Preset(pointer any) { NotesOf(g.TypeOf(pointer)).preset(mem.Target(pointer)) }

// Notes are what is known of the type that a call is given.
type Notes struct {
	// Message is the node of the type, behind all its pointers.
	Message *schema.Node
	// Err says why no value of the type can be written or read.
	Err error
	// Indirect says that more than one pointer leads to the message.
	Indirect bool
	// Foreign says that it may hold a message that another library reads.
	Foreign bool

	// preset is nil if the message has no defaults.
	preset func(mem.Ptr)
	// covered has the ways to all that decoding sets, or is nil if that is the whole struct.
	covered [][]int
}

// NotesOf returns those of a compiled type.
func NotesOf(t *Type) *Notes { return t.Notes.(*Notes) }

func notesOf(n *schema.Node) *Notes {
	notes := &Notes{Message: n}
	for hops := 0; notes.Message.Kind == reflect.Pointer && !notes.Message.Endless; hops++ {
		notes.Message, notes.Indirect = notes.Message.Elem, hops > 0
	}
	message := notes.Message
	t := schema.ReflectType(message.Type)
	if message.Proto() == nil {
		err := fmt.Errorf("protobuf: %v is no message; use a struct whose fields have numbers", t)
		notes.Err = &kiln.Error{Kind: kiln.KindUnsupported, Type: t, Err: err}
	} else if problems := problemsOf(message); problems != nil {
		notes.Err = &kiln.Error{Kind: kiln.KindUsage, Type: t, Err: errors.Join(problems...)}
	} else {
		notes.preset, notes.covered = presetOf(message), coveredBy(message)
		notes.Foreign = slices.ContainsFunc(message.ProtoMessages(variantsOf), func(n *schema.Node) bool { return n.Proto().IsForeign() })
	}
	return notes
}

// presetOf returns what gives a new message its defaults, or nil if it has none.
func presetOf(n *schema.Node) func(mem.Ptr) {
	if n.Proto() == nil || !n.HasProtoDefaults() {
		return nil
	}
	var steps []func(mem.Ptr)
	for f := range n.Members() {
		if f.Default != nil {
			steps = append(steps, core.DefaultOf(f).Apply)
		} else if inner := presetOf(f.Node); inner != nil && !f.BehindPointer() {
			path := core.PathOf(f.Path)
			steps = append(steps, func(p mem.Ptr) { inner(path.Find(p)) })
		}
	}
	return func(p mem.Ptr) {
		for _, step := range steps {
			step(p)
		}
	}
}
