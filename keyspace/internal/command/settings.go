package command

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kermes/kermes/internal/number"
	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/internal/streamlog"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// settings are what CONFIG SET has made of a Host. Once stored, they do not change.
type settings struct {
	password          string
	events            events
	streamNodeEntries int64 // 0 for no limit
	streamKeySeconds  int64 // for how long a new stream remembers a producer's key
	streamMaxKeys     int64 // and how many
	trackedKeys       int64 // 0 for no limit
	busyMilli         int64 // how long a script runs before others hear BUSY
	inert             map[string]string
}

var defaultSettings = settings{
	streamNodeEntries: 100, streamKeySeconds: streamlog.DefaultSeconds, streamMaxKeys: streamlog.DefaultKeys,
	trackedKeys: 1_000_000, busyMilli: 5000,
}

// settings returns the Host's present settings.
func (c *Call) settings() *settings { return c.session.host.settings.Load() }

// configuration is all that CONFIG sees: a copy of the Host's settings and the engine's.
type configuration struct {
	settings
	engine engine.Settings
	db     *keyspace.DB
}

// parameter is one of CONFIG's names, with its older name if it has one.
type parameter struct {
	name, alias string
	get         func(*configuration) string
	set         setter
}

// setter stores a value, or says what is wrong with it.
type setter func(c *configuration, text string) (complaint string)

var policyNames = []string{
	engine.NoEviction: "noeviction", engine.EvictLRU: "allkeys-lru", engine.EvictLFU: "allkeys-lfu",
	engine.EvictRandom: "allkeys-random", engine.EvictExpiringLRU: "volatile-lru", engine.EvictExpiringLFU: "volatile-lfu",
	engine.EvictExpiringRandom: "volatile-random", engine.EvictNearestTTL: "volatile-ttl",
}

var parameters = []parameter{
	numeric("maxmemory", "", bytesBetween(0, math.MaxInt64), func(c *configuration) *int64 { return &c.engine.MemoryLimit }),
	{name: "maxmemory-policy", get: func(c *configuration) string { return policyNames[c.engine.Policy] }, set: setPolicy},
	{name: "requirepass", get: func(c *configuration) string { return c.password }, set: setPassword},
	{name: "notify-keyspace-events", get: func(c *configuration) string { return c.events.String() }, set: setEvents},
	numeric("stream-node-max-entries", "", anyCount, func(c *configuration) *int64 { return &c.streamNodeEntries }),
	numeric("stream-idmp-duration", "", between(1, streamlog.MaxSeconds), func(c *configuration) *int64 { return &c.streamKeySeconds }),
	numeric("stream-idmp-maxsize", "", between(1, streamlog.MaxKeys), func(c *configuration) *int64 { return &c.streamMaxKeys }),
	numeric("tracking-table-max-keys", "", anyCount, func(c *configuration) *int64 { return &c.trackedKeys }),
	numeric("busy-reply-threshold", "lua-time-limit", anyCount, func(c *configuration) *int64 { return &c.busyMilli }),

	// What tunes Redis's own encodings and housekeeping.
	inertNumber("hash-max-listpack-entries", "hash-max-ziplist-entries", 512, anyCount),
	inertNumber("hash-max-listpack-value", "hash-max-ziplist-value", 64, anySize),
	inertNumber("list-max-listpack-size", "list-max-ziplist-size", -2, between(math.MinInt32, math.MaxInt32)),
	inertNumber("list-compress-depth", "", 0, between(0, math.MaxInt32)),
	inertNumber("set-max-intset-entries", "", 512, anyCount),
	inertNumber("set-max-listpack-entries", "", 128, anyCount),
	inertNumber("set-max-listpack-value", "", 64, anyCount),
	inertNumber("zset-max-listpack-entries", "zset-max-ziplist-entries", 128, anyCount),
	inertNumber("zset-max-listpack-value", "zset-max-ziplist-value", 64, anySize),
	inertNumber("hll-sparse-max-bytes", "", 3000, anySize),
	inertNumber("stream-node-max-bytes", "", 4096, anySize),
	inertNumber("hz", "", 10, hertz),
	inertNumber("active-expire-effort", "", 1, between(1, 10)),
	inertNumber("maxmemory-samples", "", 5, between(1, 64)),
	inertSwitch("activedefrag", "no"),
	inertSwitch("activerehashing", "yes"),
	inertSwitch("dynamic-hz", "yes"),
	inertSwitch("rdbcompression", "yes"),
	// RESTORE always checks all of a payload.
	inertChoice("sanitize-dump-payload", "no", "argument(s) must be one of the following: no, yes, clients", "no", "yes", "clients"),
	inertSwitch("lazyfree-lazy-eviction", "no"),
	inertSwitch("lazyfree-lazy-expire", "no"),
	inertSwitch("lazyfree-lazy-server-del", "no"),
	inertSwitch("lazyfree-lazy-user-del", "no"),
	inertSwitch("lazyfree-lazy-user-flush", "no"),

	{name: "databases", get: databases, set: refuse("can't set immutable config")},
	{name: "cluster-enabled", get: constant("no"), set: refuse("can't set immutable config")},
	{name: "dir", get: constant(""), set: refuse("can't set protected config")},
	{name: "dbfilename", get: constant(""), set: refuse("can't set protected config")},
	fixed("save", snapshotRules),
	fixed("appendonly", appendOnly),
	fixed("appendfsync", syncPolicy),
	fixed("protected-mode", constant("yes")),
	fixed("timeout", constant("0")),
	fixed("min-replicas-to-write", constant("0")),
	fixed("lfu-decay-time", constant("1")),
	fixed("lfu-log-factor", constant("10")),
	fixed("proto-max-bulk-len", constant(strconv.Itoa(resp.MaxBulkLen))),
	fixed("client-query-buffer-limit", constant(strconv.Itoa(resp.MaxCommandLen))),
}

func databases(c *configuration) string { return strconv.Itoa(core(&c.db.Scope).Engine().Databases()) }

func (c *configuration) disk() engine.DiskConfig { return core(&c.db.Scope).Engine().DiskConfig() }

func snapshotRules(c *configuration) string {
	var rules []string
	for _, rule := range c.disk().Rules {
		rules = append(rules, fmt.Sprint(int64(rule.After.Seconds()), rule.Changes))
	}
	return strings.Join(rules, " ")
}

func appendOnly(c *configuration) string {
	if c.engine.Log == nil {
		return "no"
	}
	return "yes"
}

func syncPolicy(c *configuration) string {
	switch keyspace.SyncPolicy(c.disk().Policy) {
	case keyspace.SyncAlways:
		return "always"
	case keyspace.SyncNever:
		return "no"
	}
	return "everysec"
}

func setPassword(c *configuration, text string) string {
	c.password = strings.Clone(text)
	return ""
}

func setEvents(c *configuration, text string) (complaint string) {
	c.events, complaint = parseEvents(text)
	return complaint
}

func setPolicy(c *configuration, text string) string {
	switch i := slices.Index(policyNames, lower(text)); {
	case i >= 0:
		c.engine.Policy = engine.Policy(i)
		return ""
	case lower(text) == "volatile-lrm", lower(text) == "allkeys-lrm":
		return "the LRM policies are not supported"
	}
	return "argument(s) must be one of the following: volatile-lru, volatile-lfu, volatile-random, volatile-ttl, " +
		"volatile-lrm, allkeys-lru, allkeys-lfu, allkeys-random, allkeys-lrm, noeviction"
}

// numberParser reads a parameter's number, or says what is wrong with it.
type numberParser func(text string) (n int64, complaint string)

var (
	anyCount = between(0, math.MaxInt64)
	anySize  = bytesBetween(0, math.MaxInt64)
)

func between(lo, hi int64) numberParser {
	return func(text string) (int64, string) {
		n, ok := number.ParseInt(text)
		switch {
		case !ok:
			return 0, "argument couldn't be parsed into an integer"
		case n < lo || n > hi:
			return 0, fmt.Sprintf("argument must be between %d and %d inclusive", lo, hi)
		}
		return n, ""
	}
}

// hertz takes any rate, and brings it within Redis's bounds.
func hertz(text string) (int64, string) {
	n, complaint := between(0, math.MaxInt32)(text)
	return min(max(n, 1), 500), complaint
}

var byteUnits = map[string]int64{"": 1, "b": 1, "k": 1e3, "kb": 1 << 10, "m": 1e6, "mb": 1 << 20, "g": 1e9, "gb": 1 << 30}

// bytesBetween is between for an amount such as "100mb".
func bytesBetween(lo, hi int64) numberParser {
	return func(text string) (int64, string) {
		suffix := strings.TrimLeft(text, "0123456789")
		n, err := strconv.ParseInt("0"+text[:len(text)-len(suffix)], 10, 64)
		unit := byteUnits[lower(suffix)]
		if err != nil || unit == 0 || n > math.MaxInt64/unit {
			return 0, "argument must be a memory value"
		}
		return between(lo, hi)(strconv.FormatInt(n*unit, 10))
	}
}

func numeric(name, alias string, parse numberParser, field func(*configuration) *int64) parameter {
	get := func(c *configuration) string { return strconv.FormatInt(*field(c), 10) }
	return parameter{name, alias, get, func(c *configuration, text string) (complaint string) {
		*field(c), complaint = parse(text)
		return complaint
	}}
}

// inert is a parameter that is checked and remembered, and has no effect.
func inert(name, alias, initial string, parse func(string) (value, complaint string)) parameter {
	get := func(c *configuration) string {
		if value, ok := c.inert[name]; ok {
			return value
		}
		return initial
	}
	return parameter{name, alias, get, func(c *configuration, text string) (complaint string) {
		c.inert[name], complaint = parse(text)
		return complaint
	}}
}

func inertNumber(name, alias string, initial int64, parse numberParser) parameter {
	return inert(name, alias, strconv.FormatInt(initial, 10), func(text string) (string, string) {
		n, complaint := parse(text)
		return strconv.FormatInt(n, 10), complaint
	})
}

func inertSwitch(name, initial string) parameter {
	return inertChoice(name, initial, "argument must be 'yes' or 'no'", "yes", "no")
}

func inertChoice(name, initial, complaint string, choices ...string) parameter {
	return inert(name, "", initial, func(text string) (string, string) {
		if i := slices.Index(choices, lower(text)); i >= 0 {
			return choices[i], ""
		}
		return "", complaint
	})
}

// fixed is a parameter that Redis can change and this server can't. Setting it to
// what it is succeeds.
func fixed(name string, get func(*configuration) string) parameter {
	return parameter{name: name, get: get, set: func(c *configuration, text string) string {
		if lower(text) != get(c) {
			return "this server can't change it from '" + get(c) + "'"
		}
		return ""
	}}
}

func constant(value string) func(*configuration) string {
	return func(*configuration) string { return value }
}

func refuse(complaint string) setter { return func(*configuration, string) string { return complaint } }
