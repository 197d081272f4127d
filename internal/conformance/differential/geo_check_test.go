package differential

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kermes/kermes/geo"
	"github.com/kermes/kermes/internal/resp"
)

// geoSearch is what a check needs to know of a search.
type geoSearch struct {
	source, target string
	unit           geo.Distance
	sorted         bool
	everything     []string // a command that shows all in the same area, with distances and positions
}

// parseSearch need only be right about a search that succeeds.
func parseSearch(words []string) (s geoSearch) {
	name, rest := strings.TrimSuffix(strings.ToUpper(words[0]), "_RO"), words[1:]
	take := func(n int) (taken []string) {
		n = min(n, len(rest))
		taken, rest = rest[:n], rest[n:]
		return taken
	}
	if name == "GEOSEARCHSTORE" {
		name, s.target = "GEOSEARCH", strings.Join(take(1), "")
	}
	s.source = strings.Join(take(1), "")
	s.everything = append([]string{name, s.source}, take(map[string]int{"GEORADIUS": 4, "GEORADIUSBYMEMBER": 3}[name])...)
	for len(rest) > 0 {
		switch option := strings.ToUpper(take(1)[0]); option {
		case "FROMMEMBER", "FROMLONLAT", "BYRADIUS", "BYBOX":
			args := map[string]int{"FROMMEMBER": 1, "FROMLONLAT": 2, "BYRADIUS": 2, "BYBOX": 3}[option]
			s.everything = append(append(s.everything, option), take(args)...)
		case "COUNT", "ASC", "DESC":
			s.sorted = true
		case "STORE", "STOREDIST":
			if name != "GEOSEARCH" {
				s.target = strings.Join(take(1), "")
			}
		}
	}
	for _, word := range s.everything {
		if unit, err := geo.ParseUnit(word); err == nil {
			s.unit = unit
		}
	}
	s.everything = append(s.everything, "WITHDIST", "WITHCOORD")
	return s
}

// searched is exact, once both servers have lost the members about which they may
// disagree: those that Redis misses, and in a sorted search those that tie.
func searched(p *pair, words []string) {
	s := parseSearch(words)
	inRedis := map[string]bool{}
	for _, result := range p.redis.Do(s.everything...).Items {
		inRedis[result.Items[0].Text] = true
	}
	var doubtful []string
	distances := map[string]bool{}
	for _, result := range p.ours.Do(s.everything...).Items {
		member, distance := result.Items[0].Text, result.Items[1].Text
		if isOnRim(result) || !inRedis[member] && s.mayMiss(result) || s.sorted && distances[distance] {
			doubtful = append(doubtful, member)
		}
		distances[distance] = true
	}
	if len(doubtful) > 0 {
		p.both(append([]string{"ZREM", s.source}, doubtful...)...)
	}
	if exact(p, words); !p.diverged && has(words, "STOREDIST") && p.redis.Do("TYPE", s.target).Text == "zset" {
		p.compareDistances(words, s.target)
	}
}

func floatOf(text string) float64 {
	f, _ := strconv.ParseFloat(text, 64)
	return f
}

// isOnRim reports whether a result has a score past the last cell. Redis finds
// those only from a center that is there too, and then out of order.
func isOnRim(result resp.Reply) bool {
	at := result.Items[2].Items
	return floatOf(at[0].Text) == geo.MaxLon || floatOf(at[1].Text) == geo.MaxLat
}

// mayMiss reports whether the nine cells that Redis reads might not hold a result:
// it is near the map's rim, or so far off that the map's shape counts.
func (s *geoSearch) mayMiss(result resp.Reply) bool {
	distance, at := geo.Distance(floatOf(result.Items[1].Text))*s.unit, result.Items[2].Items
	return math.Abs(floatOf(at[0].Text)) > 179.99 || math.Abs(floatOf(at[1].Text)) > 85.05 || distance > 1000*geo.Kilometer
}

// compareDistances allows stored distances to differ in their last digits, which
// depend on Redis's C library, and then gives both servers Redis's.
func (p *pair) compareDistances(words []string, key string) {
	read := []string{"ZRANGE", key, "0", "-1", "WITHSCORES"}
	redis, ours := leaves(p.redis.Do(read...)), leaves(p.ours.Do(read...))
	if slices.Equal(redis, ours) {
		return
	}
	add, scores := []string{"ZADD", key}, index(ours, 2)
	for entry := range slices.Chunk(redis, 2) {
		got, ok := scores[entry[0]]
		if want := floatOf(entry[1]); !ok || math.Abs(floatOf(got)-want) > want*1e-10 {
			p.differ(words, "stores "+entry[0]+" at "+entry[1], "stores it at "+got)
		}
		add = append(add, entry[1], entry[0])
	}
	p.both("DEL", key)
	p.both(add...)
}
