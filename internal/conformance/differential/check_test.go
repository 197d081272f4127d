package differential

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kermes/kermes/internal/resp"
)

// A check sends a command to both servers and judges the replies. It leaves the two
// with the same data, or else reports a difference.
type check func(p *pair, words []string)

func (p *pair) both(words ...string) (redis, ours resp.Reply) {
	p.redis.Send(words...)
	ours = p.ours.Do(words...)
	return p.redis.Receive(), ours
}

// same reports a difference between two replies, and returns whether there is none.
func (p *pair) same(words []string, redis, ours resp.Reply) bool {
	if redis.String() != ours.String() {
		p.differ(words, redis.String(), ours.String())
		return false
	}
	return true
}

func exact(p *pair, words []string) {
	redis, ours := p.both(words...)
	p.same(words, redis, ours)
}

// normalised is exact, once normalise has taken out of both replies what may differ.
func normalised(normalise func(resp.Reply) resp.Reply) check {
	return func(p *pair, words []string) {
		redis, ours := p.both(words...)
		p.same(words, normalise(redis), normalise(ours))
	}
}

// sortedBy sorts a reply's items in runs of width.
func sortedBy(width int) func(resp.Reply) resp.Reply {
	return func(reply resp.Reply) resp.Reply {
		runs := slices.SortedFunc(slices.Chunk(reply.Items, width), func(a, b []resp.Reply) int {
			return strings.Compare(a[0].String(), b[0].String())
		})
		reply.Items = slices.Concat(runs...)
		return reply
	}
}

var (
	unordered      = normalised(sortedBy(1))
	unorderedPairs = normalised(sortedBy(2))
)

// inMulti runs a command inside MULTI, where one that blocks does not wait.
func inMulti(p *pair, words []string) {
	p.both("MULTI")
	exact(p, words)
	redis, ours := p.both("EXEC")
	p.same(words, redis, ours)
}

// readers return all that a key of each type holds. Each group's file may refine its own.
var readers = map[string]func(p *pair, key string){
	"string": func(p *pair, key string) {
		if redis, ours := p.both("GET", key); strings.HasPrefix(redis.Text, "HYLL") {
			exact(p, []string{"PFCOUNT", key})
		} else {
			p.same([]string{"GET", key}, redis, ours)
		}
	},
	"list":   func(p *pair, key string) { exact(p, []string{"LRANGE", key, "0", "-1"}) },
	"hash":   func(p *pair, key string) { unorderedPairs(p, []string{"HGETALL", key}) },
	"set":    func(p *pair, key string) { unordered(p, []string{"SMEMBERS", key}) },
	"zset":   func(p *pair, key string) { exact(p, []string{"ZRANGE", key, "0", "-1", "WITHSCORES"}) },
	"stream": func(p *pair, key string) { exact(p, []string{"XRANGE", key, "-", "+"}) },
}

// compareData compares every key of the databases that commands mostly use.
func (p *pair) compareData() {
	for db := 0; db < 3 && !p.diverged; db++ {
		p.both("SELECT", strconv.Itoa(db))
		keys, ours := p.both("KEYS", "*")
		p.same([]string{"KEYS", "*"}, sortedBy(1)(keys), sortedBy(1)(ours))
		for _, key := range keys.Items {
			redis, ours := p.both("TYPE", key.Text)
			if !p.diverged && p.same([]string{"TYPE", key.Text}, redis, ours) {
				readers[redis.Text](p, key.Text)
				exact(p, []string{"PEXPIRETIME", key.Text})
			}
		}
	}
}
