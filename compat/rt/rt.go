// Package compatrt is the part of the runtime that only the output of kiln easyjson and kiln codecgen calls.
// Like package rt, it is not for use by hand, and any release may change it.
package compatrt

import (
	"reflect"
	"sync/atomic"

	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/rt"
)

// A DialectCheck remembers whether a type that a file reaches, but has no methods for, got them from another
// file. That one may have flags of its own, so the engine must then take over. The zero value is ready.
type DialectCheck struct{ state atomic.Uint32 }

// The states of a DialectCheck that has run.
const (
	lacksDialect = iota + 1
	hasDialect
)

// HasOwn reports whether the type that pointer points to has generated methods of the file's kind.
func (c *DialectCheck) HasOwn(file *rt.File, pointer any) bool {
	return c.state.Load() != lacksDialect && c.run(file, pointer)
}

func (c *DialectCheck) run(file *rt.File, pointer any) bool {
	if c.state.Load() == hasDialect {
		return true
	}
	dialect, _ := schema.ParseFlags(file.Flags) // or its code would not be running
	rules, t := dialect.Rules, reflect.TypeOf(pointer).Elem()
	_, encodes := schema.OwnDialect(t, rules, rules.Own.Encode)
	_, decodes := schema.OwnDialect(t, rules, rules.Own.Decode)
	if encodes || decodes {
		c.state.Store(hasDialect)
	} else {
		c.state.Store(lacksDialect)
	}
	return encodes || decodes
}

// IsUndefined reports whether a field's IsDefined method, and its IsZero method if that counts, find no value.
func IsUndefined(pointer any, hasIsZero bool) bool { return compat.Undefined(pointer, hasIsZero) }

// IsCodecEmpty reports whether a struct of kiln codecgen leaves out a field with omitempty. Both are given by their addresses.
func IsCodecEmpty(owner, field any) bool { return compat.CodecEmpty(owner, field) }
