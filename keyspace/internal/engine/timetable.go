package engine

// timetable finds the keys of a partition that are due. It is a four-way heap
// of dictionary positions, so it holds no pointers and nothing for keys that
// are gone. A key is filed no later than it is due, and extending its deadline
// leaves it where it is: refreshing a TTL costs nothing, and the sweeper files
// the key again when its old time comes.
type timetable struct {
	heap  []timer
	place []uint32 // by dictionary position: its index in heap plus one, or 0
}

type timer struct {
	due int64
	pos uint32
}

const fanOut = 4

// index returns where the key at pos is filed, or -1.
func (t *timetable) index(pos int) int {
	if pos >= len(t.place) {
		return -1
	}
	return int(t.place[pos]) - 1
}

// file makes the key at pos come up at due or earlier. It reports whether that
// brought the first time forward.
func (t *timetable) file(pos int, due int64) (first bool) {
	i := t.index(pos)
	switch {
	case i < 0:
		t.reach(pos)
		i = len(t.heap)
		t.heap = append(t.heap, timer{})
	case t.heap[i].due <= due:
		return false
	}
	return t.siftUp(i, timer{due, uint32(pos)}) == 0
}

// first returns the key that is filed first, after filing again those whose
// deadlines have moved. It gives up, with ok false, after limit such moves.
func (p *partition) first(notAfter int64, limit int) (pos int, ok bool) {
	t := &p.timetable
	for ; limit > 0 && t.next() <= notAfter && len(t.heap) > 0; limit-- {
		top := t.heap[0]
		_, v := p.at(int(top.pos))
		if v.due() <= top.due {
			return int(top.pos), true
		}
		t.siftDown(0, timer{v.due(), top.pos})
	}
	return 0, false
}

// next returns a time before which nothing is due.
func (t *timetable) next() int64 {
	if len(t.heap) == 0 {
		return never
	}
	return t.heap[0].due
}

func (t *timetable) cancel(pos int) {
	i := t.index(pos)
	if i < 0 {
		return
	}
	t.place[pos] = 0
	last := t.heap[len(t.heap)-1]
	t.heap = t.heap[:len(t.heap)-1]
	if i < len(t.heap) && t.siftUp(i, last) == i {
		t.siftDown(i, last)
	}
}

// move follows a key to another position, where nothing is filed.
func (t *timetable) move(from, to int) {
	if i := t.index(from); i >= 0 {
		t.reach(to)
		t.place[from] = 0
		t.put(i, timer{t.heap[i].due, uint32(to)})
	}
}

// remove follows the dictionary, which has filled pos with the key that was at last.
func (t *timetable) remove(pos, last int) {
	if len(t.place) > 0 {
		t.cancel(pos)
		t.move(last, pos)
		t.place, t.heap = shrunk(t.place, last), shrunk(t.heap, last)
	}
}

// shrunk returns the first n elements of s, in a smaller array if most of it is spare.
func shrunk[T any](s []T, n int) []T {
	const slack = 16
	if s = s[:min(n, len(s))]; cap(s) > 4*len(s)+slack {
		return append([]T(nil), s...)
	}
	return s
}

func (t *timetable) reach(pos int) {
	if pos >= len(t.place) {
		t.place = append(t.place, make([]uint32, pos+1-len(t.place))...)
	}
}

func (t *timetable) put(i int, entry timer) {
	t.heap[i] = entry
	t.place[entry.pos] = uint32(i + 1)
}

func (t *timetable) siftUp(i int, entry timer) int {
	for i > 0 {
		parent := (i - 1) / fanOut
		if t.heap[parent].due <= entry.due {
			break
		}
		t.put(i, t.heap[parent])
		i = parent
	}
	t.put(i, entry)
	return i
}

func (t *timetable) siftDown(i int, entry timer) {
	for {
		least, due := i, entry.due
		for child := fanOut*i + 1; child <= fanOut*i+fanOut && child < len(t.heap); child++ {
			if t.heap[child].due < due {
				least, due = child, t.heap[child].due
			}
		}
		if least == i {
			break
		}
		t.put(i, t.heap[least])
		i = least
	}
	t.put(i, entry)
}
