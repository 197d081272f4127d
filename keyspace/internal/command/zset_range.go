package command

import (
	"strings"

	"github.com/kermes/kermes/internal/number"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/zset"
)

func (c *Call) scoreInterval(lo, hi string) zset.Interval[float64] {
	return zset.Interval[float64]{Min: c.scoreBound(lo), Max: c.scoreBound(hi)}
}

func (c *Call) scoreBound(arg string) zset.Bound[float64] {
	text, exclusive := strings.CutPrefix(arg, "(")
	score, ok := number.ParseBound(text)
	if c.failIf(!ok, "ERR min or max is not a float"); exclusive {
		return zset.Exclusive(score)
	}
	return zset.Inclusive(score)
}

func (c *Call) memberInterval(lo, hi string) zset.Interval[string] {
	members := zset.Interval[string]{Min: c.memberBound(lo), Max: c.memberBound(hi)}
	if lo == "+" || hi == "-" {
		return zset.Below("") // nothing
	}
	return members
}

func (c *Call) memberBound(arg string) zset.Bound[string] {
	switch {
	case strings.HasPrefix(arg, "("):
		return zset.Exclusive(arg[1:])
	case strings.HasPrefix(arg, "["):
		return zset.Inclusive(arg[1:])
	}
	c.failIf(arg != "-" && arg != "+", "ERR min or max not valid string range item")
	return zset.Bound[string]{}
}

// inInterval makes the handler of a command that takes an interval and gives a count.
func inInterval[I any](parse func(*Call, string, string) I, native func(keyspace.ZSet, I) (int, error)) func(*Call) error {
	return func(c *Call) error {
		key, interval := c.zset(), parse(c, c.next(), c.next())
		if c.err != nil {
			return c.err
		}
		return c.replyInt(native(key, interval))
	}
}

var (
	zcount           = inInterval((*Call).scoreInterval, keyspace.ZSet.CountByScore)
	zlexcount        = inInterval((*Call).memberInterval, keyspace.ZSet.CountByMember)
	zremrangebyscore = inInterval((*Call).scoreInterval, keyspace.ZSet.DeleteByScore)
	zremrangebylex   = inInterval((*Call).memberInterval, keyspace.ZSet.DeleteByMember)
)

func zremrangebyrank(c *Call) error {
	key, start, stop := c.zset(), c.int(), c.int()
	if c.err != nil {
		return c.err
	}
	return c.replyInt(key.DeleteRange(start, stop))
}

// rangeForm is what a range command's name or options say about its bounds. The zero
// value leaves all of it to the options.
type rangeForm struct {
	by       string // "byrank", "byscore" or "bylex"
	reversed bool
}

// selection reads the bounds and options of ZRANGE and its older forms.
func (c *Call) selection(form rangeForm, mayHaveScores bool) (selection keyspace.Selection, withScores bool) {
	from, to, open := c.next(), c.next(), form.by == ""
	offset, count := 0, -1
	for c.more() {
		switch option := c.option(); {
		case option == "withscores" && mayHaveScores:
			withScores = true
		case option == "limit" && len(c.args) >= 2:
			offset, count = c.int(), c.int()
		case option == "rev" && open && !form.reversed:
			form.reversed = true
		case (option == "byscore" || option == "bylex") && form.by == "":
			form.by = option
		default:
			c.fail(errSyntax)
		}
	}
	byRank := form.by == "" || form.by == "byrank"
	c.failIf(byRank && count != -1, "ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX")
	c.failIf(withScores && form.by == "bylex", "ERR syntax error, WITHSCORES not supported in combination with BYLEX")
	if offset < 0 && !byRank && c.fromValkey() {
		c.fail(errNegativeOffset)
	}
	if form.reversed && !byRank {
		from, to = to, from
	}
	switch form.by {
	case "byscore":
		selection = keyspace.ByScore(c.scoreInterval(from, to).Limit(offset, count))
	case "bylex":
		selection = keyspace.ByMember(c.memberInterval(from, to).Limit(offset, count))
	default:
		selection = keyspace.ByRank(clampInt(c.parseInt(from)), clampInt(c.parseInt(to)))
	}
	if form.reversed {
		selection = selection.Rev()
	}
	return selection, withScores
}

func zrange(by string, reversed bool) func(*Call) error {
	return func(c *Call) error {
		key := c.zset()
		selection, withScores := c.selection(rangeForm{by, reversed}, true)
		if c.err != nil {
			return c.err
		}
		entries, err := key.RangeWith(selection)
		c.writeEntries(entries, withScores)
		return err
	}
}

func zrangestore(c *Call) error {
	target, source := c.zset(), c.next()
	args := c.args
	selection, _ := c.selection(rangeForm{}, false)
	if c.fromPrimary() && spellsAny(args[2:], "bylex") {
		c.fail(checkMemberRange(c.db.ZSet(source), args[0], args[1]))
	}
	if c.err != nil {
		return c.err
	}
	return c.replyInt(target.StoreRange(source, selection))
}
