package engine

import (
	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/inline"
)

// A string has four forms: plain text, text with room to grow, bytes that are changed
// in place, and a HyperLogLog's registers. An editor converts it to the form that it needs.
const (
	effectWriteBytes  = firstOwnEffect + iota // offset, bytes
	effectSetRegister                         // index, value
)

// NoDeadline is the deadline of a key that has none.
const NoDeadline = never

// Text returns the value as a string, which no later write changes. For registers,
// and for bytes that are not in one piece, that takes O(n).
func (v *Value) Text() (text string, ok bool, err error) {
	inline.Do(func() {
		switch {
		case v == nil:
		case v.object == nil:
			text, ok = v.text, true
		default:
			text, ok, err = v.object.text()
		}
	})
	return text, ok, err
}

func (o *object) text() (text string, ok bool, err error) {
	switch d := o.data.(type) {
	case *textBuffer:
		return d.lend(), true, nil
	case *bytesData:
		return d.store().Lend(), true, nil
	case *sketchData:
		return string((*Sketch)(d).Bytes()), true, nil
	}
	return "", false, ErrWrongType
}

// TextLen returns the length of the value as a string, in O(1).
func (v *Value) TextLen() (int, error) {
	if v != nil && v.object != nil {
		switch d := v.object.data.(type) {
		case *textBuffer:
			return len(d.bytes), nil
		case *bytesData:
			return d.store().Len(), nil
		case *sketchData:
			return d.bank().RedisLen(), nil
		}
	}
	text, _, err := v.Text()
	return len(text), err
}

// TextRange returns the bytes [lo, hi) of a string, which must be in range.
func (v *Value) TextRange(lo, hi int) string {
	if d, _ := dataOf[*bytesData](v, nil); d != nil {
		return d.store().Text(lo, hi)
	}
	text, _, _ := v.Text()
	return text[lo:hi]
}

// SetText makes the key a plain string, which must be the engine's to keep: see
// Own. The deadline must not have passed.
func (s *Slot) SetText(text string, deadline int64) {
	s.setValue(Value{text: text, deadline: deadline})
}

// Deadline returns the key's deadline, or NoDeadline.
func (s *Slot) Deadline() int64 {
	return inline.Call(func() int64 {
		if v := s.Value(); v != nil {
			return v.deadline
		}
		return never
	})
}

func (s *Slot) replayOnString(effect effect, r *codec.Reader) {
	switch effect {
	case effectWriteBytes:
		length, _ := s.Value().TextLen()
		if offset, text := r.Count(), r.Text(); offset <= maxBytes-len(text) {
			s.WriteText(length, offset, text)
			return
		}
	case effectSetRegister:
		if s.replayRegister(r) {
			return
		}
	}
	s.failEffect(effect, r)
}
