package test_test

import (
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/features"
)

// A method that meets a mismatch has the rest of its value skipped. That would be quadratic if each of the methods around
// it scanned all below it again. To see that none does, the innermost value is malformed while they return.
func TestNestedMethodsAreSkippedOnce(t *testing.T) {
	const depth = 20
	padding := `"` + strings.Repeat("p", 200) + `"`
	inAllFormats(t, func(t *testing.T, f format) {
		data := f.input(t, strings.Repeat("[", depth)+"true,"+padding+strings.Repeat("]", depth))
		at, level := strings.Index(string(data), string(f.input(t, padding))), 0
		sound, malformed := data[at], map[string]byte{"json": '?', "msgpack": 0xc1, "cbor": 0x1c, "binc": 0xd0, "simple": 0x07}[f.name]
		var read func(*kiln.Reader) error
		read = func(r *kiln.Reader) error {
			r.BeginArray()
			level++
			if level == depth {
				r.Int()
				return nil
			}
			isOutermost := level == 1
			r.Value(&features.Script{Read: read})
			data[at] = malformed
			if isOutermost {
				data[at] = sound
			}
			return nil
		}
		expectError(t, f.options().Unmarshal(data, &features.Script{Read: read}), kiln.KindTypeMismatch, strings.Repeat("[0]", depth), "")
	})
}

// Until a variant has been written, the place of its discriminator holds no value.
func TestErrorWithinNestedVariantsHasItsPath(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		type stranger struct{ features.Shape }
		v := features.Drawing{Main: &features.Group{Shapes: []features.Shape{features.Dot{}, &features.Group{Shapes: []features.Shape{stranger{}}}}}}
		f.refusesToWrite(t, v, kiln.KindUnsupported, "main.shapes[1].shapes[0]", "")
	})
}
