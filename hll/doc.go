// Package hll is Redis's HyperLogLog: it counts distinct elements, with a
// standard error of 0.81%, in at most about 16 KB.
//
// A [Sketch] has the same hash, registers and estimator as Redis, so its counts
// equal PFCOUNT's to the digit, and it reads and writes the strings that Redis
// keeps them in. That hash is public and fixed, so whoever chooses the elements
// can steer the count.
//
// A Sketch may be read by many goroutines at once, but a write must run alone.
// To read while another goroutine writes, hand over a [Sketch.Clone].
package hll
