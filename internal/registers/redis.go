package registers

import (
	"errors"
	"fmt"
	"slices"

	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/vector"
)

// Redis's string has a header of 16 bytes: "HYLL", 0 for dense or 1 for sparse,
// three spare bytes, and a cached count, little-endian, whose top bit marks it
// as out of date. We always write that mark, and never trust a cached count.
//
// A dense body packs the registers in six bits each, low bits first. A sparse
// body is opcodes that together cover every register:
//
//	00nnnnnn           n+1 zeros
//	01nnnnnn nnnnnnnn  n+1 zeros
//	1vvvvvnn           n+1 registers of value v+1
const (
	magic        = "HYLL"
	denseHeader  = magic + "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x80"
	sparseHeader = magic + "\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x80"
	headerSize   = len(denseHeader)
	packedSize   = Count * 6 / 8

	longZerosOp    = 0x40
	valueOp        = 0x80
	maxShortZeros  = 64
	maxValueRun    = 4
	maxSparseValue = 32

	// maxSparseSize is the default of Redis's hll-sparse-max-bytes.
	maxSparseSize = 3000
)

// ErrNotSketch reports a string that Redis would not take for a HyperLogLog.
var ErrNotSketch = errors.New("hll: not a HyperLogLog")

// zerosSize returns how many bytes n zero registers take.
func zerosSize(n int) int { return int(uint32(-n)>>31 + uint32(maxShortZeros-n)>>31) }

// runsSize returns how many bytes the registers [lo, hi) take, given their entries.
func runsSize(entries []entry, lo, hi int) (size int) {
	for i := 0; i < len(entries); {
		n := runLength(entries[i:])
		size += zerosSize(entries[i].index()-lo) + 1
		lo, i = entries[i].index()+n, i+n
	}
	return size + zerosSize(hi-lo)
}

// runLength returns how many of entries their first opcode covers.
func runLength(entries []entry) int {
	n := 1
	for n < len(entries) && entries[n-1].precedes(entries[n]) && n < maxValueRun {
		n++
	}
	return n
}

// RedisLen returns the length of Redis's string, in O(1).
func (b *Bank) RedisLen() int { return b.redisLen() }

func (c *contents) redisLen() int {
	if c.dense != nil {
		return headerSize + packedSize
	}
	return c.sparseSize()
}

// AppendRedis appends Redis's string, which depends only on the registers and
// on whether the bank is dense.
func (b *Bank) AppendRedis(dst []byte) []byte { return b.appendRedis(dst) }

func (c *contents) appendRedis(dst []byte) []byte {
	dst = slices.Grow(dst, c.redisLen())
	if c.dense != nil {
		dst = append(dst, denseHeader...)
		for r := c.dense[:]; len(r) >= 4; r = r[4:] {
			dst = append(dst, r[0]|r[1]<<6, r[1]>>2|r[2]<<4, r[2]>>4|r[3]<<2)
		}
		return dst
	}
	dst = append(dst, sparseHeader...)
	next := 0
	for entries := c.sparse; len(entries) > 0; {
		e, n := entries[0], runLength(entries)
		dst = append(appendZeros(dst, e.index()-next), valueOp|(e.value()-1)<<2|byte(n-1))
		next, entries = e.index()+n, entries[n:]
	}
	return appendZeros(dst, Count-next)
}

func appendZeros(dst []byte, n int) []byte {
	switch {
	case n > maxShortZeros:
		return append(dst, longZerosOp|byte((n-1)>>8), byte(n-1))
	case n > 0:
		return append(dst, byte(n-1))
	}
	return dst
}

// LoadRedis replaces b with Redis's string. It fails with ErrNotSketch or
// codec.ErrCorrupt, and then b is unchanged.
func (b *Bank) LoadRedis(data []byte) error {
	if len(data) < headerSize || string(data[:len(magic)]) != magic {
		return fmt.Errorf("%w: it lacks the %s header", ErrNotSketch, magic)
	}
	form, body := data[len(magic)], data[headerSize:]
	if form > 1 {
		return fmt.Errorf("%w: unknown encoding %d", ErrNotSketch, form)
	}
	if form == 0 {
		if !b.loadDense(body) {
			return fmt.Errorf("%w: dense registers take %d bytes, not %d", ErrNotSketch, packedSize, len(body))
		}
	} else if !b.loadSparse(body) {
		return fmt.Errorf("hll: %w: the sparse runs do not cover exactly %d registers", codec.ErrCorrupt, Count)
	}
	return nil
}

func (b *Bank) loadDense(body []byte) (ok bool) {
	if len(body) != packedSize {
		return false
	}
	registers := new([Count]byte)
	for r := registers[:]; len(r) >= 4 && len(body) >= 3; r, body = r[4:], body[3:] {
		x, y, z := body[0], body[1], body[2]
		r[0], r[1], r[2], r[3] = x&MaxValue, (x>>6|y<<2)&MaxValue, (y>>4|z<<4)&MaxValue, z>>2
	}
	b.contents = contents{dense: registers, mark: b.owner.Mark(), tally: vector.TallyOf(registers[:])}
	return true
}

func (b *Bank) loadSparse(body []byte) (ok bool) {
	entries := make([]entry, 0, min(len(body)*5/8, Count))
	index := 0
	for ; len(body) > 0 && index < Count; body = body[1:] {
		switch op := body[0]; {
		case op >= valueOp:
			for range op%maxValueRun + 1 {
				entries = append(entries, newEntry(index, op>>2%maxSparseValue+1))
				index++
			}
		case op < longZerosOp:
			index += int(op) + 1
		case len(body) < 2:
			return false
		default:
			body = body[1:]
			index += int(op-longZerosOp)<<8 + int(body[0]) + 1
		}
	}
	if index != Count || len(body) > 0 {
		return false
	}
	b.setEntries(entries)
	return true
}
