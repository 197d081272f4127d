package lua

import (
	"math"
	"math/bits"
	"reflect"

	glua "github.com/yuin/gopher-lua"
)

// table is laid out as in Lua 5.1, because scripts can see the layout: it decides the
// order of pairs and so of cjson.encode's fields, and the length of a list with holes.
//
// The keys from 1 up live in an array, as long as more than half of it is in use. The
// others live in nodes, a power of two of them. Keys with the same home are chained
// through free nodes, which are taken from the top down, and a key that finds a
// stranger in its home moves it out. Setting a key to nil leaves its node. Only when no
// node is free are both parts sized afresh.
type table struct {
	array    []value
	nodes    []node
	free     int // no node from here up is free
	meta     *table
	readOnly bool
}

type node struct {
	key, value value // both nil in a free node
	hash       uint32
	next       int32 // the position of the next in the chain, plus one
}

func (t *table) Type() glua.LValueType { return glua.LTTable }
func (t *table) String() string        { return address(t) }

// newTable returns a table with room for a list and for other keys.
func newTable(listed, keyed int) *table {
	t := new(table)
	t.resize(listed, keyed)
	return t
}

// record returns a table with one field.
func record(name string, v value) *table {
	t := newTable(0, 1)
	t.set(text(name), v)
	return t
}

func hashText(s string) uint32 {
	h := uint32(len(s))
	for i := len(s) - 1; i >= 0; i-- {
		h ^= h<<5 + h>>2 + uint32(s[i])
	}
	return h
}

func hashOf(key value) uint32 {
	switch key := key.(type) {
	case text:
		return hashText(string(key))
	case number:
		if b := math.Float64bits(float64(key)); key != 0 {
			return uint32(b) + uint32(b>>32)
		}
	case boolean:
		if key {
			return 1
		}
	case *table, *function, *coroutine:
		return uint32(reflect.ValueOf(key).Pointer())
	}
	return 0
}

// home returns where a key's chain starts.
func (t *table) home(key value, hash uint32) int {
	last := uint32(len(t.nodes) - 1)
	switch key.(type) {
	case text, boolean:
		return int(hash & last)
	}
	return int(hash % (last | 1))
}

// find returns the position of a key's node, or -1.
func (t *table) find(key value) int {
	if s, ok := key.(text); ok {
		return t.findText(string(s))
	}
	if len(t.nodes) == 0 {
		return -1
	}
	i := t.home(key, hashOf(key))
	for i >= 0 && t.nodes[i].key != key {
		i = int(t.nodes[i].next) - 1
	}
	return i
}

func (t *table) findText(key string) int {
	if len(t.nodes) == 0 {
		return -1
	}
	hash := hashText(key)
	for i := int(hash & uint32(len(t.nodes)-1)); i >= 0; i = int(t.nodes[i].next) - 1 {
		if s, ok := t.nodes[i].key.(text); ok && t.nodes[i].hash == hash && string(s) == key {
			return i
		}
	}
	return -1
}

// maxListBits bounds the keys that can be in the array.
const maxListBits = 26

// listIndex returns key if it is an integer that can be in the array, or else 0.
func listIndex(key value) int {
	if n, ok := key.(number); ok && n >= 1 && n <= 1<<maxListBits && number(int(n)) == n {
		return int(n)
	}
	return 0
}

// slot returns where a key's value is kept, or nil.
func (t *table) slot(key value) *value {
	if i := listIndex(key); i > 0 && i <= len(t.array) {
		return &t.array[i-1]
	}
	if i := t.find(key); i >= 0 {
		return &t.nodes[i].value
	}
	return nil
}

func (t *table) get(key value) value {
	if slot := t.slot(key); slot != nil {
		return *slot
	}
	return none
}

func (t *table) at(i int) value {
	if 0 < i && i <= len(t.array) {
		return t.array[i-1]
	}
	return t.get(number(i))
}

// field returns the value of a string key. The table may be nil.
func (t *table) field(name string) value {
	if t != nil {
		if i := t.findText(name); i >= 0 {
			return t.nodes[i].value
		}
	}
	return none
}

func (t *table) setAt(i int, v value) {
	if 0 < i && i <= len(t.array) {
		t.array[i-1] = v
	} else {
		t.set(number(i), v)
	}
}

// set stores a value under a key, which is neither nil nor NaN.
func (t *table) set(key, v value) {
	if slot := t.slot(key); slot != nil {
		*slot = v
	} else if !t.insert(key, v) {
		t.rehash(key)
		t.set(key, v)
	}
}

// insert adds a node, and reports whether there was room.
func (t *table) insert(key, v value) bool {
	if len(t.nodes) == 0 {
		return false
	}
	hash := hashOf(key)
	at := t.home(key, hash)
	home := &t.nodes[at]
	if home.key == nil || home.value == none {
		home.key, home.value, home.hash = key, v, hash
		return true
	}
	for t.free > 0 && t.nodes[t.free-1].key != nil {
		t.free--
	}
	if t.free == 0 {
		return false
	}
	spare, link := &t.nodes[t.free-1], int32(t.free)
	t.free--
	before := t.home(home.key, home.hash)
	if before == at {
		*spare, home.next = node{key, v, hash, home.next}, link
		return true
	}
	for int(t.nodes[before].next)-1 != at {
		before = int(t.nodes[before].next) - 1
	}
	t.nodes[before].next = link
	*spare, *home = *home, node{key, v, hash, 0}
	return true
}

// rehash sizes both parts for the present keys and one more.
func (t *table) rehash(extra value) {
	var byBits [maxListBits + 1]int // how many integer keys need an array of 1<<i
	total := 0
	count := func(index int) {
		if total++; index > 0 {
			byBits[bits.Len(uint(index-1))]++
		}
	}
	count(listIndex(extra))
	for i, v := range t.array {
		if v != none {
			count(i + 1)
		}
	}
	for _, n := range t.nodes {
		if n.key != nil && n.value != none {
			count(listIndex(n.key))
		}
	}
	size, listed, within := 0, 0, 0
	for i, n := range byBits {
		if within += n; n > 0 && within > 1<<i/2 {
			size, listed = 1<<i, within
		}
	}
	t.resize(size, total-listed)
}

func (t *table) resize(listed, keyed int) {
	array, nodes := t.array, t.nodes
	if listed != len(array) {
		t.array = make([]value, listed)
		for i := copy(t.array, array); i < listed; i++ {
			t.array[i] = none
		}
	}
	if t.nodes = nil; keyed > 0 {
		t.nodes = make([]node, 1<<bits.Len(uint(keyed-1)))
	}
	t.free = len(t.nodes)
	for i := listed; i < len(array); i++ {
		if array[i] != none {
			t.setAt(i+1, array[i])
		}
	}
	for i := len(nodes) - 1; i >= 0; i-- {
		if n := &nodes[i]; n.key != nil && n.value != none {
			t.set(n.key, n.value)
		}
	}
}

// length returns an index that has a value where the next has none, or 0.
func (t *table) length() int {
	present, absent := 0, len(t.array)
	if absent == 0 || t.array[absent-1] != none {
		if len(t.nodes) == 0 {
			return absent
		}
		for present, absent = absent, absent+1; t.at(absent) != none; present, absent = absent, 2*absent {
			if absent > math.MaxInt32/2 {
				return t.countFromOne()
			}
		}
	}
	for absent-present > 1 {
		if middle := present + (absent-present)/2; t.at(middle) == none {
			absent = middle
		} else {
			present = middle
		}
	}
	return present
}

func (t *table) countFromOne() (n int) {
	for t.at(n+1) != none {
		n++
	}
	return n
}

// entry returns the first entry from a position on, and the position after it. Positions
// run through the array and then the nodes. The key is nil at the end.
func (t *table) entry(position int) (key, v value, next int) {
	for ; position < len(t.array); position++ {
		if v := t.array[position]; v != none {
			return number(position + 1), v, position + 1
		}
	}
	for ; position < len(t.array)+len(t.nodes); position++ {
		if n := &t.nodes[position-len(t.array)]; n.key != nil && n.value != none {
			return n.key, n.value, position + 1
		}
	}
	return nil, nil, position
}

// after returns the position that follows a key, or -1 if there is no such key.
func (t *table) after(key value) int {
	if i := listIndex(key); key == none || i > 0 && i <= len(t.array) {
		return i
	}
	if i := t.find(key); i >= 0 {
		return len(t.array) + i + 1
	}
	return -1
}

// all yields the entries in the order of pairs.
func (t *table) all(yield func(key, v value) bool) {
	for key, v, next := t.entry(0); key != nil && yield(key, v); {
		key, v, next = t.entry(next)
	}
}

// count returns how many entries there are.
func (t *table) count() (n int) {
	for range t.all {
		n++
	}
	return n
}
