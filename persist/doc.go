// Package persist keeps a program's state in a directory, as a snapshot and a
// log of the changes since. It knows bytes only: the caller says what a record
// of the log and a chunk of a snapshot mean. Package keyspace is built on it.
//
// [Open] hands what the directory holds to a [Loader], and returns a [Store].
// To make a change, call [Store.Append] while holding the lock that orders the
// change, and [Store.Await] after releasing it. To keep the log short, take a
// [Snapshot] now and then; writers go on meanwhile.
//
// A record whose Append returned survives a crash of the process. The [SyncPolicy]
// says what a power failure may take. Either way, Open delivers the records in
// order and without gaps, or refuses: it never delivers damaged data. [Repair]
// salvages a directory that Open refuses.
//
// docs/persistence.md has the promise in full, and the format of the files.
package persist
