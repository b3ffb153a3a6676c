package csv_test

import (
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/internal/test/fixture/rows"
)

func priced(prices ...rows.Decimal) (list []rows.Priced) {
	for _, price := range prices {
		list = append(list, rows.Priced{Item: "x", Price: price})
	}
	return list
}

func TestDecimalsReadAsFloatsDo(t *testing.T) {
	var none csv.Options
	for text, want := range map[string]rows.Decimal{
		"12,50": "12.50", "£1,234.50": "1234.50", "-1.234,50 €": "-1234.50", "(007)": "-7", "0,10": "0.10", "1.234e+21": "1.234e+21", "NaN": "NaN", `"  "`: "",
		"12 345 678 901 234 567 890,123": "12345678901234567890.123",
	} {
		expectRows(t, none, "item;price\nx;"+text+"\n", priced(want)...)
	}
	expectRows(t, none, "item,price\nx,1.234\n", priced("1.234")...)
	expectRows(t, none, "item;price\nx;1.234\nx;0,5\n", priced("1234", "0.5")...)
	expectRows(t, csv.Options{Decimal: ','}, "Item;Price\nx;1.234\n", priced("1234")...)
	expectRows(t, csv.Options{Decimal: '.'}, "item;price\nx;1.234\n", priced("1.234")...)
	expectRows(t, none, "V;x\n010;\n1 000;\n", column[*big.Int]{big.NewInt(10)}, column[*big.Int]{big.NewInt(1000)})
	expectRows(t, none, "V;x\n1/4;\n0,25;\n", column[*big.Rat]{big.NewRat(1, 4)}, column[*big.Rat]{big.NewRat(1, 4)})

	expectRefusal[rows.Priced](t, none, "item;price\nx;1.234\n", kiln.KindTypeMismatch, "set Options.Decimal")
	expectRefusal[rows.Priced](t, none, "item;price\nx;£1\nx;$1\n", kiln.KindTypeMismatch, "another currency")
	expectRefusal[rows.Priced](t, none, "item;price\nx;n/a\n", kiln.KindTypeMismatch, "set Options.Null")
	expectRefusal[rows.Priced](t, csv.Options{Strict: true}, "item,price\nx,£1\n", kiln.KindTypeMismatch, "is no rows.Decimal")
	expectRefusal[column[*big.Int]](t, none, "V\n1"+strings.Repeat(" 000", 50_000)+"\n", kiln.KindLimit, "digits")
}

func TestDecimalsAreWrittenAsFloatsAre(t *testing.T) {
	expectTable(t, csv.Options{Decimal: ','}, "item,price\nx,\"1,234\"\nx,\"-0,50\"\nx,7\n", priced("1.234", "-0.50", "7")...)
	expectTable(t, csv.Options{Separator: ';'}, "item;price\nx;-01.234\nx;1.23\nx;1234\nx;-7\n", priced("-1.234", "1.23", "1234", "-7")...)
	r := rand.New(rand.NewPCG(1, 2))
	for round := range 300 {
		digits := strconv.Itoa(1000 + r.IntN(9000))
		text := digits[:1] + "." + digits[1:] + []string{"", "0", "e+21", "e-7"}[r.IntN(4)]
		x, _ := strconv.ParseFloat(text, 64)
		o := writingOptions[round%len(writingOptions)]
		expectRoundTrip(t, o, priced(rows.Decimal(text)))
		expectRoundTrip(t, o, []rows.Line{{Item: "x", Total: x}})
	}
}

// Stored files have a decimal's own text, whatever the options were.
func TestADecimalPointUnderTheOptionForAComma(t *testing.T) {
	comma := csv.Options{Decimal: ','}
	expectRows(t, comma, "item,price\nx,1.234\nx,12.5\n", priced("1.234", "12.5")...)
	expectRows(t, comma, "item;price\nx;1.234\nx;12,5\n", priced("1234", "12.5")...)
	expectRefusal[rows.Priced](t, comma, "item,price\nx,1.234\n", kiln.KindTypeMismatch, "format=text")
	type raw struct {
		Price *rows.Decimal `kiln:",format=text"`
	}
	expectTable(t, comma, "Price\n1.234\n", raw{new(rows.Decimal("1.234"))})
}

// A sum has a sign, but a spelling of its own.
type sum string

func (s sum) Sign() int                    { return 1 }
func (s sum) MarshalText() ([]byte, error) { return []byte(s + " €"), nil }

func (s *sum) UnmarshalText(text []byte) error {
	*s = sum(strings.TrimSuffix(string(text), " €"))
	return nil
}

func TestOtherTextIsNoNumber(t *testing.T) {
	expectTable(t, csv.Options{Separator: ';'}, "V\n1.234 €\n", column[sum]{"1.234"})
	expectRows(t, csv.Options{}, "V;x\n1,5;\n", column[sum]{"1,5"})
}
