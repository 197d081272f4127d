package server_test

import (
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/stream"
)

func TestStreamsFollowTheClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, _ := twoClients(t, keyspace.New(nil))
		const first = "946684800000-0" // a bubble starts in the year 2000
		c.expect("xadd s idmp p k * f v", `"`+first+`"`)
		c.expect("xadd s * f v", `"946684800000-1"`)
		c.expect("xgroup create s g 0", "+OK")
		c.ask("xreadgroup group g ann count 1 streams s >")

		time.Sleep(5 * time.Second)
		c.expect("xpending s g - + 9", `*[*["`+first+`" "ann" :5000 :1]]`)
		c.expect("xpending s g idle 5001 - + 9", "*[]")
		c.expect("xclaim s g bob 5001 "+first, "*[]")
		c.expect("xclaim s g bob 5000 "+first+" idle 300 justid", `*["`+first+`"]`)

		time.Sleep(time.Second)
		c.expect("xpending s g - + 9", `*[*["`+first+`" "bob" :1300 :1]]`)
		c.expect("xautoclaim s g ann 1301 0", `*["0-0" *[] *[]]`)
		c.expect("xinfo consumers s g",
			`*[*["name" "ann" "pending" :0 "idle" :0 "inactive" :6000] *["name" "bob" "pending" :1 "idle" :1000 "inactive" :1000]]`)

		c.expect("xadd s idmp p k * f v", `"`+first+`"`)
		time.Sleep(94 * time.Second)
		c.expect("xadd s idmp p k * f v", `"946684900000-0"`)
	})
}

func TestStreamReadersWaitNoLongerThanNeeded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, _ := twoClients(t, keyspace.New(nil))
		c.ask("xadd s 1-0 f v")
		c.ask("xgroup create s g 0")
		c.ask("xreadgroup group g ann streams s >")
		for _, step := range []struct {
			command, reply string
			took           time.Duration
		}{
			{"xread block 1500 streams s $", "*nil", 1500 * time.Millisecond},
			{"xreadgroup group g bob block 500 claim 9000 streams s >", "*nil", 500 * time.Millisecond},
			{"xreadgroup group g bob block 0 claim 9000 streams s >", `*[*["s" *[*["1-0" *["f" "v"] :9000 :1]]]]`, 7 * time.Second},
		} {
			start := time.Now()
			c.expect(step.command, step.reply)
			assert.Equal(t, step.took, time.Since(start), step.command)
		}
	})
}

func TestStreamSettings(t *testing.T) {
	c, _ := twoClients(t, keyspace.New(nil))
	c.expect("config set stream-node-max-entries 2 stream-idmp-duration 7 stream-idmp-maxsize 3", "+OK")
	for i := range 205 {
		c.ask("xadd s " + strconv.Itoa(i+1) + " f v")
	}
	c.expect("xtrim s maxlen ~ 2", ":200") // a hundred nodes at a time
	c.expect("xtrim s maxlen ~ 2", ":2")   // and only whole ones

	c.ask("xgroup create made g $ mkstream")
	c.ask("config set stream-idmp-duration 8")
	c.ask("xadd s * f v")
	for _, key := range []string{"s", "made"} {
		assert.Contains(t, c.ask("xinfo stream "+key).String(), `"idmp-duration" :7 "idmp-maxsize" :3`)
	}
}

// An idle consumer must not keep snapshots coming, and Close must lose nothing.
func TestRereadingCountsAsNoChangeButIsSaved(t *testing.T) {
	dir, options := t.TempDir(), &keyspace.Options{Sync: keyspace.SnapshotsOnly}
	db, err := keyspace.Open(dir, options)
	require.NoError(t, err)
	c, _ := twoClients(t, db)
	for command := range strings.SplitSeq("xadd s 1-0 f v,xgroup create s g 0,xreadgroup group g ann streams s >,save", ",") {
		c.ask(command)
	}
	c.expect("xreadgroup group g ann streams s 0", `*[*["s" *[*["1-0" *["f" "v"]]]]]`)
	c.expect("xreadgroup group g ann streams s >", "*nil")
	assert.Equal(t, "0", c.info("rdb_changes_since_last_save"))
	require.NoError(t, db.Close())

	db, err = keyspace.Open(dir, options)
	require.NoError(t, err)
	defer db.Close()
	pending, err := db.Stream("s").Group("g").Pending(stream.PendingOptions{})
	require.NoError(t, err)
	require.Len(t, pending, 1)
	assert.EqualValues(t, 2, pending[0].Deliveries)
}
