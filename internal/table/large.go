package table

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/kermes/kermes/internal/cow"
	"github.com/kermes/kermes/internal/hashing"
	"github.com/kermes/kermes/internal/index"
	"github.com/kermes/kermes/internal/inline"
)

// maxLen keeps positions, with a chunk to spare, within an index's 32 bits.
const maxLen = math.MaxUint32 - 1024

// large is the large form. Entries past len are zero.
type large[K comparable, V any] struct {
	// A chunk is an array of chunkLen entries, a length that Go's types cannot
	// express. Its first entry stands for it: slices here would make a lookup
	// walk three times the memory.
	chunks []*Entry[K, V]
	index  index.Index
	len    int
	marks  []cow.Mark // of each chunk
	mark   cow.Mark   // of chunks and marks themselves
	owner  cow.Owner
}

// newLarge lets the index double, which makes adds a third quicker for up to
// five more bytes an entry.
func newLarge[K comparable, V any]() *large[K, V] {
	return &large[K, V]{index: index.Index{Doubling: true}}
}

// Economize makes the opposite choice, for as long as t stays in the large form.
func (t *Table[K, V]) Economize() {
	if t.large != nil {
		t.large.index.Doubling = false
	}
}

// chunkLen is the number of entries in a chunk, a constant in each
// instantiation. With the allocator's 8-byte header a chunk fills 4 KB, or less
// if its entries are tiny.
func (*large[K, V]) chunkLen() int {
	return int(4088 / min(max(unsafe.Sizeof(Entry[K, V]{}), 16), 1022))
}

func (l *large[K, V]) chunk(i int) []Entry[K, V] { return unsafe.Slice(l.chunks[i], l.chunkLen()) }

func (l *large[K, V]) chunkOf(pos int) int { return divide(pos, l.chunkLen()) }

// at is &l.chunk(pos / chunkLen)[pos % chunkLen].
func (l *large[K, V]) at(pos int) *Entry[K, V] {
	n := l.chunkLen()
	i := divide(pos, n)
	return (*Entry[K, V])(unsafe.Add(unsafe.Pointer(l.chunks[i]), uintptr(pos-i*n)*unsafe.Sizeof(Entry[K, V]{})))
}

// divide returns pos / n, for pos below 2^32 and n from 2 to 255. The compiler
// learns that n is a constant too late to turn a division into this itself.
func divide[I int](pos, n I) I {
	quotient, _ := bits.Mul64(uint64(pos), math.MaxUint64/uint64(n)+1)
	return I(quotient)
}

func (l *large[K, V]) writable(pos int) *Entry[K, V] {
	if i := l.chunkOf(pos); l.marks[i] != l.owner.Mark() {
		l.unshare(i)
	}
	return l.at(pos)
}

func (l *large[K, V]) search(hash uint64, key K) (entry *Entry[K, V], pos int) {
	for ref := range l.index.Candidates(hash) {
		if entry := l.at(int(ref)); entry.Key == key {
			return entry, int(ref)
		}
	}
	return nil, 0
}

// unshare makes sure that no clone has chunk i.
func (l *large[K, V]) unshare(i int) {
	l.unshareChunks()
	if l.marks[i] != l.mark {
		l.chunks[i], l.marks[i] = &slices.Clone(l.chunk(i))[0], l.mark
	}
}

func (l *large[K, V]) unshareChunks() {
	if mark := l.owner.Mark(); l.mark != mark {
		l.chunks, l.marks, l.mark = slices.Clone(l.chunks), slices.Clone(l.marks), mark
	}
}

func (l *large[K, V]) capacity() int { return len(l.chunks) * l.chunkLen() }

// push adds a zero entry at the end, for a key with hash. The index leaves out
// keys that no search could find.
func (l *large[K, V]) push(hash uint64) *Entry[K, V] {
	return inline.Call(func() *Entry[K, V] {
		pos, mark := l.len, l.owner.Mark()
		if pos == l.capacity() {
			l.addChunk()
		} else if i := l.chunkOf(pos); l.marks[i] != mark {
			l.unshare(i)
		}
		l.len++
		if hash != hashing.Unequal {
			l.index.Insert(mark, hash, uint32(pos))
		}
		return l.at(pos)
	})
}

func (l *large[K, V]) addChunk() {
	if uint64(l.len) > maxLen {
		panic("hash or set: too many elements") // going on would lose some
	}
	l.unshareChunks()
	l.chunks, l.marks = append(l.chunks, &make([]Entry[K, V], l.chunkLen())[0]), append(l.marks, l.mark)
}

// drop removes the last entry. An empty chunk stays until half of the one
// before it is empty too, so that a steady size allocates nothing.
func (l *large[K, V]) drop() {
	l.len--
	*l.writable(l.len) = Entry[K, V]{}
	if l.capacity()-l.len < l.chunkLen()*3/2 {
		return
	}
	last := len(l.chunks) - 1
	l.chunks[last] = nil
	l.chunks, l.marks = l.chunks[:last], l.marks[:last]
	if last <= cap(l.chunks)/4 {
		l.chunks, l.marks = slices.Clone(l.chunks), slices.Clone(l.marks)
	}
}

func (l *large[K, V]) clone() *large[K, V] {
	clone := &large[K, V]{chunks: l.chunks, index: l.index, len: l.len, marks: l.marks, mark: l.mark}
	l.owner.Share(&clone.owner)
	return clone
}

func (l *large[K, V]) footprint() int {
	return int(unsafe.Sizeof(*l)) + l.index.Footprint() + l.capacity()*entrySize[K, V]() +
		cap(l.chunks)*int(unsafe.Sizeof(l.chunks[0])+unsafe.Sizeof(l.mark))
}
