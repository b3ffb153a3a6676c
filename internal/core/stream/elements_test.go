package stream_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/test/rounds"
	"github.com/kiln/kiln/msgpack"
)

func TestElementsFollowsItsPath(t *testing.T) {
	orders, longKey := randomOrders(3, 300), strings.Repeat("k", 5000)
	inAllFormats(t, func(t *testing.T, f format) {
		c := apiOf[order](f)
		expectRecords(t, c.Elements(bytes.NewReader(f.stream(t, orders))), orders)
		data := f.stream(t, object{
			"a":     orders[:5], // defines the symbols
			"data":  []any{1.5, object{"<orders>": orders, "empty": []int{}, "none": nil}, true},
			longKey: orders[:2],
			"z":     -1,
		})
		for _, most := range []int{1, 50, 1 << 30} {
			expectRecords(t, c.Elements(inReadsOf(most, data), "data", "1", "<orders>"), orders)
			expectRecords(t, c.Elements(inReadsOf(most, data), "data", "1", "empty"), nil)
			expectRecords(t, c.Elements(inReadsOf(most, data), "data", "1", "none"), nil)
			expectRecords(t, c.Elements(inReadsOf(most, data), longKey), orders[:2])
		}
	})
}

func TestElementsSaysWhereThePathFails(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		data := f.stream(t, object{"data": object{"list": []any{"text"}, "none": nil}})
		for _, c := range []struct {
			path        string
			kind        kiln.Kind
			place, says string
		}{
			{"dta", kiln.KindMissingField, "", `"dta"`},
			{"data orders", kiln.KindMissingField, "data", `"orders"`},
			{"data list 1", kiln.KindMissingField, "data.list", "an array ends without"},
			{"data list 0 x", kiln.KindMissingField, "data.list[0]", "only a string"},
			{"data none x", kiln.KindMissingField, "data.none", "only null"},
			{"data", kiln.KindTypeMismatch, "data", "needs an array"},
			{"data list 0", kiln.KindTypeMismatch, "data.list[0]", "found a string"},
		} {
			err := lastError(t, apiOf[int](f).Elements(bytes.NewReader(data), strings.Fields(c.path)...), 0)
			expectError(t, err, c.kind, 0, c.place, c.says)
		}
	})
}

func TestElementsGoesOnAfterAMismatch(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		data := f.stream(t, object{"data": []any{order{ID: 1}, object{"tags": []any{"a", 2}}, "text", order{ID: 4}}})
		got, errs := collect(apiOf[order](f).Elements(bytes.NewReader(data), "data"))
		if len(got) != 4 || got[3].ID != 4 || errs[3] != nil {
			t.Fatalf("got %v, %v", got, errs)
		}
		expectError(t, errs[1], kiln.KindTypeMismatch, 2, "data[1].tags[1]", "record 2")
		expectError(t, errs[2], kiln.KindTypeMismatch, 3, "data[2]", "record 3")
	})
}

func TestElementsChecksTheDocumentToItsEnd(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		document, c := object{"a": "é", "list": []int{1, 300}, "z": []any{"text", object{}}}, apiOf[int](f)
		expectError(t, lastError(t, c.Elements(bytes.NewReader(f.stream(t, document, 1)), "list"), 2), kiln.KindSyntax, 0, "", "value")
		data, _ := f.options().Marshal(document)
		for cut := range data {
			for end, want := range map[error]error{io.EOF: io.ErrUnexpectedEOF, errBroken: errBroken} {
				_, errs := collect(c.Elements(io.MultiReader(bytes.NewReader(data[:cut]), iotest.ErrReader(end)), "list"))
				if len(errs) == 0 || !errors.Is(errs[len(errs)-1], want) {
					t.Errorf("cut at %d: got %v, want %v", cut, errs, want)
				}
			}
		}
	})
}

func TestElementsRefusesWhatUnmarshalFindsMalformed(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		for seed := range rounds.Of(uint64(600)) {
			random, orders := rand.New(rand.NewPCG(seed, 2)), randomOrders(seed, 3)
			data := f.stream(t, object{"a": orders[0], "list": orders[1:2], "z": orders[2]})
			data[random.IntN(len(data))] = `,:"[]{}\0`[random.IntN(9)] ^ byte(random.IntN(2)*random.IntN(256))
			own, _ := errors.AsType[*kiln.Error](f.options().Unmarshal(data, new(struct{})))
			malformed := own != nil && own.Kind == kiln.KindSyntax

			_, errs := collect(apiOf[struct{}](f).Elements(inReadsOf(40, data), "list"))
			var last error
			if len(errs) > 0 {
				last = errs[len(errs)-1]
			}
			if own, _ = errors.AsType[*kiln.Error](last); malformed && last == nil || !malformed && own != nil && own.Kind == kiln.KindSyntax {
				t.Fatalf("%q: malformed is %v, but got %v", data, malformed, errs)
			}
		}
	})
}

func TestElementsPassesTagsAndKeysOfAnyForm(t *testing.T) {
	// A self-described map whose key "list" is in chunks, and whose array has a tag.
	tagged := []byte("\xd9\xd9\xf7\xa2\x80\x00\x7f\x62li\x62st\xff\xd8\x29\x82\x01\x02")
	expectRecords(t, cbor.Elements[int](inReadsOf(1, tagged), "list"), []int{1, 2})
	expectRecords(t, cbor.Elements[int](strings.NewReader("\xf7")), nil)

	numbered, _ := msgpack.Marshal(map[int][]int{-5: {1}, 7: {2}})
	expectRecords(t, msgpack.Elements[int](bytes.NewReader(numbered), "7"), []int{2})
}
