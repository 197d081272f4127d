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
// [resp.Reply.String]. "sorted" or "sorted-pairs" says that their order is free,
// and … stands for any text.
//
// A case may have several clients, each named by a letter and connected on first
// use. A line that names none is a's. After its first line, @b is b's CLIENT ID.
//
//	b> GET k => "v"      b sends a command, and reads the reply
//	b> BLPOP queue 0     b sends one, and reads nothing yet
//	b< *["queue" "x"]    b's next reply or push, or EOF
//	a? INFO => "…:1…"    a repeats a command until that is the reply
//
// At the end of a case, no client may have anything left to read.
package transcript

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kermes/kermes/internal/resp"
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

// Step is a command, its reply as [Order.Spell] gives it, or both.
type Step struct {
	Words []string
	Reply string

	client rune // 0 for a
	repeat bool
	line   int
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
	client := string(cmp.Or(s.client, 'a'))
	var parts []string
	switch {
	case len(s.Words) == 0:
		return client + "< " + s.Reply
	case s.repeat:
		parts = []string{client + "?"}
	case s.client != 0 || s.Reply == "":
		parts = []string{client + ">"}
	}
	for _, word := range s.Words {
		if quoted := strconv.QuoteToASCII(word); quoted != `"`+word+`"` || word == "" || strings.ContainsAny(word, " =") {
			word = quoted
		}
		parts = append(parts, word)
	}
	if s.Reply != "" {
		parts = append(parts, arrow+s.Reply)
	}
	return strings.Join(parts, " ")
}

var clientMark = regexp.MustCompile(`^[a-z][<>?] `)

func parseStep(line string) (step Step, ok bool) {
	var verb byte
	if mark := clientMark.FindString(line); mark != "" {
		step.client, verb, line = rune(mark[0]), mark[1], line[len(mark):]
	}
	if verb == '<' {
		step.Reply = line
		return step, line != ""
	}
	for line != "" && !strings.HasPrefix(line, arrow) {
		word, rest, _ := strings.Cut(line, " ")
		if line[0] == '"' {
			quoted, err := strconv.QuotedPrefix(line)
			if rest, ok = strings.CutPrefix(line[len(quoted):], " "); err != nil || !ok && rest != "" {
				return Step{}, false
			}
			word, _ = strconv.Unquote(quoted)
		}
		step.Words, line = append(step.Words, word), rest
	}
	step.Reply, step.repeat = strings.TrimPrefix(line, arrow), verb == '?'
	return step, len(step.Words) > 0 && (step.Reply != "" || verb == '>')
}

// Case is a conversation that starts with an empty server.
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

func parse(text string) (cases []Case, err error) {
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
		step.line = i + 1
		last := &cases[len(cases)-1]
		last.Steps = append(last.Steps, step)
	}
	return cases, nil
}
