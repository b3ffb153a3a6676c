package kilnhttp

import (
	"cmp"
	"fmt"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/limit"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
)

const (
	defaultMaxBytes  = 32 << 20
	defaultMaxMemory = 512 << 20
)

// Options change how bodies are read and written. The zero value is the default.
type Options struct {
	_ [0]func() // keeps literals keyed, so that fields can be added

	// Limits hold for every format, except where its own options set one.
	// Here MaxBytes defaults to 32 MiB, and MaxMemory to 512 MiB.
	Limits kiln.Limits
	// Formats are those that are read and offered, the preferred one first.
	// The default is all five, with JSON first.
	Formats []Format

	// Each format's own options.
	JSON        json.Options
	MessagePack msgpack.Options
	CBOR        cbor.Options
	Binc        binc.Options
	Simple      simple.Options
}

// A codec is a format's options.
type codec interface {
	Marshal(v any) ([]byte, error)
	Unmarshal(data []byte, v any) error
}

// offered returns the formats, or the error of a mistake in the options.
func (o *Options) offered() ([]Format, error) {
	if len(o.Formats) == 0 {
		return allFormats, nil
	}
	for _, f := range o.Formats {
		if !f.exists() {
			return nil, serverError(fmt.Errorf("kilnhttp: Options.Formats holds the unknown %v", f))
		}
	}
	return o.Formats, nil
}

// codec returns a format's options and their limits, which it fills in. So o must be a copy.
func (o *Options) codec(f Format) (c codec, limits *kiln.Limits, err error) {
	switch f {
	case JSON:
		c, limits = &o.JSON, &o.JSON.Limits
	case MessagePack:
		c, limits = &o.MessagePack, &o.MessagePack.Limits
	case CBOR:
		c, limits = &o.CBOR, &o.CBOR.Limits
	case Binc:
		c, limits = &o.Binc, &o.Binc.Limits
	case Simple:
		c, limits = &o.Simple, &o.Simple.Limits
	}
	limits.MaxDepth = cmp.Or(limits.MaxDepth, o.Limits.MaxDepth)
	limits.MaxBytes = cmp.Or(limits.MaxBytes, o.Limits.MaxBytes, defaultMaxBytes)
	limits.MaxMemory = cmp.Or(limits.MaxMemory, o.Limits.MaxMemory, defaultMaxMemory)
	if _, err := limit.Resolve(*limits, 0); err != nil {
		return nil, nil, serverError(fmt.Errorf("kilnhttp: %w", err))
	}
	return c, limits, nil
}
