// Package optional holds the insides of kiln.Opt, where Kiln's other packages can reach them.
package optional

// A State says what an Opt holds.
type State uint8

const (
	Absent State = iota
	Null
	Present
)

// A Box is the underlying type of kiln.Opt. Package schema expects the value first.
type Box[T any] struct {
	value T
	state State
}

// Parts returns the addresses of a box's fields.
func Parts[T any](b *Box[T]) (value *T, state *State) { return &b.value, &b.state }

// Open is Parts for a pointer to any instance of kiln.Opt. Package kiln sets it.
var Open func(pointer any) (value any, state *State)
