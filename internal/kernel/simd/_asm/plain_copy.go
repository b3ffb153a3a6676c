package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// longestPlainCopy is the length up to which memmove loses more by aligning its stores than it gains.
const longestPlainCopy = 1024

func copyText() {
	const step = 2 * blockSize
	move := func() {
		VMOVDQU(srcAt(0), vecA)
		VMOVDQU(srcAt(blockSize), vecB)
		VMOVDQU(vecA, outAt(0))
		VMOVDQU(vecB, outAt(blockSize))
	}
	kernel("copyText", "func(dst []byte, src string)", func() {
		Comment("The twin takes what is shorter than a step, long, or longer than dst.")
		LEAQ(Mem{Base: srcLen, Disp: -step}, cx)
		CMPQ(cx, U32(longestPlainCopy-step))
		JHI(LabelRef("generic"))
		CMPQ(srcLen, Load(Param("dst").Len(), ax))
		JGT(LabelRef("generic"))
		Load(Param("dst").Base(), out)

		Label("loop")
		move()
		ADDQ(U8(step), read)
		CMPQ(read, cx)
		JLT(LabelRef("loop"))
		Comment("The last step overlaps the one before.")
		MOVQ(cx, read)
		move()
		leave()
	})
}
