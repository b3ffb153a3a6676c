package wire

import (
	"fmt"
	"reflect"

	core "github.com/kiln/kiln/internal/core/engine"
)

// checkPromotedKiln looks at a value whose MarshalKiln may be that of a field which it embeds. It reports
// whether that field is there, and fails if another member has a value, since the method would leave it out.
// The standard library's methods get no such check, because encoding/json makes none.
func (e *Encoder) checkPromotedKiln(receiver any) (isThere bool, err error) {
	g, ok := e.engine.(*core.Engine[Encoder, Key, Decoder])
	if !ok {
		return true, nil
	}
	n := g.TypeOf(receiver).Node
	if n.KilnPromotion == nil {
		return true, nil
	}
	v := reflect.Indirect(reflect.ValueOf(receiver))
	for _, step := range n.KilnPromotion {
		for _, index := range step.Hidden {
			if !v.Field(index).IsZero() {
				return false, fmt.Errorf("it is that of the embedded %v, and would lose the field %s; give the embedded field a name",
					step.Type, step.Owner.Field(index).Name)
			}
		}
		v = v.Field(step.Index)
		if kind := v.Kind(); kind == reflect.Pointer || kind == reflect.Interface {
			v = v.Elem()
		}
		if !v.IsValid() {
			return false, nil
		}
	}
	return true, nil
}
