// Command sweep times every command through each interface, beside Redis's own
// time for it, on data that nothing was tuned to.
//
//	go run -C internal/bench ./sweep [-run 'zset/ZADD.*/url/10000$'] [-via keyspace] [-rows]
package main

import (
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/kermes/kermes/internal/bench/measure"
)

var sizes = []int{10, 10_000, 1_000_000}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "sweep:", err)
		os.Exit(1)
	}
}

func run() error {
	pattern := flag.String("run", "", "only the rows whose family/operation/data/size matches this `regexp`")
	via := flag.String("via", "container,keyspace,durable,protocol", "the `interfaces` to time")
	everyRow := flag.Bool("rows", false, "print every row, worst first, before the summary")
	profile := flag.String("cpuprofile", "", "write a CPU profile to `file`; the timed calls are under timeCalls")
	flag.Parse()

	filter, err := regexp.Compile(*pattern)
	if err != nil {
		return err
	}
	stopProfile, err := measure.Profile(*profile)
	if err != nil {
		return err
	}
	defer stopProfile()
	dir, err := os.MkdirTemp("", "sweep")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	var rows []row
	var weights []weight
	var contenders field
	for _, via := range chosenInterfaces(strings.Split(*via, ",")) {
		contender := via.start(dir)
		defer contender.close()
		contenders = append(contenders, contender)
	}
	// A whole run is long. SIGTERM, which unlike Ctrl-C spares the servers, sums up what has been timed.
	running, stop := signal.NotifyContext(ctx, syscall.SIGTERM)
	defer stop()
	for f := range fixtures {
		ops := slices.DeleteFunc(f.ops(), func(o op) bool { return !filter.MatchString(f.path(o)) })
		if len(ops) > 0 && running.Err() == nil {
			fmt.Fprintln(os.Stderr, time.Now().Format(time.TimeOnly), f.family.label, f.shape.label, f.size)
			timed, weighed := contenders.sweep(f, ops)
			rows, weights = append(rows, timed...), append(weights, weighed)
		}
	}
	if *everyRow {
		printRows(os.Stdout, rows)
	}
	printSummary(os.Stdout, rows, weights)
	return nil
}

// fixtures yields every family with every kind of data, the small sizes first.
func fixtures(yield func(*fixture) bool) {
	for _, size := range sizes {
		for _, data := range shapes {
			for _, family := range families {
				if !yield(newFixture(family, data, size)) {
					return
				}
			}
		}
	}
}
