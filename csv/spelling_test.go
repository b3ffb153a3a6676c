package csv_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/internal/test/fixture/rows"
	"github.com/kiln/kiln/internal/test/rounds"
)

type column[T any] struct{ V T }

func cellOf(text string) string { return "V\n\"" + text + "\"\n" }

func expectCells[T any](t *testing.T, good map[string]T, bad map[string]string) {
	t.Helper()
	for text, want := range good {
		expectRows(t, csv.Options{}, cellOf(text), column[T]{want})
	}
	for text, reason := range bad {
		expectRefusal[column[T]](t, csv.Options{}, cellOf(text), kiln.KindTypeMismatch, reason)
	}
}

func TestNumbers(t *testing.T) {
	const noNumber = "is not a number"
	expectCells(t, map[string]float64{
		"1.234": 1.234, "£1,234.50": 1234.5, "-£2.50": -2.5, "£-2.50": -2.5, "+ $1,100.00": 1100, "($85.00)": -85, "(5)": -5, "5-": -5, "1.234,37 EUR": 1234.37, "CHF 1'000": 1000,
		"-8,10\u00a0€": -8.1, "R$ 5": 5, "Rs.5": 5, "$.50": 0.5, "12,50 zł": 12.5,
		"0,123": 0.123, "1234,567": 1234.567, "1,234,567": 1234567, "1.234.567": 1234567, "1,234.5": 1234.5, "1.234,5": 1234.5,
		"1 234": 1234, "1'234.5": 1234.5, "12,34,567.8": 1234567.8, ".5": 0.5, "5.": 5, "-,5": -0.5, "1,5E+03": 1500, "1.234e+21": 1.234e21, "1,234E-07": 1.234e-7, "$(5.00)": -5, "kr.(5)": -5, "(.5)": -0.5, "007": 7, " ": 0,
		"-Inf": math.Inf(-1), "NaN": math.NaN(),
	}, map[string]string{
		"1,234": "is ambiguous: nothing shows whether its mark is the decimal one or separates thousands; set Options.Decimal",
		"1e999": "out of the range of float64", "1,23,4": noNumber, "1.2.3": noNumber, "12 34": noNumber, "1,234 567": noNumber, "0x10": noNumber, "1_000": noNumber,
		"-": noNumber, ".": noNumber, "1e": noNumber, "5%": "format=percent", "$1.234": "ambiguous", "5M€": noNumber, "5 PCS": noNumber, "5 CR": noNumber,
		"$5€": noNumber, "(-5)": noNumber, "5.-": noNumber, "5+": noNumber, "$": noNumber, "#DIV/0!": noNumber,
	})
	expectCells(t, map[string]int64{
		"-9223372036854775808": math.MinInt64, "9223372036854775807": math.MaxInt64, "12.0": 12, "12,00": 12, "1.25e2": 125, "120e-1": 12, "-0": 0, "1,234,567": 1234567,
	}, map[string]string{
		"9223372036854775808": "out of the range of int64", "99999999999999999999": "out of the range of int64", "1.5": "is not a whole number", "5e-3": "is not a whole number",
		"1,234": "ambiguous", "12.000": "ambiguous", "1.23457E+11": "may have lost digits to a spreadsheet's rounding", "-": noNumber, "--1": noNumber,
	})
	expectCells(t, map[string]int8{"-128": -128, "127": 127}, map[string]string{"-129": "range of int8", "128": "range of int8"})
	expectCells(t, map[string]uint8{"255": 255, "-0": 0}, map[string]string{"256": "range of uint8", "-1": "range of uint8"})
	expectCells(t, map[string]uint64{"18446744073709551615": math.MaxUint64}, map[string]string{"18446744073709551616": "range of uint64"})
	expectCells(t, map[string]float32{"0,1": 0.1}, map[string]string{"1e39": "range of float32"})
	expectCells(t, map[string]bool{"TRUE": true, "FALSE": false, " Yes": true, "0": false, " ": false, "Ja": true, "Nein": false, "SÍ": true, "Não": false, "ЛОЖЬ": false}, map[string]string{"2": "is not true or false"})
}

func TestDecimalMarkIsSettled(t *testing.T) {
	var none csv.Options
	pair := func(n int, x float64) rows.Pair { return rows.Pair{N: n, X: x} }
	expectRows(t, none, "N;X\n1;1,234\n2;0,5\n", pair(1, 1.234), pair(2, 0.5))
	expectRows(t, none, "N;X\n1;1,234\n2;0.5\n", pair(1, 1234), pair(2, 0.5))
	expectRows(t, none, "N\tX\n1\t1.234\n2\t0,5\n", pair(1, 1234), pair(2, 0.5))
	expectRows(t, none, "x,n\n1.234,1\n", pair(1, 1.234))
	// Another column proves nothing, and neither do quotes or a single column.
	type dose struct{ Grams, Rate float64 }
	for _, input := range []string{"grams;rate\n1.200;0.5\n", "grams;rate\n1.200;0,5\n", "grams,rate\n1.200,\"0,5\"\n", "grams,rate\n\"1.200\",1\n", "grams\n1.200\n"} {
		expectRefusal[dose](t, partial, input, kiln.KindTypeMismatch, "set Options.Decimal")
	}
	expectRefusal[rows.Pair](t, none, "N,X\n1,£1\n2,2\n3,$3\n", kiln.KindTypeMismatch, `"$3" is in another currency than the £ of line 2`)
	expectRows(t, csv.Options{Decimal: ','}, "N;X\n1.234;1,234\n", pair(1234, 1.234))
	expectRows(t, csv.Options{Decimal: '.'}, "N;X\n1,234;1.234\n", pair(1234, 1.234))
	expectRefusal[rows.Pair](t, none, "N;X\n1;1.234\n", kiln.KindTypeMismatch, "set Options.Decimal")
	expectRefusal[rows.Pair](t, none, "N;X\n1;1,234\n", kiln.KindTypeMismatch, "set Options.Decimal")
	expectRefusal[rows.Pair](t, csv.Options{Decimal: ','}, "N;X\n1;1.5\n", kiln.KindTypeMismatch, "is written with a decimal point, but the options or the tag say a decimal comma")

	far := strings.Repeat("1;7\n", 20_000)
	expectRefusal[rows.Pair](t, none, "N;X\n1;0.5\n"+far+"1;0,5\n", kiln.KindTypeMismatch, `"0,5" is written with a decimal comma, but line 2 was read with a decimal point (line 20003`)
	expectRefusal[rows.Pair](t, none, "N;X\n1;1,234\n"+far+"1;0,5\n", kiln.KindTypeMismatch, "is ambiguous")
	expectRefusal[rows.Pair](t, none, "N\tX\n1\t1.234\n2\t12.500\n", kiln.KindTypeMismatch, "set Options.Decimal")
	expectRefusal[rows.Pair](t, none, replace("N;X\n1;1.234\n"+far+"1;\"0,5\"\n", ";", ","), kiln.KindTypeMismatch, "but line 2 was read with a decimal point")
}

func TestDates(t *testing.T) {
	march := day(2025, 3, 4)
	afternoon := march.Add(15*time.Hour + 6*time.Minute)
	const noDate = "is no date or time that Kiln knows"
	expectCells(t, map[string]time.Time{
		"2025-03-04": march, "2025/3/4": march, "2025.03.04": march, "20250304": march, "2025.03.04.": march, "13. 4. 2025": day(2025, 4, 13), "31.01.25": day(2025, 1, 31), "1/31/99": day(1999, 1, 31), "4-Mar-25": march,
		"4 Mar 2025": march, "4. March 2025": march,
		"Mar. 4, 2025": march, "2025-Mar-04": march, "Tue, 04 Mar 2025 00:00:00 GMT": march, "04/04/2025": day(2025, 4, 4), "13/4/2025": day(2025, 4, 13), "4-13-2025": day(2025, 4, 13),
		"2024-02-29T00:00:00Z": day(2024, 2, 29), "2025-03-04T15:06:00Z": afternoon, "2025-03-04 15:06": afternoon, "2025-03-04T15:06:00": afternoon, "March 4, 2025, 3:06\u202fPM": afternoon,
		"2025-03-04 15:06:00 +0000 UTC": afternoon, "2025-03-04 15:06:00,25": afternoon.Add(time.Second / 4),
		"2025-03-04 17:06:00+02": afternoon.In(time.FixedZone("", 7200)), "2025-03-04T09:36:00-05:30": afternoon.In(time.FixedZone("", -19800)),
	}, map[string]string{
		"03/04/2025": "is ambiguous: nothing shows whether the day or the month comes first; set Options.DateOrder", "03-04-2025 10:00:00.5": "ambiguous",
		"04.03.2025": "ambiguous", "03/04/25": "ambiguous", "25-01-31": "its year could come first or last", "45720": "is a number, not a date", "2025-03-04 15:06 CST": "names its time zone",
		"2025-02-29": noDate, "2025-02-29T00:00:00Z": noDate, "2025-03-04T24:00:00Z": noDate, "13/13/2025": noDate, "2025-13-01": noDate, "2025-03": noDate, "1/2-2025": noDate,
		"2025-03-04 13:00 PM": noDate, "2025-03-04 x": noDate, "soon": noDate,
	})
}

func TestDateOrderIsSettled(t *testing.T) {
	type stay struct {
		From time.Time
		To   time.Time `kiln:",omitzero"`
	}
	var none csv.Options
	expectRows(t, none, "From,To\n03/04/2025,\n13/04/2025,\n", stay{From: day(2025, 4, 3)}, stay{From: day(2025, 4, 13)})
	expectRefusal[stay](t, none, "From,To\n01.02.2024,12/31/2024\n", kiln.KindTypeMismatch, "set Options.DateOrder")
	expectRows(t, csv.Options{DateOrder: csv.DayFirst}, "From,To\n31.01.25,25-01-31\n", stay{day(2025, 1, 31), day(2031, 1, 25)})
	expectRows(t, none, "From\n03.04.2025\n03.14.2025\n", stay{From: day(2025, 3, 4)}, stay{From: day(2025, 3, 14)})
	expectRows(t, csv.Options{DateOrder: csv.DayFirst}, "From\n03/04/2025\n", stay{From: day(2025, 4, 3)})
	expectRows(t, csv.Options{DateOrder: csv.MonthFirst}, "From\n03/04/2025\n", stay{From: day(2025, 3, 4)})
	expectRefusal[stay](t, none, "From\n13/04/2025\n04/13/2025\n", kiln.KindTypeMismatch, "is written with the month first, but line 2 was read with the day first (line 3")

	// A layout settles the order of its own column alone.
	expectRows(t, csv.Options{DateOrder: csv.MonthFirst, AllowMissingColumns: true}, "British,Day\n3/4/2025,3/4/2025\n", rows.Styled{British: day(2025, 4, 3), Day: day(2025, 3, 4)})
	expectRefusal[rows.Styled](t, partial, "British\n04/13/2025\n", kiln.KindTypeMismatch, "the options or the tag say the day first")
	expectRefusal[rows.Styled](t, partial, "British,Day\n13/04/2025,03/04/2025\n", kiln.KindTypeMismatch, "ambiguous")
	type short struct {
		V time.Time `kiln:",format=02/01/06"`
	}
	expectRows(t, none, "V\n 03/04/25\n", short{day(2025, 4, 3)})
	expectRefusal[short](t, none, "V\n04/13/2025\n", kiln.KindTypeMismatch, "the tag say the day first")
}

func TestTimesAgreeWithPackageTime(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for round := range rounds.Of(5000) {
		layout := []string{time.RFC3339, time.DateOnly}[round%2]
		text := []byte(day(0, 1, 1).AddDate(0, 0, r.IntN(3_652_425)).Add(time.Duration(r.IntN(86400)) * time.Second).Format(layout))
		if round%4 > 1 {
			text[r.IntN(len(text))] = "0123456789x\xb0"[r.IntN(12)]
		}
		var got column[time.Time]
		want, wantErr := time.Parse(layout, string(text))
		if err := csv.Unmarshal(append([]byte("V\n"), text...), &got); (err == nil) != (wantErr == nil) || got.V != want {
			t.Fatalf("%q: got %v, %v; want %v, %v", text, got.V, err, want, wantErr)
		}
	}
}
