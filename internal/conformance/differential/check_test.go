package differential

import (
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/internal/transcript"
)

// A check sends a command to both servers and judges the replies. It leaves the two
// with the same data, or else reports a difference.
type check func(p *pair, words []string)

// isExact reports whether c looks at nothing but the reply, so that its command can be
// one of several in a transaction.
func (c check) isExact() bool {
	return reflect.ValueOf(c).Pointer() == reflect.ValueOf(exact).Pointer()
}

func (p *pair) both(words ...string) (redis, ours resp.Reply) {
	p.redis.Send(words...)
	ours = p.ours.Do(words...)
	redis = p.redis.Receive()
	p.tape.hear(words, redis)
	return redis, ours
}

// same reports a difference between two replies, and returns whether there is none.
func (p *pair) same(words []string, redis, ours resp.Reply) bool {
	return p.spelledAlike(words, redis.String(), ours.String())
}

// negativeZero is a score whose sign Redis keeps in some encodings, and we in none.
var negativeZero = regexp.MustCompile(`([",])-0($|["\] ])`)

func (p *pair) spelledAlike(words []string, redis, ours string) bool {
	unsigned := func(reply string) string { return negativeZero.ReplaceAllString(reply, "${1}0$2") }
	if redis == ours || strings.Contains(strings.ToUpper(words[0]), "Z") && unsigned(redis) == unsigned(ours) {
		return true
	}
	p.differ(words, redis, ours)
	return false
}

func exact(p *pair, words []string)          { p.judge(words, transcript.AsSent) }
func unordered(p *pair, words []string)      { p.judge(words, transcript.Sorted) }
func unorderedPairs(p *pair, words []string) { p.judge(words, transcript.SortedPairs) }

// judge is the kind of check that a transcript can repeat.
func (p *pair) judge(words []string, order transcript.Order) {
	redis, ours := p.both(words...)
	p.tape.keep(words, order.Spell(redis))
	p.spelledAlike(words, order.Spell(redis), order.Spell(ours))
}

// sortedBy sorts a reply's items in runs of width.
func sortedBy(width int) func(resp.Reply) resp.Reply {
	return func(reply resp.Reply) resp.Reply { return transcript.Sort(reply, width) }
}

// inMulti runs a command inside MULTI, where one that blocks does not wait.
func inMulti(p *pair, words []string) { p.transaction(words) }

func (p *pair) transaction(commands ...[]string) {
	exact(p, []string{"MULTI"})
	for _, words := range commands {
		exact(p, words)
	}
	redis, ours := p.both("EXEC")
	p.tape.keep([]string{"EXEC"}, redis.String())
	if len(redis.Items) != len(commands) || len(ours.Items) != len(commands) {
		p.same(commands[0], redis, ours)
		return
	}
	for i := 0; i < len(commands) && p.same(commands[i], redis.Items[i], ours.Items[i]); i++ {
	}
}

// blocking runs a command outside MULTI if its first key, which is word at, exists.
func blocking(at int) check {
	return func(p *pair, words []string) {
		if at < len(words) && p.redis.Do("EXISTS", words[at]).Int() == 1 {
			exact(p, words)
		} else {
			inMulti(p, words)
		}
	}
}

// orderedIn is exact where Redis holds the key in an encoding whose order we share.
func orderedIn(encoding string, otherwise check) check {
	return func(p *pair, words []string) {
		if len(words) > 1 && p.redis.Do("OBJECT", "ENCODING", words[1]).Text == encoding {
			exact(p, words)
		} else {
			otherwise(p, words)
		}
	}
}

// has reports whether any of the words is one of the wanted, in either case.
func has(words []string, wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, strings.ToUpper(word)) })
}

// readers return all that a key of each type holds. Each group's file may refine its own.
var readers = map[string]func(p *pair, key string){
	"string": func(p *pair, key string) { exact(p, []string{"GET", key}) },
	"list":   func(p *pair, key string) { exact(p, []string{"LRANGE", key, "0", "-1"}) },
	"hash":   readHash,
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
