package registers

import (
	"encoding/json"
	"fmt"

	"github.com/kermes/kermes/internal/codec"
)

// Encode writes b: a boolean, true for dense, and a blob that is Redis's string
// without its header.
func (b *Bank) Encode(w *codec.Writer) {
	w.Bool(b.Dense())
	w.Blob(b.appendRedis(nil)[headerSize:])
}

// Decode replaces b with what Encode wrote. If r fails, b is unchanged.
func (b *Bank) Decode(r *codec.Reader) {
	load := b.loadSparse
	if r.Bool() {
		load = b.loadDense
	}
	if !load(r.Blob()) {
		r.Failf("a HyperLogLog does not have exactly %d registers", Count)
	}
}

// Take moves the contents of from, which must be new and not used again, into b.
func (b *Bank) Take(from *Bank) { b.contents = from.contents }

// String and MarshalJSON belong to contents, whose methods hll.Sketch inherits.
// There they can have value receivers, which fmt and encoding/json need for a
// Sketch that is a field of a struct passed by value.

// String shows the count, as in ~1024.
func (c contents) String() string { return fmt.Sprint("~", c.estimate()) }

// MarshalJSON writes Redis's string in base64, as for any []byte.
func (c contents) MarshalJSON() ([]byte, error) { return json.Marshal(c.appendRedis(nil)) }
