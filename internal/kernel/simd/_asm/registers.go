package main

import "github.com/mmcloughlin/avo/reg"

// Registers are assigned by hand because the kernels must do without BP, which
// would cost them a frame and so their tail calls, and without R15, which
// dynamic linking overwrites on each use of a Go variable.
var (
	src       = reg.RSI
	srcLen    = reg.R8
	lastBlock = reg.R9  // the last index of src at which a whole block starts; may be negative
	read      = reg.RBX // the index of src that the block starts at
	stops     = reg.R11 // a bit for each byte, from read on, that needs a closer look

	// One index serves both buffers: out is dst moved by what escapes have
	// added or removed, so that src[read] goes to out[read].
	out      = reg.RDI
	lastRoom = reg.R10 // the last value of read at which dst has room for a step

	// Scratch, which no helper preserves.
	ax, cx, dx = reg.RAX, reg.RCX, reg.RDX
	table      = reg.R12
)

var (
	block    = reg.Y0
	previous = reg.Y1 // the block before, or zeros at a known character boundary
	faults   = reg.Y2 // nonzero where the block's UTF-8 goes wrong
	back1    = reg.Y3 // for each byte of the block, the byte before it
	back2    = reg.Y4 // and the one before that

	// Scratch, which no helper preserves.
	vecA, vecB = reg.Y5, reg.Y6

	// Constants that their instructions cannot take from memory.
	firstPlain = reg.Y7
	htmlBytes  = reg.Y8
	firstHigh  = reg.Y9
	firstLow   = reg.Y10
	secondHigh = reg.Y11
)
