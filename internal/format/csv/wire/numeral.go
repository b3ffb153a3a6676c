package wire

import (
	"bytes"
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/format/csv/cell"
	"github.com/kiln/kiln/internal/model/schema"
)

// IsNumeral reports whether a field's text is a plain number, which files then spell as they do a float.
// The types of math/big and the decimals of other libraries
// have only the method Sign in common. An amount of money may have it too, but spells a number in a way of its own.
func IsNumeral(f *Field) bool {
	if f.Encode != schema.MarshalText || f.Decode != schema.UnmarshalText || !hasSign(f.Type) {
		return false
	}
	const sample = "1234"
	pointer, ok := fromText(f, []byte(sample))
	if !ok {
		return false
	}
	text, _ := marshal(f.Encode, pointer)
	whole, fraction, _ := bytes.Cut(text, []byte("."))
	return string(whole) == sample && len(bytes.Trim(fraction, "0")) == 0
}

// hasSign looks into a nullable wrapper too.
func hasSign(t reflect.Type) bool {
	if t.Kind() == reflect.Struct && t.NumField() == 2 && t.Field(1).Name == "Valid" && hasSign(t.Field(0).Type) {
		return true
	}
	return reflect.PointerTo(t).Implements(reflect.TypeFor[interface{ Sign() int }]())
}

// numeral returns the text for the method of a numeral, given its cell's. What is no
// number, such as 1/3, and an amount whose currency the type can keep, stay as they are.
func (r *Row) numeral(k int, text []byte) ([]byte, error) {
	c, amount := &r.columns[k], cell.ReadAmount(bytes.TrimSpace(text))
	if fits, _ := cell.NumberFits(amount.Digits); fits == cell.Neither || len(amount.Unit) > 0 && takes(c.Field, text) {
		return text, nil
	}
	if r.options.Decimal == cell.Comma && bytes.IndexByte(amount.Digits, ',') >= 0 {
		c.convention, c.line = cell.Comma, 0 // which Bind may have left open
	}
	number, err := r.number(k)
	if err != nil {
		return nil, err
	}
	digits := bytes.TrimPrefix(number, []byte("-"))
	sign, zeros := len(number)-len(digits), 0
	for zeros+1 < len(digits) && digits[zeros] == '0' && digits[zeros+1]-'0' <= 9 {
		zeros++ // with which big.Int would read it as octal
	}
	return slices.Clip(slices.Delete(number, sign, sign+zeros)), nil
}

// localizeNumeral is localize for the text of a numeral. It pads in front, since a decimal may count the zeros at its end.
func (w *Writer) localizeNumeral(text []byte) []byte {
	switch {
	case !w.options.DecimalComma && !w.options.PadDecimals, len(bytes.Trim(text, "0123456789.+-eE")) > 0:
	case w.options.DecimalComma:
		return bytes.Replace(text, []byte("."), []byte(","), 1)
	case isAmbiguous(text):
		digits := bytes.TrimLeft(text, "+-")
		return slices.Concat(text[:len(text)-len(digits)], []byte("0"), digits)
	}
	return text
}
