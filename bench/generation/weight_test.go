package main

import "testing"

func TestMachineCodeIsWhatAProgramKeeps(t *testing.T) {
	const compiled = `    4a1f        100 T example.com/types.(*T).Encode
    4b00         20 t example.com/rt.Slice[go.shape.struct { ID int }]
    4c00        500 T example.com/rt.Slice[go.shape.struct { Unused int }]
    5000        999 R example.com/types.table
                  0 U runtime.memmove
`
	const linked = `  401000         32 T example.com/rt.Slice[go.shape.struct { ID int }]
  402000        700 T runtime.memmove
`
	if got := keptSize(functionSizes(compiled), functionSizes(linked), "example.com/types"); got != 120 {
		t.Errorf("got %d, want 120", got)
	}
}
