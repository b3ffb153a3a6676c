// Package stored holds bytes that past releases wrote, which every later one must read whole.
// The packages below it declare the types and values of those bytes. See docs/compatibility.md.
package stored

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/fixed"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/protobuf"
	"github.com/kiln/kiln/simple"
	"github.com/kiln/kiln/xml"
)

// A Case is a value and a way to encode it, whose result is kept in a file.
type Case struct {
	// File is in testdata/bytes.
	File string
	// Written is encoded, and the bytes decode to Read. Both are pointers.
	Written, Read any
	// Way runs generated code, and Engine does the same without it. A layer has no Engine.
	Way, Engine Way
	Generated   func() bool
	// Superseded says that the value is now written in another form, so the bytes are only read.
	Superseded bool
}

// A Way writes and reads a format.
type Way interface {
	Append(dst []byte, v any) ([]byte, error)
	Unmarshal(data []byte, v any) error
}

// Cases are all that have been declared.
var Cases []*Case

// ReadsAs gives the value that the bytes decode to, where the format does not keep all of the one that was written.
func (c *Case) ReadsAs(pointer any) { c.Read = pointer }

func typeOf(pointer any) reflect.Type { return reflect.TypeOf(pointer).Elem() }

func add(name string, format *schema.Format, pointer any, way, engine Way, generated func() bool) *Case {
	c := &Case{File: name + "." + format.Name, Written: pointer, Read: pointer, Way: way, Engine: engine, Generated: generated}
	Cases = append(Cases, c)
	return c
}

// ungenerated returns a dialect that means the same, but for which no code was generated.
func ungenerated(d kiln.Dialect, format *schema.Format) kiln.Dialect {
	d.Tags = "none," + cmp.Or(d.Tags, strings.Join(format.TagKeys, ","))
	return d
}

// JSON declares a case.
func JSON[T any](name string, v *T, o json.Options) *Case {
	engine := o
	engine.Dialect = ungenerated(o.Dialect, schema.JSON)
	return add(name, schema.JSON, v, o, engine, json.For[T](o).Generated)
}

// MessagePack declares a case.
func MessagePack[T any](name string, v *T, o msgpack.Options) *Case {
	engine := o
	engine.Dialect = ungenerated(o.Dialect, schema.MessagePack)
	return add(name, schema.MessagePack, v, o, engine, msgpack.For[T](o).Generated)
}

// CBOR declares a case.
func CBOR[T any](name string, v *T, o cbor.Options) *Case {
	engine := o
	engine.Dialect = ungenerated(o.Dialect, schema.CBOR)
	return add(name, schema.CBOR, v, o, engine, cbor.For[T](o).Generated)
}

// Binc declares a case.
func Binc[T any](name string, v *T, o binc.Options) *Case {
	engine := o
	engine.Dialect = ungenerated(o.Dialect, schema.Binc)
	return add(name, schema.Binc, v, o, engine, binc.For[T](o).Generated)
}

// Simple declares a case.
func Simple[T any](name string, v *T, o simple.Options) *Case {
	engine := o
	engine.Dialect = ungenerated(o.Dialect, schema.Simple)
	return add(name, schema.Simple, v, o, engine, simple.For[T](o).Generated)
}

// CSV declares a case.
func CSV[T any](name string, v *T, o csv.Options) *Case {
	engine := o
	engine.Dialect = ungenerated(o.Dialect, schema.CSV)
	return add(name, schema.CSV, v, o, engine, csv.For[T](o).Generated)
}

// XML declares a case.
func XML[T any](name string, v *T, o xml.Options) *Case {
	engine := o
	engine.Dialect = ungenerated(o.Dialect, schema.XML)
	return add(name, schema.XML, v, o, engine, xml.For[T](o).Generated)
}

// Fixed declares a case.
func Fixed[T any](name string, v *T, o fixed.Options) *Case {
	engine := o
	engine.Dialect = ungenerated(o.Dialect, schema.Fixed)
	return add(name, schema.Fixed, v, o, engine, fixed.For[T](o).Generated)
}

// Protobuf declares a case. Its plan has no dialect, and so no other way to the engine.
func Protobuf[T any](name string, v *T) *Case {
	o := protobuf.Options{Canonical: true}
	return add(name, schema.Protobuf, v, o, nil, protobuf.For[T](o).Generated)
}

// Packed declares a case for each of the four binary formats, with default options.
func Packed[T any](name string, v *T) {
	MessagePack(name, v, msgpack.Options{})
	CBOR(name, v, cbor.Options{})
	Binc(name, v, binc.Options{})
	Simple(name, v, simple.Options{})
}
