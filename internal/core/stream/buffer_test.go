package stream

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/kiln/kiln/internal/core/place"
)

func TestStorageFollowsTheValueAndNotTheStream(t *testing.T) {
	const large, lines = 1 << 20, 500_000
	b := NewTextBuffer(strings.NewReader(strings.Repeat("a", large) + strings.Repeat("a line.\n", lines)))
	for len(b.Unread()) < large {
		if err := b.Fill(); err != nil {
			t.Fatal(err)
		}
	}
	if b.storage.size() > 2*large {
		t.Errorf("%d bytes of storage for a value of %d", b.storage.size(), large)
	}
	for b.Consume(len(b.Unread())); b.Fill() == nil; {
		b.Consume(len(b.Unread()))
	}
	if b.storage.size() > usualSize {
		t.Errorf("%d bytes of storage are kept", b.storage.size())
	}
	if got, want := b.Position(), (place.Position{Offset: large + 8*lines, Lines: lines}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAnErrorThatComesWithDataWaitsItsTurn(t *testing.T) {
	b := NewBuffer(iotest.DataErrReader(strings.NewReader("abc")))
	if first, second := b.Fill(), b.Fill(); first != nil || second != io.EOF || string(b.Unread()) != "abc" {
		t.Errorf("got %q with %v, and then %v", b.Unread(), first, second)
	}
}
