package geo

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/kermes/kermes/internal/ranktree"
	"github.com/kermes/kermes/zset"
)

// String formats the members and their positions, in the order of their scores.
func (c contents[M]) String() string {
	var entries []string
	for member, p := range Over(c.set).All() {
		entries = append(entries, fmt.Sprintf("%v:%v", member, p))
	}
	return "geo[" + strings.Join(entries, " ") + "]"
}

// jsonEntry has pointers so that a missing field can be told from a zero.
type jsonEntry[M zset.Member] struct {
	Member *M       `json:"member"`
	Lon    *float64 `json:"lon"`
	Lat    *float64 `json:"lat"`
}

// MarshalJSON encodes the members and their positions, in the order of their scores.
func (c contents[M]) MarshalJSON() ([]byte, error) {
	entries := make([]jsonEntry[M], 0, c.read().Len())
	for member, p := range Over(c.set).All() {
		entries = append(entries, jsonEntry[M]{&member, &p.Lon, &p.Lat})
	}
	return json.Marshal(entries)
}

// UnmarshalJSON replaces the members by those in the JSON that [Index]
// describes. An error, or null, changes nothing.
func (g *Index[M]) UnmarshalJSON(data []byte) error {
	var entries []jsonEntry[M]
	if err := json.Unmarshal(data, &entries); err != nil {
		return fmt.Errorf("geo: %w", err)
	}
	if entries == nil {
		return nil
	}
	loaded := Over((*zset.Set[M, float64])(g.tree().Blank()))
	for _, e := range entries {
		if e.Member == nil || e.Lon == nil || e.Lat == nil {
			return fmt.Errorf(`geo: %w: each JSON entry needs a "member", a "lon" and a "lat"`, ErrCorrupt)
		}
		added, err := loaded.Add(*e.Member, Point{*e.Lon, *e.Lat})
		if err != nil {
			return err
		}
		if !added {
			return fmt.Errorf("geo: %w: member %#v comes twice in the JSON", ErrCorrupt, *e.Member)
		}
	}
	(*ranktree.Tree[M, float64])(g.ZSet()).Adopt(loaded.tree())
	return nil
}

// MarshalBinary encodes the index as [zset.Set.MarshalBinary] does its set.
func (g *Index[M]) MarshalBinary() ([]byte, error) { return g.read().MarshalBinary() }

// UnmarshalBinary replaces the members by those that [Index.MarshalBinary]
// encoded, in O(n). An error changes nothing; damaged data is [ErrCorrupt].
func (g *Index[M]) UnmarshalBinary(data []byte) error { return g.ZSet().UnmarshalBinary(data) }
