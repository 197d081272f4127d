package main

import (
	"bytes"
	"encoding/csv"
	"math"
	"net"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/kermes/kermes/internal/bench/measure"
	"github.com/kermes/kermes/internal/redisproc"
)

func init() { suites["server"] = benchServer }

// serverTests are redis-benchmark's defaults, in its order: the pushes feed the pops.
var serverTests = strings.Fields(`PING_INLINE PING_MBULK SET GET INCR LPUSH RPUSH LPOP RPOP SADD HSET SPOP
	ZADD ZPOPMIN LRANGE_100 LRANGE_300 LRANGE_500 LRANGE_600 MSET XADD`)

// benchServer runs redis-benchmark, with its 50 clients, against us and Redis in turn.
// A row's size is the length of a pipeline.
func benchServer(t *measure.Table) {
	peer := startRedis(t)
	if peer == nil {
		return
	}
	defer peer.stop()
	_, addr, stop := startKermes()
	defer stop()

	for _, pipeline := range []int{1, 16} {
		for _, test := range serverTests {
			row := measure.Row{Operation: test, Size: pipeline, Target: 1}
			if !t.Wants(row) {
				continue
			}
			ours, theirs := math.Inf(1), math.Inf(1)
			for range t.Rounds {
				ours = min(ours, serverLoad(addr, row))
				theirs = min(theirs, serverLoad(peer.addr, row))
			}
			t.Compare(row, "ns", ours, measure.Result{Name: "Redis", Cost: theirs})
		}
	}
}

// serverLoad returns the nanoseconds per request. Each run takes about 0.1 s.
func serverLoad(addr string, row measure.Row) float64 {
	requests := 12_000
	if length, ranges := strings.CutPrefix(row.Operation, "LRANGE_"); ranges {
		n, err := strconv.Atoi(length)
		check(err)
		requests = 1_200_000 / (n + 100) / 800 * 800 // whole pipelines for every client
	} else if row.Size > 1 {
		requests *= 10
	}
	host, port, err := net.SplitHostPort(addr)
	check(err)
	program := filepath.Join(filepath.Dir(redisproc.Redis()), "redis-benchmark")
	out, err := exec.Command(program, "-h", host, "-p", port, "--csv",
		"-t", row.Operation, "-n", strconv.Itoa(requests), "-P", strconv.Itoa(row.Size)).Output()
	check(err)
	records, err := csv.NewReader(bytes.NewReader(out)).ReadAll()
	check(err)
	perSecond, err := strconv.ParseFloat(records[len(records)-1][1], 64)
	check(err)
	return 1e9 / perSecond
}
