package wire

import (
	"reflect"

	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/model/schema"
)

// A finding is what a type's methods write for a sample value, which no plan can know.
type finding struct {
	// kind is the broad kind of the output, or Null if there is none. It is that of the type's JSON where that was its former form.
	kind format.Kind
	// isMapOfFields says that a struct's method writes the fields as Kiln does.
	isMapOfFields bool
	// isArrayOfFields says that it writes an array which could be taken for them.
	isArrayOfFields bool
}

func (d *Decoder) sampled(f *forms) finding {
	found, ok := f.Sampled.Load().(finding)
	if !ok {
		found = sampleMethods(f, d.format, OwnDecodeOptions{Engine: d.options.Engine}) // since later calls may have other options
		f.Sampled.Store(found)
	}
	return found
}

func sampleMethods(f *forms, in *format.Format, options OwnDecodeOptions) (found finding) {
	t, method := schema.ReflectType(f.Usual.Type), f.Usual.Encode
	if f.Former.Encode == schema.MarshalJSON {
		method = schema.MarshalJSON
	}
	found.kind = format.Null
	if method == schema.NoMethod {
		return found
	}
	for _, sample := range []reflect.Value{filled(f.Flattened), reflect.New(t).Elem()} {
		var encoded []byte
		err := trying(func() (err error) {
			encoded, err = marshalValue(f, in, method, sample.Addr().Interface(), limit.PackedDepth, false)
			return err
		})
		if err != nil || in.Skip(encoded, 0, limit.PackedDepth, nil) != len(encoded) {
			continue
		}
		h, _ := in.Head(encoded, 0)
		found.kind = broadKind(h.Kind)
		if f.Former.Encode != schema.NoMethod || h.Value == 0 && !h.Open {
			break
		}
		read := reflect.New(t).Elem()
		fits := trial(in, options, encoded, func(d *Decoder) int {
			d.restoring = append(d.restoring, f) // or the fields of a recursive type would ask for this sample
			defer func() { d.restoring = d.restoring[:0] }()
			if !d.resembles(0, f.Flattened) {
				return 0
			}
			return (*f.DecodeFlattened)(d, 0, read)
		})
		found.isMapOfFields = fits && h.Kind == format.Map && sameMembers(f.Flattened, read, sample)
		found.isArrayOfFields = fits && h.Kind == format.Array
		break
	}
	return found
}

// filled returns a value whose simplest fields are not zero, so that a method shows what it makes of them.
func filled(n *schema.Node) reflect.Value {
	v := reflect.New(schema.ReflectType(n.Type)).Elem()
	for _, f := range n.Fields {
		if len(f.Path) > 1 || !isByParts(f.Node) {
			continue
		}
		switch field := v.Field(f.Declared().Index); {
		case field.CanInt():
			field.SetInt(1)
		case field.CanUint():
			field.SetUint(1)
		case field.CanFloat():
			field.SetFloat(1.5)
		case field.Kind() == reflect.String:
			field.SetString("a")
		}
	}
	return v
}
