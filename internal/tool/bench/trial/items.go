package trial

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/bench/sample"
	"github.com/kiln/kiln/internal/tool/randval"
	"github.com/kiln/kiln/json"
)

// The rotation is bounded, so that the slowest contestant gets through it many times.
const (
	maxItems = 1000
	maxBytes = 2 << 20
)

// An item is a sample, and the value that it holds.
type item struct {
	sample.Sample
	pointer any
}

// loadItems checks every sample against the type, and picks those to be timed.
func (t *trial) loadItems() error {
	prepare := t.fitSamples
	if len(t.Samples) == 0 {
		prepare = t.makeSamples
	}
	samples, err := prepare()
	if err != nil {
		return err
	}
	for _, s := range spreadOver(samples) {
		pointer, err := t.decode(s)
		if err != nil {
			return err
		}
		t.items = append(t.items, item{s, pointer})
	}
	t.report.Samples.Found, t.report.Samples.Used = len(samples), len(t.items)
	return nil
}

// fitSamples chooses one meaning for all the samples. For a generated message that is protojson, if they are all in it.
func (t *trial) fitSamples() ([]sample.Sample, error) {
	t.report.Samples.Source = t.Source
	if IsMessage(t.typ) {
		t.inProtoJSON = true
		fitting, err := t.fittingSamples()
		if err == nil {
			return fitting, nil
		}
		t.inProtoJSON = false
		t.warn("the samples are read as plain JSON, since protojson refuses them: %v", err)
	}
	return t.fittingSamples()
}

// fittingSamples takes an array of values of the type as so many samples.
func (t *trial) fittingSamples() ([]sample.Sample, error) {
	var (
		fitting []sample.Sample
		filled  bool
	)
	add := func(s sample.Sample) error {
		pointer, err := t.decode(s)
		if err == nil {
			fitting = append(fitting, s)
			filled = filled || !reflect.ValueOf(pointer).Elem().IsZero()
		}
		return err
	}
	isList := t.typ.Kind() == reflect.Slice || t.typ.Kind() == reflect.Array
	for _, s := range t.Samples {
		err := add(s)
		if err != nil && s.IsArray() && !isList {
			err = nil
			for element := range s.Elements() {
				if err = add(element); err != nil {
					break
				}
			}
		}
		if err != nil {
			return nil, err
		}
	}
	if !t.inProtoJSON { // which refuses such members
		t.warnOfUnheld(fitting)
	}
	if !filled {
		return nil, fmt.Errorf("%s fills no part of %s, so there is nothing to measure", t.Source, t.Type)
	}
	return fitting, nil
}

// decode uses Kiln, which reads what encoding/json reads, and knows the kiln tags and unions too.
func (t *trial) decode(s sample.Sample) (pointer any, err error) {
	pointer = t.fresh()
	if t.inProtoJSON {
		if err := readProtoJSON(s.JSON, pointer); err != nil {
			return nil, fmt.Errorf("%s: the sample does not fit %s: %w", s.Where(0), t.Type, err)
		}
		return pointer, nil
	}
	if err = guarded(func() error { return json.Unmarshal(s.JSON, pointer) }); err == nil {
		return pointer, nil
	}
	where, err := t.locate(err, s)
	return nil, fmt.Errorf("%s: the sample does not fit %s: %w", where, t.Type, err)
}

// locate finds the place of a decoding error in the sample's file. One from
// a type's own method has none, so the value that the method refuses is sought.
func (t *trial) locate(err error, s sample.Sample) (where string, _ error) {
	walker{
		unheld: func(string, sample.Sample) {},
		readsItself: func(typ reflect.Type, value sample.Sample, path string) {
			refusal := guarded(func() error { return json.Unmarshal(value.JSON, reflect.New(typ).Interface()) })
			if refusal != nil && where == "" {
				where, err = value.Where(0), &kiln.Error{Path: path, Err: refusal}
			}
		},
	}.walk(jsonPlans.Root(t.typ), s, "")
	if own, ok := errors.AsType[*kiln.Error](err); ok && where == "" {
		return s.Where(int(own.Offset)), &kiln.Error{Kind: own.Kind, Path: own.Path, Err: own.Err}
	}
	return cmp.Or(where, s.Where(0)), err
}

// spreadOver returns one sample from each of some equal stretches of the list: as many as the
// bounds allow, and at least one. Even steps would miss whole kinds of sample where those take turns.
func spreadOver(samples []sample.Sample) []sample.Sample {
	size := 0
	for _, s := range samples {
		size += len(s.JSON)
	}
	count := min(len(samples), maxItems, max(1, int(int64(len(samples))*maxBytes/int64(size))))
	if count == len(samples) {
		return samples
	}
	chosen := make([]sample.Sample, count)
	random := rand.New(rand.NewPCG(1, 1))
	start := func(stretch int) int64 { return int64(stretch) * int64(len(samples)) / int64(count) }
	for i := range chosen {
		chosen[i] = samples[start(i)+random.Int64N(start(i+1)-start(i))]
		chosen[i].JSON = slices.Clone(chosen[i].JSON) // lets go of the rest of its file
	}
	return chosen
}

const seededValues = 32

// makeSamples writes seeded values as JSON, so that they hold just what a sample could.
func (t *trial) makeSamples() ([]sample.Sample, error) {
	t.report.Samples.Seed = new(t.Seed)
	makeJSON := t.valueMaker()
	if IsMessage(t.typ) {
		t.inProtoJSON, makeJSON = true, newMessageMaker(t.Seed).makeJSON
	}
	samples := make([]sample.Sample, seededValues)
	for i := range samples {
		text, err := makeJSON(t.fresh())
		if err != nil {
			return nil, fmt.Errorf("cannot make values of %s (%w); give real ones with -data", t.Type, err)
		}
		samples[i].JSON = text
	}
	return samples, nil
}

// valueMaker returns a function that fills the value that pointer points to, and returns its JSON.
func (t *trial) valueMaker() func(pointer any) ([]byte, error) {
	filler := randval.New(t.Seed)
	filler.Typical, filler.Dynamic = true, variantsIn(t.typ)
	filler.Valid = func(pointer any) bool {
		_, err := readableJSON(pointer)
		return err == nil
	}
	numbered := fitsProtobuf(t.typ)
	return func(pointer any) ([]byte, error) {
		filler.Fill(pointer)
		if numbered {
			trimForProtobuf(pointer)
		}
		return readableJSON(pointer)
	}
}

// readableJSON returns the JSON of a value, provided that its type takes that back.
func readableJSON(pointer any) (text []byte, err error) {
	err = guarded(func() error {
		if text, err = json.Marshal(pointer); err != nil {
			return err
		}
		return json.Unmarshal(text, reflect.New(reflect.TypeOf(pointer).Elem()).Interface())
	})
	return text, err
}

// variantsIn lists the variants of the unions that a type reaches.
func variantsIn(t reflect.Type) (variants []reflect.Type) {
	seen := map[*registry.Union]bool{nil: true}
	for queue := []reflect.Type{t}; len(queue) > 0; queue = queue[1:] {
		for n := range jsonPlans.Root(queue[0]).Reachable() {
			if union := registry.UnionOf(schema.ReflectType(n.Type)); !seen[union] {
				seen[union] = true
				for _, name := range union.Names {
					variants = append(variants, union.Types[name])
					queue = append(queue, union.Types[name])
				}
			}
		}
	}
	return variants
}
