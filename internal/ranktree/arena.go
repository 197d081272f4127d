package ranktree

import (
	"slices"
	"unsafe"
)

// nodeID names a node in its arena.
type nodeID uint32

// link is an arena's record of a node. The way up is kept here and not in the
// node, so that a node that clones share can change parents without a copy.
type link[T any] struct {
	node   *T // nil if the id is free
	parent nodeID
	at     uint8 // the node's place among its parent's children
	owned  bool  // no clone shares the node
}

// arena gives nodes their ids, and copies a shared node before it is written.
type arena[T any] struct {
	links []link[T]
	free  []nodeID // may also hold ids that compact has cut off
	live  int
}

// add takes ownership of node.
func (a *arena[T]) add(node *T) nodeID {
	id, ok := a.takeFree()
	if !ok {
		id = nodeID(len(a.links))
		a.links = append(a.links, link[T]{})
	}
	a.links[id] = link[T]{node: node, owned: true}
	a.live++
	return id
}

func (a *arena[T]) takeFree() (id nodeID, ok bool) {
	for !ok && len(a.free) > 0 {
		id, a.free = a.free[len(a.free)-1], a.free[:len(a.free)-1]
		ok = int(id) < len(a.links)
	}
	return id, ok
}

func (a *arena[T]) remove(id nodeID) {
	a.links[id] = link[T]{}
	a.free = append(a.free, id)
	a.live--
}

// edit returns a node for writing.
func (a *arena[T]) edit(id nodeID) *T {
	l := &a.links[id]
	if !l.owned {
		node := *l.node
		l.node, l.owned = &node, true
	}
	return l.node
}

// unshare gives a its own links, to nodes that are all still shared.
func (a *arena[T]) unshare() {
	a.links, a.free = slices.Clone(a.links), slices.Clone(a.free)
	for i := range a.links {
		a.links[i].owned = false
	}
}

// compact keeps the ids in use within a constant factor of the live nodes, by
// giving the last nodes free ids. It reports each such move to renamed.
func (a *arena[T]) compact(renamed func(from, to nodeID)) {
	for len(a.links) > 8*a.live {
		last := nodeID(len(a.links) - 1)
		if a.links[last].node != nil {
			id, _ := a.takeFree()
			a.links[id], a.links[last] = a.links[last], link[T]{}
			renamed(last, id)
		}
		a.links = a.links[:last]
	}
	if cap(a.links) > 4*len(a.links) {
		a.links = slices.Clone(a.links)
		a.free = slices.Clone(slices.DeleteFunc(a.free, func(id nodeID) bool { return int(id) >= len(a.links) }))
	}
}

func (a *arena[T]) footprint() int {
	var node T
	const sizeClass = 128 // about what the allocator rounds a node up to
	size := (int(unsafe.Sizeof(node)) + sizeClass - 1) / sizeClass * sizeClass
	return a.live*size + cap(a.links)*int(unsafe.Sizeof(link[T]{})) + cap(a.free)*4
}
