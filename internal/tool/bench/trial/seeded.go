package trial

import (
	"fmt"
	"reflect"

	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/bench/sample"
	"github.com/kiln/kiln/internal/tool/randval"
	"github.com/kiln/kiln/json"
)

const seededValues = 32

// makeSamples writes seeded values as JSON, so that they hold just what a sample could.
func (t *trial) makeSamples() ([]sample.Sample, error) {
	t.report.Samples.Seed = new(t.Seed)
	filler := randval.New(t.Seed)
	filler.Typical, filler.Dynamic = true, variantsIn(t.typ)
	filler.Valid = func(pointer any) bool {
		_, err := readableJSON(pointer)
		return err == nil
	}
	samples := make([]sample.Sample, seededValues)
	for i := range samples {
		pointer := t.fresh()
		filler.Fill(pointer)
		text, err := readableJSON(pointer)
		if err != nil {
			return nil, fmt.Errorf("cannot make values of %s (%w); give real ones with -data", t.Type, err)
		}
		samples[i].JSON = text
	}
	return samples, nil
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
					variants, queue = append(variants, union.Types[name]), append(queue, union.Types[name])
				}
			}
		}
	}
	return variants
}
