// Package kermes is the root of a library of Redis-style data structures that
// run in your process. It exports nothing; import the package that you need.
//
// The containers work on their own, with your element types and without locks:
//
//   - [github.com/kermes/kermes/zset]: sorted sets and leaderboards
package kermes
