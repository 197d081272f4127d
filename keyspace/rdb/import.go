package rdb

import (
	"context"
	"io"
	"maps"
	"slices"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/rdbfile"
)

// ImportOptions say what an [Import] may discard. With the zero value it is nothing.
type ImportOptions struct {
	// Replace discards all the keys and function libraries that the DB has.
	Replace bool
	// SkipUnsupported leaves out keys of the types that a keyspace lacks, and lists them in
	// [Report.Skipped].
	SkipUnsupported bool
}

// Report says what an [Import] found.
type Report struct {
	Keys, Libraries int // that were imported
	Expired         int // keys that were left out, as their time had passed or they were empty
	Skipped         []Skipped
	// Modules names those that had stored data of their own beside the keys, such as the
	// definition of a search index. That is never imported.
	Modules []string
}

// Skipped is a key that [ImportOptions.SkipUnsupported] left out.
type Skipped struct {
	DB int
	// Type is "array", or the name of a module's type.
	Key, Type string
}

// Import fills all of db's numbered databases from a dump, in one step and O(n). The options
// may be nil. Dumps that follow each other in r, as from [io.MultiReader] over a cluster's
// primaries, are imported as one.
//
// Unless the options say to replace it, db must be empty: otherwise it is [ErrNotEmpty].
// Keys in a database past Options.Databases are [keyspace.ErrNoDatabase]. After any error
// db is as it was. In all else, such as durability, the memory limit and what watchers
// hear, it is as [keyspace.DB.Restore].
func Import(ctx context.Context, db *keyspace.DB, r io.Reader, options *ImportOptions) (Report, error) {
	e, err := engineOf(db)
	if err != nil {
		return Report{}, err
	}
	if r == nil {
		return Report{}, invalid("the reader is nil")
	}
	if options == nil {
		options = new(ImportOptions)
	}
	// Asked first so as not to read in vain, and again in the step that counts.
	if err := e.Inspect(ctx, options.allow); err != nil {
		return Report{}, err
	}
	l := rdbfile.NewLoader(e)
	l.SkipForeign = options.SkipUnsupported
	if err := l.LoadAll(ctx, r); err != nil {
		return Report{}, public(err)
	}
	if err := e.ReplaceIf(ctx, l.Stage, options.allow); err != nil {
		return Report{}, err
	}
	report := Report{Keys: l.Keys, Libraries: l.Libraries, Expired: l.Expired, Modules: slices.Sorted(maps.Keys(l.Modules))}
	for _, key := range l.Skipped {
		report.Skipped = append(report.Skipped, Skipped(key))
	}
	return report, nil
}

func (o *ImportOptions) allow(op *engine.Op) error {
	if o.Replace {
		return nil
	}
	return op.CheckEmpty()
}
