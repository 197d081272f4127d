package engine

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/vector"
)

// shortText is how long a string may be and still be copied on each use, which costs
// less than to keep it in a container.
const shortText = 256

// bufferOverhead is the size of a textBuffer and its counter.
const bufferOverhead = 48

// textBuffer is a string with room to grow. It is written only at its end, so it
// lends its bytes out as a string, and shares them with its clones. The room goes
// to whichever of them appends first, and the others then move to a new array.
//
// It is stored as plain text.
type textBuffer struct {
	bytes []byte
	taken *atomic.Int64 // how much of the array has been written, by any clone
	lent  atomic.Int64  // the length when it was last read, which a Cut does under no lock
}

func newTextBuffer(head, tail string) *textBuffer {
	// The view is full, so append copies it, and leaves room in proportion.
	d := &textBuffer{bytes: append(slices.Clip(vector.View(head)), tail...), taken: new(atomic.Int64)}
	d.taken.Store(int64(len(d.bytes)))
	return d
}

func (d *textBuffer) valueType() Type        { return TypeString }
func (d *textBuffer) form() form             { return formText }
func (d *textBuffer) vanishes() bool         { return false }
func (d *textBuffer) footprint() int         { return bufferOverhead + cap(d.bytes) }
func (d *textBuffer) weigh() int64           { return 0 }
func (d *textBuffer) encode(w *codec.Writer) { w.Blob(d.bytes) }
func (d *textBuffer) decode(r *codec.Reader) { r.Failf("plain text has no container") }

func (d *textBuffer) replay(s *Slot, effect effect, r *codec.Reader) { s.replayOnString(effect, r) }

func (d *textBuffer) clone() container {
	d.lend()
	return &textBuffer{bytes: d.bytes, taken: d.taken}
}

// lend returns the string, whose bytes will never be written again.
func (d *textBuffer) lend() string {
	if n := int64(len(d.bytes)); d.lent.Load() != n {
		d.lent.Store(n)
	}
	return vector.Text(d.bytes)
}

// extend appends text, if d can have the room for it.
func (d *textBuffer) extend(text string) bool {
	n := len(d.bytes)
	if len(text) > cap(d.bytes)-n || !d.taken.CompareAndSwap(int64(n), int64(n+len(text))) {
		return false
	}
	d.bytes = append(d.bytes, text...)
	return true
}

// revertExtend gives the room back, unless a reader still has what was put there.
func revertExtend(c *change) {
	d := c.object.data.(*textBuffer)
	if d.lent.Load() <= int64(c.index) {
		d.taken.CompareAndSwap(int64(len(d.bytes)), int64(c.index))
	}
	d.bytes = d.bytes[:c.index]
}

// WriteText stores text at an offset of a key that is a string of the given length,
// or missing. The end must be within bitmap.MaxLen.
func (s *Slot) WriteText(length, offset int, text string) {
	v, end := s.Value(), offset+len(text)
	paged, _ := dataOf[*bytesData](v, nil)
	switch {
	case paged == nil && offset == 0 && end >= length:
		s.SetText(Own(text), s.Deadline())
	case paged == nil && max(length, end) <= shortText:
		old, _, _ := v.Text()
		s.SetText(overwritten(old, offset, text), s.Deadline())
	case paged == nil && offset == length:
		s.appendText(length, text)
	default:
		b, _ := s.Bytes()
		b.prepare(offset, end).Write(vector.View(text), offset)
		s.logWrite(offset, text)
	}
}

// overwritten returns a copy of a short string, with text at an offset.
func overwritten(old string, offset int, text string) string {
	var b strings.Builder
	b.Grow(max(len(old), offset+len(text)))
	b.WriteString(old[:min(offset, len(old))])
	for b.Len() < offset {
		b.WriteByte(0)
	}
	b.WriteString(text)
	b.WriteString(old[min(b.Len(), len(old)):])
	return b.String()
}

func (s *Slot) appendText(length int, text string) {
	if d, _ := dataOf[*textBuffer](s.Value(), nil); d != nil && s.writable().data.(*textBuffer).extend(text) {
		s.rememberIn(s.value.object, revertExtend).index = length
	} else {
		head, _, _ := s.Value().Text()
		s.keepAs(newTextBuffer(head, text))
	}
	s.logWrite(length, text)
}

func (s *Slot) logWrite(offset int, text string) {
	if w := s.log(effectWriteBytes); w != nil {
		w.Count(offset)
		w.Text(text)
	}
}
