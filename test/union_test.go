package test_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/features"
)

var circle = features.Circle{Radius: 2}

func TestUnionRoundTrips(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		for _, f.strict = range []bool{false, true} {
			for text, v := range map[string]features.Drawing{
				`{"main":{"type":"circle","radius":2}}`:   {Main: circle},
				`{"list":[{"type":"dot"},null]}`:          {List: []features.Shape{features.Dot{}, nil}},
				`{"byName":{"k":{"type":"dot"}}}`:         {ByName: map[string]features.Shape{"k": features.Dot{}}},
				`{"maybe":{"type":"dot"}}`:                {Maybe: kiln.Some[features.Shape](features.Dot{})},
				`{"main":{"type":"custom","a":"b"}}`:      {Main: features.Custom{Rest: map[string]string{"a": "b"}}},
				`{"main":{"type":"group","shapes":null}}`: {Main: &features.Group{}},

				`{"main":{"type":"group","shapes":[{"type":"circle","radius":2}]}}`: {Main: &features.Group{Shapes: []features.Shape{circle}}},
			} {
				f.roundTrips(t, v, text)
			}
		}
		f.writes(t, features.Drawing{List: []features.Shape{(*features.Group)(nil)}}, `{"list":[null]}`)
		f.writes(t, circle, `{"radius":2}`) // only the interface type has the discriminator

		var top features.Shape
		f.unmarshal(t, f.marshal(t, new(features.Shape(circle))), &top)
		expectEqual(t, "at the top", top, circle)
	})
}

func TestDiscriminatorMayStandAnywhere(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		f.reads(t, `{"main":{"other":{"type":"dot"},"radius":2,"type":"circle","more":["type"]}}`, features.Drawing{Main: circle})
		f.strict = true
		f.reads(t, `{"main":{"shapes":[{"radius":2,"type":"circle"}],"type":"group"}}`, features.Drawing{Main: &features.Group{Shapes: []features.Shape{circle}}})
		f.reads(t, `{"main":{"a":"b","type":"custom"}}`, features.Drawing{Main: features.Custom{Rest: map[string]string{"a": "b"}}})
		expectError(t, f.decode(t, `{"main":{"type":"dot","x":1}}`, new(features.Drawing)), kiln.KindUnknownField, "main.x", `"x"`)
	})
	inJSON(t, func(t *testing.T, f format) {
		f.reads(t, ` { "main" : { "radius" : 2 , "\u0074ype" : "\u0063ircle" } } `, features.Drawing{Main: circle})
	})
}

func TestDiscriminatorIsWrittenOnce(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		const label = `{"main":{"type":"label","text":"a"}}`
		f.writes(t, features.Drawing{Main: features.Label{Text: "a", Type: "dot"}}, label)
		f.reads(t, label, features.Drawing{Main: features.Label{Text: "a", Type: "label"}})
		f.writes(t, features.Drawing{Main: features.Custom{Rest: map[string]string{"type": "dot"}}}, `{"main":{"type":"custom"}}`)
	})
}

func TestRepeatedDiscriminator(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		f.reads(t, `{"main":{"type":"label","text":"a","type":"label"}}`, features.Drawing{Main: features.Label{Text: "a", Type: "label"}})
		for _, members := range []string{`"type":"label","type":"dot"`, `"type":"circle","radius":1,"type":"label"`, `"type":"custom","type":null`} {
			var d features.Drawing
			expectError(t, f.decode(t, `{"main":{`+members+`},"title":"t"}`, &d), kiln.KindDuplicateKey, "main.type", "in doubt")
			expectEqual(t, members, d, features.Drawing{Title: "t"})
		}
	})
	inJSON(t, func(t *testing.T, f format) {
		expectError(t, f.decode(t, `{"main":{"type":"label","TYPE":"dot"}}`, new(features.Drawing)), kiln.KindDuplicateKey, "main.TYPE", "in doubt")
		f.reads(t, `{"main":{"type":"custom","TYPE":"dot"}}`, features.Drawing{Main: features.Custom{Rest: map[string]string{"TYPE": "dot"}}})
	})
}

type scriptedShape any

func init() {
	kiln.Union("type", map[string]scriptedShape{"script": features.Script{}, "text": jsonText("")})
}

// A jsonText is its own encoding.
type jsonText string

func (s jsonText) MarshalJSON() ([]byte, error) { return []byte(s), nil }

func TestDiscriminatorFromAMethodIsDropped(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		for keys, want := range map[string]string{
			"": "", "type": "", "type type": "", "type a": `,"a":{"type":1}`, "a type": `,"a":{"type":1}`,
			"a type b type": `,"a":{"type":1},"b":{"type":1}`, "Type": `,"Type":{"type":1}`,
		} {
			f.writes(t, []scriptedShape{features.Script{Write: func(w *kiln.Writer) error {
				w.BeginMap()
				for key := range strings.FieldsSeq(keys) {
					w.String(key)
					w.Value(map[string]int{"type": 1})
				}
				w.EndMap()
				return nil
			}}, nil}, `[{"type":"script"`+want+`},null]`)
		}
	})
	inJSON(t, func(t *testing.T, f format) {
		f.writes(t, []scriptedShape{jsonText(`{ "r": 1, "t\u0079pe": "old" }`)}, `[{"type":"text","r":1}]`)
	})
}

func TestUnionReplacesWhatItHolds(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		old := &features.Group{Shapes: []features.Shape{circle}}
		got := features.Drawing{Main: old, List: []features.Shape{old}}
		f.unmarshal(t, f.input(t, `{"main":{"type":"group"},"list":[null]}`), &got)
		expectEqual(t, "replaced", got, features.Drawing{Main: &features.Group{}, List: []features.Shape{nil}})
		expectEqual(t, "the old variant", old.Shapes, []features.Shape{circle})
	})
}

func TestUnionsUnderOtherOptions(t *testing.T) {
	want := features.Drawing{Title: "type", Main: &features.Group{Shapes: []features.Shape{circle, features.Dot{}, circle}}, Maybe: kiln.Null[features.Shape]()}
	inAllFormats(t, func(t *testing.T, f format) {
		for bits := range 8 {
			f.toArray, f.canonical, f.restyled, f.strict = bits&1 != 0, bits&2 != 0, bits&4 != 0, true
			var got features.Drawing
			f.unmarshal(t, f.marshal(t, want), &got)
			expectEqual(t, fmt.Sprintf("%+v", f), got, want)
		}
	})
	inBinaryFormats(t, func(t *testing.T, f format) {
		v := []features.Shape{features.Custom{Rest: map[string]string{"a": "1", "zzzzz": "2"}}}
		f.canonical = true
		expectEqual(t, "canonical", f.marshal(t, v), f.marshal(t, []map[string]string{{"a": "1", "type": "custom", "zzzzz": "2"}}))
	})
	inJSON(t, func(t *testing.T, f format) {
		f.restyled = true
		expectEqual(t, "indented", string(f.marshal(t, []features.Shape{features.Dot{}})), "[\n\t{\n\t\t\"type\": \"dot\"\n\t}\n]")
	})
}

func TestUnionErrors(t *testing.T) {
	const known = `"circle", "custom", "dot", "group", "label"`
	inAllFormats(t, func(t *testing.T, f format) {
		for _, c := range []struct {
			main        string
			kind        kiln.Kind
			path, words string
		}{
			{`{"type":"cube"}`, kiln.KindTypeMismatch, "main.type", `unknown variant "cube"; the known ones are ` + known},
			{`{"type":1}`, kiln.KindTypeMismatch, "main.type", known},
			{`{"type":null}`, kiln.KindTypeMismatch, "main.type", known},
			{`{"radius":1}`, kiln.KindMissingField, "main", known},
			{`{}`, kiln.KindMissingField, "main", `"type"`},
			{`"circle"`, kiln.KindTypeMismatch, "main", "Shape"},
			{`{"radius":"x","type":"circle"}`, kiln.KindTypeMismatch, "main.radius", "int"},
			{`{"shapes":[null,{"radius":[],"type":"circle"}],"type":"group"}`, kiln.KindTypeMismatch, "main.shapes[1].radius", "int"},
		} {
			var got features.Drawing
			expectError(t, f.decode(t, `{"main":`+c.main+`,"title":"t"}`, &got), c.kind, c.path, c.words)
			if got.Title != "t" {
				t.Errorf("after %s the title is not decoded", c.main)
			}
		}
		f.refusesToWrite(t, features.Drawing{Main: &circle}, kiln.KindUnsupported, "main", "*features.Circle is no variant")
		nested := &features.Group{Shapes: []features.Shape{circle, &circle}}
		f.refusesToWrite(t, features.Drawing{Main: nested}, kiln.KindUnsupported, "main.shapes[1]", "is no variant")
		nested.Shapes[1] = nested
		if _, err := f.options().Marshal(nested); kindOf(err) != kiln.KindLimit {
			t.Errorf("a cycle: %.200v", err)
		}
	})
}

type (
	event    interface{}
	rowEvent features.Position
	ownEvent struct{ features.Envelope }
)

func init() {
	kiln.Union("kind", map[string]event{"row": rowEvent{}, "point": features.Point{}, "own": &ownEvent{}})
}

func TestVariantsThatAreNoPlainStructs(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		f.roundTrips(t, []event{rowEvent{X: 1}}, `[{"kind":"row","X":1,"Y":0,"Z":0}]`)
		f.refusesToWrite(t, []event{features.Point{}}, kiln.KindUnsupported, "[0]", "features.Point")

		var got []event
		want := []event{&ownEvent{features.Envelope{Serial: 1}}}
		f.unmarshal(t, f.marshal(t, want), &got)
		expectEqual(t, "a hand-written map", got, want)
	})
}

type (
	token interface{}
	// word has a key that JSON would match to the discriminator.
	word struct{ Kind int }
)

func init() { kiln.Union("kind", map[string]token{"word": word{}}) }

func TestDiscriminatorFillsNoFieldOfAnotherKey(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		f.roundTrips(t, []token{word{Kind: 1}}, `[{"kind":"word","Kind":1}]`)
	})
}

type (
	lateUnion   interface{}
	lateVariant struct{ N int }
)

var lateUnionDeclared atomic.Bool

func TestUnionDeclaredAfterUse(t *testing.T) {
	if lateUnionDeclared.Swap(true) {
		t.Skip("a union can be declared only once in a process")
	}
	v := []lateUnion{lateVariant{1}}
	codecs := map[format]codec[[]lateUnion]{}
	inAllFormats(t, func(t *testing.T, f format) {
		f.writes(t, v, `[{"N":1}]`)
		codecs[f] = codecFor[[]lateUnion](f)
		expectEqual(t, "Err", codecs[f].Err(), nil)
	})
	kiln.Union("t", map[string]lateUnion{"late": lateVariant{}})
	inAllFormats(t, func(t *testing.T, f format) {
		f.roundTrips(t, v, `[{"t":"late","N":1}]`)
		data, _ := codecs[f].Append(nil, &v)
		expectEqual(t, "a codec from before", data, f.marshal(t, v))
	})
}

func TestBadUnionsPanic(t *testing.T) {
	type fresh interface{}
	one := map[string]fresh{"a": circle}
	for words, declare := range map[string]func(){
		"declared before":   func() { kiln.Union("t", map[string]features.Shape{"a": circle}) },
		"name of its own":   func() { kiln.Union("t", map[string]any{"a": circle}) },
		"an interface type": func() { kiln.Union("t", map[string]features.Circle{"a": circle}) },
		"cannot be the key": func() { kiln.Union("", one) },
		"no variants":       func() { kiln.Union[fresh]("t", nil) },
		"is nil":            func() { kiln.Union("t", map[string]fresh{"a": nil}) },
		`both "a" and "b"`:  func() { kiln.Union("t", map[string]fresh{"a": circle, "b": circle}) },
		"not valid UTF-8":   func() { kiln.Union("t", map[string]fresh{"\xff": circle}) },
		"not a struct":      func() { kiln.Union("t", map[string]fresh{"a": map[string]int{}}) },
	} {
		t.Run(words, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, words) {
					t.Errorf("got %s", got)
				}
			}()
			declare()
		})
	}
}

func TestDeepUnionsWithTheKeyLast(t *testing.T) {
	const depth = 400
	text := strings.Repeat(`{"shapes":[`, depth) + `{"type":"dot"}` + strings.Repeat(`],"type":"group"}`, depth)
	var want features.Shape = features.Dot{}
	for range depth {
		want = &features.Group{Shapes: []features.Shape{want}}
	}
	inAllFormats(t, func(t *testing.T, f format) {
		f.reads(t, "["+text+"]", []features.Shape{want})
		f.limits.MaxDepth = 2 * depth
		if err := f.decode(t, text, new(features.Shape)); kindOf(err) != kiln.KindLimit {
			t.Errorf("beyond MaxDepth: %.200v", err)
		}
	})
}

// A spoiler calls spoil when it is decoded.
type spoiler struct{}

type (
	link       interface{}
	spoiledRow struct {
		Spoil spoiler `json:"spoil"`
		Next  link    `json:"next"`
	}
)

var spoil func()

func (*spoiler) UnmarshalKiln(r *kiln.Reader) error {
	r.Skip()
	spoil()
	return nil
}

func init() { kiln.Union("type", map[string]link{"row": spoiledRow{}}) }

// Decoding would be quadratic if each level scanned all below it for its key. To
// see that none does, the innermost value is malformed from the time that the
// outermost key has been found until decoding has come down to it.
func TestNestedUnionsAreScannedOnce(t *testing.T) {
	const depth = 20
	padding := strings.Repeat("p", 200)
	text := strings.Repeat(`{"spoil":0,"next":`, depth) + `{"spoil":0,"x":["` + padding + `"],"type":"row"}` + strings.Repeat(`,"type":"row"}`, depth)
	inAllFormats(t, func(t *testing.T, f format) {
		data, item := f.input(t, text), f.input(t, `"`+padding+`"`)
		at, calls := strings.Index(string(data), string(item)), 0
		spoil = func() {
			calls++
			if calls <= depth {
				data[at] = map[string]byte{"json": '?', "msgpack": 0xc1, "cbor": 0x1c, "binc": 0xd0, "simple": 0x07}[f.name]
			} else {
				data[at] = item[0]
			}
		}
		f.unmarshal(t, data, new(link))
		if calls != depth+1 {
			t.Errorf("%d levels were decoded", calls)
		}
	})
}
