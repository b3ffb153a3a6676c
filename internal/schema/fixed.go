package schema

// Fixed is the format of fixed binary layouts.
var Fixed = &Format{Name: "fixed"}

// fixedTag is what the kiln tag says about a fixed layout.
type fixedTag struct {
	length, order string
	varint        bool
}

func (t *fixedTag) setLength(value string) error {
	t.length = value
	return nil
}

func (t *fixedTag) setOrder(value string) error {
	t.order = value
	return nil
}
