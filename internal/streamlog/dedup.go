package streamlog

import (
	"math"

	"github.com/kermes/kermes/internal/cow"
)

// Redis's defaults and limits for idempotent appends.
const (
	DefaultSeconds = 100
	DefaultKeys    = 100
	MaxSeconds     = 86400
	MaxKeys        = 10000
)

// Idempotency is the settings and counters of idempotent appends.
type Idempotency struct {
	Seconds    int64 // for which a record is kept
	Keys       int64 // that are kept for each producer
	Added      int64
	Duplicates int64
}

var defaultIdempotency = Idempotency{Seconds: DefaultSeconds, Keys: DefaultKeys}

// Record says that a producer's key made an entry.
type Record struct {
	Producer, Key string
	ID            ID
	Deadline      int64 // from which the record is void
}

type dedup struct {
	mark cow.Mark
	Idempotency
	producers  tree[name, *producer]
	byDeadline tree[ID, *record]
	turns      uint64
}

// producer is never empty.
type producer struct {
	mark   cow.Mark
	byKey  tree[name, *record]
	byTurn tree[ID, *record]
}

// record never changes. Its turn is as a delivery's.
type record struct {
	Record
	turn uint64
}

func (r *record) size() int       { return sizeOf[record]() + len(r.Producer) + len(r.Key) }
func (r *record) turnKey() ID     { return ID{0, r.turn} }
func (r *record) deadlineKey() ID { return ID{uint64(r.Deadline), r.turn} }

// Idempotency returns the settings and counters.
func (l *Log[T]) Idempotency() Idempotency {
	if l.dedup == nil {
		return defaultIdempotency
	}
	return l.dedup.Idempotency
}

func (l *Log[T]) editDedup() *dedup {
	mark := l.owner.Mark()
	if l.dedup == nil {
		l.dedup = &dedup{mark: mark, Idempotency: defaultIdempotency}
		l.bytes += sizeOf[dedup]()
	} else if l.dedup.mark != mark {
		l.dedup = new(*l.dedup)
		l.dedup.mark = mark
	}
	return l.dedup
}

// SetIdempotency replaces the settings and counters, and keeps the records. It
// refuses settings outside Redis's limits.
func (l *Log[T]) SetIdempotency(to Idempotency) bool {
	if to.Seconds < 1 || to.Seconds > MaxSeconds || to.Keys < 1 || to.Keys > MaxKeys {
		return false
	}
	if old := l.Idempotency(); to != old {
		if l.journal != nil {
			s := l.journal.note(IdempotencyChanged)
			s.redo.setIdempotency(to)
			s.undo.setIdempotency(old)
		}
		l.editDedup().Idempotency = to
	}
	return true
}

func (l *Log[T]) producer(who string) *producer {
	if l.dedup == nil {
		return nil
	}
	p, _ := l.dedup.producers.get(name(who))
	return p
}

func (l *Log[T]) editProducer(who string) *producer {
	d, p, h := l.editDedup(), l.producer(who), l.heap()
	switch {
	case p == nil:
		p = new(producer)
		l.bytes += sizeOf[producer]()
	case p.mark != h.mark:
		p = new(*p)
	default:
		return p
	}
	p.mark = h.mark
	d.producers.put(h, name(who), p)
	return p
}

func (l *Log[T]) record(who, key string) *record {
	p := l.producer(who)
	if p == nil {
		return nil
	}
	r, _ := p.byKey.get(name(key))
	return r
}

// Record returns the record of a producer's key, void or not.
func (l *Log[T]) Record(who, key string) (Record, bool) {
	if r := l.record(who, key); r != nil {
		return r.Record, true
	}
	return Record{}, false
}

// OldestRecord returns the first of a producer's records, and how many it has.
func (l *Log[T]) OldestRecord(who string) (oldest Record, count int) {
	p := l.producer(who)
	if p == nil {
		return oldest, 0
	}
	_, r, _ := p.byTurn.root.first()
	return r.Record, p.byTurn.len
}

// NewestRecord returns the last of a producer's records, or a zero one.
func (l *Log[T]) NewestRecord(who string) Record {
	p := l.producer(who)
	if p == nil {
		return Record{}
	}
	_, r, _ := p.byTurn.root.last()
	return r.Record
}

// RecordCounts returns the numbers of producers and of records.
func (l *Log[T]) RecordCounts() (producers, records int) {
	if l.dedup == nil {
		return 0, 0
	}
	return l.dedup.producers.len, l.dedup.byDeadline.len
}

// Records yields the records by producer, and each producer's from the oldest.
func (l *Log[T]) Records(yield func(Record) bool) {
	if l.dedup != nil {
		l.dedup.producers.all(func(_ name, p *producer) bool {
			return p.byTurn.root.ascend(ID{}, func(_ ID, r *record) bool { return yield(r.Record) })
		})
	}
}

// ByDeadline yields the records from the earliest deadline. They must not
// change meanwhile.
func (l *Log[T]) ByDeadline(yield func(Record) bool) {
	if l.dedup != nil {
		l.dedup.byDeadline.all(func(_ ID, r *record) bool { return yield(r.Record) })
	}
}

// PutRecord adds a record as its producer's newest. It refuses a key that the
// producer has, and a negative deadline.
func (l *Log[T]) PutRecord(r Record) bool { return l.putRecord(&record{Record: r}) }

// putRecord gives r the next turn, unless it has one.
func (l *Log[T]) putRecord(r *record) bool {
	if r.Deadline < 0 || l.record(r.Producer, r.Key) != nil {
		return false
	}
	if l.journal != nil {
		s := l.journal.note(IdempotencyChanged)
		s.redo.putRecord(r)
		s.undo.deleteRecord(r)
	}
	p, h := l.editProducer(r.Producer), l.heap()
	if r.turn == 0 {
		l.dedup.turns++
		r.turn = l.dedup.turns
	}
	p.byKey.put(h, name(r.Key), r)
	p.byTurn.put(h, r.turnKey(), r)
	l.dedup.byDeadline.put(h, r.deadlineKey(), r)
	l.bytes += r.size()
	return true
}

// DeleteRecord removes a record, if it exists.
func (l *Log[T]) DeleteRecord(who, key string) bool {
	r := l.record(who, key)
	if r == nil {
		return false
	}
	if l.journal != nil {
		s := l.journal.note(IdempotencyChanged)
		s.redo.deleteRecord(r)
		s.undo.putRecord(r)
	}
	p, h := l.editProducer(who), l.heap()
	p.byKey.delete(h, name(key))
	p.byTurn.delete(h, r.turnKey())
	l.dedup.byDeadline.delete(h, r.deadlineKey())
	l.bytes -= r.size()
	if p.byKey.len == 0 {
		l.dedup.producers.delete(h, name(who))
		l.bytes -= sizeOf[producer]()
	}
	return true
}

// NextDeadline returns the earliest deadline of a record, or the greatest
// uint64 if there is none.
func (l *Log[T]) NextDeadline() uint64 {
	if l.dedup == nil {
		return math.MaxUint64
	}
	return l.dedup.nextDeadline()
}

func (d *dedup) nextDeadline() uint64 {
	if key, _, ok := d.byDeadline.root.first(); ok {
		return key.Ms
	}
	return math.MaxUint64
}
