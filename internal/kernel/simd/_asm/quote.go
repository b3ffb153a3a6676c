package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func quote() {
	kernel("quote", "func(dst []byte, src string, html bool) (written, read int)", copier{
		html:        true,
		addFaults:   findSeparators,
		handleStop:  escapeASCII,
		handleFault: escapeSeparator,
	}.copyText)
}

func escapeASCII() {
	TESTB(ax.As8(), ax.As8())
	JMI(multibyte)
	LEAQ(goSymbol("asciiEscapes"), table)
	writeEscape(1)
}

// findSeparators marks U+2028 and U+2029 as faults: they are rare, and so leave
// the loop by a test that it makes anyway.
func findSeparators() {
	Comment("Find U+2028 and U+2029.")
	VPOR(each(0x01), block, vecA)
	VPCMPEQB(each(0xA9), vecA, vecA)
	VPCMPEQB(each(0x80), back1, vecB)
	VPAND(vecB, vecA, vecA)
	VPCMPEQB(each(0xE2), back2, vecB)
	VPAND(vecB, vecA, vecA)
	VPOR(vecA, faults, faults)
}

func escapeSeparator() {
	CMPQ(read, lastRoom)
	JGT(done)
	requireBytes(3)
	CMPW(srcAt(0), U16(0x80E2))
	JNE(done)
	MOVBLZX(srcAt(2), ax.As32())
	SUBL(U32(0xA8), ax.As32())
	CMPL(ax.As32(), Imm(1))
	JHI(done)
	LEAQ(goSymbol("separatorEscapes"), table)
	XORL(stops.As32(), stops.As32())
	writeEscape(3)
}

// writeEscape replaces size bytes of src with the packed escape table[ax].
func writeEscape(size int) {
	MOVQ(Mem{Base: table, Index: ax, Scale: 8}, ax)
	MOVQ(ax, outAt(0))
	SHRQ(Imm(56), ax)
	SUBQ(U8(size), ax)
	resumeAfter(size, ax)
}
