package geo

import (
	"fmt"

	"github.com/kermes/kermes/zset"
)

// Order is how a search sorts its results.
type Order uint8

// The orders.
const (
	Unsorted      Order = iota // as found, which is fastest
	NearestFirst               // ASC
	FarthestFirst              // DESC
)

// Query says what to search for around a center: a circle or a box, edge
// included. With neither, it finds what is exactly at the center.
type Query struct {
	// Radius is that of a circle. Redis: BYRADIUS.
	Radius Distance
	// Width and Height are those of a box. The width is measured at each
	// member's own latitude. They are BYBOX.
	Width, Height Distance

	Order Order
	// Count, unless zero, is the most results to return: the first in Order,
	// where Unsorted then stands for NearestFirst.
	Count int
	// Any ends the search at the first Count results that it finds, and sorts
	// only those.
	Any bool
}

// Validate returns an [ErrQuery] if a search would refuse q.
func (q Query) Validate() error {
	var cause string
	switch {
	case !(q.Radius >= 0):
		cause = "the radius is negative or not a number"
	case !(q.Width >= 0 && q.Height >= 0):
		cause = "the width or height is negative or not a number"
	case q.Radius > 0 && q.isBox():
		cause = "it has both a radius and a box"
	case q.Order > FarthestFirst:
		cause = "the order is unknown"
	case q.Count < 0:
		cause = "the count is negative"
	case q.Any && q.Count == 0:
		cause = "Any needs a count"
	default:
		return nil
	}
	return fmt.Errorf("%w: %s", ErrQuery, cause)
}

func (q Query) isBox() bool { return q.Width > 0 || q.Height > 0 }

// Result is a member that a search found.
type Result[M zset.Member] struct {
	Member   M        `json:"member"`
	Distance Distance `json:"distance"` // from the center
	Point    Point    `json:"point"`
	Score    float64  `json:"score"` // in the sorted set
}
