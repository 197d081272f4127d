// Package cow decides who may write to a chunk that clones share.
//
// A container holds an Owner and stamps each chunk that it allocates with the
// Owner's Mark. It writes in place only to chunks that carry its current mark,
// and copies any other first. Clone gives both sides a mark that no chunk
// carries yet, so neither can write to what they share.
package cow

import "sync/atomic"

// Mark tells which container allocated a chunk.
type Mark uint64

// Owner is a container's current mark. The zero value is ready. Because it
// holds an atomic, go vet reports a container that is copied by value.
type Owner struct{ mark atomic.Uint64 }

var lastMark atomic.Uint64

// Mark returns the mark of the chunks that the container may write to.
func (o *Owner) Mark() Mark { return Mark(o.mark.Load()) }

// Share disowns every existing chunk, for o and for its new clone. It is safe
// beside reads of o's container and beside other calls of Share.
func (o *Owner) Share(clone *Owner) {
	mark := lastMark.Add(2)
	o.mark.Store(mark)
	clone.mark.Store(mark - 1)
}

// Bequeath lets heir write to the chunks that o may. The container of o must not
// use them again.
func (o *Owner) Bequeath(heir *Owner) { heir.mark.Store(o.mark.Load()) }
