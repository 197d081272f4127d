package tiered

import (
	"encoding/json"
	"fmt"

	"github.com/kermes/kermes/internal/codec"
)

// Encode writes the stored format: the number of elements, then each of them
// from front to back.
func (v *Vector[T]) Encode(w *codec.Writer, element codec.Element[T]) {
	w.Count(v.len)
	for i := 0; i < v.len && w.Err() == nil; i++ {
		element.Write(w, *v.slot(i))
	}
}

// Reserve makes room in an empty v for n elements, or for one chunk of them.
func (v *Vector[T]) Reserve(n int) {
	if v.len == 0 && n > 0 {
		v.flatten(slotsFor(min(n, chunkSize)))
	}
}

// Decode fills an empty v from what Encode wrote. If r.Err reports a failure
// afterwards, v is to be thrown away.
func (v *Vector[T]) Decode(r *codec.Reader, element codec.Element[T]) {
	n := r.Count()
	v.Reserve(r.Plausible(n))
	for ; n > 0 && r.Err() == nil; n-- {
		v.PushBack(element.Read(r))
	}
}

// String formats the elements as fmt does a slice.
func (v contents[T]) String() string { return fmt.Sprint(v.slice()) }

// MarshalJSON encodes the elements as encoding/json does a slice.
func (v contents[T]) MarshalJSON() ([]byte, error) { return json.Marshal(v.slice()) }

func (v *contents[T]) slice() []T { return v.appendTo(make([]T, 0, v.len)) }
