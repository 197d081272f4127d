package differential

import (
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/internal/resptest"
	"github.com/kermes/kermes/stream"
)

// borrowedClock is the system's clock, unless it has been lent a time.
type borrowedClock struct{ lent atomic.Pointer[time.Time] }

func (c *borrowedClock) Now() time.Time {
	if t := c.lent.Load(); t != nil {
		return *t
	}
	return time.Now()
}

func (*borrowedClock) AfterFunc(d time.Duration, f func()) func() bool {
	return time.AfterFunc(d, f).Stop
}

// atRedisTime judges a stream command. Redis runs it in a transaction, which tells
// the time that it saw, and we run it at that time. So generated IDs and idle times
// must be the same too, and after it all that XINFO shows.
func atRedisTime(p *pair, words []string) {
	p.resolveIDs(words, append(streamKeys(words), "x1")[0])

	var transaction resp.Writer
	for _, command := range [][]string{{"MULTI"}, {"TIME"}, words, {"EXEC"}} {
		transaction.Strings(command...)
	}
	if _, err := p.redis.Write(transaction.Buf); err != nil {
		p.t.Fatal(err)
	}
	_, _, redis, results := p.redis.Receive(), p.redis.Receive(), p.redis.Receive(), p.redis.Receive()
	if len(results.Items) == 2 {
		clock := results.Items[0].Items
		redis = results.Items[1]
		p.clock.lent.Store(new(time.Unix(clock[0].Int(), clock[1].Int()*1000)))
		defer p.clock.lent.Store(nil)
	}
	var ours resp.Reply
	if has(words, "BLOCK") && len(results.Items) == 2 {
		p.ours.Do("MULTI")
		p.ours.Do(words...)
		ours = p.ours.Do("EXEC").Items[0]
	} else {
		ours = p.ours.Do(words...)
	}
	redis, ours = withoutNodes(redis), withoutNodes(ours)
	switch p.tape.hear(words, redis); {
	case p.tape != nil: // a recorder replays earlier commands, each server at its own time
		if isTimeless(words, redis) && p.same(words, redis, ours) {
			p.tape.keep(words, redis.String())
		}
	case !p.same(words, redis, ours):
	case strings.Contains(redis.Text, "exhausted") && has(words, "IDMP", "IDMPAUTO"):
		p.both("DEL", words[1]) // Redis counts the producer of an XADD that failed
	case has(words[:1], "XIDMPRECORD") && redis.Kind == resp.KindStatus && isOld(words[4]):
		p.forgetKeys(words[1])
	default:
		for _, key := range streamKeys(words) {
			p.compareStream(words, key)
		}
	}
}

// streamKeys returns the words that are likely to be a command's keys.
func streamKeys(words []string) []string {
	switch {
	case has(words[:1], "XREAD", "XREADGROUP"):
		rest := words[slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, "STREAMS") })+1:]
		return slices.Clone(rest[:len(rest)/2])
	case has(words[:1], "XGROUP", "XINFO"):
		words = words[1:]
	}
	return slices.Clone(words[min(1, len(words)):min(2, len(words))])
}

func fullInfo(c *resptest.Client, key string) resp.Reply {
	return c.Do("XINFO", "STREAM", key, "FULL", "COUNT", "0")
}

// fieldOf returns the value that follows a name in a reply, or a blank one.
func fieldOf(reply resp.Reply, name string) *resp.Reply {
	if i := slices.IndexFunc(reply.Items, func(item resp.Reply) bool { return item.Text == name }); i >= 0 {
		return &reply.Items[i+1]
	}
	return new(resp.Reply)
}

// withoutNodes blanks what XINFO STREAM says of Redis's own tree.
func withoutNodes(reply resp.Reply) resp.Reply {
	fieldOf(reply, "radix-tree-nodes").Text = ""
	return reply
}

func (p *pair) compareStream(words []string, key string) {
	redis, ours := withoutNodes(fullInfo(p.redis, key)), withoutNodes(fullInfo(p.ours, key))
	// A trim by ID that stops among deleted entries can leave Redis with an empty
	// node, which later approximate trims count. We keep no such block.
	nodes, blocks := fieldOf(redis, "radix-tree-keys"), fieldOf(ours, "radix-tree-keys")
	emptyNode := has(words, "MINID") && nodes.Int() == blocks.Int()+1
	if emptyNode {
		*blocks = *nodes
	}
	switch duration := fieldOf(redis, "idmp-duration").Int(); {
	case !reflect.DeepEqual(redis, ours) && !p.same(append(slices.Clip(words), "then XINFO"), redis, ours):
	case emptyNode:
		p.both("DEL", key)
	case duration > 0 && duration < 100:
		p.forgetKeys(key)
	}
}

// forgetKeys drops all of a stream's producers' keys, where some are about to expire.
// Redis would drop those whenever it next sweeps.
func (p *pair) forgetKeys(key string) {
	p.both("XCFGSET", key, "IDMP-DURATION", "101")
	p.both("XCFGSET", key, "IDMP-DURATION", "100")
}

func isOld(word string) bool {
	id, err := stream.ParseID(word)
	return err != nil || time.Since(id.Time()) > time.Minute
}

var placeholder = regexp.MustCompile(`@(\+?)(\d)`)

// resolveIDs puts IDs of the stream in place of the placeholders among words.
func (p *pair) resolveIDs(words []string, key string) {
	if !slices.ContainsFunc(words, placeholder.MatchString) {
		return
	}
	info := fullInfo(p.redis, key)
	last, _ := stream.ParseID(fieldOf(info, "last-generated-id").Text) // 0-0 for a missing key
	ids := []stream.ID{last}
	for _, text := range leaves(info) {
		if ms, _, ok := strings.Cut(text, "-"); !ok || strings.Trim(ms, "0123456789") != "" {
			continue
		}
		if id, err := stream.ParseID(text); err == nil {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, stream.ID.Compare)
	ids = slices.Compact(ids)
	for i, word := range words {
		words[i] = placeholder.ReplaceAllStringFunc(word, func(found string) string {
			n := int(found[len(found)-1] - '0')
			if found[1] == '+' {
				return strconv.FormatUint(last.Ms+uint64(n), 10)
			}
			return ids[(n+len(ids)/9*n)%len(ids)].String()
		})
	}
}

var (
	clockReading = regexp.MustCompile(`\d{13}`)
	briefIdle    = regexp.MustCompile(`^[1-9]\d{0,3}$`)
)

// isTimeless reports whether a command has the same reply whenever it runs.
func isTimeless(words []string, reply resp.Reply) bool {
	claims := has(words[:1], "XCLAIM", "XAUTOCLAIM") && len(words) > 4
	showsIdleTimes := has(words[:1], "XPENDING") && len(words) > 3
	dependsOnIdleTime := claims && briefIdle.MatchString(words[4])
	return !clockReading.MatchString(reply.String()) && !has(words, "BLOCK", "CLAIM", "CONSUMERS", "IDLE", "TIME", "XCFGSET", "XIDMPRECORD") &&
		!showsIdleTimes && !dependsOnIdleTime && !has(words[:2], "STREAM")
}

// configured changes a setting of streams, but not while recording: a transcript
// runs with the defaults.
func configured(p *pair, words []string) {
	if p.tape == nil && len(words) == 4 && strings.HasPrefix(words[2], "stream-") && len(words[3]) < 4 {
		exact(p, words)
	}
}
