package command

import (
	"slices"
	"strings"

	"github.com/kermes/kermes/keyspace/internal/engine"
)

// A hash field that has expired stays on the primary until its sweeper comes, and a follower
// can't tell whether a command found it expired. Mostly that does not matter: the field's
// deletion follows in either case. These are the commands that could make a difference last.

const errRefilled doubt = "it writes to a hash whose last field has just expired, and the primary may or may not have kept the key's deadline; " +
	"instead, give the key no deadline, or set that again right after, in one transaction"

// revivals are the fields whose deadline a command has lately changed here, though the primary
// may have passed over them as expired. They are kept by name alone, which no RENAME changes,
// and until the second PING, since a primary sends those by the clock that it sweeps by.
type revivals struct{ latest, earlier map[string]bool }

func (r *revivals) age() { r.latest, r.earlier = nil, r.latest }

func (r *revivals) isEmpty() bool { return len(r.latest)+len(r.earlier) == 0 }

func (r *revivals) has(field string) bool { return r.latest[field] || r.earlier[field] }

// mayHaveExpired reports whether the primary may hold a field of v only until it sweeps.
func (r *revivals) mayHaveExpired(op *engine.Op, v *engine.Value, field string) bool {
	at, expires := v.MemberDeadline(field)
	return expires && op.MayHavePassed(at) || r.has(field)
}

// note comes before HPERSIST or HPEXPIREAT.
func (r *revivals) note(c *Call) error {
	args := c.args[1:]
	at := slices.IndexFunc(args, func(arg string) bool { return spells(arg, "fields") })
	fields := args[min(at+2, len(args)):]
	if len(fields) < 2 { // it is sent only if it changed a field
		return nil
	}
	return peekEach(c.db, c.args[:1], func(op *engine.Op, v *engine.Value) error {
		for _, field := range fields {
			if r.mayHaveExpired(op, v, field) {
				if r.latest == nil {
					r.latest = map[string]bool{}
				}
				r.latest[strings.Clone(field)] = true
			}
		}
		return nil
	})
}

// checkCopy fails if Valkey may have left a field of v, which may be nil, out of a copy.
func (r *revivals) checkCopy(op *engine.Op, v *engine.Value) error {
	if v.Type() != engine.TypeHash {
		return nil
	}
	fields, err := engine.HashOf(v)
	if !v.HasMemberDeadlines() && r.isEmpty() {
		return err
	}
	for field := range fields.Keys() {
		if r.mayHaveExpired(op, v, field) {
			return engine.ErrFieldExpiry
		}
	}
	return err
}

// checkPatterns fails if one of SORT's arguments names such a field. The sort itself
// checks the deadlines of those that it reads.
func (r *revivals) checkPatterns(args []string) error {
	for _, arg := range args {
		_, suffix, _ := strings.Cut(arg, "*")
		if _, field, named := strings.Cut(suffix, "->"); named && r.has(field) {
			return engine.ErrFieldExpiry
		}
	}
	return nil
}

// checkRefill fails if the rest of a transaction starts as the primary spells an HSETEX that
// replaces a hash's last field, which has expired. That keeps the key's deadline. But the
// bytes are the same if another command removed the field, and the key with it.
func (f *Feed) checkRefill(rest []queuedCommand) error {
	is := func(i int, name string) bool {
		return i < len(rest) && rest[i].command.Name == name && rest[i].words[1] == rest[0].words[1]
	}
	if !is(0, "hdel") || !is(1, "hsetex") || is(2, "pexpireat") && len(rest[2].words) == 3 {
		return nil
	}
	removal, write, reapsUnder := rest[0].words, rest[1].words, "fnx"
	if f.session.caller.Dialect == engine.Valkey {
		reapsUnder = "keepttl"
	}
	if !spellsAny(write[2:], reapsUnder) {
		return nil
	}
	return peekEach(&f.session.scope, removal[1:2], func(op *engine.Op, v *engine.Value) error {
		fields, _ := engine.HashOf(v) // the command itself reports any other type
		_, expires := v.Deadline()
		if expires && fields.Len() <= len(removal[2:]) && f.revivals.mayHaveExpired(op, v, removal[2]) {
			return feedError(rest[1].command, write, errRefilled)
		}
		return nil
	})
}
