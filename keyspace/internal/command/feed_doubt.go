package command

import (
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/kermes/kermes/geo"
	"github.com/kermes/kermes/internal/geogrid"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/stream"
	"github.com/kermes/kermes/zset"
)

// A primary sends most writes as its client gave them, and not their outcome. Where that
// outcome depends on more than the data, such as on the primary's C library, clock or
// encodings, a follower fails before it changes anything. Each error says how to have the
// same done in a way that can be followed.

const (
	storeByHand = "; instead, run it without storing, and ZADD the results, in a script if need be"

	errArbitraryCut  doubt = "its COUNT leaves out members that the primary may have chosen" + storeByHand
	errStoredDist    doubt = "the last digits of STOREDIST depend on the primary's C library" + storeByHand
	errOnEdge        doubt = "a member is so near the area's edge that rounding decides" + storeByHand
	errMayMiss       doubt = "the primary may have missed members, as it can near a pole or at longitude 180" + storeByHand
	errOrderOfInputs doubt = "its scores depend on the order in which the primary took inputs of equal size; " +
		"instead, use whole numbers, or combine two sets at a time, or run it without storing and ZADD the results"
	errMixedScores   doubt = "a range by member has no defined result where scores differ; instead, name the members, or use ranks or scores"
	errLostThreshold doubt = "Redis sends MINID ~ with DELREF or ACKED in this form, with a wrong threshold; " +
		"instead, give MINID no ~, and an ID with no sequence number, as in MINID = 1700000000000"
	errNegativeOffset doubt = "what Valkey makes of a negative offset depends on the encoding; instead, use REV and an offset from 0"
	errInexactTrim    doubt = "a trim with ~ depends on the primary's blocks; instead, leave out the ~"
)

// doubt is why a command may have had another outcome on the primary.
type doubt string

func (d doubt) Error() string { return string(d) }

// check fails if a command reads something that the primary may hold otherwise. Checks that
// need a command's options are called by its handler.
func (f *Feed) check(c *Call) error {
	switch name := c.command.Name; {
	case name == "append", name == "setrange", name == "setbit", name == "bitfield":
		return peekEach(c.db, c.args[:1], (*engine.Op).CheckBytes)
	case name == "bitop":
		return peekEach(c.db, c.args[2:], (*engine.Op).CheckBytes)
	case name == "zremrangebylex":
		return checkMemberRange(c.db.ZSet(c.args[0]), c.args[1], c.args[2])
	case name == "hpersist", name == "hpexpireat" && c.fromValkey():
		return f.revivals.note(c)
	case name == "copy" && c.fromValkey():
		return peekEach(c.db, c.args[:1], f.revivals.checkCopy)
	case name == "sort" && c.fromValkey():
		return f.revivals.checkPatterns(c.args[1:])
	}
	return nil
}

// peekEach calls fn with what each key holds, or with nil, until it fails.
func peekEach(db *keyspace.Scope, names []string, fn func(*engine.Op, *engine.Value) error) error {
	return core(db).Run(engine.Reading, names, func(op *engine.Op) (err error) {
		for i := 0; i < len(names) && err == nil; i++ {
			err = fn(op, op.Peek(names[i]).Value())
		}
		return err
	})
}

func spellsAny(args []string, option string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return spells(arg, option) })
}

// checkThreshold fails for a trim that may not be the primary's. That makes a trim with ~
// exact, by what is left, but for MINID it then counts entries that it has only marked as
// deleted. Unless the trim keeps references, and so drops whole blocks, the ID is too low.
// No byte tells that from a client's own "MINID = 5-1".
func checkThreshold(t *trimArgs) error {
	id, _ := parseStreamID(t.statedID, 0)
	leavesNothing := id == stream.ID{Ms: math.MaxUint64, Seq: math.MaxUint64}
	switch {
	case t.approx:
		return errInexactTrim
	case t.policy.Value != stream.KeepRefs && t.statedID == id.String() && !leavesNothing:
		return errLostThreshold
	}
	return nil
}

// checkMemberRange fails for a range by member, short of everything, over scores that differ.
func checkMemberRange(key keyspace.ZSet, from, to string) error {
	if isEnd := func(bound string) bool { return bound == "-" || bound == "+" }; isEnd(from) && isEnd(to) {
		return nil
	}
	first, err := key.Range(0, 0)
	last, _ := key.Range(-1, -1)
	if len(first) > 0 && first[0].Score != last[0].Score {
		return errMixedScores
	}
	return err
}

// checkCombination fails if a union or an intersection depends on the order of inputs of
// equal size. Redis takes inputs from the smallest, as the C library's qsort leaves them.
func checkCombination(c *Call, names []string, how keyspace.Combine) error {
	db, intersects := c.db, c.command.Name == "zinterstore"
	sums := len(names) > 2 && (how.Aggregate == zset.Sum || how.Aggregate == zset.Count)
	// An intersection treats 0 × inf in its first input apart.
	mayBeNaN := intersects && slices.ContainsFunc(how.Weights, func(w float64) bool { return w == 0 || math.IsInf(w, 0) })
	if !sums && !mayBeNaN {
		return nil
	}
	sizes, inputsOfSize := make([]int, len(names)), map[int]int{}
	for i, name := range names {
		var err error
		if sizes[i], err = db.ZSet(name).Len(); err != nil {
			sizes[i], _ = db.Set(name).Len() // the command itself reports any other type
		}
		inputsOfSize[sizes[i]]++
	}
	if !slices.ContainsFunc(sizes, func(size int) bool { return size > 0 && inputsOfSize[size] > 1 }) {
		return nil
	}
	terms := map[string][]term{}
	for i, name := range names {
		entries, _ := db.ZSetUnion(keyspace.Combine{}, name)
		for _, entry := range entries {
			if how.Aggregate == zset.Count {
				entry.Score = 1
			}
			if how.Weights != nil {
				entry.Score *= how.Weights[i]
			}
			terms[entry.Member] = append(terms[entry.Member], term{entry.Score, sizes[i]})
		}
	}
	for _, member := range terms {
		if intersects && len(member) < len(names) {
			continue
		}
		if intersects && slices.ContainsFunc(member, term.isNaN) || sums && orderMatters(member) {
			return errOrderOfInputs
		}
	}
	return nil
}

// term is a member's weighted score in an input of some size.
type term struct {
	score float64
	size  int
}

// isNaN is true of 0 × inf, which a union takes for 0.
func (t term) isNaN() bool { return math.IsNaN(t.score) }

// orderMatters reports whether the order of ties can change a sum. The first two terms commute.
func orderMatters(terms []term) bool {
	terms = slices.DeleteFunc(terms, func(t term) bool { return t.score == 0 || t.isNaN() })
	slices.SortFunc(terms, func(a, b term) int { return a.size - b.size })
	for i := 2; i < len(terms); i++ {
		if terms[i].size == terms[i-1].size && (terms[i] != terms[i-1] || terms[i].size == terms[0].size && terms[i] != terms[0]) {
			return !sumIsExact(terms)
		}
	}
	return false
}

// sumIsExact reports whether no order of adding rounds, as for whole numbers below 2^53, or
// an infinity that nothing cancels. No term is zero.
func sumIsExact(terms []term) bool {
	const precision = 53
	var total, infinities float64
	unit := math.Inf(1) // every finite term is a multiple of it
	for _, t := range terms {
		if math.IsInf(t.score, 0) {
			infinities += t.score
			continue
		}
		total += math.Abs(t.score)
		fraction, exponent := math.Frexp(math.Abs(t.score))
		unit = min(unit, math.Ldexp(1, exponent-precision+bits.TrailingZeros64(uint64(fraction*(1<<precision)))))
	}
	if infinities != 0 {
		return !math.IsNaN(infinities) && total < math.MaxFloat64/2
	}
	return total < unit*(1<<precision)
}

// roundingAt bounds how far two libraries' results for a distance are apart, with a wide margin.
func roundingAt(d geo.Distance) geo.Distance {
	if d > 19_000*geo.Kilometer { // the formula is unstable near the antipode
		return geo.Meter
	}
	return 1e-6 * geo.Meter
}

// grown returns q with every edge moved outwards, or with a sign of -1 inwards, by more than rounding.
func grown(q geo.Query, sign geo.Distance) geo.Query {
	if q.Width > 0 || q.Height > 0 {
		q.Width = max(q.Width+sign*2*roundingAt(q.Width/2), 0)
		q.Height = max(q.Height+sign*2*roundingAt(q.Height/2), 0)
	} else {
		q.Radius = max(q.Radius+sign*roundingAt(q.Radius), 0)
	}
	return q
}

// checkSearch fails if a stored search could have stored something else on the primary.
func checkSearch(source keyspace.Geo, s *searchArgs) error {
	center, q, count := s.center, s.query, s.query.Count
	if s.members != nil {
		score, ok, err := source.ZSet().Score(s.members[len(s.members)-1])
		if !ok {
			return err // or the search itself fails
		}
		if center = geo.FromScore(score); !isOnGrid(score) {
			return errMayMiss
		}
	}
	if count > 0 && count < math.MaxInt {
		q.Count++
	}
	maybe, maybeErr := source.Search(center, grown(q, +1))
	surely, surelyErr := source.Search(center, grown(q, -1))
	if err := errors.Join(maybeErr, surelyErr); err != nil || len(maybe) == 0 {
		return err
	}
	if s.storesDistances {
		return errStoredDist
	}
	if count > 0 && len(maybe) > count {
		last, next := maybe[count-1].Distance, maybe[count].Distance
		if q.Any || max(last, next)-min(last, next) <= roundingAt(max(last, next)) {
			return errArbitraryCut
		}
		maybe = maybe[:count]
	}
	inside := make(map[string]bool, len(surely))
	for _, near := range surely {
		inside[near.Member] = true
	}
	plan := geogrid.New(center.Lon, center.Lat, float64(q.Radius+q.Width/2), float64(q.Radius+q.Height/2), q.Radius == 0)
	for _, near := range maybe {
		switch {
		case !inside[near.Member]:
			return errOnEdge
		case !isOnGrid(near.Score) || !plan.Reads(near.Point.Lon, near.Point.Lat):
			return errMayMiss
		}
	}
	return nil
}

func isOnGrid(score float64) bool { return score >= 0 && score < 1<<(2*geogrid.MaxBits) }

// countRead has a group count a claim that stands for a read of its next entry. Older
// primaries send nothing else of XREADGROUP, and the group's lag would grow for ever.
func countRead(group keyspace.Group, consumer string, id stream.ID) error {
	info, err := group.Info()
	if err != nil || info.LastID.Compare(id) >= 0 {
		return err
	}
	_, err = group.ReadWith(consumer, stream.ReadOptions{Count: 1, NoAck: true})
	return err
}
