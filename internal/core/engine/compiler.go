package engine

import (
	"sync"

	"github.com/kiln/kiln/internal/kernel/typecache"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
)

// A Compiler holds all that was compiled under one generation of the registry.
type Compiler[E, K, D any] struct {
	*Family[E, K, D]
	engine     *Engine[E, K, D]
	generation uint32
	types      typecache.Table[Type[E, K, D]]
	members    typecache.Table[Compiled[E, K, D]] // by the type of a pointer to one

	// mu is held while anything is compiled, so a family's functions need no lock of their own.
	mu       sync.Mutex
	encoders map[encoderKey]*Encoder[E, K]
	decoders map[*schema.Node]*Decoder[D]
}

// encoderKey has addressability as Go's rules give it, which decides whether a method with a pointer
// receiver counts. A value that is not addressable by those rules still stands in a variable of the engine's.
type encoderKey struct {
	node        *schema.Node
	addressable bool
}

func (g *Engine[E, K, D]) compiler() *Compiler[E, K, D] {
	if c := g.current.Load(); c != nil && c.generation == registry.Generation() {
		return c
	}
	c := &Compiler[E, K, D]{
		Family:     g.Family,
		engine:     g,
		generation: registry.Generation(),
		encoders:   map[encoderKey]*Encoder[E, K]{},
		decoders:   map[*schema.Node]*Decoder[D]{},
	}
	g.current.Store(c)
	return c
}

// EncoderOf returns the operation that writes a node. For a recursive type it is
// filled in later, so the pointer must be kept; until then its Op is Call.
func (c *Compiler[E, K, D]) EncoderOf(n *schema.Node, addressable bool) *Encoder[E, K] {
	key := encoderKey{n, addressable || !n.DependsOnAddress()}
	encoder := c.encoders[key]
	if encoder != nil {
		return encoder
	}
	encoder = new(Encoder[E, K])
	c.encoders[key] = encoder
	code := c.code(n)
	if !key.addressable {
		code.Encode = code.EncodeValue
	}
	if code.Encode != nil {
		*encoder = WriteByPointer(n, code.Encode)
	} else {
		*encoder = c.Encoder(c, n, key.addressable)
	}
	return encoder
}

// DecoderOf is EncoderOf for decoding.
func (c *Compiler[E, K, D]) DecoderOf(n *schema.Node) *Decoder[D] {
	decoder := c.decoders[n]
	if decoder != nil {
		return decoder
	}
	decoder = new(Decoder[D])
	c.decoders[n] = decoder
	if decode := c.code(n).Decode; decode != nil {
		*decoder = ReadByPointer(n, decode)
	} else {
		*decoder = c.Decoder(c, n)
	}
	return decoder
}

// code returns the generated code for a node. Two files may each hold one direction.
func (c *Compiler[E, K, D]) code(n *schema.Node) (merged Code[E, K, D]) {
	for _, registered := range c.engine.View.Code(n) {
		code := registered.(Code[E, K, D])
		if code.Encode != nil {
			merged.Encode, merged.EncodeValue = code.Encode, code.EncodeValue
		}
		if code.Decode != nil {
			merged.Decode = code.Decode
		}
		if code.Small != nil {
			merged.Small = code.Small
		}
	}
	if c.Override != nil {
		c.Override(c.engine, n, &merged)
	}
	return merged
}

// Compiled has all the operations of one node.
type Compiled[E, K, D any] struct {
	// ValueEncoder is for a value that is not addressable.
	Encoder, ValueEncoder *Encoder[E, K]
	Decoder               *Decoder[D]
}

// Compile returns the operations of a node of g's plan. It must not be called while compiling.
func (g *Engine[E, K, D]) Compile(n *schema.Node) *Compiled[E, K, D] {
	c := g.compiler()
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.compile(n)
}

func (c *Compiler[E, K, D]) compile(n *schema.Node) *Compiled[E, K, D] {
	return &Compiled[E, K, D]{c.EncoderOf(n, true), c.EncoderOf(n, false), c.DecoderOf(n)}
}
