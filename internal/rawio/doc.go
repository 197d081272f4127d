// Package rawio reads and writes descriptors that never block, on Unix.
//
// On Linux it does not tell the scheduler of the call. A write to loopback takes long
// enough for that to wake other threads, which then compete with the client.
package rawio
