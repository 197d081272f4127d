package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/kermes/kermes/internal/bench/measure"
)

// ratio is Redis's cost over ours, or 0 where either was not timed.
func (r row) ratio(v via) float64 {
	redis := r.costs[redisOwn]
	if v == viaProtocol {
		redis = r.costs[redisProtocol]
	}
	if r.costs[v].nanos == 0 {
		return 0
	}
	return redis.nanos / r.costs[v].nanos
}

func (r row) operation() string { return r.family + " " + r.label }

func median(rows []row, v via) float64 {
	var ratios []float64
	for _, r := range rows {
		if ratio := r.ratio(v); ratio > 0 {
			ratios = append(ratios, ratio)
		}
	}
	if slices.Sort(ratios); len(ratios) == 0 {
		return 0
	}
	return ratios[len(ratios)/2]
}

func geometricMean(rows []row, v via) float64 {
	sum, n := 0.0, 0
	for _, r := range rows {
		if ratio := r.ratio(v); ratio > 0 {
			sum, n = sum+math.Log(ratio), n+1
		}
	}
	if n == 0 {
		return 0
	}
	return math.Exp(sum / float64(n))
}

func cell(x float64, unit string) string {
	if x == 0 {
		return ""
	}
	return measure.Figure(x) + unit
}

func printLine(w io.Writer, cells ...string) { fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | ")) }

func printHead(w io.Writer, title string, names ...string) {
	fmt.Fprintf(w, "\n%s\n\n", title)
	printLine(w, names...)
	fmt.Fprintf(w, "|---|%s\n", strings.Repeat("--:|", len(names)-1))
}

func printRows(w io.Writer, rows []row) {
	worst := func(r row) float64 { return cmp.Or(r.ratio(viaKeyspace), r.ratio(viaProtocol), r.ratio(viaContainer)) }
	rows = slices.SortedStableFunc(slices.Values(rows), func(a, b row) int { return cmp.Compare(worst(a), worst(b)) })
	printHead(w, "Each row, in ns a call:", "Operation", "Data", "Size", "Container", "Keyspace", "Durable", "Redis's own", "Ratio", "Allocated", "Protocol", "Redis's", "Ratio")
	for _, r := range rows {
		nanos := func(v via) string { return cell(r.costs[v].nanos, "") }
		printLine(w, r.operation(), r.shape, fmt.Sprint(r.size), nanos(viaContainer), nanos(viaKeyspace), nanos(viaDurable), nanos(redisOwn),
			cell(r.ratio(viaKeyspace), "x"), cell(r.costs[viaKeyspace].allocated, " B"), nanos(viaProtocol), nanos(redisProtocol), cell(r.ratio(viaProtocol), "x"))
	}
}

// groups splits rows by a key, in order of first appearance.
func groups(rows []row, key func(row) string) (out [][]row) {
	places := map[string]int{}
	for _, r := range rows {
		place, ok := places[key(r)]
		if !ok {
			place, out = len(out), append(out, nil)
			places[key(r)] = place
		}
		out[place] = append(out[place], r)
	}
	return out
}

func printSummary(w io.Writer, rows []row, weights []weight) {
	printHead(w, "Geometric means of Redis's time over ours:", "Rows", "How many", "Container", "Keyspace", "Its median", "Durable", "Protocol")
	means := func(name string, rows []row) {
		mean := func(v via) string { return cell(geometricMean(rows, v), "x") }
		printLine(w, name, fmt.Sprint(len(rows)), mean(viaContainer), mean(viaKeyspace), cell(median(rows, viaKeyspace), "x"), mean(viaDurable), mean(viaProtocol))
	}
	means("all", rows)
	for _, key := range []func(row) string{
		func(r row) string { return [...]string{"constant or logarithmic", "linear", "linear"}[r.growth] },
		func(r row) string { return fmt.Sprint("size ", r.size) },
		func(r row) string { return r.shape + " data" },
		func(r row) string { return r.family },
	} {
		for _, group := range groups(rows, key) {
			means(key(group[0]), group)
		}
	}
	printSlower(w, rows, viaKeyspace, "keyspace")
	printSlower(w, rows, viaProtocol, "protocol")
	printGrowth(w, rows)
	printWeights(w, weights)
}

// printSlower lists each operation that loses at some size, in the mean over the kinds of data.
func printSlower(w io.Writer, rows []row, v via, name string) {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.ratio(v) == 0 })
	slower := 0
	for _, r := range rows {
		if r.ratio(v) < 1 {
			slower++
		}
	}
	printHead(w, fmt.Sprintf("The %s is slower than Redis in %d of %d rows. These operations lose in the mean of some size:", name, slower, len(rows)),
		"Operation", "10", "10,000", "1M", "100 KB values")
	for _, operation := range groups(rows, row.operation) {
		cells, loses := make([]string, len(sizes)+1), false
		for _, group := range groups(operation, func(r row) string { return fmt.Sprint(r.column()) }) {
			mean := geometricMean(group, v)
			cells[group[0].column()], loses = cell(mean, "x"), loses || mean < 1
		}
		if loses {
			printLine(w, append([]string{operation[0].operation()}, cells...)...)
		}
	}
}

// column is the place of the row's size, with one more for bulky values.
func (r row) column() int {
	if r.bulky {
		return len(sizes)
	}
	return slices.Index(sizes, r.size)
}

// printGrowth lists what costs more at the largest size than its complexity allows.
func printGrowth(w io.Writer, rows []row) {
	const cacheMisses = 10 // what leaving the caches may multiply a time by
	printHead(w, "What grows faster than its complexity allows, from 10,000 to 1M:", "Operation", "Data", "Time", "Redis's time", "Allocation")
	for _, group := range groups(rows, func(r row) string { return r.operation() + r.shape }) {
		if len(group) < len(sizes) {
			continue
		}
		from, to := group[len(sizes)-2], group[len(sizes)-1]
		allowed := 1.0
		if to.growth != flat {
			allowed = float64(to.size / from.size)
		}
		a, b := from.costs[viaKeyspace], to.costs[viaKeyspace]
		if b.nanos > cacheMisses*allowed*a.nanos || b.allocated > 2*allowed*(a.allocated+200) {
			printLine(w, to.operation(), to.shape, cell(b.nanos/a.nanos, "x"),
				cell(to.costs[redisOwn].nanos/from.costs[redisOwn].nanos, "x"), cell(b.allocated/max(a.allocated, 1), "x"))
		}
	}
}

func printWeights(w io.Writer, weights []weight) {
	printHead(w, "Bytes for each element, in the keyspace and in Redis:", "Family and data", "10", "10,000", "1M")
	for _, family := range families {
		for _, data := range []string{"url", "time"} { // the longest text, and integers
			cells := make([]string, len(sizes))
			for _, x := range weights {
				if x.family == family.label && x.shape == data && x.ours > 0 && (x.size > sizes[0] || !family.ofKeys) {
					cells[slices.Index(sizes, x.size)] = cell(x.ours, "") + " and " + cell(x.redis, "")
				}
			}
			if slices.Max(cells) != "" {
				printLine(w, append([]string{family.label + ", " + data}, cells...)...)
			}
		}
	}
}
