package zset

import (
	"cmp"

	"github.com/kermes/kermes/internal/codec"
)

const formatName = "zset"

// MarshalBinary encodes the members, their scores and order, and the options, in O(n).
func (s *Set[M, S]) MarshalBinary() ([]byte, error) {
	members, scores, err := elements[M, S]()
	if err != nil {
		return nil, err
	}
	body := func(w *codec.Writer) { s.tree().Encode(w, members, scores) }
	return codec.Marshal(formatName, body, members.Class, scores.Class), nil
}

// UnmarshalBinary replaces the set and its options by what [Set.MarshalBinary]
// encoded, in O(n). An error changes nothing; damaged data is [ErrCorrupt].
func (s *Set[M, S]) UnmarshalBinary(data []byte) error {
	members, scores, err := elements[M, S]()
	if err != nil {
		return err
	}
	loaded := s.tree().Blank()
	body := func(r *codec.Reader) { loaded.Decode(r, members, scores) }
	if err := codec.Unmarshal(data, formatName, body, members.Class, scores.Class); err != nil {
		return err
	}
	s.tree().Adopt(loaded)
	return nil
}

// UnmarshalJSON replaces the members by those in the JSON that [Set] describes,
// and keeps the options. With [FirstCome], ties stay in the order listed. If
// there is an error, the set is unchanged.
func (s *Set[M, S]) UnmarshalJSON(data []byte) error { return s.tree().UnmarshalJSON(data) }

func elements[M Member, S Score]() (codec.Element[M], codec.Element[S], error) {
	members, memberErr := codec.ElementOf[M]()
	scores, scoreErr := codec.ElementOf[S]()
	return members, scores, cmp.Or(memberErr, scoreErr)
}
