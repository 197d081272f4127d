package differential

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/internal/resptest"
)

func init() {
	vocabularies["picks"] = mostly(between(-5, 8), either(between(-700, 700), edgeInteger))
	vocabularies["cursor"] = mostly(wordsOf("0"), either(among("", "-1", " 0", "7", "x"), edgeInteger))
	// Redis would write this reply until it ran out of memory.
	exclude("SRANDMEMBER HRANDFIELD ZRANDMEMBER", func(words []string) bool {
		return len(words) == 3 && words[2] == "-9223372036854775807"
	})
}

// contents returns the members of the key in Redis, each with its value or score.
func (p *pair) contents(key string) map[string]string {
	switch p.redis.Do("TYPE", key).Text {
	case "hash":
		return index(leaves(p.redis.Do("HGETALL", key)), 2)
	case "zset":
		return index(leaves(p.redis.Do("ZRANGE", key, "0", "-1", "WITHSCORES")), 2)
	}
	return index(leaves(p.redis.Do("SMEMBERS", key)), 1)
}

// index maps the first of each run of width texts to the last.
func index(texts []string, width int) map[string]string {
	m := map[string]string{}
	for run := range slices.Chunk(texts, width) {
		m[run[0]] = run[len(run)-1]
	}
	return m
}

// sameValue compares scores as numbers, since ZSCAN spells them by the key's encoding.
func sameValue(words []string, a, b string) bool {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	return a == b || has(words[:1], "ZSCAN", "ZRANDMEMBER") && errA == nil && errB == nil && x == y
}

// picked judges a random pick: it has as many as Redis's, all from the key, and none
// twice unless the count is negative.
func picked(p *pair, words []string) { p.pick(words) }

func (p *pair) pick(words []string) (redisPicks, ourPicks []string) {
	if len(words) == 1 {
		exact(p, words)
		return nil, nil
	}
	contents, width := p.contents(words[1]), 1
	if len(words) == 4 {
		width = 2
	}
	redis, ours := p.both(words...)
	if !p.same(words, shape(redis), shape(ours)) || redis.Kind == resp.KindError {
		return nil, nil
	}
	picks := index(leaves(ours), width)
	wrong := len(picks)*width < len(leaves(ours)) && !strings.HasPrefix(words[2], "-")
	for member, value := range picks {
		want, ok := contents[member]
		wrong = wrong || !ok || width == 2 && !sameValue(words, value, want)
	}
	if wrong {
		p.differ(words, fmt.Sprintf("holds %q", contents), ours.String())
	}
	return leaves(redis), leaves(ours)
}

// popped judges SPOP. Then each server gets its members back, and loses Redis's.
func popped(p *pair, words []string) {
	redis, ours := p.pick(words)
	if len(redis) == 0 || p.diverged || p.redis.Do("EXISTS", words[1]).Int() == 0 {
		return
	}
	add := []string{"SADD", words[1]}
	p.same(words, p.redis.Do(slices.Concat(add, redis)...), p.ours.Do(slices.Concat(add, ours)...))
	exact(p, append([]string{"SREM", words[1]}, redis...))
}

func randomKey(p *pair, words []string) {
	redis, ours := p.both(words...)
	if p.same(words, shape(redis), shape(ours)) && ours.Kind == resp.KindBulk && !ours.Null && p.redis.Do("EXISTS", ours.Text).Int() == 0 {
		p.differ(words, "has no such key", ours.String())
	}
}

// scanned judges a scan whose cursor is word at. Pages differ, but a whole scan, with
// the same options, must find the same.
func scanned(at int) check {
	return func(p *pair, words []string) {
		redis, ours := p.both(words...)
		if redis.Kind == resp.KindError || ours.Kind == resp.KindError {
			p.same(words, redis, ours)
			return
		}
		width := 1
		if has(words[:1], "ZSCAN", "HSCAN") && !has(words[at:], "NOVALUES") {
			width = 2
		}
		scanAll := func(c *resptest.Client) map[string]string {
			found, call := map[string]string{}, slices.Clone(words)
			for call[at] = "0"; ; {
				page := c.Do(call...).Items
				maps.Copy(found, index(leaves(page[1]), width))
				if call[at] = page[0].Text; call[at] == "0" {
					return found
				}
			}
		}
		if want, got := scanAll(p.redis), scanAll(p.ours); !maps.EqualFunc(want, got, func(a, b string) bool { return sameValue(words, a, b) }) {
			p.differ(words, fmt.Sprintf("finds %q", want), fmt.Sprintf("finds %q", got))
		}
	}
}

const scanOptions = "$cursor [ MATCH $glob ] [ COUNT $count ]"
