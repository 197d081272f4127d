package transcript

import (
	"cmp"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kermes/kermes/internal/resptest"
)

// Replay runs each case of the files that match pattern as a subtest. For each, start
// provides an empty server, and returns how to connect to it.
func Replay(t *testing.T, pattern string, start func(*testing.T) (dial func() net.Conn)) {
	paths, err := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("no transcript matches %s: %v", pattern, err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		cases, err := parse(string(text))
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		for _, c := range cases {
			t.Run(filepath.Base(path)+"/"+c.Name, func(t *testing.T) {
				p := player{t, c, start(t), map[rune]*resptest.Client{}, map[string]string{}}
				p.play(path)
			})
		}
	}
}

// player replays one case.
type player struct {
	t *testing.T
	Case
	dial    func() net.Conn
	clients map[rune]*resptest.Client
	ids     map[string]string // by their marks, such as @b
}

func (p *player) play(path string) {
	for _, step := range p.Steps {
		name := cmp.Or(step.client, 'a')
		client := p.client(name)
		step = p.withIDs(step)
		got := step.run(client)
		for end := time.Now().Add(resptest.Patience); step.repeat && !matches(step.Reply, got) && time.Now().Before(end); {
			time.Sleep(time.Millisecond)
			got = step.run(client)
		}
		if !matches(step.Reply, got) {
			p.t.Fatalf("%s:%d: %v\n got %s", path, step.line, step, got)
		}
		if got == "EOF" {
			delete(p.clients, name)
		}
	}
	for name, client := range p.clients {
		if got := client.Do("RESET").String(); got != "+RESET" {
			p.t.Errorf("%s: %c was also sent %s", path, name, got)
		}
	}
}

func (p *player) client(name rune) *resptest.Client {
	if client, ok := p.clients[name]; ok {
		return client
	}
	client := resptest.New(p.t, p.dial())
	p.clients[name] = client
	if p.RESP3 {
		client.Must("HELLO", "3")
	}
	// Asking shows in CLIENT LIST, so only those whose ID is needed are asked.
	mark := "@" + string(name)
	if slices.ContainsFunc(p.Steps, func(s Step) bool { return slices.Contains(s.Words, mark) }) {
		p.ids[mark] = client.Must("CLIENT", "ID").Text
	}
	return client
}

func (p *player) withIDs(step Step) Step {
	step.Words = slices.Clone(step.Words)
	for i, word := range step.Words {
		step.Words[i] = cmp.Or(p.ids[word], word)
	}
	return step
}

// run sends the step's command, and returns a reply if the step expects one.
func (s Step) run(client *resptest.Client) string {
	if len(s.Words) > 0 {
		client.Send(s.Words...)
	}
	if s.Reply == "" {
		return ""
	}
	reply, err := client.TryReceive()
	if err != nil {
		return err.Error()
	}
	return s.order().Spell(reply)
}

func matches(want, got string) bool {
	if !strings.Contains(want, "…") {
		return got == want
	}
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(want), "…", ".*") + "$").MatchString(got)
}
