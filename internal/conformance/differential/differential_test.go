// Package differential sends the same random commands to Redis and to kermes, and
// compares the replies and what the commands leave behind.
//
//	go test ./differential -commands 1000000 -seed 2 [-groups 'list|set'] [-events]
//
// With -record, it writes Redis's replies as the transcripts that the server's own
// tests replay:
//
//	go test ./differential -run Record -record
package differential

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kermes/kermes/internal/redisproc"
	"github.com/kermes/kermes/internal/resptest"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/server"
)

var (
	commands = flag.Int("commands", 50_000, "how many commands to generate")
	seed     = flag.Uint64("seed", 1, "the seed of the generator")
	groups   = flag.String("groups", "", "only the groups that match this `regexp`")
	events   = flag.Bool("events", false, "compare keyspace notifications too")
	classes  = flag.String("classes", "Amnoc", "the kinds of notification that -events compares")
	history  = flag.Int("history", 3, "how many earlier commands on the same keys to show with a difference")
)

// episodeLen is how many commands run between two empty databases.
const episodeLen = 250

// form is a way to call a command, and how to judge the call.
type form struct {
	generate node
	check    check
}

// words generates a command, which now and then has a mistake.
func (f form) words(rng *rand.Rand) []string {
	for {
		words := f.generate(rng, nil)
		if rng.IntN(6) == 0 {
			words = spoil(rng, words)
		}
		if !slices.ContainsFunc(exclusions[strings.ToUpper(words[0])], func(leftOut exclusion) bool { return leftOut(words) }) {
			return words
		}
	}
}

var (
	formsByGroup   = map[string][]form{}
	fillersByGroup = map[string][]form{}
	exclusions     = map[string][]exclusion{}
)

// define adds templates to a group. A template that is listed twice comes up twice as often.
func define(group string, check check, templates ...string) {
	for _, template := range templates {
		formsByGroup[group] = append(formsByGroup[group], form{compile(template), check})
	}
}

// fill adds templates that take a group's keys past the sizes at which encodings change.
// Some episodes start with them.
func fill(group string, check check, templates ...string) {
	for _, template := range templates {
		fillersByGroup[group] = append(fillersByGroup[group], form{compile(template), check})
	}
}

type exclusion func(words []string) bool

// exclude keeps some calls of the named commands from being generated.
func exclude(names string, leftOut exclusion) {
	for _, name := range strings.Fields(names) {
		exclusions[name] = append(exclusions[name], leftOut)
	}
}

func chosenGroups() []string {
	pattern := regexp.MustCompile(*groups)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(formsByGroup)), func(group string) bool { return !pattern.MatchString(group) })
}

func TestSameAsRedis(t *testing.T) {
	p, chosen := newPair(t), chosenGroups()
	for sent, episode := 0, uint64(0); sent < *commands && len(p.reported) < maxReports; episode++ {
		p.episode(rand.New(rand.NewPCG(*seed, episode)), chosen)
		sent += len(p.past)
	}
}

func (p *pair) episode(rng *rand.Rand, groups []string) {
	p.reset(oneOf(rng, []string{"2", "3"}))
	// Most commands come from one group, so that its keys grow rich.
	focus := oneOf(rng, groups)
	next := func() form { return oneOf(rng, formsByGroup[oneOf(rng, []string{focus, focus, oneOf(rng, groups)})]) }
	fillers := fillersByGroup[focus]
	large := rng.IntN(6) == 0 && len(fillers) > 0
	for i := 0; len(p.past) < episodeLen && !p.diverged; i++ {
		switch f := next(); {
		case large && i%50 < 3:
			f = oneOf(rng, fillers)
			p.step(f.check, f.generate(rng, nil))
		case f.check.isExact() && rng.IntN(20) == 0:
			var queued [][]string
			for ; f.check.isExact() && len(queued) < 6; f = next() {
				queued = append(queued, f.words(rng))
			}
			last := len(queued) - 1
			p.past = append(p.past, queued[:last]...)
			p.step(func(p *pair, _ []string) { p.transaction(queued...) }, queued[last])
		default:
			p.step(f.check, f.words(rng))
		}
	}
	p.compareData()
}

// pair is the two servers.
type pair struct {
	t           *testing.T
	redis, ours *resptest.Client
	listeners   *pair          // subscribed to every event, with -events
	clock       *borrowedClock // ours

	tape *tape // with -record

	past     [][]string // this episode's commands
	diverged bool       // the data may differ now
	reported map[string]bool
}

const maxReports = 40

func newPair(t *testing.T) *pair {
	reference := redisproc.StartForTest(t, redisproc.Redis(), "--locale-collate", "C")
	clock := new(borrowedClock)
	db := keyspace.New(&keyspace.Options{Clock: clock})
	srv := server.New(db, nil)
	t.Cleanup(func() {
		_ = srv.Close()
		_ = db.Close()
	})
	connect := func() *pair {
		conn, err := srv.Dial(t.Context(), "", "")
		if err != nil {
			t.Fatal(err)
		}
		return &pair{t: t, clock: clock, redis: resptest.Dial(t, reference.Addr), ours: resptest.New(t, conn), reported: map[string]bool{}}
	}
	p := connect()
	if *events {
		p.listeners = connect()
		p.listeners.both("CONFIG", "SET", "notify-keyspace-events", "E"+*classes)
		p.listeners.both("PSUBSCRIBE", "__keyevent@*")
	}
	return p
}

func (p *pair) reset(protocol string) {
	p.both("HELLO", protocol)
	p.both("SELECT", "0")
	p.both("FLUSHALL")
	p.drainEvents()
	p.past, p.diverged = nil, false
}

func (p *pair) step(check check, words []string) {
	p.past = append(p.past, words)
	check(p, words)
	redis, ours := p.drainEvents()
	if !check.isExact() { // it may have looked keys up on one server alone
		isMiss := func(event string) bool { return strings.Contains(event, ":keymiss ") }
		redis, ours = slices.DeleteFunc(redis, isMiss), slices.DeleteFunc(ours, isMiss)
	}
	if !p.diverged && !slices.Equal(redis, ours) {
		p.differ(words, fmt.Sprint("events ", redis), fmt.Sprint("events ", ours))
	}
}

func (p *pair) drainEvents() (redis, ours []string) {
	if p.listeners == nil {
		return nil, nil
	}
	drain := func(c *resptest.Client) (events []string) {
		for message := c.Do("PING"); len(message.Items) == 4; message = c.Receive() {
			events = append(events, strings.TrimPrefix(message.Items[2].Text, "__keyevent@")+" "+message.Items[3].Text)
		}
		return events
	}
	return drain(p.listeners.redis), drain(p.listeners.ours)
}

var particulars = regexp.MustCompile(`"[^"]*"|'[^']*'|\d+`)

// differ reports a difference, unless one like it has been, and ends the episode.
func (p *pair) differ(words []string, redis, ours string) {
	p.diverged = true
	likeness := strings.ToUpper(words[0]) + fmt.Sprintf("%.30s%.30s", particulars.ReplaceAllString(redis, ""), particulars.ReplaceAllString(ours, ""))
	if p.reported[likeness] {
		return
	}
	p.reported[likeness] = true
	var earlier []string
	for _, past := range slices.Backward(p.past[:max(len(p.past)-1, 0)]) {
		if len(earlier) < *history && len(past) > 1 && slices.Contains(words[1:], past[1]) {
			earlier = append(earlier, fmt.Sprintf("\n  after %.200s", fmt.Sprintf("%.60q", past)))
		}
	}
	shared := 0
	for shared < min(len(redis), len(ours)) && redis[shared] == ours[shared] {
		shared++
	}
	from := max(shared-100, 0)
	p.t.Errorf("%.300s\n  redis %.300s\n  ours  %.300s%s", fmt.Sprintf("%.60q", words), redis[from:], ours[from:], strings.Join(earlier, ""))
}
