package pages

import (
	"sync"

	"github.com/kermes/kermes/internal/cow"
	"github.com/kermes/kermes/internal/vector"
)

// Op is an operator of BITOP.
type Op int

// "The others" are the union of all sources but the first. keyspace.BitOp has
// the same values.
const (
	And   Op = iota // in every source
	Or              // in any
	Xor             // in an odd number
	One             // in exactly one
	Not             // not in the first
	Diff            // in the first and not the others
	Diff1           // in the others and not the first
	AndOr           // in the first and the others
)

// Combine applies op to sources, of which none is nil. The result is as long as
// the longest.
func Combine(op Op, sources []*Store) *Store {
	result := new(Store)
	result.length = int32(Longest(sources))
	combine(op, sources, func(n int, data []byte) {
		if data = vector.TrimZeros(data); len(data) > 0 {
			result.edit(n, func(p *page, mark cow.Mark) { p.fill(data, mark) })
		}
	})
	return result
}

// CountCombined returns the number of set bits in what Combine would build.
func CountCombined(op Op, sources []*Store) (count int64) {
	combine(op, sources, func(_ int, data []byte) { count += int64(vector.Ones(data)) })
	return count
}

// Recombines reports whether Recombine can give s a result of the given length.
func (s *Store) Recombines(length int) bool {
	return 0 < length && length <= pageSize && length == s.Len()
}

// Recombine is Combine into the memory of s, which may be one of the sources.
func (s *Store) Recombine(op Op, sources []*Store) {
	skipped := true
	combine(op, sources, func(_ int, data []byte) {
		s.writePage(0, 0, data)
		skipped = false
	})
	if skipped {
		s.writePage(0, 0, zeros[:s.length])
	}
}

// Longest returns the greatest length among sources.
func Longest(sources []*Store) (length int) {
	for _, s := range sources {
		length = max(length, s.Len())
	}
	return length
}

// buffers is the memory of a workspace. To clear it for each call would cost more
// than to combine short strings.
type buffers [3 * pageSize]byte

var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

// combine works out one page of the result at a time, so that each source is
// read once and the rest stays in the first-level cache. It visits each page
// that may have a set bit.
func combine(op Op, sources []*Store, visit func(n int, data []byte)) {
	length := Longest(sources)
	if op == One && len(sources) <= 2 {
		op = Xor
	}
	scratch := spareBuffers.Get().(*buffers)
	defer spareBuffers.Put(scratch)
	end := pagesIn(length)
	for n := nextCandidate(op, sources, 0, end); n < end; n = nextCandidate(op, sources, n+1, end) {
		size := min(pageSize, length-n*pageSize)
		width := (size + 7) &^ 7
		w := workspace{uint(n), scratch[:width], scratch[width : 2*width], scratch[2*width : 3*width]}
		visit(n, w.apply(op, sources)[:size])
	}
}

// nextCandidate returns the first page in [n, end) where the result may have a
// set bit, or else end.
func nextCandidate(op Op, sources []*Store, n, end int) int {
	switch op {
	case Not:
		return n
	case Diff, AndOr:
		return sources[0].nextPage(n, end)
	case And:
		for i, agreed := 0, 0; agreed < len(sources) && n < end; i++ {
			if i == len(sources) {
				i = 0
			}
			if next := sources[i].nextPage(n, end); next > n {
				n, agreed = next, 0
			}
			agreed++
		}
		return n
	}
	for _, s := range sources {
		end = s.nextPage(n, end)
	}
	return end
}

// workspace has the buffers for one page of a result, all of one length.
type workspace struct {
	page     uint
	result   []byte
	operand  []byte // a source's page, when it must be spelled out
	repeated []byte // for One: the bits that are in two sources or more
}

func (w *workspace) apply(op Op, sources []*Store) []byte {
	switch op {
	case And:
		return w.fold(vector.And, sources)
	case Or:
		return w.fold(vector.Or, sources)
	case Xor:
		return w.fold(vector.Xor, sources)
	case One:
		return w.exactlyOne(sources)
	case Diff:
		others := w.fold(vector.Or, sources[1:])
		vector.Apply(vector.AndNot, w.result, w.view(sources[0]), others)
	case Diff1:
		others := w.fold(vector.Or, sources[1:])
		vector.Apply(vector.AndNot, w.result, others, w.view(sources[0]))
	case AndOr:
		others := w.fold(vector.Or, sources[1:])
		vector.Apply(vector.And, w.result, others, w.view(sources[0]))
	case Not:
		for n := copy(w.result, "\xff\xff\xff\xff\xff\xff\xff\xff"); n < len(w.result); n *= 2 {
			copy(w.result[n:], w.result[:n])
		}
		vector.Apply(vector.Xor, w.result, w.result, w.view(sources[0]))
	}
	return w.result
}

func (w *workspace) view(s *Store) []byte { return s.page(w.page).view(w.operand) }

// fold combines the sources' pages. It passes over empty ones, which And never
// meets and which make no difference to the rest.
func (w *workspace) fold(op vector.Op, sources []*Store) []byte {
	var batch [8][]byte // the first is the result so far
	n := 0
	for _, s := range sources {
		switch p := s.page(w.page); {
		case p.ones == 0:
		case n == 0:
			batch[0], n = p.view(w.result), 1
		default:
			batch[n] = p.view(w.operand)
			if n++; n == len(batch) || !p.holds(len(w.operand)) { // w.operand is then taken
				vector.Apply(op, w.result, batch[:n]...)
				batch[0], n = w.result, 1
			}
		}
	}
	switch n {
	case 0:
		return zeros[:len(w.result)]
	case 1:
		return batch[0]
	}
	vector.Apply(op, w.result, batch[:n]...)
	return w.result
}

func (w *workspace) exactlyOne(sources []*Store) []byte {
	clear(w.result)
	clear(w.repeated)
	for _, s := range sources {
		if s.page(w.page).ones > 0 {
			// A bit that drops out of the running XOR has been seen twice.
			operand := w.view(s)
			vector.Apply(vector.Xor, w.result, w.result, operand)
			vector.Apply(vector.AndNot, w.operand, operand, w.result)
			vector.Apply(vector.Or, w.repeated, w.repeated, w.operand)
		}
	}
	vector.Apply(vector.AndNot, w.result, w.result, w.repeated)
	return w.result
}
