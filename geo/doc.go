// Package geo finds members by place, as Redis's GEO commands do: within a
// circle or a box, or the nearest few.
//
//	var shops geo.Index[string]
//	shops.Add("north", geo.Point{Lon: 4.90, Lat: 52.37})
//	found, err := shops.Search(here, geo.Query{Radius: 2 * geo.Kilometer, Order: geo.NearestFirst})
//
// An [Index] is a sorted set whose scores encode positions. [Over] and
// [Index.ZSet] go from one to the other without copying.
//
// # Precision
//
// Scores, positions and geohashes are exactly Redis's, and distances agree with
// it to all but the last digit or two. A position is kept to within half a
// meter. The Earth is taken for a sphere, so a distance can be 0.6% off the true
// one. Results are the same on every CPU.
//
// A search finds every member in its area. Redis can overlook members that lie
// exactly on [MaxLon] or [MaxLat], and some in large areas that near a pole.
// Those aside, unsorted results come in Redis's order.
//
// # Loops and goroutines
//
// A loop may delete the current member. Any other change to the index, a move
// included, makes the loop panic. The results of a search are a copy.
//
// Any number of goroutines may read or clone an index while none writes to it.
// A clone is independent, and may be used while the original is written.
package geo
