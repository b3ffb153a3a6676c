package cost_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/kiln/kiln/fixed"
	"github.com/kiln/kiln/internal/test/fixture/heavy"
)

func TestElementsStartFromZeroInTheBinaryFormats(t *testing.T) {
	ann, bo := heavy.Person{Name: "Ann", Age: 40}, heavy.Person{Name: "Bo"}
	onBothPaths(t, allFormats, func(t *testing.T, f format) {
		want := bo
		if f.name == "json" { // as under encoding/json
			want.Age = ann.Age
		}
		for _, f.recycle = range []bool{false, true} {
			for length := range 3 {
				room := []heavy.Person{ann, ann}
				got := heavy.Form{People: room[:length], Pair: [2]heavy.Person{ann, ann}}
				f.unmarshal(t, f.marshal(t, members{"people": []members{{"name": "Bo"}}, "pair": []members{{"name": "Bo"}, {"name": "Bo"}}}), &got)
				if !slices.Equal(got.People, []heavy.Person{want}) || got.Pair != [2]heavy.Person{want, want} || room[0] != want || room[1] != ann {
					t.Errorf("over %d elements, with Recycle %t: got %v and %v in %v", length, f.recycle, got.People, got.Pair, room)
				}
			}
		}
	})
}

func TestElementsStillLeadThroughPointers(t *testing.T) {
	onBothPaths(t, allFormats, func(t *testing.T, f format) {
		var name string
		var age int
		f.unmarshal(t, f.marshal(t, []any{"Ann", 40}), &[]any{&name, &age})
		if name != "Ann" || age != 40 {
			t.Errorf("got %q and %d", name, age)
		}
		f.unmarshal(t, f.marshal(t, []int{41}), &[1]*int{&age})
		if age != 41 {
			t.Errorf("through an array: got %d", age)
		}
	})
}

func TestNoCallWritesIntoAnInput(t *testing.T) {
	lender := format{name: "cbor", zeroCopy: true}
	onBothPaths(t, allFormats, func(t *testing.T, f format) {
		for _, f.recycle = range []bool{false, true} {
			for _, next := range []any{[]int{1, 2, 3}, []byte{1, 2, 3}} {
				for _, cut := range []func([]byte) []byte{
					func(b []byte) []byte { return b },
					func(b []byte) []byte { return b[:0] },
					func(b []byte) []byte { return b[2:] },
					func(b []byte) []byte { return slices.Clip(b[:4]) },
				} {
					input := lender.marshal(t, members{"data": []byte("the first input")})
					before := bytes.Clone(input)
					var form heavy.Form
					lender.unmarshal(t, input, &form)
					form.Data = cut(form.Data)
					if f.name == "json" {
						form.Raw = form.Data
						f.unmarshal(t, []byte(`{"raw":1}`), &form)
					}
					f.unmarshal(t, f.marshal(t, members{"data": next}), &form)
					if !bytes.Equal(input, before) || !bytes.Equal(form.Data, []byte{1, 2, 3}) {
						t.Fatalf("%T, with Recycle %t: got %v, and the first input is %q", next, f.recycle, form.Data, input)
					}
				}
			}
		}
	})
}

func TestNoCallWritesIntoAFixedInput(t *testing.T) {
	var frame struct {
		Data []byte `kiln:",len=u8"`
	}
	input := []byte("\x05first")
	if err := (fixed.Options{ZeroCopy: true}).Unmarshal(input, &frame); err != nil {
		t.Fatal(err)
	}
	err := fixed.Options{Recycle: true}.Unmarshal([]byte("\x04next"), &frame)
	if err != nil || string(frame.Data) != "next" || string(input) != "\x05first" {
		t.Errorf("got %q, %v, and the first input is %q", frame.Data, err, input)
	}
}
