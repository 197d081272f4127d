package keyspace

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kermes/kermes/keyspace/internal/engine"
)

// LCSMatch is a run of bytes that two strings share.
type LCSMatch struct {
	A, B int // where it starts in each
	Len  int
}

// LCS returns a longest common subsequence of two strings, and its runs from last
// to first. It takes O(len(a) × len(b)) time, under no lock, and as many bits. That
// product may be up to [MaxLCSCells]. Redis: LCS.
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
	// The walk back needs one bit of each cell: whether dropping a's byte leaves a
	// longer subsequence than dropping b's. So one row of lengths is enough.
	dropA := make([]uint64, (len(a)*len(b)+63)/64)
	row := make([]int32, len(b))
	for i, cell := 0, 0; i < len(a); i++ {
		var left, diagonal int32
		for j, above := range row {
			switch {
			case a[i] == b[j]:
				left = diagonal + 1
			case above > left:
				left = above
				dropA[cell/64] |= 1 << (cell % 64)
			}
			row[j], diagonal = left, above
			cell++
		}
	}

	var common []byte
	var matches []LCSMatch
	for i, j := len(a)-1, len(b)-1; i >= 0 && j >= 0; {
		switch cell := i*len(b) + j; {
		case a[i] == b[j]:
			common = append(common, a[i])
			if last := len(matches) - 1; last >= 0 && matches[last].A == i+1 && matches[last].B == j+1 {
				matches[last] = LCSMatch{i, j, matches[last].Len + 1}
			} else {
				matches = append(matches, LCSMatch{i, j, 1})
			}
			i, j = i-1, j-1
		case dropA[cell/64]&(1<<(cell%64)) != 0:
			i--
		default:
			j--
		}
	}
	slices.Reverse(common)
	return string(common), matches
}
