// Package transcript reads, writes and replays conversations with a Redis server.
//
//	# A comment.
//	== a case starts on an empty server
//	RPUSH queue a "b c" => :2
//	LRANGE queue 0 -1 => *["a" "b c"]
//
//	== this one speaks the newer protocol (RESP3)
//	SADD tags y x => :2
//	SMEMBERS tags => sorted ~["x" "y"]
//
// Words are quoted as in Go where they need it, and replies are spelled by
// [resp.Reply.String]. "sorted" or "sorted-pairs" says that their order is free.
package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/internal/resptest"
)

const (
	caseMark  = "== "
	resp3Mark = " (RESP3)"
	arrow     = "=> "
)

// Order says what counts in the order of a reply's items.
type Order string

// The orders, as a transcript spells them.
const (
	AsSent      Order = ""
	Sorted      Order = "sorted "
	SortedPairs Order = "sorted-pairs "
)

// Spell returns a reply as a transcript has it.
func (o Order) Spell(reply resp.Reply) string {
	switch o {
	case Sorted:
		reply = Sort(reply, 1)
	case SortedPairs:
		reply = Sort(reply, 2)
	}
	return string(o) + reply.String()
}

// Sort returns the reply with its items sorted in runs of width.
func Sort(reply resp.Reply, width int) resp.Reply {
	runs := slices.SortedFunc(slices.Chunk(reply.Items, width), func(a, b []resp.Reply) int {
		return strings.Compare(a[0].Text, b[0].Text)
	})
	reply.Items = slices.Concat(runs...)
	return reply
}

// Step is a command, and its reply as [Order.Spell] gives it.
type Step struct {
	Words []string
	Reply string
}

func (s Step) order() Order {
	for _, o := range []Order{Sorted, SortedPairs} {
		if strings.HasPrefix(s.Reply, string(o)) {
			return o
		}
	}
	return AsSent
}

func (s Step) String() string {
	var line strings.Builder
	for _, word := range s.Words {
		if quoted := strconv.QuoteToASCII(word); quoted != `"`+word+`"` || word == "" || strings.ContainsAny(word, " =") {
			word = quoted
		}
		line.WriteString(word + " ")
	}
	return line.String() + arrow + s.Reply
}

func parseStep(line string) (step Step, ok bool) {
	for !strings.HasPrefix(line, arrow) {
		word, rest, more := strings.Cut(line, " ")
		if strings.HasPrefix(line, `"`) {
			quoted, _ := strconv.QuotedPrefix(line)
			word, _ = strconv.Unquote(quoted)
			rest, more = strings.CutPrefix(line[len(quoted):], " ")
		}
		if !more {
			return Step{}, false
		}
		step.Words, line = append(step.Words, word), rest
	}
	step.Reply = line[len(arrow):]
	return step, len(step.Words) > 0
}

// Case is a conversation on one connection, which starts with an empty server.
type Case struct {
	Name  string
	RESP3 bool
	Steps []Step
}

func (c Case) String() string {
	lines := []string{caseMark + c.Name}
	if c.RESP3 {
		lines[0] += resp3Mark
	}
	for _, step := range c.Steps {
		lines = append(lines, step.String())
	}
	return strings.Join(lines, "\n") + "\n"
}

// Parse reads the text of a transcript.
func Parse(text string) (cases []Case, err error) {
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSuffix(line, "\r"); line == "" || line[0] == '#' {
			continue
		}
		if name, ok := strings.CutPrefix(line, caseMark); ok {
			name, resp3 := strings.CutSuffix(name, resp3Mark)
			cases = append(cases, Case{Name: name, RESP3: resp3})
			continue
		}
		step, ok := parseStep(line)
		if !ok || len(cases) == 0 {
			return nil, fmt.Errorf("line %d is not a step of a case: %s", i+1, line)
		}
		last := &cases[len(cases)-1]
		last.Steps = append(last.Steps, step)
	}
	return cases, nil
}

// Replay runs each case of the files that match pattern as a subtest, on a connection
// that connect makes to an empty server.
func Replay(t *testing.T, pattern string, connect func(*testing.T) *resptest.Client) {
	paths, err := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("no transcript matches %s: %v", pattern, err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		cases, err := Parse(string(text))
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		for _, c := range cases {
			t.Run(filepath.Base(path)+"/"+c.Name, func(t *testing.T) { c.replay(t, connect(t)) })
		}
	}
}

func (c Case) replay(t *testing.T, client *resptest.Client) {
	if c.RESP3 {
		client.Do("HELLO", "3")
	}
	for i, step := range c.Steps {
		if got := step.order().Spell(client.Do(step.Words...)); got != step.Reply {
			t.Fatalf("step %d\nwant %v\n got %v", i+1, step, Step{step.Words, got})
		}
	}
}
