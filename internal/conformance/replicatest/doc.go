// Package replicatest has a keyspace follow real servers under random writes, with the link
// cut and the primary restarted, and compares what the two then show.
package replicatest
