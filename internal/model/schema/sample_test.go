package schema_test

// The fingerprint tests also read this file with go/types, so it imports nothing.

type Sample struct {
	_ struct{} `kiln:",naming=snake"`
	*Base
	sealed    `json:"sealed"`
	UserID    int64   `json:"id,string"`
	Ratio     float32 `json:",omitempty"`
	Stamp     Stamp   `json:",omitzero"`
	Bytes     []byte
	Digest    [4]rune
	ByStamp   map[Stamp]*Sample
	Generic   Box[Box[uint]]
	Anything  any
	Anonymous struct{ Done chan bool }
}

type Base struct{ Name string }

type sealed struct{ N int }

type Box[T any] struct{ V []T }

type Stamp int

func (Stamp) MarshalText() ([]byte, error)  { return nil, nil }
func (*Stamp) UnmarshalText([]byte) error   { return nil }
func (*Stamp) MarshalJSON() ([]byte, error) { return nil, nil }
func (*Stamp) IsZero() bool                 { return false }
