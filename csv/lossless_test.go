package csv_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/internal/test/fixture/rows"
)

type (
	payment struct {
		Name   string
		Amount float64
	}
	person struct{ Name, City, Note string }
)

func TestAColumnMayHaveAnyName(t *testing.T) {
	type reading struct {
		Price int    `csv:"Price €"`
		Owner string `csv:"Owner's name"`
	}
	expectTable(t, csv.Options{}, "Price €,Owner's name\n1,Ann\n", reading{1, "Ann"})
}

func TestTwoFieldsForOneColumnAreAnError(t *testing.T) {
	type home struct{ City string }
	type office struct{ City string }
	type contact struct {
		Name string
		home
		office
	}
	expectError(t, csv.For[contact](csv.Options{}).Err(), kiln.KindUnsupported, `several fields for the column "City"`)
}

func TestAShiftedLastRowIsRefused(t *testing.T) {
	expectRefusal[payment](t, csv.Options{}, "name,amount,note\nAnn,12,\nBob,1,250,\n", kiln.KindSyntax, "has 4 cells")
	expectRefusal[person](t, csv.Options{}, "name,city,note\nAnn,Rome,\nSmith, John,Paris,\n", kiln.KindSyntax, "has 4 cells")
}

func TestNoDataIsTakenForATitle(t *testing.T) {
	const above = "stands above the header"
	var none csv.Options
	expectRefusal[payment](t, none, "Ann,12\nBob,13\nname,amount\nZoe,14\n", kiln.KindSyntax, above)
	expectRefusal[person](t, none, "Ann,Rome,x\nname,city,note\nZoe,Bern,z\n", kiln.KindSyntax, above)
	expectRefusal[rows.Sale](t, none, "1,Ann,,true,2025-01-01\n"+clean, kiln.KindSyntax, above)
	expectRefusal[rows.Sale](t, none, "Ann,open,\nBob,paid,\nCy,yes,\n", kiln.KindMissingField, "matches none")

	type entry struct{ ID, Name, Type, Value, Unit, Key string }
	expectRows(t, partial, "id,name\n2,\"x\ntype,value,unit\nd,e,f\"\n", entry{ID: "2", Name: "x\ntype,value,unit\nd,e,f"})
	expectRows(t, none, "Report,2025,\n\nid,a,b\n1,x,y\n", rows.Word{A: "x"})
	expectRefusal[payment](t, none, "Report,2025\n\nname,amount\nAnn,1\n", kiln.KindSyntax, above)
}

func TestJoinedExports(t *testing.T) {
	const export = "\ufeffname,city,note\nAnn,Rome,x\n"
	expectRows(t, csv.Options{}, export+export, person{"Ann", "Rome", "x"}, person{"Ann", "Rome", "x"})
}

func TestADecimalCommaIsNoSeparator(t *testing.T) {
	bare := csv.Options{NoHeader: true}
	expectRefusal[column[float64]](t, bare, "1,5\n2,25\n", kiln.KindSyntax, "set Options.Separator")
	expectRefusal[payment](t, bare, "Ann;x;1,5\nBob;y;2,5\n", kiln.KindSyntax, "set Options.Separator")
	expectRows(t, csv.Options{NoHeader: true, Separator: ';'}, "1,5\n", column[float64]{1.5})
}

func TestQuotesMeanNothingWhereAllCellsHaveThem(t *testing.T) {
	type job struct {
		Name    string
		Retries int `kiln:",default=7"`
	}
	expectRows(t, csv.Options{NoHeader: true}, "\"x\",\"1\"\n\"y\",\"\"\n\"\",\"\"\n", job{"x", 1}, job{"y", 7})
}

func TestOutputReadsBackUnderACharset(t *testing.T) {
	for _, name := range []string{"windows-1252", "utf-16le"} {
		expectTable(t, csv.Options{Charset: name}, "\ufeffA\nMüller\n", rows.Word{A: "Müller"})
		expectTable(t, csv.Options{Charset: name, Strict: true}, "\ufeffA\nMüller\n", rows.Word{A: "Müller"})
	}
}

func TestOnlyUnknownColumnsReadBack(t *testing.T) {
	type loose struct {
		Rest map[string]string `kiln:",unknown"`
	}
	for _, rest := range []map[string]string{{"a|b": "1|2"}, {"a;b;c": "1", "d": "2"}, {"a": "1", "b;c;d": "2"}} {
		var got []loose
		data, err := csv.Marshal([]loose{{rest}})
		if err == nil {
			err = csv.Unmarshal(data, &got)
		}
		if err != nil || !reflect.DeepEqual(got, []loose{{rest}}) {
			t.Errorf("%q reads back as %v, %v", data, got, err)
		}
	}
}

func TestAZoneNameIsNoOffset(t *testing.T) {
	type stamp struct {
		V time.Time `kiln:",format=2006-01-02 15:04 MST"`
	}
	expectRefusal[stamp](t, csv.Options{}, "V\n2025-03-04 10:00 EST\n", kiln.KindTypeMismatch, "time zone")
	expectRows(t, csv.Options{}, "V\n2025-03-04 00:00 GMT\n", stamp{day(2025, 3, 4)})
}

func TestAnOffsetWithSecondsKeepsItsInstant(t *testing.T) {
	noon := time.Date(1900, time.May, 1, 12, 0, 0, 0, time.FixedZone("", 19*60+32))
	bothWays(t, csv.Options{}, func(t *testing.T, o csv.Options) {
		if got, err := o.Marshal(rows.Sale{Due: noon}); string(got) != header+"0,,0,false,1900-05-01T11:40:28Z\n" {
			t.Errorf("got %q, %v", got, err)
		}
	})
}
