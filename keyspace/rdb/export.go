package rdb

import (
	"context"
	"io"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/rdbfile"
)

// Target is the server that is to load an export.
type Target uint8

// The targets.
const (
	// Portable loads in Redis 7.0 to 8.8, and in Valkey. It keeps one time for each consumer
	// of a stream, when it was last seen.
	Portable = Target(rdbfile.Portable)
	// Redis70 is Portable, but for strings of three exact lengths in a stream, such as 16,378
	// bytes. Redis 7 stores those otherwise than later servers, so Portable refuses them.
	Redis70 = Target(rdbfile.Redis70)
	// Redis74 adds the deadlines of hash fields.
	Redis74 = Target(rdbfile.Redis74)
	// Redis88 adds those, and streams' released entries and idempotency.
	Redis88 = Target(rdbfile.Redis88)
	// Valkey91 adds the deadlines of hash fields.
	Valkey91 = Target(rdbfile.Valkey91)
)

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
	case !rdbfile.Target(options.Target).IsValid():
		return invalid("there is no such target")
	}
	cut, err := e.TakeCut(ctx)
	if err != nil {
		return err
	}
	defer cut.Close()
	return public(rdbfile.Save(ctx, w, cut, rdbfile.Target(options.Target), rdbfile.Loss(options.Accept)))
}
