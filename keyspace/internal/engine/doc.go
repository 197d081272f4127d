// Package engine holds a keyspace's data, and is the one place where it changes.
//
// # Layout
//
// A key belongs to one of 64 shards, by a fixed hash of its name. A shard has a
// mutex and one partition for each numbered database. A partition is a
// dictionary from names to [Value]s, and a timetable of their deadlines. Keys
// are counted on demand, in the shards that have changed: see census.go.
//
// # Operations
//
// Everything runs as an [Op], started by a method of [Scope]. An Op either holds
// the locks of the keys that it named, or is exclusive and may touch anything.
// It opens a key as a [Slot], which first removes whatever has expired. Operations
// on one key take a shorter way: see single.go.
//
// A Slot, and the editor of each type, offer the effects: the small, fixed set
// of ways in which data can change. Each effect does three things in one
// function: it changes the data, pushes a record that undoes it, and appends its
// outcome to the Op's log record. Replay calls the same functions. What is logged
// always has an undo record, even if it left the data as it was.
//
// An Op that returns an error, panics, outgrows the memory limit or can't be
// logged is undone, so its code may change data first and check later. One that
// succeeds is logged as one record, while it holds its locks, and only then told
// to watchers, observers and waiters. A transaction is an exclusive Op with
// others nested in it, each of which can be undone alone.
//
// # Snapshots
//
// A [Cut] clones the dictionaries, which is cheap, and starts a new epoch. While
// any Cut is open, a container from an earlier epoch is cloned before its first
// write, so the Cut's reader sees one instant and takes no lock.
//
// # Compile time
//
// Go compiles every method of a generic container again in each package that can
// reach its type through a field or a method's signature, which takes seconds. So
// here and in the keyspace, whatever names a container is a function, such as
// [ZSetOf], or sits behind an interface. A test holds the public types to that.
//
// # Loading
//
// A whole set of databases is built in a stage, an engine that nobody else can
// reach, and swapped in by [Engine.Replace]. [Open] fills one from a snapshot and
// the log after it. docs/persistence.md has the format.
package engine
