package replica

import (
	"strconv"
	"time"

	"github.com/kermes/kermes/keyspace/internal/engine"
)

// State is what a follower is doing.
type State uint8

// The states. In all but Following, readers get the data as it last was.
const (
	Connecting State = iota
	Syncing          // it receives the whole of the primary's data
	Following
	Stopped
)

// String returns the state's name in lower case.
func (s State) String() string {
	if s > Stopped {
		return "State(" + strconv.Itoa(int(s)) + ")"
	}
	return [...]string{"connecting", "syncing", "following", "stopped"}[s]
}

// Position is a place in a primary's stream of writes.
type Position struct {
	// History names the stream. It changes when the primary is restarted or replaced. In the
	// primary's INFO it is master_replid.
	History string
	// Offset counts bytes. In INFO it is master_repl_offset.
	Offset int64
}

// Status is a follower at one instant.
type Status struct {
	State State
	// Err is why the link is down, or why the follower failed. It is nil while following, and
	// after a Stop that nothing came before.
	Err error
	// Applied is how far the DB has come.
	Applied Position
	// Heard is when Applied was last brought up to date. An idle primary sends a ping every 10 s.
	Heard time.Time
	// FullSyncs counts the times that all the data was fetched, and PartialSyncs those that a new
	// connection went on where the last had ended.
	FullSyncs, PartialSyncs int
}

// Status returns the present status, in O(1). Redis: INFO replication.
func (f *Follower) Status() Status {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.status
}

// watch returns the status, and a channel that is closed when it changes.
func (f *Follower) watch() (Status, <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.progress == nil {
		f.progress = make(chan struct{})
	}
	return f.status, f.progress
}

func (f *Follower) update(change func(*Status)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if change(&f.status); f.progress != nil {
		close(f.progress)
		f.progress = nil
	}
}

// link is the status as a server over the DB shows it.
func (f *Follower) link() engine.Link {
	s := f.Status()
	return engine.Link{
		Addr: f.addr, History: s.Applied.History, Offset: s.Applied.Offset,
		Up: s.State == Following, Syncing: s.State == Syncing,
	}
}
