// Package radix sorts strings by their bytes, several times as fast as comparing them.
//
// A comparison follows two pointers, and the processor can't predict its outcome. So
// each string is read once into a word, which holds the seven bytes that follow what
// its group has in common. A group is dealt into buckets by eight of the highest bits
// in which its words differ, and each bucket is a group in turn. The strings are read
// again only where words tie.
package radix

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
)

const (
	wordBytes = 7  // the low byte of a word is how many are left, up to 8
	fewest    = 24 // a smaller group is not worth dealing
	// maxRounds bounds the work on strings that part from the rest one at a time.
	maxRounds = 32
)

// Sort puts texts in ascending order, in O(n) extra memory.
func Sort(texts []string) { SortPart(texts, 0, len(texts)) }

// SortPart puts in texts[lo:hi] what Sort would, and the others around it in any
// order. A small part takes about O(n).
func SortPart(texts []string, lo, hi int) {
	if len(texts) < fewest {
		slices.Sort(texts)
		return
	}
	n := len(texts)
	items := make([]item, 2*n)
	s := sorter{texts: slices.Clone(texts), items: items[:n], spare: items[n:], lo: lo, hi: hi}
	for i := range s.items {
		s.items[i].index = i
	}
	s.sort(0, n, s.read(s.items, 0), maxRounds)
	for i, it := range s.items {
		texts[i] = s.texts[it.index]
	}
}

type item struct {
	word  uint64
	index int // in texts
}

type sorter struct {
	texts        []string
	items, spare []item
	lo, hi       int
}

// read fills the words of a group whose texts agree before depth. It returns where
// they first differ, which is where the words start.
func (s *sorter) read(group []item, depth int) int {
	common := s.texts[group[0].index][depth:]
	for i := 1; i < len(group) && common != ""; i++ {
		if rest := s.texts[group[i].index][depth:]; !strings.HasPrefix(rest, common) {
			n := 0
			for n < len(rest) && rest[n] == common[n] {
				n++
			}
			common = common[:n]
		}
	}
	depth += len(common)
	for i := range group {
		group[i].word = wordOf(s.texts[group[i].index][depth:])
	}
	return depth
}

func wordOf(text string) uint64 {
	if len(text) > wordBytes {
		return binary.BigEndian.Uint64([]byte(text[:8]))&^0xff | (wordBytes + 1)
	}
	var padded [8]byte
	copy(padded[:], text)
	return binary.BigEndian.Uint64(padded[:]) | uint64(len(text))
}

// sort orders items[from:to], whose words start at depth.
func (s *sorter) sort(from, to, depth, rounds int) {
	group := s.items[from:to]
	switch {
	case to <= s.lo || from >= s.hi:
		return
	case len(group) < fewest:
		s.insert(group)
		return
	case rounds == 0:
		slices.SortFunc(group, func(a, b item) int { return strings.Compare(s.texts[a.index], s.texts[b.index]) })
		return
	}
	var differing uint64
	for _, it := range group {
		differing |= it.word ^ group[0].word
	}
	if differing == 0 {
		if group[0].word&0xff > wordBytes { // or else the texts have ended, and are equal
			s.sort(from, to, s.read(group, depth+wordBytes), rounds-1)
		}
		return
	}
	var ends [256]int
	deal(group, s.spare[from:to], differing, &ends)
	start := 0
	for _, end := range &ends {
		if end-start > 1 {
			s.sort(from+start, from+end, depth, rounds-1)
		}
		start = end
	}
}

// deal orders a group by two runs of four bits, each from the highest that differs, and
// notes where each bucket ends. One run of eight would take in only one decimal digit.
func deal(group, spare []item, differing uint64, ends *[256]int) {
	high := max(bits.Len64(differing)-4, 0) & 63
	low := max(bits.Len64(differing&(1<<high-1))-4, 0) & 63
	bucketOf := func(it item) byte { return byte(it.word>>high<<4 | it.word>>low&0xf) }
	for _, it := range group {
		ends[bucketOf(it)]++
	}
	start := 0
	for bucket, size := range ends {
		ends[bucket], start = start, start+size
	}
	for _, it := range group {
		end := &ends[bucketOf(it)]
		spare[*end] = it
		*end++
	}
	copy(group, spare)
}

// insert is an insertion sort.
func (s *sorter) insert(group []item) {
	for i := 1; i < len(group); i++ {
		it, at := group[i], i
		for ; at > 0; at-- {
			before := group[at-1]
			if before.word < it.word || before.word == it.word && s.texts[before.index] <= s.texts[it.index] {
				break
			}
			group[at] = before
		}
		group[at] = it
	}
}
