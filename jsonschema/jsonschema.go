// Package jsonschema describes the JSON of a Go type, for tool definitions and for served API descriptions.
//
//	schema, err := jsonschema.For[Order](jsonschema.Options{})
//
// The result is JSON Schema 2020-12. It comes from the plan by which package json writes and reads the type, so it knows
// every tag, Opt and union. "kiln schema" writes the same, and adds what only the source has: comments, constants and directives.
// Here a type with a MarshalJSON or UnmarshalJSON method of its own is any value, unless it is a well-known one such as a time.
package jsonschema

import (
	"fmt"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/json/shape"
	"github.com/kiln/kiln/internal/model/about"
	"github.com/kiln/kiln/internal/model/schema"
)

// A Direction says which JSON a schema describes.
type Direction uint8

const (
	// Write is what Marshal produces, given a pointer. Each member is required unless it can be omitted, and there are no others.
	Write Direction = iota
	// Read is what Unmarshal accepts. Only the members tagged required are required, and null may stand almost anywhere.
	Read
)

// Options choose the schema. The zero value describes what json.Marshal writes.
type Options struct {
	_ struct{} // so that literals have keys, and fields can be added

	// For chooses between what Kiln writes, which is the default, and what it reads.
	For Direction
	// JSONv2 asks for the rules of package json/v2, in place of those of package json.
	JSONv2 bool

	// These are the options of package json that change the answer.
	Dialect               kiln.Dialect
	NilAsEmpty            bool
	DisallowUnknownFields bool
}

// For returns a schema whose root is T. It fails, with a *kiln.Error, for a mistake in the options or in a tag.
// A union must have been declared by then. The result is not cached.
func For[T any](options Options) ([]byte, error) {
	t := reflect.TypeFor[T]()
	refuse := func(err error) ([]byte, error) {
		return nil, &kiln.Error{Kind: kiln.KindUsage, Type: t, Err: fmt.Errorf("jsonschema: %w", err)}
	}
	if options.For > Read {
		return refuse(fmt.Errorf("unknown direction %d", options.For))
	}
	dialect := engine.DialectOf(options.Dialect)
	if err := dialect.Check(); err != nil {
		return refuse(err)
	}
	format := schema.JSON
	if options.JSONv2 {
		format = schema.JSONv2
	}
	root := shape.Root{Plan: schema.NewPlan(format, dialect), Type: schema.Reflect(t)}
	document, err := shape.Describe([]shape.Root{root}, about.Program{}, shape.Options{
		Reading: options.For == Read, NilAsEmpty: options.NilAsEmpty, DisallowUnknownFields: options.DisallowUnknownFields,
	})
	if err != nil {
		return refuse(err)
	}
	return document.JSONSchema(), nil
}
