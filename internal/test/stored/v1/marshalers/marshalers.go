// Package marshalers has a type with the methods of -std-marshalers.
package marshalers

import (
	"github.com/kiln/kiln/internal/test/stored"
	"github.com/kiln/kiln/json"
)

//go:generate go tool kiln gen -std-marshalers

//kiln:generate
type Record struct {
	Names []string `json:",omitempty"`
}

func init() {
	stored.Methods("std_marshalers", stored.JSON("shadowed", &Record{Names: []string{"<a>"}}, json.Options{}))
}
