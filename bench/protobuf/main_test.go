package main

import (
	"testing"

	"github.com/kiln/kiln/internal/tool/measure"
)

func TestEveryLibraryIsRight(t *testing.T) {
	for _, w := range workloads {
		if _, err := w.sample(); err != nil {
			t.Errorf("%s: %v", w.name, err)
		}
	}
}

// BenchmarkKiln is for profiles. The comparison is the program's.
func BenchmarkKiln(b *testing.B) {
	repeat := func(b *testing.B, pass measure.Contestant) {
		for b.Loop() {
			if err := pass(); err != nil {
				b.Fatal(err)
			}
		}
	}
	for _, w := range workloads {
		b.Run(w.name+"/Unmarshal", func(b *testing.B) {
			s, err := w.sample()
			if err != nil {
				b.Fatal(err)
			}
			repeat(b, s.decoders()[0])
		})
		b.Run(w.name+"/Marshal", func(b *testing.B) { repeat(b, encoders(w.messages())[0]) })
	}
}
