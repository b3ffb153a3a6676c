package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// structure emits a kernel for exactly two blocks.
func structure() {
	kernel("structure", "func(src []byte) (quotes, backslashes, opens, closes uint64)", func() {
		low, high := block, previous
		VMOVDQU(srcAt(0), low)
		VMOVDQU(srcAt(blockSize), high)
		storeMatches(low, high, '"', "quotes")
		storeMatches(low, high, '\\', "backslashes")

		Comment("Square and curly brackets differ only in bit 5.")
		VPOR(each(0x20), low, low)
		VPOR(each(0x20), high, high)
		storeMatches(low, high, '{', "opens")
		storeMatches(low, high, '}', "closes")
		leave()
	})
}

// storeMatches sets a result to a bit for each c in two blocks.
func storeMatches(low, high reg.VecPhysical, c byte, result string) {
	VPCMPEQB(each(c), low, vecA)
	VPCMPEQB(each(c), high, vecB)
	VPMOVMSKB(vecA, ax.As32())
	VPMOVMSKB(vecB, dx.As32())
	SHLQ(Imm(blockSize), dx)
	ORQ(dx, ax)
	Store(ax, Return(result))
}
