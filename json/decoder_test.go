package json_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/json"
)

var errBroken = errors.New("broken pipe")

func TestDecoderReadsValuesInTurn(t *testing.T) {
	d := json.NewDecoder(strings.NewReader(`{"N":1} {"N":"two"}{"N":3}` + "\n"))
	var got [3]fixture.Record
	errs := [...]error{d.Decode(&got[0]), d.Decode(&got[1]), d.Decode(&got[2]), d.Decode(new(any)), d.Decode(new(any))}
	expectValue(t, got, [3]fixture.Record{{N: 1}, {}, {N: 3}})
	expectError(t, errs[1], kiln.KindTypeMismatch, "column 14, at N")
	if errs[0] != nil || errs[2] != nil || errs[3] != io.EOF || errs[4] != io.EOF {
		t.Errorf("got %v", errs)
	}
}

func TestDecoderReturnsBareErrors(t *testing.T) {
	for _, c := range []struct {
		input     string
		end, want error
	}{
		{"", io.EOF, io.EOF},
		{" \n", io.EOF, io.EOF},
		{"\ufeff", io.EOF, io.EOF},
		{`{"N":1`, io.EOF, io.ErrUnexpectedEOF},
		{`-`, io.EOF, io.ErrUnexpectedEOF},
		{``, errBroken, errBroken},
		{`{"N":1`, errBroken, errBroken},
		{`12`, errBroken, errBroken},
		{"\xef\xbb", errBroken, errBroken},
	} {
		var got fixture.Record
		d := json.NewDecoder(io.MultiReader(strings.NewReader(c.input), iotest.ErrReader(c.end)))
		for range 2 {
			if err := d.Decode(&got); err != c.want || got.N != 0 {
				t.Errorf("%q: got %+v and %v, want %v", c.input, got, err, c.want)
			}
		}
	}
}

func TestDecoderStaysAtASyntaxError(t *testing.T) {
	d := json.NewDecoder(strings.NewReader(`[1,] [2]`))
	for range 2 {
		expectError(t, d.Decode(new(any)), kiln.KindSyntax, "column 4")
	}
}

func TestDecoderCountsLinesAcrossItsBuffer(t *testing.T) {
	const lines = 20_000
	d := json.NewDecoder(strings.NewReader(strings.Repeat(`{"S":"é"}`+"\n", lines) + strings.Repeat(`"é"`, 5000) + `{"S":x}`))
	var err error
	for err == nil {
		err = d.Decode(new(any))
	}
	if own := expectError(t, err, kiln.KindSyntax, "'x'"); own.Line != lines+1 || own.Column != 15_006 || own.Path != "S" {
		t.Errorf("got %v", err)
	}
}

func TestDecoderRefusesABadDestinationAndGoesOn(t *testing.T) {
	d := json.NewDecoder(strings.NewReader(`1 2`))
	if err := d.Decode(0); !isType[*json.InvalidUnmarshalError](err) {
		t.Errorf("got %s", describe(err))
	}
	if token, err := d.Token(); token != 2.0 || err != nil {
		t.Errorf("got %v, %v", token, err)
	}
}

func TestTokenFollowsTheOptions(t *testing.T) {
	o := json.Options{UseNumber: true, RejectInvalidUTF8: true}
	if token, err := o.NewDecoder(strings.NewReader(`1.50`)).Token(); token != json.Number("1.50") {
		t.Errorf("got %#v, %v", token, err)
	}
	expectError(t, readTokens(o.NewDecoder(strings.NewReader("{\"\xff\":1}"))), kiln.KindSyntax, "RejectInvalidUTF8")
}
