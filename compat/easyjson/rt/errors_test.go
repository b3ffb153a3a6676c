package easyjsonrt

import (
	"errors"
	"testing"

	"github.com/kiln/kiln/compat/easyjson/jlexer"
)

type (
	ping *pong
	pong *ping
)

func TestAMismatchAtPointersThatLeadToEachOtherEnds(t *testing.T) {
	err := UnmarshalJSON([]byte(`{"P":1}`), new(struct{ P ping }))
	if found, ok := errors.AsType[*jlexer.LexerError](err); !ok || found.Offset != len(`{"P":`) {
		t.Errorf("got %v", err)
	}
}
