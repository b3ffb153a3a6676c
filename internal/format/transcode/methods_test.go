package transcode_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	kilnbinc "github.com/kiln/kiln/binc"
	kilncbor "github.com/kiln/kiln/cbor"
	kilnmsgpack "github.com/kiln/kiln/msgpack"
)

// An onlyJSON has no form but its JSON, so the binary formats convert that.
type onlyJSON struct {
	text string
	err  error
}

func (o onlyJSON) MarshalJSON() ([]byte, error) { return []byte(o.text), o.err }

func (o *onlyJSON) UnmarshalJSON(text []byte) error {
	o.text = string(text)
	return o.err
}

func TestJSONMethodsRoundTrip(t *testing.T) {
	type holder struct{ Before, Value, After onlyJSON }
	want := holder{onlyJSON{text: "null"}, onlyJSON{text: `{"Before":[1,1.0,"x"],"Before":{}}`}, onlyJSON{text: "2"}}
	data, err := kilnbinc.Marshal(&want)
	var got holder
	if err == nil {
		err = kilnbinc.Unmarshal(data, &got)
	}
	if err != nil || got != want {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestMarshalJSONErrors(t *testing.T) {
	options := kilnmsgpack.Options{Limits: kiln.Limits{MaxDepth: 3}}
	for text, want := range map[string]kiln.Kind{
		"[[1]]":                  0,
		"[[[1]]]":                kiln.KindLimit,
		"":                       kiln.KindMarshaler,
		"[1,":                    kiln.KindMarshaler,
		"18446744073709551616":   kiln.KindMarshaler,
		"0.12345678901234567891": kiln.KindMarshaler,
	} {
		_, err := options.Marshal([]onlyJSON{{text: text}})
		if got := kindOf(err); got != want {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestUnmarshalJSONErrors(t *testing.T) {
	options := kilncbor.Options{Limits: kiln.Limits{MaxDepth: 2, MaxMemory: 20}}
	for input, want := range map[string]kiln.Kind{
		"81 81 01":                      0,
		"81 81 81 01":                   kiln.KindLimit,
		"74" + strings.Repeat("61", 20): kiln.KindLimit,
		"82 01":                         kiln.KindSyntax,
		"f9 7e00":                       kiln.KindTypeMismatch,
	} {
		err := options.Unmarshal(spelt(t, cbor, input), new(onlyJSON))
		if got := kindOf(err); got != want {
			t.Errorf("%s: got %v, %v; want %v", input, got, err, want)
		}
	}
	if err := kilncbor.Unmarshal([]byte{1}, &onlyJSON{err: io.ErrShortWrite}); err != io.ErrShortWrite {
		t.Errorf("the method's error became %v", err)
	}
}

func kindOf(err error) kiln.Kind {
	if own, ok := errors.AsType[*kiln.Error](err); ok {
		return own.Kind
	}
	return 0
}
