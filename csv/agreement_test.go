package csv_test

import (
	"bytes"
	"encoding/binary"
	stdcsv "encoding/csv"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/internal/test/fixture/rows"
	"github.com/kiln/kiln/internal/test/fuzzing"
	"github.com/kiln/kiln/internal/test/rounds"
	"github.com/kiln/kiln/internal/tool/randval"
)

var pieces = []string{
	"a", "some words", "1", "1.234", "1,5", "-", "=", "'", " ", "\t", ",", ",", ";", "|", `"`, `""`, "\n", "\n", "\r", "\r\n", "é", "\u00a0", "\ufeff", "\x00", `\.`, "sep=", "A",
}

func randomText(r *rand.Rand, most int) string {
	var text strings.Builder
	for range r.IntN(most + 1) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	return text.String()
}

func randomWords(r *rand.Rand) (list []rows.Words) {
	for range r.IntN(4) {
		list = append(list, rows.Words{A: randomText(r, 3), B: randomText(r, 2), C: randomText(r, 1)})
	}
	return list
}

func TestVerbatimWritesWhatEncodingCSVDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for round := range rounds.Of(3000) {
		o, list := csv.Options{Verbatim: true, CRLF: round%2 == 0, Separator: rune(",;\t| ^"[round/2%6])}, randomWords(r)
		if len(list) > 0 && round%7 == 0 {
			list[0].B += "\xff"
		}
		var want bytes.Buffer
		w := stdcsv.NewWriter(&want)
		w.Comma, w.UseCRLF = o.Separator, o.CRLF
		records := [][]string{{"A", "B", "C"}}
		for _, words := range list {
			records = append(records, []string{words.A, words.B, words.C})
		}
		got, err := o.Marshal(list)
		if err := errors.Join(err, w.WriteAll(records)); err != nil || string(got) != want.String() {
			t.Fatalf("%v\n got %q\nwant %q", err, got, want.String())
		}
	}
}

// compareWithEncodingCSV expects Strict to accept the same rows. Only Kiln keeps a quoted CRLF as it is.
func compareWithEncodingCSV(t *testing.T, body string) (accepted bool) {
	t.Helper()
	input := "A,B,C\n" + body
	records, wantErr := stdcsv.NewReader(strings.NewReader(input)).ReadAll()
	strict := csv.Options{Strict: true, Verbatim: true}
	var got []rows.Words
	read(t, strict, reflect.TypeFor[rows.Words](), input)
	if err := strict.Unmarshal([]byte(input), &got); (err == nil) != (wantErr == nil) || err == nil && len(got) != len(records)-1 {
		t.Fatalf("%q\n got %q, %v\nwant %q, %v", input, got, err, records, wantErr)
	}
	for i, words := range got {
		if cells := []string{words.A, words.B, words.C}; !slices.EqualFunc(cells, records[i+1], func(ours, theirs string) bool { return replace(ours, "\r\n", "\n") == theirs }) {
			t.Fatalf("%q\n got %q\nwant %q", input, cells, records[i+1])
		}
	}
	return len(got) > 0
}

func TestStrictReadsWhatEncodingCSVDoes(t *testing.T) {
	r, accepted := rand.New(rand.NewPCG(3, 4)), 0
	for round := range rounds.Of(3000) {
		body, _ := csv.Options{Verbatim: true, NoHeader: true, CRLF: round%3 == 0}.Marshal(randomWords(r))
		at := r.IntN(len(body) + 1)
		if compareWithEncodingCSV(t, string(body[:at])+randomText(r, 1)+string(body[min(at+round%2, len(body)):])) {
			accepted++
		}
	}
	if all := rounds.Of(3000); accepted < all/6 || accepted > all*5/6 {
		t.Errorf("%d inputs of %d had rows, so one side is hardly tested", accepted, all)
	}
}

var writingOptions = []csv.Options{
	{}, {NoHeader: true}, {IgnoreHeader: true}, {Separator: ';'}, {Separator: '\t', CRLF: true}, {Separator: ' '}, {Separator: '|', NoHeader: true},
	{Decimal: ','}, {Separator: ';', Decimal: ',', ByteOrderMark: true}, {Strict: true}, {Strict: true, NoHeader: true, ByteOrderMark: true},
}

func expectRoundTrip(t *testing.T, o csv.Options, list any) {
	t.Helper()
	data, err := o.Marshal(list)
	if got, readErr := read(t, o, reflect.TypeOf(list).Elem(), string(data)); got != dump(list) || err != nil || readErr != nil {
		t.Fatalf("%+v: %q\n got %s, %v, %v\nwant %s", o, data, got, err, readErr, dump(list))
	}
}

func TestAnyTextReadsBack(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for round := range rounds.Of(2200) {
		o := writingOptions[round%len(writingOptions)]
		expectRoundTrip(t, o, randomWords(r))
		expectRoundTrip(t, o, []rows.Word{{A: randomText(r, 2)}, {A: randomText(r, 1)}})
	}
}

func randomRows(row reflect.Type, seed uint64, hostile bool) any {
	list, filler := reflect.MakeSlice(reflect.SliceOf(row), 3, 3), randval.New(seed)
	filler.Hostile = hostile
	for i := range list.Len() {
		filler.Fill(list.Index(i).Addr().Interface())
	}
	return list.Interface()
}

func TestAnyRowReadsBack(t *testing.T) {
	for _, row := range rows.Lossless {
		for seed := range 110 {
			expectRoundTrip(t, writingOptions[seed%len(writingOptions)], randomRows(row, uint64(seed), false))
		}
	}
}

func TestGeneratedCodeAgreesWithTheEngine(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for _, row := range slices.Concat(rows.Lossless, rows.Others) {
		written := 0
		for seed := range 110 {
			o, list := writingOptions[seed%len(writingOptions)], randomRows(row, uint64(seed), true)
			data, err := o.Marshal(list)
			if other, otherErr := onEngine(o).Marshal(list); !bytes.Equal(data, other) || fmt.Sprint(err) != fmt.Sprint(otherErr) {
				t.Fatalf("%s\ngenerated %q, %v\n   engine %q, %v", dump(list), data, err, other, otherErr)
			}
			if err != nil {
				continue
			}
			written++
			if _, err := read(t, o, row, string(data)); err != nil {
				t.Fatalf("%q does not read back: %v", data, err)
			}
			at := r.IntN(len(data))
			read(t, o, row, string(data[:at])+randomText(r, 1)+string(data[at+1:]))
		}
		if written < 10 {
			t.Errorf("only %d tables of %v could be written", written, row)
		}
	}
}

func FuzzUnmarshal(f *testing.F) {
	types := slices.Concat(rows.Others, rows.Lossless)
	for i, row := range types {
		for _, options := range []int{0, 1 + i%(len(writingOptions)-1)} {
			data, _ := writingOptions[options].Marshal(randomRows(row, 1, false))
			f.Add(uint8(i), uint8(options), data)
		}
	}
	f.Add(uint8(0), uint8(0), []byte(messy))
	f.Add(uint8(0), uint8(0), []byte(clean+strings.Repeat(zoe+bob, 4))) // rows that are split by vectors
	w := fuzzing.NewWatcher(f)
	f.Fuzz(func(t *testing.T, which, options uint8, data []byte) {
		o, row := writingOptions[int(options)%len(writingOptions)], types[int(which)%len(types)]
		w.Decode(t, data, reflect.SliceOf(row), o.Unmarshal)
		fuzzing.Record(t, expectPlacedError(t, o, row, string(data)))
	})
}

func FuzzStrict(f *testing.F) {
	f.Add("a,\"b\"\"\r\n\",c\r\n\n1,2,a long last cell\n,,\r")
	f.Add(strings.Repeat("plain,1234.5,cells that fill more than one vector\n\"quoted, with a comma\",,é\r\n", 3))
	f.Fuzz(func(t *testing.T, body string) { compareWithEncodingCSV(t, body) })
}

func FuzzRoundTrip(f *testing.F) {
	f.Add(uint8(0), "'=x", " ", "\"\r", 1.234)
	f.Add(uint8(3), strings.Repeat("plain text ", 7), strings.Repeat("é;", 20), "-1", 1e21)
	f.Fuzz(func(t *testing.T, options uint8, a, b, c string, x float64) {
		o := writingOptions[int(options)%len(writingOptions)]
		a, b, c = strings.ToValidUTF8(a, ""), strings.ToValidUTF8(b, ""), strings.ToValidUTF8(c, "")
		expectRoundTrip(t, o, []rows.Words{{A: a, B: b, C: c}, {A: c, C: a}})
		expectRoundTrip(t, o, []rows.Tracked{{Name: a, Country: b, Rate: x}})
	})
}

// messy has something for every kind of detection.
const messy = "sep=;\nTitle\nID;Due;Unit Price;Name;Paid;A;\n1.000;3/4/2025 1:02 PM +01:00;1,234;\xeb;WAHR;'=x;\r2; 13 Mar 2025;0,5; \"a\"\"\n\";1;;\n;;;;;;\n"

func TestDamagedFilesGetAPlacedError(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	samples := []string{messy, messy[len("sep=;\nTitle\n"):], clean + zoe + bob, inUTF16("\ufeff"+clean, binary.LittleEndian)}
	options := append([]csv.Options{{KeepEmptyRows: true}, {Limits: kiln.Limits{MaxBytes: 70}}, {}, {}, {}}, writingOptions...)
	types := []reflect.Type{reflect.TypeFor[rows.Sale](), reflect.TypeFor[rows.Sale](), reflect.TypeFor[rows.Open](), reflect.TypeFor[rows.Word]()}
	for range rounds.Of(2000) {
		input := samples[r.IntN(len(samples))]
		for range 1 + r.IntN(3) {
			at := r.IntN(len(input) + 1)
			input = input[:at] + []string{randomText(r, 1), "\x81", "\xe9", "0"}[max(0, r.IntN(8)-4)] + input[min(len(input), at+r.IntN(1<<r.IntN(6))):]
		}
		expectPlacedError(t, options[r.IntN(len(options))], types[r.IntN(len(types))], input)
	}
}

// expectPlacedError returns what the input gave.
func expectPlacedError(t *testing.T, o csv.Options, row reflect.Type, input string) string {
	t.Helper()
	got, err := read(t, o, row, input)
	if own, ok := err.(*kiln.Error); err != nil && (!ok || own.Line == 0) {
		t.Errorf("%q: the error %v has no place", input, err)
	}
	return fmt.Sprint(got, err)
}
