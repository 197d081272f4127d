package resptest

import (
	"net"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/kermes/kermes/internal/resp"
)

// Play runs a file that scripts several clients of one server, each named by a letter
// and connected on first use. Lines are comments (#), or one of:
//
//	a> GET k       a sends a command, quoted as for redis-cli; @b is b's CLIENT ID
//	a< "v"         a's next reply or push, as Reply.String has it, or EOF; … is any text
//	a? INFO        as a>, but repeated until the next line holds
//
// At the end, no client may have anything left to read.
func Play(t *testing.T, path string, dial func() net.Conn) {
	t.Helper()
	script, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	clients := map[byte]*Client{}
	var ids, repeated []string
	for i, line := range strings.Split(string(script), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		name, verb := line[0], line[1]
		text := strings.NewReplacer(ids...).Replace(line[3:])
		c := clients[name]
		if c == nil {
			c = New(t, dial())
			clients[name] = c
			if strings.Contains(string(script), " @"+string(name)) {
				ids = append(ids, " @"+string(name), " "+c.Do("CLIENT", "ID").Text)
			}
		}
		if verb != '<' {
			words := split(t, text)
			if repeated = nil; verb == '?' {
				repeated = words
			}
			c.Send(words...)
			continue
		}
		wanted := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(text), "…", ".*") + "$")
		got := c.next()
		for end := time.Now().Add(patience); repeated != nil && !wanted.MatchString(got) && time.Now().Before(end); {
			time.Sleep(time.Millisecond)
			got = c.Do(repeated...).String()
		}
		if repeated = nil; !wanted.MatchString(got) {
			t.Errorf("%s:%d:\nwant %s\n got %s", path, i+1, text, got)
		}
		if got == "EOF" {
			delete(clients, name)
		}
	}
	for name, c := range clients {
		if got := c.Do("RESET").String(); got != "+RESET" {
			t.Errorf("%s: %c was also sent %s", path, name, got)
		}
	}
}

func (c *Client) next() string {
	reply, err := c.TryReceive()
	if err != nil {
		return err.Error()
	}
	return reply.String()
}

func split(t *testing.T, line string) []string {
	t.Helper()
	var p resp.Parser
	p.Feed([]byte(line + "\n"))
	words, err := p.Next()
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return words
}
