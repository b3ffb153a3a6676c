package csv_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/test/fixture/rows"
)

func TestBadInputLosesNothing(t *testing.T) {
	bothWays(t, csv.Options{}, func(t *testing.T, o csv.Options) {
		list := []rows.Pair{{N: 7}}
		expectError(t, o.Unmarshal([]byte("N,X\nx,1\n2,\"3"), &list), kiln.KindSyntax, "never closed")
		expectError(t, o.Unmarshal([]byte("N,X\n1,2\n3,4\n"), &list[0]), kiln.KindTypeMismatch, "exactly one row")
		if dump(list) != "{{7 0}}" {
			t.Errorf("the destination became %v", list)
		}
		expectError(t, o.Unmarshal([]byte("N,X\nx,1\n2,y\n"), &list), kiln.KindTypeMismatch, "at [0].N")
		if dump(list) != "{{0 1} {2 0}}" {
			t.Errorf("the cells that fit gave %v", list)
		}
		for _, v := range []any{nil, list, (*rows.Pair)(nil), new([2]rows.Pair)} {
			expectError(t, o.Unmarshal([]byte("N\n1\n"), v), kiln.KindUsage, "cannot decode into")
		}
	})
}

func TestLimits(t *testing.T) {
	short := csv.Options{Limits: kiln.Limits{MaxBytes: 30}}
	expectRows(t, short, "A\n"+strings.Repeat("x", 30)+"\r\n", rows.Word{A: strings.Repeat("x", 30)})
	expectRefusal[rows.Word](t, short, "A\nx\n"+strings.Repeat("x", 31)+"\n", kiln.KindLimit, "Limits.MaxBytes (30), or a quote is never closed (line 3")
	expectRefusal[rows.Word](t, short, "A\n\""+strings.Repeat("x\n", 100), kiln.KindLimit, "MaxBytes")
	expectRefusal[rows.Word](t, csv.Options{}, "A\n"+strings.Repeat(",", 1<<18), kiln.KindLimit, "more than 262144 cells")
	small := csv.Options{Limits: kiln.Limits{MaxMemory: 1000}}
	expectRefusal[rows.Pair](t, small, "N\n"+strings.Repeat("1\n", 100), kiln.KindLimit, "MaxMemory (1000 bytes)")
	for _, err := range csv.For[rows.Optional](small).Values(strings.NewReader("P\n" + strings.Repeat("1\n", 1000))) {
		if err != nil {
			t.Fatalf("the limit is not for each row: %v", err)
		}
	}
}

func TestValuesGoOn(t *testing.T) {
	var got []string
	input := io.MultiReader(strings.NewReader("N,X\n1,2\nx,3\n4\n5,6\n7,"), iotest.ErrReader(iotest.ErrTimeout))
	for pair, err := range csv.Values[*rows.Pair](input) {
		got = append(got, fmt.Sprint(dump(pair), " ", err))
	}
	want := []string{
		"&{1 2} <nil>",
		`&{0 3} csv: column "N": "x" is not a number; if it stands for no value, set Options.Null (record 2, line 3, column 1, at N)`,
		`nil csv: the row "4" has 1 cell where the header has 2: it may be cut off; set Options.SkipFooter if it is a note below the table, or Options.AllowShortRows if it is data (record 3, line 4, column 2)`,
		"&{5 6} <nil>",
		"nil timeout",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestReaderErrorsStayBare(t *testing.T) {
	for _, start := range []string{"", "N", "Title\n", "N,X\n", "\xff\xfeN\x00"} {
		d := csv.NewDecoder(io.MultiReader(strings.NewReader(start), iotest.ErrReader(io.ErrUnexpectedEOF)))
		if first, second := d.Decode(new(rows.Pair)), d.Decode(new(rows.Pair)); first != io.ErrUnexpectedEOF || second != first {
			t.Errorf("after %q: %v, then %v", start, first, second)
		}
	}
}

// A lineReader gives one line for each call of Read.
type lineReader struct {
	lines []string
	given int
}

func (r *lineReader) Read(p []byte) (int, error) {
	if r.given == len(r.lines) {
		return 0, io.EOF
	}
	n := copy(p, r.lines[r.given])
	if r.lines[r.given] = r.lines[r.given][n:]; r.lines[r.given] == "" {
		r.given++
	}
	return n, nil
}

func TestDecoderDoesNotWait(t *testing.T) {
	r := &lineReader{lines: []string{"Sale\n", "id;name;paid;unit price;due\r\n", "1;Zoë;true;0,5;\r\n", "2;\"B\nob\";false;1,234;\r\n", "3;;;;\r\n"}}
	d := csv.NewDecoder(r)
	for want := 1; want <= 3; want++ {
		var sale rows.Sale
		if err := d.Decode(&sale); err != nil || sale.ID != want || r.given != want+2 {
			t.Fatalf("got %+v, %v after %d reads", sale, err, r.given)
		}
	}
	if err := d.Decode(new(rows.Sale)); err != io.EOF {
		t.Errorf("the end is %v", err)
	}
}

func TestDecoderTakesAnotherType(t *testing.T) {
	d := csv.NewDecoder(strings.NewReader("N,A,X\n1,a,\n2,b,\n3,c,\n"))
	var pair rows.Pair
	var words []rows.Word
	if err := errors.Join(d.Decode(&pair), d.Decode(&words)); err != nil || pair.N != 1 || dump(words) != `{{"b"} {"c"}}` {
		t.Errorf("got %v and %v, %v", pair, words, err)
	}
}

// A recorder counts calls of Write, and fails once it has an error.
type recorder struct {
	data   []byte
	writes int
	err    error
}

func (r *recorder) Write(p []byte) (int, error) {
	r.data, r.writes = append(r.data, p...), r.writes+1
	return len(p), r.err
}

func TestEncoder(t *testing.T) {
	var out recorder
	e := csv.NewEncoder(&out)
	expectError(t, e.Encode([]rows.Word{{A: "lost"}, {A: "\xff"}}), kiln.KindUnsupported, "at [1].A")
	err := errors.Join(e.Encode(rows.Word{A: "a"}), e.Encode(&rows.Word{A: "b"}))
	expectError(t, e.Encode(&rows.Word{A: "\xff"}), kiln.KindUnsupported, "(record 3, at A)")
	expectError(t, e.Encode(rows.Pair{}), kiln.KindUsage, "other columns")
	if err := errors.Join(err, e.Encode([]*rows.Word{{A: "c"}})); err != nil || out.writes != 0 {
		t.Fatalf("%d writes before Flush, %v", out.writes, err)
	}
	if err := errors.Join(e.Flush(), e.Flush()); err != nil || out.writes != 1 || string(out.data) != "A\na\nb\nc\n" {
		t.Errorf("%d writes of %q, %v", out.writes, out.data, err)
	}
	out.err = io.ErrClosedPipe
	if e.Encode(rows.Word{}) != nil || e.Flush() != out.err || e.Encode(rows.Word{}) != out.err {
		t.Error("a broken writer is not reported from then on")
	}
}

func TestEncodeSeq(t *testing.T) {
	for count, writes := range map[int]int{0: 1, 10_000: 2} {
		var out recorder
		pairs := slices.Repeat([]rows.Pair{{N: 1, X: 2}}, count)
		err := csv.EncodeSeq(csv.NewEncoder(&out), slices.Values(pairs))
		if whole, _ := csv.Marshal(pairs); err != nil || out.writes != writes || !bytes.Equal(out.data, whole) {
			t.Errorf("%d rows took %d writes, %v", count, out.writes, err)
		}
	}
}

func TestStorage(t *testing.T) {
	for _, zeroCopy := range []bool{false, true} {
		bothWays(t, csv.Options{ZeroCopy: zeroCopy, AllowMissingColumns: true}, func(t *testing.T, o csv.Options) {
			var row rows.Styled
			data := []byte("Number,Interned,Borrowed\n1,2,3\n")
			err := o.Unmarshal(data, &row)
			clear(data)
			if err != nil || (row.Number != "1") != (zeroCopy && mem.CanAlias) || row.Interned != "2" || (row.Borrowed != "3") != mem.CanAlias {
				t.Errorf("got %q, %q and %q, %v", row.Number, row.Interned, row.Borrowed, err)
			}
		})
	}
	var kept []rows.Word
	input := "A\n" + strings.Repeat("first\n", 1000) + strings.Repeat("other\n", 50_000)
	for word := range csv.For[rows.Word](csv.Options{ZeroCopy: true}).Values(strings.NewReader(input)) {
		kept = append(kept, word)
	}
	if len(kept) != 51_000 || kept[0].A != "first" || kept[999].A != "first" {
		t.Errorf("a stream overwrote its rows")
	}
}

func TestAllocations(t *testing.T) {
	bothWays(t, csv.Options{}, func(t *testing.T, o csv.Options) {
		e, sale := o.NewEncoder(io.Discard), &sales[0]
		if n := testing.AllocsPerRun(2000, func() { e.Encode(sale) }); n != 0 {
			t.Errorf("writing a row takes %v allocations", n)
		}
		d, words := o.NewDecoder(strings.NewReader("A,B,C\n"+strings.Repeat("ab,\"c\"\"d\",ef\n", 3000))), new(rows.Words)
		if n := testing.AllocsPerRun(2000, func() { d.Decode(words) }); n != 1 || words.B != `c"d` {
			t.Errorf("reading %v takes %v allocations", words, n)
		}
	})
}

// A repeater gives its text again and again.
type repeater struct {
	text string
	at   int
}

func (r *repeater) Read(p []byte) (int, error) {
	n := copy(p, r.text[r.at:])
	r.at = (r.at + n) % len(r.text)
	return n, nil
}

func TestStreamHoldsLittle(t *testing.T) {
	row := "1," + strings.Repeat("x", 1000) + ",1.5,true,\n"
	const count = 20_000
	var before, during runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	read := 0
	for _, err := range csv.Values[rows.Sale](io.MultiReader(strings.NewReader(header), &repeater{text: strings.Repeat(row, 100)})) {
		read++
		if err != nil || read == count {
			runtime.GC()
			runtime.ReadMemStats(&during)
			break
		}
	}
	if grown := int64(during.HeapAlloc) - int64(before.HeapAlloc); read != count || grown > 1<<20 {
		t.Errorf("the heap grew by %d bytes over %d rows", grown, read)
	}
}
