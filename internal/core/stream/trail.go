package stream

import (
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/place"
)

// A Trail says which part of a stream is being read or written.
type Trail struct {
	// Record counts from 1. It is 0 outside any record.
	Record int64
	// Steps lead from the top of a document to the value at hand.
	Steps []place.Step
}

// Mark completes an error whose path starts at the value at hand.
func (t *Trail) Mark(err *kiln.Error) {
	if err.Kind == kiln.KindUsage {
		return
	}
	err.Record = t.Record
	if path := place.Path(t.Steps); path == "" || err.Path == "" || strings.HasPrefix(err.Path, "[") {
		err.Path = path + err.Path
	} else {
		err.Path = path + "." + err.Path
	}
}
