package json_test

import (
	"bytes"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/startup"
	"github.com/kiln/kiln/json"
)

// Without this, the other tests might compare the engine with itself.
func TestFixturesRunGeneratedCode(t *testing.T) {
	if err := kiln.Verify(); err != nil {
		t.Error(err)
	}
	for _, typ := range fixture.Types {
		if !engine.Default.Type(reflect.PointerTo(typ)).TargetGenerated() {
			t.Errorf("%v has no current generated code", typ)
		}
	}
	if json.For[fixture.Order](reflecting(json.Options{})).Generated() || json.For[[]fixture.Order](json.Options{}).Generated() {
		t.Error("Generated() is true for the engine")
	}
}

func checkCodec[T any](t *testing.T, o json.Options) {
	codec := json.For[T](o)
	forSeeds(t, []reflect.Type{reflect.TypeFor[T]()}, 20, func(t *testing.T, typ reflect.Type, seed uint64) {
		v := random(typ, seed).(*T)
		want, wantErr := o.Marshal(v)
		got, err := codec.Marshal(v)
		appended, _ := codec.Append([]byte("x"), v)
		var line bytes.Buffer
		lineErr := codec.Encode(&line, v)
		if !bytes.Equal(got, want) || describe(err) != describe(wantErr) || describe(lineErr) != describe(wantErr) ||
			string(appended) != "x"+string(want) || wantErr == nil && line.String() != string(want)+"\n" {
			t.Errorf("got %s (%v), %s and %s (%v), want %s (%v)", got, err, appended, &line, lineErr, want, wantErr)
		}

		input, into := newMutator(seed).input(o, typ), new(T)
		wantValue, wantErr := checkDecode(t, o, input, zeroOf(typ))
		if err := codec.Unmarshal(input, into); describe(err) != describe(wantErr) || dump(into) != wantValue {
			t.Errorf("%s: got %v, want %v; values %s", brief(input), err, wantErr, difference(dump(into), wantValue))
		}
	})
	if got, err := codec.Marshal(nil); string(got) != "null" {
		t.Errorf("Marshal(nil) = %s, %v", got, err)
	}
	expectError(t, codec.Unmarshal([]byte("null"), nil), kiln.KindUsage, "Unmarshal(nil *")
}

func TestCodecMatchesTheFunctions(t *testing.T) {
	onBothPaths(t, json.Options{NilAsEmpty: true, DisallowUnknownFields: true}, func(t *testing.T, o json.Options) {
		checkCodec[fixture.Order](t, o)
		checkCodec[fixture.Addressable](t, o)
		checkCodec[fixture.PointerJSON](t, o)
		checkCodec[*fixture.Record](t, o)
		checkCodec[any](t, o)
	})
}

func TestCodecErrors(t *testing.T) {
	codec := json.For[fixture.Order](json.Options{})
	if err := codec.Err(); err != nil {
		t.Error(err)
	}
	if err := codec.Encode(&recorder{err: errBroken}, new(fixture.Order)); err != errBroken {
		t.Errorf("got %v, want the writer's error", err)
	}
	unsupported := json.For[fixture.Unsupported](json.Options{})
	expectError(t, unsupported.Err(), kiln.KindUnsupported, "json: unsupported type")
	if got, err := unsupported.Marshal(new(fixture.Unsupported)); string(got) != `{"N":0}` {
		t.Errorf("a value without the unsupported parts: got %s, %v", got, err)
	}
}

func TestCodecWorksBeforeRegistrationAndGainsFromIt(t *testing.T) {
	want := startup.Use{Output: []byte(`{"port":80}`)}
	expectValue(t, startup.FromVariable, want)
	expectValue(t, startup.FromInit, want)
	want.Generated = true
	expectValue(t, startup.UseCodec(), want)
}

var freshDialects atomic.Int32

func TestConcurrentCalls(t *testing.T) {
	// Nothing is compiled for a new dialect, so the goroutines race for that too.
	fresh := json.Options{Dialect: kiln.Dialect{Tags: "json,fresh" + string('a'+freshDialects.Add(1)%26)}}
	codec := json.For[fixture.Order](fresh)
	var group sync.WaitGroup
	for seed := range uint64(8) {
		group.Go(func() {
			for _, typ := range fixture.Types {
				got, err := fresh.Marshal(random(typ, seed))
				want, wantErr := json.Marshal(random(typ, seed))
				if !bytes.Equal(got, want) || describe(err) != describe(wantErr) {
					t.Errorf("%v: got %v, want %v; %s", typ, err, wantErr, difference(string(got), string(want)))
				}
				checkDecode(t, json.Options{}, want, zeroOf(typ))
				if output, err := codec.Marshal(&fixture.Order{ID: int64(seed)}); !bytes.Contains(output, []byte{'0' + byte(seed)}) {
					t.Errorf("the codec gave %s, %v", output, err)
				}
			}
		})
	}
	group.Wait()
}

// reentrant calls Kiln from inside Kiln, and panics on request.
type reentrant struct{ Inner map[string][]string }

func (r reentrant) MarshalJSON() ([]byte, error) {
	if r.Inner == nil {
		panic("asked to")
	}
	return json.Marshal(r.Inner)
}

func (r *reentrant) UnmarshalJSON(data []byte) error {
	if string(data) == "0" {
		panic("asked to")
	}
	return json.Unmarshal(data, &r.Inner)
}

func TestMethodsMayCallKilnOrPanic(t *testing.T) {
	type outer = map[string][]reentrant
	if !panics(func() { json.Marshal(outer{"a": {{}}}) }) || !panics(func() { json.Unmarshal([]byte(`{"a":[0]}`), new(outer)) }) {
		t.Error("a method's panic does not reach the caller")
	}
	const input = `{"a":[{"x":["1","2"],"y":[]},{"z":["3"]}],"b":[{}]}`
	expectJSON(t, json.Options{}, unmarshal[outer](t, json.Options{}, input), input)
}

func TestOverwrittenCodecHasItsNewOptions(t *testing.T) {
	type empty struct{}
	c, input := json.For[empty](json.Options{}), []byte(`{"a":1}`)
	if err := c.Unmarshal(input, new(empty)); err != nil {
		t.Fatal(err)
	}
	// By reflection, since vet objects to the copy.
	reflect.ValueOf(c).Elem().Set(reflect.ValueOf(json.For[empty](json.Options{DisallowUnknownFields: true})).Elem())
	if c.Unmarshal(input, new(empty)) == nil {
		t.Error("the unknown field was let through")
	}
}
