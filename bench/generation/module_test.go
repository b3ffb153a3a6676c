package main

import "testing"

func TestTextSizeCountsOnlyFunctions(t *testing.T) {
	const symbols = `    4a1f        120 T example.com/types.encode
    4b00         30 t example.com/types.decode[go.shape.struct { ID int }]
    5000        999 R type:example.com/types.T
                  0 U runtime.memmove
`
	if got := textSize(symbols); got != 150 {
		t.Errorf("got %d, want 150", got)
	}
}
