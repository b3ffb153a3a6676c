package format

import (
	"fmt"
	"math"
	"math/big"
)

// This file says what CBOR's tags mean. The numbers are those of IANA's registry of CBOR tags.

// The CBOR tags that Kiln acts on.
const (
	TagTimeText        = 0
	TagTimeNumber      = 1
	TagBignum          = 2
	TagNegativeBignum  = 3
	tagStringReference = 25
	tagSharedReference = 29
	TagBase64URLText   = 33
	TagBase64Text      = 34
	TagExtendedTime    = 1001 // RFC 9581
	TagSelfDescribed   = 55799
)

// IsBignum reports whether h is the tag of a bignum.
func (h *Head) IsBignum() bool {
	return h.Kind == Tag && (h.Value == TagBignum || h.Value == TagNegativeBignum)
}

// Bignum returns the integer that a bignum tag and its bytes stand for.
func Bignum(tag uint64, digits []byte) *big.Int {
	n := new(big.Int).SetBytes(digits)
	if tag == TagNegativeBignum {
		n.Not(n)
	}
	return n
}

// IsReference reports whether h is a tag whose content is the index of an earlier value.
func (h *Head) IsReference() bool {
	return h.Kind == Tag && (h.Value == tagStringReference || h.Value == tagSharedReference)
}

// IsLabel reports whether a tag only says what its content, of some kind, is for. The content
// then stands for itself, and a Go value that is read from it lacks nothing but the label.
func IsLabel(tag uint64, content Kind) bool {
	if content == Null || content == SimpleValue {
		return false // a pointer would take the tag for a value, and point to a zero
	}
	switch tag {
	case 21, 22, 23, // how bytes should be shown as text
		28, 256, // a value that references may name, and their scope
		39, 61, 22098, // an identifier, a web token, a value that was behind a pointer
		TagSelfDescribed:
		return true
	case TagTimeNumber:
		return content == Uint || content == Negative || content == Float
	case TagTimeText, 1004, // a time, a date
		32, 266, 267, // a URI, an IRI, a reference to one
		TagBase64URLText, TagBase64Text,
		35, 21065, 36: // two kinds of regular expression, a MIME message
		return content == String
	case 24, 63, 262, 257, // embedded CBOR, a sequence of it, JSON, MIME
		37, 42, 111, // a UUID, a content identifier, an object identifier
		48, 52, 54, 260, // network addresses; as arrays, 52 and 54 are prefixes
		64, 68, 263: // arrays of uint8, bytes to be shown in hex
		return content == Bytes
	case 16, 17, 18, 19, 96, 97, 98, // COSE's messages
		41, 258: // elements of one type, a set
		return content == Array
	case TagExtendedTime, 1002, 261: // maps whose keys are no names
		return false
	}
	// Before a map, a tag names a type. What the members mean follows from their keys.
	return content == Map
}

// TagError explains why a value behind a tag that is no label is not read as if it had none.
func TagError(h *Head) error {
	if h.IsReference() {
		return fmt.Errorf("tag %d refers to an earlier value, and references are not followed; have the writer spell values out", h.Value)
	}
	return fmt.Errorf("tag %d %s, so it cannot be dropped; read it into a cbor.Tag, or give the type a kiln.Ext for it", h.Value, tagEffect(h.Value))
}

func tagEffect(tag uint64) string {
	switch {
	case tag == 4 || tag == 264:
		return "makes its content a decimal fraction"
	case tag == 5 || tag == 265:
		return "makes its content a bigfloat"
	case tag == 30:
		return "makes its content a rational number"
	case tag == TagBase64URLText || tag == TagBase64Text:
		return "says that its text is base64"
	case tag == 40 || tag == 1040:
		return "makes its content an array of several dimensions"
	case 64 <= tag && tag <= 87:
		return "makes its bytes an array of numbers"
	case tag == 100:
		return "makes its content a count of days"
	}
	return "may change what its content means"
}

// checkTagContent refuses what RFC 8949, section 3.4, does not allow in a time or a bignum.
func (f *Format) checkTagContent(b []byte, i int, tag uint64) Flaw {
	if tag > TagNegativeBignum {
		return NoFlaw
	}
	if i >= len(b) {
		return CutOff
	}
	const bytesMajor, textMajor = 2, 3
	major := b[i] >> 5
	fits := major == bytesMajor
	switch tag {
	case TagTimeText:
		fits = major == textMajor
	case TagTimeNumber:
		fits = major < bytesMajor || f.Leads[b[i]].Class == FloatLead
	}
	if !fits {
		return BadTagContent
	}
	return NoFlaw
}

// TagRange returns the least and the greatest tag of an extension.
func (f *Format) TagRange() (lowest, highest int64) {
	switch f.ID {
	case CBORID:
		return 0, math.MaxInt64
	case MessagePackID:
		return math.MinInt8, math.MaxInt8
	}
	return 0, math.MaxUint8
}
