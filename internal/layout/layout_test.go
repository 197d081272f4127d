// Package layout tests the rules of docs/architecture.md.
package layout

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/kermes/kermes/"

var (
	containers = []string{"./list", "./hash", "./set", "./zset", "./bitmap", "./hll", "./geo", "./stream"}
	layers     = []string{"./persist", "./keyspace", "./keyspace/rdb", "./keyspace/server", "./keyspace/redistest", "./keyspace/replica"}
)

func goTool(t *testing.T, env []string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), &stderr
	out, err := cmd.Output()
	require.NoError(t, err, stderr.String())
	return string(out)
}

// links returns every package that a program on Linux gets by importing pkg. Those
// of this module start with "./".
func links(t *testing.T, pkg string) []string {
	t.Helper()
	out := goTool(t, []string{"GOOS=linux"}, "list", "-f", `{{join .Deps " "}}`, module+strings.TrimPrefix(pkg, "./"))
	return strings.Fields(strings.ReplaceAll(out, module, "./"))
}

func assertLinksNone(t *testing.T, pkg string, forbidden ...string) {
	t.Helper()
	for _, linked := range links(t, pkg) {
		assert.False(t, slices.Contains(forbidden, linked), "%s links %s", pkg, linked)
	}
}

func TestContainersStandAlone(t *testing.T) {
	for _, pkg := range containers {
		others := slices.DeleteFunc(slices.Concat(containers, layers), func(other string) bool {
			return pkg == "./geo" && other == "./zset"
		})
		assertLinksNone(t, pkg, append(others, "net", "os/exec", "github.com/stretchr/testify/assert")...)
	}
}

func TestLayersImportOnlyThoseAbove(t *testing.T) {
	for i, pkg := range layers {
		assertLinksNone(t, pkg, append(slices.Clone(layers[i+1:]), "github.com/stretchr/testify/assert")...)
	}
	assertLinksNone(t, "./persist", containers...)
}

func TestKeyspaceLinksNoLuaOrNetwork(t *testing.T) {
	assertLinksNone(t, "./keyspace", "net", "github.com/yuin/gopher-lua", "./keyspace/internal/command")
}

func TestImportersDoNotRecompileContainers(t *testing.T) {
	archive := goTool(t, nil, "list", "-export", "-f", "{{.Export}}", module+"examples/recentsearch")
	for symbol := range strings.Lines(goTool(t, nil, "tool", "nm", strings.TrimSpace(archive))) {
		for _, core := range []string{"ranktree.(*btree[", "tiered.(*Vector[", "streamlog.(*Log["} {
			if strings.Contains(symbol, " T ") {
				require.NotContains(t, symbol, core, "a field or method of the keyspace's types reaches a generic container")
			}
		}
	}
}
