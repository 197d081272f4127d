package streamlog

import (
	"math"
	"math/bits"
	"strconv"
)

// ID identifies an entry. It converts to and from stream.ID.
type ID struct{ Ms, Seq uint64 }

// MaxID is the greatest ID.
var MaxID = ID{math.MaxUint64, math.MaxUint64}

// Less reports whether id comes before other.
func (id ID) Less(other ID) bool {
	return id.Ms < other.Ms || id.Ms == other.Ms && id.Seq < other.Seq
}

// below is Less as 1 or 0, with no branch to mispredict.
func (id ID) below(other ID) int {
	_, borrow := bits.Sub64(id.Seq, other.Seq, 0)
	_, borrow = bits.Sub64(id.Ms, other.Ms, borrow)
	return int(borrow)
}

// Next returns the ID after id, or false at the end.
func (id ID) Next() (ID, bool) {
	if id.Seq < math.MaxUint64 {
		return ID{id.Ms, id.Seq + 1}, true
	}
	return ID{id.Ms + 1, 0}, id.Ms < math.MaxUint64
}

// Prev returns the ID before id, or false at the start.
func (id ID) Prev() (ID, bool) {
	if id.Seq > 0 {
		return ID{id.Ms, id.Seq - 1}, true
	}
	return ID{id.Ms - 1, math.MaxUint64}, id.Ms > 0
}

// AppendTo appends the form "ms-seq" to b.
func (id ID) AppendTo(b []byte) []byte {
	return strconv.AppendUint(append(strconv.AppendUint(b, id.Ms, 10), '-'), id.Seq, 10)
}

// String returns the form "ms-seq".
func (id ID) String() string {
	var buf [41]byte
	return string(id.AppendTo(buf[:0]))
}

// Rank tries both ends first, because streams are used as queues. Then it counts: one
// key in each cache line, so that all are fetched at once, and the keys of one line.
func (id ID) Rank(keys []ID) (rank int) {
	switch {
	case len(keys) == 0 || !id.Less(keys[len(keys)-1]):
		return len(keys)
	case id.Less(keys[0]):
		return 0
	case id == keys[0]:
		return 1
	}
	const line = 4
	for i := line - 1; i < len(keys); i += line {
		rank += line - line*id.below(keys[i])
	}
	for _, key := range keys[rank:min(rank+line-1, len(keys))] {
		rank += 1 - id.below(key)
	}
	return rank
}
