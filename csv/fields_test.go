package csv_test

import (
	"errors"
	"io"
	"math"
	"math/big"
	"net/netip"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/internal/test/fixture/rows"
)

func TestOptionalFields(t *testing.T) {
	full := rows.Optional{
		P: new(0), PS: new(" "), PP: new(new(float32(0.1))), O: kiln.Some[uint16](0), OT: kiln.Some(day(2025, 3, 4)),
		OP: kiln.Some(new(false)), Omitted: 1, Zero: day(2025, 3, 5), Rare: new(2),
	}
	const header = "P,PS,PP,O,OT,OP,omitted,Zero,rare\n"
	expectTable(t, csv.Options{}, header+"0,\" \",0.1,0,2025-03-04T00:00:00Z,false,1,2025-03-05T00:00:00Z,2\n\"\",,,,,,,,\n", full, rows.Optional{})
	bothWays(t, csv.Options{}, func(t *testing.T, o csv.Options) {
		used := full
		err := o.Unmarshal([]byte("P,PS,O,OT,omitted\n5,,\" \",,\n"), &used)
		want := full
		want.P, want.PS, want.O, want.OT, want.Omitted = new(5), nil, kiln.Opt[uint16]{}, kiln.Opt[time.Time]{}, 0
		if dump(used) != dump(want) || *full.P != 0 || err != nil {
			t.Errorf("a used row became %s, %v", dump(used), err)
		}
	})
}

func TestStyledFields(t *testing.T) {
	expectTable(t, csv.Options{},
		"Day,British,Milli,Wait,Data,Hex,Addr,Big,Level,Number,Interned,Borrowed\n2025-03-04,04/03/2025,86400000,'-1h30m0s,'+w==,0102ff,192.0.2.1,-12,**,1e9,a,\"b\"\"\"\n",
		rows.Styled{
			Day: day(2025, 3, 4), British: day(2025, 3, 4), Milli: new(day(1970, 1, 2)), Wait: -90 * time.Minute, Data: []byte{0xfb}, Hex: [3]byte{1, 2, 255},
			Addr: netip.MustParseAddr("192.0.2.1"), Big: big.NewInt(-12), Level: 2, Number: "1e9", Interned: "a", Borrowed: `b"`,
		})
	expectRows(t, partial, "Big,Level,Hex\n 12 ,  , 0102ff\n", rows.Styled{Big: big.NewInt(12), Hex: [3]byte{1, 2, 255}})
	for input, text := range map[string]string{
		"Hex\n0102\n": "has 2 bytes, but [3]uint8 takes 3", "Data\n!\n": "holds no bytes", "Wait\n5\n": "is no duration", "Milli\nx\n": "is not a number",
		"Level\nx\n": `column "Level": "x" is no rows.Level: no such level (line 2, column 1, at [0].Level)`,
	} {
		expectRefusal[rows.Styled](t, partial, input, kiln.KindTypeMismatch, text)
	}
	if err := partial.Unmarshal([]byte("Level\nx\n"), new(rows.Styled)); !errors.Is(err, rows.ErrLevel) {
		t.Errorf("%v hides the method's error", err)
	}
}

func TestRequiredAndDefaults(t *testing.T) {
	var none csv.Options
	defaults := rows.Tracked{ID: 1, Name: "a", Country: "NL", Rate: 1.5, Tries: new(int8(3))}
	expectRows(t, none, "ID,Name\n1,a\n", defaults)
	expectRows(t, none, "ID,Name,Country,Rate,Tries\n1,a,, ,\n", defaults)
	expectRows(t, none, "\"ID\",\"Name\",\"Country\"\n\"1\",\"a\",\"\"\n", defaults)
	expectTable(t, none, "ID,Name,Country,Rate,Tries\n0,\"\",\"\",0,\"\"\n", rows.Tracked{})
	expectRefusal[rows.Tracked](t, none, "ID,Name\n1,\n", kiln.KindMissingField, `column "Name": "" is empty, but the field is required (line 2, column 3, at [0].Name)`)
	expectRefusal[rows.Tracked](t, none, "Rate\n", kiln.KindMissingField, `the header lacks the column "ID", and also "Name" (line 1, column 1)`)
	var list []rows.Tracked
	expectError(t, csv.Unmarshal([]byte("ID\n4\n"), &list), kiln.KindMissingField, `lacks the column "Name"`)
	if len(list) != 1 || list[0].ID != 4 {
		t.Errorf("the other columns gave %s", dump(list))
	}
}

func TestEmbeddedStructs(t *testing.T) {
	first := rows.Embedding{ID: 1}
	first.City = "Oslo"
	expectTable(t, csv.Options{}, "ID,City,Rank,By\n1,Oslo,\"\",\n2,,0,me\n", first, rows.Embedding{ID: 2, Audit: &rows.Audit{By: "me"}})
	expectRows(t, partial, "Rank,By\n,me\n", rows.Embedding{Audit: &rows.Audit{Rank: 7, By: "me"}})

	type hidden struct{ N int }
	type outer struct{ *hidden }
	expectRefusal[outer](t, csv.Options{}, "N\n1\n", kiln.KindUnsupported, "embeds a nil pointer to an unexported struct")
	type named struct {
		time.Time `csv:"at"`
		N         int
	}
	expectTable(t, csv.Options{}, "at,N\n2025-03-04T00:00:00Z,1\n", named{day(2025, 3, 4), 1})
}

func TestNamesOfColumns(t *testing.T) {
	type row struct {
		UserID int
		A      int `csv:"n"`
		B      int `csv:"N"`
		C      int `csv:"=sum" json:"ignored"`
		D      int `json:"-"`
	}
	expectTable(t, csv.Options{Dialect: kiln.Dialect{Naming: kiln.SnakeCase}}, "user_id,n,N,'=sum\n1,2,3,4\n", row{1, 2, 3, 4, 0})
	type blank struct {
		A string
		B string `csv:" "`
	}
	expectRefusal[blank](t, csv.Options{}, "x,A, \n1,2\n", kiln.KindSyntax, "has 2 cells where the header has 3")
	expectRefusal[row](t, csv.Options{}, "n \n1\n", kiln.KindDuplicateKey, `the column "n " could be "n" or "N"`)
}

func TestUnknownColumns(t *testing.T) {
	expectTable(t, csv.Options{}, "ID,a,id\n1,'=x,\n", rows.Open{ID: 1, Rest: map[string]string{"a": "=x", "id": ""}})
	expectRefusal[rows.Open](t, csv.Options{}, "ID,a,a\n1,2,3\n", kiln.KindDuplicateKey, "an earlier column has that name")
	type loose struct {
		Rest map[string]any `kiln:",unknown"`
	}
	expectRows(t, csv.Options{}, "a;b;\n1;2;\n", loose{map[string]any{"a": "1", "b": "2"}})
	if got, err := csv.Marshal([]loose{{map[string]any{"b": 1.5}}, {map[string]any{"a": true}}}); string(got) != "a,b\n,1.5\ntrue,\n" {
		t.Errorf("got %q, %v", got, err)
	}
	e := csv.NewEncoder(io.Discard)
	err := errors.Join(e.Encode(rows.Open{}), e.Encode(rows.Open{Rest: map[string]string{"late": ""}}))
	expectError(t, err, kiln.KindUnsupported, "a key that the header lacks (record 2)")
}

func TestFormulasStayText(t *testing.T) {
	for text, cell := range map[string]string{
		"=1+1": "'=1+1", "+a": "'+a", "-2+3": "'-2+3", "@SUM(A1)": "'@SUM(A1)", "\t=x": "'\t=x", "\r=x": "\"'\r=x\"", " =x": "' =x", "＝x": "'＝x", "-": "'-",
		"'=x": "''=x", "''-x": "'''-x", `=A("b,c")`: `"'=A(""b,c"")"`, "+31 20 555": "'+31 20 555", "-e5": "'-e5",
		"-5": "-5", "+1.5e-3": "+1.5e-3", "-1,5": `"-1,5"`, "'-5": "'-5", "'tis": "'tis", "'": "'", "a=b": "a=b",
	} {
		expectTable(t, csv.Options{}, "A\n"+cell+"\n", rows.Word{A: text})
	}
	expectTable(t, csv.Options{}, "N,X\n-1,-2.5\n0,-Inf\n", rows.Pair{N: -1, X: -2.5}, rows.Pair{X: math.Inf(-1)})
	expectTable(t, csv.Options{Verbatim: true}, "A\n=x\n'=x\n", rows.Word{A: "=x"}, rows.Word{A: "'=x"})
}

func TestOptionsThatSayHowToWrite(t *testing.T) {
	pair := rows.Pair{N: 1, X: 1.234}
	expectTable(t, csv.Options{Separator: ';', Decimal: ',', CRLF: true, ByteOrderMark: true}, "\ufeffN;X\r\n1;1,234\r\n", pair)
	expectTable(t, csv.Options{Decimal: ','}, "N,X\n1,\"1,234\"\n", pair)
	expectTable(t, csv.Options{Separator: ';'}, "N;X\n1;1.2340\n", pair)
	expectTable(t, csv.Options{NoHeader: true}, "\"a;b\",\"c;d\",\na;b,c;d,\n", rows.Words{A: "a;b", B: "c;d"}, rows.Words{A: "a;b", B: "c;d"})
	expectTable(t, csv.Options{NoHeader: true}, "\"sep=\",,\n", rows.Words{A: "sep="})
	expectTable(t, csv.Options{NoHeader: true}, "\"\ufeffa\"\n", rows.Word{A: "\ufeffa"})
	expectTable(t, csv.Options{NoHeader: true}, "\ufeffa\x00b\x00\n", rows.Word{A: "a\x00b\x00"})
	expectTable(t, csv.Options{}, "A\n\"\"\n", rows.Word{})
	expectTable(t, csv.Options{CRLF: true}, "A,B,C\r\n\"\",,\r\n\"a\nb\",,\r\n", rows.Words{}, rows.Words{A: "a\nb"})
	expectTable[rows.Pair](t, csv.Options{}, "N,X\n")
	expectTable(t, csv.Options{}, "N,X\n1,1.234\n", &pair)
}

func TestValuesThatCannotBeWritten(t *testing.T) {
	for _, c := range []struct {
		value any
		kind  kiln.Kind
		text  string
	}{
		{[]rows.Word{{}, {A: "\xff"}}, kiln.KindUnsupported, `"\xff" is not UTF-8, so it would not read back (at [1].A)`},
		{rows.Sale{Due: day(10000, 1, 1)}, kiln.KindUnsupported, "RFC 3339 cannot spell"},
		{rows.Styled{Level: 255}, kiln.KindMarshaler, "no such level (at Level)"},
		{[]*rows.Word{{}, nil}, kiln.KindUnsupported, "a row cannot be nil (at [1])"},
		{nil, kiln.KindUsage, "cannot encode nil"},
		{(*rows.Word)(nil), kiln.KindUsage, "cannot encode nil"},
		{[][]string{}, kiln.KindUnsupported, "a row must be a struct, not []string"},
		{struct{ n int }{}, kiln.KindUnsupported, "no exported field"},
		{struct{ L []int }{}, kiln.KindUnsupported, `.L: []int does not fit a cell; give it the method MarshalText, or tag the field csv:"-"`},
		{struct{ time.Time }{}, kiln.KindUnsupported, "embeds time.Time, which has no fields to be columns"},
		{struct {
			N int `kiln:",requierd"`
		}{}, kiln.KindUsage, `did you mean "required"?`},
	} {
		bothWays(t, csv.Options{}, func(t *testing.T, o csv.Options) {
			got, err := o.Append([]byte("kept"), c.value)
			expectError(t, err, c.kind, c.text)
			if string(got) != "kept" {
				t.Errorf("dst became %q", got)
			}
		})
	}
	for text, o := range map[string]csv.Options{
		"Separator": {Separator: '"'}, "Decimal": {Decimal: ';'}, "DateOrder": {DateOrder: 3}, "Charset": {Charset: "koi9"}, "IgnoreHeader": {NoHeader: true, IgnoreHeader: true},
	} {
		expectError(t, csv.For[rows.Word](o).Err(), kiln.KindUsage, text)
		expectError(t, o.Unmarshal(nil, new([]rows.Word)), kiln.KindUsage, text)
	}
}
