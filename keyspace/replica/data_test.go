package replica_test

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/resptest"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/rdb"
	"github.com/kermes/kermes/keyspace/replica"
	"github.com/kermes/kermes/keyspace/server"
)

func TestReadOnlyUntilStopped(t *testing.T) {
	scripted(t, func(t *testing.T, p *primary) {
		ctx, db := t.Context(), newDB(t, nil)
		blocked := background(func() error { _, _, err := db.List("jobs").PopFrontWait(ctx); return err })
		synctest.Wait()
		f, c := p.follow(db, "k")
		require.ErrorIs(t, <-blocked, keyspace.ErrReadOnly)

		_, deleteErr := db.Delete("k")
		_, importErr := rdb.Import(ctx, db, strings.NewReader(dump(t, time.Hour)), &rdb.ImportOptions{Replace: true})
		inside := db.Update(func(tx *keyspace.Tx) error { return tx.Str("k").Set("mine") })
		for _, err := range []error{db.Str("k").Set("mine"), deleteErr, db.FlushAll(), importErr, inside} {
			assert.ErrorIs(t, err, keyspace.ErrReadOnly)
		}
		require.Equal(t, "k", textOf(t, db, "k"))

		require.NoError(t, f.Stop())
		require.NoError(t, db.Str("k").Set("mine"))
		c.send("SET k theirs")
		assert.Equal(t, "mine", textOf(t, db, "k"))
		assert.Equal(t, replica.Stopped, f.Status().State)
		assert.NoError(t, f.Stop())
	})
}

func TestExpiredDataIsHiddenAndKept(t *testing.T) {
	scripted(t, func(t *testing.T, p *primary) {
		db := newDB(t, nil)
		events, err := db.SubscribeEvents("*", "expired", "hexpired")
		require.NoError(t, err)
		defer events.Close()
		f, c := p.follow(db)
		past, soon := in(-time.Second), in(time.Second)
		c.send("SET soon 1 PXAT "+soon, "SET late 1 PXAT "+past, "RPUSH list a", "PEXPIREAT list "+past, "SET doomed 1 PXAT "+soon,
			"HSET hash a 1 b 1", "HPEXPIREAT hash "+past+" FIELDS 1 a", "HSETEX whole PXAT "+soon+" FIELDS 1 a 1")
		time.Sleep(2 * time.Second)

		for range 3 {
			require.Equal(t, "hash", keysOf(t, db))
			require.Empty(t, textOf(t, db, "soon"))
			fields, err := db.Hash("hash").Len()
			require.NoError(t, err)
			require.Equal(t, 1, fields)
			name, _, err := db.RandomKey()
			require.NoError(t, err)
			require.Equal(t, "hash", name)
			require.NoError(t, db.View(func(tx *keyspace.Tx) error { _, err := tx.Exists("late", "list", "whole"); return err }))
			require.Equal(t, 6, db.Stats().Keys)
			require.Zero(t, db.Stats().Expired)
		}

		// By the primary's clock none of them had expired.
		c.send("INCR soon", "PERSIST soon", "PERSIST late", "PERSIST list", "HINCRBY hash a 1", "HPERSIST hash FIELDS 1 a", "HPERSIST whole FIELDS 1 a")
		require.Equal(t, "hash late list soon whole", keysOf(t, db))
		field, _, err := db.Hash("hash").Get("a")
		require.NoError(t, err)
		require.Equal(t, "22", field+textOf(t, db, "soon"))

		require.NoError(t, f.Stop())
		first, err := events.Receive(t.Context())
		require.NoError(t, err)
		assert.Equal(t, keyspace.Event{Name: "expired", Key: "doomed"}, first)
		assert.EqualValues(t, 1, db.Stats().Expired)
	})
}

func TestDumpKeepsWhatHasExpired(t *testing.T) {
	scripted(t, func(t *testing.T, p *primary) {
		db, data := newDB(t, nil), dump(t, time.Second, "k")
		time.Sleep(time.Minute)
		result := p.begin(t.Context(), db, replica.Options{})
		c := p.accept("PSYNC ? -1", "+FULLRESYNC first 0")
		c.raw(marked(data))
		_, err := result()
		require.NoError(t, err)
		require.Empty(t, keysOf(t, db))
		c.send("PERSIST k")
		assert.Equal(t, "k", keysOf(t, db))
	})
}

func TestMemoryLimitWaitsForStop(t *testing.T) {
	for _, policy := range []keyspace.Eviction{keyspace.NoEviction, keyspace.EvictLRU} {
		scripted(t, func(t *testing.T, p *primary) {
			db := newDB(t, &keyspace.Options{MemoryLimit: 100, Eviction: policy})
			f, c := p.follow(db, "a", "b", "c")
			c.send("SET d 1", "MULTI", "SET e 1", "SET f 1", "EXEC")
			require.Equal(t, "a b c d e f", keysOf(t, db))
			require.NoError(t, f.Stop())
			assert.Equal(t, policy == keyspace.EvictLRU, db.Stats().Memory <= 100)
		})
	}
}

func TestWhatCannotBeAppliedStopsIt(t *testing.T) {
	for command, named := range map[string]string{
		"JSON.SET doc $ secret":    "JSON.SET",
		"LPUSH text secret":        `"LPUSH" on the key "text"`,
		"SET k":                    "SET",
		"SELECT 99":                "SELECT",
		"BLPOP jobs 0":             "BLPOP",
		"SPOP set":                 "SPOP",
		"EVAL return 0":            "EVAL",
		"XADD s * f secret":        "XADD",
		"XTRIM s MINID = 1-1":      "XTRIM",
		"CONFIG SET maxmemory 100": "CONFIG",
	} {
		for _, commands := range [][]string{{command}, {"MULTI", "SET half 1", command, "EXEC"}} {
			scripted(t, func(t *testing.T, p *primary) {
				db := newDB(t, nil)
				f, c := p.follow(db, "text")
				c.send(append(commands, "SET later 1")...)
				<-f.Done()
				status := f.Status()
				require.ErrorIs(t, status.Err, replica.ErrCannotApply)
				assert.ErrorContains(t, status.Err, named)
				assert.NotContains(t, status.Err.Error(), "secret")
				assert.Equal(t, strings.HasPrefix(command, "LPUSH"), errors.Is(status.Err, keyspace.ErrWrongType))
				assert.EqualValues(t, startOffset, status.Applied.Offset)
				assert.Equal(t, "text", keysOf(t, db))
				assert.ErrorIs(t, f.CatchUp(t.Context()), replica.ErrCannotApply)

				assert.ErrorIs(t, db.Str("k").Set("v"), keyspace.ErrReadOnly)
				assert.Equal(t, status.Err, f.Stop())
				assert.NoError(t, db.Str("k").Set("v"))
			})
		}
	}
}

func TestStreamCommandsAsPrimariesSpellThem(t *testing.T) {
	scripted(t, func(t *testing.T, p *primary) {
		db := newDB(t, nil)
		f, c := p.follow(db)
		c.send("XADD s 1-1 f v", "XADD s 2-1 f v", "XADD s MAXLEN = 1 LIMIT 1 3-1 f v", "XADD s IDMP p k 4-1 f v", "XADD s IDMP p k MAXLEN ~ 1 * f v")
		time.Sleep(5 * time.Second) // the key is forgotten here
		c.send("XADD s IDMP p k * f v")
		require.NoError(t, f.Status().Err)
		n, err := db.Stream("s").Len()
		require.NoError(t, err)
		assert.Equal(t, 2, n)
	})
}

func TestServerOverAFollower(t *testing.T) {
	scripted(t, func(t *testing.T, p *primary) {
		db := newDB(t, nil)
		messages, err := db.Subscribe("news")
		require.NoError(t, err)
		defer messages.Close()
		f, c := p.follow(db, "k")
		srv := server.New(db, nil)
		defer srv.Close()
		conn, err := srv.Dial(t.Context(), "tcp", addr)
		require.NoError(t, err)
		client := resptest.New(t, conn)

		assert.Equal(t, `*["slave" "127.0.0.1" :6379 "connected" :1000]`, client.Do("ROLE").String())
		assert.Contains(t, client.Do("INFO", "replication").Text, "master_link_status:up")
		assert.Contains(t, client.Do("SET", "k", "v").Text, "READONLY")
		assert.Contains(t, client.Do("EVAL", "return redis.call('DEL', 'k')", "0").Text, "READONLY")
		assert.Equal(t, "k", client.Do("EVAL", "return redis.call('GET', 'k')", "0").Text)

		// A transaction that hides a key still sends its message.
		c.send("PUBLISH news theirs", "PEXPIREAT k 1")
		client.Do("MULTI")
		client.Do("GET", "k")
		client.Do("PUBLISH", "news", "ours")
		assert.Equal(t, "*[$nil :1]", client.Do("EXEC").String())
		for _, want := range []string{"theirs", "ours"} {
			message, err := messages.Receive(t.Context())
			require.NoError(t, err)
			assert.Equal(t, want, message.Payload)
		}

		client.Send("XREAD", "BLOCK", "0", "STREAMS", "s", "0")
		synctest.Wait()
		c.send("XADD s 1-1 f v")
		assert.Contains(t, client.Receive().String(), "1-1")

		require.NoError(t, f.Stop())
		assert.Equal(t, "master", client.Do("ROLE").Items[0].Text)
		assert.Equal(t, "OK", client.Do("SET", "k", "v").Text)
	})
}
