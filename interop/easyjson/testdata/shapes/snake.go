package shapes

import (
	"trial/shapes/hand"
	"trial/shapes/other"
)

//go:generate easyjson -snake_case -omit_empty snake.go

//easyjson:json
type (
	Snake struct {
		HTTPServerID, UserID2, V2Name, URLs, A, AB, ABc, Snake_Case, X_ID, A1B2, ÉtéÀ int8

		Kept   int `json:",!omitempty"`
		Named  int `json:"NAMED"`
		Map    map[string]int
		Plain  hand.Plain
		Own    Point
		Remote []other.Remote
		Any    any
	}
	Snakes []Snake
)
