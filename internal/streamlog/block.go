package streamlog

import (
	"slices"

	"github.com/kermes/kermes/internal/cow"
)

// MaxBlockSize bounds the appends to one block, and so what a write copies
// after a Clone.
const MaxBlockSize = 1024

// Entry is an ID and its payload.
type Entry[T any] struct {
	ID    ID
	Value T
}

// history is what a block remembers of its appends, deleted or not.
type history struct {
	base, last ID // the first and the latest
	appends    int32
}

type block[T any] struct {
	mark    cow.Mark
	entries []Entry[T]
	slots   int // the array's length: trimming reslices entries from the front
	history
}

func (b *block[T]) size() int { return sizeOf[block[T]]() + b.slots*sizeOf[Entry[T]]() }

// search returns the index of the first entry that is at least id.
func (b *block[T]) search(id ID) (i int, found bool) {
	entries := b.entries
	hi := len(entries)
	if !entries[0].ID.Less(id) {
		hi = 0
	}
	for i < hi {
		if mid := int(uint(i+hi) / 2); entries[mid].ID.Less(id) {
			i = mid + 1
		} else {
			hi = mid
		}
	}
	return i, i < len(entries) && entries[i].ID == id
}

// newBlock returns an owned block that holds a copy of entries.
func (l *Log[T]) newBlock(past history, entries []Entry[T], room int) *block[T] {
	b := &block[T]{mark: l.owner.Mark(), entries: withRoom(entries, room), history: past}
	b.slots = cap(b.entries)
	l.bytes += b.size()
	return b
}

// rebuild replaces b with an owned copy that has room for so many entries.
func (l *Log[T]) rebuild(b *block[T], room int) *block[T] {
	c := l.newBlock(b.history, b.entries, room)
	l.bytes -= b.size()
	if b == l.tail {
		l.tail = c
	} else {
		l.closed.put(l.heap(), c.base, c)
	}
	return c
}

func (l *Log[T]) link(b *block[T]) {
	if l.tail == nil || l.tail.base.Less(b.base) {
		b, l.tail = l.tail, b
	}
	if b != nil {
		l.closed.put(l.heap(), b.base, b)
	}
}

func (l *Log[T]) unlink(b *block[T]) {
	l.bytes -= b.size()
	if b == l.tail {
		_, b, _ = l.closed.root.last()
		l.tail = b
	}
	if b != nil {
		l.closed.delete(l.heap(), b.base)
	}
}

// Append adds an entry, makes id the last ID and counts it as added. It opens a
// new block if the tail has had blockSize appends, which must be positive. It
// refuses an ID that is not above the last ID.
func (l *Log[T]) Append(id ID, value T, blockSize int) bool {
	if !l.meta.LastID.Less(id) {
		return false
	}
	blockSize = min(blockSize, MaxBlockSize)
	b := l.tail
	opens := b == nil || int(b.appends) >= blockSize
	if l.journal != nil {
		l.noteAppend(Entry[T]{id, value}, opens)
	}
	if opens {
		// A short stream starts small, and a long one is likely to fill the block.
		b = l.newBlock(history{base: id}, nil, max(min(l.length, blockSize), 1))
		l.link(b)
	} else if n := len(b.entries); n == cap(b.entries) || b.mark != l.owner.Mark() {
		b = l.rebuild(b, n+min(n, blockSize-int(b.appends)))
	}
	b.entries = append(b.entries, Entry[T]{id, value})
	b.last = id
	b.appends++
	l.meta.LastID = id
	l.meta.Added++
	l.length++
	l.version++
	return true
}

// unappend is the inverse of Append. The tail's latest append was last.
func (l *Log[T]) unappend(last ID, meta Meta) {
	n := len(l.tail.entries)
	if b := l.cut(l.tail, n-1, n); b != nil {
		b.last = last
		b.appends--
	}
	l.meta = meta
}

// Remove deletes count entries, from the one with the given ID on. It refuses
// unless they all exist in one block. The metadata does not change.
func (l *Log[T]) Remove(id ID, count int) bool {
	b := l.blockAt(id)
	if b == nil {
		return false
	}
	i, found := b.search(id)
	return found && l.remove(b, i, count)
}

// RemoveFirst is Remove from the first entry on.
func (l *Log[T]) RemoveFirst(count int) bool {
	return l.tail != nil && l.remove(l.head(), 0, count)
}

func (l *Log[T]) remove(b *block[T], i, count int) bool {
	if count <= 0 || count > len(b.entries)-i {
		return false
	}
	if l.journal != nil {
		l.noteRemove(b, i, count)
	}
	l.cut(b, i, i+count)
	return true
}

// cut drops the entries i..j-1 of b. It returns what is left of b, owned, or nil.
func (l *Log[T]) cut(b *block[T], i, j int) *block[T] {
	l.length -= j - i
	l.version++
	if j-i == len(b.entries) {
		l.unlink(b)
		return nil
	}
	if b.mark != l.owner.Mark() {
		b = l.rebuild(b, len(b.entries))
	}
	if i == 0 {
		clear(b.entries[:j])
		b.entries = b.entries[j:]
	} else {
		b.entries = slices.Delete(b.entries, i, j)
	}
	// The head of a long stream is about to go anyway.
	if n := len(b.entries); n < b.slots/4 && (i > 0 || l.length < b.slots || b != l.head()) {
		b = l.rebuild(b, n)
	}
	return b
}

// restore is the inverse of remove.
func (l *Log[T]) restore(past history, entries []Entry[T]) {
	l.length += len(entries)
	l.version += 2
	b := l.blockAt(past.base)
	if b == nil || b.base != past.base {
		l.link(l.newBlock(past, entries, len(entries)))
		return
	}
	if need := len(b.entries) + len(entries); need > cap(b.entries) || b.mark != l.owner.Mark() {
		b = l.rebuild(b, need)
	}
	i, _ := b.search(entries[0].ID)
	b.entries = slices.Insert(b.entries, i, entries...)
}
