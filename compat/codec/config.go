package codec

import (
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/limit"
)

// settings are a comparable copy of all that a Handle says.
type settings struct {
	DecodeOptions
	EncodeOptions
	ownOptions
	timeNotBuiltin bool
	name           string
	typeInfos      *TypeInfos
	registered     *registrations
}

// A backend is a format under some settings.
type backend interface {
	// encode sends one value to the encoder's output.
	encode(e *Encoder, v any) error
	// decode reads the value that data starts with, and returns its end. That is 0 if it is not known.
	decode(d *Decoder, data []byte, pointer any) (end int, err error)
	// skip is decode without a destination.
	skip(d *Decoder, data []byte) (end int, err error)
	// null returns the encoding of nil.
	null() Raw
	// frame returns the measure of a value that starts at a position.
	frame(d *Decoder, start int) measure
}

// A config is what has been made of a Handle's settings.
type config struct {
	settings
	backend
	// forTimes serves a time that is a call's whole value. That has the built-in form even under TimeNotBuiltin.
	forTimes backend
	err      error
}

func newConfig(h Handle, s settings) *config {
	c := &config{settings: s}
	if c.err = c.check(); c.err == nil {
		c.backend, c.err = h.newBackend(&c.settings)
	}
	c.forTimes = c.backend
	if c.err == nil && s.timeNotBuiltin {
		s.timeNotBuiltin = false
		c.forTimes, c.err = h.newBackend(&s)
	}
	if c.err != nil {
		c.err = &kiln.Error{Kind: kiln.KindUsage, Err: fmt.Errorf("%s: bad Handle: %w", s.name, c.err)}
	}
	return c
}

func (c *config) backendFor(v any) backend {
	switch v.(type) {
	case time.Time, *time.Time:
		return c.forTimes
	}
	return c.backend
}

var errNoHandle = &kiln.Error{Kind: kiln.KindUsage, Err: errors.New("codec: there is no Handle")}

// configOf looks at the fields for every call, since programs change them between calls.
func configOf(h Handle) (*config, error) {
	if h == nil {
		return nil, errNoHandle
	}
	b := h.basic()
	now := settings{b.DecodeOptions, b.EncodeOptions, h.own(), b.TimeNotBuiltin, h.Name(), b.TypeInfos, b.registered}
	c, _ := b.last.Load().(*config)
	if c == nil || c.settings != now {
		c = newConfig(h, now)
		b.last.Store(c)
	}
	return c, c.err
}

func (s *settings) check() error {
	switch {
	case s.MapType != nil && s.MapType.Kind() != reflect.Map:
		return fmt.Errorf("MapType is %v, which is no map", s.MapType)
	case s.SliceType != nil && s.SliceType.Kind() != reflect.Slice:
		return fmt.Errorf("SliceType is %v, which is no slice", s.SliceType)
	case s.asSymbols > 2:
		return fmt.Errorf("AsSymbols is %d, but must be 0, 1 or 2", s.asSymbols)
	case s.integerAsString != 0 && s.integerAsString != 'A' && s.integerAsString != 'L':
		return fmt.Errorf("IntegerAsString is %q, but must be 0, 'A' or 'L'", s.integerAsString)
	}
	return nil
}

func (s *settings) tags() string {
	if s.typeInfos == nil {
		return ""
	}
	return s.typeInfos.tags
}

// decodeDepth returns how many containers may be open at once.
func (s *settings) decodeDepth() int {
	if s.MaxDepth <= 0 {
		return limit.PackedDepth - 1
	}
	return int(s.MaxDepth) - 1
}

// encodeDepth is there to catch cycles, since MaxDepth is only about reading.
func (s *settings) encodeDepth() int { return max(limit.TextDepth, s.decodeDepth()) }

func flagIf[T ~uint8 | ~uint32](on bool, flag T) T {
	if on {
		return flag
	}
	return 0
}
