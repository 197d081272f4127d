package replica_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/rdb"
	"github.com/kermes/kermes/keyspace/replica"
)

func TestEveryCutIsMadeGood(t *testing.T) {
	data := encode("INCR n", "SELECT 1", "MULTI", "INCR a", "SELECT 2", "INCR a", "EXEC", "INCR a")
	for cut := range len(data) {
		scripted(t, func(t *testing.T, p *primary) {
			db := newDB(t, nil)
			f, c := p.follow(db)
			c.raw(data[:cut])
			require.NoError(t, c.Close())
			synctest.Wait()
			require.Equal(t, replica.Connecting, f.Status().State)
			require.Equal(t, keysOf(t, db.Select(1)), keysOf(t, db.Select(2)), "half a transaction")

			c.offset = f.Status().Applied.Offset
			p.accept(c.psync(), "+CONTINUE second").raw(data[c.offset-startOffset:])
			synctest.Wait()
			require.Equal(t, "112", textOf(t, db, "n")+textOf(t, db.Select(1), "a")+textOf(t, db.Select(2), "a"))
			require.Equal(t, replica.Status{
				State: replica.Following, Applied: replica.Position{History: "second", Offset: int64(startOffset + len(data))},
				Heard: time.Now(), FullSyncs: 1, PartialSyncs: 1,
			}, f.Status())
		})
	}
}

func TestFullResyncSwapsAtOnce(t *testing.T) {
	scripted(t, func(t *testing.T, p *primary) {
		db := newDB(t, nil)
		f, c := p.follow(db, "old")
		c.send("SELECT 3")
		data, psync := marked(dump(t, time.Hour, "new", "newer")), c.psync()
		for cut := range len(data) {
			require.NoError(t, c.Close())
			c = p.accept(psync, "+FULLRESYNC second 5")
			c.raw(data[:cut])
			synctest.Wait()
			require.Equal(t, replica.Syncing, f.Status().State)
			require.Equal(t, "old", keysOf(t, db))
		}
		c.raw(data[len(data)-1:] + encode("DEL newer"))
		synctest.Wait()
		assert.Equal(t, "new", keysOf(t, db))
		assert.Equal(t, 2, f.Status().FullSyncs)
	})
}

func TestSilentLinkIsGivenUp(t *testing.T) {
	scripted(t, func(t *testing.T, p *primary) {
		f, c := p.follow(newDB(t, nil))
		time.Sleep(29 * time.Second)
		c.send("PING")
		time.Sleep(29 * time.Second)
		require.Equal(t, replica.Following, f.Status().State)
		time.Sleep(2 * time.Second)
		require.Equal(t, replica.Connecting, f.Status().State)
		require.ErrorIs(t, f.Status().Err, os.ErrDeadlineExceeded)
		p.accept(c.psync(), "+CONTINUE")
		synctest.Wait()
		assert.Equal(t, replica.Following, f.Status().State)
	})
}

func TestAcknowledgements(t *testing.T) {
	scripted(t, func(t *testing.T, p *primary) {
		_, c := p.follow(newDB(t, nil))
		require.Equal(t, "REPLCONF ACK 1000", <-c.commands)
		began := time.Now()
		c.send("SET k v", "REPLCONF GETACK *")
		require.Equal(t, fmt.Sprint("REPLCONF ACK ", c.offset), <-c.commands)
		require.Zero(t, time.Since(began))
		c.send("DEL k")
		require.Equal(t, fmt.Sprint("REPLCONF ACK ", c.offset), <-c.commands)
	})
}

func TestFailedStartLeavesTheDBAsItWas(t *testing.T) {
	good := dump(t, time.Hour, "theirs")
	const full = "+FULLRESYNC first 0\r\n"
	for reply, want := range map[string]error{
		"-NOPERM no\r\n":                 replica.ErrRefused,
		"HTTP/1.1 400\r\n":               replica.ErrProtocol,
		"+CONTINUE\r\n":                  replica.ErrProtocol,
		"+FULLRESYNC first -1\r\n":       replica.ErrProtocol,
		strings.Repeat("x", 1<<17):       replica.ErrProtocol,
		full + "-ERR no room\r\n":        replica.ErrRefused,
		full + "$x\r\n":                  replica.ErrProtocol,
		full + "$5\r\n" + good:           replica.ErrProtocol,
		full + "$EOF:a\r\n" + good + "b": replica.ErrProtocol,
		full + sized("REDIS0015"):        rdb.ErrNewerFormat,
		full + sized(good)[:30]:          os.ErrDeadlineExceeded,
		full + sized(strings.Replace(good, "theirs", "THEIRS", 1)): rdb.ErrCorrupt,
	} {
		scripted(t, func(t *testing.T, p *primary) {
			db := newDB(t, nil)
			require.NoError(t, db.Str("ours").Set("1"))
			result := p.begin(t.Context(), db, replica.Options{Replace: true})
			p.accept("PSYNC ? -1", "").raw(reply)
			_, err := result()
			require.ErrorIs(t, err, want, "%.60q", reply)
			require.Equal(t, "ours", keysOf(t, db))
			require.NoError(t, db.Str("ours").Set("2"))
		})
	}
}

func TestFollowWaitsForAPrimaryThatStarts(t *testing.T) {
	scripted(t, func(t *testing.T, p *primary) {
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
		defer cancel()
		db := newDB(t, nil)
		result := p.begin(ctx, db, replica.Options{})
		p.accept("PSYNC ? -1", "-LOADING wait")
		p.accept("PSYNC ? -1", "-NOMASTERLINK wait")
		_, err := result()
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		assert.ErrorContains(t, err, "NOMASTERLINK")
		assert.NoError(t, db.Str("k").Set("v"))
	})
}

func TestPasswordStaysOutOfErrors(t *testing.T) {
	scripted(t, func(t *testing.T, p *primary) {
		result := p.begin(t.Context(), newDB(t, nil), replica.Options{Username: "kim", Password: "sesame"})
		(<-p.conns).answer("AUTH kim sesame", "-ERR unknown command 'AUTH', with args beginning with: 'kim' 'sesame'")
		_, err := result()
		require.ErrorIs(t, err, replica.ErrRefused)
		assert.NotContains(t, err.Error(), "sesame")
	})
}

func TestMisuse(t *testing.T) {
	scripted(t, func(t *testing.T, p *primary) {
		attempt := func(ctx context.Context, db *keyspace.DB, options replica.Options) error {
			_, err := p.begin(ctx, db, options)()
			return err
		}
		ctx, db, full := t.Context(), newDB(t, nil), newDB(t, nil)
		require.NoError(t, full.Select(4).Str("k").Set("v"))
		var none context.Context
		assert.ErrorIs(t, attempt(none, db, replica.Options{}), keyspace.ErrInvalid)
		assert.ErrorIs(t, attempt(ctx, nil, replica.Options{}), keyspace.ErrInvalid)
		assert.ErrorIs(t, attempt(ctx, db, replica.Options{Timeout: -1}), keyspace.ErrInvalid)
		assert.ErrorIs(t, attempt(ctx, full, replica.Options{}), replica.ErrNotEmpty)

		f, _ := p.follow(db)
		assert.ErrorIs(t, attempt(ctx, db, replica.Options{}), keyspace.ErrReadOnly)
		assert.ErrorIs(t, f.CatchUp(none), keyspace.ErrInvalid)
		require.NoError(t, db.Close())
		<-f.Done()
		assert.ErrorIs(t, f.Stop(), keyspace.ErrClosed)
	})
}

// background starts a wait, and returns where its outcome will be.
func background(wait func() error) chan error {
	outcome := make(chan error, 1)
	go func() { outcome <- wait() }()
	return outcome
}

func TestWaits(t *testing.T) {
	scripted(t, func(t *testing.T, p *primary) {
		ctx, db := t.Context(), newDB(t, nil)
		f, c := p.follow(db)
		ahead := replica.Position{History: "first", Offset: c.offset + int64(len(encode("SET k v")))}
		known := background(func() error { return f.WaitFor(ctx, ahead) })
		asked := background(func() error { return f.CatchUp(ctx) })
		second := <-p.conns
		second.answerInfo("first", ahead.Offset)
		go second.answerInfo("first", ahead.Offset)
		synctest.Wait()
		lag, err := f.Lag(ctx)
		require.NoError(t, err)
		require.Equal(t, ahead.Offset-c.offset, lag)
		require.Zero(t, len(known)+len(asked))
		c.send("SET k v")
		require.NoError(t, <-known)
		require.NoError(t, <-asked)

		// The primary restarts, and takes yet another name as the follower comes back.
		require.NoError(t, second.Close())
		asked = background(func() error { return f.WaitFor(ctx, replica.Position{History: "second", Offset: 1}) })
		second = <-p.conns
		second.answerInfo("second", 0)
		require.NoError(t, c.Close())
		p.accept(c.psync(), "+FULLRESYNC third 0").raw(sized(dump(t, time.Hour, "restarted")))
		(<-p.conns).answerInfo("third", 0)
		require.NoError(t, <-asked)
		require.Equal(t, "restarted", keysOf(t, db))

		known = background(func() error { return f.WaitFor(ctx, replica.Position{History: "third", Offset: 99}) })
		require.NoError(t, f.Stop())
		assert.ErrorIs(t, <-known, replica.ErrStopped)
		assert.ErrorIs(t, f.CatchUp(ctx), replica.ErrStopped)
	})
}

func TestCatchUpAsksTheNewPrimary(t *testing.T) {
	for _, reconnected := range []bool{false, true} {
		scripted(t, func(t *testing.T, p *primary) {
			db := newDB(t, nil)
			f, c := p.follow(db)
			catchUp := func() error { return f.CatchUp(t.Context()) }
			asked := background(catchUp)
			old := <-p.conns
			old.answerInfo("first", startOffset)
			require.NoError(t, <-asked)

			// The old primary lives on, and would answer with a position that the DB has.
			require.NoError(t, c.Close())
			next := <-p.conns
			resume := func() {
				next.greet(c.psync(), "+CONTINUE second")
				synctest.Wait()
			}
			if reconnected {
				resume()
			}
			asked = background(catchUp)
			require.Empty(t, <-old.commands)
			(<-p.conns).answerInfo("second", startOffset+int64(len(encode("SET k v"))))
			if !reconnected {
				resume()
			}
			synctest.Wait()
			require.Empty(t, asked)
			next.send("SET k v")
			require.NoError(t, <-asked)
		})
	}
}

func TestContextEndedByAnotherFollower(t *testing.T) {
	scripted(t, func(t *testing.T, p *primary) {
		ctx, cancel := context.WithCancelCause(t.Context())
		result := p.begin(ctx, newDB(t, nil), replica.Options{})
		synctest.Wait()
		cancel(replica.ErrStopped)
		_, err := result()
		require.ErrorIs(t, err, replica.ErrStopped)
	})
}
