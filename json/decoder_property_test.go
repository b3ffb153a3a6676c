package json_test

import (
	"bytes"
	stdjson "encoding/json"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/json"
)

// A decoder is the Decoder of either package.
type decoder interface {
	Decode(any) error
	Token() (json.Token, error)
	More() bool
	InputOffset() int64
	Buffered() io.Reader
}

type pieces struct {
	rest []byte
	size func() int
}

// inPieces returns a reader whose reads have the given sizes. An odd last piece comes together with io.EOF.
func inPieces(data []byte, size func() int) *pieces { return &pieces{data, size} }

func (r *pieces) Read(p []byte) (int, error) {
	n := copy(p[:min(len(p), r.size())], r.rest)
	if r.rest = r.rest[n:]; len(r.rest) == 0 && (n == 0 || n%2 == 1) {
		return n, io.EOF
	}
	return n, nil
}

// An outcome is what one call of a decoder gave.
type outcome struct {
	text string
	err  error
}

var streamTypes = []reflect.Type{reflect.TypeFor[any](), reflect.TypeFor[fixture.Order](), reflect.TypeFor[fixture.Slices]()}

// drive makes a seeded series of calls, up to the first error after which no value can follow.
func drive(d decoder, typ reflect.Type, seed uint64) (outcomes []outcome) {
	m := newMutator(seed)
	tokensIn8 := choose(m, 0, 5, 7, 8)
	for {
		var o outcome
		if m.oneIn(4) {
			o.text = fmt.Sprint("More ", d.More(), " ")
		}
		if m.IntN(8) < tokensIn8 {
			var token json.Token
			token, o.err = d.Token()
			o.text += fmt.Sprintf("Token %#v", token)
		} else {
			v := zeroOf(typ)()
			o.err = d.Decode(v)
			o.text += "Decode " + dump(v)
		}
		if o.err != nil && !strings.Contains(fmt.Sprintf("%T", o.err), "UnmarshalTypeError") {
			return append(outcomes, o)
		}
		o.text += fmt.Sprint(" at ", d.InputOffset())
		outcomes = append(outcomes, o)
	}
}

func checkStream(t *testing.T, input []byte, typ reflect.Type, seed uint64) {
	t.Helper()
	whole := drive(json.NewDecoder(bytes.NewReader(input)), typ, seed)
	m := newMutator(seed)
	most := choose(m, 1, 3, 20, 2000)
	split := drive(json.NewDecoder(inPieces(input, func() int { return 1 + m.IntN(most) })), typ, seed)
	for n, got := range whole {
		// A hint may depend on how much follows the offending byte.
		if got.text != split[n].text || withoutHint(got.err) != withoutHint(split[n].err) {
			t.Fatalf("%s, call %d, reads of up to %d:\nwhole %.300s, %s\nsplit %.300s, %s", brief(input), n, most, got.text, describe(got.err), split[n].text, describe(split[n].err))
		}
		if why := misplaced(got.err, input); why != "" {
			t.Fatalf("%s, call %d: %s", brief(input), n, why)
		}
	}
	if !standardIsReference || bytes.HasPrefix(input, []byte("\ufeff")) {
		return
	}
	for n, want := range drive(stdjson.NewDecoder(bytes.NewReader(input)), typ, seed) {
		got := whole[n]
		// encoding/json leaves out of a stream's Offset the bytes that Token and More have passed.
		if standard, ok := want.err.(*stdjson.SyntaxError); ok {
			if own, ok := got.err.(*json.SyntaxError); ok {
				standard.Offset = own.Offset
			}
		}
		if why := unlikeStandard(got.err, want.err); why != "" || got.text != want.text {
			t.Fatalf("%s, call %d: %s\n got %.300s\nwant %.300s", brief(input), n, why, got.text, want.text)
		}
	}
}

func withoutHint(err error) string {
	if own, ok := err.(*json.SyntaxError); ok {
		return publicFields(own) + own.Error()[strings.LastIndex(own.Error(), " (line "):]
	}
	return describe(err)
}

func TestDecoderMatchesStandardHoweverInputIsSplit(t *testing.T) {
	forSeeds(t, streamTypes, 400, func(t *testing.T, typ reflect.Type, seed uint64) {
		m := newMutator(seed)
		var input []byte
		for range m.IntN(4) {
			input = append(append(input, m.input(json.Options{}, typ)...), choose(m, "", " ", "\n")...)
		}
		checkStream(t, input, typ, seed)
	})
}

func TestTokenErrorsMatchStandard(t *testing.T) {
	for _, lead := range []string{``, `1 `, `[`, `[1`, `[1,`, `[[]`, `{`, `{"a"`, `{"a":`, `{"a":1`, `{"a":1,`, `{"a":{}`} {
		for _, next := range []string{``, `[`, `]`, `{`, `}`, `,`, `:`, `"k"`, `"k`, ` 2`, `-`, `nul`, `x`, "\xff"} {
			for seed := range uint64(12) {
				checkStream(t, []byte(lead+next), reflect.TypeFor[any](), seed)
			}
		}
	}
}

func TestBufferedHoldsWhatFollowsTheValue(t *testing.T) {
	forSeeds(t, streamTypes, 30, func(t *testing.T, typ reflect.Type, seed uint64) {
		m := newMutator(seed)
		value, rest := m.document(json.Options{}, typ).render(nil, func() string { return "" }), " \n not JSON"
		r := inPieces(append(value, rest...), func() int { return 1 + m.IntN(50) })
		d := json.NewDecoder(r)
		if err := d.Decode(new(json.RawMessage)); err != nil || d.InputOffset() != int64(len(value)) {
			t.Fatalf("%s: offset %d, %v", brief(value), d.InputOffset(), err)
		}
		if got, _ := io.ReadAll(io.MultiReader(d.Buffered(), r)); string(got) != rest {
			t.Errorf("got %q, want %q", got, rest)
		}
	})
}
