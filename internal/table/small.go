package table

import "slices"

const (
	maxTiny  = 8    // the most entries that one word of tags serves
	maxSmall = 1024 // the most entries in the small form
	minLarge = 513  // the fewest in the large form, which cannot keep an order
)

func (t *Table[K, V]) lookupSmall(hash uint64, key K) (entry *Entry[K, V], pos int) {
	if t.buckets == nil {
		for m := match(t.tags, hash); m != 0; m &= m - 1 {
			if pos := first(m); t.hasher.Equal(key, t.small[pos].Key) {
				return &t.small[pos], pos
			}
		}
		return nil, 0
	}
	x := t.index()
	for i := home(hash, len(x)); ; i = x.after(i) {
		b := &x[i]
		for m := match(b.tags, hash); m != 0; m &= m - 1 {
			if pos := int(b.positions[first(m)]); t.hasher.Equal(key, t.small[pos].Key) {
				return &t.small[pos], pos
			}
		}
		if !full(b.tags) {
			return nil, 0
		}
	}
}

// extendSmall adds a zero entry at the end, for a key with hash.
func (t *Table[K, V]) extendSmall(hash uint64) *Entry[K, V] {
	pos := len(t.small)
	if pos == cap(t.small) {
		t.resizeSmall(roomFor(pos))
	}
	t.small = t.small[:pos+1]
	t.fileSmall(hash, pos)
	return &t.small[pos]
}

// roomFor returns the capacity to give n entries.
func roomFor(n int) int {
	if n < maxTiny {
		return min(max(2*n, 2), maxTiny)
	}
	return min(n+n/2, maxSmall)
}

// Reserve makes room in an empty table for n entries, or for as many as the
// small form holds.
func (t *Table[K, V]) Reserve(n int) {
	if t.Len() == 0 && n > cap(t.small) {
		t.resizeSmall(min(n, maxSmall))
	}
}

// resizeSmall moves the entries to a slice that holds room of them or, past the
// tiny size, as many as the allocator's rounding allows.
func (t *Table[K, V]) resizeSmall(room int) {
	if room > maxTiny {
		t.small = append(slices.Grow([]Entry[K, V](nil), room), t.small...)
		t.buckets = &make(smallIndex, bucketsFor(cap(t.small)))[0]
		t.refileSmall()
		return
	}
	t.small = append(make([]Entry[K, V], 0, room), t.small...)
	if t.buckets != nil {
		t.buckets = nil
		t.refileSmall()
	}
}

func (t *Table[K, V]) fileSmall(hash uint64, pos int) {
	if t.buckets != nil {
		t.index().file(hash, pos)
	} else {
		t.tags |= tagOf(hash) << (pos * 8 & 63)
	}
}

// refileSmall works out all tags anew.
func (t *Table[K, V]) refileSmall() {
	t.tags = 0
	if t.buckets != nil {
		clear(t.index())
	}
	for pos := range t.small {
		t.fileSmall(t.hasher.Hash(t.small[pos].Key), pos)
	}
}

func (t *Table[K, V]) removeSmall(hash uint64, pos int, keepOrder bool) {
	last := len(t.small) - 1
	if t.buckets != nil {
		t.index().unfile(hash, pos, t.hashAt)
	}
	switch {
	case pos == last:
	case keepOrder:
		copy(t.small[pos:], t.small[pos+1:])
		if t.buckets != nil {
			t.index().closeGap(pos)
		} else {
			before := uint64(1)<<(pos*8) - 1
			t.tags = t.tags&before | t.tags>>8&^before
		}
	default:
		t.refile(t.hashAt(last), last, pos)
		t.small[pos] = t.small[last]
	}
	t.tags &^= 0xff << (last * 8)
	t.small[last] = Entry[K, V]{}
	t.small = t.small[:last]
	// SwapDeleteAt leaves the least room, for a key that keeps coming and going.
	if last == 0 && (keepOrder || cap(t.small) > roomFor(0)) {
		t.small, t.buckets = nil, nil
	} else if t.buckets != nil && last <= cap(t.small)/4 {
		t.resizeSmall(roomFor(last))
	}
}

func (t *Table[K, V]) toLarge() {
	l := newLarge[K, V]()
	l.index.Reserve(l.owner.Mark(), len(t.small))
	for _, entry := range t.small {
		*l.push(t.hasher.Hash(entry.Key)) = entry
	}
	t.small, t.buckets, t.large = nil, nil, l
}

func (t *Table[K, V]) toSmall() {
	l := t.large
	t.large = nil
	t.resizeSmall(l.len)
	for pos := range l.len {
		entry := l.at(pos)
		*t.extendSmall(t.hasher.Hash(entry.Key)) = *entry
	}
}
