package selfer

//go:generate go tool kiln codecgen -ta=true -oe=false -o tuple.generated.go tuple.go

type Tuple struct{ A, B int }
