package style

import (
	"encoding/ascii85"
	"encoding/base32"
	"encoding/hex"
	"fmt"
)

// A BytesFormat turns bytes into text and back.
type BytesFormat struct {
	// Plain says that the text is ASCII which no format escapes.
	Plain bool
	// EncodedLen and DecodedLen are upper bounds.
	EncodedLen, DecodedLen func(n int) int
	Encode                 func(dst, src []byte) int
	Decode                 func(dst, src []byte) (int, error)
}

// exact makes an Encode function of one whose output has a known size.
func exact(encode func(dst, src []byte), size func(int) int) func(dst, src []byte) int {
	return func(dst, src []byte) int {
		encode(dst, src)
		return size(len(src))
	}
}

func same(n int) int { return n }

var (
	base32Format = BytesFormat{
		Plain:      true,
		EncodedLen: base32.StdEncoding.EncodedLen,
		DecodedLen: base32.StdEncoding.DecodedLen,
		Encode:     exact(base32.StdEncoding.Encode, base32.StdEncoding.EncodedLen),
		Decode:     base32.StdEncoding.Decode,
	}
	hexFormat = BytesFormat{
		Plain:      true,
		EncodedLen: hex.EncodedLen,
		DecodedLen: hex.DecodedLen,
		Encode:     hex.Encode,
		Decode:     hex.Decode,
	}
	ascii85Format = BytesFormat{
		EncodedLen: ascii85.MaxEncodedLen,
		// One z stands for four zeros, and the decoder wants room for a whole last group.
		DecodedLen: func(n int) int { return 4*n + 4 },
		Encode:     ascii85.Encode,
		Decode: func(dst, src []byte) (int, error) {
			n, _, err := ascii85.Decode(dst, src, true)
			return n, err
		},
	}
	stringFormat = BytesFormat{
		EncodedLen: same,
		DecodedLen: same,
		Encode:     func(dst, src []byte) int { return copy(dst, src) },
		Decode:     func(dst, src []byte) (int, error) { return copy(dst, src), nil },
	}
)

// Bytes returns a format by its name, or nil. The empty name is base64.
func Bytes(format string) *BytesFormat {
	switch format {
	case "", "base64":
		return &base64Format
	case "base64url":
		return &base64URLFormat
	case "base64raw":
		return &base64RawFormat
	case "base64urlraw":
		return &base64URLRawFormat
	case "base32":
		return &base32Format
	case "hex":
		return &hexFormat
	case "ascii85":
		return &ascii85Format
	case "string":
		return &stringFormat
	}
	return nil
}

// CheckBytes reports an unknown format for bytes.
func CheckBytes(format string) error {
	if Bytes(format) == nil {
		return fmt.Errorf("format=%s is unknown; bytes take base64, base64url, base64raw, base64urlraw, base32, hex, ascii85 or string", format)
	}
	return nil
}
