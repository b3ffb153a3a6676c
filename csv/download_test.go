package csv_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/internal/test/fixture/rows"
)

var (
	tea  = rows.Line{Item: "Tea", Total: 2}
	milk = rows.Line{Item: "Milk", Total: 3}
)

const bill = "item,total\nTea,2\nMilk,3\n"

func TestCharsetIsNeverGuessed(t *testing.T) {
	const advice = `the text is not UTF-8; set Options.Charset to its encoding, such as "windows-1252"`
	for _, input := range []string{
		"name,town\n\xa3ukasz,Lodz\n", "n\xe4me,t\xf6wn\n", "Titel \xe4\nname,town\n", "Title\nn\xe4me,t\xf6wn\n", "name,town\nAnn,Caf\xe9",
	} {
		expectRefusal[rows.Resident](t, csv.Options{}, input, kiln.KindSyntax, advice)
	}
	for _, o := range []csv.Options{{}, {NoHeader: true}} {
		expectRefusal[rows.Word](t, o, inUTF16("A\nx\n", binary.LittleEndian), kiln.KindSyntax, `set Options.Charset, such as "utf-16le"`)
	}
	for label, c := range map[string][2]string{
		"windows-1250": {"\xa3ukasz", "Łukasz"}, "cp1252": {"\xa3ukasz", "£ukasz"}, "KOI8-R": {"\xed\xc9\xd2", "Мир"},
		"gb18030": {"\xd6\xd0", "中"}, "macintosh": {"\x8a", "ä"},
		"Shift_JIS": {"\x83\x7c\x83\x5c", "ポソ"}, // whose second bytes are a bar and a backslash
	} {
		expectRows(t, csv.Options{Charset: label}, "name|town\n"+c[0]+"|x\n", rows.Resident{Name: c[1], Town: "x"})
		expectRows(t, csv.Options{Charset: label}, "\ufeffname|town\n"+c[1]+"|x\n", rows.Resident{Name: c[1], Town: "x"})
	}
	expectRefusal[rows.Word](t, csv.Options{Charset: "windows-1252"}, "A\nM\x81ller\n", kiln.KindSyntax, "Options.Charset may name the wrong one (line 2, column 2)")
}

func TestMissingColumns(t *testing.T) {
	var none csv.Options
	expectRefusal[rows.Line](t, none, "id,item,totl\n1,Tea,2\n", kiln.KindMissingField, `lacks the column "total" (the nearest is "totl"); if it may be absent, tag the field omitempty or set Options.AllowMissingColumns`)
	expectRefusal[rows.Line](t, none, "item\n", kiln.KindMissingField, `lacks the column "total";`)
	expectRefusal[rows.Booking](t, none, "payee\nx\n", kiln.KindMissingField, `lacks the column "date", and also "amount"`)
	expectRows(t, partial, "id,item\n1,Tea\n", rows.Line{Item: "Tea"})
	expectRefusal[rows.Tracked](t, partial, "ID\n1\n", kiln.KindMissingField, `lacks the column "Name"`)
	expectRows(t, none, "P\n1\n", rows.Optional{P: new(1)})
	// A pointer to a struct may lack all its columns, but not some.
	expectRows(t, none, "name,home.street,home.town\nAnn,,\n", rows.Person{Name: "Ann"})
	expectRefusal[rows.Person](t, none, "name,home.street,home.town,work.street,work.twn\n", kiln.KindMissingField, `"work.town" (the nearest is "work.twn")`)
}

func TestPreambles(t *testing.T) {
	var none csv.Options
	for _, preamble := range []string{"Bill\n", "Bill,\n,\n", "Customer,Ann\n\n", "Customer,Ann,2025\nPaid,3,x\n"} {
		expectRows(t, none, preamble+bill, tea, milk)
	}
	for _, preamble := range []string{"item,totl\nJam,1\nOil,4\n\n", "item,totl\nJam,\n\n", "Balance,5\n", "Balance,£5\n\n"} {
		lines := strings.Count(preamble, "\n")
		expectRefusal[rows.Line](t, none, preamble+bill, kiln.KindSyntax, fmt.Sprintf("set Options.SkipLines to %d", lines))
		expectRows(t, csv.Options{SkipLines: lines}, preamble+bill, tea, milk)
	}
	expectRefusal[person](t, none, "Ann,,x\nname,city,note\n", kiln.KindSyntax, "SkipLines to 1")
	expectRefusal[named](t, none, "Ann\nname\nZed\n", kiln.KindSyntax, "SkipLines to 1")
	expectRefusal[named](t, none, "Name,Monthly report\nid,name\nx,Ann\n", kiln.KindSyntax, "SkipLines to 1")
	expectRows(t, csv.Options{SkipLines: 2, Strict: true}, "a \"b\r\n\xff\n"+bill, tea, milk)
	expectRows(t, csv.Options{SkipLines: 2, NoHeader: true}, "sep=;\nx\nTea;2\n", tea)
	expectRows[rows.Line](t, csv.Options{SkipLines: 9}, bill)
}

func TestJoinedTables(t *testing.T) {
	const first = "name,town\nAnn,Rome\n"
	ann := rows.Resident{Name: "Ann", Town: "Rome"}
	expectRows(t, csv.Options{}, first+first+"\n\ufeff"+first, ann, ann, ann)
	for _, second := range []string{"name,city", "Name,City", "who,town", "town,name", `"name","town"`, "\ufeffwho,where", "\ncity,name", "name,town,zip"} {
		expectRefusal[rows.Resident](t, csv.Options{}, first+second+"\nZed,Bern\n", kiln.KindSyntax, "looks like the start of another table")
	}
	expectRefusal[rows.Line](t, csv.Options{}, bill+"item,price\nJam,1\n", kiln.KindSyntax, "Options.AllRowsAreData if it is data (line 4")
	odd := rows.Resident{Name: "name", Town: "city"}
	expectRows(t, csv.Options{AllRowsAreData: true}, first+"name,city\n", ann, odd)
	expectTable(t, csv.Options{}, first+"\"name\",city\n", ann, odd)
	expectRows(t, csv.Options{}, first+"bern,name\nname,Rome\nname,12\n", ann, rows.Resident{Name: "bern", Town: "name"}, rows.Resident{Name: "name", Town: "Rome"}, rows.Resident{Name: "name", Town: "12"})
}

func TestTotals(t *testing.T) {
	var none csv.Options
	const advice = "looks like a total; set Options.SkipFooter"
	for _, input := range []string{
		bill + "Total,5\n", bill + "\nGRAND TOTAL:,5.00", bill + "Subtotal,5\nJam,1\n", bill + "Total,5\nPrinted today,\n", bill + "Total,5\n" + bill,
		"item,total\n\"Tea\",2\n\"Milk\",3\n\"Total\",5\n", "Item;Total\nTee;1.002,5 €\nMilch;3 €\nSumme;1.005,5 €\n", "Item,Total\nTea,2\nMilk,3\n,5\n",
		"no,item,total\n1,Tea,2\n2,Milk,3\n,Total,5\n", "Item,Total\nTea,2\nAccount Total,2\n", "item,note,total\nTea,x,2\nTotal,,17\n",
		"item,total\n" + strings.Repeat("Tea,2\n", 20_000) + "Total,40000\n",
	} {
		expectRefusal[rows.Line](t, none, input, kiln.KindSyntax, advice)
	}
	expectRefusal[rows.Resident](t, none, "name,town\nTea,2\nMilk,3\nTotal,5\n", kiln.KindSyntax, advice)
	expectRefusal[rows.Booking](t, none, "date,payee,amount\n2025-01-01,x,1\nClosing balance,,7\n", kiln.KindTypeMismatch, "if the row is a footer, set Options.SkipFooter")

	total := rows.Line{Item: "Total", Total: 5}
	expectRows(t, none, bill+"Jam,5\n", tea, milk, rows.Line{Item: "Jam", Total: 5})
	expectRows(t, none, bill+"Total,7\n", tea, milk, rows.Line{Item: "Total", Total: 7})
	expectRows(t, none, "item,note,total\nTea,x,2\nTotal Wine,,17\nMilk,x,3\n", tea, rows.Line{Item: "Total Wine", Total: 17}, milk)
	expectRows(t, none, "item,total\n"+strings.Repeat("Tea,2\n", 20_000)+"Total,5\n", append(slices.Repeat([]rows.Line{tea}, 20_000), total)...)
	expectRows(t, none, bill+"Summer hat,5\n", tea, milk, rows.Line{Item: "Summer hat", Total: 5})
	expectRows(t, csv.Options{AllRowsAreData: true}, bill+"Total,5\n", tea, milk, total)
	expectTable(t, none, bill+"\"Total\",5\n", tea, milk, total)
	expectTable(t, none, "name,town\n\"name\",5\n\"Total\",5\n", rows.Resident{Name: "name", Town: "5"}, rows.Resident{Name: "Total", Town: "5"})
	expectTable(t, csv.Options{NoHeader: true}, "Total,5\n\"Total\",5\n", total, total)
}

func TestSkipFooter(t *testing.T) {
	for footer, count := range map[string]int{"Total,5": 1, "\nTotal,5\n,\n\n": 1, "Total,5\n\"a\nb\",c,d\n": 2, "\"Tea\" is \xe4 drink\n": 1} {
		expectRows(t, csv.Options{SkipFooter: count}, bill+footer, tea, milk)
	}
	expectRows(t, csv.Options{SkipFooter: 1}, "item,total\nTea,2,\nMilk,3,\nEnd\n", tea, milk)
	expectRows[rows.Line](t, csv.Options{SkipFooter: 3}, bill)
	expectRefusal[rows.Line](t, csv.Options{}, bill+"End\n", kiln.KindSyntax, "set Options.SkipFooter if it is a note below the table, or Options.AllowShortRows")
}

func TestShortRows(t *testing.T) {
	o := csv.Options{AllowShortRows: true}
	expectRows(t, o, "A,B,C\na,b,c\nd\n", rows.Words{A: "a", B: "b", C: "c"}, rows.Words{A: "d"})
	expectRefusal[rows.Tracked](t, o, "ID,Name\n1\n", kiln.KindMissingField, `column "Name": "" is empty`)
}

func TestRepeatedColumns(t *testing.T) {
	expectRows(t, csv.Options{DisallowUnknownFields: true}, "item,total,item\nTea,2,\"Tea\"\n", tea)
	expectRefusal[rows.Line](t, csv.Options{}, "item,total,item\nTea,2,Tea\nTea,2,\n", kiln.KindDuplicateKey, "differs from column 1, which also matches the field")
	expectRows(t, csv.Options{}, "ID,a,a\n1,2,2\n", rows.Open{ID: 1, Rest: map[string]string{"a": "2"}})
}

func TestLazyQuotes(t *testing.T) {
	lazy := csv.Options{LazyQuotes: true}
	for cell, want := range map[string]string{
		`"Cafe "Roma" Ltd"`: `Cafe "Roma" Ltd`, `"Cafe "Roma""`: `Cafe "Roma"`, `""Roma" Ltd, Rome"`: `"Roma" Ltd, Rome`, `"5" disk"`: `5" disk`,
	} {
		input := "item,total\n" + cell + ",2\n"
		expectRefusal[rows.Line](t, csv.Options{}, input, kiln.KindSyntax, "set Options.LazyQuotes")
		expectRows(t, lazy, input, rows.Line{Item: want, Total: 2})
	}
	for _, swallowing := range []string{"\"Roma\" Ltd,2\n\"Tea\",3\n", "\"Roma,2\n\"Tea\",3\n"} {
		expectRefusal[rows.Line](t, lazy, "item,total\n"+swallowing, kiln.KindSyntax, "on one line")
	}
}

func TestATornRowSaysWhereTheGoodDataEnds(t *testing.T) {
	const good = "name,town\nZoë,Rome\n"
	wide := func(text string) string { return inUTF16(text, binary.LittleEndian) }
	for _, c := range []struct{ charset, good, torn string }{
		{"", good, "Ann"}, {"", "\ufeff" + good, "Ann,\"Ro\nm"}, {"", good, "Ann,K\xc3"},
		{"", wide("\ufeff" + good), wide("Ann")}, {"", wide("\ufeff" + good), wide("Ann,R")[:9]},
		{"latin1", strings.Repeat(inWindows1252(good), 9000), "\"\xe9"},
	} {
		o := csv.Options{Charset: c.charset}
		var last error
		for _, last = range csv.For[rows.Resident](o).Values(strings.NewReader(c.good + c.torn)) {
		}
		for _, err := range []error{last, o.Unmarshal([]byte(c.good+c.torn), new([]rows.Resident))} {
			torn, ok := errors.AsType[*kiln.TruncatedError](err)
			if !ok || torn.Offset != int64(len(c.good)) || !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Errorf("%q: got %v (%+v), want the offset %d", c.torn, err, torn, len(c.good))
			}
		}
	}
	// A cut within the last cell leaves a whole row, whose only sign is that no line break ends it.
	for _, encode := range []func(string) string{strings.Clone, wide} {
		for _, tail := range []string{"", "Ann,Ro"} {
			d := csv.NewDecoder(strings.NewReader(encode("\ufeff" + good + tail)))
			if err := d.Decode(new([]rows.Resident)); err != nil || d.InputOffset() != int64(len(encode("\ufeff"+good))) {
				t.Errorf("%q: the offset is %d, %v", tail, d.InputOffset(), err)
			}
		}
	}
}

type stalled struct{}

func (stalled) Read([]byte) (int, error) { return 0, nil }

func TestAStalledReaderIsAnError(t *testing.T) {
	for _, start := range []string{"", bill, inUTF16("\ufeff"+bill, binary.LittleEndian)} {
		if err := csv.NewDecoder(io.MultiReader(strings.NewReader(start), stalled{})).Decode(new([]rows.Line)); err != io.ErrNoProgress {
			t.Errorf("after %q: %v", start, err)
		}
	}
}

func TestErrorsCostLittle(t *testing.T) {
	input := "item,total" + strings.Repeat(" ", 200_000) + "\n" + strings.Repeat("a,x\n", 10_000) + "a," + strings.Repeat("x", 200_000) + "\n"
	bothWays(t, csv.Options{}, func(t *testing.T, o csv.Options) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		expectError(t, o.Unmarshal([]byte(input), new([]rows.Line)), kiln.KindTypeMismatch, `column "total": "x" is not a number`)
		for _, err := range csv.For[rows.Line](o).Values(strings.NewReader(input)) {
			if err == nil || len(err.Error()) > 400 {
				t.Fatalf("got %.500v", err)
			}
		}
		runtime.ReadMemStats(&after)
		if spent := after.TotalAlloc - before.TotalAlloc; spent > 100<<20 {
			t.Errorf("%d bytes of input took %d", len(input), spent)
		}
	})
	expectRefusal[rows.Word](t, csv.Options{Limits: kiln.Limits{MaxMemory: 1000}}, "A\n"+strings.Repeat("x", 2000)+"\n", kiln.KindLimit, "MaxMemory")
	expectRefusal[rows.Styled](t, partial, "Big\n"+strings.Repeat("1", 200_000)+"\n", kiln.KindLimit, "digits")
}
