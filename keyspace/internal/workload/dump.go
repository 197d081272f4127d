package workload

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/kermes/kermes/internal/streamlog"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// Dump describes all that has not expired in every numbered database, at one
// instant: a line for each key, sorted, and one for each part of a stream. It shows
// values, their order, deadlines, options and groups, and does not use the encodings
// of the log or snapshots. It counts as no use of a key, and panics if db is closed.
func Dump(db *keyspace.DB) (lines []string) {
	if err := db.View(func(tx *keyspace.Tx) error { lines = DumpIn(tx); return nil }); err != nil {
		panic(err)
	}
	return lines
}

// DumpIn is Dump in a transaction.
func DumpIn(tx *keyspace.Tx) []string {
	var d dump
	root := (*engine.Scope)(&tx.Scope)
	for db := range root.Engine().Databases() {
		scope := root.Select(db)
		err := scope.RunAlone(engine.Reading, func(op *engine.Op) error {
			if op.Len(db) == 0 {
				return nil
			}
			names, err := tx.Select(db).Keys("*")
			for _, name := range names {
				d.key(db, name, op.Peek(name).Value())
			}
			return err
		})
		if err != nil {
			panic(err)
		}
	}
	return d.lines
}

// Diff returns the lines that only one of two dumps has, or "" if they are equal.
func Diff(want, got []string) (diff string) {
	if slices.Equal(want, got) {
		return ""
	}
	only := func(mark string, lines, others []string) {
		for _, line := range lines {
			if !slices.Contains(others, line) {
				diff += fmt.Sprintf("%s %.2000s\n", mark, line)
			}
		}
	}
	only("-", want, got)
	only("+", got, want)
	if diff == "" {
		return "the lines are in another order\n"
	}
	return diff
}

type dump struct {
	lines  []string
	prefix string
	line   []byte
}

func (d *dump) printf(format string, args ...any) { d.line = fmt.Appendf(d.line, format, args...) }

func (d *dump) endLine() {
	d.lines = append(d.lines, d.prefix+string(d.line))
	d.line = d.line[:0]
}

// text shows a long string by its hash.
func (d *dump) text(s string) {
	if len(s) > 64 {
		d.printf(" <%d bytes %x>", len(s), xxhash.Sum64String(s))
		return
	}
	d.line = strconv.AppendQuote(append(d.line, ' '), s)
}

func (d *dump) member(v *engine.Value, member string) {
	d.text(member)
	if at, ok := v.MemberDeadline(member); ok {
		d.printf("@%d", at)
	}
}

func (d *dump) key(db int, name string, v *engine.Value) {
	d.prefix = fmt.Sprintf("%d %q", db, name)
	if at, ok := v.Deadline(); ok {
		d.printf("@%d", at)
	}
	if text, ok, _ := v.Text(); ok {
		d.printf(" string")
		d.text(text)
	} else if elements, err := engine.ListOf(v); err == nil {
		d.printf(" list")
		for element := range elements.Values() {
			d.text(element)
		}
	} else if fields, err := engine.HashOf(v); err == nil {
		d.printf(" hash")
		for field, value := range fields.All() {
			d.member(v, field)
			d.text(value)
		}
	} else if members, err := engine.SetOf(v); err == nil {
		d.printf(" set")
		for member := range members.All() {
			d.member(v, member)
		}
	} else if scores, err := engine.ZSetOf(v); err == nil {
		d.printf(" zset %+v", scores.Options())
		for member, score := range scores.All() {
			d.member(v, member)
			d.line = strconv.AppendFloat(append(d.line, '='), score, 'g', -1, 64)
		}
	} else if entries, err := engine.StreamOf(v); err == nil {
		d.stream(entries)
	}
	d.endLine()
}

func (d *dump) stream(entries *engine.Entries) {
	log := (*streamlog.Log[string])(entries)
	d.printf(" stream %+v %+v", entries.Info(), log.Idempotency())
	for record := range log.Records {
		d.printf(" %q/%q=%v@%d", record.Producer, record.Key, record.ID, record.Deadline)
	}
	for _, info := range entries.Groups() {
		d.endLine()
		d.printf(" group %+v", info)
		consumers, _ := entries.Group(info.Name).Consumers()
		for _, c := range consumers {
			d.printf(" %q holds %d, seen %d, active %d;", c.Name, c.Pending, c.Seen.UnixMilli(), c.Active.UnixMilli())
		}
		for id, pending := range log.Group(info.Name).ByTime {
			d.printf(" %v%+v", id, pending)
		}
	}
	d.endLine()
	d.printf(" entries")
	for id, fields := range entries.All() {
		d.line, _ = id.AppendText(append(d.line, ' '))
		d.text(fields)
	}
}
