package differential

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kermes/kermes/internal/redisproc"
	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/internal/resptest"
	"github.com/kermes/kermes/internal/transcript"
)

var record = flag.Bool("record", false, "write the recorded transcripts again")

const testdata = "../../../keyspace/server/testdata"

// What is recorded for each group.
const (
	triesPerForm = 300
	examples     = 3 // of each kind of reply that is no error
	caseLen      = 80
	longestStep  = 400 // bytes
)

// TestTranscriptsAreRedis holds every transcript, written or recorded, to the real server.
func TestTranscriptsAreRedis(t *testing.T) {
	reference := redisproc.StartForTest(t, redisproc.Redis(), "--locale-collate", "C")
	for _, pattern := range []string{"*.txt", "recorded/*.txt"} {
		transcript.Replay(t, filepath.Join(testdata, pattern), func(t *testing.T) func() net.Conn {
			resptest.Dial(t, reference.Addr).Must("FLUSHALL")
			return resptest.Dialer(t, reference.Addr)
		})
	}
}

func TestRecord(t *testing.T) {
	if !*record {
		t.Skip("needs -record")
	}
	p := newPair(t)
	p.tape = new(tape)
	for _, group := range chosenGroups() {
		text := "# Redis's replies, recorded by internal/conformance/differential. DO NOT EDIT.\n"
		for _, c := range p.recordGroup(formsByGroup[group]) {
			text += "\n" + c.String()
		}
		if t.Failed() {
			return
		}
		if err := os.WriteFile(filepath.Join(testdata, "recorded", group+".txt"), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// tape follows one check. A nil tape does nothing.
type tape struct {
	words []string
	reply resp.Reply // Redis's, to words
	sent  int
	steps []transcript.Step // those of the commands sent that have one right reply
}

func (t *tape) hear(words []string, reply resp.Reply) {
	if t == nil {
		return
	}
	if t.sent++; slices.Equal(words, t.words) {
		t.reply = reply
	}
}

func (t *tape) keep(words []string, reply string) {
	if t != nil && !negativeZero.MatchString(reply) {
		t.steps = append(t.steps, transcript.Step{Words: words, Reply: reply})
	}
}

// repeatable returns the steps that repeat the check, if any do.
func (t *tape) repeatable(changed bool) []transcript.Step {
	switch {
	case t.sent == len(t.steps) && t.reply.Kind != 0:
		return t.steps
	case t.reply.Kind == resp.KindError && !changed:
		return []transcript.Step{{Words: t.words, Reply: t.reply.String()}}
	}
	return nil
}

// recordGroup generates many commands, and keeps those that show something new.
func (p *pair) recordGroup(forms []form) (cases []transcript.Case) {
	rng, seen := rand.New(rand.NewPCG(*seed, 0)), map[string]int{}
	for tries := triesPerForm * len(forms); tries > 0 && !p.t.Failed(); {
		c := transcript.Case{Name: fmt.Sprint(len(cases) + 1), RESP3: len(cases)%2 == 1, Steps: []transcript.Step{
			{Words: []string{"SET", "s1", "7"}, Reply: "+OK"}, // so that some keys have the wrong type
			{Words: []string{"RPUSH", "l1", "a"}, Reply: ":1"},
		}}
		for p.rewind(c); tries > 0 && len(c.Steps) < caseLen; tries-- {
			f := oneOf(rng, forms)
			words, before := f.words(rng), p.changes()
			*p.tape = tape{words: words}
			f.check(p, words)
			changed := p.changes() != before
			steps := p.tape.repeatable(changed)
			news, wanted := gist(words, steps, c.RESP3)
			// The first writes of a case are kept anyway, for the rest to work on.
			keep := len(steps) > 0 && len(fmt.Sprint(steps)) < longestStep && (seen[news] < wanted || changed && len(c.Steps) < caseLen/4)
			if keep {
				seen[news], c.Steps = seen[news]+1, append(c.Steps, steps...)
			} else if changed || has(words[:1], "SELECT") {
				p.rewind(c)
			}
		}
		cases = append(cases, c)
	}
	return cases
}

// rewind brings both servers to the end of a case.
func (p *pair) rewind(c transcript.Case) {
	p.reset(map[bool]string{false: "2", true: "3"}[c.RESP3])
	var commands resp.Writer
	for _, step := range c.Steps {
		commands.Strings(step.Words...)
	}
	for _, client := range []*resptest.Client{p.redis, p.ours} {
		if _, err := client.Write(commands.Buf); err != nil {
			p.t.Fatal(err)
		}
		for range c.Steps {
			client.Receive()
		}
	}
}

var changeCount = regexp.MustCompile(`rdb_changes_since_last_save:\d+`)

// changes differs after each write to Redis.
func (p *pair) changes() string {
	return changeCount.FindString(p.redis.Do("INFO", "persistence").Text)
}

var (
	option     = regexp.MustCompile(`^[A-Z][A-Z_1]+$`)
	errorCode  = regexp.MustCompile(`^[A-Z]+ `)
	arguments  = regexp.MustCompile(`'.*'|(: |option ).*`)
	repetition = regexp.MustCompile(`"(\\.|[^"\\])*"|[1-9][\d.e+-]*`)
)

// gist is what a command shows, and how many examples of that are wanted: its error,
// or else its options and the kind of its reply.
func gist(words []string, steps []transcript.Step, resp3 bool) (shows string, wanted int) {
	if len(steps) == 0 {
		return "", 0
	}
	name, reply := strings.ToUpper(words[0]), steps[len(steps)-1].Reply
	if _, failure, failed := strings.Cut(reply, "-"); failed && errorCode.MatchString(failure) {
		return name + arguments.ReplaceAllString(strings.TrimSuffix(failure, "]"), ""), 1
	}
	options := slices.DeleteFunc(slices.Clone(words[1:]), func(word string) bool { return !option.MatchString(word) })
	slices.Sort(options)
	options = slices.Compact(options)
	// Integers are the same in both protocols.
	return fmt.Sprintf("%s %v %.4s %v", name, options[:min(len(options), 2)], repetition.ReplaceAllString(reply, "x"), resp3 && !strings.HasPrefix(reply, ":")), examples
}
