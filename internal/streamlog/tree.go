package streamlog

import (
	"slices"
	"unsafe"

	"github.com/kermes/kermes/internal/cow"
)

// fanout leaves room for the allocator's header within a power of two.
const fanout = 31

// key searches a whole node at once, so that generic code makes one indirect
// call a level and not one a comparison.
type key[K any] interface {
	comparable
	// Rank returns how many of the sorted keys are at most the receiver.
	Rank(keys []K) int
}

// name is the key of groups, consumers and producers.
type name string

func (n name) Rank(keys []name) int {
	// Among a few, equality is quicker to test than order, since lengths differ.
	if len(keys) <= 8 {
		if i := slices.Index(keys, n); i >= 0 {
			return i + 1
		}
	}
	lo, hi := 0, len(keys)
	for lo < hi {
		if mid := int(uint(lo+hi) / 2); n < keys[mid] {
			hi = mid
		} else {
			lo = mid + 1
		}
	}
	return lo
}

// tree is a copy-on-write B+tree that is cloned by assignment. Unlike
// google/btree it keeps no owner of its own, so trees can nest in trees.
type tree[K key[K], V any] struct {
	root *node[K, V]
	len  int
}

// node is not empty, unless it is the root. In an inner node, keys[i] separates
// kids[i] from the kid before it, and keys[0] means nothing.
type node[K key[K], V any] struct {
	mark   cow.Mark
	keys   []K
	values []V           // in a leaf
	kids   []*node[K, V] // in an inner node
}

func sizeOf[T any]() int { return int(unsafe.Sizeof(*new(T))) }

// withRoom copies s to an array of at least n elements, and of as many more as
// the allocator would waste.
func withRoom[E any](s []E, n int) []E { return append(slices.Grow([]E(nil), n), s...) }

func (n *node[K, V]) size() int {
	return sizeOf[node[K, V]]() + cap(n.keys)*sizeOf[K]() + cap(n.values)*sizeOf[V]() + cap(n.kids)*sizeOf[*V]()
}

// sizeBelow returns the bytes of n and all the nodes under it.
func (n *node[K, V]) sizeBelow() int {
	if n == nil {
		return 0
	}
	size := n.size()
	for _, kid := range n.kids {
		size += kid.sizeBelow()
	}
	return size
}

// copyFrom returns a new node that has n's items from i on, and room for more.
func (n *node[K, V]) copyFrom(h heap, i, room int) *node[K, V] {
	c := &node[K, V]{mark: h.mark, keys: withRoom(n.keys[i:], room)}
	if n.kids != nil {
		c.kids = withRoom(n.kids[i:], room)
	} else {
		c.values = withRoom(n.values[i:], room)
	}
	*h.bytes += c.size()
	return c
}

// fits reports whether n is owned, and has room for extra items or is due to split.
func (n *node[K, V]) fits(h heap, extra int) bool {
	return n.mark == h.mark && min(len(n.keys)+extra, fanout) <= min(cap(n.keys), cap(n.values)+cap(n.kids))
}

// regrow returns a replacement for n that fits.
func (n *node[K, V]) regrow(h heap, extra int) *node[K, V] {
	*h.bytes -= n.size()
	return n.copyFrom(h, 0, min(len(n.keys)+max(len(n.keys), extra), fanout))
}

// cut drops the items i..j-1.
func (n *node[K, V]) cut(i, j int) {
	n.keys = slices.Delete(n.keys, i, j)
	if n.kids != nil {
		n.kids = slices.Delete(n.kids, i, j)
	} else {
		n.values = slices.Delete(n.values, i, j)
	}
}

func insertAt[E any](s []E, i int, e E) []E {
	s = append(s, e)
	if i < len(s)-1 {
		copy(s[i+1:], s[i:])
		s[i] = e
	}
	return s
}

func (t *tree[K, V]) get(k K) (v V, ok bool) {
	n := t.root
	if n == nil {
		return v, false
	}
	for n.kids != nil {
		n = n.kids[k.Rank(n.keys[1:])]
	}
	if i := k.Rank(n.keys) - 1; i >= 0 && n.keys[i] == k {
		return n.values[i], true
	}
	return v, false
}

// put stores v under k, and returns what it replaced.
func (t *tree[K, V]) put(h heap, k K, v V) (old V, had bool) {
	if t.root == nil {
		t.root = new(node[K, V]).copyFrom(h, 0, 1)
	}
	t.own(h, 1)
	right := t.root.put(h, k, &v, &old, &had, true)
	if right != nil {
		both := node[K, V]{keys: []K{k, right.keys[0]}, kids: []*node[K, V]{t.root, right}}
		t.root = both.copyFrom(h, 0, 4)
	}
	if !had {
		t.len++
	}
	return old, had
}

// put returns n's new right sibling, if n had to split.
func (n *node[K, V]) put(h heap, k K, v, old *V, had *bool, rightmost bool) (right *node[K, V]) {
	var i int
	var kid *node[K, V]
	if n.kids != nil {
		i = k.Rank(n.keys[1:])
		if kid = n.ownKid(h, i, 1).put(h, k, v, old, had, rightmost && i == len(n.kids)-1); kid == nil {
			return nil
		}
		i, k = i+1, kid.keys[0]
	} else if i = k.Rank(n.keys); i > 0 && n.keys[i-1] == k {
		*old, *had, n.values[i-1] = n.values[i-1], true, *v
		return nil
	}
	if len(n.keys) == fanout {
		keep := fanout / 2
		if rightmost && i == fanout {
			keep = fanout // ascending keys leave full nodes behind
		}
		right = n.copyFrom(h, keep, fanout)
		n.cut(keep, fanout)
		if i >= keep {
			n, i = right, i-keep
		}
	}
	n.keys = insertAt(n.keys, i, k)
	if kid != nil {
		n.kids = insertAt(n.kids, i, kid)
	} else {
		n.values = insertAt(n.values, i, *v)
	}
	return right
}

// delete removes k, which must be present.
func (t *tree[K, V]) delete(h heap, k K) {
	if t.dequeue(h, k); t.len == 0 {
		*h.bytes -= t.root.size()
		t.root = nil
	}
}

// dequeue is delete for a tree that empties and refills all the time: it keeps
// the last leaf.
func (t *tree[K, V]) dequeue(h heap, k K) {
	t.len--
	t.own(h, 0)
	t.root.delete(h, k)
	for len(t.root.kids) == 1 {
		*h.bytes -= t.root.size()
		t.root = t.root.kids[0]
	}
}

// own makes the root writable. Here and below, not storing an unchanged pointer
// saves a write barrier.
func (t *tree[K, V]) own(h heap, extra int) {
	if !t.root.fits(h, extra) {
		t.root = t.root.regrow(h, extra)
	}
}

// ownKid makes kid i writable, and returns it.
func (n *node[K, V]) ownKid(h heap, i, extra int) *node[K, V] {
	if !n.kids[i].fits(h, extra) {
		n.kids[i] = n.kids[i].regrow(h, extra)
	}
	return n.kids[i]
}

func (n *node[K, V]) delete(h heap, k K) {
	if n.kids == nil {
		i := k.Rank(n.keys)
		n.cut(i-1, i)
		return
	}
	i := k.Rank(n.keys[1:])
	kid := n.ownKid(h, i, 0)
	kid.delete(h, k)
	switch size := len(kid.keys); {
	case size == 0:
		*h.bytes -= kid.size()
		n.cut(i, i+1)
	case size > fanout/3:
	case i > 0 && size+len(n.kids[i-1].keys) < fanout:
		n.merge(h, i-1)
	case i+1 < len(n.kids) && size+len(n.kids[i+1].keys) < fanout:
		n.merge(h, i)
	}
}

// merge moves the items of kid i+1 into kid i.
func (n *node[K, V]) merge(h heap, i int) {
	right := n.kids[i+1]
	left := n.ownKid(h, i, len(right.keys))
	seam := len(left.keys)
	left.keys = append(left.keys, right.keys...)
	left.values = append(left.values, right.values...)
	left.kids = append(left.kids, right.kids...)
	if left.kids != nil {
		left.keys[seam] = n.keys[i+1]
	}
	*h.bytes -= right.size()
	n.cut(i+1, i+2)
}

// first returns the least item under n, which may be nil.
func (n *node[K, V]) first() (k K, v V, ok bool) {
	if n == nil || len(n.keys) == 0 {
		return k, v, false
	}
	for n.kids != nil {
		n = n.kids[0]
	}
	return n.keys[0], n.values[0], true
}

// last returns the greatest item under n, which may be nil.
func (n *node[K, V]) last() (k K, v V, ok bool) {
	if n == nil || len(n.keys) == 0 {
		return k, v, false
	}
	for n.kids != nil {
		n = n.kids[len(n.kids)-1]
	}
	return n.keys[len(n.keys)-1], n.values[len(n.keys)-1], true
}

// floor returns the item with the greatest key that is at most k.
func (t *tree[K, V]) floor(k K) (K, V, bool) {
	var before *node[K, V]
	for n := t.root; n != nil; {
		if n.kids == nil {
			if i := k.Rank(n.keys) - 1; i >= 0 {
				return n.keys[i], n.values[i], true
			}
			break
		}
		i := k.Rank(n.keys[1:])
		if i > 0 {
			before = n.kids[i-1]
		}
		n = n.kids[i]
	}
	return before.last()
}

// ceiling returns the item with the least key that is at least k.
func (t *tree[K, V]) ceiling(k K) (found K, v V, ok bool) {
	t.root.ascend(k, func(k K, value V) bool {
		found, v, ok = k, value, true
		return false
	})
	return found, v, ok
}

// all yields every item in order. The tree must not change meanwhile.
func (t *tree[K, V]) all(yield func(K, V) bool) {
	var least K
	t.root.ascend(least, yield)
}

// ascend yields the items from a key on, and reports whether it reached the end.
func (n *node[K, V]) ascend(from K, yield func(K, V) bool) bool {
	if n == nil {
		return true
	}
	if n.kids != nil {
		for _, kid := range n.kids[from.Rank(n.keys[1:]):] {
			if !kid.ascend(from, yield) {
				return false
			}
		}
		return true
	}
	i := from.Rank(n.keys)
	if i > 0 && n.keys[i-1] == from {
		i--
	}
	for ; i < len(n.keys); i++ {
		if !yield(n.keys[i], n.values[i]) {
			return false
		}
	}
	return true
}
