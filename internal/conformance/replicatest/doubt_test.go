package replicatest

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/geo"
	"github.com/kermes/kermes/internal/geogrid"
	"github.com/kermes/kermes/internal/redisproc"
	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/replica"
)

var searches = flag.Int("searches", 300, "of random areas, for each primary")

// run sends commands that are parted by semicolons.
func (n node) run(commands string) {
	n.t.Helper()
	for command := range strings.SplitSeq(commands, ";") {
		n.Must(strings.Fields(command)...)
	}
}

// requireStops has a new follower see some commands, of which the last must stop it and change nothing.
func requireStops(t *testing.T, p primary, before, last, reason string) {
	t.Helper()
	p.Must("FLUSHALL")
	f := follow(t, keyspace.New(nil), p.Addr, nil)
	p.run(before)
	require.NoError(t, f.CatchUp(patiently(t)))
	time.Sleep(longestShortTTL)
	want := f.describe()
	p.run(last)
	err := f.CatchUp(patiently(t))
	require.ErrorIs(t, err, replica.ErrCannotApply, last)
	for _, part := range []string{strings.Fields(last)[0], "on the key", reason, "instead"} {
		assert.ErrorContains(t, err, part)
	}
	assert.Equal(t, want, f.describe(), last)
}

func TestTrimsThatRedisMisstates(t *testing.T) {
	p, entries := start(t, redisproc.Redis()), "XGROUP CREATE s g $ MKSTREAM"
	for i := range 10 {
		entries += fmt.Sprintf(";XADD s %d-1 f v", i+1)
	}
	entries += ";XGROUP SETID s g $"
	for _, policy := range []string{"DELREF", "ACKED"} {
		for _, trim := range []string{"XTRIM s %s MINID ~ 2", "XTRIM s %s MINID ~ 6", "XADD s %s MINID ~ 6 11-1 f v", "XADD s MINID ~ 2 %s 11-1 f v"} {
			requireStops(t, p, entries, fmt.Sprintf(trim, policy), "wrong threshold")
		}
	}
	f := follow(t, keyspace.New(nil), p.Addr, nil)
	for _, trim := range []string{"DELREF MINID 6-1", "ACKED MINID = 6", "KEEPREF MINID ~ 6", "MINID = 6-1", "DELREF MINID ~ 60", "ACKED MAXLEN ~ 5"} {
		p.run("DEL s;" + entries + ";COPY s other REPLACE;XTRIM s " + trim + ";XADD other " + trim + " 11-1 f v")
		requireEqual(t, p.node, f)
	}
}

func TestUncertainOutcomes(t *testing.T) {
	eachProgram(t, func(t *testing.T, program string) {
		p := start(t, program)
		const sketch, search = "PFADD h a;PFCOUNT h", "GEOSEARCHSTORE out g "
		for _, c := range [][3]string{
			{"GEOADD g 180 0 a 179.8 0 b", search + "FROMLONLAT 179.9 0 BYRADIUS 50 km", "missed"},
			{"GEOADD g 10 85.05112878 a 10 85 b", "GEORADIUS g 10 85 50 km STORE out", "missed"},
			{"GEOADD g 1 84.9 a -10 84.9 b", "GEORADIUSBYMEMBER g a 600 km STORE out", "missed"},
			{"GEOADD g 10 10 a", "GEORADIUSBYMEMBER g a 1 m COUNT 1 STOREDIST out", "STOREDIST"},
			{"GEOADD g 10 10 a 11 11 b", search + "FROMMEMBER a BYRADIUS 900 km STOREDIST", "STOREDIST"},
			{"ZADD z 1 a 2 c 3 b", "ZRANGESTORE out z [a [b BYLEX", "scores differ"},
			{"ZADD z 1 a 2 c 3 b", "ZREMRANGEBYLEX z [a [b", "scores differ"},
			{"ZADD a 0.1 m;ZADD b 0.2 m;ZADD c 0.3 m", "ZUNIONSTORE out 3 a b c", "equal size"},
			{sketch, "BITOP NOT out h", "HyperLogLog"},
			{sketch, "APPEND h x", "HyperLogLog"},
			{sketch + ";RPUSH l h", "SORT l BY nosort GET * STORE out", "HyperLogLog"},
		} {
			requireStops(t, p, c[0], c[1], c[2])
		}
		f := follow(t, keyspace.New(nil), p.Addr, nil)
		p.run("GEOADD g 10 10 a 11 11 b 179.9 0 east -179.9 0 west 15.6 78.2 north")
		for i, area := range []string{
			"FROMMEMBER a BYRADIUS 900 km", "FROMMEMBER a BYBOX 300 300 km", "FROMMEMBER east BYRADIUS 50 km",
			"FROMLONLAT 15 78 BYRADIUS 100 km", "FROMLONLAT 0 0 BYRADIUS 25000 km", "FROMMEMBER b BYRADIUS 6000 km COUNT 2",
		} {
			require.Positive(t, p.Must(strings.Fields(fmt.Sprint("GEOSEARCHSTORE out", i, " g ", area))...).Int())
		}
		p.run("ZADD a 0.1 m;ZADD b 0.2 m;ZADD c 0.3 m 1 n;ZUNIONSTORE sum 3 a b c;ZUNIONSTORE most 3 a b b AGGREGATE MAX")
		p.run("ZADD pinned inf m;ZUNIONSTORE top 3 a pinned b;ZUNIONSTORE rest 3 pinned a b WEIGHTS 0 1 1")
		p.run("ZADD z 0 a 0 b 0 c;ZRANGESTORE some z [a [b BYLEX;ZREMRANGEBYLEX z (a +;ZREMRANGEBYLEX c - +")
		p.run("SET text HYLLABALOO;APPEND text x")
		// Redis 7.0 has no IFEQ.
		p.Do("SET", "h", "replaced", "IFEQ", p.Must("GET", "h").Text)
		requireEqual(t, p.node, f)
	})
}

func TestFieldsThatHaveExpiredUnnoticed(t *testing.T) {
	const hash = "DEBUG SET-ACTIVE-EXPIRE 0;RPUSH l h;HSET h a 1 b 2;HPEXPIRE h 5 FIELDS 1 a"
	reads := []string{"COPY h out", "SORT l BY nosort GET *->a STORE list"}
	p := start(t, redisproc.Valkey(), "--enable-debug-command", "yes")
	for _, read := range reads {
		requireStops(t, p, hash, read, "may have expired")
	}
	f := follow(t, keyspace.New(nil), p.Addr, nil)
	p.run("FLUSHALL;RPUSH l h;HSETEX h EX 3600 FIELDS 1 a 1;" + strings.Join(reads, ";"))
	requireEqual(t, p.node, f)

	p = start(t, redisproc.Redis(), "--enable-debug-command", "yes")
	f = follow(t, keyspace.New(nil), p.Addr, nil)
	p.run(hash)
	time.Sleep(longestShortTTL)
	p.run(strings.Join(reads, ";") + ";HINCRBY out a 5")
	requireEqual(t, p.node, f)
}

// A primary passes over a field that has expired, but sends its name among the others.
func TestFieldsThatOnlyTheFollowerRevives(t *testing.T) {
	const hash = "DEBUG SET-ACTIVE-EXPIRE 0;RPUSH l h;HSETEX h EX 3600 FIELDS 2 a 1 b 2;HPEXPIRE h 5 FIELDS 1 a"
	for program, commands := range map[string][]string{
		redisproc.Valkey(): {"HPERSIST h FIELDS 2 a b;COPY h out", "HEXPIRE h 900 FIELDS 2 a b;SORT l BY nosort GET *->a STORE out"},
		redisproc.Redis():  {"HPERSIST h FIELDS 2 a b;COPY h out", "HPERSIST h FIELDS 2 a b;HEXPIRE h 900 GT FIELDS 2 a b"},
	} {
		p := start(t, program, "--enable-debug-command", "yes")
		for _, commands := range commands {
			p.Must("FLUSHALL")
			f := follow(t, keyspace.New(nil), p.Addr, nil)
			p.run(hash)
			time.Sleep(longestShortTTL)
			p.run(commands + ";DEBUG SET-ACTIVE-EXPIRE 1")
			if program == redisproc.Valkey() {
				assert.ErrorContains(t, f.CatchUp(patiently(t)), "may have expired", commands)
			} else {
				requireEqual(t, p.node, f)
			}
		}
	}
}

func TestReplacingALastFieldThatHasExpired(t *testing.T) {
	const hash = "DEBUG SET-ACTIVE-EXPIRE 0;HSET h a 1;EXPIRE h 3600;HPEXPIRE h 5 FIELDS 1 a"
	const refill = "HSETEX h FNX KEEPTTL FIELDS 1 a 2"
	for _, program := range []string{redisproc.Redis(), redisproc.Valkey()} {
		p := start(t, program, "--enable-debug-command", "yes")
		requireStops(t, p, hash, refill, "last field")
		for _, commands := range []string{
			"MULTI;" + refill + ";EXPIRE h 900;EXEC", "HSETEX h EX 900 FIELDS 1 a 2", "HSETNX h a 2", "HINCRBY h a 2", "HINCRBYFLOAT h a 2",
		} {
			p.Must("FLUSHALL")
			f := follow(t, keyspace.New(nil), p.Addr, nil)
			p.run(hash)
			time.Sleep(longestShortTTL)
			p.run(commands)
			requireEqual(t, p.node, f)
		}
	}
}

func TestNegativeOffset(t *testing.T) {
	const set, store = "ZADD z 1 a 2 b;SET out old", "ZRANGESTORE out z 0 9 BYSCORE LIMIT -1 1"
	requireStops(t, start(t, redisproc.Valkey()), set, store, "negative offset")
	p := start(t, redisproc.Redis())
	f := follow(t, keyspace.New(nil), p.Addr, nil)
	p.run(set + ";" + store)
	requireEqual(t, p.node, f)
}

func TestCountsOfEntriesRead(t *testing.T) {
	const entries = "XADD s 1-1 f v;XADD s 2-1 f v;XADD s 3-1 f v;XGROUP CREATE s g 0"
	eachProgram(t, func(t *testing.T, program string) {
		p := start(t, program)
		f := follow(t, keyspace.New(nil), p.Addr, nil)
		p.run(entries + ";XREADGROUP GROUP g c COUNT 2 STREAMS s >")
		require.NoError(t, f.CatchUp(patiently(t)))
		assert.Equal(t, p.Must("XINFO", "GROUPS", "s"), f.Must("XINFO", "GROUPS", "s"))

		const overstated = "XGROUP SETID s g 1-1 ENTRIESREAD 9"
		if program == redisproc.Redis() {
			requireStops(t, p, entries, overstated, "ENTRIESREAD")
			return
		}
		p.run(overstated)
		require.NoError(t, f.CatchUp(patiently(t)))
		assert.Equal(t, p.Must("XINFO", "GROUPS", "s"), f.Must("XINFO", "GROUPS", "s"))
	})
}

// area is a random search, with members in and around it. Most are where servers go wrong.
type area struct {
	center geo.Point
	query  geo.Query
	points []geo.Point
}

func randomArea(rng *rand.Rand) (a area) {
	coordinate := func(limit float64) float64 {
		sign := float64(rng.IntN(2)*2 - 1)
		return sign * []float64{limit * rng.Float64(), limit * rng.Float64(), limit - 20*rng.Float64(), limit - rng.Float64()/100, limit, limit / 2}[rng.IntN(6)]
	}
	size := func() geo.Distance { return geo.Distance(4e7 * math.Pow(1e-7, math.Pow(rng.Float64(), 2))) }
	a.center, a.query = geo.Point{Lon: coordinate(geo.MaxLon), Lat: coordinate(geo.MaxLat)}, geo.Query{Radius: size()}
	if rng.IntN(2) == 0 {
		a.query = geo.Query{Width: a.query.Radius, Height: a.query.Radius * geo.Distance(math.Pow(10, rng.NormFloat64()/2))}
	}
	degrees := float64(a.query.Radius+max(a.query.Width, a.query.Height)/2) / 100e3
	for range 60 {
		lat := min(max(a.center.Lat+min(degrees, 170)*(2*rng.Float64()-1), -geo.MaxLat), geo.MaxLat)
		lon := a.center.Lon + degrees*(2*rng.Float64()-1)/math.Cos(lat*math.Pi/180)
		a.points = append(a.points, geo.Point{Lon: math.Remainder(lon, 360), Lat: lat})
	}
	antipode := geo.Point{Lon: math.Remainder(a.center.Lon+180, 360), Lat: -a.center.Lat}
	a.points = append(a.points, antipode, geo.Point{Lon: geo.MaxLon, Lat: a.center.Lat})
	return a
}

// A server finds a member if geogrid is sure that it reads its cell, and finds none that we don't.
func TestWhereServersSearch(t *testing.T) {
	eachProgram(t, func(t *testing.T, program string) {
		p, rng := start(t, program), rand.New(rand.NewPCG(*seed, 0))
		var sure, unsure, missed int
		for range *searches {
			a, add := randomArea(rng), []string{"GEOADD", "g"}
			var index geo.Index[string]
			for i, point := range a.points {
				add = append(add, fmt.Sprint(point.Lon), fmt.Sprint(point.Lat), strconv.Itoa(i))
				_, err := index.Add(strconv.Itoa(i), point)
				require.NoError(t, err)
			}
			p.Must(add...)
			q := a.query
			shape := fmt.Sprint("BYRADIUS ", float64(q.Radius))
			if q.Radius == 0 {
				shape = fmt.Sprint("BYBOX ", float64(q.Width), float64(q.Height))
			}
			command := fmt.Sprintf("GEOSEARCH g FROMLONLAT %v %v %s m", a.center.Lon, a.center.Lat, shape)
			reply, theirs := p.Must(strings.Fields(command)...), map[string]bool{}
			require.Equal(t, resp.KindArray, reply.Kind)
			for _, member := range reply.Items {
				theirs[member.Text] = true
			}
			ours, err := index.Search(a.center, q)
			require.NoError(t, err)
			plan := geogrid.New(a.center.Lon, a.center.Lat, float64(q.Radius+q.Width/2), float64(q.Radius+q.Height/2), q.Radius == 0)
			for _, near := range ours {
				if plan.Reads(near.Point.Lon, near.Point.Lat) {
					require.True(t, theirs[near.Member], "%s misses %v", command, near.Point)
					sure++
				} else if unsure++; !theirs[near.Member] {
					missed++
				}
				delete(theirs, near.Member)
			}
			require.Empty(t, theirs, command)
		}
		t.Logf("sure of %d members; not of %d, of which it missed %d", sure, unsure, missed)
		assert.Greater(t, sure, unsure)
	})
}
