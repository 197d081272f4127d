package rdbfile

import (
	"fmt"
	"strings"

	"github.com/kermes/kermes/internal/streamlog"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/fields"
	"github.com/kermes/kermes/zset"
)

// Loss is a set of things that a version can't hold.
type Loss uint8

// Package rdb exports and documents these.
const (
	FieldDeadlines Loss = 1 << iota
	MemberDeadlines
	TieOrder
	ReleasedEntries
	Idempotency
)

func (l Loss) String() string {
	var names []string
	for i, name := range [...]string{"field deadlines", "member deadlines", "tie order", "released entries", "idempotency"} {
		if l&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// latestRedisFieldDeadline is the most that Redis loads.
const latestRedisFieldDeadline = 1<<48 - 1

func (e *encoder) holdsFieldDeadline(at int64) bool {
	return e.version.isValkey() || e.version >= redis74 && at <= latestRedisFieldDeadline
}

// check fails if writing a value would lose more than is accepted.
func (e *encoder) check(v *engine.Value, accepted Loss) error {
	if lost := e.loss(v) &^ accepted; lost != 0 {
		return fmt.Errorf("%w: it would lose %v", ErrLoss, lost)
	}
	if v.Type() == engine.TypeStream && e.target == Portable {
		return checkPortable(v)
	}
	return nil
}

// checkPortable fails if a stream has a string that no one listpack gives to every server.
func checkPortable(v *engine.Value) error {
	const leastDisputed = 1<<14 - 1 - text32Header
	entries, _ := engine.StreamOf(v)
	for id, packed := range entries.All() {
		if len(packed) < leastDisputed {
			continue
		}
		for _, pair := range fields.Unpack(nil, packed) {
			if isDisputed(text32Header+len(pair.Key)) || isDisputed(text32Header+len(pair.Value)) {
				return fmt.Errorf("%w: servers differ on a string of the length that entry %v has, so name the target", ErrLoss, id)
			}
		}
	}
	return nil
}

func (e *encoder) loss(v *engine.Value) (lost Loss) {
	switch v.Type() {
	case engine.TypeHash:
		if d := e.deadlinesOf(v); d.ahead > 0 && !e.holdsFieldDeadline(d.last) {
			lost = FieldDeadlines
		}
	case engine.TypeZSet:
		if scores, _ := engine.ZSetOf(v); scores.Options().Ties != zset.ByMember || scores.Options().LowWins {
			lost = TieOrder
		}
		fallthrough
	case engine.TypeSet:
		if e.deadlinesOf(v).ahead > 0 {
			lost |= MemberDeadlines
		}
	case engine.TypeStream:
		if e.version != redis88 {
			lost = e.streamLoss(logOf(v))
		}
	}
	return lost
}

func (e *encoder) streamLoss(log *streamLog) (lost Loss) {
	for g := range log.Groups {
		if _, _, released := g.Counts(); released > 0 {
			lost |= ReleasedEntries
		}
	}
	if settings := log.Idempotency(); settings.Seconds != streamlog.DefaultSeconds || settings.Keys != streamlog.DefaultKeys {
		return lost | Idempotency
	}
	for record := range log.Records {
		if record.Deadline > e.now {
			return lost | Idempotency
		}
	}
	return lost
}
