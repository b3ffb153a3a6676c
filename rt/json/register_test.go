package jsonrt_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/rt"
	jsonrt "github.com/kiln/kiln/rt/json"
)

type (
	Outer struct{ Inner Inner }
	Inner struct{ N int }
)

var files int

// newFile has a dialect of its own, because a registration cannot be undone.
func newFile() (*rt.File, json.Options) {
	files++
	file := &rt.File{Path: fmt.Sprintf("shop/file%d_kiln.go", files), Tags: fmt.Sprintf("json,file%d", files)}
	return file, json.Options{Dialect: kiln.Dialect{Tags: file.Tags}}
}

func nodeOf[T any]() *schema.Node {
	return schema.NewPlan(schema.JSON, schema.Dialect{}).Root(schema.Reflect(reflect.TypeFor[T]()))
}

// marked is current code for T that, unlike real code, shows when it has run.
func marked[T any](mark string) jsonrt.Code[*T] {
	return jsonrt.Code[*T]{
		Fingerprint: schema.Fingerprint(nodeOf[T](), nil),
		Encode:      func(e *jsonrt.Encoder, i int, k *jsonrt.Key, _ *T) int { return e.String(i, k, mark) },
	}
}

func expect(t *testing.T, o json.Options, v any, want string) {
	t.Helper()
	if got, err := o.Marshal(v); string(got) != want {
		t.Errorf("%T: got %s (%v), want %s", v, got, err, want)
	}
}

func TestLateRegistrationReplacesCompiledTypes(t *testing.T) {
	file, o := newFile()
	codec := json.For[Inner](o)
	expect(t, o, &Outer{}, `{"Inner":{"N":0}}`)
	if codec.Generated() {
		t.Error("Generated() is true before registration")
	}

	jsonrt.Register(file, marked[Inner]("late"))
	expect(t, o, &Outer{}, `{"Inner":"late"}`)
	expect(t, o, []any{Inner{}, map[int]*Inner{1: {}}}, `["late",{"1":"late"}]`)
	if got, err := codec.Marshal(new(Inner)); string(got) != `"late"` || !codec.Generated() {
		t.Errorf("the codec gives %s (%v), and Generated() = %t", got, err, codec.Generated())
	}
	expect(t, json.Options{}, &Outer{}, `{"Inner":{"N":0}}`)
}

func TestTwoRegistrationsOfOneTypeAreMerged(t *testing.T) {
	file, o := newFile()
	reading, stale := marked[Inner](""), marked[Inner]("stale")
	reading.Encode, reading.Decode = nil, func(d *jsonrt.Decoder, i int, v *Inner) int { return d.Int(i, &v.N) }
	stale.Fingerprint++
	for _, code := range []jsonrt.Code[*Inner]{marked[Inner]("current"), marked[Inner]("current"), reading, stale} {
		jsonrt.Register(file, code)
	}
	var v Inner
	if err := o.Unmarshal([]byte("7"), &v); err != nil || v.N != 7 {
		t.Errorf("got %+v, %v", v, err)
	}
	expect(t, o, &v, `"current"`)
}

func TestStaleCodeIsNotRunAndVerifySaysWhy(t *testing.T) {
	current := nodeOf[Outer]()
	type Inner struct{ N, Removed int }
	type earlier struct{ Inner Inner }

	file, o := newFile()
	file.Outlines = []uint32{schema.Outline(current, nil), schema.Outline(nodeOf[Inner](), nil)}
	code := marked[Outer]("stale")
	code.Fingerprint = schema.Fingerprint(nodeOf[earlier](), nil)
	jsonrt.Register(file, code)

	expect(t, o, &Outer{}, `{"Inner":{"N":0}}`)
	if json.For[Outer](o).Generated() {
		t.Error("Generated() is true")
	}
	want := file.Path + ": the json code for jsonrt_test.Outer is stale: the fields, tags or marshal methods of jsonrt_test.Inner have changed"
	if err := kiln.Verify(); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}
