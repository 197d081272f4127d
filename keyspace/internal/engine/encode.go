package engine

import "github.com/kermes/kermes/internal/codec"

// form is how a value is held. The codes are stored in files: never reuse one.
//
// An encoded value is a byte of its form and flags, its deadline if it has one,
// its text or its container's own encoding, and then its members' deadlines if
// it has any.
type form byte

const (
	formText   form = 0
	formBytes  form = 1 // a string that is changed in place
	formSketch form = 2 // a string that is a HyperLogLog
	formList   form = 3
	formHash   form = 4
	formSet    form = 5
	formZSet   form = 6
	formStream form = 7

	withDeadline        form = 0x80
	withMemberDeadlines form = 0x40
)

func (e *Engine) newContainer(f form) container {
	switch f {
	case formBytes:
		return new(bytesData)
	case formSketch:
		return new(sketchData)
	case formList:
		return new(listData)
	case formHash:
		return new(hashData)
	case formSet:
		return new(setData)
	case formZSet:
		return adoptZSet(e, new(Scores))
	case formStream:
		return new(streamData)
	}
	return nil
}

func (v *Value) encode(w *codec.Writer) {
	head, o := formText, v.object
	if o != nil {
		if head = o.data.form(); o.deadlines != nil {
			head |= withMemberDeadlines
		}
	}
	if v.deadline == never {
		w.Byte(byte(head))
	} else {
		w.Byte(byte(head | withDeadline))
		w.Int(v.deadline)
	}
	if o == nil {
		w.Text(v.text)
		return
	}
	o.data.encode(w)
	if o.deadlines != nil {
		o.deadlines.encode(w)
	}
}

// decodeValue returns a value that may be used only if r has no error.
func (e *Engine) decodeValue(r *codec.Reader) Value {
	v := Value{deadline: never}
	head := form(r.Byte())
	if head&withDeadline != 0 {
		v.deadline = r.Int()
	}
	if head&^withDeadline == formText {
		v.text = r.Text()
		return v
	}
	data := e.newContainer(head &^ (withDeadline | withMemberDeadlines))
	if data == nil {
		r.Failf("%#x is no form of value", head)
		return v
	}
	if data.decode(r); r.Err() != nil {
		return v
	}
	v.object = &object{data: data, payload: data.weigh()}
	if head&withMemberDeadlines != 0 {
		v.object.deadlines = decodeMemberDeadlines(r, data)
	}
	v.object.size = v.object.measure()
	return v
}
