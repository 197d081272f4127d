package streamlog

import (
	"encoding/json"
	"fmt"
)

// These methods have value receivers, so that they also serve a Stream that is
// a field of a struct passed by value. The Stream itself could not have them:
// it must not be copied.

// String lists the entries, as in "[1-0:a 2-0:b]".
func (s state[T]) String() string {
	out := []byte{'['}
	for b := range s.blocks {
		for _, e := range b.entries {
			if len(out) > 1 {
				out = append(out, ' ')
			}
			out = fmt.Appendf(e.ID.AppendTo(out), ":%v", e.Value)
		}
	}
	return string(append(out, ']'))
}

// MarshalJSON writes the entries, as in [{"id":"1-0","value":"a"}].
func (s state[T]) MarshalJSON() ([]byte, error) {
	out := []byte{'['}
	for b := range s.blocks {
		for i := range b.entries {
			value, err := json.Marshal(&b.entries[i].Value)
			if err != nil {
				return nil, err
			}
			if len(out) > 1 {
				out = append(out, ',')
			}
			out = b.entries[i].ID.AppendTo(append(out, `{"id":"`...))
			out = append(append(append(out, `","value":`...), value...), '}')
		}
	}
	return append(out, ']'), nil
}
