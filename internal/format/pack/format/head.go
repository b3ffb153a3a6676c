package format

import "math"

// A Kind is a sort of value, in whatever form it is written.
type Kind uint8

const (
	Invalid Kind = iota
	Null
	Bool
	Uint
	Negative
	Float
	String
	Bytes
	Array
	Map
	Ext
	Time
	Tag
	SimpleValue
	Symbol
	End // a break
)

var kindNames = [...]string{
	"nothing", "null", "a boolean", "an integer", "an integer", "a float", "a string", "bytes",
	"an array", "a map", "an extension", "a time", "a tag", "a simple value", "a string", "a break",
}

func (k Kind) String() string { return kindNames[k] }

// A Head is the start of a value, up to its content.
type Head struct {
	Kind Kind
	// Open says that a break ends the value. For a Symbol it says that the definition follows.
	Open bool
	// Narrow says that a Float was written in 32 bits or fewer.
	Narrow bool
	// Value is the boolean, the integer (-1 less it, for a Negative), the bits of
	// the float as a float64, the length, the count, the tag or the simple value.
	Value uint64
	// Tag is that of an Ext, or the id of a Symbol.
	Tag int
	// Next is the position after the head.
	Next int
}

// A Flaw is a way in which input is not well formed.
type Flaw uint8

const (
	NoFlaw Flaw = iota
	CutOff
	ReservedByte
	BadSimpleValue
	BadFloat
	BadTagContent
	BadChunk
	BadText
	StrayBreak
	UnknownSymbol
	TooDeep
	TooLong
	TrailingData
	TooManySymbols // more than maxDefinitions in one value
)

// Int64 returns the value of an integer that fits.
func (h *Head) Int64() (n int64, ok bool) {
	n = int64(h.Value)
	if h.Kind == Negative {
		return ^n, n >= 0
	}
	return n, h.Kind == Uint && n >= 0
}

// Float returns the value of a Float.
func (h *Head) Float() float64 { return math.Float64frombits(h.Value) }

// HasPayload reports whether Value counts bytes that follow.
func (h *Head) HasPayload() bool {
	switch h.Kind {
	case String, Bytes:
		return !h.Open
	case Ext, Time, Symbol:
		return true
	}
	return false
}

// Payload returns the bytes that Value counts, and false if b lacks some of them.
func (h *Head) Payload(b []byte) ([]byte, bool) {
	if h.Value > uint64(len(b)-h.Next) {
		return nil, false
	}
	end := h.Next + int(h.Value)
	return b[h.Next:end:end], true
}

// Items returns how many values follow the head of an array, a map or a tag of
// definite length. It reports false if b is too short for that many.
func (h *Head) Items(b []byte) (count int, ok bool) {
	rest := uint64(len(b) - h.Next)
	switch h.Kind {
	case Tag:
		return 1, rest > 0
	case Map:
		return int(2 * h.Value), h.Value <= rest/2
	}
	return int(h.Value), h.Value <= rest
}

// number reads a big-endian number of some width.
func number(b []byte, i int, width uint8) (n uint64, next int, flaw Flaw) {
	if int(width) > len(b)-i {
		return 0, i, CutOff
	}
	for _, c := range b[i : i+int(width)] {
		n = n<<8 | uint64(c)
	}
	return n, i + int(width), NoFlaw
}

var kindOfClass = [SymbolLead + 1]Kind{
	NullLead: Null, UndefinedLead: SimpleValue, BoolLead: Bool, UintLead: Uint, InverseLead: Negative,
	FloatLead: Float, ShortLead: Float, ConstantLead: Float,
	StringLead: String, BytesLead: Bytes, ArrayLead: Array, MapLead: Map, BreakLead: End,
	ExtLead: Ext, TimeLead: Time, TagLead: Tag, SimpleLead: SimpleValue, SymbolLead: Symbol,
}

// Head reads the head at b[i], where i may be beyond the end.
func (f *Format) Head(b []byte, i int) (h Head, flaw Flaw) {
	if i >= len(b) {
		return h, CutOff
	}
	lead := f.Leads[b[i]]
	n, next, flaw := number(b, i+1, lead.Width)
	if flaw != NoFlaw {
		return h, flaw
	}
	h = Head{Kind: kindOfClass[lead.Class], Value: n + uint64(lead.Value), Next: next}
	switch lead.Class {
	case Reserved:
		flaw = ReservedByte
	case SmallLead:
		h.setSigned(int64(int8(lead.Value)))
	case SignedLead:
		h.setSigned(int64(n<<lead.Shift) >> lead.Shift) // which extends the sign
	case MagnitudeLead:
		h.Kind = Uint // for minus zero
		if n > 0 {
			h.Kind, h.Value = Negative, n-1
		}
	case FloatLead:
		h.setFloat(n, lead.Width)
	case ConstantLead:
		h.Value = math.Float64bits(floatConstants[lead.Value])
	case ShortLead:
		if n > uint64(lead.Value) {
			return h, BadFloat
		}
		count := uint8(n)
		n, h.Next, flaw = number(b, next, count)
		h.setFloat(n<<(8*(lead.Value-count)), lead.Value)
	case OpenLead:
		h.Kind, h.Open, h.Value = Kind(lead.Value), true, 0
	case ExtLead:
		n, h.Next, flaw = number(b, next, 1)
		h.Tag = int(n)
		if f.ID == MessagePackID { // whose tags are signed
			h.Tag = int(int8(n))
		}
	case TagLead:
		flaw = f.checkTagContent(b, next, h.Value)
	case SimpleLead:
		if lead.Width > 0 && n < 32 { // RFC 8949, section 3.3
			flaw = BadSimpleValue
		}
	case SymbolLead:
		h.Tag, h.Open = int(n), lead.Value != 0
		h.Value, h.Next, flaw = number(b, next, lead.Value)
	}
	return h, flaw
}

func (h *Head) setSigned(n int64) {
	h.Kind, h.Value = Uint, uint64(n)
	if n < 0 {
		h.Kind, h.Value = Negative, uint64(^n)
	}
}

func (h *Head) setFloat(raw uint64, width uint8) {
	h.Value, h.Narrow = raw, width < 8
	switch width {
	case 2:
		h.Value = math.Float64bits(halfToFloat(uint16(raw)))
	case 4:
		h.Value = math.Float64bits(float64(math.Float32frombits(uint32(raw))))
	}
}
