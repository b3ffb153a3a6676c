package tables

import (
	"math/big"

	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/internal/test/stored"
)

// A Decimal was written as its text, whatever the options said of numbers.
type Decimal string

func (d Decimal) Sign() int {
	x, _ := new(big.Rat).SetString(string(d))
	return x.Sign()
}

func (d Decimal) MarshalText() ([]byte, error) { return []byte(d), nil }

func (d *Decimal) UnmarshalText(text []byte) error {
	*d = Decimal(text)
	return new(big.Rat).UnmarshalText(text)
}

//kiln:generate
type Price struct {
	Item  string
	Price Decimal
}

func init() {
	exponents := &[]Line{{"Small", 1.234e-7}, {"Large", 1.234e21}}
	stored.CSV("tables_exponents", exponents, csv.Options{})
	stored.CSV("tables_exponents_semicolons", exponents, csv.Options{Separator: ';'}).Superseded = true
	prices := &[]Price{{"Diesel", "1.789"}, {"Oil", "12.50"}}
	stored.CSV("tables_decimals", prices, csv.Options{})
	stored.CSV("tables_decimals_semicolons", prices, csv.Options{Separator: ';'}).Superseded = true
	stored.CSV("tables_decimals_comma", prices, csv.Options{Separator: ';', Decimal: ','}).Superseded = true
}
