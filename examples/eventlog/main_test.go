package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kiln/kiln/cbor"
)

func TestOldAndTornEvents(t *testing.T) {
	old, err := cbor.Marshal(map[string]any{"cents": 100, "memo": "gift"})
	if err != nil {
		t.Fatal(err)
	}
	for cut := 1; cut < len(old); cut++ {
		path := filepath.Join(t.TempDir(), "account.log")
		if err := os.WriteFile(path, append(bytes.Clone(old), old[:cut]...), 0o600); err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		for _, event := range []Event{{-30, "tea"}, {5, "found"}} {
			out.Reset()
			if err := record(&out, path, event); err != nil {
				t.Fatal(err)
			}
		}
		if want := "+100 gift: 100\n-30 tea: 70\n+5 found: 75\n"; out.String() != want {
			t.Errorf("cut at %d: got\n%s", cut, &out)
		}
		if aside, _ := os.ReadFile(path + ".torn"); !bytes.Equal(aside, old[:cut]) {
			t.Errorf("cut at %d: %x was kept aside", cut, aside)
		}
	}
}
