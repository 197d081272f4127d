package differential

import "strings"

func init() {
	define("hyperloglog", sketched,
		"PFADD $hll [ { $member } ]",
		"PFADD $hll { $name }",
		"PFCOUNT { $hll }",
		"PFMERGE $hll [ { $hll } ]",
	)
	fill("hyperloglog", sketched, "PFADD $hll *{ $wide $name }")
}

// wholeSketches are the bytes that HyperLogLog commands have left in a key.
var wholeSketches = map[string]bool{}

// sketched judges a HyperLogLog command. The servers may spell one sketch differently,
// so each in turn hands its bytes to both, and the count must stay as it was.
func sketched(p *pair, words []string) {
	keys := words[1:]
	if has(words[:1], "PFADD") {
		keys = keys[:min(len(keys), 1)]
	}
	for _, key := range keys {
		// Redis notices only some of the damage that a string command does to a sketch.
		if bytes := p.redis.Do("GET", key).Text; strings.HasPrefix(bytes, "HYLL") && !wholeSketches[bytes] && p.tape == nil {
			return
		}
	}
	if exact(p, words); p.tape != nil {
		return
	}
	for _, key := range keys {
		redis, ours := p.both("GET", key)
		wholeSketches[redis.Text], wholeSketches[ours.Text] = true, true
		if redis.Text == ours.Text {
			continue
		}
		count, _ := p.both("PFCOUNT", key)
		handOver := []string{"SET", key, []string{redis.Text, ours.Text}[len(p.past)%2], "KEEPTTL"}
		exact(p, handOver)
		redis, ours = p.both("PFCOUNT", key)
		_ = p.same(words, count, redis) && p.same(words, count, ours)
		exact(p, handOver) // Redis has cached the count
	}
}
