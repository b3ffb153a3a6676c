package schema

import "reflect"

// A Layer is a set of rules for what types mean: Kiln's own, or those of a library that Kiln stands in for.
type Layer uint8

const (
	Standard Layer = iota
	EasyJSON       // github.com/mailru/easyjson v0.9.2
	GoCodec        // github.com/ugorji/go/codec v1.2.12, as its reflection has it
	// EasyJSONHeld is for what easyjson finds in an interface and leaves to
	// encoding/json. It is Standard, but stays in one call when it meets generated methods.
	EasyJSONHeld
)

// Rules say where a layer departs from Standard, whose rules are the zero value.
type Rules struct {
	name string
	// Marker names the method that stands beside generated ones, and returns their dialect's [Dialect.Flags].
	Marker string
	// Own are the methods that the layer's generator writes.
	Own MethodPair

	// Tags and fields.
	tagKeys         []string
	readTag         func(p *Plan, tag reflect.StructTag) fieldTag
	readStruct      func(p *Plan, n *Node, o *structOptions)
	planOmission    func(p *Plan, f *Field)
	skips           func(f StructField, tag fieldTag) bool
	embeddedLast    bool // a struct's own fields come first, and then the embedded structs', last to first
	skipHides       bool // a skipped field hides the promoted ones of its Go name
	firstRivalWins  bool // of the fields that want one key at one depth, tagged or not
	NullBehindNil   bool // a field behind a nil embedded pointer is written as null, and null allocates none
	RenewsEmbedded  bool // decoding a struct starts by giving its embedded pointers new targets
	RequiredByKey   bool // a missing field is reported as: key 'n' is required
	CaseSensitive   bool
	PositionalInput bool // a struct may be read from an array, and a slice from an object

	// Methods.
	textMethods, packedMethods []MethodPair // strongest first
	extra                      MethodPair   // those for the members that no field has
	keptAtHome                 Method       // those that the generated methods defer to
	wholePairs                 bool         // half of a pair counts for nothing
	pointersDefer              bool         // a pointer's target decides
	alwaysAddressable          bool         // pointer receivers count everywhere, and what an interface holds decides
	VerbatimOutput             bool         // what MarshalJSON returns is checked, but not compacted; nil is null
	NilTextIsNull              bool

	// Values.
	onlyPlainBytes bool // arrays of bytes are byte strings too, but nothing of a named byte type is
	numberIsText   bool // json.Number is written as a string
	allKinds       bool // channels, functions (as null), complex numbers, MapBySlice and structs without fields are supported
	Floats         FloatForm
	ZeroTimeIsNull bool
	NilTextIsEmpty bool // nil bytes that are written as a plain string are ""
	BareKeys       bool // a key of an object may be any value, and is not put in quotes
	Coerces        bool // numbers are read from strings and strings from other scalars; 1.0 is an integer

	// Escapes in JSON.
	NumericEscapes   bool // backspace and form feed are \u0008 and \u000c
	PlainFieldKeys   bool // <, > and & in a field's key are never escaped
	UpperReplacement bool // invalid UTF-8 becomes \uFFFD, in capitals

	// Decoding over what a value holds.
	onNull         func(n *Node) OnNull
	KeepsTail      bool // of an array whose input is short
	FreshElements  bool // a slice keeps its capacity, and its elements start as zero
	ReplacesMaps   bool
	MergesEntries  bool // a map's value is decoded over the one that its key has
	KeepsHeldTypes bool // an interface that is not nil keeps its dynamic type
}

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

var layers [EasyJSONHeld + 1]Rules

// The table is filled in here because its functions refer back to it.
func init() {
	layers = [...]Rules{
		Standard: {name: "standard"},
		EasyJSON: {
			name:   "easyjson",
			Marker: "KilnEasyJSON",
			Own:    easyMethods,

			tagKeys:        []string{"json"},
			readTag:        (*Plan).readEasyTag,
			planOmission:   (*Plan).planEasyOmission,
			skips:          easySkips,
			embeddedLast:   true,
			skipHides:      true,
			RenewsEmbedded: true,
			RequiredByKey:  true,
			CaseSensitive:  true,

			textMethods:       []MethodPair{easyMethods, jsonMethods, kilnMethods, textMethods},
			extra:             MethodPair{MarshalUnknowns, UnmarshalUnknown},
			pointersDefer:     true,
			alwaysAddressable: true,
			VerbatimOutput:    true,

			onlyPlainBytes: true,
			numberIsText:   true,
			Floats:         ShortFloats,
			NilTextIsEmpty: true,

			NumericEscapes: true,
			PlainFieldKeys: true,

			onNull:        easyOnNull,
			KeepsTail:     true,
			FreshElements: true,
			ReplacesMaps:  true,
		},
		GoCodec: {
			name:   "codec",
			Marker: "KilnCodec",
			Own:    selferMethods,

			tagKeys:         []string{"codec", "json"},
			readTag:         (*Plan).readCodecTag,
			readStruct:      (*Plan).readCodecStruct,
			planOmission:    (*Plan).planCodecOmission,
			skips:           codecSkips,
			firstRivalWins:  true,
			NullBehindNil:   true,
			CaseSensitive:   true,
			PositionalInput: true,

			textMethods:       []MethodPair{selferMethods, jsonMethods, kilnMethods, textMethods},
			packedMethods:     []MethodPair{selferMethods, kilnMethods, {MarshalBinary, UnmarshalBinary}},
			extra:             MethodPair{CodecMissingFields, CodecMissingField},
			keptAtHome:        ^(CodecEncodeSelf | CodecDecodeSelf),
			wholePairs:        true,
			pointersDefer:     true,
			alwaysAddressable: true,
			VerbatimOutput:    true,
			NilTextIsNull:     true,

			onlyPlainBytes: true,
			numberIsText:   true,
			allKinds:       true,
			Floats:         PointedFloats,
			ZeroTimeIsNull: true,
			BareKeys:       true,
			Coerces:        true,

			UpperReplacement: true,

			onNull:         codecOnNull,
			KeepsTail:      true,
			MergesEntries:  true,
			KeepsHeldTypes: true,
		},
		EasyJSONHeld: {
			name:          "held",
			Marker:        "KilnEasyJSON",
			Own:           MethodPair{Encode: MarshalJSON},
			pointersDefer: true,
		},
	}
}

var (
	easyMethods   = MethodPair{MarshalEasyJSON, UnmarshalEasyJSON}
	selferMethods = MethodPair{CodecEncodeSelf, CodecDecodeSelf}
)

// Rules returns the layer's rules, which must not be changed.
func (l Layer) Rules() *Rules { return &layers[l] }

// Rules returns those of the node's layer.
func (n *Node) Rules() *Rules { return n.Layer.Rules() }

// MayHaveHome reports whether the node's type could have been generated with
// flags of its own, which then hold for it wherever it stands. See [Home].
func (n *Node) MayHaveHome() bool {
	switch n.Kind {
	case reflect.Struct, reflect.Slice, reflect.Array, reflect.Map:
		return n.Layer != Standard && n.Builtin == Ordinary && !n.Sealed && n.Type.PkgPath() != ""
	}
	return false
}

// IsForeign reports whether the layer has another library's tags and methods.
func (l Layer) IsForeign() bool { return l == EasyJSON || l == GoCodec }
