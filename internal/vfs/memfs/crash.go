package memfs

import (
	"maps"
	"math/rand/v2"
	"slices"
)

// sectorSize is the unit in which a disk overwrites, all or nothing.
const sectorSize = 512

// Kill returns the disk as a new process would find it if this one were killed
// now: all is there, no more is synced than was, and the lock is free. The
// receiver is unchanged.
func (d *Disk) Kill() *Disk {
	d.mu.Lock()
	defer d.mu.Unlock()
	twins := map[*inode]*inode{}
	twin := func(n *inode) *inode {
		if twins[n] == nil {
			twins[n] = &inode{data: slices.Clone(n.data), durable: slices.Clone(n.durable), pending: slices.Clone(n.pending)}
		}
		return twins[n]
	}
	after := New()
	for name, node := range d.files {
		after.files[name] = twin(node)
	}
	for name, node := range d.durable {
		after.durable[name] = twin(node)
	}
	for _, m := range d.pending {
		after.pending = append(after.pending, move{m.from, m.to, twin(m.node)})
	}
	return after
}

// Crash returns the disk as it might be after a power failure now: what was
// synced, and a random part of the rest, directory entries included. A nil rng
// keeps none of the rest. The receiver is unchanged.
func (d *Disk) Crash(rng *rand.Rand) *Disk {
	d.mu.Lock()
	defer d.mu.Unlock()
	entries, survives := maps.Clone(d.durable), luck(rng)
	for _, m := range d.pending {
		if survives() {
			m.apply(entries)
		}
	}
	files := map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		files[name] = entries[name].crash(rng)
	}
	return From(files)
}

// luck returns a coin. Its bias varies, so that losing all and keeping all are
// both common.
func luck(rng *rand.Rand) func() bool {
	if rng == nil {
		return func() bool { return false }
	}
	bias := []float64{0, 0.5, 0.9, 1}[rng.IntN(4)]
	return func() bool { return rng.Float64() < bias }
}

func (n *inode) crash(rng *rand.Rand) []byte {
	data, survives := slices.Clone(n.durable), luck(rng)
	for _, c := range n.pending {
		if c.truncate && survives() {
			data = c.apply(data)
		}
		for offset, rest := c.offset, c.data; len(rest) > 0; {
			piece := change{offset: offset, data: rest[:min(len(rest), sectorSize-offset%sectorSize)]}
			offset, rest = offset+len(piece.data), rest[len(piece.data):]
			if survives() {
				data = piece.apply(data)
			} else if rng != nil && piece.offset >= len(data) {
				data = piece.mangled(rng).apply(data)
			}
		}
	}
	return data
}

// mangled returns what is left of a lost write past the end of a file: nothing,
// its start, or a longer file without the data.
func (c change) mangled(rng *rand.Rand) change {
	switch rng.IntN(6) {
	case 0:
		return change{offset: c.offset, data: c.data[:rng.IntN(len(c.data))]}
	case 1:
		return change{offset: c.offset + len(c.data)}
	case 2:
		noise := make([]byte, len(c.data))
		for i := range noise {
			noise[i] = byte(rng.Uint32())
		}
		return change{offset: c.offset, data: noise}
	}
	return change{}
}
