package schema_test

import (
	"encoding"
	"reflect"
	"slices"
	"testing"

	"github.com/kiln/kiln/internal/model/schema"
)

type (
	left           struct{}
	right          struct{}
	generic[T any] struct{}
	//lint:ignore U1000 The field is there for its method, which the outer one hides.
	overriding struct{ left }
	deep       struct{ *right }
)

func (left) MarshalText() ([]byte, error)       { return nil, nil }
func (*right) MarshalText() ([]byte, error)     { return nil, nil }
func (generic[T]) MarshalText() ([]byte, error) { return nil, nil }
func (overriding) MarshalText() ([]byte, error) { return nil, nil }

func TestPromotionFollowsSelectors(t *testing.T) {
	for _, c := range []struct {
		value any
		want  []string
	}{
		{left{}, nil},
		{overriding{}, nil},
		{struct{ overriding }{}, []string{"overriding"}},
		{struct{ deep }{}, []string{"deep", "right"}},
		{struct{ generic[int] }{}, []string{"generic"}},
		{struct{ encoding.TextMarshaler }{}, []string{"TextMarshaler"}},
		{struct {
			deep
			left
		}{}, []string{"left"}},
		{struct {
			left
			right
		}{}, nil},
	} {
		var got []string
		for _, step := range schema.PromotionPath(schema.Reflect(reflect.TypeOf(c.value)), schema.MarshalText) {
			got = append(got, step.Name)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%T: got %q, want %q", c.value, got, c.want)
		}
	}
}
