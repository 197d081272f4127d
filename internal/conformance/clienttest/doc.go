// Package clienttest drives go-redis, rueidis and redigo, with their default options,
// against keyspace/redistest. It also compiles and runs the code in docs/testing.md.
package clienttest
