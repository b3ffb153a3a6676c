package csv_test

import (
	"database/sql"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/internal/test/fixture/rows"
)

// expectUnwritable expects a value to be refused by generated code and by the engine.
func expectUnwritable(t *testing.T, v any, text string) {
	t.Helper()
	for _, o := range []csv.Options{{}, onEngine(csv.Options{})} {
		_, err := o.Marshal(v)
		expectError(t, err, kiln.KindUnsupported, text)
	}
}

func TestEmptyTextIsNotNil(t *testing.T) {
	var none csv.Options
	empty := new("")
	expectTable(t, none, "A,B\n\"\",\n,\"\"\n\"\",\"\"\n\"'\",\n\"\",x\n", rows.Maybe{}, rows.Maybe{B: empty}, rows.Maybe{A: empty, B: empty}, rows.Maybe{A: empty}, rows.Maybe{A: empty, B: new("x")})
	expectTable(t, none, "P,O,N,R\n,,,\"\"\n\"\",\"\",\"\",\"'\"\n", rows.Blanks{}, rows.Blanks{P: empty, O: kiln.Some(""), N: sql.NullString{Valid: true}, R: empty})
	expectRows(t, none, "\"A\",\"B\"\n\"x\",\"\"\n", rows.Maybe{A: new("x")})
	expectTable(t, none, "V\n\"\"\n\"'\"\n", column[*netip.Addr]{}, column[*netip.Addr]{new(netip.Addr)})
	expectRows(t, partial, "Level,Big\n*,\"\"\n", rows.Styled{Level: 1}) // no text is no number

	choices := []*string{nil, empty, new("'"), new("A"), new("NULL"), new("Total"), new("1"), new(" ")}
	r := rand.New(rand.NewPCG(1, 2))
	for round := range 600 {
		o := writingOptions[round%len(writingOptions)]
		o.Null = []string{"", "NULL"}[round%2]
		var list []rows.Maybe
		for range 3 {
			list = append(list, rows.Maybe{A: choices[r.IntN(len(choices))], B: choices[r.IntN(len(choices))]})
		}
		expectRoundTrip(t, o, list)
	}
}

func TestNull(t *testing.T) {
	null := rows.Blanks{O: kiln.Null[string](), R: new("NULL")}
	expectUnwritable(t, null, "a null Opt would read back as absent; set Options.Null to the text that stands for it (at O)")
	expectTable(t, csv.Options{Null: "NULL"}, "P,O,N,R\n,NULL,,\"NULL\"\n", null)
	expectRows(t, csv.Options{Null: "--"}, "\"item\",\"total\"\n\"Tea\",\"--\"\n", rows.Line{Item: "Tea"})
	expectRefusal[rows.Tracked](t, csv.Options{Null: "n/a"}, "ID,Name\nn/a,x\n", kiln.KindMissingField, "required")
	for _, bad := range []string{"0", "no", "NaN", "a,b", " x", "=x"} {
		expectError(t, csv.For[rows.Line](csv.Options{Null: bad}).Err(), kiln.KindUsage, "the Null")
	}
}

func TestNullableTypesOfSQL(t *testing.T) {
	expectTable(t, csv.Options{}, "Int,Time,Level,Wrapped\n\"\",,,\n0,2025-03-04,\"\",false\n,,**,\n",
		rows.Stored{},
		rows.Stored{
			Int: sql.NullInt64{Valid: true}, Time: sql.NullTime{Time: day(2025, 3, 4), Valid: true},
			Level: sql.Null[rows.Level]{Valid: true}, Wrapped: rows.NullBool{NullBool: sql.NullBool{Valid: true}},
		},
		rows.Stored{Level: sql.Null[rows.Level]{V: 2, Valid: true}})
}

func TestNestedStructs(t *testing.T) {
	const header = "name,home.street,home.town,work.street,work.town,work.desk.Label\n"
	expectTable(t, csv.Options{}, header+"Ann,Elm,Rome,,,\nBo,,,\"\",,\nCy,,,,,\"\"\nDi,,,,Bern,3\n",
		rows.Person{Name: "Ann", Home: rows.Address{Street: "Elm", Town: "Rome"}},
		rows.Person{Name: "Bo", Work: &rows.Office{}},
		rows.Person{Name: "Cy", Work: &rows.Office{Desk: &rows.Desk{Label: new("")}}},
		rows.Person{Name: "Di", Work: &rows.Office{Address: rows.Address{Town: "Bern"}, Desk: &rows.Desk{Label: new("3")}}})
	expectUnwritable(t, rows.Person{Work: &rows.Office{Desk: &rows.Desk{}}}, "would read back as nil")
	expectTable(t, csv.Options{}, "V.street,V.town\n\"\",\n\"'\",\n", column[*rows.Address]{}, column[*rows.Address]{&rows.Address{}})

	type chain struct{ Next *chain }
	expectUnwritable(t, chain{}, "holds itself")
	expectUnwritable(t, column[kiln.Opt[rows.Address]]{}, "hold it directly or by one pointer")
	expectUnwritable(t, struct {
		Home rows.Address
		Town string `csv:"Home.town"`
	}{}, `several fields for the column "Home.town"`)
}

func TestPercentages(t *testing.T) {
	eighth := rows.Rates{Share: 0.125, Small: new(float32(-0.07)), Known: sql.NullFloat64{Float64: 0.01234, Valid: true}}
	expectTable(t, csv.Options{}, "Share,Small,Known\n12.5%,-7%,1.2340%\n", eighth)
	expectTable(t, csv.Options{Decimal: ','}, "Share,Small,Known\n\"12,5%\",-7%,\"1,234%\"\n", eighth)
	expectRows(t, partial, "Share;x\n12,5 %;\n(3%);\n", rows.Rates{Share: 0.125}, rows.Rates{Share: -0.03})
	expectRefusal[rows.Rates](t, partial, "Share\n12.5\n", kiln.KindTypeMismatch, "has no percent sign")
	expectRefusal[rows.Line](t, csv.Options{}, "item,total\nx,12.5%\n", kiln.KindTypeMismatch, "format=percent")
	r := rand.New(rand.NewPCG(1, 2))
	for round := range 300 {
		expectRoundTrip(t, writingOptions[round%len(writingOptions)], []rows.Rates{{Share: math.Float64frombits(r.Uint64()), Small: new(r.Float32())}})
	}
}

func TestMethods(t *testing.T) {
	var none csv.Options
	const header = "Price,Tags,Money,Code\n"
	expectTable(t, none, header+"12.34,a b,250/EUR,csv7\n0.00,\"\",0/,csv0\n",
		rows.Owned{Price: 1234, Tags: &rows.Tags{"a", "b"}, Money: rows.NewMoney("EUR", 250), Code: rows.Code{N: 7}}, rows.Owned{Tags: new(rows.Tags)})
	expectTable(t, none, "Text,JSON,Fields\ntext1,[2],3\n", rows.Chosen{Text: rows.Code{N: 1}, JSON: rows.Code{N: 2}, Fields: 3})

	// A plain number may be what was written before the methods counted.
	expectRefusal[rows.Owned](t, none, header+"1234,,,\n", kiln.KindTypeMismatch, "format=fields")
	expectRows(t, partial, "price\n12\n", rows.Owned{Price: 1200})

	bothWays(t, none, func(t *testing.T, o csv.Options) {
		var errs []error
		for _, err := range csv.For[rows.Owned](o).Values(strings.NewReader(header + "1.00,,,\nx,,,\n3.00,,,\n")) {
			errs = append(errs, err)
		}
		if len(errs) != 3 || errs[0] != nil || errs[2] != nil || !errors.Is(errs[1], rows.ErrCents) {
			t.Fatalf("got %v", errs)
		}
		expectError(t, errs[1], kiln.KindTypeMismatch, "(record 2, line 3, column 1, at Price)")
	})
}

// A weight is in grams as text, and in kilograms in a cell.
type weight struct{ grams int }

func (w weight) MarshalText() ([]byte, error) { return strconv.AppendInt(nil, int64(w.grams), 10), nil }
func (w weight) MarshalCSV() (string, error)  { return fmt.Sprintf("%.3f", float64(w.grams)/1000), nil }

func (w *weight) UnmarshalText(text []byte) (err error) {
	w.grams, err = strconv.Atoi(string(text))
	return err
}

func (w *weight) UnmarshalCSV(text string) error {
	kilograms, err := strconv.ParseFloat(text, 64)
	w.grams = int(math.Round(kilograms * 1000))
	return err
}

// A tick is an X in a cell.
type tick bool

func (t tick) MarshalCSV() (string, error) { return map[tick]string{true: "X"}[t], nil }

func (t *tick) UnmarshalCSV(text string) error {
	*t = text == "X"
	return nil
}

func TestACellWrittenWithoutMarshalCSVKeepsItsValue(t *testing.T) {
	var none csv.Options
	expectTable(t, none, "V\n0.250\n", column[weight]{weight{250}})
	expectRows(t, none, "V\n0.25\n0\n", column[weight]{weight{250}}, column[weight]{})
	expectRefusal[column[weight]](t, none, "V\n250\n", kiln.KindTypeMismatch, "format=text")
	expectRows(t, none, "V\nX\nfalse\n", column[tick]{true}, column[tick]{false})
	expectRefusal[column[tick]](t, none, "V\ntrue\n", kiln.KindTypeMismatch, "format=fields")
}

func TestPromotedMethodsHideNothing(t *testing.T) {
	event := rows.Event{Time: day(2025, 3, 4)}
	expectTable(t, csv.Options{}, "Event,Count\n2025-03-04T00:00:00Z,\n2025-03-04T00:00:00Z,7\n", rows.Promoted{Event: event}, rows.Promoted{Event: event, Count: rows.Count{Int: big.NewInt(7)}})
	event.Name = "launch"
	expectUnwritable(t, rows.Promoted{Event: event}, "the field Name of rows.Event would be lost")
	type spread struct {
		Event rows.Event `kiln:",format=fields"`
	}
	expectTable(t, csv.Options{}, "Event.Time,Event.Name\n2025-03-04T00:00:00Z,launch\n", spread{event})
}

// A mood is written as no text unless it is glad.
type mood int

func (m mood) MarshalText() ([]byte, error) { return slices.Repeat([]byte("!"), max(int(m), 0)), nil }

func (m *mood) UnmarshalText(text []byte) error {
	*m = mood(len(text))
	return nil
}

func TestDataThatNoCellHoldsIsRefused(t *testing.T) {
	expectUnwritable(t, column[mood]{-1}, "gives no text for a value that is not zero")
	expectUnwritable(t, rows.NewMoney("EUR", 1), "the unexported field cents of rows.Money would be lost")
	expectTable(t, csv.Options{}, "Currency\nEUR\n", rows.NewMoney("EUR", 0))
	readsBack(t, []rows.Open{{Rest: map[string]string{"": ""}}})
}
