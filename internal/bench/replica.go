package main

import (
	"context"
	"math/rand/v2"
	"net"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/kermes/kermes/internal/bench/measure"
	"github.com/kermes/kermes/internal/redisproc"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/replica"
)

func init() { suites["replica"] = benchReplica }

// replicaPair is a real primary, and a keyspace that follows it.
type replicaPair struct {
	ctx      context.Context
	addr     string
	client   *redis.Client
	db       *keyspace.DB
	follower *replica.Follower
}

func benchReplica(t *measure.Table) {
	primary := startRedis(t, "--repl-diskless-sync-delay", "0")
	if primary == nil {
		return
	}
	defer primary.stop()
	p := replicaPair{ctx: context.Background(), addr: primary.addr, client: primary.Client, db: keyspace.New(nil)}
	defer p.db.Close()
	p.follower = must(replica.Follow(p.ctx, p.db, p.addr, nil))

	for _, size := range []int{10_000, 1_000_000} {
		p.rank(t, measure.Row{Operation: "rank", Size: size, Target: 20})
	}
	for _, test := range []string{"SET", "INCR", "LPUSH", "SADD", "HSET", "ZADD", "XADD", "MSET"} {
		p.keepUp(t, test)
	}
}

func (p *replicaPair) catchUp() { check(p.follower.CatchUp(p.ctx)) }

func (p *replicaPair) rank(t *measure.Table, row measure.Row) {
	if !t.Wants(row) {
		return
	}
	must(p.client.FlushAll(p.ctx).Result())
	members, batch := make([]string, row.Size), []redis.Z{}
	for i := range members {
		members[i] = "player:" + strconv.Itoa(i)
		if batch = append(batch, redis.Z{Score: rand.Float64(), Member: members[i]}); len(batch) == 1000 {
			must(p.client.ZAdd(p.ctx, "board", batch...).Result())
			batch = batch[:0]
		}
	}
	p.catchUp()
	ranks := func(count int, rank func(member string) int) func() int {
		return func() int {
			for range count {
				sink += rank(members[rand.IntN(len(members))])
			}
			return count
		}
	}
	t.Time(row, measure.Contender{Run: ranks(50_000, func(member string) int {
		rank, _, err := p.db.ZSet("board").RevRank(member)
		return must(rank, err)
	})}, measure.Contender{Name: "go-redis to the primary", Run: ranks(1000, func(member string) int {
		return int(must(p.client.ZRevRank(p.ctx, "board", member).Result()))
	})})
}

// keepUp loads the primary with redis-benchmark -P 16. The follower keeps up if it has applied
// all as the load ends, so the first row compares those two times. The second has the same
// load piled up while the follower is held, and shows how much faster it could go.
func (p *replicaPair) keepUp(t *measure.Table, test string) {
	requests := 300_000
	if test == "MSET" { // of ten keys
		requests /= 5
	}
	live, backlog := measure.Row{Operation: "follow " + test, Size: requests}, measure.Row{Operation: "apply " + test, Size: requests, Target: 1}
	host, port, _ := net.SplitHostPort(p.addr)
	load := func(around func(run func())) (primary measure.Result, behind float64) {
		must(p.client.FlushAll(p.ctx).Result())
		p.catchUp()
		program := filepath.Join(filepath.Dir(redisproc.Redis()), "redis-benchmark")
		perRequest := func(since time.Time) float64 { return float64(time.Since(since)) / float64(requests) }
		around(func() {
			began := time.Now()
			must(exec.Command(program, "-h", host, "-p", port, "-q", "-P", "16", "-r", "100000", "-t", test, "-n", strconv.Itoa(requests)).Output())
			primary = measure.Result{Name: "the primary under load", Cost: perRequest(began)}
		})
		ended := time.Now()
		p.catchUp()
		if syncs := p.follower.Status().FullSyncs; syncs != 1 {
			panic("the follower fell off the primary's buffer")
		}
		return primary, perRequest(ended)
	}
	if t.Wants(live) {
		primary, behind := load(func(run func()) { run() })
		t.Compare(live, "ns", primary.Cost+behind, primary)
	}
	if t.Wants(backlog) {
		primary, behind := load(func(run func()) {
			check(p.db.View(func(*keyspace.Tx) error { run(); return nil }))
		})
		t.Compare(backlog, "ns", behind, primary)
	}
}
