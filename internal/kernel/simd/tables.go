package simd

import "unicode/utf8"

// The assembly reads this file's tables too, by name.

const hexDigits = "0123456789abcdef"

// unescaped maps the letter of a two-byte escape to the byte that it stands
// for, and everything else to zero.
var unescaped = [256]byte{
	'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t',
}

// hexValues maps a hexadecimal digit to its value, and everything else to -1.
var hexValues = func() (values [256]int8) {
	for c := range values {
		values[c] = -1
	}
	for value := range int8(len(hexDigits)) {
		values[hexDigits[value]] = value
		values["0123456789ABCDEF"[value]] = value
	}
	return values
}()

// asciiEscapes holds the packed escape of each ASCII byte, whether it needs one or not.
var asciiEscapes = func() (escapes [utf8.RuneSelf]uint64) {
	for c := range escapes {
		escapes[c] = packEscape('\\', 'u', '0', '0', hexDigits[c>>4], hexDigits[c&0xF])
	}
	for _, letter := range []byte(`"\bfnrt`) {
		escapes[unescaped[letter]] = packEscape('\\', letter)
	}
	return escapes
}()

// separatorEscapes holds the packed escapes of U+2028 and U+2029.
var separatorEscapes = [2]uint64{packEscape([]byte(`\u2028`)...), packEscape([]byte(`\u2029`)...)}

// packEscape returns text as a word with its length in the top byte.
func packEscape(text ...byte) uint64 { return padWord(text) | uint64(len(text))<<56 }
