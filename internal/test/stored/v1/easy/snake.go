package easy

//lint:file-ignore SA5008 The options are easyjson's.

//go:generate go tool kiln easyjson -all -snake_case -omit_empty -byte -no_std_marshalers snake.go

type Snake struct {
	URLs  []byte
	Empty int
	Kept  int `json:",!omitempty"`
}
