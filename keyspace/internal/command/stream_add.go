package command

import (
	"cmp"
	"errors"
	"math"
	"strings"
	"time"

	"github.com/kermes/kermes/internal/streamlog"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/stream"
)

// nodeEntries is the setting stream-node-max-entries. Zero is no limit.
func (c *Call) nodeEntries() int { return clampInt(c.settings().streamNodeEntries) }

// newStream is what the settings give to a stream that a command creates.
func (c *Call) newStream() keyspace.Idempotency {
	s := c.settings()
	return keyspace.Idempotency{Duration: time.Duration(s.streamKeySeconds) * time.Second, MaxKeys: int(s.streamMaxKeys)}
}

// trimArgs are the options that XADD and XTRIM share.
type trimArgs struct {
	trim          stream.Trim
	given, approx bool
	statedID      string // what follows MINID =
	limit         keyspace.Maybe[int]
	policy        keyspace.Maybe[stream.RefPolicy]
}

// acceptTrim reads the next option if it is one of trimArgs.
func (c *Call) acceptTrim(t *trimArgs) bool {
	switch {
	case c.acceptWith("maxlen", 1):
		c.startThreshold(t)
		n := c.int()
		c.failIf(n < 0, "ERR The MAXLEN argument must be >= 0.")
		t.trim = stream.MaxLen(n)
	case c.acceptWith("minid", 1):
		if stated := c.startThreshold(t); stated {
			t.statedID = c.args[0]
		}
		t.trim = stream.MinID(c.id())
	case c.acceptWith("limit", 1):
		t.limit = keyspace.Maybe[int]{Value: c.int(), OK: true}
		c.failIf(t.limit.Value < 0, "ERR The LIMIT argument must be >= 0.")
	default:
		return c.acceptPolicy(&t.policy)
	}
	return true
}

// startThreshold reports whether it read an =.
func (c *Call) startThreshold(t *trimArgs) (stated bool) {
	c.failIf(t.given, "ERR syntax error, MAXLEN and MINID options at the same time are not compatible")
	t.given, t.approx = true, c.acceptWith("~", 1)
	return !t.approx && c.acceptWith("=", 1)
}

// checkTrim returns the trim that all the options make.
func (c *Call) checkTrim(t *trimArgs, required bool) stream.Trim {
	c.failIf(t.limit.Value != 0 && !t.given, "ERR syntax error, LIMIT cannot be used without specifying a trimming strategy")
	c.failIf(required && !t.given, "ERR syntax error, XTRIM must be called with a trimming strategy")
	if c.fromPrimary() && t.given {
		c.fail(checkThreshold(t))
		t.limit.OK = false // it has made an approximate trim exact, and left the limit in
	}
	c.failIf(t.limit.OK && !t.approx, "ERR syntax error, LIMIT cannot be used without the special ~ option")
	trim := t.trim.Refs(t.policy.Value)
	switch {
	case t.limit.OK:
		return trim.Limit(t.limit.Value)
	case t.approx && c.nodeEntries() > 0:
		const nodes, mostEntries = 100, 10_000 // Redis's default limit
		return trim.Limit(nodes * min(c.nodeEntries(), mostEntries))
	case t.approx:
		return trim.Approx()
	}
	return trim
}

func xtrim(c *Call) error {
	key, args := c.stream(), trimArgs{}
	for c.more() {
		c.failIf(!c.acceptTrim(&args), errSyntax)
	}
	trim := c.checkTrim(&args, true)
	if c.err != nil {
		return c.err
	}
	removed, err := key.Trim(trim)
	if removed == 0 && err == nil && c.fromPrimary() {
		return errNothingTrimmed
	}
	return c.replyInt(removed, err)
}

func xadd(c *Call) error {
	key, trim, options := c.stream(), trimArgs{}, keyspace.StreamAddOptions{Idempotency: c.newStream()}
	automatic := true
	for c.more() && !c.accept("*") {
		if c.accept("nomkstream") {
			options.IfPresent = true
		} else if !c.acceptTrim(&trim) && !c.acceptProducer(&options.AddOptions) {
			automatic = false
			options.ID, options.AutoSeq = c.newID()
			c.failIf(options.Producer != "" && !c.fromPrimary(), "ERR syntax error, IDMP/IDMPAUTO can be used only with auto-generated IDs")
			break
		}
	}
	if automatic && c.fromPrimary() {
		trim = trimArgs{} // a repeat trims nothing, and comes as its client gave it
	}
	options.Trim, options.BlockSize = c.checkTrim(&trim, false), cmp.Or(c.nodeEntries(), math.MaxInt)
	if len(c.args) == 0 {
		c.fail(c.command.wrongArity())
	}
	fields := c.pairs()
	c.failIf(!automatic && !options.AutoSeq && options.ID == stream.ID{}, "ERR The ID specified in XADD must be greater than 0-0")
	if c.err != nil {
		return c.err
	}
	if automatic && c.fromPrimary() {
		return countRepeat(c, key, options, fields)
	}
	id, _, err := key.AddWith(options, fields...)
	if id == (stream.ID{}) {
		c.out.Null()
	} else {
		c.writeID(id)
	}
	return reword(err, stream.ErrIDTooSmall, "ERR The ID specified in XADD is equal or smaller than the target stream top item")
}

// newID reads an ID that may leave its sequence number open, as in "5-*".
func (c *Call) newID() (id stream.ID, autoSeq bool) {
	text, autoSeq := strings.CutSuffix(c.next(), "-*")
	c.failIf(autoSeq && strings.Contains(text, "-"), errInvalidID)
	return c.parseID(text, 0), autoSeq
}

// acceptProducer reads the next option if it is IDMP or IDMPAUTO.
func (c *Call) acceptProducer(options *stream.AddOptions) bool {
	keyed := c.acceptWith("idmp", 2)
	if !keyed && !c.acceptWith("idmpauto", 1) {
		return false
	}
	c.failIf(options.Producer != "", "ERR syntax error, IDMP/IDMPAUTO specified multiple times")
	if options.Producer = c.next(); keyed {
		options.Key = c.next()
		c.failIf(options.Producer == "", "ERR syntax error, IDMP requires a non-empty producer ID")
		c.failIf(options.Key == "", "ERR syntax error, IDMP requires a non-empty idempotent ID")
	}
	c.failIf(options.Producer == "", "ERR syntax error, IDMPAUTO requires a non-empty producer ID")
	return true
}

func xidmprecord(c *Call) error {
	key, producer, idempotencyKey, id := c.stream(), c.next(), c.next(), c.id()
	c.failIf(producer == "", "ERR producer ID must be non-empty")
	c.failIf(idempotencyKey == "", "ERR idempotent ID must be non-empty")
	if c.err != nil {
		return c.err
	}
	err := key.RecordKey(producer, idempotencyKey, id)
	if c.fromPrimary() && errors.Is(err, stream.ErrKeyTaken) {
		return nil // each side forgets keys by its own clock
	}
	return c.replyOK(err)
}

func xcfgset(c *Call) error {
	key, seconds, maxKeys := c.stream(), 0, 0
	read := func(setting *int, name string, most int, unit string) {
		c.failIf(*setting != 0, errorf("ERR %s specified multiple times", name))
		*setting = c.int()
		c.failIf(*setting < 1 || *setting > most, errorf("ERR %s must be between 1 and %d %s", name, most, unit))
	}
	c.failIf(len(c.args) == 0, "ERR At least one parameter must be specified")
	for c.more() {
		switch {
		case c.acceptWith("idmp-duration", 1):
			read(&seconds, "IDMP-DURATION", streamlog.MaxSeconds, "seconds")
		case c.acceptWith("idmp-maxsize", 1):
			read(&maxKeys, "IDMP-MAXSIZE", streamlog.MaxKeys, "entries")
		default:
			c.fail(errSyntax)
		}
	}
	if c.err != nil {
		return c.streamFirst(key)
	}
	return c.replyOK(key.SetIdempotency(time.Duration(seconds)*time.Second, maxKeys))
}
