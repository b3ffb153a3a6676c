package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

const (
	unitEscapeSize = len(`\u0000`)

	highSurrogates = 0xD800
	lowSurrogates  = 0xDC00
	surrogateBits  = 10
)

func unquote() {
	kernel("unquote", "func(dst, src []byte) (written, read int)", copier{
		handleStop:  unescape,
		handleFault: func() { JMP(done) },
	}.copyText)
}

func unescape() {
	CMPB(ax.As8(), U8('"'))
	JEQ(done)
	TESTB(ax.As8(), ax.As8())
	JMI(multibyte)
	CMPB(ax.As8(), U8('\\'))
	JNE(done)

	requireBytes(2)
	MOVBLZX(srcAt(1), ax.As32())
	CMPB(ax.As8(), U8('u'))
	JEQ(LabelRef("unit"))
	LEAQ(goSymbol("unescaped"), table)
	MOVBLZX(Mem{Base: table, Index: ax, Scale: 1}, ax.As32())
	TESTL(ax.As32(), ax.As32())
	JEQ(done)
	MOVB(ax.As8(), outAt(0))
	resumeAfter(2, I8(-1))

	Label("unit")
	unescapeRune()
}

// unescapeRune replaces the \u escape at read, or a surrogate pair of them, with UTF-8.
func unescapeRune() {
	LEAQ(goSymbol("hexValues"), table)
	readUnit(0)
	CMPL(ax.As32(), U32(0x800))
	JCS(LabelRef("under800"))
	LEAL(Mem{Base: ax, Disp: -highSurrogates}, dx.As32())
	CMPL(dx.As32(), U32(2<<surrogateBits))
	JCS(LabelRef("surrogate"))
	writeRune(3, unitEscapeSize)

	Label("under800")
	CMPL(ax.As32(), U32(0x80))
	JCS(LabelRef("under80"))
	writeRune(2, unitEscapeSize)

	Label("under80")
	MOVB(ax.As8(), outAt(0))
	resumeAfter(unitEscapeSize, I8(1-unitEscapeSize))

	Label("surrogate")
	CMPL(dx.As32(), U32(1<<surrogateBits))
	JCC(done)
	readUnit(unitEscapeSize)
	CMPW(srcAt(unitEscapeSize), U16('\\'|'u'<<8))
	JNE(done)
	SUBL(U32(lowSurrogates), ax.As32())
	CMPL(ax.As32(), U32(1<<surrogateBits))
	JCC(done)
	SHLL(Imm(surrogateBits), dx.As32())
	LEAL(Mem{Base: ax, Index: dx, Scale: 1, Disp: 0x10000}, ax.As32())
	writeRune(4, 2*unitEscapeSize)
}

// readUnit decodes the digits of the \u escape at read+offset into ax, by way of
// the table hexValues. It returns from the kernel if they are bad or cut off.
func readUnit(offset int) {
	unit := ax.As32()
	requireBytes(offset + unitEscapeSize)
	XORL(unit, unit)
	for i := len(`\u`); i < unitEscapeSize; i++ {
		MOVBLZX(srcAt(offset+i), cx.As32())
		MOVBLSX(Mem{Base: table, Index: cx, Scale: 1}, cx.As32())
		SHLL(Imm(4), unit)
		ORL(cx.As32(), unit)
	}
	JMI(done)
}

// writeRune replaces an escape with the code point in ax, which takes size bytes of UTF-8.
func writeRune(size, escapeSize int) {
	Comment(fmt.Sprintf("Write %d bytes of UTF-8, last first.", size))
	for i := size - 1; i > 0; i-- {
		MOVL(ax.As32(), cx.As32())
		ANDB(U8(0x3F), cx.As8())
		ORB(U8(0x80), cx.As8())
		MOVB(cx.As8(), outAt(i))
		SHRL(Imm(6), ax.As32())
	}
	leadBits := 0xFF << (8 - size)
	ORB(U8(leadBits), ax.As8())
	MOVB(ax.As8(), outAt(0))
	resumeAfter(escapeSize, I8(size-escapeSize))
}
