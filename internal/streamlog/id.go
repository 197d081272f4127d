package streamlog

import (
	"math"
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

// Rank tries both ends first, because streams are used as queues.
func (id ID) Rank(keys []ID) int {
	lo, hi := 0, len(keys)
	switch {
	case hi == 0 || !id.Less(keys[hi-1]):
		return hi
	case id.Less(keys[0]):
		return 0
	case id == keys[0]:
		return 1
	}
	for lo < hi {
		if mid := int(uint(lo+hi) / 2); id.Less(keys[mid]) {
			hi = mid
		} else {
			lo = mid + 1
		}
	}
	return lo
}
