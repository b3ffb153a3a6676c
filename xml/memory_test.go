package xml_test

import (
	"bytes"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/test/fixture/markup"
	"github.com/kiln/kiln/xml"
)

func TestValuesDoNotPointIntoTheInput(t *testing.T) {
	onBothPaths(t, func(t *testing.T, o xml.Options) {
		for _, typ := range markup.Types {
			for seed := range uint64(4) {
				o.ShareBlocks = seed%2 == 1
				data, v := document(typ, seed), reflect.New(typ).Interface()
				err := o.Unmarshal(data, v)
				before := dump([]any{v, errorText(err)})
				clear(data)
				o.Unmarshal(document(typ, seed+4), reflect.New(typ).Interface()) // which uses the same working space
				if after := dump([]any{v, errorText(err)}); after != before {
					t.Errorf("%v has changed %s", typ, difference(after, before))
				}
			}
		}
	})
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

func TestZeroCopy(t *testing.T) {
	if !mem.CanAlias {
		t.Skip("strings are always copied in this build")
	}
	onBothPaths(t, func(t *testing.T, o xml.Options) {
		data := []byte("<a s='attr'><String>&lt;x</String><Word>word</Word><view>view</view></a>")
		var tagged markup.Styled
		var attrs markup.ScalarAttrs
		var whole, streamed markup.Scalars
		o.Unmarshal(data, &tagged)
		o.ZeroCopy = true
		o.Unmarshal(data, &attrs)
		o.Unmarshal(data, &whole)
		d := o.NewDecoder(strings.NewReader(string(data) + strings.Repeat("<other/>", 500)))
		for d.Decode(&streamed) == nil {
		}
		copy(data, bytes.ToUpper(data))
		expectValue(t, []any{tagged.View, attrs.String, whole.Word, whole.String, streamed.Word}, []any{"VIEW", "ATTR", "WORD", "<x", "word"})
	})
}

func TestAppend(t *testing.T) {
	onBothPaths(t, func(t *testing.T, o xml.Options) {
		v := random(reflect.TypeFor[markup.Feed](), 2, false).(*markup.Feed)
		want, _ := standardMarshal(v, "", "")
		for spare := 0; spare < len(want)+2000; spare += 37 {
			dst := append(make([]byte, 0, 4+spare), "head"...)
			if got, err := xml.For[markup.Feed](o).Append(dst, v); err != nil || string(got) != "head"+string(want) {
				t.Fatalf("with room for %d: error %v; the output differs %s", spare, err, difference(string(got), "head"+string(want)))
			}
			if got, err := o.Append(dst, []any{v, map[int]int{}}); err == nil || string(got) != "head" {
				t.Fatalf("got %q and %v after a failure", got, err)
			}
		}
	})
}

func TestOutputGrowsInEveryPrimitive(t *testing.T) {
	for _, length := range []int{1400, 1900, 2100, 70_000} {
		for _, unit := range []string{"a", "\"", "世", "\xff", "]]>"} {
			text := strings.Repeat(unit, length)
			v := []any{markup.ScalarAttrs{String: text}, markup.Mixed{Text: text, Comment: text, Data: text}, markup.Dynamic{XMLName: xml.Name{Space: text, Local: text}}}
			want, _ := standardMarshal(v, "", "")
			if got, err := xml.Append(make([]byte, 0, 2000), v); err != nil || !bytes.Equal(got, want) {
				t.Errorf("error %v; the output differs %s", err, difference(string(got), string(want)))
			}
		}
	}
}

func TestCodecIsSafeForConcurrentUse(t *testing.T) {
	codec := xml.For[markup.Node](xml.Options{Indent: " "})
	var group sync.WaitGroup
	for _, name := range []string{"α", "β", "γ", "δ"} {
		group.Go(func() {
			input := `<` + name + `>` + "\n" + ` <b xmlns:_="urn:` + name + `" _:c="d"></b>` + "\n</" + name + ">"
			for range 50 {
				var v markup.Node
				var w bytes.Buffer
				err := codec.Unmarshal([]byte(input), &v)
				v.Text, v.Children[0].Attrs = "", v.Children[0].Attrs[1:]
				if err != nil || codec.Encode(&w, &v) != nil || w.String() != input {
					t.Errorf("got %q and %v", w.String(), err)
				}
			}
		})
	}
	group.Wait()
}
