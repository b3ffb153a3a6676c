package csv_test

import (
	"encoding/binary"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/internal/test/fixture/rows"
	"github.com/kiln/kiln/internal/test/shareddata"
)

const (
	header = "ID,Name,unit_price,Paid,Due\n"
	zoe    = "1,Zoë €,1234.5,true,2025-03-04\n"
	bob    = "2,Bob,-0.25,false,2025-11-30\n"
	clean  = header + zoe + bob
)

var sales = []rows.Sale{
	{ID: 1, Name: "Zoë €", UnitPrice: 1234.5, Paid: true, Due: day(2025, 3, 4)},
	{ID: 2, Name: "Bob", UnitPrice: -0.25, Due: day(2025, 11, 30)},
}

func replace(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

func inUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func inWindows1252(text string) string {
	return replace(text, "ë", "\xeb", "€", "\x80", "ü", "\xfc")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	german := "ID;Name;Unit Price;Paid;Due\r\n1;Zoë €;1.234,50;WAHR;04.03.2025\r\n2;Bob;-0,25;FALSCH;30.11.2025\r\n;;;;\r\n"
	for name, input := range map[string]string{
		"clean":                  clean,
		"byte order mark":        "\ufeff" + clean,
		"UTF-16LE":               inUTF16("\ufeff"+replace(clean, ",", "\t", "\n", "\r\n"), binary.LittleEndian),
		"UTF-16BE":               inUTF16("\ufeff"+clean, binary.BigEndian),
		"CRLF":                   replace(clean, "\n", "\r\n"),
		"CR":                     replace(clean, "\n", "\r"),
		"mixed line ends":        replace(header, "\n", "\r") + replace(zoe, "\n", "\r\r\n") + bob,
		"no last line end":       strings.TrimSuffix(clean, "\n"),
		"semicolons":             replace(clean, ",", ";"),
		"tabs":                   replace(clean, ",", "\t"),
		"bars":                   replace(clean, ",", "|"),
		"sep line":               "sep=^\r\n" + replace(clean, ",", "^"),
		"quoted sep line":        "\ufeff\"SEP=;\"\n" + replace(clean, ",", ";"),
		"title rows":             "Sales, by \"region\n\n,,,,\nName,Monthly report\n" + clean,
		"empty rows":             "\n" + header + "\n,,,,\n" + zoe + "  \n , ,\n" + bob + ",,,,,,,\n\n",
		"header case and spaces": " id ,NAME,Unit Price,paid\u00a0,DUE\n" + zoe + bob,
		"column order":           "Due,Paid,unit_price,Name,ID\n2025-03-04,true,1234.5,Zoë €,1\n2025-11-30,false,-0.25,Bob,2\n",
		"extra columns":          ",Note," + header + "0,x," + zoe + "1,\"y,\nz\"," + bob,
		"trailing separators":    replace(clean, "\n", ",\n"),
		"those of the header":    replace(header, "\n", ",,\n") + zoe + bob,
		"those of the rows":      header + replace(zoe+bob, "\n", ",\n"),
		"all quoted":             `"` + replace(clean+",,,,", ",", `","`, "\n", "\"\n\"") + `"`,
		"space after separators": replace(clean, ",", ", ", "Bob", `"Bob" `),
		"tab after a quote":      replace(clean, "1234.5", "\"1,234.5\"\t"),
		"aligned":                replace(clean, ",", "  | "),
		"padded numbers":         header + " 001 ,Zoë €,\" 1,234.50 \", TRUE , 2025-03-04 \n+2.0,Bob,\t−2.5E-01,False,2025-11-30\n",
		"German Excel":           german,
		"French":                 replace(german, "1.234,50", "1\u202f234,5", "WAHR", "VRAI", "FALSCH", "FAUX", ".2025", "/2025", "04.", "04/", "30.", "30/"),
		"quoted decimal commas":  replace(clean, "1234.5", `"1234,5"`, "-0.25", `"-0,25"`),
		"American dates":         replace(clean, "2025-03-04", "3/4/2025", "2025-11-30", "11/30/2025 12:00:00 AM"),
		"names of months":        replace(clean, "2025-03-04", `"Tuesday, March 4th, 2025"`, "2025-11-30", "30-NOV-2025"),
	} {
		t.Run(name, func(t *testing.T) { expectRows(t, csv.Options{}, input, sales...) })
	}
}

func TestFilesThatAreRefused(t *testing.T) {
	for _, c := range []struct {
		input string
		kind  kiln.Kind
		text  string
	}{
		{zoe + bob, kiln.KindMissingField, `the header "1,Zoë €,1234.5,true,2025-03-04" matches none of the fields "ID, Name, unit_price, Paid, Due"; if it is data, set Options.NoHeader, and if the header stands further down, Options.SkipLines (line 1, column 1)`},
		{"Nr,Status\n1,open\n2,paid\n3,true\n", kiln.KindMissingField, `the header "Nr,Status" matches none`},
		{replace(clean, ",", "^"), kiln.KindMissingField, "set Options.Separator"},
		{"PK\x03\x04\x14\x00\x06\x00", kiln.KindMissingField, "save it as CSV"},
		{bob + header + zoe, kiln.KindSyntax, "stands above the header on line 2; if all above that is a preamble, set Options.SkipLines to 1 (line 1"},
		{header + zoe + "2,Bob,-0.2", kiln.KindSyntax, `the row "2,Bob,-0.2" has 3 cells where the header has 5: it may be cut off;`},
		{header + "1,Smith, J,1,true,\n" + bob, kiln.KindSyntax, "has 6 cells where the header has 5: a cell that holds ',' needs quotes"},
		{header + zoe + "2,\"Bob,1,true,\n" + bob, kiln.KindSyntax, "which are never closed (line 3, column 3)"},
		{header + "1,\"a\r\nb\"c\",1,true,\n", kiln.KindSyntax, "or set Options.LazyQuotes (line 3, column 2)"},
		{clean + inWindows1252(zoe), kiln.KindSyntax, "such as \"windows-1252\" (line 4, column 5)"},
		{"\ufeff" + inWindows1252(clean), kiln.KindSyntax, "though its byte order mark says so"},
		{inUTF16("\ufeff"+clean, binary.LittleEndian) + "x", kiln.KindSyntax, "UTF-16LE, and ends within a character (line 4, column 1)"},
		{"Title\n\n" + header + "1,\"a\nb\",n/a,true,\n", kiln.KindTypeMismatch, `csv: column "unit_price": "n/a" is not a number; if it stands for no value, set Options.Null (line 5, column 4, at [0].unit_price)`},
		{clean + "Total,,1234.25,,\n", kiln.KindSyntax, "looks like a total"},
	} {
		expectRefusal[rows.Sale](t, csv.Options{}, c.input, c.kind, c.text)
	}
}

func TestOptionsThatSayHowToRead(t *testing.T) {
	for input, o := range map[string]csv.Options{
		zoe + bob:                                       {NoHeader: true},
		"sep=|\n\n" + replace(zoe+bob, ",", "|"):        {NoHeader: true},
		replace(zoe+bob, ",", ";", ".", ","):            {NoHeader: true},
		replace(zoe+bob, "\n", ",x\n"):                  {NoHeader: true},
		"a\tb\tc\td\te\n" + replace(zoe+bob, ",", "\t"): {IgnoreHeader: true},
		replace(clean, ",", "\x1f"):                     {Separator: 0x1f},
		inWindows1252(clean):                            {Charset: "cp1252"},
		inUTF16(clean, binary.BigEndian):                {Charset: "utf-16"},
	} {
		expectRows(t, o, input, sales...)
	}
	expectRows(t, csv.Options{Charset: "latin1"}, "A\n\xc3\xa9\n", rows.Word{A: "Ã©"})
	expectRows(t, csv.Options{}, "A,B,C\n5\" disk, x ,\n", rows.Words{A: `5" disk`, B: " x "})
	expectRows(t, csv.Options{KeepEmptyRows: true}, "A,B,C\n,,\n\n", rows.Words{})
	expectRows(t, csv.Options{KeepEmptyRows: true}, "A\nx\n\ny\n", rows.Word{A: "x"}, rows.Word{}, rows.Word{A: "y"})
	expectRows(t, csv.Options{}, "a,A,a \n1,2,3\n", rows.Word{A: "2"})
	expectRows[rows.Sale](t, csv.Options{}, "")
	expectRows[rows.Sale](t, csv.Options{NoHeader: true}, "\n,,\n")
	expectRefusal[rows.Pair](t, csv.Options{NoHeader: true}, "1;2,5\n", kiln.KindSyntax, "the separator could be ',' or ';'; set Options.Separator")
	expectRows(t, csv.Options{NoHeader: true}, "1;2,5\n2;3\n", rows.Pair{N: 1, X: 2.5}, rows.Pair{N: 2, X: 3})
	expectRefusal[rows.Sale](t, csv.Options{NoHeader: true}, "1,2\n", kiln.KindMissingField, "the first row has 2 where rows.Sale has 5 fields")
	expectRefusal[rows.Pair](t, csv.Options{NoHeader: true}, "1,x\n", kiln.KindTypeMismatch, `column 2 (X): "x" is not a number`)
	expectRefusal[rows.Pair](t, csv.Options{DisallowUnknownFields: true}, "N,Y,X,\n1,2,3,\n", kiln.KindUnknownField, `unknown column "Y" (line 1, column 3)`)
}

func TestStrictDetectsNothing(t *testing.T) {
	strict := csv.Options{Strict: true, AllowMissingColumns: true}
	expectRows(t, strict, "A,B,c\n,,\n\xeb, \r,x\n", rows.Words{}, rows.Words{A: "\xeb", B: " \r"})
	expectRows(t, strict, "N,X\n+1,1.234\n", rows.Pair{N: 1, X: 1.234})
	expectRows(t, csv.Options{Strict: true, Separator: ';', Decimal: ',', Charset: "utf-8"}, "\ufeffN;X\n1;1,234\n", rows.Pair{N: 1, X: 1.234})
	for input, kind := range map[string]kiln.Kind{
		"\ufeffID\n1\n": kiln.KindSyntax, "ID;Name\n1;x\n": kiln.KindMissingField, "Title\nID\n1\n": kiln.KindMissingField, "id\n1\n": kiln.KindMissingField,
		"sep=,\nID\n1\n": kiln.KindMissingField, "Name\n5\" disk\n": kiln.KindSyntax, "ID\n1,\n": kiln.KindSyntax,
		"ID\n 1\n": kiln.KindTypeMismatch, "ID\n1.0\n": kiln.KindTypeMismatch, "unit_price\n\"1,5\"\n": kiln.KindTypeMismatch,
		"Paid\nyes\n": kiln.KindTypeMismatch, "Due\n31/01/2025\n": kiln.KindTypeMismatch,
	} {
		expectRefusal[rows.Sale](t, strict, input, kind, "")
	}
}

func TestSpectrum(t *testing.T) {
	folder := shareddata.Path(t, "csv")
	files, _ := filepath.Glob(filepath.Join(folder, "csvs", "*.csv"))
	if len(files) < 12 {
		t.Fatalf("found only %v", files)
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".csv")
		if name == "location_coordinates" { // whose JSON has another phone number than its CSV
			continue
		}
		input, _ := os.ReadFile(file)
		expected, _ := os.ReadFile(filepath.Join(folder, "json", name+".json"))
		var want []map[string]string
		if err := json.Unmarshal(expected, &want); err != nil {
			t.Fatal(err)
		}
		var fields []reflect.StructField
		for key := range want[0] {
			fields = append(fields, reflect.StructField{Name: strings.ToUpper(key), Type: reflect.TypeFor[string](), Tag: reflect.StructTag(`json:"` + key + `"`)})
		}
		row := reflect.StructOf(fields)
		typed := reflect.New(reflect.SliceOf(row))
		if err := json.Unmarshal(expected, typed.Interface()); err != nil {
			t.Fatal(err)
		}
		for _, o := range []csv.Options{{}, {Strict: true}} {
			if got, err := read(t, o, row, string(input)); got != spell(typed.Elem()) || err != nil {
				t.Errorf("%s\n got %s, %v\nwant %v", name, got, err, want)
			}
		}
	}
}
