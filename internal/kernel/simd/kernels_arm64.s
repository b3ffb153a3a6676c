//go:build !(purego || appengine || easyjson_nounsafe || codec.safe || safe) && !race

// The NEON kernels. simd.go says what each does, and kernels_arm64.go has their tables.
//
// The string kernels work on blocks of 16 bytes. The last block is padded with zeros in
// a register, so that nothing past the text is read. Zero is a control byte, so the end
// of the text stops a scan by itself.
//
// Pointers are compared as signed numbers, because LAST_BLOCK and LAST_ROOM lie below
// their buffers when those are short, and so below zero when those are nil.

#include "go_asm.h"
#include "textflag.h"

#define BLOCK_SIZE 16

// STEP_ROOM is the most that one step writes: a block whose last byte is a stop, and a word
// in that byte's place. With the three bytes that BACK_TO_BOUNDARY may give back, it must not exceed Slack.
#define STEP_ROOM (BLOCK_SIZE-1+8)

// R0 to R3 are scratch, which no macro preserves.
#define SRC        R4  // the start of src
#define SRC_END    R5
#define IN         R6  // the next byte of src
#define LAST_BLOCK R7  // the last value of IN at which a whole block is left
#define DST        R8  // the start of dst
#define OUT        R9  // where the byte at IN goes
#define LAST_ROOM  R10 // the last value of OUT at which dst has room for a step
#define STOPS      R11 // four bits for each byte, from IN on, that needs a closer look
#define TABLE      R12
#define LAST_RUN   R13 // the last value of IN at which four blocks are left

#define BLOCK    V0
#define HITS     V1 // all ones in each byte that a test has found
#define TEMP     V2
#define BACK1    V3 // for each byte of the block, the byte before it
#define BACK2    V4 // and the one before that
#define PREVIOUS V5 // the block before, or any ASCII at a known character boundary
#define FAULTS   V6 // not zero where the block's UTF-8 goes wrong
#define HIGH     V7 // the block's high nibbles
#define FINAL    V8 // the 16 bytes that end where src does

// Constants, with their value in each byte.
#define EACH_0F V9
#define EACH_60 V10
#define EACH_70 V11
#define EACH_80 V12
#define EACH_01 V13
#define EACH_A9 V14
#define EACH_E2 V15

// The fields of a byteSet, and those of badPairs.
#define STOPS_LOW          V16
#define STOPS_HIGH         V17
#define STOPS_HIGH_OR_WIDE V18
#define FIRST_HIGH         V19
#define FIRST_LOW          V20
#define SECOND_HIGH        V21

// Go's assembler lacks these two instructions. Their operands are the numbers of vector registers, in Go's order.
#define SHRN_4(n, d)    WORD $(0x0F0C8400 | (n)<<5 | (d))           // SHRN Vd.8B, Vn.8H, #4
#define UQSUB(m, n, d)  WORD $(0x6E202C00 | (m)<<16 | (n)<<5 | (d)) // UQSUB Vd.16B, Vn.16B, Vm.16B

// MASK sets a register to four bits for each byte of HITS, which it destroys. NEON has no instruction
// that gathers one bit of each byte, but a narrowing shift keeps the middle of each pair of bytes.
#define MASK(to) \
	SHRN_4(1, 1) \
	VMOV HITS.D[0], to

// FIRST_BIT sets a register to the number of zeros below the lowest bit of a mask.
#define FIRST_BIT(mask, to) \
	RBIT mask, to \
	CLZ  to, to

// BEGIN_SRC prepares to read the R0 bytes at SRC.
#define BEGIN_SRC \
	MOVD SRC, IN          \
	ADD  R0, SRC, SRC_END \
	SUB  $BLOCK_SIZE, SRC_END, LAST_BLOCK

// LOAD_FINAL sets FINAL. Where src is shorter than a block, what stands before it in FINAL is zeros or more of its bytes.
// The function must also have LOAD_SHORT_FINAL, out of the way of its other code.
#define LOAD_FINAL \
	CMP  LAST_BLOCK, SRC           \
	BGT  short                     \
	VLD1 (LAST_BLOCK), [FINAL.B16] \
final_loaded:

#define LOAD_SHORT_FINAL \
short:                           \
	SUB     SRC, SRC_END, R0 \
	TBZ     $3, R0, under8   \
	MOVD    (SRC), R1        \ // Two words overlap, and the first moves up by the 16-len(src) bytes that are lacking.
	MOVD    -8(SRC_END), R2  \
	NEG     R0<<3, R0        \ // A shift counts modulo 64.
	LSL     R0, R1           \
	VMOV    R1, FINAL.D[0]   \
	VMOV    R2, FINAL.D[1]   \
	B       final_loaded     \
under8:                          \
	MOVD    SRC, R1          \
	MOVD    ZR, R2           \
	CBZ     R0, bytes_loaded \
next_byte:                       \
	MOVBU.P 1(R1), R3        \
	EXTR    $8, R2, R3, R2   \ // Each byte enters R2 at the top.
	CMP     SRC_END, R1      \
	BNE     next_byte        \
bytes_loaded:                    \
	VMOVI   $0, FINAL.B16    \
	VMOV    R2, FINAL.D[1]   \
	B       final_loaded

// LOAD_TAIL sets BLOCK to the 0 to 15 bytes from IN on, padded with zeros. It slides
// FINAL down into place, and TBL gives zero for each index that is beyond it.
#define LOAD_TAIL \
	VMOVQ $0x0706050403020100, $0x0F0E0D0C0B0A0908, BLOCK \
	SUB   LAST_BLOCK, IN, R0                              \
	VDUP  R0, TEMP.B16                                    \
	VADD  TEMP.B16, BLOCK.B16, BLOCK.B16                  \
	VTBL  BLOCK.B16, [FINAL.B16], BLOCK.B16

// PREPARE_STOPS loads what FIND_STOPS needs, for the byteSet at R0.
#define PREPARE_STOPS \
	VLD1  (R0), [STOPS_LOW.B16, STOPS_HIGH.B16, STOPS_HIGH_OR_WIDE.B16] \
	VMOVI $0x0F, EACH_0F.B16

#define HIGH_NIBBLES VUSHR $4, BLOCK.B16, HIGH.B16

// FIND_STOPS sets HITS to the bytes of the block that are in the set, by one of its
// tables for high nibbles. It needs HIGH.
#define FIND_STOPS(highTable) \
	VAND   EACH_0F.B16, BLOCK.B16, TEMP.B16    \
	VTBL   TEMP.B16, [STOPS_LOW.B16], TEMP.B16 \
	VTBL   HIGH.B16, [highTable.B16], HITS.B16 \
	VCMTST TEMP.B16, HITS.B16, HITS.B16

// PREPARE_FAULTS loads what FIND_FAULTS needs beside EACH_0F, at a character boundary.
#define PREPARE_FAULTS \
	MOVD  $·badPairs(SB), R0                                     \
	VLD1  (R0), [FIRST_HIGH.B16, FIRST_LOW.B16, SECOND_HIGH.B16] \
	VMOVI $0x60, EACH_60.B16                                     \
	VMOVI $0x70, EACH_70.B16                                     \
	VMOVI $0x80, EACH_80.B16                                     \
	VMOVI $0, PREVIOUS.B16

// FIND_FAULTS sets FAULTS, BACK1 and BACK2, and makes the block the previous one. It needs HIGH.
// A fault shows at the first byte that proves it, which may be three past the start of its character.
#define FIND_FAULTS \
	VEXT  $15, BLOCK.B16, PREVIOUS.B16, BACK1.B16 \
	VEXT  $14, BLOCK.B16, PREVIOUS.B16, BACK2.B16 \
	VEXT  $13, BLOCK.B16, PREVIOUS.B16, HITS.B16  \
	VMOV  BLOCK.B16, PREVIOUS.B16                 \
	VUSHR $4, BACK1.B16, TEMP.B16                 \ // Look up the three nibbles of each pair.
	VTBL  TEMP.B16, [FIRST_HIGH.B16], FAULTS.B16  \
	VAND  EACH_0F.B16, BACK1.B16, TEMP.B16        \
	VTBL  TEMP.B16, [FIRST_LOW.B16], TEMP.B16     \
	VAND  TEMP.B16, FAULTS.B16, FAULTS.B16        \
	VTBL  HIGH.B16, [SECOND_HIGH.B16], TEMP.B16   \
	VAND  TEMP.B16, FAULTS.B16, FAULTS.B16        \
	UQSUB(10, 4, 2)                               \ // TEMP = BACK2 - 0x60 keeps the top bit two bytes after a lead from 0xE0 up,
	UQSUB(11, 1, 1)                               \ // and HITS -= 0x70 keeps it three bytes after one from 0xF0 up.
	VORR  HITS.B16, TEMP.B16, TEMP.B16            \
	VAND  EACH_80.B16, TEMP.B16, TEMP.B16         \
	VEOR  TEMP.B16, FAULTS.B16, FAULTS.B16          // Just there, two continuation bytes are right and all else is wrong.

// FIND_WIDE sets R0 to the mask of a vector's bytes beyond ASCII.
#define FIND_WIDE(vector) \
	VCMTST EACH_80.B16, vector.B16, HITS.B16 \
	MASK(R0)

// The macros from here to unquote are the loops that it shares with quote. Both functions have these labels:
//
//	resume     goes on copying at IN, which is on a character boundary
//	multibyte  is resume for when the byte at IN is not ASCII
//	stop       goes to the first of STOPS, in a block that has been copied
//	done       returns

// BEGIN_DST prepares to write to the R0 bytes at DST.
#define BEGIN_DST \
	MOVD DST, OUT           \
	ADD  R0, DST, LAST_ROOM \
	SUB  $STEP_ROOM, LAST_ROOM

// COPY_BLOCK loads the block at IN and stores it at OUT, or goes to noRoom. For a partial
// block it goes to tail, which must LOAD_TAIL and come back to loaded.
#define COPY_BLOCK(noRoom, tail, loaded) \
	CMP  LAST_ROOM, OUT    \
	BGT  noRoom            \
	CMP  LAST_BLOCK, IN    \
	BGT  tail              \
	VLD1 (IN), [BLOCK.B16] \
loaded:                        \
	VST1 [BLOCK.B16], (OUT)

// COPY_ASCII copies plain ASCII, and ends with the byte at IN, which is anything else, in R0.
// There is a word of room for it. STOPS must be zero, or left over from before an escape.
#define COPY_ASCII \
resume:                                            \
	COPY_BLOCK(done, ascii_tail, ascii_loaded) \
	CBNZ  STOPS, stop                          \ // Stops that are left over save waiting for this block's.
	HIGH_NIBBLES                               \
	FIND_STOPS(STOPS_HIGH_OR_WIDE)             \
	MASK(STOPS)                                \
	CBNZ  STOPS, stop                          \
	ADD   $BLOCK_SIZE, IN                      \
	ADD   $BLOCK_SIZE, OUT                     \
	B     resume                               \
ascii_tail:                                        \
	LOAD_TAIL                                  \
	B     ascii_loaded                         \
stop:                                              \
	FIRST_BIT(STOPS, R0)                       \
	LSR   R0, STOPS                            \
	ADD   R0>>2, IN                            \
	ADD   R0>>2, OUT                           \
	CMP   SRC_END, IN                          \
	BEQ   done                                 \ // The stop is the padding.
	MOVBU (IN), R0

// BEGIN_MULTIBYTE starts the loop for text beyond ASCII, and END_MULTIBYTE ends it.
// Between them, more characters may be marked in FAULTS.
#define BEGIN_MULTIBYTE \
multibyte_loop:                                           \
	COPY_BLOCK(cut, multibyte_tail, multibyte_loaded) \
	HIGH_NIBBLES                                      \
	FIND_FAULTS

// END_MULTIBYTE ends with IN at the start of a character that is a fault, or for which there may be no room.
#define END_MULTIBYTE \
	FIND_STOPS(STOPS_HIGH)                    \
	VCMTST FAULTS.B16, FAULTS.B16, FAULTS.B16 \
	VORR   FAULTS.B16, HITS.B16, HITS.B16     \
	MASK(STOPS)                               \
	CBNZ   STOPS, stop_or_fault               \
	ADD    $BLOCK_SIZE, IN                    \
	ADD    $BLOCK_SIZE, OUT                   \
	FIND_WIDE(BLOCK)                          \
	CBNZ   R0, multibyte_loop                 \
	B      resume                             \ // A block of ASCII ends on a boundary.
multibyte_tail:                                   \
	LOAD_TAIL                                 \
	B      multibyte_loaded                   \
stop_or_fault:                                    \
	VMOV   FAULTS.B16, HITS.B16               \
	MASK(R1)                                  \
	SUB    $1, R1, R0                         \ // Only the stops before the first fault count. With no fault, R0 is all ones.
	BIC    R1, R0                             \
	ANDS   R0, STOPS                          \
	BNE    stop                               \
	FIRST_BIT(R1, R0)                         \
	ADD    R0>>2, IN                          \
	ADD    R0>>2, OUT                         \
cut:                                              \
	BACK_TO_BOUNDARY

// BACK_TO_BOUNDARY moves IN and OUT back to the start of the character that they cut, if any. There is no fault before IN,
// so that character's lead is one byte back and from 0xC0 up, two and from 0xE0 up, or three and from 0xF0 up.
#define BACK_TO_BOUNDARY \
	MOVD    IN, R1     \
	MOVD    $-0x40, R2 \ // The least lead, less 0x100.
look_back:                 \
	CMP     SRC, R1    \
	BEQ     boundary   \
	MOVBU.W -1(R1), R0 \
	SUB     $0x100, R0 \
	CMP     R2, R0     \
	BGE     lead       \
	ASR     $1, R2     \
	CMN     $0x08, R2  \
	BNE     look_back  \
	B       boundary   \
lead:                      \
	SUB     R1, IN, R0 \
	SUB     R0, OUT    \
	MOVD    R1, IN     \
boundary:

// RESUME_AFTER steps over an escape that took size bytes of src and written of dst.
#define RESUME_AFTER(size, written) \
	ADD $(size), IN        \
	ADD written, OUT       \
	LSR $(4*(size)), STOPS \
	B   resume

// REQUIRE goes to done unless src has n bytes from IN on.
#define REQUIRE(n) \
	SUB IN, SRC_END, R1 \
	CMP $(n), R1        \
	BLT done

// UNIT_SIZE is the length of an escaped UTF-16 code unit, such as \u00e9.
#define UNIT_SIZE const_unitEscapeSize

// READ_UNIT sets R0 to the value of the four digits that end n bytes from IN. It goes to done
// if they are cut off or bad: hexValues, in TABLE, has -1 for a bad digit, which makes R0 negative.
#define READ_UNIT(n) \
	REQUIRE(n)            \
	MOVBU (n-4)(IN), R0   \
	MOVB  (TABLE)(R0), R0 \
	APPEND_DIGIT(n-3)     \
	APPEND_DIGIT(n-2)     \
	APPEND_DIGIT(n-1)     \
	TBNZ  $63, R0, done

#define APPEND_DIGIT(at) \
	MOVBU (at)(IN), R1    \
	MOVB  (TABLE)(R1), R1 \
	ORR   R0<<4, R1, R0

// WRITE_CONTINUATION stores the low six bits of R0 as a continuation byte, and shifts them out.
#define WRITE_CONTINUATION(at) \
	AND  $0x3F, R0, R1 \
	ORR  $0x80, R1     \
	MOVB R1, (at)(OUT) \
	LSR  $6, R0

// WRITE_LEAD stores what is left of R0 as a lead byte, under some marker bits.
#define WRITE_LEAD(marker) \
	ORR  $(marker), R0 \
	MOVB R0, (OUT)

// func unquote(dst, src []byte) (written, read int)
TEXT ·unquote(SB), NOSPLIT, $0-64
	MOVD dst_base+0(FP), DST
	MOVD dst_len+8(FP), R0
	BEGIN_DST
	MOVD src_base+24(FP), SRC
	MOVD src_len+32(FP), R0
	BEGIN_SRC
	LOAD_FINAL
	MOVD $·jsonStops(SB), R0
	PREPARE_STOPS
	MOVD ZR, STOPS

	COPY_ASCII
	TBNZ $7, R0, multibyte
	CMP  $'\\', R0
	BEQ  escape

	// What is left is the closing quote, or a control byte.
done:
	SUB  DST, OUT
	SUB  SRC, IN
	MOVD OUT, written+48(FP)
	MOVD IN, read+56(FP)
	RET

escape:
	REQUIRE(2)
	MOVBU 1(IN), R0
	CMP   $'u', R0
	BEQ   unit
	MOVD  $·unescaped(SB), TABLE
	MOVBU (TABLE)(R0), R0
	CBZ   R0, done
	MOVB  R0, (OUT)
	RESUME_AFTER(2, $1)

unit:
	MOVD $·hexValues(SB), TABLE
	READ_UNIT(UNIT_SIZE)
	CMP  $0x800, R0
	BLT  under800
	LSR  $11, R0, R1
	CMP  $(0xD800>>11), R1
	BEQ  surrogate
	WRITE_CONTINUATION(2)
	WRITE_CONTINUATION(1)
	WRITE_LEAD(0xE0)
	RESUME_AFTER(UNIT_SIZE, $3)

under800:
	CMP $0x80, R0
	BLT under80
	WRITE_CONTINUATION(1)
	WRITE_LEAD(0xC0)
	RESUME_AFTER(UNIT_SIZE, $2)

under80:
	MOVB R0, (OUT)
	RESUME_AFTER(UNIT_SIZE, $1)

	// A high surrogate and a low one each bring ten bits (RFC 2781, section 2.2).
surrogate:
	TBNZ  $10, R0, done // A low one comes first.
	AND   $0x3FF, R0, R2
	READ_UNIT(2*UNIT_SIZE)
	MOVHU UNIT_SIZE(IN), R1
	MOVD  $('\\' | 'u'<<8), R3
	CMP   R3, R1
	BNE   done
	LSR   $10, R0, R1
	CMP   $(0xDC00>>10), R1
	BNE   done
	AND   $0x3FF, R0
	ORR   R2<<10, R0
	ADD   $0x10000, R0
	WRITE_CONTINUATION(3)
	WRITE_CONTINUATION(2)
	WRITE_CONTINUATION(1)
	WRITE_LEAD(0xF0)
	RESUME_AFTER(2*UNIT_SIZE, $4)

multibyte:
	PREPARE_FAULTS
	BEGIN_MULTIBYTE
	END_MULTIBYTE
	B done

	LOAD_SHORT_FINAL

// WRITE_ESCAPE replaces size bytes of src with the packed escape TABLE[R0], whose top byte is its length.
#define WRITE_ESCAPE(size) \
	MOVD (TABLE)(R0<<3), R0 \
	MOVD R0, (OUT)          \
	RESUME_AFTER(size, R0>>56)

// func quote(dst []byte, src string, html bool) (written, read int)
TEXT ·quote(SB), NOSPLIT, $0-64
	MOVD  dst_base+0(FP), DST
	MOVD  dst_len+8(FP), R0
	BEGIN_DST
	MOVD  src_base+24(FP), SRC
	MOVD  src_len+32(FP), R0
	BEGIN_SRC
	LOAD_FINAL
	MOVD  $·jsonStops(SB), R0
	MOVD  $·htmlStops(SB), R1
	MOVBU html+40(FP), R2
	CMP   $0, R2
	CSEL  EQ, R0, R1, R0
	PREPARE_STOPS
	MOVD  ZR, STOPS

	COPY_ASCII
	TBNZ $7, R0, multibyte
	MOVD $·asciiEscapes(SB), TABLE
	WRITE_ESCAPE(1)

multibyte:
	PREPARE_FAULTS
	VMOVI $0x01, EACH_01.B16
	VMOVI $0xA9, EACH_A9.B16
	VMOVI $0xE2, EACH_E2.B16
	BEGIN_MULTIBYTE

	// U+2028 and U+2029, which are E2 80 A8 and E2 80 A9, count as faults.
	// They are rare, and so leave the loop by a test that it makes anyway.
	VORR  EACH_01.B16, BLOCK.B16, HITS.B16
	VCMEQ EACH_A9.B16, HITS.B16, HITS.B16
	VCMEQ EACH_80.B16, BACK1.B16, TEMP.B16
	VAND  TEMP.B16, HITS.B16, HITS.B16
	VCMEQ EACH_E2.B16, BACK2.B16, TEMP.B16
	VAND  TEMP.B16, HITS.B16, HITS.B16
	VORR  HITS.B16, FAULTS.B16, FAULTS.B16
	END_MULTIBYTE

	// Escape the character at IN if it is one of those two.
	CMP   LAST_ROOM, OUT
	BGT   done
	REQUIRE(3)
	MOVHU (IN), R0
	MOVD  $0x80E2, R1
	CMP   R1, R0
	BNE   done
	MOVBU 2(IN), R0
	SUB   $0xA8, R0
	CMP   $1, R0
	BHI   done
	MOVD  $·separatorEscapes(SB), TABLE
	MOVD  ZR, STOPS // They counted from where IN stood before.
	WRITE_ESCAPE(3)

done:
	SUB  DST, OUT
	SUB  SRC, IN
	MOVD OUT, written+48(FP)
	MOVD IN, read+56(FP)
	RET

	LOAD_SHORT_FINAL

// func indexSpecial(src []byte) int
TEXT ·indexSpecial(SB), NOSPLIT, $0-32
	MOVD $·jsonStops(SB), R0
	PREPARE_STOPS

	// Scan no more than a chunk. R1 and R2 last until the tail, since the loop's macros use no scratch.
	MOVD src_base+0(FP), SRC
	MOVD src_len+8(FP), R1
	MOVD $const_chunkSize, R2
	CMP  R2, R1
	CSEL LT, R1, R2, R0
	BEGIN_SRC

loop:
	CMP  LAST_BLOCK, IN
	BGT  tail
	VLD1 (IN), [BLOCK.B16]

loaded:
	ADD $BLOCK_SIZE, IN
	HIGH_NIBBLES
	FIND_STOPS(STOPS_HIGH)
	MASK(STOPS)
	CBZ STOPS, loop

	FIRST_BIT(STOPS, R0)
	SUB  SRC, IN
	SUB  $BLOCK_SIZE, IN
	ADD  R0>>2, IN
	MOVD IN, ret+24(FP)
	RET

tail:
	CMP R2, R1
	BGT long
	LOAD_FINAL
	LOAD_TAIL
	B   loaded

long:
	B ·indexSpecialPastChunk(SB)

	LOAD_SHORT_FINAL

// func validUTF8(src string) bool
TEXT ·validUTF8(SB), NOSPLIT, $0-17
	MOVD  src_base+0(FP), SRC
	MOVD  src_len+8(FP), R0
	CMP   $const_chunkSize, R0
	BGT   long
	BEGIN_SRC
	LOAD_FINAL
	VMOVI $0x80, EACH_80.B16
	SUB   $(3*BLOCK_SIZE), LAST_BLOCK, LAST_RUN

	// ASCII is passed over four blocks at a time, and then one. IN is on a character boundary.
ascii_run:
	CMP  LAST_RUN, IN
	BGT  ascii_block
	VLD1 (IN), [V24.B16, V25.B16, V26.B16, V27.B16]
	VORR V25.B16, V24.B16, V24.B16
	VORR V27.B16, V26.B16, V26.B16
	VORR V26.B16, V24.B16, V24.B16
	FIND_WIDE(V24)
	CBNZ R0, ascii_block
	ADD  $(4*BLOCK_SIZE), IN
	B    ascii_run

ascii_block:
	CMP  LAST_BLOCK, IN
	BGT  ascii_tail
	VLD1 (IN), [BLOCK.B16]
	FIND_WIDE(BLOCK)
	CBNZ R0, multibyte
	ADD  $BLOCK_SIZE, IN
	B    ascii_block

	// FINAL holds all of the tail.
ascii_tail:
	FIND_WIDE(FINAL)
	CBZ R0, result

multibyte:
	VMOVI $0x0F, EACH_0F.B16
	PREPARE_FAULTS

multibyte_loop:
	CMP    LAST_BLOCK, IN
	BGT    tail
	VLD1.P BLOCK_SIZE(IN), [BLOCK.B16]
	HIGH_NIBBLES
	FIND_FAULTS
	VCMTST FAULTS.B16, FAULTS.B16, HITS.B16
	MASK(R0)
	CBNZ   R0, result
	FIND_WIDE(BLOCK)
	CBNZ   R0, multibyte_loop
	B      ascii_run

	// The padding exposes a character that is cut off, so even an empty tail is checked.
tail:
	LOAD_TAIL
	HIGH_NIBBLES
	FIND_FAULTS
	VCMTST FAULTS.B16, FAULTS.B16, HITS.B16
	MASK(R0)

	// The text is valid if R0 is zero.
result:
	CMP  $0, R0
	CSET EQ, R0
	MOVB R0, ret+16(FP)
	RET

long:
	B ·validUTF8ByChunks(SB)

	LOAD_SHORT_FINAL

// The last two kernels take a span of 64 bytes. VLD4 deals them out to four
// registers in turn, so that byte n of each register comes from src[4*n:4*n+4].
#define SPAN0 V24
#define SPAN1 V25
#define SPAN2 V26
#define SPAN3 V27

// Each of these has the results of a test of one of those registers.
#define FOUND0 V28
#define FOUND1 V29
#define FOUND2 V30
#define FOUND3 HITS

// SPAN_MASK sets R0 to one bit for each byte of the span: the top bit of its result. Shifts that
// insert bring the four bits of src[4*n:4*n+4] together in both nibbles of byte n, of which MASK keeps one.
#define SPAN_MASK \
	VSRI $1, FOUND0.B16, FOUND1.B16 \
	VSRI $1, FOUND2.B16, FOUND3.B16 \
	VSRI $2, FOUND1.B16, FOUND3.B16 \
	VSRI $4, FOUND3.B16, FOUND3.B16 \
	MASK(R0)

// MATCH_SPAN sets R0 to one bit for each byte of the span that equals those of TEMP.
#define MATCH_SPAN \
	VCMEQ TEMP.B16, SPAN0.B16, FOUND0.B16 \
	VCMEQ TEMP.B16, SPAN1.B16, FOUND1.B16 \
	VCMEQ TEMP.B16, SPAN2.B16, FOUND2.B16 \
	VCMEQ TEMP.B16, SPAN3.B16, FOUND3.B16 \
	SPAN_MASK

// func structure(src []byte) (quotes, backslashes, opens, closes uint64)
TEXT ·structure(SB), NOSPLIT, $0-56
	MOVD src_base+0(FP), SRC
	VLD4 (SRC), [SPAN0.B16, SPAN1.B16, SPAN2.B16, SPAN3.B16]

	VMOVI $'"', TEMP.B16
	MATCH_SPAN
	MOVD  R0, quotes+24(FP)
	VMOVI $'\\', TEMP.B16
	MATCH_SPAN
	MOVD  R0, backslashes+32(FP)

	// Square and curly brackets differ only in bit 5.
	VMOVI $0x20, TEMP.B16
	VORR  TEMP.B16, SPAN0.B16, SPAN0.B16
	VORR  TEMP.B16, SPAN1.B16, SPAN1.B16
	VORR  TEMP.B16, SPAN2.B16, SPAN2.B16
	VORR  TEMP.B16, SPAN3.B16, SPAN3.B16
	VMOVI $'{', TEMP.B16
	MATCH_SPAN
	MOVD  R0, opens+40(FP)
	VMOVI $'}', TEMP.B16
	MATCH_SPAN
	MOVD  R0, closes+48(FP)
	RET

// func delimiters(src []byte, separator uint64) (separators, specials, wide uint64)
TEXT ·delimiters(SB), NOSPLIT, $0-56
	MOVD src_base+0(FP), SRC
	VLD4 (SRC), [SPAN0.B16, SPAN1.B16, SPAN2.B16, SPAN3.B16]

	MOVD separator+24(FP), R0
	VDUP R0, TEMP.B16
	MATCH_SPAN
	MOVD R0, separators+32(FP)

	MOVD $·csvSpecials(SB), R0
	VLD1 (R0), [V16.B16, V17.B16, V18.B16]
	VTBL SPAN0.B16, [V16.B16, V17.B16, V18.B16], FOUND0.B16
	VTBL SPAN1.B16, [V16.B16, V17.B16, V18.B16], FOUND1.B16
	VTBL SPAN2.B16, [V16.B16, V17.B16, V18.B16], FOUND2.B16
	VTBL SPAN3.B16, [V16.B16, V17.B16, V18.B16], FOUND3.B16
	SPAN_MASK
	MOVD R0, specials+40(FP)

	// A byte beyond ASCII has its top bit set already.
	VMOV SPAN0.B16, FOUND0.B16
	VMOV SPAN1.B16, FOUND1.B16
	VMOV SPAN2.B16, FOUND2.B16
	VMOV SPAN3.B16, FOUND3.B16
	SPAN_MASK
	MOVD R0, wide+48(FP)
	RET
