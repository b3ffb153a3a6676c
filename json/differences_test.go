package json_test

// Each test here is a row of the table of differences in docs/json.md.

import (
	"bytes"
	"encoding"
	"encoding/base64"
	stdjson "encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/json"
)

// standardDoes confirms the other side of a difference.
func standardDoes(t *testing.T, what string, does func() bool) {
	t.Helper()
	if standardIsReference && !does() {
		t.Errorf("encoding/json no longer %s", what)
	}
}

func TestByteOrderMarkIsSkipped(t *testing.T) {
	const input = "\ufeff{\"N\":1}"
	for _, into := range []*fixture.Record{{}, {N: 7}} {
		if err := json.Unmarshal([]byte(input), into); err != nil || into.N != 1 {
			t.Errorf("got %+v, %v", into, err)
		}
	}
	for size := 1; size <= 4; size++ {
		d := json.NewDecoder(inPieces([]byte(input+input), func() int { return size }))
		if err := d.Decode(new(fixture.Record)); err != nil || d.InputOffset() != int64(len(input)) {
			t.Errorf("reads of %d: offset %d, %v", size, d.InputOffset(), err)
		}
		expectError(t, d.Decode(new(any)), kiln.KindSyntax, "line 1, column 8")
	}
	if token, err := json.NewDecoder(strings.NewReader(input)).Token(); token != json.Delim('{') {
		t.Errorf("Token: got %v, %v", token, err)
	}

	if json.Valid([]byte(input)) {
		t.Error("Valid takes the mark")
	}
	expectError(t, json.Compact(new(bytes.Buffer), []byte(input)), kiln.KindSyntax, "byte order mark")
	expectError(t, json.Indent(new(bytes.Buffer), []byte(input), "", " "), kiln.KindSyntax, "byte order mark")
	expectError(t, marshalError(json.Options{}, json.RawMessage(input)), kiln.KindMarshaler, "byte order mark")
	standardDoes(t, "refuses the mark", func() bool { return stdjson.Unmarshal([]byte(input), new(any)) != nil })
}

func TestMessagesCarryACauseAndAPlace(t *testing.T) {
	const standard = "invalid character ']' looking for beginning of value"
	err := json.Unmarshal([]byte(`{"a":[1,]}`), new(any))
	if want := standard + ": JSON does not allow a trailing comma (line 1, column 9, at a[1])"; err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
	if found, ok := errors.AsType[*stdjson.SyntaxError](err); !ok || found.Offset != 9 || standardIsReference && found.Error() != standard {
		t.Errorf("errors.As finds %#v", found)
	}
}

func TestBase64ErrorsAreWrapped(t *testing.T) {
	input := []byte(`"AA!A"`)
	err := json.Unmarshal(input, new([]byte))
	expectError(t, err, kiln.KindTypeMismatch, "illegal base64")
	if !errors.Is(err, base64.CorruptInputError(2)) {
		t.Errorf("errors.Is does not find the cause in %v", err)
	}
	standardDoes(t, "returns it bare", func() bool { return stdjson.Unmarshal(input, new([]byte)) == base64.CorruptInputError(2) })
}

var unmarshalerCalls int

type counted struct{ N int }

func (*counted) UnmarshalJSON([]byte) error {
	unmarshalerCalls++
	return nil
}

func TestUnmarshalerMayRunBeforeASyntaxError(t *testing.T) {
	calls := func(unmarshal func([]byte, any) error, into [1]counted) int {
		unmarshalerCalls = 0
		if unmarshal([]byte(`[1] x`), &into) == nil {
			t.Error("no error")
		}
		return unmarshalerCalls
	}
	if zero, holding := calls(json.Unmarshal, [1]counted{}), calls(json.Unmarshal, [1]counted{{1}}); zero != 1 || holding != 0 {
		t.Errorf("%d calls for a zero destination, and %d for one that holds data", zero, holding)
	}
	standardDoes(t, "checks first", func() bool { return calls(stdjson.Unmarshal, [1]counted{}) == 0 })
}

func TestDepthIsLimitedOnEncodingAndInTokens(t *testing.T) {
	var deep *fixture.Linked
	for range 10_001 {
		deep = &fixture.Linked{Next: deep}
	}
	expectError(t, marshalError(json.Options{}, deep), kiln.KindLimit, "Limits.MaxDepth (10000), or has a cycle")
	standardDoes(t, "writes any depth", func() bool { _, err := stdjson.Marshal(deep); return err == nil })

	expectError(t, readTokens(json.NewDecoder(bytes.NewReader(nested("[", "", "]", 10_001)))), kiln.KindLimit, "Limits.MaxDepth")
}

func TestOffsetsCountFromTheStart(t *testing.T) {
	offset := func(err error) int64 {
		if malformed, ok := errors.AsType[*stdjson.SyntaxError](err); ok {
			return malformed.Offset
		}
		return -1
	}
	inStream := func(d decoder) int64 {
		d.Token()
		d.Token()
		return offset(d.Decode(new(any)))
	}
	const input = `[1, [x]]`
	if compact, stream := offset(json.Compact(new(bytes.Buffer), []byte(input))), inStream(json.NewDecoder(strings.NewReader(input))); compact != 6 || stream != 6 {
		t.Errorf("got %d from Compact and %d from a Decoder, want 6", compact, stream)
	}
	standardDoes(t, "gives 0 in Compact", func() bool { return offset(stdjson.Compact(new(bytes.Buffer), []byte(input))) == 0 })
	standardDoes(t, "leaves out tokens", func() bool { return inStream(stdjson.NewDecoder(strings.NewReader(input))) < 6 })
}

// A stalled reader has nothing to give, and counts how often it is asked.
type stalled struct {
	reads int
	err   error
}

func (s *stalled) Read([]byte) (int, error) {
	s.reads++
	return 0, s.err
}

func TestDecoderDoesNotWaitAfterAValue(t *testing.T) {
	for _, input := range []string{`"a"`, `true`, `null`, `{}`, `[1]`, `1 `} {
		rest := &stalled{err: errBroken}
		if err := json.NewDecoder(io.MultiReader(strings.NewReader(input), rest)).Decode(new(any)); err != nil || rest.reads != 0 {
			t.Errorf("%s: %d more reads, %v", input, rest.reads, err)
		}
	}
	standardDoes(t, "reads on after a string", func() bool {
		return stdjson.NewDecoder(io.MultiReader(strings.NewReader(`"a"`), &stalled{err: errBroken})).Decode(new(any)) == errBroken
	})
}

func TestDecoderGivesUpOnAnIdleReader(t *testing.T) {
	if err := json.NewDecoder(new(stalled)).Decode(new(any)); err != io.ErrNoProgress {
		t.Errorf("got %v", err)
	}
}

func TestMapValuesAreReadInSeparateVariables(t *testing.T) {
	const input = `{"Strings":{"a":1,"b":2}}`
	expectValue(t, string(unmarshal[fixture.InlineMaps](t, json.Options{}, input).Strings["a"].Text), "1")
	standardDoes(t, "uses one variable", func() bool {
		var v fixture.InlineMaps
		return stdjson.Unmarshal([]byte(input), &v) == nil && string(v.Strings["a"].Text) == "2"
	})
}

func TestNoPanicWhereTheStandardLibraryHasOne(t *testing.T) {
	for _, c := range []struct {
		v    any
		want string
	}{
		{[]json.Marshaler{(*fixture.ValueJSON)(nil)}, `[null]`},
		{[]encoding.TextMarshaler{(*time.Time)(nil)}, `[null]`},
		{map[encoding.TextMarshaler]int{nil: 1}, `{"":1}`},
		{fixture.SealedMethods{}, `{"first":{"N":0},"second":{"M":0}}`},
	} {
		onBothPaths(t, json.Options{}, func(t *testing.T, o json.Options) { expectJSON(t, o, c.v, c.want) })
		standardDoes(t, "panics for "+c.want, func() bool { return panics(func() { stdjson.Marshal(c.v) }) })
	}

	input := []byte(`{"inner":{"Shown":1},"N":2}`)
	onBothPaths(t, json.Options{}, func(t *testing.T, o json.Options) {
		var got fixture.SealedPointer
		expectError(t, o.Unmarshal(input, &got), kiln.KindUnsupported, "cannot set embedded pointer to unexported struct")
		expectValue(t, got, fixture.SealedPointer{N: 2})
	})
	standardDoes(t, "panics for a tagged unexported pointer", func() bool {
		return panics(func() { stdjson.Unmarshal(input, new(fixture.SealedPointer)) })
	})
}

func TestNoHangWhereTheStandardLibraryHasOne(t *testing.T) {
	onBothPaths(t, json.Options{}, func(t *testing.T, o json.Options) {
		expectError(t, o.Unmarshal([]byte(`{"Loop":1}`), new(fixture.Endless)), kiln.KindTypeMismatch, "fixture.Loop")
		var a, b any
		a, b = &b, &a
		expectError(t, o.Unmarshal([]byte(`{"V":1}`), &fixture.Holder{V: a}), kiln.KindLimit, "cycle")

		a = &a // the one cycle that encoding/json notices
		if err := o.Unmarshal([]byte(`1`), &a); err != nil || a != 1.0 {
			t.Errorf("got a %T, %v", a, err)
		}
	})
}
