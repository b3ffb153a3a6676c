package codec

// A Selfer writes and reads itself, by calls of the Encoder or Decoder that it is given.
// A panic in either method ends the call with an error, so they may use MustEncode and MustDecode.
type Selfer interface {
	CodecEncodeSelf(*Encoder)
	CodecDecodeSelf(*Decoder)
}

// A MissingFielder is a struct that keeps the members for which it has no field. It is always written as a map.
type MissingFielder interface {
	// CodecMissingField is given one such member, and reports whether it has taken it.
	CodecMissingField(field []byte, value any) bool
	// CodecMissingFields returns the members to write beside the fields.
	CodecMissingFields() map[string]any
}

// MapBySlice marks a slice or an array of alternating keys and values. It is written as a map, in its own order.
type MapBySlice interface {
	MapBySlice()
}

// Raw is one value in its encoded form. Writing one needs [EncodeOptions.Raw].
type Raw []byte

// A RawExt is an extension that the Handle does not know.
type RawExt struct {
	Tag uint64
	// Data is the payload in MessagePack, Binc and Simple.
	Data []byte
	// Value is the content in CBOR and JSON.
	Value any
}

// The bytes that open and close CBOR's values of indefinite length, for those who write them around encoded values.
const (
	CborStreamBytes  byte = 0x5f
	CborStreamString byte = 0x7f
	CborStreamArray  byte = 0x9f
	CborStreamMap    byte = 0xbf
	CborStreamBreak  byte = 0xff
)
