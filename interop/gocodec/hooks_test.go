package gocodec

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"reflect"
	"strconv"
	"testing"
	"testing/iotest"
	"time"

	kiln "github.com/kiln/kiln/compat/codec"
	"github.com/kiln/kiln/interop/gocodec/shape"
	ugorji "github.com/ugorji/go/codec"
)

// These are Selfers of the library whose Encoder and Decoder they are instantiated with.
type (
	// A single writes one value.
	single[E encoder, D decoder] struct{ N, M int }
	// A double writes two, which is common although no other program can read it.
	double[E encoder, D decoder] struct {
		N int
		S []string
	}
)

func (s *single[E, D]) CodecEncodeSelf(e E) { e.MustEncode(shape.Names{shape.Name(strconv.Itoa(s.N))}) }

func (s *single[E, D]) CodecDecodeSelf(d D) {
	var names shape.Names
	d.MustDecode(&names)
	s.N, _ = strconv.Atoi(string(names[0]))
}

func (s double[E, D]) CodecEncodeSelf(e E)  { e.MustEncode(s.N); e.MustEncode(s.S) }
func (s *double[E, D]) CodecDecodeSelf(d D) { d.MustDecode(&s.N); d.MustDecode(&s.S) }

type holder[T any] struct {
	Before int
	Field  T
	Ptr    *T
	List   []T
	Map    map[string]T
	After  string
}

func hold[T any](v T) *holder[T] {
	return &holder[T]{1, v, &v, []T{v, v}, map[string]T{"key": v}, "end"}
}

// compare has each library write its own twin of a value, and read that back from memory and from a stream.
func (t trial) compare(theirs, ours any) {
	t.Helper()
	want, theirErr := t.theirs.encode(theirs)
	got, ourErr := t.ours.encode(ours)
	if theirErr != nil || ourErr != nil {
		if theirErr == nil || ourErr == nil {
			t.Errorf("%T: encoding gave %v in go-codec and %v in Kiln", ours, theirErr, ourErr)
		}
		return
	}
	if !bytes.Equal(want, got) {
		t.Errorf("%T: the bytes differ%s", ours, difference(t.show(want), t.show(got)))
	}
	for _, types := range [][]reflect.Type{{reflect.TypeOf(theirs).Elem(), reflect.TypeOf(ours).Elem()}, {reflect.TypeFor[any](), reflect.TypeFor[any]()}} {
		t.compareInput(want, types[0], types[1])
	}
}

func (t trial) compareInput(data []byte, theirs, ours reflect.Type) {
	t.Helper()
	want := reflect.New(theirs).Interface()
	theirErr := t.theirs.decode(data, want)
	for _, d := range []decoder{t.ours.fromBytes(data), t.ours.newDecoder(bytes.NewReader(data)), t.ours.newDecoder(iotest.HalfReader(bytes.NewReader(data)))} {
		got := reflect.New(ours).Interface()
		if ourErr := d.Decode(got); (theirErr == nil) != (ourErr == nil) {
			t.Errorf("%s into %v: go-codec gave %v and Kiln %v", t.show(data), ours, theirErr, ourErr)
			return
		} else if ourErr == nil && dump(want) != dump(got) {
			t.Errorf("%s into %v:%s", t.show(data), ours, difference(dump(want), dump(got)))
			return
		}
	}
}

var hookSettings = []setting{
	{}, {"WriteExt": true}, {"Canonical": true}, {"StructToArray": true}, {"AsSymbols": 1}, {"IndefiniteLength": true}, {"SkipUnexpectedTags": true},
	{"WriteExt": true, "PreferPointerForStructOrArray": true}, {"PreferPointerForStructOrArray": true}, {"TimeNotBuiltin": true}, {"Indent": 1},
}

func TestSelfers(t *testing.T) {
	eachTrial(t, hookSettings, func(t trial) {
		t.compare(hold(single[*ugorji.Encoder, *ugorji.Decoder]{1, 2}), hold(single[*kiln.Encoder, *kiln.Decoder]{1, 2}))
	})
}

func TestSelfersThatWriteSeveralValues(t *testing.T) {
	type theirs = double[*ugorji.Encoder, *ugorji.Decoder]
	type ours = double[*kiln.Encoder, *kiln.Decoder]
	eachTrial(t, []setting{{}, {"Canonical": true}, {"StructToArray": true}}, func(t trial) {
		if t.format == "json" { // where go-codec runs them together
			return
		}
		t.compare(&theirs{7, []string{"a"}}, &ours{7, []string{"a"}})
		t.compare(&[]theirs{{7, nil}, {8, []string{"a", "b"}}}, &[]ours{{7, nil}, {8, []string{"a", "b"}}})
		want, _ := t.theirs.encode(hold(theirs{7, []string{"a"}}))
		t.compareInput(want, reflect.TypeFor[holder[theirs]](), reflect.TypeFor[holder[ours]]())
	})
	eachTrial(t, []setting{{"IndefiniteLength": true}, {"AsSymbols": 1}}, func(t trial) {
		want, _ := t.theirs.encode(hold(theirs{7, []string{"a"}}))
		t.compareInput(want, reflect.TypeFor[holder[theirs]](), reflect.TypeFor[holder[ours]]())
	})
}

// A pointExt is given pointers, and a levelExt values.
type (
	pointExt struct{}
	levelExt struct{}
	timeExt  struct{}
	hexExt   struct{}
)

func (pointExt) WriteExt(v any) []byte {
	return []byte{byte(v.(*shape.Point).X), byte(v.(*shape.Point).Y)}
}
func (pointExt) ReadExt(dst any, b []byte) {
	*dst.(*shape.Point) = shape.Point{X: int16(b[0]), Y: int16(b[1])}
}
func (pointExt) ConvertExt(v any) any { return []int16{v.(*shape.Point).Y, v.(*shape.Point).X} }
func (pointExt) UpdateExt(dst, src any) {
	*dst.(*shape.Point) = shape.Point{X: src.([]int16)[1], Y: src.([]int16)[0]}
}

func (levelExt) WriteExt(v any) []byte {
	if v == shape.Level(0) {
		return nil
	}
	return bytes.Repeat([]byte{1}, int(v.(shape.Level)))
}
func (levelExt) ReadExt(dst any, b []byte) { *dst.(*shape.Level) = shape.Level(len(b)) }
func (levelExt) ConvertExt(v any) any      { return strconv.Itoa(int(v.(shape.Level))) }
func (levelExt) UpdateExt(dst, src any)    { fmt.Sscan(src.(string), dst) }

func (timeExt) WriteExt(v any) []byte { return binary.AppendVarint(nil, v.(*time.Time).Unix()) }
func (x timeExt) ReadExt(dst any, b []byte) {
	seconds, _ := binary.Varint(b)
	x.UpdateExt(dst, seconds)
}
func (timeExt) ConvertExt(v any) any   { return v.(*time.Time).Unix() }
func (timeExt) UpdateExt(dst, src any) { *dst.(*time.Time) = time.Unix(src.(int64), 0).UTC() }

func (hexExt) ConvertExt(v any) any   { return fmt.Sprintf("x%x", v) }
func (hexExt) UpdateExt(dst, src any) { fmt.Sscanf(src.(string), "x%x", dst) }

func (t trial) setExt(typ reflect.Type, tag uint64, theirs ugorji.Ext, ours kiln.Ext) {
	theirErr := t.theirs.handle.(interface {
		SetExt(reflect.Type, uint64, ugorji.Ext) error
	}).SetExt(typ, tag, theirs)
	ourErr := t.ours.handle.(interface {
		SetExt(reflect.Type, uint64, kiln.Ext) error
	}).SetExt(typ, tag, ours)
	if theirErr != nil || ourErr != nil {
		t.Fatal(theirErr, ourErr)
	}
}

func TestExtensions(t *testing.T) {
	eachTrial(t, hookSettings, func(t trial) {
		t.setExt(reflect.TypeFor[*shape.Point](), 200, pointExt{}, pointExt{})
		t.setExt(reflect.TypeFor[shape.Level](), 9, levelExt{}, levelExt{})
		t.setExt(reflect.TypeFor[time.Time](), 10, timeExt{}, timeExt{})
		t.setExt(reflect.TypeFor[shape.Names](), 11, ugorji.SelfExt, kiln.SelfExt)
		for _, v := range []any{
			hold(shape.Point{X: 1, Y: 2}), hold(shape.Level(300)), hold(shape.Level(0)), hold(time.Unix(1700000000, 0).UTC()),
			hold(shape.Names{"a", "b"}), hold(shape.Names(nil)), &shape.Point{X: 3}, &map[shape.Level]bool{4: true},
			&shape.Lists{Points: []shape.Point{{X: 5}}, Ptrs: []*shape.Point{nil, {Y: 6}}, Names: shape.Names{}},
			&[]any{shape.Point{X: 1}, shape.Level(2)},
		} {
			t.compare(v, v)
		}
	})
}

func TestSelfExtOfAStruct(t *testing.T) {
	eachTrial(t, []setting{{}, {"WriteExt": true}, {"Canonical": true}, {"StringToRaw": true}}, func(t trial) {
		t.setExt(reflect.TypeFor[shape.Pointers](), 78, ugorji.SelfExt, kiln.SelfExt)
		v := &shape.Pointers{I: new(1), Next: &shape.Pointers{S: new("inner")}}
		t.compare(v, v)
	})
}

func TestAddExt(t *testing.T) {
	type adder interface {
		AddExt(reflect.Type, byte, func(reflect.Value) ([]byte, error), func(reflect.Value, []byte) error) error
	}
	eachTrial(t, []setting{{}, {"WriteExt": true}}, func(t trial) {
		for _, l := range []library{t.theirs, t.ours} {
			err := l.handle.(adder).AddExt(reflect.TypeFor[shape.Name](), 7,
				func(v reflect.Value) ([]byte, error) { return []byte("<" + v.String()), nil },
				func(v reflect.Value, b []byte) error { v.Elem().SetString(string(b[1:])); return nil })
			if err != nil {
				t.Fatal(err)
			}
		}
		t.compare(hold(shape.Name("a")), hold(shape.Name("a")))
	})
}

func TestRawBytesExt(t *testing.T) {
	eachTrial(t, []setting{{"RawBytesExt": hexExt{}}}, func(t trial) {
		for _, v := range []any{hold([]byte{1, 0xfe}), hold([]byte(nil)), hold(shape.Blob{3}), hold([2]byte{4, 5})} {
			t.compare(v, v)
		}
	})
}

func TestRawExt(t *testing.T) {
	eachTrial(t, hookSettings, func(t trial) {
		t.compare(hold(ugorji.RawExt{Tag: 130, Data: []byte{1, 2, 3}, Value: "v"}), hold(kiln.RawExt{Tag: 130, Data: []byte{1, 2, 3}, Value: "v"}))
	})
}

func TestRaw(t *testing.T) {
	eachTrial(t, []setting{{}, {"Raw": true}, {"Raw": true, "Canonical": true}, {"Raw": true, "ZeroCopy": true}}, func(t trial) {
		unsorted, _ := t.theirs.encode(shape.Pairs{"z", "1", "a", "2"})
		t.compare(hold(ugorji.Raw(unsorted)), hold(kiln.Raw(unsorted)))
		t.compare(new(ugorji.Raw(unsorted)), new(kiln.Raw(unsorted)))
		t.compare(hold(ugorji.Raw(nil)), hold(kiln.Raw(nil)))
		null, _ := t.theirs.encode(nil)
		t.compareInput(null, reflect.TypeFor[ugorji.Raw](), reflect.TypeFor[kiln.Raw]())
	})
}

func TestChannelsAndComplexNumbers(t *testing.T) {
	filled := func() any {
		type channels struct {
			Points chan shape.Point
			Bytes  chan byte
			Empty  chan int
			Nil    chan int
		}
		c := &channels{make(chan shape.Point, 3), make(chan byte, 2), make(chan int), nil}
		c.Points <- shape.Point{X: 1}
		c.Points <- shape.Point{Y: 2}
		c.Bytes <- 9
		return c
	}
	eachTrial(t, []setting{{}}, func(t trial) {
		want, _ := t.theirs.encode(filled())
		if got, err := t.ours.encode(filled()); err != nil || !bytes.Equal(want, got) {
			t.Errorf("%v%s", err, difference(t.show(want), t.show(got)))
		}
		points, _ := t.theirs.encode([]shape.Point{{X: 1}, {Y: 2}})
		for _, destination := range []func() any{func() any { return new(chan shape.Point) }, func() any { return make(chan shape.Point, 2) }} {
			theirs, ours := destination(), destination()
			theirErr, ourErr := t.theirs.decode(points, theirs), t.ours.decode(points, ours)
			if want, got := dump(theirs), dump(ours); theirErr != nil || ourErr != nil || want != got {
				t.Errorf("%v, %v%s", theirErr, ourErr, difference(want, got))
			}
		}
		for _, v := range []any{hold(complex64(1.5)), hold(complex(2, 0)), hold(complex(2, 1)), &shape.Pairs{"odd"}, &[]func(){nil}} {
			t.compare(v, v)
		}
	})
}

func TestIntf2Impl(t *testing.T) {
	type mapper interface {
		Intf2Impl(intf, impl reflect.Type) error
	}
	eachTrial(t, []setting{{}, {"InterfaceReset": true}}, func(t trial) {
		t.setExt(reflect.TypeFor[shape.Octet](), 1, ugorji.SelfExt, kiln.SelfExt) // without which go-codec's method panics
		for _, l := range []library{t.theirs, t.ours} {
			if err := l.handle.(mapper).Intf2Impl(reflect.TypeFor[fmt.Stringer](), reflect.TypeFor[*time.Duration]()); err != nil {
				t.Fatal(err)
			}
		}
		v := hold[fmt.Stringer](time.Second)
		t.compare(v, v)
	})
}

func TestOtherTagKeys(t *testing.T) {
	eachTrial(t, []setting{{"Tags": []string{"json"}}, {"Tags": []string{"json", "codec"}}, {"Tags": []string{}}}, func(t trial) {
		v := &shape.PlainTags{Renamed: 1, FromJSON: "j", Unmerged: 2, Skipped: 3}
		t.compare(v, v)
	})
}

// Each value is read into each type, whether it fits or not.
func TestValuesOfOtherTypes(t *testing.T) {
	values := []any{
		nil, true, 0, 1, -1, 300, uint64(1 << 40), 2.0, 2.5, float32(-3), []int{1, 2}, []int{1, 2, 3},
		shape.Pairs{"X", "Y"}, map[string]int{"X": 1}, map[string]int{"other": 1}, map[string]any{"X": nil}, []any{nil, 4},
	}
	types := typesOf(
		false, 0, int8(0), uint(0), 0.0, float32(0), new(int), []int{}, []byte{}, []any{}, [2]int{}, [2]byte{}, shape.Point{}, shape.PlainRow{},
		map[string]int{}, map[string]*int{}, shape.Index{}, shape.Pairs{}, shape.Open{}, shape.Embedding{},
	)
	eachTrial(t, []setting{{}, {"ErrorIfNoField": true, "ErrorIfNoArrayExpand": true}}, func(t trial) {
		for _, v := range values {
			data, _ := t.theirs.encode(v)
			for _, typ := range types {
				if !t.misreads(data, typ) {
					t.compareInput(data, typ, typ)
				}
			}
		}
	})
}

// misreads reports whether go-codec takes a value for one of another kind without a look at that. Kiln refuses those.
func (t trial) misreads(data []byte, typ reflect.Type) bool {
	d := t.theirs.fromBytes(data)
	if d.Decode(reflect.New(typ).Interface()) != nil || t.ours.decode(data, reflect.New(typ).Interface()) == nil {
		return false
	}
	isBytes := (typ.Kind() == reflect.Slice || typ.Kind() == reflect.Array) && typ.Elem().Kind() == reflect.Uint8
	return d.NumBytesRead() < len(data) || isBytes || t.format == "simple" && typ.Kind() == reflect.Map ||
		t.format == "json" && typ.Kind() != reflect.Struct && typ.Kind() != reflect.Slice && bytes.ContainsAny(data[:1], "t[{")
}
