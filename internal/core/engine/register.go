package engine

import (
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
)

// Code is what generated code registers for one type. Each function takes a
// pointer to that type, and is nil if it was not generated.
type Code[E, K, D any] struct {
	Encode func(e *E, i int, k *K, pointer any) int
	// EncodeValue is there if the type depends on being addressable, for when it is not.
	EncodeValue func(e *E, i int, k *K, pointer any) int
	Decode      func(d *D, i int, pointer any) int
	// Small is the family's [call.Small], for a flat struct.
	Small any
}

// A File describes a generated file to the registry.
type File struct {
	// Path names the file in messages.
	Path string
	// Naming, OmitEmpty and Tags are the [kiln.Dialect] that the code serves.
	Naming    kiln.Naming
	OmitEmpty bool
	Tags      string
	// Flags stands in their place in the output of kiln easyjson and kiln codecgen.
	Flags string
	// Outlines are checksums of the structs that the file reaches. When a
	// fingerprint fails, they tell which of them has changed.
	Outlines []uint32
	// Unchecked lists the fields whose types differ between platforms. They
	// are left to the engine, and out of the fingerprints.
	Unchecked []string
}

// Untyped adapts generated functions for the pointer type P. Any of them may be nil.
func Untyped[E, K, D, P any](encode, encodeValue func(*E, int, *K, P) int, decode func(*D, int, P) int) (code Code[E, K, D]) {
	if encode != nil {
		code.Encode = func(e *E, i int, k *K, pointer any) int { return encode(e, i, k, pointer.(P)) }
	}
	if encodeValue != nil {
		code.EncodeValue = func(e *E, i int, k *K, pointer any) int { return encodeValue(e, i, k, pointer.(P)) }
	}
	if decode != nil {
		code.Decode = func(d *D, i int, pointer any) int { return decode(d, i, pointer.(P)) }
	}
	return code
}

// Register adds the Code for the target of a pointer type to the registry.
func Register(file *File, format *schema.Format, pointer reflect.Type, fingerprint uint64, code any) {
	dialect := schema.Dialect{Naming: schema.Naming(file.Naming), OmitEmpty: file.OmitEmpty, Tags: file.Tags}
	if file.Flags != "" {
		var err error
		if dialect, err = schema.ParseFlags(file.Flags); err != nil {
			return // the file is of a later release, and the engine does its work
		}
	}
	registry.Add(&registry.Entry{
		File:        registry.File{Path: file.Path, Dialect: dialect, Outlines: file.Outlines, Unchecked: file.Unchecked},
		Type:        pointer.Elem(),
		Format:      format,
		Fingerprint: fingerprint,
		Code:        code,
	})
}
