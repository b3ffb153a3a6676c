//go:build go1.27 && goexperiment.jsonv2

package jsonv2

import (
	"encoding/json/jsontext"
	std "encoding/json/v2"
	"errors"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/json"
	"github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/model/schema"
)

// A standard is the standard package with the options of one config. It is the [wire.Delegate] of its calls.
type standard struct {
	// compact is options without the layout.
	options, compact []std.Options
	foreignOption    string

	engine     *engine.Engine
	limits     kiln.Limits // as they were given
	hasDialect bool
}

func (s *standard) Marshal(pointer any) ([]byte, error) {
	t := s.engine.TypeOf(pointer)
	switch n, feature := t.Node.Elem, notesOf(t).feature; {
	case n.Encode == schema.NoMethod:
		if err := s.admit(pointer, n.Delegated); err != nil {
			return nil, err
		}
	case feature != "":
		guard := &noDeclining{pointer: pointer}
		output, err := std.Marshal(guard, s.compact...)
		return output, guard.finish(err, feature)
	}
	return std.Marshal(pointer, s.compact...)
}

func (s *standard) Unmarshal(data []byte, pointer any) error {
	t := s.engine.TypeOf(pointer)
	switch n, feature := t.Node.Elem, notesOf(t).feature; {
	case n.Decode == schema.NoMethod:
		if err := s.admit(pointer, n.Delegated); err != nil {
			return err
		}
	case feature != "":
		guard := &noDeclining{pointer: pointer}
		return guard.finish(unmarshal(data, guard, s.options), feature)
	}
	return unmarshal(data, pointer, s.options)
}

func (s *standard) AppendRaw(dst, raw []byte) ([]byte, error) {
	return jsontext.AppendFormat(dst, raw, s.compact...)
}

// admit returns the error for a value that must go to the standard package for some reason, and uses a feature of Kiln's.
func (s *standard) admit(v any, why string) *kiln.Error {
	if feature := s.featureIn(v); feature != "" {
		return &kiln.Error{Kind: kiln.KindUsage, Type: reflect.TypeOf(v), Err: refusal(feature, why)}
	}
	return nil
}

func (s *standard) whyForeign() string { return "the call has the option " + s.foreignOption }

// appendForeign leaves a whole call to the standard package.
func appendForeign(w *json.Writer, dst []byte, _ *engine.Type, v any) ([]byte, error) {
	s := w.Delegate.(*standard)
	if err := s.admit(v, s.whyForeign()); err != nil {
		return dst, err
	}
	output, err := std.Marshal(v, s.options...)
	switch {
	case err != nil:
		return dst, err
	case w.MaxDepth < limit.TextDepth && !syntax.Valid(output, w.MaxDepth):
		return dst, &kiln.Error{Kind: kiln.KindLimit, Err: errors.New("json: " + limit.Depth(w.MaxDepth))}
	case dst == nil:
		return output, nil
	}
	return append(dst, output...), nil
}

// unmarshalForeign is appendForeign for decoding.
func unmarshalForeign(r json.Reader, data []byte, t *engine.Type, pointer any, zero bool) error {
	s := r.Delegate.(*standard)
	if err := s.admitForeignDestination(pointer); err != nil {
		return err
	}
	if !zero || r.MaxDepth < limit.TextDepth {
		if flaw := r.Check(data); flaw != nil {
			return public(&r, s.explainMalformed(&r, data, t, pointer, zero, flaw.(*kiln.Error)))
		}
	}
	err := unmarshal(data, pointer, s.options)
	if err == nil {
		return nil
	}
	failure := &kiln.Error{Kind: kiln.KindTypeMismatch}
	if flaw := r.Check(data); flaw != nil {
		setZero(pointer)
		failure = flaw.(*kiln.Error)
	}
	return public(&r, wordedAs(failure, err))
}

func (s *standard) admitForeignDestination(pointer any) *kiln.Error {
	if s.limits.MaxMemory != 0 {
		return &kiln.Error{Kind: kiln.KindUsage, Err: refusal("Limits.MaxMemory", s.whyForeign())}
	}
	return s.admit(pointer, s.whyForeign())
}

// refuse returns the error for a destination that is nil, no pointer, or of a type with bad kiln tags.
func refuse(r json.Reader, data []byte, t *engine.Type, v any) error {
	err := engine.Unusable(t, v)
	if t != nil && t.TagError != nil {
		return err
	}
	return public(&r, wordedAs(err, std.Unmarshal(data, v, r.Delegate.(*standard).options...)))
}

// problem reports a bad tag, or a type that json/v2 refuses, in all that t reaches.
func problem(w json.Writer, t *engine.Type) error {
	if t.TagError != nil {
		return t.UsageError()
	}
	s, zero := w.Delegate.(*standard), reflect.New(schema.ReflectType(t.Node.Elem.Type)).Interface()
	if s.foreignOption != "" {
		if err := s.admitForeignDestination(zero); err != nil {
			return err
		}
		return nil // the options may give any type a form
	}
	for n := range t.Node.Reachable() {
		if err := s.probe(n); err != nil {
			return err
		}
	}
	return nil
}

// LacksForm reports whether a type that has failed within the destination v can take no JSON at all. part may be nil.
func LacksForm(c *json.Config, part reflect.Type, v any) bool {
	if part == nil {
		return false
	}
	// The type's own plan knows nothing of a tag that gives it a form, so the whole must be faulty too.
	n := c.Engine.Type(reflect.PointerTo(part)).Node.Elem
	return c.Writer.Delegate.(*standard).probe(n) != nil && problem(c.Writer, c.Engine.TypeOf(v)) != nil
}

// probe has the standard package read an empty value of a delegated type, which runs no user's method.
func (s *standard) probe(n *schema.Node) error {
	if n.Delegated == "" || n.Decode != schema.NoMethod {
		return nil
	}
	if err := styleError(n); err != nil {
		return &kiln.Error{Kind: kiln.KindUsage, Type: schema.ReflectType(n.Type), Err: err}
	}
	empty := "null"
	if n.Kind == reflect.Struct {
		empty = "{}"
	}
	return s.Unmarshal([]byte(empty), reflect.New(schema.ReflectType(n.Type)).Interface())
}

func setZero(pointer any) { reflect.ValueOf(pointer).Elem().SetZero() }
