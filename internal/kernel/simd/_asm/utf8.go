package main

import (
	"fmt"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// UTF-8 is checked by Keiser and Lemire's lookup method. Three nibbles of each
// pair of neighbouring bytes index three tables, in which every kind of bad
// pair has one bit. A bit that is set in all three entries is a fault.

// A pairKind lists the values, as hexadecimal digits, that each nibble has in
// one kind of bad pair.
type pairKind struct{ firstHigh, firstLow, secondHigh string }

const (
	asciiNibbles        = "01234567"
	continuationNibbles = "89AB"
	leadNibbles         = "CDEF"
	allNibbles          = asciiNibbles + continuationNibbles + leadNibbles
)

var badPairs = [8]pairKind{
	{leadNibbles, allNibbles, asciiNibbles + leadNibbles}, // a lead byte alone
	{asciiNibbles, allNibbles, continuationNibbles},       // a continuation byte alone
	{"C", "01", continuationNibbles},                      // overlong in two bytes
	{"E", "0", "89"},                                      // overlong in three
	{"F", "056789ABCDEF", "8"},                            // overlong in four, or past U+10FFFF
	{"F", "456789ABCDEF", "9AB"},                          // past U+10FFFF
	{"E", "D", "AB"},                                      // a surrogate

	// Two continuation bytes are right exactly when the second is the third or
	// fourth of its character. This kind has the top bit, for findFaults to flip.
	{continuationNibbles, allNibbles, continuationNibbles},
}

// prepareFaults loads what findFaults needs, at a character boundary.
func prepareFaults() {
	var high1, low1, high2 [laneSize]byte
	for bit, kind := range badPairs {
		markNibbles(&high1, kind.firstHigh, bit)
		markNibbles(&low1, kind.firstLow, bit)
		markNibbles(&high2, kind.secondHigh, bit)
	}
	VMOVDQU(nibbleTable("firstHigh", high1), firstHigh)
	VMOVDQU(nibbleTable("firstLow", low1), firstLow)
	VMOVDQU(nibbleTable("secondHigh", high2), secondHigh)
	VPXOR(previous, previous, previous)
}

func markNibbles(entries *[laneSize]byte, digits string, bit int) {
	for _, digit := range digits {
		entries[strings.IndexRune(allNibbles, digit)] |= 1 << bit
	}
}

// findFaults sets faults, back1 and back2 for the block. A fault shows at the
// first byte that proves it, which may be three past the start of its character.
func findFaults() {
	Comment("Check UTF-8.")
	VPERM2I128(Imm(0x21), block, previous, vecB)
	VPALIGNR(Imm(laneSize-1), vecB, block, back1)
	VPALIGNR(Imm(laneSize-2), vecB, block, back2)
	VPALIGNR(Imm(laneSize-3), vecB, block, vecB)

	VPSRLW(Imm(4), back1, vecA)
	VPAND(each(0x0F), vecA, vecA)
	VPSHUFB(vecA, firstHigh, faults)
	VPAND(each(0x0F), back1, vecA)
	VPSHUFB(vecA, firstLow, vecA)
	VPAND(vecA, faults, faults)
	VPSRLW(Imm(4), block, vecA)
	VPAND(each(0x0F), vecA, vecA)
	VPSHUFB(vecA, secondHigh, vecA)
	VPAND(vecA, faults, faults)

	// The top bit survives two bytes after a lead from 0xE0 up, and three after one from 0xF0 up.
	VPSUBUSB(each(0xE0-0x80), back2, vecA)
	VPSUBUSB(each(0xF0-0x80), vecB, vecB)
	VPOR(vecB, vecA, vecA)
	VPAND(each(0x80), vecA, vecA)
	VPXOR(vecA, faults, faults)
}

// backToBoundary moves read back to the start of the character that it cuts,
// if any, and jumps to next. There must be no fault before read.
func backToBoundary(next LabelRef) {
	for i, minLead := range []uint8{0xC0, 0xE0, 0xF0} {
		distance, further := i+1, fmt.Sprintf("back_beyond%d", i+1)
		CMPQ(read, U8(distance))
		JLT(next)
		CMPB(srcAt(-distance), U8(minLead))
		JCS(LabelRef(further))
		SUBQ(U8(distance), read)
		JMP(next)
		Label(further)
	}
	JMP(next)
}
