package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// delimiters emits a kernel for exactly two blocks.
func delimiters() {
	kernel("delimiters", "func(src []byte, separator uint64) (separators, specials, wide uint64)", func() {
		low, high := block, previous
		VMOVDQU(srcAt(0), low)
		VMOVDQU(srcAt(blockSize), high)
		storeTopBits(low, high, "wide")

		Load(Param("separator"), ax)
		VMOVQ(ax, vecB.AsX())
		VPBROADCASTB(vecB.AsX(), vecB)
		VPCMPEQB(vecB, low, vecA)
		VPCMPEQB(vecB, high, vecB)
		storeTopBits(vecA, vecB, "separators")

		Comment("The three specials differ in their low nibbles, by which each byte looks up the one that it might be.")
		specials := [laneSize]byte{0: 0xff, '"' % 16: '"', '\n': '\n', '\r': '\r'}
		VMOVDQU(nibbleTable("csvSpecials", specials), vecB)
		VPSHUFB(low, vecB, vecA)
		VPSHUFB(high, vecB, vecB)
		VPCMPEQB(low, vecA, vecA)
		VPCMPEQB(high, vecB, vecB)
		storeTopBits(vecA, vecB, "specials")
		leave()
	})
}

// storeTopBits sets a result to the top bit of each byte in two blocks.
func storeTopBits(low, high reg.VecPhysical, result string) {
	VPMOVMSKB(low, ax.As32())
	VPMOVMSKB(high, dx.As32())
	SHLQ(Imm(blockSize), dx)
	ORQ(dx, ax)
	Store(ax, Return(result))
}
