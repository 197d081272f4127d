package lua_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/resptest"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/server"
)

// rig is a server that is closed when the test ends.
type rig struct {
	*server.Server
	t  *testing.T
	db *keyspace.DB
}

func serve(t *testing.T, db *keyspace.DB) rig {
	r := rig{server.New(db, nil), t, db}
	t.Cleanup(func() {
		assert.NoError(t, r.Close())
		assert.NoError(t, db.Close())
	})
	return r
}

type client struct {
	*resptest.Client
	t *testing.T
}

func (r rig) connect() client {
	conn, err := r.Dial(r.t.Context(), "", "")
	require.NoError(r.t, err)
	return client{resptest.New(r.t, conn), r.t}
}

func connect(t *testing.T) client { return serve(t, keyspace.New(nil)).connect() }

func (c client) eval(source string) string { return c.Do("EVAL", source, "0").String() }

func (c client) expect(reply string, words ...string) {
	c.t.Helper()
	require.Equal(c.t, reply, c.Do(words...).String(), "%.200q", words)
}

// The replies were recorded from Redis, by internal/conformance/scripttest.
func TestScriptsReplyAsInRedis(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.lua")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	c := connect(t)
	for _, path := range paths {
		for _, want := range resptest.ReadLuaCases(t, path) {
			if got := c.RunLua(want); got != want {
				t.Errorf("%s:%d: %s--- got %s\n--- and %s", path, want.Line, want, got.RESP2, got.RESP3)
			}
		}
	}
}
