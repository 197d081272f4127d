package ranktree

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/kermes/kermes/internal/codec"
)

// String formats the entries in ascending order, as in zset[lee:85 kim:100].
func (c contents[M, S]) String() string {
	var text strings.Builder
	text.WriteString("zset[")
	separator := ""
	for member, score := range (&Tree[M, S]{contents: c}).All() {
		fmt.Fprintf(&text, "%s%v:%v", separator, member, score)
		separator = " "
	}
	return text.String() + "]"
}

// jsonEntry has pointers so that a missing field can be told from a zero.
type jsonEntry[M Member, S Score] struct {
	Member *M            `json:"member"`
	Score  *jsonScore[S] `json:"score"`
}

// jsonScore spells the infinities, which JSON has no number for, as Redis does.
type jsonScore[S Score] struct{ value S }

func (s jsonScore[S]) MarshalJSON() ([]byte, error) {
	switch f := float64(s.value); {
	case math.IsInf(f, 1):
		return []byte(`"inf"`), nil
	case math.IsInf(f, -1):
		return []byte(`"-inf"`), nil
	}
	return json.Marshal(s.value)
}

func (s *jsonScore[S]) UnmarshalJSON(data []byte) error {
	switch text := string(data); {
	case isFloat[S]() && (text == `"inf"` || text == `"+inf"`):
		s.value = highest[S]()
	case isFloat[S]() && text == `"-inf"`:
		s.value = -highest[S]()
	default:
		return json.Unmarshal(data, &s.value)
	}
	return nil
}

// MarshalJSON returns an array of {"member": …, "score": …} in ascending order.
func (c contents[M, S]) MarshalJSON() ([]byte, error) {
	t := &Tree[M, S]{contents: c}
	entries := make([]jsonEntry[M, S], 0, t.Len())
	for member, score := range t.All() {
		entries = append(entries, jsonEntry[M, S]{&member, &jsonScore[S]{score}})
	}
	return json.Marshal(entries)
}

// UnmarshalJSON replaces the entries by those that MarshalJSON wrote, in any
// order, and keeps the options. If there is an error, t is unchanged.
func (t *Tree[M, S]) UnmarshalJSON(data []byte) error {
	var entries []jsonEntry[M, S]
	if err := json.Unmarshal(data, &entries); err != nil {
		return fmt.Errorf("zset: %w", err)
	}
	if entries == nil { // null, which by convention changes nothing
		return nil
	}
	if t.options.tie() == beforeTies { // so that ties end up as they are listed
		slices.Reverse(entries)
	}
	loaded := t.Blank()
	for _, e := range entries {
		if e.Member == nil || e.Score == nil {
			return fmt.Errorf(`zset: %w: each JSON entry needs a "member" and a "score"`, codec.ErrCorrupt)
		}
		change, err := loaded.Put(*e.Member, e.Score.value, IfAbsent, nil)
		if err != nil {
			return err
		}
		if change.Outcome != Added {
			return fmt.Errorf("zset: %w: member %#v comes twice in the JSON", codec.ErrCorrupt, *e.Member)
		}
	}
	t.Adopt(loaded)
	return nil
}
