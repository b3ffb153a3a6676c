package kiln

import "reflect"

// MarshalYAML serves yaml.v2 and its successors, and goccy/go-yaml. An absent Opt
// is written as null, unless the field's yaml tag has omitempty.
func (o Opt[T]) MarshalYAML() (any, error) {
	value, ok := o.Get()
	if !ok {
		return nil, nil
	}
	// yaml.v2 looks for no methods on the result itself, only on what that points to.
	return new(&value), nil
}

// UnmarshalYAML serves the same libraries. They do not call it for a plain null, which therefore
// leaves a new Opt absent, and yaml.v3 drops such an element from a slice of Opts, as it does
// from one of numbers. sigs.k8s.io/yaml goes through the JSON methods, and keeps null.
func (o *Opt[T]) UnmarshalYAML(unmarshal func(any) error) error {
	value, _ := o.Get()
	err := unmarshal(&value)
	if isYAMLNull(&value, unmarshal) {
		*o = Null[T]()
		return nil
	}
	if err == nil {
		*o = Some(value)
	}
	return err
}

// isYAMLNull tells a zero from the rarer spellings of null, such as NULL in yaml.v2, for which the method is called.
func isYAMLNull(decoded any, unmarshal func(any) error) bool {
	var untyped any
	return reflect.ValueOf(decoded).Elem().IsZero() && unmarshal(&untyped) == nil && untyped == nil
}
