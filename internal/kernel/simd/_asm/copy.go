package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// stepRoom is the most that one step writes: a block whose last byte is a stop,
// and a word in that byte's place. With the three bytes that backToBoundary may
// give back, it must not exceed Slack.
const stepRoom = blockSize - 1 + 8

// The places where copyText and the code around it jump to each other.
const (
	// resume goes on copying at read, which is on a character boundary.
	resume LabelRef = "resume"
	// multibyte is resume for when src[read] is not ASCII.
	multibyte LabelRef = "multibyte"
	// done returns.
	done LabelRef = "done"
)

// A copier holds what quote and unquote do differently. Its handlers end in a jump.
type copier struct {
	// html makes the parameter html add stops.
	html bool
	// addFaults, if set, marks more characters as faults.
	addFaults func()
	// handleStop deals with the byte in ax, src[read], and has a word of room for it.
	handleStop func()
	// handleFault deals with the character at read, or with a lack of room.
	handleFault func()
}

// outAt is the address in dst that src[read+offset] goes to.
func outAt(offset int) Mem { return Mem{Base: out, Index: read, Scale: 1, Disp: offset} }

// copyText emits the loops that copy src to dst, one for ASCII and one for the rest.
func (c copier) copyText() {
	Load(Param("dst").Base(), out)
	Load(Param("dst").Len(), lastRoom)
	SUBQ(U8(stepRoom), lastRoom)
	prepareStops()
	if c.html {
		prepareHTML()
	}
	XORL(stops.As32(), stops.As32())

	Label(string(resume))
	CMPQ(read, lastRoom)
	JGT(done)
	asciiTail := loadBlock("ascii")
	VMOVDQU(block, outAt(0))
	Comment("Stops left over from before an escape save waiting for this block's.")
	TESTL(stops.As32(), stops.As32())
	JNE(LabelRef("stop"))
	findStops(c.html)
	TESTL(stops.As32(), stops.As32())
	JNE(LabelRef("stop"))
	ADDQ(U8(blockSize), read)
	JMP(resume)

	Label("stop")
	TZCNTL(stops.As32(), ax.As32())
	SHRXL(ax.As32(), stops.As32(), stops.As32())
	ADDQ(ax, read)
	CMPQ(read, srcLen)
	JEQ(LabelRef("end"))
	MOVBLZX(srcAt(0), ax.As32())
	c.handleStop()

	Label("end")
	Comment("The same value, but the caller need not wait for the scan to use it.")
	MOVQ(srcLen, read)
	Label(string(done))
	Store(read, Return("read"))
	SUBQ(Load(Param("dst").Base(), ax), out)
	ADDQ(read, out)
	Store(out, Return("written"))
	leave()

	asciiTail()
	c.copyMultibyte()
}

func (c copier) copyMultibyte() {
	Label(string(multibyte))
	prepareFaults()
	Label("multibyte_loop")
	CMPQ(read, lastRoom)
	JGT(LabelRef("cut"))
	tail := loadBlock("multibyte")
	VMOVDQU(block, outAt(0))
	findFaults()
	if c.addFaults != nil {
		c.addFaults()
	}
	VPADDUSB(each(0x7F), faults, faults)
	VPMOVMSKB(faults, cx.As32())
	findASCIIStops(c.html)
	JNE(LabelRef("multibyte_stop"))
	TESTL(cx.As32(), cx.As32())
	JNE(LabelRef("fault"))
	ADDQ(U8(blockSize), read)
	VMOVDQA(block, previous)
	TESTL(dx.As32(), dx.As32())
	JNE(LabelRef("multibyte_loop"))
	JMP(resume)

	Label("multibyte_stop")
	TESTL(cx.As32(), cx.As32())
	JEQ(LabelRef("stop"))
	Comment("Only the stops before the first fault count.")
	TZCNTL(cx.As32(), ax.As32())
	BZHIL(ax.As32(), stops.As32(), stops.As32())
	JNE(LabelRef("stop"))

	Label("fault")
	TZCNTL(cx.As32(), cx.As32())
	ADDQ(cx, read)
	Label("cut")
	backToBoundary("boundary")
	Label("boundary")
	c.handleFault()

	tail()
}

// resumeAfter steps over an escape that took size bytes of src, and growth more of dst.
func resumeAfter(size int, growth Op) {
	ADDQ(U8(size), read)
	SHRL(U8(size), stops.As32())
	ADDQ(growth, out)
	SUBQ(growth, lastRoom)
	JMP(resume)
}

// requireBytes returns from the kernel unless src has n bytes from read on.
func requireBytes(n int) {
	LEAQ(Mem{Base: read, Disp: n}, cx)
	CMPQ(cx, srcLen)
	JGT(done)
}
