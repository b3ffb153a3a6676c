package streams_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/json"
)

func TestLineDelimitedGoesOnAtTheNextLine(t *testing.T) {
	for _, c := range []struct {
		line  string
		kind  kiln.Kind
		words string
	}{
		{`{"id":2,}`, kiln.KindSyntax, "invalid character"},
		{`{"id":2,"more":[`, kiln.KindSyntax, "unexpected end"},
		{`{"id":2,"note":"torn`, kiln.KindSyntax, "unexpected end"},
		{`{"id":2,"no{"id":9}`, kiln.KindSyntax, "invalid character"},
		{`200 {"id":2}`, kiln.KindSyntax, "only objects and arrays may share a line"},
		{`{"id":2} panic!`, kiln.KindSyntax, "after top-level value"},
		{`}`, kiln.KindSyntax, "invalid character"},
		{"\x00\x00\x00", kiln.KindSyntax, "invalid character"},
		{`{"id":"two"}`, kiln.KindTypeMismatch, "cannot unmarshal"},
		{`{"id":2,"id":2}`, kiln.KindDuplicateKey, "id"},
		{`{"a":[[[[]]]]}`, kiln.KindLimit, "MaxDepth"},
		{`{"note":"` + strings.Repeat("long", 5000) + `"}`, kiln.KindLimit, "MaxBytes"},
	} {
		bothWays(t, func(t *testing.T, _ bool, dialect func(string) kiln.Dialect) {
			input := "\ufeff{\"id\":1}\r\n\n" + c.line + "\r\n {\"id\":3} \n{\"id\":4}"
			o := json.Options{Dialect: dialect("json"), LineDelimited: true, RejectDuplicateKeys: true, Limits: kiln.Limits{MaxBytes: 100, MaxDepth: 3}}
			parallel := o
			parallel.Workers = 3
			for name, all := range map[string]entries{
				"Values":       json.For[entry](o).Values(strings.NewReader(input)),
				"byte by byte": json.For[entry](o).Values(iotest.OneByteReader(strings.NewReader(input))),
				"Workers":      json.For[entry](parallel).Values(strings.NewReader(input)),
				"Decoder":      decodeAll(o.NewDecoder(strings.NewReader(input))),
			} {
				good, errs := collect(all)
				if !slices.Equal(good, []entry{{ID: 1}, {ID: 3}, {ID: 4}}) || len(errs) != 1 {
					t.Fatalf("%s, %.40s: got %v, %v", name, c.line, good, errs)
				}
				own := ownError(t, errs[0])
				if own.Kind != c.kind || own.Line != 3 || (own.Record == 2) == (name == "Decoder") || !strings.Contains(errs[0].Error(), c.words) || errors.Is(errs[0], io.ErrUnexpectedEOF) {
					t.Errorf("%s, %.40s: got %v (%v)", name, c.line, errs[0], own.Kind)
				}
			}
		})
	}
}

func decodeAll(d *json.Decoder) entries {
	return func(yield func(entry, error) bool) {
		for d.More() {
			var record entry
			err := d.Decode(&record)
			if !yield(record, err) {
				return
			}
		}
	}
}

func TestLineDelimitedEnds(t *testing.T) {
	o := json.Options{LineDelimited: true, Limits: kiln.Limits{MaxBytes: 4}}
	for input, want := range map[string]string{
		"":             "",
		"1\n22":        "1 22 ",
		"1\n1234\r\n5": "1 1234 5 ",
		"1\nx":         "1 error ",
		"1\n123456":    "1 error ",
		"1\n-":         "1 torn ",
	} {
		var got string
		for n, err := range json.For[int](o).Values(iotest.OneByteReader(strings.NewReader(input))) {
			switch {
			case errors.Is(err, io.ErrUnexpectedEOF):
				got += "torn "
			case err != nil:
				got += "error "
			default:
				got += fmt.Sprint(n, " ")
			}
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", input, got, want)
		}
	}
}

func TestJoinedFilesReadLikeOne(t *testing.T) {
	const input = "\ufeff{\"id\":1}\n\ufeff{\"id\":2}{\"id\":3} {\"id\":4}\r\n\ufeff{\"id\":5}\n\ufeff"
	for _, o := range []json.Options{{}, {Workers: 2}, {LineDelimited: true}, {LineDelimited: true, Workers: 2}} {
		whole, _, torn := readTorn(t, json.For[entry](o).Values, []byte(input))
		if torn || !slices.Equal(whole, []entry{{ID: 1}, {ID: 2}, {ID: 3}, {ID: 4}, {ID: 5}}) {
			t.Errorf("LineDelimited %t, %d workers: got %v, torn %t", o.LineDelimited, o.Workers, whole, torn)
		}
	}
}
