package shapes

import (
	"github.com/mailru/easyjson"

	"trial/shapes/hand"
)

//go:generate easyjson -all -disallow_unknown_fields -disable_members_unescape -byte -no_std_marshalers strict.go

type Strict struct {
	Text    []byte
	Plain   hand.Plain
	Loose   Point
	Wrapped []Wrapped
}

// Wrapped has standard methods that call the generated ones, which alone count within generated code.
type Wrapped struct{ N int8 }

func (w Wrapped) MarshalJSON() ([]byte, error) { return easyjson.Marshal(Wrapped{w.N / 2}) }

func (w *Wrapped) UnmarshalJSON(data []byte) error {
	defer func() { w.N++ }()
	return easyjson.Unmarshal(data, w)
}
