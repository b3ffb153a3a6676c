package main

import (
	"bytes"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

const (
	blockSize = 32
	laneSize  = 16
)

// srcAt is the address of src[read+offset].
func srcAt(offset int) Mem { return Mem{Base: src, Index: read, Scale: 1, Disp: offset} }

// srcEnd is the address of src[len(src)+offset].
func srcEnd(offset int) Mem { return Mem{Base: src, Index: srcLen, Scale: 1, Disp: offset} }

// loadBlock loads the block at read. The code for a partial block belongs out
// of the way of the loop: call the result, somewhere unreachable, to emit it.
func loadBlock(label string) (emitTail func()) {
	tail, loaded := label+"_tail", label+"_loaded"
	CMPQ(read, lastBlock)
	JGT(LabelRef(tail))
	VMOVDQU(srcAt(0), block)
	Label(loaded)
	return func() {
		Label(tail)
		loadTail(label, LabelRef(loaded))
	}
}

// loadTail loads the 0 to 31 bytes from read on, padded with zeros, and jumps to next.
func loadTail(label string, next LabelRef) {
	CMPQ(srcLen, Imm(laneSize))
	JLT(LabelRef(label + "_short"))

	Comment("Load each lane from no later than src's last 16 bytes, and slide it into place.")
	LEAQ(slides(), table)
	LEAQ(Mem{Base: srcLen, Disp: -laneSize}, ax)
	MOVQ(read, cx)
	SUBQ(ax, cx)
	CMOVQLT(read, ax)
	MOVQ(read, dx)
	SUBQ(ax, dx)
	VMOVDQU(Mem{Base: src, Index: ax, Scale: 1}, block.AsX())
	VPSHUFB(Mem{Base: table, Index: dx, Scale: 1}, block.AsX(), block.AsX())
	VMOVDQU(srcEnd(-laneSize), vecA.AsX())
	VPSHUFB(Mem{Base: table, Index: cx, Scale: 1, Disp: laneSize}, vecA.AsX(), vecA.AsX())
	VINSERTI128(Imm(1), vecA.AsX(), block, block)
	JMP(next)

	Label(label + "_short")
	loadShortTail(label, next)
}

// loadShortTail is loadTail for a text of under 16 bytes, which it pieces
// together from smaller loads that overlap.
func loadShortTail(label string, next LabelRef) {
	MOVQ(srcLen, cx)
	SUBQ(read, cx)
	CMPQ(cx, Imm(8))
	JLT(LabelRef(label + "_under8"))
	LEAQ(slides().Offset(laneSize), table)
	SUBQ(cx, table)
	VMOVQ(srcAt(0), block.AsX())
	VMOVQ(srcEnd(-8), vecA.AsX())
	VPSHUFB(Mem{Base: table}, vecA.AsX(), vecA.AsX())
	VPUNPCKLQDQ(vecA.AsX(), block.AsX(), block.AsX())
	JMP(next)

	Label(label + "_under8")
	CMPQ(cx, Imm(4))
	JLT(LabelRef(label + "_under4"))
	MOVL(srcAt(0), ax.As32())
	MOVL(srcEnd(-4), dx.As32())
	SUBL(Imm(4), cx.As32())
	SHLL(Imm(3), cx.As32())
	SHLXQ(cx, dx, dx)
	ORQ(dx, ax)
	VMOVQ(ax, block.AsX())
	JMP(next)

	Label(label + "_under4")
	VPXOR(block, block, block)
	ADDQ(read, cx)
	Label(label + "_byte")
	CMPQ(cx, read)
	JEQ(next)
	DECQ(cx)
	VPSLLDQ(Imm(1), block.AsX(), block.AsX())
	VPINSRB(Imm(0), Mem{Base: src, Index: cx, Scale: 1}, block.AsX(), block.AsX())
	JMP(LabelRef(label + "_byte"))
}

// slides returns shuffle masks: the one at offset n drops a lane's first n
// bytes and fills up with zeros, for n up to 32.
func slides() Mem {
	const zero = 0x80
	masks := bytes.Repeat([]byte{zero}, laneSize+blockSize)
	for i := range byte(laneSize) {
		masks[i] = i
	}
	return constant("slides", masks)
}
