// Command bench times kermes beside its peers and prints the ratios as Markdown.
//
//	go run -C internal/bench . [-run 'zset/rank/10000$'] [SUITE...]
package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"runtime"
	"slices"

	"github.com/kermes/kermes/internal/bench/measure"
)

// suites is filled by the init function of each suite's file.
var suites = map[string]func(*measure.Table){}

// sink takes results that the compiler would otherwise optimise away.
var sink int

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	pattern := flag.String("run", "", "only the rows whose suite/operation/size matches this `regexp`")
	rounds := flag.Int("rounds", 5, "turns that each contender gets; its best counts")
	profile := flag.String("cpuprofile", "", "write a CPU profile to `file`")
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
	known := slices.Sorted(maps.Keys(suites))
	names := flag.Args()
	if len(names) == 0 {
		names = known
	}
	for _, name := range names {
		suite, ok := suites[name]
		if !ok {
			return fmt.Errorf("no suite %q: choose from %v", name, known)
		}
		suite(&measure.Table{Out: os.Stdout, Suite: name, Filter: filter, Rounds: max(*rounds, 1)})
	}
	runtime.KeepAlive(sink)
	return nil
}
