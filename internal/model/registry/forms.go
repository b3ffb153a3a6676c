package registry

import (
	"reflect"

	"github.com/kiln/kiln/internal/model/schema"
)

// Forms is [schema.Plan.Forms].
func (v View) Forms(t reflect.Type) *schema.Forms {
	mu.Lock()
	defer mu.Unlock()
	return planOf(v.key).Forms(schema.Reflect(t))
}
