package easyjson_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/compat/easyjson"
	"github.com/kiln/kiln/compat/easyjson/jlexer"
	"github.com/kiln/kiln/compat/easyjson/jwriter"
	easyjsonrt "github.com/kiln/kiln/compat/easyjson/rt"
)

func TestMarshal(t *testing.T) {
	for _, c := range []struct {
		value easyjson.Marshaler
		want  string
	}{
		{nil, `null`},
		{(*Point)(nil), `null`},
		{Point{1, 2}, `{"x":1,"y":2}`},
		{Heir{Point{X: 1}, 3}, `{"size":3,"x":1}`},
		{Mixed{}, `{"list":null}`},
		{Mixed{Audit: &Audit{2}, List: List{3}, N: 1}, `{"list":[3],"n":1,"old_n":2}`},
		{Mixed{Text: "\b\f"}, `{"list":null,"<":"\u0008\u000c"}`},
		{Mixed{Any: "\b\f"}, `{"list":null,"any":"\b\f"}`}, // by encoding/json
		{Mixed{Map: map[string]int{"b": 2, "a": 1, "c": 3}}, `{"list":null,"map":{"a":1,"b":2,"c":3}}`},
		{Mixed{Any: (*Point)(nil)}, `{"list":null,"any":null}`},
		{Mixed{Heir: &Heir{Size: 3}}, `{"list":null,"heir":{"size":3}}`},
		{Open{Raw: easyjson.RawMessage(`[ 1 ]`)}, `{"raw":[ 1 ]}`},
	} {
		if got, err := easyjson.Marshal(c.value); string(got) != c.want || err != nil {
			t.Errorf("%#v: got %s, %v; want %s", c.value, got, err, c.want)
		}
	}
	if err := kiln.Verify(); err != nil {
		t.Error(err)
	}
}

func TestFailuresWriteNothing(t *testing.T) {
	cycle := &Mixed{Hand: new(Hand)}
	cycle.Hand.write = func(w *jwriter.Writer) { cycle.MarshalEasyJSON(w) }
	for want, v := range map[string]easyjson.Marshaler{
		"unsupported value: NaN": Mixed{Float: math.NaN()},
		"invalid character 'b'":  Open{Raw: easyjson.RawMessage(`{bad`)},
		"MaxDepth":               cycle,
	} {
		var out bytes.Buffer
		if n, err := easyjson.MarshalToWriter(v, &out); err == nil || !strings.Contains(err.Error(), want) || n+out.Len() > 0 {
			t.Errorf("wrote %q with the error %.200v, want %s", &out, err, want)
		}
	}
	failing := Mixed{Hand: &Hand{write: func(w *jwriter.Writer) { w.Raw(nil, errHand) }}}
	response := httptest.NewRecorder()
	if started, _, err := easyjson.MarshalToHTTPResponseWriter(failing, response); started || err != errHand || len(response.Header()) > 0 {
		t.Errorf("started is %v, with the error %v and the header %v", started, err, response.Header())
	}
}

func TestHTTPResponse(t *testing.T) {
	response := httptest.NewRecorder()
	started, written, err := easyjson.MarshalToHTTPResponseWriter(Point{X: 1}, response)
	const want = `true 7 <nil> map[Content-Length:[7] Content-Type:[application/json]] {"x":1}`
	if got := fmt.Sprint(started, written, err, response.Header(), response.Body); got != want {
		t.Errorf("got %s", got)
	}
}

func TestUnmarshal(t *testing.T) {
	for _, c := range []struct {
		input      string
		into, want easyjson.Unmarshaler
		wantErr    string
	}{
		{"\ufeff" + `{"x":1,"Y":2}` + "\r\n", &Point{}, &Point{X: 1}, ""},
		{`{"size":3,"x":1}`, &Heir{}, &Heir{Point{X: 1}, 3}, ""},
		{"{\"<\":\"\xff\",\"bytes\":[1,2],\"old_n\":3}", &Mixed{}, &Mixed{Audit: &Audit{3}, Text: "\ufffd", Bytes: []byte{1, 2}}, ""},
		{`{"x":"a","y":2}`, &Point{}, &Point{Y: 2}, "parse error: expected number near offset 8 of 'a'"},
		{`{"x":300}`, &Point{}, &Point{}, "value out of range near offset 5 of '300'"},
		{`{"x":1,"y":02}`, &Point{7, 8}, &Point{7, 8}, "invalid character '2'"},
		{`{"x":1,}`, &Point{}, &Point{}, "trailing comma"},
		{`{"x":1} {}`, &Point{}, &Point{}, "after top-level value"},
		{`{"x":1,`, &Point{}, &Point{}, "EOF"},
	} {
		err := easyjson.UnmarshalFromReader(strings.NewReader(c.input), c.into)
		if !reflect.DeepEqual(c.into, c.want) || (err == nil) != (c.wantErr == "") || !strings.Contains(fmt.Sprint(err), c.wantErr) {
			t.Errorf("%s: got %+v, %v; want %+v, %s", c.input, c.into, err, c.want, c.wantErr)
		}
		if _, ok := err.(*jlexer.LexerError); !ok && err != nil && err != io.EOF {
			t.Errorf("%s: the error is a %T", c.input, err)
		}
	}
	if err := easyjson.UnmarshalFromReader(iotest.ErrReader(errHand), new(Point)); err != errHand {
		t.Errorf("a reader's error became %v", err)
	}
}

func TestErrorsOfHandWrittenMethods(t *testing.T) {
	failing := &Hand{read: func(l *jlexer.Lexer) { l.AddError(errHand) }}
	for input, into := range map[string]*Mixed{`{"hand":1}`: {Hand: failing}, `{"any":1}`: {Any: failing}} {
		if err := easyjson.Unmarshal([]byte(input), into); err != errHand {
			t.Errorf("%s: got %v", input, err)
		}
	}
	err := easyjson.Unmarshal([]byte(`{"hand":[1]}`), &Mixed{Hand: &Hand{read: (*jlexer.Lexer).Skip}})
	if unread, ok := errors.AsType[*jlexer.LexerError](err); !ok || unread.Data != "1]" {
		t.Errorf("a value that is half read gives %v", err)
	}
}

func TestGeneratedMethodsWithinHandWrittenOnes(t *testing.T) {
	var points []Point
	l := jlexer.Lexer{Data: []byte(`[{"x":1}, null, {"x":"a","y":2} ,{}]`), UseMultipleErrors: true}
	for l.Delim('['); !l.IsDelim(']'); l.WantComma() {
		points = append(points, Point{})
		points[len(points)-1].UnmarshalEasyJSON(&l)
	}
	l.Delim(']')
	l.Consumed()
	const want = `[{1 0} {0 0} {0 2} {0 0}] <nil> [parse error: expected number near offset 21 of '"a"']`
	if got := fmt.Sprint(points, l.Error(), l.GetNonFatalErrors()); got != want {
		t.Errorf("got %s", got)
	}
}

func TestUnknownAndRawMembersOutliveTheInput(t *testing.T) {
	for _, text := range []string{`{"a":1,"raw":[2],"extra":null,"more":{"b":3}}`, `{"extra":null,"more":"x"}`, `{}`} {
		var v Open
		input := []byte(text)
		err := easyjson.Unmarshal(input, &v)
		clear(input)
		if got, errAgain := v.MarshalJSON(); string(got) != text || err != nil || errAgain != nil {
			t.Errorf("%s came back as %q, %v, %v", text, got, err, errAgain)
		}
	}
}

func TestClashingKeysAreLeftOut(t *testing.T) {
	type Left struct{ X int }
	type Right struct{ X int }
	got, err := easyjsonrt.MarshalJSON(&struct {
		Left
		Right
		C int
	}{Left{1}, Right{2}, 3})
	if string(got) != `{"C":3}` || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}
