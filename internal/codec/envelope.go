package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/cespare/xxhash/v2"
)

// version is the format of the envelope and of every container's body.
const version = 1

const checksumSize = 8

// Marshal wraps a container's body for MarshalBinary: the format version, the
// container's name, its elements' classes, the body, and a checksum.
func Marshal(name string, body func(*Writer), classes ...Class) []byte {
	var w Writer
	w.Byte(version)
	w.Blob(label(name, classes))
	body(&w)
	return binary.LittleEndian.AppendUint64(w.buf, xxhash.Sum64(w.buf))
}

// Unmarshal checks what Marshal wrote and has body decode it. The body should
// fill a new container, which the caller keeps only if there is no error.
func Unmarshal(data []byte, name string, body func(*Reader), classes ...Class) error {
	end := len(data) - checksumSize
	if end <= 0 || xxhash.Sum64(data[:end]) != binary.LittleEndian.Uint64(data[end:]) {
		return fmt.Errorf("%s: %w: the checksum does not match", name, ErrCorrupt)
	}
	r := NewReader(data[:end])
	if v := r.Byte(); v != version {
		return fmt.Errorf("%s: %w: the data has format %d, and this release reads format %d", name, errors.ErrUnsupported, v, version)
	}
	if got, want := r.Blob(), label(name, classes); !bytes.Equal(got, want) {
		return fmt.Errorf("%s: %w: it holds %q, not %q", name, ErrCorrupt, got, want)
	}
	body(r)
	if r.More() {
		r.Failf("bytes follow the end")
	}
	if r.err != nil {
		return fmt.Errorf("%s: %w", name, r.err)
	}
	return nil
}

// label spells a container's type, such as "zset s f".
func label(name string, classes []Class) []byte {
	b := []byte(name)
	for _, c := range classes {
		b = append(b, ' ', byte(c))
	}
	return b
}
