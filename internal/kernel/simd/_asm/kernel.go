package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
)

// kernel emits a function that runs body where the processor allows, and else
// its Go twin. Choosing here keeps the exported wrappers small enough to inline.
// The text is the parameter src; body is entered with read at its start.
func kernel(name, signature string, body func()) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
	CMPB(goSymbol("useAVX2"), Imm(0))
	JEQ(LabelRef("generic"))
	Load(Param("src").Base(), src)
	Load(Param("src").Len(), srcLen)
	LEAQ(Mem{Base: srcLen, Disp: -blockSize}, lastBlock)
	XORL(read.As32(), read.As32())
	body()

	Label("generic")
	tailCall(name + "Generic")
}

// tailCall hands the call over to a Go function of the same signature.
func tailCall(name string) {
	// avo's own JMP takes only labels.
	Instruction(&ir.Instruction{Opcode: "JMP", Operands: []Op{goSymbol(name)}, IsTerminal: true})
}

func leave() {
	VZEROUPPER()
	RET()
}
