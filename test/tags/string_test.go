package tags

import (
	"errors"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/tagged"
	"github.com/kiln/kiln/json"
)

func TestStringOptionOnAnOpt(t *testing.T) {
	seven, null := tagged.Quoted{ID: kiln.Some[int64](7)}, tagged.Quoted{ID: kiln.Null[int64]()}
	onBothPaths(t, func(t *testing.T, d kiln.Dialect) {
		o := json.Options{Dialect: d}
		reads := func(text string, want tagged.Quoted) {
			t.Helper()
			var got tagged.Quoted
			if err := o.Unmarshal([]byte(text), &got); err != nil || got != want {
				t.Errorf("%s is read as %v, %v", text, got, err)
			}
		}
		for text, v := range map[string]tagged.Quoted{
			`{}`: {}, `{"id":"7"}`: seven, `{"id":null}`: null,
			`{"ratio":"0.5","done":"false","text":"a"}`: {Ratio: kiln.Some(0.5), Done: kiln.Some(false), Text: kiln.Some("a")},
		} {
			if got, err := o.Marshal(v); err != nil || string(got) != text {
				t.Errorf("got %s, %v; want %s", got, err, text)
			}
			reads(text, v)
		}
		reads(`{"id":7}`, seven)
		reads(`{"id":"7","id":"null"}`, null)
		for _, text := range []string{`{"id":"x"}`, `{"id":"1.5"}`, `{"id":""}`, `{"id":true}`} {
			err := o.Unmarshal([]byte(text), new(tagged.Quoted))
			if own, ok := errors.AsType[*kiln.Error](err); !ok || own.Path != "id" {
				t.Errorf("%s gives %v", text, err)
			}
		}
	})
}
