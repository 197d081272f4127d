package resptest

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// LuaCase is a script, and its replies as Reply.String has them.
type LuaCase struct {
	Line         int
	Source       string
	RESP2, RESP3 string
}

// ReadLuaCases reads a file of scripts. Each ends with a line of "--> " and its reply, and
// then one of "--3> " if that is different in RESP3.
func ReadLuaCases(tb testing.TB, path string) (cases []LuaCase) {
	tb.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	var source []string
	for i, line := range strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n") {
		if reply, ok := strings.CutPrefix(line, "-->"); ok {
			reply = strings.TrimPrefix(reply, " ")
			cases, source = append(cases, LuaCase{i + 1, strings.Join(source, "\n"), reply, reply}), nil
		} else if reply, ok := strings.CutPrefix(line, "--3> "); ok {
			cases[len(cases)-1].RESP3 = reply
		} else {
			source = append(source, line)
		}
	}
	return cases
}

// String returns the case as a file has it.
func (c LuaCase) String() string {
	text := c.Source + "\n--> " + c.RESP2 + "\n"
	if c.RESP3 != c.RESP2 {
		text += "--3> " + c.RESP3 + "\n"
	}
	return text
}

var scriptDigest = regexp.MustCompile(`script: [0-9a-f]{40},`)

// RunLua empties the server, runs a case's script with the keys k1 and k2 and the arguments
// 10 and x, and returns the case with the replies that it got. Digests are left out.
func (c *Client) RunLua(given LuaCase) LuaCase {
	c.tb.Helper()
	run := func(protocol string) string {
		c.Do("HELLO", protocol)
		c.Do("FLUSHALL")
		return scriptDigest.ReplaceAllString(c.Do("EVAL", given.Source, "2", "k1", "k2", "10", "x").String(), "script: …,")
	}
	return LuaCase{given.Line, given.Source, run("2"), run("3")}
}
