package hll

import (
	"iter"

	"github.com/kermes/kermes/internal/registers"
	"github.com/kermes/kermes/internal/vector"
)

// Sketch estimates how many distinct elements it has been given. The zero value
// is empty and ready. Don't copy one by value: use [Sketch.Clone].
//
// It is sparse at first, at about four bytes an element. When Redis's would, at
// about 1,650 elements, it turns dense and takes 16 KB.
//
// It prints as its count, ~1024. Its JSON is [Sketch.Bytes] in base64.
type Sketch registers.Bank

func (s *Sketch) bank() *registers.Bank { return (*registers.Bank)(s) }

// Collect returns a sketch of elements.
func Collect(elements iter.Seq[string]) *Sketch {
	s := new(Sketch)
	s.AddAll(elements)
	return s
}

// Add counts element, and reports whether the sketch changed, in O(len(element)).
// If it did, the element is new; if not, it may still be. Redis: PFADD.
func (s *Sketch) Add(element string) (changed bool) { return s.bank().Observe(vector.View(element)) }

// AddBytes is [Sketch.Add] for bytes.
func (s *Sketch) AddBytes(element []byte) (changed bool) { return s.bank().Observe(element) }

// AddAll adds each of elements, and reports whether the sketch changed.
func (s *Sketch) AddAll(elements iter.Seq[string]) (changed bool) {
	if elements == nil {
		return false
	}
	for element := range elements {
		changed = s.Add(element) || changed
	}
	return changed
}

// Count estimates the number of distinct elements. It never writes to s. It is
// O(1), but reads all 16 KB between a Merge and the next Add that changes s, and
// once the count is in the billions. Redis: PFCOUNT.
func (s *Sketch) Count() uint64 { return s.bank().Estimate() }

// Merge adds the elements of others to s, as if s had been given them all, in one
// pass over each. A nil sketch is empty. Redis: PFMERGE.
func (s *Sketch) Merge(others ...*Sketch) {
	for _, other := range others {
		if other != nil {
			s.bank().Merge(other.bank())
		}
	}
}

// CountUnion estimates the number of distinct elements in all the sketches
// together, in one pass over each, and allocates nothing. A nil sketch is empty.
// Redis: PFCOUNT of several keys.
func CountUnion(sketches ...*Sketch) uint64 {
	var union registers.Union
	for _, s := range sketches {
		if s != nil {
			union.Include(s.bank())
		}
	}
	return union.Estimate()
}

// Clear empties s and releases its memory.
func (s *Sketch) Clear() { s.bank().Clear() }

// Clone returns a copy, in O(1), that shares memory with s until either changes.
// It counts as a read of s, and the copy may go to another goroutine.
func (s *Sketch) Clone() *Sketch { return (*Sketch)(s.bank().Clone()) }

// Footprint returns about how many heap bytes s takes, in O(1). What it shares
// with clones counts in each.
func (s *Sketch) Footprint() int { return s.bank().Footprint() }
