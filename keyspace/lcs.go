package keyspace

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"github.com/kermes/kermes/keyspace/internal/engine"
)

// LCSMatch is a run of bytes that two strings share.
type LCSMatch struct {
	A, B int // where it starts in each
	Len  int
}

// LCS returns a longest common subsequence of two strings, and its runs from last
// to first. For each byte of a and 64 bytes of b, it takes a step, under no lock, and a
// word of memory. The product of the lengths may be up to [MaxLCSCells]. Redis: LCS.
func (s *Scope) LCS(nameA, nameB string) (common string, matches []LCSMatch, err error) {
	var a, b string
	err = s.core().Run(engine.Reading, []string{nameA, nameB}, func(op *engine.Op) error {
		slotA, slotB := op.Look(nameA), op.Look(nameB)
		lenA, errA := slotA.Value().TextLen()
		lenB, errB := slotB.Value().TextLen()
		if err := cmp.Or(errA, errB); err != nil {
			return err
		}
		if int64(lenA+1)*int64(lenB+1) > MaxLCSCells {
			return fmt.Errorf("%w: LCS of %d and %d bytes", ErrTooLarge, lenA, lenB)
		}
		a, _, _ = slotA.Value().Text()
		b, _, _ = slotB.Value().Text()
		return nil
	})
	if err != nil {
		return "", nil, err
	}
	common, matches = longestCommonSubsequence(a, b)
	return common, matches, nil
}

func longestCommonSubsequence(a, b string) (string, []LCSMatch) {
	const short = 128 // up to this, the work is done on the stack
	words := len(a) * ((len(b) + 63) / 64)
	level := slices.Grow(make([]uint64, 0, 2*short), words)[:words]
	markLevel(level, a, b)

	common, matches := make([]byte, 0, short), make([]LCSMatch, 0, short/4)
	for i, j := len(a)-1, len(b)-1; i >= 0 && j >= 0; {
		if a[i] != b[j] {
			// Drop b's byte if that loses nothing, and else a's.
			dropB := int(level[j>>6*len(a)+i] >> (j & 63) & 1)
			i, j = i-1+dropB, j-dropB
			continue
		}
		run := LCSMatch{}
		for ; i >= 0 && j >= 0 && a[i] == b[j]; i, j = i-1, j-1 {
			common, run = append(common, a[i]), LCSMatch{i, j, run.Len + 1}
		}
		matches = append(matches, run)
	}
	slices.Reverse(common)
	return string(common), append([]LCSMatch(nil), matches...)
}

// markLevel sets a bit for each i and j where a[:i+1] has no more in common with b[:j+1]
// than with b[:j]. It is bit j%64 of level[j/64*len(a)+i], and level starts as zeros.
// One addition works out a word: its carries move each step up to the next match.
func markLevel(level []uint64, a, b string) {
	for ; len(level) > 0; b = b[min(len(b), 64):] {
		var places [256]uint64 // of each byte, among these 64 of b
		for j := range min(len(b), 64) {
			places[b[j]] |= 1 << j
		}
		strip := level[:len(a)]
		level = level[len(a):]
		word := ^uint64(0)
		for i, carry := range strip {
			matched := word & places[a[i]]
			sum, carry := bits.Add64(word, matched, carry)
			word = sum | word&^matched
			if strip[i] = word; i < len(level) {
				level[i] = carry // waits there for the next strip
			}
		}
	}
}
