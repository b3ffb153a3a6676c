package limit

import (
	"bytes"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
)

// MaxDigits bounds the length and the exponent of a number for the types of
// math/big, which take quadratic time to parse one. No real number comes near it.
const MaxDigits = 100_000

// Numeral checks the text that an unmarshal method of pointer is about to get. Unless that
// is a number past MaxDigits for a type that is built on math/big, it returns what the
// method is taken to allocate: the length of the text, or of the digits that it stands for.
func Numeral(pointer any, text []byte) (size int, err error) {
	if len(text) > MaxDigits && isNumeral(text[:MaxDigits+1]) && holdsBig(reflect.TypeOf(pointer), maxWrapping) {
		return 0, fmt.Errorf("a number for %v has more than %d digits", reflect.TypeOf(pointer).Elem(), MaxDigits)
	}
	// Going by methods finds the types that embed a Rat or a Float too, and decimals, which spell an exponent out in zeros.
	switch pointer.(type) {
	case interface{ Denom() *big.Int }, interface{ Mode() big.RoundingMode }, interface{ Exponent() int32 }:
		exponent := exponentOf(text)
		if exponent > MaxDigits {
			return 0, fmt.Errorf("a number for %v has an exponent beyond %d", reflect.TypeOf(pointer).Elem(), MaxDigits)
		}
		return len(text) + exponent, nil
	}
	return len(text), nil
}

// isNumeral reports whether math/big might read all of text, in any base. JSON's quotes count too.
func isNumeral(text []byte) bool {
	return len(bytes.TrimLeft(text, `0123456789abcdefABCDEFoOpPxX_.+-/"`)) == 0
}

// maxWrapping is enough steps to go from a pointer to a nullable decimal down to its coefficient.
const maxWrapping = 8

// holdsBig reports whether a type of math/big lies within some steps through pointers and fields.
func holdsBig(t reflect.Type, steps int) bool {
	switch {
	case t.PkgPath() == "math/big":
		return true
	case steps == 0:
	case t.Kind() == reflect.Pointer:
		return holdsBig(t.Elem(), steps-1)
	case t.Kind() == reflect.Struct:
		for i := range t.NumField() {
			if holdsBig(t.Field(i).Type, steps-1) {
				return true
			}
		}
	}
	return false
}

// exponentOf returns the magnitude of a number's exponent, or 0 if it has none.
func exponentOf(text []byte) int {
	if !slices.ContainsFunc(text, func(c byte) bool { return c|0x20 == 'e' || c|0x20 == 'p' }) { // as most have not
		return 0
	}
	marks := "eEpP"
	if bytes.ContainsAny(text, "xX") { // where e is a digit
		marks = "pP"
	}
	at := bytes.LastIndexAny(text, marks)
	if at < 0 {
		return 0
	}
	digits := bytes.ReplaceAll(bytes.Trim(text[at+1:], `+-"`), []byte("_"), nil)
	exponent, _ := strconv.ParseUint(string(digits), 10, 30) // which is the largest value if there are too many
	return int(exponent)
}
