package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// prepareStops loads what findStops needs.
func prepareStops() {
	VMOVDQU(each(0x21), firstPlain)
}

// prepareHTML loads what findStops needs to obey the parameter html, without a
// branch: the flag chooses between two tables.
func prepareHTML() {
	// A byte matches if it is the entry for its own low nibble. Empty entries
	// match only zero, which is a stop anyway.
	var tables [2 * blockSize]byte
	for _, c := range []byte("<>&") {
		tables[blockSize+c%laneSize] = c
		tables[blockSize+laneSize+c%laneSize] = c
	}
	Load(Param("html"), ax.As32())
	SHLL(Imm(5), ax.As32())
	LEAQ(constant("htmlTables", tables[:]), table)
	VMOVDQU(Mem{Base: table, Index: ax, Scale: 1}, htmlBytes)
}

// findStops sets stops to the block's quotes, backslashes, control bytes and
// non-ASCII bytes, and with html also to the bytes of prepareHTML.
func findStops(html bool) {
	// Flipping bit 1 moves the quote to 0x20, next to the control bytes, and
	// the comparison is signed, so it takes in the bytes from 0x80 up as well.
	VPXOR(each(0x02), block, vecA)
	VPCMPGTB(vecA, firstPlain, vecA)
	VPCMPEQB(each('\\'), block, vecB)
	VPOR(vecB, vecA, vecA)
	if html {
		VPSHUFB(block, htmlBytes, vecB)
		VPCMPEQB(block, vecB, vecB)
		VPOR(vecB, vecA, vecA)
	}
	VPMOVMSKB(vecA, stops.As32())
}

// findASCIIStops is findStops without the non-ASCII bytes, whose mask it leaves
// in dx. It sets the zero flag if there are no stops.
func findASCIIStops(html bool) {
	findStops(html)
	VPMOVMSKB(block, dx.As32())
	ANDNL(stops.As32(), dx.As32(), stops.As32())
}
