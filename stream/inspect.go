package stream

import (
	"slices"
	"time"

	"github.com/kermes/kermes/internal/streamlog"
)

// GroupInfo describes a consumer group.
type GroupInfo struct {
	Name      string
	Consumers int
	LastID    ID // the last that was delivered

	Pending      int
	Released     int // of the pending entries
	FirstPending ID  // 0-0 if there is none
	LastPending  ID

	// EntriesRead is how many entries were ever added up to LastID, or -1 if that
	// is unknown.
	EntriesRead int64

	// Lag is how many entries the group has yet to deliver. As in Redis, a
	// deletion ahead of the group or an arbitrary LastID can leave it unknown
	// until the group catches up.
	Lag      int64
	LagKnown bool
}

// Groups describes every group, in order of name. Redis: XINFO GROUPS.
func (s *Stream[T]) Groups() []GroupInfo {
	infos := slices.Grow([]GroupInfo(nil), s.log().GroupCount())
	for group := range s.log().Groups {
		infos = append(infos, s.describe(group))
	}
	return infos
}

// Info describes the group, in O(log n). With [Group.Consumers], it gives the
// summary form of XPENDING.
func (g Group[T]) Info() (GroupInfo, error) {
	group, err := g.view()
	if err != nil {
		return GroupInfo{}, err
	}
	return g.stream.describe(group), nil
}

func (s *Stream[T]) describe(group *streamlog.Group) GroupInfo {
	at, progress := group.Position(), s.progress()
	info := GroupInfo{
		Name: group.Name(), LastID: ID(at.LastID), EntriesRead: at.Read,
		FirstPending: ID(group.FirstPending()), LastPending: ID(group.LastPending()),
	}
	info.Consumers, info.Pending, info.Released = group.Counts()
	info.Lag, info.LagKnown = progress.lag(at)
	return info
}

// ConsumerInfo describes a consumer.
type ConsumerInfo struct {
	Name    string
	Pending int
	Seen    time.Time // when it last read or claimed
	Active  time.Time // when an entry last became pending for it, or zero
}

// Consumers describes the group's consumers, in order of name. Redis: XINFO
// CONSUMERS.
func (g Group[T]) Consumers() ([]ConsumerInfo, error) {
	group, err := g.view()
	if err != nil {
		return nil, err
	}
	count, _, _ := group.Counts()
	infos := slices.Grow([]ConsumerInfo(nil), count)
	group.VisitConsumers(func(name string, times streamlog.Activity, pending int) {
		info := ConsumerInfo{Name: name, Pending: pending, Seen: time.UnixMilli(times.Seen)}
		if times.Active != streamlog.Unknown {
			info.Active = time.UnixMilli(times.Active)
		}
		infos = append(infos, info)
	})
	return infos, nil
}

// PendingEntry is an entry that awaits acknowledgement.
type PendingEntry struct {
	ID         ID
	Deliveries int64

	// Released says that [Group.Nack] gave the entry up. The fields below are
	// then zero.
	Released  bool
	Consumer  string
	Delivered time.Time
	Idle      time.Duration
}

// PendingOptions select pending entries. The zero value selects all.
type PendingOptions struct {
	Start    ID
	End      *ID // inclusive
	Count    int // the most to return, or 0 for no limit
	Consumer *string
	MinIdle  time.Duration // released entries always pass
}

// Pending returns pending entries in ID order, like the extended form of
// XPENDING. It costs O(log n) for each that it looks at.
func (g Group[T]) Pending(options PendingOptions) ([]PendingEntry, error) {
	limit, err := limitOf(options.Count)
	if err != nil {
		return nil, err
	}
	group, err := g.view()
	if err != nil {
		return nil, err
	}
	now := g.now()
	_, pending, _ := group.Counts()
	var out []PendingEntry
	collect := func(id streamlog.ID, p streamlog.Pending) bool {
		switch {
		case options.End != nil && options.End.less(ID(id)):
			return false
		case !idleFor(options.MinIdle, p, now):
			return true
		case out == nil:
			out = make([]PendingEntry, 0, min(limit, pending, usualPage))
		}
		if p.Time == streamlog.Released {
			out = append(out, PendingEntry{ID: ID(id), Deliveries: p.Count, Released: true})
		} else {
			out = append(out, PendingEntry{ID(id), p.Count, false, p.Consumer, time.UnixMilli(p.Time), since(p.Time, now)})
		}
		return len(out) < limit
	}
	if options.Consumer == nil {
		group.VisitPending(options.Start.raw(), collect)
	} else {
		group.VisitHeld(*options.Consumer, options.Start.raw(), collect)
	}
	return out, nil
}
