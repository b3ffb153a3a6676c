package main

import "testing"

func TestContestantsAgree(t *testing.T) {
	if err := newState().check(); err != nil {
		t.Error(err)
	}
}

func BenchmarkHeader(b *testing.B) {
	s := newState()
	for _, e := range append(s.writers(), s.readers()...) {
		b.Run(e.name, func(b *testing.B) {
			for b.Loop() {
				if err := e.run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
