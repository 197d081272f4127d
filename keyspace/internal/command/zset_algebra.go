package command

import (
	"cmp"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/zset"
)

var aggregates = map[string]zset.Aggregate{"sum": zset.Sum, "min": zset.Min, "max": zset.Max, "count": zset.Count}

// inputKeys reads a count, and the keys of a union, an intersection or a difference.
func (c *Call) inputKeys() []string {
	n := c.int()
	if n < 1 {
		c.fail(errorf("ERR at least 1 input key is needed for '%s' command", c.command.Name))
	}
	return c.take(n)
}

// inputsFirst is keyFirst for the inputs.
func (c *Call) inputsFirst(names []string) error {
	_, err := c.db.ZSetIntersectionLen(1, names...)
	return cmp.Or(err, c.err)
}

// combination reads the inputs and options. A difference is not weighed.
func (c *Call) combination(weighed bool) (names []string, how keyspace.Combine, withScores bool) {
	names = c.inputKeys()
	for c.more() {
		switch option := c.option(); {
		case option == "weights" && weighed && len(c.args) >= len(names):
			how.Weights = make([]float64, len(names))
			for i := range how.Weights {
				how.Weights[i] = c.float("ERR weight value is not a float")
			}
		case option == "aggregate" && weighed:
			var ok bool
			how.Aggregate, ok = aggregates[c.option()]
			c.failIf(!ok, errSyntax)
		case option == "withscores" && c.command.Flags&Write == 0:
			withScores = true
		default:
			c.fail(errSyntax)
		}
	}
	return names, how, withScores
}

func zcombine(weighed bool, native func(*keyspace.Scope, keyspace.Combine, ...string) ([]keyspace.Scored, error)) func(*Call) error {
	return func(c *Call) error {
		names, how, withScores := c.combination(weighed)
		if c.err != nil {
			return c.inputsFirst(names)
		}
		entries, err := native(c.db, how, names...)
		c.writeEntries(entries, withScores)
		return err
	}
}

func zcombineStore(weighed bool, native func(keyspace.ZSet, keyspace.Combine, ...string) (int, error)) func(*Call) error {
	return func(c *Call) error {
		target := c.zset()
		names, how, _ := c.combination(weighed)
		if c.err != nil {
			return c.inputsFirst(names)
		}
		if weighed && c.fromPrimary() {
			if err := checkCombination(c, names, how); err != nil {
				return err
			}
		}
		return c.replyInt(native(target, how, names...))
	}
}

var (
	zunion = zcombine(true, (*keyspace.Scope).ZSetUnion)
	zinter = zcombine(true, (*keyspace.Scope).ZSetIntersection)
	zdiff  = zcombine(false, func(s *keyspace.Scope, _ keyspace.Combine, names ...string) ([]keyspace.Scored, error) {
		return s.ZSetDifference(names...)
	})

	zunionstore = zcombineStore(true, keyspace.ZSet.StoreUnion)
	zinterstore = zcombineStore(true, keyspace.ZSet.StoreIntersection)
	zdiffstore  = zcombineStore(false, func(z keyspace.ZSet, _ keyspace.Combine, names ...string) (int, error) {
		return z.StoreDifference(names...)
	})
)

func zintercard(c *Call) error {
	names, limit := c.inputKeys(), c.cardinalityLimit()
	if c.err != nil {
		return c.inputsFirst(names)
	}
	return c.replyInt(c.db.ZSetIntersectionLen(limit, names...))
}
