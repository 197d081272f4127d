package redistest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kermes/kermes/keyspace"
)

// Dump returns all the data at one instant, for people to read and tests to compare:
// a line for each key, in order of name, and under it a line for each element.
func (s *Server) Dump() string {
	s.tb.Helper()
	var out strings.Builder
	err := s.db.View(func(tx *keyspace.Tx) error {
		for db := 0; ; db++ {
			if err := dumpDatabase(&out, tx.Select(db), db); err != nil {
				return err
			}
		}
	})
	if !errors.Is(err, keyspace.ErrNoDatabase) {
		s.tb.Fatalf("redistest: %v", err)
	}
	return out.String()
}

func dumpDatabase(out *strings.Builder, tx *keyspace.Tx, db int) error {
	names, err := tx.Keys("*")
	if len(names) > 0 && db > 0 {
		fmt.Fprintf(out, "-- database %d\n", db)
	}
	for _, name := range names {
		kind, typeErr := tx.Key(name).Type()
		ttl, _, ttlErr := tx.Key(name).TTL()
		lines, readErr := describe(tx, name, kind)
		err = cmp.Or(err, typeErr, ttlErr, readErr)
		if fmt.Fprintf(out, "%s (%s", show(name), kind); ttl != keyspace.NoTTL {
			fmt.Fprintf(out, ", expires in %v", ttl)
		}
		out.WriteString(")\n")
		for _, line := range lines {
			out.WriteString("  " + line + "\n")
		}
	}
	return err
}

func describe(tx *keyspace.Tx, name string, kind keyspace.Type) ([]string, error) {
	switch kind {
	case keyspace.TypeList:
		elements, err := tx.List(name).All()
		return linesOf(elements, show), err
	case keyspace.TypeHash:
		fields, err := tx.Hash(name).All()
		return sorted(linesOf(fields, showField)), err
	case keyspace.TypeSet:
		members, err := tx.Set(name).All()
		return sorted(linesOf(members, show)), err
	case keyspace.TypeZSet:
		entries, err := tx.ZSet(name).All()
		return linesOf(entries, func(e keyspace.Scored) string {
			return show(e.Member) + ": " + strconv.FormatFloat(e.Score, 'f', -1, 64)
		}), err
	case keyspace.TypeStream:
		return describeStream(tx.Stream(name))
	}
	value, _, err := tx.Str(name).Get()
	return []string{show(value)}, err
}

func describeStream(s keyspace.Stream) ([]string, error) {
	entries, entriesErr := s.All()
	lines := linesOf(entries, func(e keyspace.StreamEntry) string {
		return e.ID.String() + " " + strings.Join(linesOf(e.Value, showField), ", ")
	})
	groups, groupsErr := s.Groups()
	for _, g := range groups {
		lines = append(lines, fmt.Sprintf("group %s: read to %v, %d pending", show(g.Name), g.LastID, g.Pending))
	}
	return lines, cmp.Or(entriesErr, groupsErr)
}

func linesOf[T any](elements []T, line func(T) string) []string {
	lines := make([]string, len(elements))
	for i, element := range elements {
		lines[i] = line(element)
	}
	return lines
}

func sorted(lines []string) []string {
	slices.Sort(lines)
	return lines
}

func showField(field keyspace.Pair) string { return show(field.Key) + ": " + show(field.Value) }

// show quotes text that could be mistaken for something else.
func show(text string) string {
	if quoted := strconv.Quote(text); text == "" || strings.ContainsAny(text, " ,") || len(quoted) != len(text)+2 {
		return quoted
	}
	return text
}
