package simple_test

import (
	"bytes"
	"testing"

	"github.com/kiln/kiln/internal/test/fixture/packed"
	"github.com/kiln/kiln/simple"
)

// This runs before any test, as a user's variable would.
var rows = simple.For[packed.Row](simple.Options{})

func TestCodecEqualsTheFunctions(t *testing.T) {
	row := packed.Row{ID: 1, Name: "a"}
	want, _ := simple.Append([]byte("kept"), row)
	if got, err := rows.Append([]byte("kept"), &row); err != nil || !bytes.Equal(got, want) {
		t.Errorf("Append = %x, %v; want %x", got, err, want)
	}
	var back packed.Row
	if data, err := rows.Marshal(&row); err != nil || rows.Unmarshal(data, &back) != nil || back != row {
		t.Errorf("Marshal = %x, %v, which reads as %v", data, err, back)
	}
	if !rows.Generated() || rows.Err() != nil {
		t.Errorf("Generated() = %v, Err() = %v", rows.Generated(), rows.Err())
	}
	if simple.For[packed.HoldsOpaque](simple.Options{}).Err() == nil {
		t.Error("Err does not report an opaque type")
	}
}
