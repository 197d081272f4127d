package rdbfile

import "slices"

// LZF is a series of runs. A first byte below 32 is one less than the number of literal
// bytes that follow. Otherwise its top 3 bits, and one more byte if they are all set,
// are two less than the length of a copy; its other bits and the next byte are one less
// than how far back the copy starts.
const (
	lzfMaxLiterals = 32
	lzfLongCopy    = 7
	lzfMaxCopy     = lzfLongCopy + 255 + 2
	lzfMaxGain     = lzfMaxCopy / 3
)

// decompress fills an empty out, and reports whether in makes exactly size bytes.
func decompress(out, in []byte, size int) (_ []byte, ok bool) {
	if size/lzfMaxGain > len(in) {
		return out, false
	}
	out = slices.Grow(out, size)
	for len(in) > 1 {
		first := int(in[0])
		if in = in[1:]; first < lzfMaxLiterals {
			n := first + 1
			if n > len(in) || n > size-len(out) {
				return out, false
			}
			out, in = append(out, in[:n]...), in[n:]
			continue
		}
		n := first >> 5
		if n == lzfLongCopy {
			if n, in = n+int(in[0]), in[1:]; len(in) == 0 {
				return out, false
			}
		}
		from := len(out) - (first&31<<8 | int(in[0])) - 1
		if n, in = n+2, in[1:]; from < 0 || n > size-len(out) {
			return out, false
		}
		for end := len(out) + n; len(out) < end; { // a copy may run into itself
			out = append(out, out[from:min(len(out), from+end-len(out))]...)
		}
	}
	return out, len(in) == 0 && len(out) == size
}
