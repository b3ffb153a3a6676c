package main

import "testing"

func TestEveryLibraryIsRight(t *testing.T) {
	all, err := workloads()
	if err != nil {
		t.Fatal(err)
	}
	for _, w := range all {
		if _, _, _, err := w.contestants(); err != nil {
			t.Errorf("%s: %v", w.name, err)
		}
	}
}

// BenchmarkKiln is for profiles. The comparison is the program's.
func BenchmarkKiln(b *testing.B) {
	all, err := workloads()
	if err != nil {
		b.Fatal(err)
	}
	for _, w := range all {
		decoders, encoders, size, err := w.contestants()
		if err != nil {
			b.Fatal(err)
		}
		for call, pass := range map[string]func() error{"Unmarshal": decoders[0], "Marshal": encoders[0]} {
			b.Run(w.name+"/"+call, func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					if err := pass(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
