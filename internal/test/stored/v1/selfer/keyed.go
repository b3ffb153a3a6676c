package selfer

//go:generate go tool kiln codecgen -ta=false -oe=true -st db -o keyed.generated.go keyed.go

type Keyed struct {
	A int `db:"a"`
	B int
}
