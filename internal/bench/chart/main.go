// Command chart draws the README's chart from the benchmarks' Markdown tables.
//
//	go run -C internal/bench ./chart < docs/performance.md > docs/performance.svg
package main

import (
	"bufio"
	"fmt"
	"html"
	"io"
	"os"
	"strconv"
	"strings"
)

// headlines are the rows to draw, each as suite/operation/size.
var headlines = []struct{ row, label string }{
	{"zset/add/1000000", "Sorted set of 1M: add"},
	{"zset/update/1000000", "Sorted set of 1M: update"},
	{"zset/rank/1000000", "Sorted set of 1M: rank"},
	{"zset/score/1000000", "Sorted set of 1M: score"},
	{"keyspace/GET, otter/1000000", "1M keys: GET"},
	{"keyspace/SET, otter/1000000", "1M keys: SET"},
	{"durable/set, keys/200000", "Durable SET"},
	{"durable/restart from a snapshot, strings/1000000", "Restart with 1M keys"},
	{"fake/GET round trip, Dial/1", "Fake in memory: GET"},
}

type result struct {
	ratio float64
	peer  string
}

func main() {
	results, err := read(os.Stdin)
	if err == nil {
		err = draw(os.Stdout, results)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "chart:", err)
		os.Exit(1)
	}
}

func read(in io.Reader) (map[string]result, error) {
	const operation, size, peer, ratio = 0, 1, 3, 4
	results, suite := map[string]result{}, ""
	lines := bufio.NewScanner(in)
	for lines.Scan() {
		if name, ok := strings.CutPrefix(lines.Text(), "### "); ok {
			suite = name
		}
		cells := strings.Split(strings.TrimPrefix(lines.Text(), "| "), " | ")
		if len(cells) <= ratio {
			continue
		}
		if x, err := strconv.ParseFloat(strings.TrimSuffix(cells[ratio], "x"), 64); err == nil {
			_, name, _ := strings.Cut(cells[peer], ", ")
			results[suite+"/"+cells[operation]+"/"+cells[size]] = result{x, name}
		}
	}
	return results, lines.Err()
}

func draw(out io.Writer, results map[string]result) error {
	const width, left, longest, rowHeight, top = 820, 220, 380.0, 28, 12
	most := 1.0
	for _, h := range headlines {
		r, ok := results[h.row]
		if !ok {
			return fmt.Errorf("the input has no row %q", h.row)
		}
		most = max(most, r.ratio)
	}
	bottom, level := top+rowHeight*len(headlines), left+longest/most

	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">`+"\n", width, bottom+rowHeight)
	svg.WriteString(`<rect width="100%" height="100%" fill="white"/>` + "\n")
	for i, h := range headlines {
		r, y, colour := results[h.row], top+i*rowHeight, "#b3263e"
		if r.ratio < 1 {
			colour = "#999"
		}
		length := longest * r.ratio / most
		fmt.Fprintf(&svg, `<text x="%d" y="%d" text-anchor="end">%s</text>`, left-8, y+14, html.EscapeString(h.label))
		fmt.Fprintf(&svg, `<rect x="%d" y="%d" width="%.0f" height="20" fill="%s"/>`, left, y, length, colour)
		fmt.Fprintf(&svg, `<text x="%.0f" y="%d">%.1fx %s</text>`+"\n", max(left+length, level)+6, y+14, r.ratio, html.EscapeString(r.peer))
	}
	fmt.Fprintf(&svg, `<path d="M%.0f %d V%d" stroke="black" stroke-dasharray="3"/>`, level, top-6, bottom)
	fmt.Fprintf(&svg, `<text x="%.0f" y="%d" text-anchor="middle">level</text>`+"\n</svg>\n", level, bottom+16)
	_, err := io.WriteString(out, svg.String())
	return err
}
