package shapes

import "trial/shapes/hand"

//go:generate easyjson -all -lower_camel_case -omit_zero -output_filename camel_json.go camel.go

type Camel struct {
	HTTPServerID, UserID2, V2Name, URLs, A, AB, ABc, X_ID, ID2Go int8

	Kept  int `json:",!omitzero"`
	List  []int
	Plain *hand.Plain
	Snake *Snake
}
