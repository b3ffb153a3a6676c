//go:build go1.27 && goexperiment.jsonv2

package jsonv2

import (
	"encoding/json/jsontext"
	std "encoding/json/v2"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/codec"
	"github.com/kiln/kiln/internal/format/json"
	"github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

type descriptor = codec.Format[engine.Type, json.Writer, json.Reader]

// native describes the calls that run on the primitives, and foreign those that go to the standard package.
var (
	native  = describe(appendNative, unmarshalNative)
	foreign = describe(appendForeign, unmarshalForeign)
)

func describe(
	appendValue func(*json.Writer, []byte, *engine.Type, any) ([]byte, error),
	unmarshal func(json.Reader, []byte, *engine.Type, any, bool) error,
) *descriptor {
	return &descriptor{
		Name:     "json",
		MaxSmall: wire.MaxSmall,
		Append:   appendValue,
		AppendOnce: func(w json.Writer, dst []byte, t *engine.Type, v any) ([]byte, error) {
			return appendValue(&w, dst, t, v)
		},
		Problem: problem,
		Replace: unmarshal,
		Refuse:  refuse,
		Finish:  func(_ json.Reader, _ []byte, err error) error { return err },
	}
}

// streamErrors leaves a stream's errors as they are, since json/v2 has no types for them.
var streamErrors = json.Errors{Wrap: func(err *kiln.Error) error { return err }}

// Resolve returns the sealed config of some options.
func Resolve(options std.Options, limits kiln.Limits, dialect kiln.Dialect) (c json.Config) {
	options = std.JoinOptions(options) // a copy, since a coder's options change
	setSwitches(&c.Writer, &c.Reader, options)
	json.Resolve(&c, limits, dialect, &streamErrors)
	if c.Err != nil {
		return c
	}
	planned := c.Engine.Dialect
	if valueOf(options, std.OmitZeroStructFields) {
		planned.Switches = schema.OmitZero
	}
	g, _ := family.EngineFor(schema.JSONv2, planned) // the dialect has been checked
	s := &standard{
		options:       []std.Options{options},
		compact:       []std.Options{std.JoinOptions(options, jsontext.Multiline(false), jsontext.SpaceAfterColon(false))},
		foreignOption: foreignOption(options),
		engine:        g,
		limits:        limits,
		hasDialect:    dialect != kiln.Dialect{},
	}
	c.Writer.Delegate, c.Reader.Delegate = s, s
	json.UseEngine(&c, g)
	json.Seal(&c)

	c.Format = native
	if s.foreignOption != "" {
		c.Format, c.SmallWriting, c.SmallReading = foreign, nil, nil
		c.Adopt(&c.Reader.DecodeOptions.DecodeOptions)
	}
	return c
}

// IsNative reports whether a config's calls run on the primitives.
func IsNative(c *json.Config) bool { return c.Format == native }

func pinned(options std.Options) *json.Config {
	c := new(Resolve(options, kiln.Limits{}, kiln.Dialect{}))
	c.Pin()
	return c
}

var defaults = pinned(nil)

// ConfigOf returns the config of a call with the default limits.
func ConfigOf(options []std.Options) *json.Config {
	if len(options) == 0 {
		return defaults
	}
	return cachedConfig(std.JoinOptions(options...))
}

// A program has few sets of options, unless it makes new marshalers for each call.
const maxCached = 256

var (
	configs     sync.Map // by the value behind the joined options
	configCount atomic.Int32
)

// cachedConfig saves asking for some thirty options, one by one, in each call.
func cachedConfig(joined std.Options) *json.Config {
	if !optionsAreComparable {
		return pinned(joined)
	}
	key := reflect.ValueOf(joined).Elem().Interface()
	if c, ok := configs.Load(key); ok {
		return c.(*json.Config)
	}
	c := pinned(joined)
	if configCount.Load() < maxCached {
		configCount.Add(1)
		configs.Store(key, c)
	}
	return c
}

// optionsAreComparable holds in Go 1.27, but is not promised.
var optionsAreComparable = func() bool {
	t := reflect.TypeOf(std.JoinOptions())
	return t.Kind() == reflect.Pointer && t.Elem().Comparable()
}()
