//go:build !purego

#include "textflag.h"

// The number of set bits in each nibble.
DATA nibbleOnes<>+0(SB)/8, $0x0302020102010100
DATA nibbleOnes<>+8(SB)/8, $0x0403030203020201
GLOBL nibbleOnes<>(SB), RODATA|NOPTR, $16

// 128, 64, ... 1 between zeros. From offset 8 it weighs the lower half of
// sixteen values, and from offset 0 the upper half.
DATA halvings<>+0(SB)/8, $0
DATA halvings<>+8(SB)/8, $0x0102040810204080
DATA halvings<>+16(SB)/8, $0
GLOBL halvings<>(SB), RODATA|NOPTR, $24

// SPLAT fills y, whose lower half is x, with a byte.
#define SPLAT(value, x, y) \
	MOVL $value, AX; \
	VMOVD AX, x; \
	VPBROADCASTB x, y

// TOTAL adds up the four words of y, whose lower half is x. It spoils X0.
#define TOTAL(y, x, result) \
	VEXTRACTI128 $1, y, X0; \
	VPADDQ X0, x, x; \
	VPSRLDQ $8, x, X0; \
	VPADDQ X0, x, x; \
	VMOVQ x, result

// STEP combines y with 32 bytes of a source. It spoils Y4.
#define STEP(OP, offset, y) \
	VMOVDQU offset(SI)(AX*1), Y4; \
	OP y, Y4, y

// APPLY is the whole loop of one operator, and returns. It takes a block from
// every source before it stores, so that their cache misses overlap. BX runs
// over the sources' slice headers.
#define APPLY(block, source, OP) \
block: \
	MOVQ R8, BX; \
	MOVQ (BX), SI; \
	VMOVDQU (SI)(AX*1), Y0; \
	VMOVDQU 32(SI)(AX*1), Y1; \
	VMOVDQU 64(SI)(AX*1), Y2; \
	VMOVDQU 96(SI)(AX*1), Y3; \
source: \
	ADDQ $24, BX; \
	MOVQ (BX), SI; \
	STEP(OP, 0, Y0); \
	STEP(OP, 32, Y1); \
	STEP(OP, 64, Y2); \
	STEP(OP, 96, Y3); \
	CMPQ BX, R9; \
	JB source; \
	VMOVDQU Y0, (DI)(AX*1); \
	VMOVDQU Y1, 32(DI)(AX*1); \
	VMOVDQU Y2, 64(DI)(AX*1); \
	VMOVDQU Y3, 96(DI)(AX*1); \
	ADDQ $128, AX; \
	CMPQ AX, CX; \
	JB block; \
	VZEROUPPER; \
	RET

// func applyBlocks(op Op, dst *byte, first, last *[]byte, n int)
TEXT ·applyBlocks(SB), NOSPLIT, $0-40
	MOVQ op+0(FP), BX
	MOVQ dst+8(FP), DI
	MOVQ first+16(FP), R8
	MOVQ last+24(FP), R9
	MOVQ n+32(FP), CX
	XORL AX, AX
	CMPQ BX, $1
	JB   and
	JE   or
	CMPQ BX, $3
	JB   xor
	JE   andNot
	APPLY(max, maxSource, VPMAXUB)
	APPLY(and, andSource, VPAND)
	APPLY(or, orSource, VPOR)
	APPLY(xor, xorSource, VPXOR)
	APPLY(andNot, andNotSource, VPANDN)

// ONES leaves in y the number of set bits in each of 32 bytes. It spoils Y4.
#define ONES(offset, y) \
	VMOVDQU offset(SI), y; \
	VPSRLW $4, y, Y4; \
	VPAND Y6, y, y; \
	VPAND Y6, Y4, Y4; \
	VPSHUFB y, Y5, y; \
	VPSHUFB Y4, Y5, Y4; \
	VPADDB Y4, y, y

// func onesBlocks(b *byte, n int) int
TEXT ·onesBlocks(SB), NOSPLIT, $0-24
	MOVQ b+0(FP), SI
	MOVQ n+8(FP), CX
	VBROADCASTI128 nibbleOnes<>(SB), Y5
	SPLAT(0x0f, X6, Y6)
	VPXOR Y7, Y7, Y7
	VPXOR Y8, Y8, Y8

loop:
	ONES(0, Y0)
	ONES(32, Y1)
	ONES(64, Y2)
	ONES(96, Y3)
	VPADDB  Y1, Y0, Y0
	VPADDB  Y3, Y2, Y2
	VPADDB  Y2, Y0, Y0
	VPSADBW Y7, Y0, Y0
	VPADDQ  Y0, Y8, Y8
	ADDQ    $128, SI
	SUBQ    $128, CX
	JNZ     loop

	TOTAL(Y8, X8, AX)
	MOVQ AX, ret+16(FP)
	VZEROUPPER
	RET

// WEIGH looks up the sixteen register values from first on, and adds the weights
// of the lower eight to lower and of the rest to upper. The saturating add gives
// every other value a top bit, for which VPSHUFB yields zero.
#define WEIGH(first, lower, upper) \
	VPSUBB first, Y0, Y1; \
	VPADDUSB Y5, Y1, Y1; \
	VPSHUFB Y1, Y3, Y2; \
	VPSHUFB Y1, Y4, Y1; \
	VPSADBW Y9, Y2, Y2; \
	VPSADBW Y9, Y1, Y1; \
	VPADDQ Y2, lower, lower; \
	VPADDQ Y1, upper, upper

// ABOVE adds to count the number of registers above limit.
#define ABOVE(limit, count) \
	VPCMPGTB limit, Y0, Y1; \
	VPMOVMSKB Y1, AX; \
	POPCNTL AX, AX; \
	ADDQ AX, count

// func tallyBlocks(registers *byte, n int) (weight uint64, filled, high int)
TEXT ·tallyBlocks(SB), NOSPLIT, $0-40
	MOVQ registers+0(FP), SI
	MOVQ n+8(FP), CX
	VBROADCASTI128 halvings<>+8(SB), Y3
	VBROADCASTI128 halvings<>+0(SB), Y4
	SPLAT(0x70, X5, Y5)
	SPLAT(1, X6, Y6)
	SPLAT(17, X7, Y7)
	SPLAT(32, X8, Y8)
	VPXOR Y9, Y9, Y9
	VPXOR Y10, Y10, Y10
	VPXOR Y11, Y11, Y11
	VPXOR Y12, Y12, Y12
	VPXOR Y13, Y13, Y13
	XORL  BX, BX
	XORL  DX, DX

loop:
	VMOVDQU (SI), Y0
	WEIGH(Y6, Y10, Y11)
	WEIGH(Y7, Y12, Y13)
	ABOVE(Y9, BX)
	ABOVE(Y8, DX)
	ADDQ $32, SI
	SUBQ $32, CX
	JNZ  loop

	VPSLLQ $24, Y10, Y10
	VPSLLQ $16, Y11, Y11
	VPSLLQ $8, Y12, Y12
	VPADDQ Y11, Y10, Y10
	VPADDQ Y13, Y12, Y12
	VPADDQ Y12, Y10, Y10
	TOTAL(Y10, X10, AX)
	MOVQ AX, weight+16(FP)
	MOVQ BX, filled+24(FP)
	MOVQ DX, high+32(FP)
	VZEROUPPER
	RET
