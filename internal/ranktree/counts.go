package ranktree

import "encoding/binary"

// counts holds, for each child of an inner node, how many entries lie under
// the children before it. The sums are kept in two levels of eight, so reading
// one takes two loads, and changing a child's size takes eight word additions.
// Places past the last child hold the total.
type counts struct {
	groups lanes    // entries before each group of eight children
	within [8]lanes // entries before each child, from the start of its group
}

// lanes is eight little-endian uint32s, which can be added two at a time.
type lanes [32]byte

// onesAfter[i] has a one in each lane after lane i.
var onesAfter = func() (ones [8][4]uint64) {
	for i := range ones {
		for lane := i + 1; lane < 8; lane++ {
			ones[i][lane/2] |= 1 << (lane % 2 * 32)
		}
	}
	return ones
}()

func (l *lanes) get(i int) int { return int(binary.LittleEndian.Uint32(l[i&7*4:])) }

func (l *lanes) set(i, n int) { binary.LittleEndian.PutUint32(l[i&7*4:], uint32(n)) }

// addWord adds n to the eight bytes at the start of b.
func addWord(b []byte, n uint64) {
	binary.LittleEndian.PutUint64(b, binary.LittleEndian.Uint64(b)+n)
}

// before returns how many entries lie under the children before child.
func (c *counts) before(child int) int {
	return c.groups.get(child>>3) + c.within[child>>3&7].get(child)
}

// add changes the size of child by delta.
func (c *counts) add(child, delta int) {
	d, within := uint64(delta), &c.within[child>>3&7]
	g, w := &onesAfter[child>>3&7], &onesAfter[child&7]
	addWord(c.groups[0:], d*g[0])
	addWord(c.groups[8:], d*g[1])
	addWord(c.groups[16:], d*g[2])
	addWord(c.groups[24:], d*g[3])
	addWord(within[0:], d*w[0])
	addWord(within[8:], d*w[1])
	addWord(within[16:], d*w[2])
	addWord(within[24:], d*w[3])
}

// set records the entries before child. Children must be set in order.
func (c *counts) set(child, before int) {
	if child&7 == 0 {
		c.groups.set(child>>3, before)
	}
	c.within[child>>3&7].set(child, before-c.groups.get(child>>3))
}

// find returns the last lane that holds rank or less, and what rank exceeds it
// by. It compares two lanes with each subtraction: counts stay below 1<<31, so
// a lane's top bit survives exactly when the lane does not exceed rank.
func (l *lanes) find(rank int) (lane, rest int) {
	const tops = 1<<63 | 1<<31
	both := uint64(rank)<<32 | uint64(rank) | tops
	sum := (both-binary.LittleEndian.Uint64(l[0:]))&tops>>31 +
		(both-binary.LittleEndian.Uint64(l[8:]))&tops>>31 +
		(both-binary.LittleEndian.Uint64(l[16:]))&tops>>31 +
		(both-binary.LittleEndian.Uint64(l[24:]))&tops>>31
	lane = int(uint32(sum+sum>>32)) - 1
	return lane, rank - l.get(lane)
}
