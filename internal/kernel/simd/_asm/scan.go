package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// chunkSize bounds the bytes that one call scans, since assembly cannot be
// preempted. The parent package, which takes over from there, has the same constant.
const chunkSize = 64 << 10

func indexSpecial() {
	kernel("indexSpecial", "func(src []byte) int", func() {
		prepareStops()
		Label("loop")
		tail := loadBlock("block")
		findASCIIStops(false)
		JEQ(LabelRef("next"))
		TZCNTL(stops.As32(), stops.As32())
		ADDQ(stops, read)
		Store(read, ReturnIndex(0))
		leave()

		Label("next")
		ADDQ(U8(blockSize), read)
		CMPQ(read, U32(chunkSize))
		JLE(LabelRef("loop"))
		VZEROUPPER()
		tailCall("indexSpecialPastChunk")

		tail()
	})
}

func validUTF8() {
	kernel("validUTF8", "func(src string) bool", func() {
		CMPQ(srcLen, U32(chunkSize))
		JGT(LabelRef("long"))
		checkUTF8(false)
		Label("long")
		tailCall("validUTF8ByChunks")
	})
}

func copyUTF8() {
	kernel("copyUTF8", "func(dst []byte, src string) bool", func() {
		Comment("The twin takes what is shorter than a block, longer than a chunk, or longer than dst.")
		CMPQ(lastBlock, U32(chunkSize-blockSize))
		JHI(LabelRef("generic"))
		CMPQ(srcLen, Load(Param("dst").Len(), ax))
		JGT(LabelRef("generic"))
		Load(Param("dst").Base(), out)
		VMOVDQU(srcEnd(-blockSize), block)
		VMOVDQU(block, Mem{Base: out, Index: lastBlock, Scale: 1})
		checkUTF8(true)
	})
}

// checkUTF8 returns from the kernel whether src is valid. With copying, it copies each whole block to out.
func checkUTF8(copying bool) {
	prepareFaults()

	Label("loop")
	CMPQ(read, lastBlock)
	JGT(LabelRef("tail"))
	VMOVDQU(srcAt(0), block)
	if copying {
		VMOVDQU(block, outAt(0))
	}
	ADDQ(U8(blockSize), read)
	skipIfASCII("ascii")
	findFaults()
	VMOVDQA(block, previous)
	VPTEST(faults, faults)
	JEQ(LabelRef("loop"))
	JMP(LabelRef("result"))

	skipASCIIBlocks("ascii", "loop", copying)

	Label("tail")
	Comment("The padding exposes a cut-off character, so check even an empty tail.")
	loadTail("tail", "last")
	Label("last")
	skipIfASCII("result")
	findFaults()
	VPTEST(faults, faults)

	Label("result")
	SETEQ(ax.As8())
	Store(ax.As8(), ReturnIndex(0))
	leave()
}

// skipIfASCII jumps to next, with the zero flag set, if this block and the previous one are ASCII.
func skipIfASCII(next LabelRef) {
	VPOR(block, previous, vecA)
	VPMOVMSKB(vecA, ax.As32())
	TESTL(ax.As32(), ax.As32())
	JEQ(next)
}

// skipASCIIBlocks advances read over runs of four ASCII blocks and jumps to next.
func skipASCIIBlocks(label string, next LabelRef, copying bool) {
	const run = 4 * blockSize
	Label(label)
	LEAQ(Mem{Base: read, Disp: run}, cx)
	CMPQ(cx, srcLen)
	JGT(next)
	VMOVDQU(srcAt(0), vecA)
	if copying {
		VMOVDQU(vecA, outAt(0))
	}
	for offset := blockSize; offset < run; offset += blockSize {
		if copying {
			VMOVDQU(srcAt(offset), vecB)
			VMOVDQU(vecB, outAt(offset))
			VPOR(vecB, vecA, vecA)
		} else {
			VPOR(srcAt(offset), vecA, vecA)
		}
	}
	VPMOVMSKB(vecA, ax.As32())
	TESTL(ax.As32(), ax.As32())
	JNE(next)
	MOVQ(cx, read)
	JMP(LabelRef(label))
}
