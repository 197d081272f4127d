package command

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite docs/commands.md")

const commandsPage = "../../../docs/commands.md"

const commandsIntro = `# Commands

The [server](server.md) runs these commands as Redis 8.8 does, and answers any other with an error.
Beside each is the call in package ` + "`keyspace`" + ` that does the same, where there is one.

This page is made from the command table, by ` + "`go test ./keyspace/internal/command -run Docs -update`" + `.
`

// groupTitles is in the order of the page.
var groupTitles = [][2]string{
	{"generic", "Keys"}, {"string", "Strings"}, {"bitmap", "Bitmaps"}, {"list", "Lists"}, {"hash", "Hashes"}, {"set", "Sets"},
	{"sorted-set", "Sorted sets"}, {"hyperloglog", "HyperLogLogs"}, {"geo", "Geo indexes"}, {"stream", "Streams"},
	{"transactions", "Transactions"}, {"scripting", "Scripting"}, {"pubsub", "Pub/sub"}, {"connection", "Connections"}, {"server", "The server"},
}

func TestDocsListEveryCommand(t *testing.T) {
	left := slices.DeleteFunc(All(), func(c *Command) bool { return c.run == nil })
	page := commandsIntro
	for _, group := range groupTitles {
		rows := ""
		left = slices.DeleteFunc(left, func(c *Command) bool {
			if c.Group == group[0] {
				native := strings.TrimSuffix("`"+c.Native+"`", "``")
				rows += fmt.Sprintf("| %s | %s |\n", strings.ToUpper(strings.ReplaceAll(c.Name, "|", " ")), native)
			}
			return c.Group == group[0]
		})
		if rows != "" {
			page += "\n## " + group[1] + "\n\n| Command | In Go |\n|---|---|\n" + rows
		}
	}
	require.Empty(t, left, "their group has no title")
	if *update {
		require.NoError(t, os.WriteFile(commandsPage, []byte(page), 0o644))
	}
	require.Equal(t, page, readText(t, commandsPage), "run this test with -update")
}

func TestDocsNameEverySetting(t *testing.T) {
	page := readText(t, "../../../docs/server.md")
	var missing []string
	for _, p := range parameters {
		if !strings.Contains(page, "`"+p.name+"`") {
			missing = append(missing, p.name)
		}
	}
	require.Empty(t, missing)
}

func TestNativeCallsExist(t *testing.T) {
	declaration := regexp.MustCompile(`(?m)^func (?:\(\w+ \*?(\w+)(?:\[\w+\])?\) )?([A-Z]\w*)`)
	declared := map[string]bool{}
	for _, pattern := range []string{"../../*.go", "../../*/*.go"} {
		files, err := filepath.Glob(pattern)
		require.NoError(t, err)
		for _, file := range files {
			for _, match := range declaration.FindAllStringSubmatch(readText(t, file), -1) {
				owner := match[1]
				switch owner {
				case "":
					owner = filepath.Base(filepath.Dir(file))
				case "Scope": // DB embeds it
					owner = "DB"
				}
				declared[owner+"."+match[2]] = true
			}
		}
	}
	var missing []string
	for _, c := range All() {
		if c.Native != "" && !declared[c.Native] {
			missing = append(missing, c.Name+": "+c.Native)
		}
	}
	require.Empty(t, missing)
}

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}
