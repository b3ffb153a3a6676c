package schema

import (
	"cmp"
	"reflect"
)

// Rules say where another library departs from Kiln in what a type means. The zero value is Kiln's own.
// A package above this one fills them in, passes them to [Define], and names them in a [Dialect].
// Every function may be nil.
type Rules struct {
	// Name is the first word of [Dialect.Flags].
	Name string
	// Foreign says that the library has tags and methods of its own, which take the place of the format's.
	Foreign bool

	// The library's generator, which Kiln's stands in for.

	// Marker names the method that stands beside generated ones, and returns their dialect's [Dialect.Flags].
	Marker string
	// Flags are the switches that the generator can be given.
	Flags []Flag
	// Own is the pair of methods that the generator always writes, and Generated all that it may.
	Own       MethodPair
	Generated Method
	// OutranksGenerated are the hand-written methods that a generated one defers to.
	OutranksGenerated Method

	// Tags and fields.

	TagKeys []string
	// ReadTag returns what a field's tag says. Kiln's own tag is read after it.
	ReadTag func(d Dialect, tag reflect.StructTag) ForeignTag
	// Skips reports whether a field is left out, given the name in its tag and whether that asks for it.
	Skips func(f StructField, name string, skip bool) bool
	// Key returns the key of a field whose tag names none, unless a [Naming] does.
	Key func(s Switches, goName string) string
	// CompareFields orders a struct's members.
	CompareFields func(a, b *Field) int
	// PlanStruct settles what holds for a struct as a whole, before its fields are planned.
	PlanStruct func(d Dialect, n *Node) StructDefaults
	// PlanOmission amends when a field is left out, and OmitTest may then replace the engine's test for that.
	PlanOmission func(d Dialect, f *Field)
	OmitTest     func(f *Field) func(reflect.Value) bool

	SkipHides       bool // a skipped field hides the promoted ones of its Go name
	FirstRivalWins  bool // of the fields that want one key at one depth, tagged or not
	NullBehindNil   bool // a field behind a nil embedded pointer is written as null, and null allocates none
	RenewsEmbedded  bool // decoding a struct starts by giving its embedded pointers new targets
	RequiredByKey   bool // a missing field is reported as: key 'n' is required
	CaseSensitive   bool
	PositionalInput bool // a struct may be read from an array, and a slice from an object

	// IgnoresDelimiters has a key that matches in any case match with any hyphens and underscores too.
	IgnoresDelimiters bool

	// Methods.

	// Signatures give the library's methods their roles, from [MarshalHook] to [MapBySlice].
	Signatures []Signature
	// MethodByName finds one of those, or the marker. It must pass constants to
	// reflect's MethodByName, or the linker keeps every exported method of the program.
	MethodByName func(t reflect.Type, name string) (reflect.Method, bool)

	TextMethods, PackedMethods []MethodPair // strongest first
	Extra                      MethodPair   // those for the members that no field has
	WholePairs                 bool         // half of a pair counts for nothing
	PointersDefer              bool         // a pointer's target decides
	AlwaysAddressable          bool         // pointer receivers count everywhere, and what an interface holds decides
	VerbatimOutput             bool         // what MarshalJSON returns is checked, but not compacted; nil is null
	NilTextIsNull              bool
	PrefersAppendText          bool // to MarshalText, for a map's keys too

	// Values.

	// IsSpecial reports whether a type is one of the library's own, which its hooks read and write.
	IsSpecial func(t Type) bool
	// Held, if set, are the rules for what an interface holds, unless that has the method Own.Encode.
	Held *Rules

	OnlyPlainBytes bool // arrays of bytes are byte strings too, but nothing of a named byte type is
	NumberIsText   bool // json.Number is written as a string
	AllKinds       bool // channels, functions (as null), complex numbers and structs without fields are supported
	Floats         FloatForm
	ZeroTimeIsNull bool
	NilTextIsEmpty bool // nil bytes that are written as a plain string are ""
	BareKeys       bool // a key of an object may be any value, and is not put in quotes
	Coerces        bool // numbers are read from strings and strings from other scalars; 1.0 is an integer
	ExactArrays    bool // the input has just as many elements as an array, and they start as zero
	StrictText     bool // a number within a string follows JSON's grammar, and base64 has no line breaks

	// Escapes in JSON.

	NumericEscapes     bool // backspace and form feed are \u0008 and \u000c
	PlainFieldKeys     bool // <, > and & in a field's key are never escaped
	UpperReplacement   bool // invalid UTF-8 becomes \uFFFD, in capitals
	LiteralReplacement bool // invalid UTF-8 becomes U+FFFD itself, and no escape

	// Decoding over what a value holds.

	OnNull         func(n *Node) OnNull
	ZeroesOnNull   bool // null zeroes booleans, numbers, strings and arrays, whatever OnNull says
	KeepsTail      bool // of an array whose input is short
	FreshElements  bool // a slice keeps its capacity, and its elements start as zero
	ReplacesMaps   bool
	MergesEntries  bool // a map's value is decoded over the one that its key has
	MergesRepeats  bool // MergesEntries holds for keys of every type, for null, and for a key that the input repeats
	KeepsHeldTypes bool // an interface that is not nil keeps its dynamic type
}

// A Flag is a switch, and the word for it in generated files.
type Flag struct {
	Switch Switches
	Name   string
}

// A ForeignTag is what another library's tag says of a field.
type ForeignTag struct {
	Name                string
	Skip, Required      bool
	OmitEmpty, OmitZero bool
	// OmitsAbsent says that the library leaves out an Opt which is absent.
	OmitsAbsent bool
	// Style is ignored where it does not fit the field's type.
	Style Style
}

// StructDefaults are what another library's options for a struct mean for all its fields.
type StructDefaults struct{ OmitEmpty, IntegerKeys, ToArray bool }

// A FloatForm is a way to write floats as text.
type FloatForm uint8

const (
	StandardFloats FloatForm = iota
	ShortFloats              // as strconv's format g: 1.234567e+06
	PointedFloats            // a whole number has a point, an exponent has two digits, and NaN is null
)

// OnNull is what null does to a destination, in place of what the primitives would do.
type OnNull uint8

const (
	NullAsUsual OnNull = iota
	NullIgnored
	NullZeroes
	NullZeroesTarget // of a pointer, if it has one
)

// Standard are Kiln's own rules, as a node has them. A Dialect says nil for them.
var Standard = &Rules{Name: "standard"}

// defined is written only while packages are initialized.
var defined []*Rules

// Define makes rules known by their name and their methods, and returns them.
// It must be called in the declaration of a package's variable.
func Define(r *Rules) *Rules {
	defined = append(defined, r)
	return r
}

// OrStandard returns r, or Standard for nil.
func (r *Rules) OrStandard() *Rules { return cmp.Or(r, Standard) }

// IsForeign is Foreign for rules that may be nil.
func (r *Rules) IsForeign() bool { return r != nil && r.Foreign }

// MethodName returns the name under which a type declares a single method.
func (r *Rules) MethodName(m Method) string {
	for _, s := range r.Signatures {
		if s.Method == m {
			return s.Name
		}
	}
	return m.String()
}

// MayHaveOwnDialect reports whether the node's type could have been generated with
// flags of its own, which then hold for it wherever it stands. See [OwnDialect].
func (n *Node) MayHaveOwnDialect() bool {
	switch n.Kind {
	case reflect.Struct, reflect.Slice, reflect.Array, reflect.Map:
		return n.Rules.Marker != "" && n.Builtin == Ordinary && !n.Sealed && n.Type.PkgPath() != ""
	}
	return false
}
