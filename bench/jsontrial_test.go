package main

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unsafe"

	"github.com/kiln/kiln/bench/workload"
)

func TestWrongResultsAreRefused(t *testing.T) {
	writes := func(text string) func(any) ([]byte, error) {
		return func(any) ([]byte, error) { return []byte(text), nil }
	}
	// decodesThen decodes rightly, and then tampers.
	decodesThen := func(tamper func([]byte, *workload.ColorGroup)) func([]byte, any) error {
		return func(data []byte, v any) error {
			err := json.Unmarshal(data, v)
			tamper(data, v.(*workload.ColorGroup))
			return err
		}
	}
	const reordered = `{"Name":"Reds","ID":1,"Colors":["Crimson","Red","Ruby","Maroon"]}`

	for _, c := range []struct {
		contestant
		direction direction
		want      string // in the error; empty for none
	}{
		{contestant{name: "other bytes", marshal: writes(reordered)}, encode, "at byte 2"},
		{contestant{name: "own bytes", marshal: writes(reordered), ownBytes: true}, encode, ""},
		{contestant{name: "lost member", marshal: writes(`{"ID":1}`), ownBytes: true}, encode, "another value"},
		{contestant{name: "cut off", marshal: writes(`{"ID":1`), ownBytes: true}, encode, "does not read back"},
		{contestant{name: "other value", unmarshal: decodesThen(func(_ []byte, g *workload.ColorGroup) { g.ID++ })}, decode, "differs"},
		{contestant{name: "scribbles", unmarshal: decodesThen(func(data []byte, _ *workload.ColorGroup) { data[0]++ })}, decode, "changes its input"},
		{contestant{name: "borrows", unmarshal: decodesThen(func(data []byte, g *workload.ColorGroup) {
			g.Name = unsafe.String(&data[bytes.Index(data, []byte(g.Name))], len(g.Name))
		})}, decode, "differs"},
	} {
		s, err := loadSample(workload.All[0], []contestant{c.contestant})
		if err != nil {
			t.Fatal(err)
		}
		_, err = prepareJSON(c.contestant, c.direction, s)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got error %v, want %q", c.name, err, c.want)
		}
	}
}
