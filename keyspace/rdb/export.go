package rdb

import (
	"context"
	"io"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/rdbfile"
)

// Target is the oldest server that is to load an export. A later one holds more.
type Target uint8

// The targets.
const (
	// Portable loads in Redis from 7.0 on, and in any Valkey. It has one time for each
	// consumer of a stream, so its time of inactivity becomes its idle time.
	Portable Target = iota
	// Redis74 adds the deadlines of hash fields. Valkey does not load it.
	Redis74
	// Redis88 also adds streams' released entries and idempotency.
	Redis88
	// Valkey90 adds the deadlines of hash fields. Redis does not load it.
	Valkey90
)

var versions = [...]rdbfile.Version{Portable: rdbfile.Redis70, Redis74: rdbfile.Redis74, Redis88: rdbfile.Redis88, Valkey90: rdbfile.Valkey90}

// Loss is a set of things that a target may be unable to hold. Combine them with |.
type Loss uint8

// The losses, with what becomes of the data if they are accepted.
const (
	// FieldDeadlines leaves a hash's fields to live for ever.
	FieldDeadlines = Loss(rdbfile.FieldDeadlines)
	// MemberDeadlines leaves the members of a set or sorted set to live for ever. No
	// target holds these.
	MemberDeadlines = Loss(rdbfile.MemberDeadlines)
	// TieOrder drops a sorted set's Ties and LowWins options, so that equal scores sort by
	// member. No target holds these.
	TieOrder = Loss(rdbfile.TieOrder)
	// ReleasedEntries gives the entries that XNACK released to a consumer with an empty
	// name, from which they can be claimed at once.
	ReleasedEntries = Loss(rdbfile.ReleasedEntries)
	// Idempotency drops a stream's idempotency keys and settings.
	Idempotency = Loss(rdbfile.Idempotency)

	// AnyLoss is all of them.
	AnyLoss = FieldDeadlines | MemberDeadlines | TieOrder | ReleasedEntries | Idempotency
)

// ExportOptions say whom an [Export] is for. The zero value is portable, and accepts no loss.
type ExportOptions struct {
	Target Target
	// Accept is what may be left out, where the target can't hold it.
	Accept Loss
}

// Export writes one instant of all of db's numbered databases to w as a dump, in O(n). The
// options may be nil. Writers go on meanwhile, however slow w is.
//
// If a key has something that the target can't hold, and whose loss is not accepted, nothing
// is written, and the error is an [ErrLoss] in a *[KeyError]. Inside a transaction Export can
// only wait for ctx to end.
func Export(ctx context.Context, db *keyspace.DB, w io.Writer, options *ExportOptions) error {
	if options == nil {
		options = new(ExportOptions)
	}
	e, err := engineOf(db)
	switch {
	case err != nil:
		return err
	case w == nil:
		return invalid("the writer is nil")
	case int(options.Target) >= len(versions):
		return invalid("there is no such target")
	}
	cut, err := e.TakeCut(ctx)
	if err != nil {
		return err
	}
	defer cut.Close()
	return public(rdbfile.Save(ctx, w, cut, versions[options.Target], rdbfile.Loss(options.Accept)))
}
