package table

import "slices"

const (
	wordTags = 8   // tags that fit a word
	maxSmall = 128 // the most entries in the small form
	minLarge = 64  // the fewest in the large form
)

// matchTags returns the high bit of each byte of tags that equals tag, and
// rarely of another. It is generic so that it inlines, as in package index.
func matchTags[W uint64](tags W, tag byte) W {
	const lowBits, highBits = 0x0101010101010101, 0x8080808080808080
	diff := tags ^ W(tag)*lowBits
	return (diff - lowBits) &^ diff & highBits
}

func (t *Table[K, V]) tag(pos int) byte {
	if pos < wordTags {
		return byte(t.tags >> (pos * 8))
	}
	return t.moreTags[pos-wordTags]
}

func (t *Table[K, V]) setTag(pos int, tag byte) {
	if pos < wordTags {
		t.tags = t.tags&^(0xff<<(pos*8)) | uint64(tag)<<(pos*8)
		return
	}
	if t.moreTags == nil {
		t.moreTags = new([maxSmall - wordTags]byte)
	}
	t.moreTags[pos-wordTags] = tag
}

// extendSmall adds a zero entry at the end.
func (t *Table[K, V]) extendSmall(tag byte) *Entry[K, V] {
	pos := len(t.small)
	if pos == cap(t.small) {
		t.resizeSmall()
	}
	t.small = t.small[:pos+1]
	t.setTag(pos, tag)
	return &t.small[pos]
}

// resizeSmall moves the entries to a slice with some room to spare.
func (t *Table[K, V]) resizeSmall() {
	n := len(t.small)
	room := n + n/2
	if n < wordTags {
		room = max(1, min(2*n, wordTags))
	}
	t.reserveSmall(min(room, maxSmall))
}

// reserveSmall moves the entries to a slice that holds room of them, and as
// many more as the allocator's rounding allows.
func (t *Table[K, V]) reserveSmall(room int) {
	t.small = append(slices.Grow([]Entry[K, V](nil), room), t.small...)
}

// shiftSmall moves the entries after pos down by one.
func (t *Table[K, V]) shiftSmall(pos int) {
	copy(t.small[pos:], t.small[pos+1:])
	if pos < wordTags {
		before := uint64(1)<<(pos*8) - 1
		t.tags = t.tags&before | t.tags>>8&^before
	}
	if more := len(t.small) - wordTags; more > 0 {
		if pos < wordTags {
			t.setTag(wordTags-1, t.moreTags[0])
		}
		rest := t.moreTags[max(pos-wordTags, 0):more]
		copy(rest, rest[1:])
	}
}

// dropSmall removes the last entry.
func (t *Table[K, V]) dropSmall() {
	n := len(t.small) - 1
	t.small[n] = Entry[K, V]{}
	t.small = t.small[:n]
	if n == 0 {
		t.small = nil
	} else if n <= cap(t.small)/4 {
		t.resizeSmall()
	}
	if n <= wordTags/2 {
		t.moreTags = nil
	}
}

func (t *Table[K, V]) toLarge() {
	l := new(large[K, V])
	l.index.Reserve(l.owner.Mark(), len(t.small))
	for pos, entry := range t.small {
		l.file(t.hasher.Hash(entry.Key), pos)
		*l.extend() = entry
	}
	t.small, t.moreTags, t.large = nil, nil, l
}

func (t *Table[K, V]) toSmall() {
	l := t.large
	t.large = nil
	t.reserveSmall(l.len)
	for pos := range l.len {
		entry := l.at(pos)
		*t.extendSmall(byte(t.hasher.Hash(entry.Key))) = *entry
	}
}
