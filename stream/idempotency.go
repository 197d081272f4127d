package stream

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/kermes/kermes/internal/streamlog"
)

// IdempotencyInfo describes what a stream remembers of its producers' keys.
type IdempotencyInfo struct {
	Duration   time.Duration // for which a key is remembered
	MaxKeys    int           // for each producer
	Producers  int           // that have keys now
	Keys       int           // remembered now
	Added      int64         // keys, ever
	Duplicates int64         // appends that were repeats, ever
}

// Idempotency describes the keys remembered at a time, or at the system's if now
// is zero. It costs O(log n) for each key that has expired since the last append.
// Redis: XINFO STREAM.
func (s *Stream[T]) Idempotency(now time.Time) IdempotencyInfo {
	l, ms := s.log(), millis(now)
	producers, keys := l.RecordCounts()
	expired := map[string]int{}
	for r := range l.ByDeadline {
		if r.Deadline > ms {
			break
		}
		keys--
		expired[r.Producer]++
		if _, all := l.OldestRecord(r.Producer); expired[r.Producer] == all {
			producers--
		}
	}
	i := l.Idempotency()
	return IdempotencyInfo{time.Duration(i.Seconds) * time.Second, int(i.Keys), producers, keys, i.Added, i.Duplicates}
}

// SetIdempotency sets for how long [AddOptions.Key] is remembered, and how many
// keys are for each producer. The duration is in whole seconds, up to a day, and
// maxKeys is up to 10,000. Both start at 100, and zero leaves one as it is.
// Changing either forgets every key. Redis: XCFGSET.
func (s *Stream[T]) SetIdempotency(duration time.Duration, maxKeys int) error {
	l := s.log()
	old := l.Idempotency()
	to := old
	to.Seconds = cmp.Or(int64(duration/time.Second), old.Seconds)
	to.Keys = cmp.Or(int64(maxKeys), old.Keys)
	if duration%time.Second != 0 || !l.SetIdempotency(to) {
		return fmt.Errorf("%w: the duration must be 1 to %d whole seconds, and the keys 1 to %d",
			ErrInvalidOption, streamlog.MaxSeconds, streamlog.MaxKeys)
	}
	if to != old {
		s.expireKeys(math.MaxInt64)
	}
	return nil
}

// RecordKey remembers that a producer's key made an existing entry, in O(log n). A
// zero now reads the system clock. It fails with [ErrNoEntry], or with
// [ErrKeyTaken] if the key made another entry. Redis: XIDMPRECORD.
func (s *Stream[T]) RecordKey(now time.Time, producer, key string, id ID) error {
	if producer == "" || key == "" {
		return fmt.Errorf("%w: the producer or key is empty", ErrInvalidOption)
	}
	if !s.Contains(id) {
		return ErrNoEntry
	}
	ms := millis(now)
	if r, ok := s.log().Record(producer, key); ok && r.Deadline > ms {
		if ID(r.ID) != id {
			return ErrKeyTaken
		}
		return nil
	}
	s.expireKeys(ms)
	s.remember(producer, key, id, ms)
	return nil
}

// ExpireKeys frees the keys that have expired at a time, or at the system's if
// now is zero. Appending with an automatic ID does that too, so only a stream
// that has gone quiet needs it.
func (s *Stream[T]) ExpireKeys(now time.Time) { s.expireKeys(millis(now)) }

func (s *Stream[T]) expireKeys(now int64) {
	for l := s.log(); l.NextDeadline() <= uint64(now); {
		var due streamlog.Record
		for due = range l.ByDeadline {
			break
		}
		l.DeleteRecord(due.Producer, due.Key)
	}
}

// repeat counts a repeat of a key, and returns the entry that the key made.
func (s *Stream[T]) repeat(producer, key string, now int64) (ID, bool) {
	if key == "" {
		return ID{}, false
	}
	l := s.log()
	r, ok := l.Record(producer, key)
	if !ok || r.Deadline <= now {
		return ID{}, false
	}
	counters := l.Idempotency()
	counters.Duplicates++
	l.SetIdempotency(counters)
	return ID(r.ID), true
}

// remember records a new key, in place of its producer's oldest if need be.
func (s *Stream[T]) remember(producer, key string, id ID, now int64) {
	l := s.log()
	settings := l.Idempotency()
	settings.Added++
	l.SetIdempotency(settings)
	// A key ages from its entry's time. Redis sweeps once a second, from each
	// producer's first key, so the key of an old entry is remembered for a moment,
	// and for as long as those before it.
	life := settings.Seconds * 1000
	born := max(int64(min(id.Ms, math.MaxInt64)), now-life+1000)
	deadline := max(min(born, math.MaxInt64-life)+life, l.NewestRecord(producer).Deadline)
	l.PutRecord(streamlog.Record{Producer: producer, Key: key, ID: id.raw(), Deadline: deadline})
	if oldest, count := l.OldestRecord(producer); int64(count) > settings.Keys {
		l.DeleteRecord(producer, oldest.Key)
	}
}
