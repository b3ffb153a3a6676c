package engine

import (
	"reflect"

	"github.com/kiln/kiln/internal/registry"
	"github.com/kiln/kiln/internal/schema"
	"github.com/kiln/kiln/rt"
)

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
func Register(file *rt.File, format *schema.Format, pointer reflect.Type, fingerprint uint64, code any) {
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
