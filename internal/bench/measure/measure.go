// Package measure times contenders in turn and prints the ratios as Markdown.
package measure

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"time"
)

// Contender is one implementation of the operation being timed.
type Contender struct {
	Name  string
	Setup func()           // optional and untimed, before each Run
	Run   func() (ops int) // should take 5 to 50 ms, unless the size forces more
}

// Result is a contender's cost. Less is better.
type Result struct {
	Name string
	Cost float64
}

// Row names a line of the table. Target is the ratio to reach, or 0 for none.
type Row struct {
	Operation string
	Size      int
	Target    float64
}

// Table prints the rows of one suite.
type Table struct {
	Out    io.Writer
	Suite  string
	Filter *regexp.Regexp // matched with "suite/operation/size"
	Rounds int

	started bool
}

// Wants reports whether the filter selects row. Time and Compare ask for
// themselves; a suite asks to skip a costly preparation.
func (t *Table) Wants(row Row) bool {
	return t.Filter.MatchString(fmt.Sprintf("%s/%s/%d", t.Suite, row.Operation, row.Size))
}

// Time runs the contenders in turn, Rounds times, and compares each one's best
// time per operation. Taking turns spreads the machine's noise evenly.
func (t *Table) Time(row Row, ours Contender, peers ...Contender) {
	if !t.Wants(row) {
		return
	}
	results := t.Best(append([]Contender{ours}, peers...)...)
	t.Compare(row, "ns", results[0].Cost, results[1:]...)
}

// Best is the measuring half of Time: it returns each contender's nanoseconds
// per operation.
func (t *Table) Best(contenders ...Contender) []Result {
	results := make([]Result, len(contenders))
	for i, c := range contenders {
		results[i] = Result{c.Name, math.Inf(1)}
	}
	runtime.GC()
	for range t.Rounds {
		for i, c := range contenders {
			if c.Setup != nil {
				c.Setup()
			}
			start := time.Now()
			ops := c.Run()
			results[i].Cost = min(results[i].Cost, float64(time.Since(start))/float64(ops))
		}
	}
	return results
}

// Compare prints our cost beside the best peer's, for costs that a suite
// measures itself.
func (t *Table) Compare(row Row, unit string, ours float64, peers ...Result) {
	if !t.Wants(row) {
		return
	}
	if !t.started {
		t.started = true
		fmt.Fprintf(t.Out, "\n### %s\n\n| Operation | Size | kermes | Best peer | Ratio | Target |\n|---|--:|--:|---|--:|--:|\n", t.Suite)
	}
	best := slices.MinFunc(peers, func(a, b Result) int { return cmp.Compare(a.Cost, b.Cost) })
	ratio, target := best.Cost/ours, ""
	if row.Target > 0 {
		target = strconv.FormatFloat(row.Target, 'g', 3, 64) + "x"
		if ratio < row.Target {
			target += ", missed"
		}
	}
	fmt.Fprintf(t.Out, "| %s | %d | %s %s | %s %s, %s | %sx | %s |\n",
		row.Operation, row.Size, Figure(ours), unit, Figure(best.Cost), unit, best.Name, Figure(ratio), target)
}

// Figure prints about three significant digits, without an exponent.
func Figure(x float64) string {
	switch {
	case x >= 100:
		return strconv.FormatFloat(x, 'f', 0, 64)
	case x >= 10:
		return strconv.FormatFloat(x, 'f', 1, 64)
	}
	return strconv.FormatFloat(x, 'f', 2, 64)
}

// Heap returns the live bytes that build's result holds.
func Heap[T any](build func() T) float64 {
	before := liveHeap()
	kept := build()
	after := liveHeap()
	runtime.KeepAlive(kept)
	runtime.KeepAlive(build)
	return after - before
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools that the first one aged
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
