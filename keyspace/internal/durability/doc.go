// Package durability holds only tests: those of a keyspace that is kept in a
// directory, on a disk that fails and crashes.
package durability
