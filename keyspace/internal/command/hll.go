package command

import (
	"github.com/kermes/kermes/hll"
)

func sketchError(err error) error {
	return reword(err, hll.ErrCorrupt, "INVALIDOBJ Corrupted HLL object detected")
}

func pfadd(c *Call) error   { return sketchError(c.replyFlag(c.db.HLL(c.next()).Add(c.rest()...))) }
func pfmerge(c *Call) error { return sketchError(c.replyOK(c.db.HLL(c.next()).Merge(c.rest()...))) }

func pfcount(c *Call) error {
	var n uint64
	var err error
	if len(c.args) == 1 {
		n, err = c.db.HLL(c.next()).Count()
	} else {
		n, err = c.db.HLLCountUnion(c.rest()...)
	}
	return c.replyInt64(int64(n), sketchError(err))
}
