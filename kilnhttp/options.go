package kilnhttp

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
)

const defaultMaxBytes = 32 << 20

// defaultMemory returns the default MaxMemory for a body of some length. The factor is more than an array
// of the smallest objects takes in an interface. The cap leaves a process of 1 GB room for the body, the
// answer and what earlier requests have left to the collector. It rises only with a MaxBytes above the default.
func defaultMemory(length int) int64 {
	const base, factor, cappedFactor = 8 << 20, 64, 9
	n := int64(length)
	return min(base+factor*n, cappedFactor*max(n, defaultMaxBytes))
}

// Options change how bodies are read and written. The zero value is the default.
type Options struct {
	_ [0]func() // keeps literals keyed, so that fields can be added

	// Limits hold for every format, except where its own options set one.
	// Here MaxBytes defaults to 32 MiB. MaxMemory defaults to 8 MiB and 64 times the
	// body's length, up to 288 MiB; for a body of over 32 MiB it is 9 times the length.
	Limits kiln.Limits
	// Formats are those that are read and offered, the preferred one first.
	// The default is JSON alone. Whatever is listed, a value is read and written only as JSON
	// if another format would pass over one of its JSON methods, or show a field that JSON hides.
	Formats []Format

	// Each format's own options.
	JSON        json.Options
	MessagePack msgpack.Options
	CBOR        cbor.Options
	Binc        binc.Options
	Simple      simple.Options

	// JSONv2 takes the Options of package json/v2, such as its DefaultOptionsV2(), and needs Go 1.27.
	// If it is set, JSON follows that package's rules, and of the field JSON only Limits and Dialect count.
	//
	// The standard package cannot enforce MaxMemory, so Read fails under an option that would send the call there.
	JSONv2 jsonV2Options
}

// A codec is a format with its options.
type codec struct {
	options interface {
		Marshal(v any) ([]byte, error)
		Unmarshal(data []byte, v any) error
	}
	limits *kiln.Limits // within options
	// encode writes a value in pieces. In JSON a newline follows it.
	encode func(w io.Writer, v any) error
}

// offered returns the formats, or the error of a mistake in the options.
func (o *Options) offered() ([]Format, error) {
	if len(o.Formats) == 0 {
		return onlyJSON, nil
	}
	for _, f := range o.Formats {
		if !f.exists() {
			return nil, serverError(fmt.Errorf("kilnhttp: Options.Formats holds the unknown %v", f))
		}
	}
	return o.Formats, nil
}

// guard returns that of a format other than JSON.
func (o *Options) guard(f Format) guard {
	dialects := [len(listed)]*kiln.Dialect{
		MessagePack: &o.MessagePack.Dialect,
		CBOR:        &o.CBOR.Dialect,
		Binc:        &o.Binc.Dialect,
		Simple:      &o.Simple.Dialect,
	}
	jsonFormat := schema.JSON
	if o.JSONv2 != nil {
		jsonFormat = schema.JSONv2
	}
	return guard{viewOf(jsonFormat, o.JSON.Dialect), viewOf(listed[f].Format, *dialects[f])}
}

// admits reports whether v may be read or written in a format.
func (o *Options) admits(f Format, v any, barred traits) bool {
	return f == JSON || o.guard(f).admits(v, barred)
}

// narrow returns the offered formats that admit v, or else JSON, whether or not that is among them.
func (o *Options) narrow(offered []Format, v any, barred traits) []Format {
	admitting := slices.DeleteFunc(slices.Clone(offered), func(f Format) bool { return !o.admits(f, v, barred) })
	if len(admitting) == 0 {
		return onlyJSON
	}
	return admitting
}

// codec returns a format's codec. It fills in the options, all but the default of MaxMemory. So o must be a copy.
func (o *Options) codec(f Format) (c codec, err error) {
	switch f {
	case JSON:
		o.JSON.WriteInPieces = true
		c = codec{&o.JSON, &o.JSON.Limits, func(w io.Writer, v any) error { return o.JSON.NewEncoder(w).Encode(v) }}
		if o.JSONv2 != nil {
			c = o.jsonV2Codec()
		}
	case MessagePack:
		o.MessagePack.WriteInPieces = true
		c = codec{&o.MessagePack, &o.MessagePack.Limits, func(w io.Writer, v any) error { return o.MessagePack.NewEncoder(w).Encode(v) }}
	case CBOR:
		o.CBOR.WriteInPieces = true
		c = codec{&o.CBOR, &o.CBOR.Limits, func(w io.Writer, v any) error { return o.CBOR.NewEncoder(w).Encode(v) }}
	case Binc:
		o.Binc.WriteInPieces = true
		c = codec{&o.Binc, &o.Binc.Limits, func(w io.Writer, v any) error { return o.Binc.NewEncoder(w).Encode(v) }}
	case Simple:
		o.Simple.WriteInPieces = true
		c = codec{&o.Simple, &o.Simple.Limits, func(w io.Writer, v any) error { return o.Simple.NewEncoder(w).Encode(v) }}
	}
	c.limits.MaxDepth = cmp.Or(c.limits.MaxDepth, o.Limits.MaxDepth)
	c.limits.MaxBytes = cmp.Or(c.limits.MaxBytes, o.Limits.MaxBytes, defaultMaxBytes)
	c.limits.MaxMemory = cmp.Or(c.limits.MaxMemory, o.Limits.MaxMemory)
	if _, err := limit.Resolve(*c.limits, 0); err != nil {
		return codec{}, serverError(fmt.Errorf("kilnhttp: %w", err))
	}
	return c, nil
}
