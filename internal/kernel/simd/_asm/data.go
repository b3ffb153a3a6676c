package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

var constants = map[string]Mem{}

// constant returns the read-only data of that name, declaring it on first use.
func constant(name string, data []byte) Mem {
	if _, declared := constants[name]; !declared {
		constants[name] = GLOBL(name, RODATA|NOPTR)
		for i := 0; i < len(data); i += 8 {
			DATA(i, U64(binary.LittleEndian.Uint64(data[i:])))
		}
	}
	return constants[name]
}

// each returns a block with c in every byte.
func each(c byte) Mem {
	return constant(fmt.Sprintf("each%02X", c), bytes.Repeat([]byte{c}, blockSize))
}

// nibbleTable returns a table for VPSHUFB, which wants it in both lanes.
func nibbleTable(name string, entries [laneSize]byte) Mem {
	return constant(name, slices.Repeat(entries[:], 2))
}

// goSymbol refers to a variable or function of the parent package.
func goSymbol(name string) Mem {
	return NewDataAddr(Symbol{Name: "·" + name}, 0)
}
