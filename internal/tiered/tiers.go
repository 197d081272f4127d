package tiered

import (
	"slices"

	"github.com/kermes/kermes/internal/cow"
)

// chunkSize balances the two costs of an insertion at a few million elements.
// A chunk of strings also fills whole pages, with no allocator header.
const chunkSize = 2048

// chunk is a ring that holds chunkSize consecutive positions.
type chunk[T any] struct {
	items *[chunkSize]T
	turn  uint // how far the ring is turned
	mark  cow.Mark
}

func (c *chunk[T]) slot(p uint) *T { return &c.items[(p+c.turn)%chunkSize] }

// tiers holds the chunks for the positions from start up to end.
type tiers[T any] struct {
	chunks      []chunk[T] // a ring, zero outside start..end
	first, last chunk[T]   // copies of the end chunks, one load nearer
	owner       cow.Owner
	start, end  uint            // multiples of chunkSize
	spares      []*[chunkSize]T // zeroed and unshared, so that a queue need not allocate
	chunkSlots  int             // what the allocator rounds chunkSize up to
}

// newTiers adopts a flat ring of chunkSize slots. Its slot first becomes
// position zero.
func newTiers[T any](flat []T, first uint) *tiers[T] {
	t := &tiers[T]{chunks: make([]chunk[T], 4), end: chunkSize, chunkSlots: cap(flat)}
	t.chunks[0] = chunk[T]{items: (*[chunkSize]T)(flat), turn: first}
	return t
}

func (t *tiers[T]) chunk(p uint) *chunk[T] {
	return &t.chunks[p/chunkSize&uint(len(t.chunks)-1)]
}

// noteEnds must follow any change to the chunks.
func (t *tiers[T]) noteEnds() { t.first, t.last = *t.chunk(t.start), *t.chunk(t.end - 1) }

func (t *tiers[T]) used() int { return int((t.end - t.start) / chunkSize) }

// unshare replaces a chunk that a clone may hold by a copy.
func (t *tiers[T]) unshare(c *chunk[T]) {
	items := t.allocate()
	copy(items[:], c.items[:])
	c.items, c.mark = items, t.owner.Mark()
	t.noteEnds()
}

func (t *tiers[T]) allocate() *[chunkSize]T {
	last := len(t.spares) - 1
	if last < 0 {
		return new([chunkSize]T)
	}
	items := t.spares[last]
	t.spares = slices.Delete(t.spares, last, last+1)
	return items
}

// cover adds chunks until the positions from lo up to hi have slots.
func (t *tiers[T]) cover(lo, hi uint) {
	for int(lo-t.start) < 0 {
		t.attach(t.start - chunkSize)
		t.start -= chunkSize
	}
	for int(hi-t.end) > 0 {
		t.attach(t.end)
		t.end += chunkSize
	}
	t.noteEnds()
}

func (t *tiers[T]) attach(p uint) {
	if t.used() == len(t.chunks) {
		t.resize(2 * len(t.chunks))
	}
	// An insertion touches the first slot of many chunks. Staggered turns keep
	// those slots from competing for one set of the CPU's cache.
	*t.chunk(p) = chunk[T]{items: t.allocate(), turn: p / chunkSize * 9, mark: t.owner.Mark()}
}

// uncover gives up the chunks that hold no position from lo up to hi.
func (t *tiers[T]) uncover(lo, hi uint) {
	for lo-t.start >= chunkSize {
		t.detach(t.start)
		t.start += chunkSize
	}
	for t.end-hi >= chunkSize {
		t.end -= chunkSize
		t.detach(t.end)
	}
	t.noteEnds()
	if limit := 2 + t.used()/4; len(t.spares) > limit {
		t.spares = slices.Delete(t.spares, limit, len(t.spares))
	}
	if size := slotsFor(2 * t.used()); size < len(t.chunks) {
		t.resize(size)
		t.spares = slices.Clone(t.spares)
	}
}

func (t *tiers[T]) detach(p uint) {
	c := t.chunk(p)
	if c.mark == t.owner.Mark() {
		t.spares = append(t.spares, c.items)
	}
	*c = chunk[T]{}
}

func (t *tiers[T]) resize(size int) {
	chunks := make([]chunk[T], size)
	for p := t.start; p != t.end; p += chunkSize {
		chunks[p/chunkSize&uint(size-1)] = *t.chunk(p)
	}
	t.chunks = chunks
}

func (t *tiers[T]) clone() *tiers[T] {
	clone := &tiers[T]{chunks: slices.Clone(t.chunks), start: t.start, end: t.end, chunkSlots: t.chunkSlots}
	clone.noteEnds()
	t.owner.Share(&clone.owner)
	return clone
}
