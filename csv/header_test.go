package csv_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/internal/test/fixture/rows"
)

type (
	named    struct{ Name string }
	resident struct{ Name, City string }
)

var (
	ann = resident{"Ann", "Rome"}
	zed = resident{"Zed", "Bern"}
)

func TestACellShiftedIntoAnUnnamedColumnIsRefused(t *testing.T) {
	var none csv.Options
	for _, input := range []string{
		"name,city,\nAnn,Rome\nSmith, John,Paris\n",
		"name,city,\nSmith, John,Paris\nAnn,Rome\n",
		"name,city,\nSmith, John,Paris,\n",
		"name,city,,\nAnn,Rome\nSmith, John,Paris\n",
		"name,city,\nAnn,Rome,\nSmith, John,Paris,\n",
	} {
		expectRefusal[resident](t, none, input, kiln.KindSyntax, "fills a column that has no name: a cell that holds ',' needs quotes")
	}
	// A note beside the table shifts nothing, even where later rows lack the empty cell, as Excel's do.
	expectRows(t, none, "name,city,\nAnn,Rome,ask\nZed,Bern,\nAnn,Rome\n", ann, zed, ann)
	expectRows(t, none, "name,city,\nAnn,Rome,ask\n", ann)

	closed := csv.Options{DisallowUnknownFields: true}
	expectRefusal[resident](t, closed, "name,city,\nSmith, John,Paris\n", kiln.KindUnknownField, `"Paris" stands in a column that has no name (line 2, column 13`)
	expectRows(t, closed, "name,city,\nAnn,Rome,\nZed,Bern\n", ann, zed)
}

func TestATitleThatNamesFieldsIsNotTakenForTheHeader(t *testing.T) {
	const doubt = "set Options.SkipLines"
	var none csv.Options
	expectRefusal[named](t, none, "Name,Monthly report\n\nid,name\n1,Ann\n", kiln.KindSyntax, `the row "id,name" looks like the start of another table`)
	expectRefusal[named](t, none, "Name,,\nid,name,city\n1,Ann,Rome\n", kiln.KindSyntax, doubt)
	expectRefusal[named](t, none, "Name\n\nid;name\n1;Ann\n", kiln.KindSyntax, doubt)
	expectRefusal[resident](t, none, "Name,Ann,City,Rome\nDate,today,,\nid,name,city,zip\n1,Zed,Bern,3000\n", kiln.KindSyntax, doubt)
	expectRefusal[person](t, none, "Name,City,\nname,city,note\nAnn,Rome,x\n", kiln.KindSyntax, doubt)

	// Data may hold the names of fields.
	expectRows(t, none, "kind,name\nx,Zed\nname,Ann\n", named{"Zed"}, named{"Ann"})
	expectRows(t, none, ",name\n0,name\n", named{"name"})
	expectRows(t, none, "id,name,city\n1,name,Rome\n", resident{"name", "Rome"})
	expectTable(t, none, "Name,City\n\"city\",name\n", resident{"city", "name"})
	expectTable(t, none, "Name\nid;name\n", named{"id;name"})
	expectRows(t, csv.Options{Verbatim: true}, "id,name,city\n1,city,name\n", resident{"city", "name"})
}

func TestIgnoreHeaderRefusesATitle(t *testing.T) {
	o := csv.Options{IgnoreHeader: true}
	expectRefusal[resident](t, o, "Residents,\nWho,Where\nAnn,Rome\n", kiln.KindSyntax, `the first row "Residents," looks like a title`)
	expectRefusal[resident](t, o, "Residents\n\nWho,Where\nAnn,Rome\n", kiln.KindSyntax, "looks like a title")
	expectRefusal[resident](t, o, "Residents,2025\nname,city\nAnn,Rome\n", kiln.KindSyntax, "another table")
	expectRefusal[named](t, o, "Residents\n\nname\nAnn\n", kiln.KindSyntax, "another table")
	for _, first := range []string{"Who,Where\n", ",Where\n", "name,\n", "Who,Where\n\n"} {
		expectRows(t, o, first+"Ann,Rome\n", ann)
	}
	expectRows(t, o, "Who,\nAnn,12\n", payment{"Ann", 12})
}

func TestARepeatedHeaderIsNoRow(t *testing.T) {
	const export = "name,city\nAnn,Rome\n"
	for _, o := range []csv.Options{{}, {IgnoreHeader: true}} {
		expectRows(t, o, clean+clean, append(sales, sales...)...)
		expectRows(t, o, export+"\ufeff"+export, ann, ann)
		expectRows(t, o, export+export, ann, ann)
		expectTable(t, o, "Name,City\n\"Name\",City\n", resident{"Name", "City"})
		expectTable(t, o, "A\nA\n", rows.Word{A: "A"})
	}
	expectTable(t, csv.Options{Verbatim: true}, "Name,City\nName,City\n", resident{"Name", "City"})
	expectRows(t, csv.Options{Strict: true}, "Name,City\nName,City\n", resident{"Name", "City"})

	var out bytes.Buffer
	e := csv.Options{CRLF: true}.NewEncoder(&out)
	for _, row := range []resident{ann, {"Name", "City"}} {
		if err := errors.Join(e.Encode(row), e.Flush()); err != nil {
			t.Fatal(err)
		}
	}
	expectRows(t, csv.Options{}, out.String(), ann, resident{"Name", "City"})
}

func TestRepeatedHeaderInOtherForms(t *testing.T) {
	for _, header := range []string{`"","Name","City"`, `"#",Name,City`, `"Size, cm",Name,City`} {
		part := header + "\n" + strings.Repeat("1,Ann,Rome\n", 12)
		expectRows(t, csv.Options{}, part+part, slices.Repeat([]resident{ann}, 24)...)
	}
	first := "Name,City\n" + strings.Repeat("Ann,Rome\n", 12)
	for _, second := range []string{"City,Name", "NAME,CITY", "\ufeffcity,name"} {
		expectRefusal[resident](t, csv.Options{}, first+second+"\nBern,Zed\n", kiln.KindSyntax, "another table")
	}
}

func TestRecordsThatLookLikeTheHeaderReadBack(t *testing.T) {
	type sized struct {
		Size string `csv:"Size; cm"`
		Name string
	}
	o, want := csv.Options{Separator: ';'}, []sized{{"Size; cm", "Name"}, {"name", "size; cm"}}
	data, err := o.Marshal(want)
	if text := `"Size; cm";Name` + "\n" + `"Size; cm";"Name"` + "\n" + `"name";"size; cm"` + "\n"; string(data) != text || err != nil {
		t.Fatalf("got %q, %v; want %q", data, err, text)
	}
	expectRows(t, o, string(data), want...)
}

func TestARowAboveTwoColumnsIsNoTitle(t *testing.T) {
	expectRefusal[resident](t, csv.Options{}, "Ann,Rome\nname,city\nZed,Bern\n", kiln.KindSyntax, "stands above the header")
	expectRefusal[resident](t, csv.Options{}, "Ann,Rome\n\nname,city\nZed,Bern\n", kiln.KindSyntax, "stands above the header")
	expectRows(t, csv.Options{}, "Residents,\nname,city\nZed,Bern\n", zed)
}

func TestUnknownColumnsMayHaveAnyNames(t *testing.T) {
	type loose struct {
		Rest map[string]string `kiln:",unknown"`
	}
	type mixed struct {
		Name string
		Rest map[string]string `kiln:",unknown"`
	}
	for _, key := range []string{"", " ", ",", ";", `"`, `""`, "\t", "a|b"} {
		readsBack(t, []loose{{map[string]string{key: "x"}}, {map[string]string{key: "y"}}})
		readsBack(t, []loose{{map[string]string{key: "x", "z": "y"}}, {map[string]string{key: key + "z", "z": "z"}}})
		readsBack(t, []mixed{{"Ann", map[string]string{key: "name"}}})
	}
	readsBack(t, []loose{{map[string]string{"a|b": ""}}})
	readsBack(t, []loose{{map[string]string{"a|b": "a|b", "c": "c"}}})
	readsBack(t, []loose{{map[string]string{"sep=;": "x", "z": "y"}}})
	_, err := csv.Marshal([]loose{{map[string]string{"sep=;": "x"}}})
	expectError(t, err, kiln.KindUnsupported, "naming the separator")
}

func readsBack[T any](t *testing.T, want []T) {
	t.Helper()
	var got []T
	data, err := csv.Marshal(want)
	if err == nil {
		err = csv.Unmarshal(data, &got)
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%q reads back as %v, %v", data, got, err)
	}
}

func TestRowsThatLookLikeHeadersReadBack(t *testing.T) {
	type mixed struct {
		Name, City string
		Rest       map[string]string `kiln:",unknown"`
	}
	words := []string{"Name", "City", "name", "city", "x", "", " ", "Name;City", "Name,City", "\ufeffName"}
	random := rand.New(rand.NewPCG(1, 1))
	word := func() string { return words[random.IntN(len(words))] }
	for range 300 {
		var ones []named
		var twos []resident
		var threes []mixed
		for range 1 + random.IntN(4) {
			ones, twos = append(ones, named{word()}), append(twos, resident{word(), word()})
			threes = append(threes, mixed{word(), word(), map[string]string{"x": word()}})
		}
		readsBack(t, threes)
		for _, o := range []csv.Options{{}, {IgnoreHeader: true}, {Separator: ';', CRLF: true}, {KeepEmptyRows: true}} {
			data, _ := o.Marshal(ones)
			expectRows(t, o, string(data), ones...)
			data, _ = o.Marshal(twos)
			expectRows(t, o, string(data), twos...)
		}
	}
}
