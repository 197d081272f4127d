package table

import (
	"slices"
	"unsafe"

	"github.com/kermes/kermes/internal/cow"
	"github.com/kermes/kermes/internal/hashing"
	"github.com/kermes/kermes/internal/index"
)

// large is the large form. Entries past len are zero.
type large[K comparable, V any] struct {
	chunks []chunk[K, V]
	index  index.Index
	len    int
	mark   cow.Mark // of the chunks slice
	owner  cow.Owner
}

type chunk[K comparable, V any] struct {
	entries []Entry[K, V]
	mark    cow.Mark
}

// chunkLen is the number of entries in a chunk, a constant in each
// instantiation. With the allocator's 8-byte header a chunk fills 4 KB, or
// 2 KB if its entries are tiny.
func chunkLen[K comparable, V any]() uint {
	return 4088 / min(max(uint(unsafe.Sizeof(Entry[K, V]{})), 16), 1022)
}

func (l *large[K, V]) at(pos int) *Entry[K, V] {
	n := chunkLen[K, V]()
	return &l.chunks[uint(pos)/n].entries[uint(pos)%n]
}

func (l *large[K, V]) writable(pos int) *Entry[K, V] {
	n := chunkLen[K, V]()
	c := &l.chunks[uint(pos)/n]
	if c.mark != l.owner.Mark() {
		c = l.unshare(uint(pos) / n)
	}
	return &c.entries[uint(pos)%n]
}

// unshare returns a chunk after making sure that no clone has it.
func (l *large[K, V]) unshare(i uint) *chunk[K, V] {
	l.unshareChunks()
	c := &l.chunks[i]
	if c.mark != l.mark {
		*c = chunk[K, V]{slices.Clone(c.entries), l.mark}
	}
	return c
}

func (l *large[K, V]) unshareChunks() {
	if mark := l.owner.Mark(); l.mark != mark {
		l.chunks, l.mark = slices.Clone(l.chunks), mark
	}
}

func (l *large[K, V]) capacity() int { return len(l.chunks) * int(chunkLen[K, V]()) }

// extend adds a zero entry at the end.
func (l *large[K, V]) extend() *Entry[K, V] {
	if l.len == l.capacity() {
		l.unshareChunks()
		l.chunks = append(l.chunks, chunk[K, V]{make([]Entry[K, V], chunkLen[K, V]()), l.mark})
	}
	l.len++
	return l.writable(l.len - 1)
}

// drop removes the last entry. An empty chunk stays until half of the one
// before it is empty too, so that a steady size allocates nothing.
func (l *large[K, V]) drop() {
	l.len--
	*l.writable(l.len) = Entry[K, V]{}
	if l.capacity()-l.len < int(chunkLen[K, V]())*3/2 {
		return
	}
	last := len(l.chunks) - 1
	l.chunks[last] = chunk[K, V]{}
	l.chunks = l.chunks[:last]
	if last <= cap(l.chunks)/4 {
		l.chunks = slices.Clone(l.chunks)
	}
}

// shift moves the entries after pos down by one.
func (l *large[K, V]) shift(pos int) {
	n := int(chunkLen[K, V]())
	for start := pos / n * n; start < l.len; start += n {
		run := l.unshare(uint(start / n)).entries[max(pos-start, 0):min(l.len-start, n)]
		copy(run, run[1:])
		if start+n < l.len {
			run[len(run)-1] = *l.at(start + n)
		}
	}
}

// file, refile and unfile keep the index, which leaves out keys that no search
// could find.
func (l *large[K, V]) file(hash uint64, pos int) {
	if hash != hashing.Unequal {
		l.index.Insert(l.owner.Mark(), hash, uint32(pos))
	}
}

func (l *large[K, V]) refile(hash uint64, from, to int) {
	l.index.Replace(l.owner.Mark(), hash, uint32(from), uint32(to))
}

func (l *large[K, V]) unfile(hash uint64, pos int) {
	l.index.Delete(l.owner.Mark(), hash, uint32(pos))
}

func (l *large[K, V]) clone() *large[K, V] {
	clone := &large[K, V]{chunks: l.chunks, index: l.index, len: l.len, mark: l.mark}
	l.owner.Share(&clone.owner)
	return clone
}

func (l *large[K, V]) footprint() int {
	return int(unsafe.Sizeof(*l)) + l.index.Footprint() +
		cap(l.chunks)*int(unsafe.Sizeof(chunk[K, V]{})) + l.capacity()*entrySize[K, V]()
}
