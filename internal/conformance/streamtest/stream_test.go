package streamtest

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gomodule/redigo/redis"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/redisproc"
	"github.com/kermes/kermes/stream"
)

var seeds = flag.Int("seeds", 60, "runs of 200 random commands")

// command is one request, for Redis and for a stream. The result of run is laid
// out as Redis's reply.
type command struct {
	args list
	run  func(now time.Time) (any, error)
}

type list = []any

func TestRandomCommands(t *testing.T) {
	// Redis also closes a node at a number of bytes, which a generic payload lacks.
	server := redisproc.StartForTest(t, redisproc.Redis(), "--stream-node-max-bytes", "0")
	conn, err := redis.Dial("tcp", server.Addr)
	require.NoError(t, err)
	defer conn.Close()

	failures := 0
	for seed := range *seeds {
		if !t.Run(strconv.Itoa(seed), func(t *testing.T) { compare(t, conn, uint64(seed)) }) {
			if failures++; failures == 5 {
				return
			}
		}
	}
}

func compare(t *testing.T, conn redis.Conn, seed uint64) {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), s: new(stream.Stream[string])}
	g.blockSize = pick(g, 1, 3, 5, 100)
	g.byClock = seed%4 == 0
	for _, setup := range []list{
		{"FLUSHALL"},
		{"CONFIG", "SET", "stream-node-max-entries", g.blockSize},
		{"XGROUP", "CREATE", "s", "x", "0", "MKSTREAM"},
		{"XGROUP", "DESTROY", "s", "x"},
	} {
		_, err := conn.Do(setup[0].(string), setup[1:]...)
		require.NoError(t, err)
	}
	var history []string
	var before string
	for range 200 {
		c := g.command()
		// Redis's clock stands still in a transaction, so TIME is the command's own.
		for _, args := range []list{{"MULTI"}, {"TIME"}, c.args, {"XINFO", "STREAM", "s", "FULL", "COUNT", 0}} {
			require.NoError(t, conn.Send(args[0].(string), args[1:]...))
		}
		replies, err := redis.Values(conn.Do("EXEC"))
		require.NoError(t, err, c.args)
		clock, err := redis.Int64s(replies[0], nil)
		require.NoError(t, err)
		now := time.Unix(clock[0], clock[1]*1000)

		history = append(history, show(c.args))
		got, err := c.run(now)
		if err != nil {
			got = err
		}
		info := replies[2].(list)
		info = append(info[:4:4], info[6:]...) // without radix-tree-nodes
		// A trim by ID that stops among a node's deleted entries leaves Redis with
		// an empty node. We keep no such block, so later approximate trims may differ.
		ours := fullInfo(g.s, now)
		emptyNode := slices.Contains(c.args, "MINID") && info[3] == int64(g.s.Info().Blocks+1)
		if emptyNode {
			ours[3] = info[3]
		}
		want := show(list{replies[1], info})
		if have := show(list{got, ours}); have != want {
			t.Fatalf("after %s\nbefore %s\nredis  %s\nkermes %s", strings.Join(history[max(len(history)-4, 0):], " "), before, want, have)
		}
		if emptyNode {
			return
		}
		before = show(info)
	}
}

// errorTexts has a telling part of Redis's message for each error.
var errorTexts = map[string]error{
	"NOGROUP":                               stream.ErrNoGroup,
	"BUSYGROUP":                             stream.ErrGroupExists,
	"than the target stream top item":       stream.ErrIDTooSmall,
	"than the provided max_deleted_entry":   stream.ErrMaxDeletedTooLarge,
	"than current max_deleted_entry_id":     stream.ErrIDBelowDeleted,
	"smaller than the target stream length": stream.ErrEntriesAddedTooSmall,
	"No such message":                       stream.ErrNoEntry,
	"IID already exists":                    stream.ErrKeyTaken,
}

func show(reply any) string {
	switch v := reply.(type) {
	case list:
		parts := make([]string, len(v))
		for i, element := range v {
			parts[i] = show(element)
		}
		return "[" + strings.Join(parts, " ") + "]"
	case []byte:
		return string(v)
	case bool:
		return map[bool]string{false: "0", true: "1"}[v]
	case error:
		for text, sentinel := range errorTexts {
			if errors.Is(v, sentinel) || strings.Contains(v.Error(), text) {
				return sentinel.Error()
			}
		}
	}
	return fmt.Sprint(reply)
}

func entry(id stream.ID, value string) list { return list{id, list{"f", value}} }

func unixMilli(t time.Time, zero int64) int64 {
	if t.IsZero() {
		return zero
	}
	return t.UnixMilli()
}

func orNil(v int64, known bool) any {
	if known {
		return v
	}
	return nil
}

// fullInfo builds the reply of XINFO STREAM FULL.
func fullInfo(s *stream.Stream[string], now time.Time) list {
	var entries, groups list
	for id, value := range s.All() {
		entries = append(entries, entry(id, value))
	}
	for _, info := range s.Groups() {
		groups = append(groups, groupInfo(s.Group(info.Name), info))
	}
	info, keys := s.Info(), s.Idempotency(now)
	return list{
		"length", info.Len, "radix-tree-keys", info.Blocks, "last-generated-id", info.LastID,
		"max-deleted-entry-id", info.MaxDeletedID, "entries-added", info.EntriesAdded, "recorded-first-entry-id", info.FirstID,
		"idmp-duration", keys.Duration.Seconds(), "idmp-maxsize", keys.MaxKeys, "pids-tracked", keys.Producers,
		"iids-tracked", keys.Keys, "iids-added", keys.Added, "iids-duplicates", keys.Duplicates,
		"entries", entries, "groups", groups,
	}
}

func groupInfo(group stream.Group[string], info stream.GroupInfo) list {
	var pending, consumers list
	for _, p := range must(group.Pending(stream.PendingOptions{})) {
		pending = append(pending, list{p.ID, p.Consumer, unixMilli(p.Delivered, 0), p.Deliveries})
	}
	for _, c := range must(group.Consumers()) {
		var held list
		for _, p := range must(group.Pending(stream.PendingOptions{Consumer: &c.Name})) {
			held = append(held, list{p.ID, p.Delivered.UnixMilli(), p.Deliveries})
		}
		consumers = append(consumers, list{
			"name", c.Name, "seen-time", c.Seen.UnixMilli(), "active-time", unixMilli(c.Active, -1), "pel-count", c.Pending, "pending", held,
		})
	}
	return list{
		"name", info.Name, "last-delivered-id", info.LastID, "entries-read", orNil(info.EntriesRead, info.EntriesRead != -1),
		"lag", orNil(info.Lag, info.LagKnown), "pel-count", info.Pending, "nacked-count", info.Released,
		"pending", pending, "consumers", consumers,
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
