package kilnhttp

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/model/optional"
)

// A walker checks the parts of a value that a binary format writes or reads.
type walker struct {
	guard
	// wanted are the traits of the types that are worth entering.
	wanted traits
	check  func(*walker, reflect.Value, *survey) error

	// known stands in front of the surveys that all requests share, which are slower to look up.
	known map[reflect.Type]*survey
	depth int
	// steps lead to the part that check has refused, innermost first.
	steps []place.Step
}

var errCycle = errors.New("the value has a cycle")

func (w *walker) surveyOf(t reflect.Type) *survey {
	s := w.known[t]
	if s == nil {
		if w.known == nil {
			w.known = map[reflect.Type]*survey{}
		}
		s = w.survey(t)
		w.known[t] = s
	}
	return s
}

// walk returns the first error of check.
func (w *walker) walk(v reflect.Value) error {
	if !v.IsValid() {
		return nil
	}
	s := w.surveyOf(v.Type())
	if s.traits&w.wanted == 0 {
		return nil
	}
	if err := w.check(w, v, s); err != nil || s.sealed {
		return err
	}
	if w.depth == limit.MaxDepth {
		return errCycle
	}
	w.depth++
	err := w.walkParts(v, s)
	w.depth--
	return err
}

func (w *walker) walkParts(v reflect.Value, s *survey) error {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return w.walk(v.Elem())
	case reflect.Struct:
		return w.walkFields(v, s)
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			if err := w.walk(v.Index(i)); err != nil {
				return w.within(place.Step{Index: i}, err)
			}
		}
	case reflect.Map:
		for entry := v.MapRange(); entry.Next(); {
			if err := w.walk(entry.Key()); err != nil {
				return err
			}
			if err := w.walk(entry.Value()); err != nil {
				return w.within(place.Step{Key: keyText(entry.Key()), IsKey: true}, err)
			}
		}
	}
	return nil
}

func (w *walker) walkFields(v reflect.Value, s *survey) error {
	if s.isOpt && v.CanInterface() {
		return w.walk(optional.Value(v))
	}
	if s.isOpt { // within an unexported field, where reflection can only look
		return w.walk(v.Field(0))
	}
	for _, f := range s.fields {
		field, _ := v.FieldByIndexErr(f.path) // which is invalid behind a nil embedded pointer
		if err := w.walk(field); err != nil {
			return w.within(place.Step{Key: f.key, IsKey: true}, err)
		}
	}
	return nil
}

func (w *walker) within(step place.Step, err error) error {
	w.steps = append(w.steps, step)
	return err
}

func keyText(key reflect.Value) string {
	if key.Kind() == reflect.String {
		return key.String()
	}
	return fmt.Sprint(key)
}
