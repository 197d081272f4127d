//go:build !purego

#include "textflag.h"

// COUNT64 applies BELOW to the 64 scores at AX, four at a time, and leaves in
// AX how many lanes it set. A set lane is -1, so subtracting it counts it.
#define COUNT16(BELOW, at) \
	BELOW(at, Y4)      \
	BELOW(at+32, Y5)   \
	BELOW(at+64, Y6)   \
	BELOW(at+96, Y7)   \
	VPADDQ Y4, Y5, Y4  \
	VPADDQ Y6, Y7, Y6  \
	VPADDQ Y4, Y6, Y4  \
	VPSUBQ Y4, Y2, Y2

#define COUNT64(BELOW) \
	VPXOR        Y2, Y2, Y2    \
	COUNT16(BELOW, 0)          \
	COUNT16(BELOW, 128)        \
	COUNT16(BELOW, 256)        \
	COUNT16(BELOW, 384)        \
	VEXTRACTI128 $1, Y2, X3    \
	VPADDQ       X3, X2, X2    \
	VPSHUFD      $0xee, X2, X3 \
	VPADDQ       X3, X2, X2    \
	VMOVQ        X2, AX        \
	VZEROUPPER

// Predicate 30 is "greater than, ordered, quiet".
#define FLOAT_BELOW(at, to) VCMPPD $30, (at)(AX), Y0, to;

#define INT_BELOW(at, to) \
	VPXOR    (at)(AX), Y1, to \
	VPCMPGTQ to, Y0, to;

// func countFloatsBelow(scores unsafe.Pointer, limit float64) int
TEXT ·countFloatsBelow(SB), NOSPLIT, $0-24
	MOVQ         scores+0(FP), AX
	VBROADCASTSD limit+8(FP), Y0
	COUNT64(FLOAT_BELOW)
	MOVQ         AX, ret+16(FP)
	RET

// func countIntsBelow(scores unsafe.Pointer, limit, flip uint64) int
TEXT ·countIntsBelow(SB), NOSPLIT, $0-32
	MOVQ         scores+0(FP), AX
	VPBROADCASTQ limit+8(FP), Y0
	VPBROADCASTQ flip+16(FP), Y1
	VPXOR        Y1, Y0, Y0
	COUNT64(INT_BELOW)
	MOVQ         AX, ret+24(FP)
	RET

// func indexByte(order *[63]uint8, b uint8) int
TEXT ·indexByte(SB), NOSPLIT, $0-24
	MOVQ         order+0(FP), AX
	VPBROADCASTB b+8(FP), Y0
	VPCMPEQB     (AX), Y0, Y1
	VPCMPEQB     31(AX), Y0, Y2
	VPMOVMSKB    Y1, AX
	VPMOVMSKB    Y2, BX
	VZEROUPPER
	SHLQ         $31, BX
	ORQ          BX, AX
	TZCNTQ       AX, AX // runs as BSF where there is no TZCNT, with the same result
	MOVQ         AX, ret+16(FP)
	RET

// Adds Y2 to the bytes that are below Y1 and not below Y0.
#define SHIFT32(at) \
	VMOVDQU  at(AX), Y3 \
	VPCMPGTB Y3, Y0, Y4 \
	VPCMPGTB Y3, Y1, Y5 \
	VPANDN   Y5, Y4, Y4 \
	VPAND    Y2, Y4, Y4 \
	VPADDB   Y4, Y3, Y3 \
	VMOVDQU  Y3, at(AX)

// func shiftBytes(ranks *[128]uint8, lo, hi, delta int)
TEXT ·shiftBytes(SB), NOSPLIT, $0-32
	MOVQ         ranks+0(FP), AX
	MOVQ         lo+8(FP), X0
	MOVQ         hi+16(FP), X1
	MOVQ         delta+24(FP), X2
	VPBROADCASTB X0, Y0
	VPBROADCASTB X1, Y1
	VPBROADCASTB X2, Y2
	SHIFT32(0)
	SHIFT32(32)
	SHIFT32(64)
	SHIFT32(96)
	VZEROUPPER
	RET
