package registers

import (
	"errors"
	"fmt"

	"github.com/kermes/kermes/internal/vector"
)

// Check returns the first broken invariant, for tests.
func (b *Bank) Check() error {
	if b.dense != nil && b.sparse != nil || b.dense == nil && b.stale {
		return errors.New("the bank mixes its two forms")
	}
	for i, e := range b.sparse {
		if e.value() == 0 || e.value() > maxSparseValue || e.index() >= Count || i > 0 && e.index() <= b.sparse[i-1].index() {
			return fmt.Errorf("entry %d, %#x, is invalid or out of order", i, e)
		}
	}
	var u Union
	u.Include(b)
	if tally := vector.TallyOf(u.registers[:]); !b.stale && tally != b.tally {
		return fmt.Errorf("the tally is %v, not %v", b.tally, tally)
	}
	if size := len(b.appendRedis(nil)); size != b.redisLen() {
		return fmt.Errorf("%d bytes are counted as %d", size, b.redisLen())
	}
	return nil
}
