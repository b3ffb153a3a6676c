package cbor_test

import (
	"errors"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/cbor"
)

func TestDaysAreNotReadAsSeconds(t *testing.T) {
	days := []byte{0xd8, 100, 0x19, 0x4e, 0x20} // tag 100 of RFC 8943, on 20,000
	var got time.Time
	err := cbor.Unmarshal(days, &got)
	if detail, ok := errors.AsType[*kiln.Error](err); !ok || detail.Kind != kiln.KindTypeMismatch || !got.IsZero() {
		t.Errorf("got %v, %v; want a type mismatch", got, err)
	}
}
