// Package schema decides what a Go type means in a format: which fields it has,
// under which keys, and which methods take over. The generator feeds it from
// go/types and the engine from reflect, so the two cannot disagree.
package schema

import (
	"cmp"
	"iter"
	"math"
	"reflect"
)

// A Type is a front end's view of a Go type. Identical types are equal values.
type Type interface {
	Kind() reflect.Kind
	// Name is empty for a type literal, and leaves out type arguments.
	Name() string
	PkgPath() string
	String() string

	Elem() Type
	Key() Type
	Len() int
	NumMethod() int // of an interface
	NumField() int
	Field(i int) StructField

	// Methods returns the method sets of the type and of a pointer to it,
	// without the methods that Kiln generated, or that come from a kiln.Opt.
	Methods() (value, pointer Method)
	// Promotion returns the indexes of the embedded fields that lead to the type which
	// declares a method of a pointer to this struct. It is empty for the struct's own method.
	Promotion(Method) []int
	// FileOf returns the name of the file in which the type itself declares a method, or "".
	FileOf(Method) string
	// WrittenMethods returns the method set of a pointer to the type, with those of another
	// library, as it would be without the files that were generated under that library's rules.
	WrittenMethods(*Rules) Method
	// Declares reports whether one of a library's own methods is written by hand for the type itself, and not promoted.
	Declares(*Rules, Method) bool
}

// A StructField is a field as it is declared.
type StructField struct {
	Name     string
	Type     Type
	Tag      reflect.StructTag
	Exported bool
	Embedded bool
}

// embedsStruct reports whether f is an embedded struct, or a pointer to one, that has fields to promote.
func (f StructField) embedsStruct() bool {
	target := TargetOf(f.Type)
	return f.Embedded && target.Kind() == reflect.Struct && !IsOpt(target)
}

// holdsOptions reports whether a field is there for its tag, which is about the whole struct.
func (f StructField) holdsOptions() bool {
	return f.Name == "_" || f.Name == "_struct" || f.Name == messagePackOptionsField
}

// FieldsOf yields the declared fields of t, which has none unless it is a struct.
func FieldsOf(t Type) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		if t.Kind() != reflect.Struct {
			return
		}
		for i := range t.NumField() {
			if !yield(Step{t, i, t.Field(i)}) {
				return
			}
		}
	}
}

// IsSigned reports whether k is a signed integer kind.
func IsSigned(k reflect.Kind) bool { return reflect.Int <= k && k <= reflect.Int64 }

// IsUnsigned reports whether k is an unsigned integer kind.
func IsUnsigned(k reflect.Kind) bool { return reflect.Uint <= k && k <= reflect.Uintptr }

// RangeOf returns the ends of an integer kind. An int or a uint counts as 64 bits, which it has on some platform.
func RangeOf(k reflect.Kind) (least int64, most uint64) {
	bits := 8 * cmp.Or(scalarSizes[k], 8)
	if IsSigned(k) {
		return -1 << (bits - 1), 1<<(bits-1) - 1
	}
	return 0, math.MaxUint64 >> (64 - bits)
}

// FullName returns the name of a type after the path of its package.
func FullName(t Type) string { return t.PkgPath() + "." + t.Name() }

// IsDuration reports whether t is time.Duration, whatever form a field gives it.
func IsDuration(t Type) bool { return isTime(t, "Duration") }

// IsColumn reports whether t is an instance of package json's Column.
func IsColumn(t Type) bool { return FullName(t) == Module+"/json.Column" }

// IsFloat reports whether k is a floating-point kind.
func IsFloat(k reflect.Kind) bool { return k == reflect.Float32 || k == reflect.Float64 }

// IsScalar reports whether k is a boolean, real number or string kind.
func IsScalar(k reflect.Kind) bool {
	return k == reflect.Bool || k == reflect.String || IsSigned(k) || IsUnsigned(k) || IsFloat(k)
}

// IsComplex reports whether k is a complex kind.
func IsComplex(k reflect.Kind) bool { return k == reflect.Complex64 || k == reflect.Complex128 }

// IsOpt reports whether t is an instance of kiln.Opt.
func IsOpt(t Type) bool { return t.Name() == "Opt" && t.PkgPath() == Module }

// descend goes from t to what it holds or points to, for as long as through allows.
// Where a type holds itself, it ends at the first one that it meets again.
func descend(t Type, through func(Type) bool) Type {
	for seen := map[Type]bool{}; !seen[t] && through(t); {
		seen[t] = true
		if IsOpt(t) {
			t = t.Field(0).Type
		} else {
			t = t.Elem()
		}
	}
	return t
}

func isPointer(t Type) bool       { return t.Kind() == reflect.Pointer }
func isList(t Type) bool          { return t.Kind() == reflect.Slice || t.Kind() == reflect.Array }
func isPointerOrList(t Type) bool { return isPointer(t) || isList(t) }

// isEndless reports whether t is a pointer that leads only to further pointers and Opts.
func isEndless(t Type) bool {
	leads := func(t Type) bool { return isPointer(t) || IsOpt(t) }
	return isPointer(t) && leads(descend(t, leads))
}

// TargetOf returns what an unnamed pointer points to, and any other type itself.
func TargetOf(t Type) Type {
	if t.Kind() == reflect.Pointer && t.Name() == "" {
		return t.Elem()
	}
	return t
}

func isBytes(t Type) bool { return isList(t) && t.Elem().Kind() == reflect.Uint8 }

// IsPlainBytes reports whether t is []byte itself.
func IsPlainBytes(t Type) bool {
	return t.Kind() == reflect.Slice && t.Name() == "" && t.Elem().Kind() == reflect.Uint8 && t.Elem().PkgPath() == ""
}
