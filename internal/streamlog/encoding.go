package streamlog

import "github.com/kermes/kermes/internal/codec"

// Encode writes the whole state. Each list begins with its length, each ID is a
// difference from the one before it in its list (see writeID), and numbers
// other than lengths are zigzag varints.
//
//	blocks     entries (ID, payload); the number of appends that were deleted;
//	           if any were, the latest ID appended
//	metadata   last ID, after the last entry; greatest deleted ID; entries added
//	groups     by name: name; last ID; entries read;
//	           consumers by name (name, seen time, active time);
//	           pending entries in the order of ByTime (ID; time, as a difference;
//	           count; and unless released, the consumer's index, unsigned)
//	settings   false for the defaults; or true, seconds, keys, added, duplicates
//	producers  by name: name; records from the oldest (key, ID, deadline less
//	           the ID's milliseconds)
func (l *Log[T]) Encode(w *codec.Writer, element codec.Element[T]) {
	var prev ID
	w.Count(l.Blocks())
	for b := range l.blocks {
		if w.Err() != nil {
			return
		}
		w.Count(len(b.entries))
		for _, e := range b.entries {
			writeID(w, e.ID, prev)
			element.Write(w, e.Value)
			prev = e.ID
		}
		deleted := int(b.appends) - len(b.entries)
		if w.Count(deleted); deleted > 0 {
			writeID(w, b.last, prev)
		}
	}
	writeID(w, l.meta.LastID, prev)
	writeID(w, l.meta.MaxDeleted, ID{})
	w.Int(l.meta.Added)
	w.Count(l.groups.len)
	for g := range l.Groups {
		g.encode(w)
	}
	l.encodeDedup(w)
}

func (g *Group) encode(w *codec.Writer) {
	w.Text(g.name)
	writeID(w, g.position.LastID, ID{})
	w.Int(g.position.Read)
	w.Count(g.consumers.len)
	index := make(map[string]int, g.consumers.len)
	for _, c := range g.consumers.all {
		index[c.name] = len(index)
		w.Text(c.name)
		w.Int(c.Seen)
		w.Int(c.Active)
	}
	w.Count(g.pending.len)
	var prev ID
	var time int64
	for id, p := range g.ByTime {
		writeID(w, id, prev)
		w.Int(p.Time - time)
		w.Int(p.Count)
		if p.Time != Released {
			w.Count(index[p.Consumer])
		}
		prev, time = id, p.Time
	}
}

func (l *Log[T]) encodeDedup(w *codec.Writer) {
	settings := l.Idempotency()
	w.Bool(settings != defaultIdempotency)
	if settings != defaultIdempotency {
		for _, n := range [...]int64{settings.Seconds, settings.Keys, settings.Added, settings.Duplicates} {
			w.Int(n)
		}
	}
	producers, _ := l.RecordCounts()
	if w.Count(producers); producers == 0 {
		return
	}
	for who, p := range l.dedup.producers.all {
		w.Text(string(who))
		w.Count(p.byTurn.len)
		var prev ID
		for _, r := range p.byTurn.all {
			w.Text(r.Key)
			writeID(w, r.ID, prev)
			w.Int(r.Deadline - int64(r.ID.Ms))
			prev = r.ID
		}
	}
}

// Decode reads what Encode wrote. If it fails r, the log must be discarded.
func Decode[T any](r *codec.Reader, element codec.Element[T]) *Log[T] {
	l := new(Log[T])
	for range items(r) {
		l.decodeBlock(r, element)
	}
	meta := Meta{readID(r, l.meta.LastID), readID(r, ID{}), r.Int()}
	require(r, l.SetMeta(meta), "the last ID is below the last entry")
	for range items(r) {
		l.decodeGroup(r)
	}
	if r.Bool() {
		require(r, l.SetIdempotency(Idempotency{r.Int(), r.Int(), r.Int(), r.Int()}), "an idempotency setting is out of range")
	}
	for range items(r) {
		record := Record{Producer: r.Text()}
		require(r, l.producer(record.Producer) == nil, "a producer appears twice")
		for range items(r) {
			record.Key, record.ID = r.Text(), readID(r, record.ID)
			record.Deadline = int64(record.ID.Ms) + r.Int()
			require(r, l.PutRecord(record), "an idempotency record is invalid")
		}
	}
	return l
}

// items reads a count and yields that many times, or until r fails.
func items(r *codec.Reader) func(yield func() bool) {
	return func(yield func() bool) {
		for n := r.Count(); n > 0 && r.Err() == nil && yield(); {
			n--
		}
	}
}

func require(r *codec.Reader, ok bool, problem string) bool {
	if !ok {
		r.Failf("%s", problem)
	}
	return r.Err() == nil
}

func (l *Log[T]) decodeBlock(r *codec.Reader, element codec.Element[T]) {
	count := r.Count()
	if !require(r, count > 0 && count <= MaxBlockSize, "a block has a bad size") {
		return
	}
	b := l.newBlock(history{}, nil, count)
	for range count {
		id := readID(r, l.meta.LastID)
		if !require(r, l.meta.LastID.Less(id), "entries are out of order") {
			return
		}
		b.entries = append(b.entries, Entry[T]{id, element.Read(r)})
		l.meta.LastID = id
	}
	deleted := r.Count()
	if !require(r, deleted <= MaxBlockSize-count, "a block has too many deletions") {
		return
	}
	b.history = history{b.entries[0].ID, l.meta.LastID, int32(count + deleted)}
	if deleted > 0 {
		b.last = readID(r, b.last)
		require(r, !b.last.Less(l.meta.LastID), "a block ends before its last entry")
	}
	l.link(b)
	l.length += count
}

func (l *Log[T]) decodeGroup(r *codec.Reader) {
	group := r.Text()
	require(r, l.Group(group) == nil, "a group appears twice")
	g := l.PutGroup(group, Position{readID(r, ID{}), r.Int()})
	var names []string
	for range items(r) {
		who := r.Text()
		l.PutConsumer(g, who, Activity{r.Int(), r.Int()})
		names = append(names, who)
		require(r, g.consumers.len == len(names), "a consumer appears twice")
	}
	var id ID
	var p Pending
	for range items(r) {
		id = readID(r, id)
		p.Time += r.Int()
		p.Count = r.Int()
		if p.Time != Released {
			i := r.Count()
			if !require(r, i < len(names), "a pending entry has no consumer") {
				return
			}
			p.Consumer = names[i]
		}
		before := g.pending.len
		require(r, l.PutPending(g, id, p) && g.pending.len > before, "a pending entry is invalid")
	}
}
