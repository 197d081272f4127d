package stream

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/kermes/kermes/internal/streamlog"
)

// ID identifies an entry. The zero ID, 0-0, comes before every entry.
type ID struct {
	Ms  uint64 // Unix milliseconds, in an automatic ID
	Seq uint64 // orders the entries of one millisecond
}

// MaxID returns the greatest ID, which Redis writes as "+".
func MaxID() ID { return ID{math.MaxUint64, math.MaxUint64} }

// IDAt returns the least ID of t's millisecond, for ranges and trims by time.
func IDAt(t time.Time) ID { return ID{Ms: uint64(max(t.UnixMilli(), 0))} }

// ParseID reads "ms-seq", or "ms" for sequence 0. It fails with [ErrInvalidID].
func ParseID(s string) (ID, error) {
	msText, seqText, hasSeq := strings.Cut(s, "-")
	var id ID
	var err error
	if id.Ms, err = strconv.ParseUint(msText, 10, 64); err != nil {
		return ID{}, fmt.Errorf("%w %.50q: the milliseconds are not an unsigned 64-bit number", ErrInvalidID, s)
	}
	if hasSeq {
		if id.Seq, err = strconv.ParseUint(seqText, 10, 64); err != nil {
			return ID{}, fmt.Errorf("%w %.50q: the sequence is not an unsigned 64-bit number", ErrInvalidID, s)
		}
	}
	return id, nil
}

func (id ID) raw() streamlog.ID { return streamlog.ID(id) }

func (id ID) less(other ID) bool { return id.raw().Less(other.raw()) }

// Compare returns -1, 0 or +1 as id is before, equal to or after other.
func (id ID) Compare(other ID) int {
	return cmp.Or(cmp.Compare(id.Ms, other.Ms), cmp.Compare(id.Seq, other.Seq))
}

// Next returns the ID just after id, to start a range that excludes id. There
// is none after [MaxID].
func (id ID) Next() (next ID, ok bool) {
	if raw, ok := id.raw().Next(); ok {
		return ID(raw), true
	}
	return id, false
}

// Prev returns the ID just before id, to end a range that excludes id. There is
// none before 0-0.
func (id ID) Prev() (prev ID, ok bool) {
	if raw, ok := id.raw().Prev(); ok {
		return ID(raw), true
	}
	return id, false
}

// Time returns the ID's milliseconds as a time.
func (id ID) Time() time.Time { return time.UnixMilli(int64(min(id.Ms, math.MaxInt64))) }

// String returns the form "ms-seq".
func (id ID) String() string { return id.raw().String() }

// AppendText appends the form "ms-seq" to b.
func (id ID) AppendText(b []byte) ([]byte, error) { return id.raw().AppendTo(b), nil }

// MarshalText returns the form "ms-seq".
func (id ID) MarshalText() ([]byte, error) { return id.AppendText(nil) }

// UnmarshalText reads what [ParseID] does.
func (id *ID) UnmarshalText(text []byte) error {
	parsed, err := ParseID(string(text))
	if err == nil {
		*id = parsed
	}
	return err
}

// millis returns t in Unix milliseconds, or the system's time if t is zero.
func millis(t time.Time) int64 {
	if t.IsZero() {
		t = time.Now()
	}
	return max(t.UnixMilli(), 0)
}

// since returns the time from then to now, or 0 if the clock went back.
func since(then, now int64) time.Duration {
	return time.Duration(min(max(now-then, 0), math.MaxInt64/int64(time.Millisecond))) * time.Millisecond
}
