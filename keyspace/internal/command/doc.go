// Package command runs Redis's commands on a keyspace.
//
// One table, in the table_ files, gives each [Command] its arity, flags, key
// positions, handler and native Go call. A [Host] is what the clients of one server
// share, and a [Session] is one client's state. Neither knows how bytes travel.
//
// A handler parses its arguments from a [Call], makes one call to the keyspace, and
// formats the result. It holds no data logic. Parsing keeps its first error, so a
// handler reads all that it needs in Redis's order and checks once. Where Redis looks
// at the key before it finds an argument wrong, the handler asks the key only on that
// failing path.
package command
