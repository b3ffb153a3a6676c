package main

import (
	"bytes"
	"strings"
	"testing"
	"unsafe"

	"github.com/kiln/kiln/bench/workload"
)

func TestWrongRoundTripsAreRefused(t *testing.T) {
	for _, c := range []struct {
		name   string
		tamper func([]byte, *workload.ColorGroup)
		want   string
	}{
		{"other number", func(_ []byte, g *workload.ColorGroup) { g.ID++ }, "another value"},
		{"lost element", func(_ []byte, g *workload.ColorGroup) { g.Colors = g.Colors[:3] }, "another value"},
		{"scribbles", func(data []byte, _ *workload.ColorGroup) { data[0]++ }, "changes its input"},
		{"borrows", func(data []byte, g *workload.ColorGroup) {
			g.Name = unsafe.String(&data[bytes.Index(data, []byte(g.Name))], len(g.Name))
		}, "another value"},
	} {
		faulty := tinylibMsgp
		faulty.unmarshal = func(data []byte, v any) error {
			err := tinylibMsgp.unmarshal(data, v)
			c.tamper(data, v.(*workload.ColorGroup))
			return err
		}
		s, err := loadSample(workload.All[0], []contestant{faulty})
		if err != nil {
			t.Fatal(err)
		}
		for _, d := range binarySuite.directions {
			if _, err := prepareBinary(faulty, d, s); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s, %s: got error %v, want %q", c.name, d, err, c.want)
			}
		}
	}
}
