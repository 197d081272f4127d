package stream

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"time"
)

// defaultBlockSize is Redis's default stream-node-max-entries.
const defaultBlockSize = 100

// AddOptions are the options of [Stream.AddWith]. The zero value does what
// [Stream.Add] does.
type AddOptions struct {
	// Now is the present time. If it is zero, the system clock is read.
	Now time.Time

	// ID is the entry's ID. If it is zero, one is made from the time.
	ID ID

	// AutoSeq takes only the milliseconds from ID, even if they are zero, and
	// uses the next sequence number, like Redis's "ms-*".
	AutoSeq bool

	// Producer and Key make the call safe to repeat, like IDMP: if the stream
	// remembers that pair, nothing is added. Both or neither must be set, and the
	// ID must be automatic. For IDMPAUTO, use a hash of the payload as the Key.
	// See [Stream.SetIdempotency] for how long a pair is remembered.
	Producer, Key string

	// Trim is applied after the entry is added.
	Trim Trim

	// BlockSize is how many entries go in a block, which is what an approximate
	// trim removes at a time, like stream-node-max-entries. The default is 100,
	// and more than 1,024 counts as 1,024.
	BlockSize int
}

// Add appends an entry with an ID made from the system clock, in O(1). IDs ascend
// even if the clock goes back. The only error is [ErrIDExhausted]. Redis: XADD
// with "*".
func (s *Stream[T]) Add(value T) (ID, error) { return s.AddAt(time.Now(), value) }

// AddAt is [Stream.Add] at the given time.
func (s *Stream[T]) AddAt(now time.Time, value T) (ID, error) {
	ms := millis(now)
	id := s.autoID(ms)
	if !s.log().Append(id.raw(), value, defaultBlockSize) {
		return ID{}, ErrIDExhausted
	}
	s.expireKeys(ms)
	return id, nil
}

// AddID appends an entry with the given ID, in O(1). The ID must be above
// [Stream.LastID]. Redis: XADD.
func (s *Stream[T]) AddID(id ID, value T) error {
	if !s.log().Append(id.raw(), value, defaultBlockSize) {
		return s.refusal(id)
	}
	return nil
}

// AddAll appends entries with their IDs, which must ascend from above
// [Stream.LastID]. If one does not, nothing is added.
func (s *Stream[T]) AddAll(entries iter.Seq2[ID, T]) error {
	staged, err := Collect(entries)
	if err != nil {
		return err
	}
	return s.addEach(staged.All()) // only the first can fail
}

func (s *Stream[T]) addEach(entries iter.Seq2[ID, T]) error {
	if entries == nil {
		return nil
	}
	for id, value := range entries {
		if err := s.AddID(id, value); err != nil {
			return fmt.Errorf("%w: %v", err, id)
		}
	}
	return nil
}

// AddWith appends an entry, with all the options of XADD. It costs O(1), plus
// the trim, plus O(log n) for a Key. If the Key is a repeat, it returns the ID
// that the first call returned and false, and does not trim.
func (s *Stream[T]) AddWith(value T, options AddOptions) (id ID, added bool, err error) {
	if err := options.check(); err != nil {
		return ID{}, false, err
	}
	var now int64
	id = options.ID
	switch last := s.LastID(); {
	case options.AutoSeq && id.Ms == last.Ms:
		id.Seq = min(last.Seq, math.MaxUint64-1) + 1
	case options.AutoSeq:
		id.Seq = 0
	case id == ID{}:
		now = millis(options.Now)
		if first, ok := s.repeat(options.Producer, options.Key, now); ok {
			return first, false, nil
		}
		id = s.autoID(now)
	}
	if !s.log().Append(id.raw(), value, cmp.Or(options.BlockSize, defaultBlockSize)) {
		return ID{}, false, s.refusal(cmp.Or(id, ID{Seq: 1})) // "0-*" is too small, not zero
	}
	s.expireKeys(now)
	if options.Key != "" {
		s.remember(options.Producer, options.Key, id, now)
	}
	if options.Trim.by != byNothing {
		s.trim(options.Trim)
	}
	return id, true, nil
}

func (o *AddOptions) check() error {
	switch {
	case (o.Producer == "") != (o.Key == ""):
		return fmt.Errorf("%w: Producer and Key go together", ErrInvalidOption)
	case o.Key != "" && (o.AutoSeq || o.ID != ID{}):
		return fmt.Errorf("%w: a Key needs an automatic ID", ErrInvalidOption)
	case o.BlockSize < 0:
		return fmt.Errorf("%w: BlockSize is negative", ErrInvalidOption)
	}
	return o.Trim.check()
}

// autoID returns the next automatic ID, or the last ID if there is none.
func (s *Stream[T]) autoID(now int64) ID {
	last := s.LastID()
	if uint64(now) > last.Ms {
		return ID{Ms: uint64(now)}
	}
	next, _ := last.Next()
	return next
}

// refusal says why id cannot be appended.
func (s *Stream[T]) refusal(id ID) error {
	switch {
	case id == ID{}:
		return ErrZeroID
	case s.LastID() == MaxID():
		return ErrIDExhausted
	}
	return ErrIDTooSmall
}
