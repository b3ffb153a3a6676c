package transcode

import (
	"bytes"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/kernel/num"
)

// jsonNumber converts a number: to a float if it has a fraction or an exponent,
// or is -0, and else to an integer.
func (c *conversion) jsonNumber(text []byte) {
	if !bytes.ContainsAny(text, ".eE") && string(text) != "-0" {
		c.jsonInteger(string(text))
		return
	}
	v, _, status := num.ParseFloat64(text, 0)
	if status != num.OK || v == 0 && len(significantDigits(text)) > 0 {
		c.refuse("the number %.40s is beyond the range of a float64", text)
		return
	}
	if !keepsDigits(v, text) {
		c.lose(Rounded)
	}
	c.writer.float(v, false)
}

func (c *conversion) jsonInteger(text string) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		c.writer.int(n)
		return
	}
	if len(strings.TrimPrefix(text, "-")) > limit.MaxDigits {
		c.fail(kiln.KindLimit, errTooManyDigits)
		return
	}
	n, _ := new(big.Int).SetString(text, 10)
	c.writer.bigInt(n)
}

// errTooManyDigits refuses an integer for which a change of base, which takes more than linear time, would be slow.
var errTooManyDigits = fmt.Errorf("an integer of more than %d digits is too long to convert", limit.MaxDigits)

// keepsDigits reports whether v, which text was parsed to, can be printed as the
// same number again. So 0.1 counts as kept, and so does its 17-digit spelling.
func keepsDigits(v float64, text []byte) bool {
	const alwaysKept, minNormal = 15, 0x1p-1022
	if v == 0 || len(text) <= alwaysKept && math.Abs(v) >= minNormal {
		return true
	}
	digits := significantDigits(text)
	printsAs := func(precision int) bool {
		return bytes.Equal(digits, significantDigits(strconv.AppendFloat(nil, v, 'e', precision, 64)))
	}
	return printsAs(-1) || printsAs(len(digits)-1)
}

// significantDigits strips a number of its sign, point and exponent, and of the zeros at both ends.
func significantDigits(number []byte) []byte {
	if e := bytes.IndexAny(number, "eE"); e >= 0 {
		number = number[:e]
	}
	return bytes.Replace(bytes.Trim(number, "-0."), []byte("."), nil, 1)
}
