// Package bitmap is Redis's bitmap: a string of bytes that is read and written
// as bits, as integers of any width, or as bytes.
//
// Bit 0 is the most significant bit of the first byte, so the bytes of a
// [Bitmap] are those that Redis's GET returns. Writing past the end pads the
// string with zeros, and the padding counts towards its length but takes no
// memory: one bit at the highest offset takes about 20 KB, not 512 MB.
//
// A Bitmap may be read by many goroutines at once, but a write must run alone.
// To read while another goroutine writes, hand over a [Bitmap.Clone].
package bitmap
