package replicatest

import (
	"flag"
	"math/rand/v2"
	"net"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/redisproc"
	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/rdb"
	"github.com/kermes/kermes/keyspace/replica"
)

var (
	seed   = flag.Uint64("seed", 1, "of the random writes")
	rounds = flag.Int("rounds", 18, "of writes and a comparison, for each primary")
)

// read keeps reading, and so hiding what has expired, until the test ends.
func read(t *testing.T, db *keyspace.DB) {
	var reader sync.WaitGroup
	t.Cleanup(reader.Wait)
	reader.Go(func() {
		for ; t.Context().Err() == nil; time.Sleep(time.Millisecond) {
			names, err := db.Keys("*")
			assert.NoError(t, err)
			_, err = db.Exists(names...)
			assert.NoError(t, err)
		}
	})
}

func TestRandomWritesCutsAndRestarts(t *testing.T) {
	eachProgram(t, func(t *testing.T, program string) {
		for i, diskless := range []string{"no", "yes"} {
			t.Run("diskless="+diskless, func(t *testing.T) {
				args := []string{"--dir", t.TempDir(), "--repl-diskless-sync", diskless, "--requirepass", "sesame"}
				startPrimary := func() primary {
					p := start(t, program, args...)
					p.Must("AUTH", "sesame")
					return p
				}
				p, writes := startPrimary(), newLoad(*seed+uint64(i), "")
				writes.run(p.node, 1000)
				link := &cable{rng: rand.New(rand.NewPCG(*seed, 1)), addr: p.Addr}
				f := follow(t, keyspace.New(nil), p.Addr, &replica.Options{Password: "sesame", Dial: link.dial})
				read(t, f.db)

				fullSyncs := 1
				for round := range *rounds {
					link.set(p.Addr, true)
					switch round % 9 {
					case 3: // an orderly restart, after which the stream goes on
						link.set(p.Addr, false)
						writes.run(p.node, 1)
						require.NoError(t, f.CatchUp(patiently(t)))
						p.Send("SHUTDOWN", "SAVE")
						_, err := p.TryReceive()
						require.Error(t, err)
						p = startPrimary()
					case 7: // a crash, back to that dump
						p.Stop()
						p = startPrimary()
						fullSyncs++
					}
					link.set(p.Addr, true)
					writes.run(p.node, 600)
					link.set(p.Addr, false)
					requireEqual(t, p.node, f)
				}
				status := f.Status()
				t.Logf("%d full and %d partial syncs", status.FullSyncs, status.PartialSyncs)
				assert.GreaterOrEqual(t, status.FullSyncs, fullSyncs)
				assert.Greater(t, status.PartialSyncs, *rounds/2)
				assert.NoError(t, f.Stop())
			})
		}
	})
}

func TestDurableFollower(t *testing.T) {
	p, writes, dir := start(t, redisproc.Redis()), newLoad(*seed+2, ""), t.TempDir()
	writes.run(p.node, 1000)
	db, err := keyspace.Open(dir, nil)
	require.NoError(t, err)
	f := follow(t, db, p.Addr, nil)
	writes.run(p.node, 2000)
	require.NoError(t, db.Snapshot(t.Context()))
	writes.run(p.node, 2000)
	requireEqual(t, p.node, f)
	require.NoError(t, f.Stop())
	want := f.describe()
	require.NoError(t, db.Close())

	db, err = keyspace.Open(dir, nil)
	require.NoError(t, err)
	assert.Equal(t, want, serve(t, db).describe())
}

func TestFollowingAReplica(t *testing.T) {
	eachProgram(t, func(t *testing.T, program string) {
		p := start(t, program)
		host, port, _ := net.SplitHostPort(p.Addr)
		middle := start(t, program, "--replicaof", host, port)
		require.Eventually(t, func() bool { return middle.Must("ROLE").Items[3].Text == "connected" }, patience, time.Millisecond)
		p.Must("SELECT", "1")
		p.Must("SET", "before", "1")
		p.Must("WAIT", "1", "0")
		f := follow(t, keyspace.New(nil), middle.Addr, nil)
		p.Must("SET", "after", "2") // with no SELECT before it
		position, err := replica.ParsePosition(p.Must("INFO", "replication").Text)
		require.NoError(t, err)
		require.NoError(t, f.WaitFor(patiently(t), position))
		requireEqual(t, p.node, f)

		middle.Must("REPLICAOF", "NO", "ONE")
		middle.Must("SET", "promoted", "3")
		requireEqual(t, middle.node, f)
		assert.Equal(t, 1, f.Status().FullSyncs)
	})
}

func TestPasswords(t *testing.T) {
	eachProgram(t, func(t *testing.T, program string) {
		p := start(t, program)
		p.Must("ACL", "SETUSER", "copy", "on", ">secret", "+psync", "+replconf", "+info")
		p.Must("CONFIG", "SET", "requirepass", "sesame")
		db := keyspace.New(nil)
		for reply, options := range map[string]*replica.Options{"NOAUTH": nil, "WRONGPASS": {Password: "wrong"}} {
			_, err := replica.Follow(patiently(t), db, p.Addr, options)
			require.ErrorIs(t, err, replica.ErrRefused)
			require.ErrorContains(t, err, reply)
		}
		f := follow(t, db, p.Addr, &replica.Options{Username: "copy", Password: "secret"})
		p.Must("SET", "k", "v")
		assert.EqualValues(t, 1, p.Must("WAIT", "1", "20000").Int())
		requireEqual(t, p.node, f)
		_, err := f.Lag(patiently(t))
		assert.NoError(t, err)
	})
}

func TestProducersKeysCarryOver(t *testing.T) {
	p := start(t, redisproc.Redis())
	f := follow(t, keyspace.New(nil), p.Addr, nil)
	keyed, automatic := strings.Fields("XADD s IDMP p k * f v"), strings.Fields("XADD s IDMPAUTO q * f w")
	ids := []resp.Reply{p.Must(keyed...), p.Must(automatic...), p.Must(keyed...), p.Must(automatic...)}
	requireEqual(t, p.node, f)
	require.NoError(t, f.Stop())
	assert.Equal(t, ids[:2], []resp.Reply{f.Must(keyed...), f.Must(automatic...)})
}

func TestForeignTypeStopsTheFollower(t *testing.T) {
	p := start(t, redisproc.Redis())
	f := follow(t, keyspace.New(nil), p.Addr, nil)
	for _, command := range []string{"MULTI", "SET half 1", "ARSET array 0 x", "EXEC"} {
		p.Must(strings.Fields(command)...)
	}
	err := f.CatchUp(patiently(t))
	require.ErrorIs(t, err, replica.ErrCannotApply)
	assert.ErrorContains(t, err, "ARSET")
	assert.True(t, f.Must("GET", "half").Null)

	_, err = replica.Follow(patiently(t), keyspace.New(nil), p.Addr, nil)
	require.ErrorIs(t, err, rdb.ErrUnsupported)
	assert.ErrorContains(t, err, `"array"`)
}

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// startCluster returns three primaries. The hash tags b, c and a belong to them in that order.
func startCluster(t *testing.T, program string) (primaries []primary) {
	for i, slots := range [][2]string{{"0", "5460"}, {"5461", "10922"}, {"10923", "16383"}} {
		bus := freePort(t)
		p := start(t, program, "--cluster-enabled", "yes", "--cluster-port", bus)
		p.Must("CLUSTER", "SET-CONFIG-EPOCH", strconv.Itoa(i+1))
		p.Must("CLUSTER", "ADDSLOTSRANGE", slots[0], slots[1])
		host, port, _ := net.SplitHostPort(p.Addr)
		for _, other := range primaries {
			other.Must("CLUSTER", "MEET", host, port, bus)
		}
		primaries = append(primaries, p)
	}
	for _, p := range primaries {
		require.Eventually(t, func() bool { return strings.Contains(p.Must("CLUSTER", "INFO").Text, "cluster_state:ok") }, patience, 20*time.Millisecond)
	}
	return primaries
}

func TestCluster(t *testing.T) {
	eachProgram(t, func(t *testing.T, program string) {
		primaries := startCluster(t, program)
		var followers []follower
		var links []*cable
		for i, p := range primaries {
			links = append(links, &cable{rng: rand.New(rand.NewPCG(*seed, uint64(i))), addr: p.Addr})
			followers = append(followers, follow(t, keyspace.New(nil), p.Addr, &replica.Options{Dial: links[i].dial}))
		}
		writeAndCompare := func(tags ...string) {
			for i, p := range primaries {
				links[i].set(p.Addr, true)
				newLoad(*seed+uint64(i), tags[i]).run(p.node, 1500)
				links[i].set(p.Addr, false)
			}
			for i, p := range primaries {
				requireEqual(t, p.node, followers[i])
			}
		}
		writeAndCompare("{b}", "{c}", "{a}")

		// A slot moves, with its keys.
		from, to := primaries[0], primaries[1]
		slot, toID := from.Must("CLUSTER", "KEYSLOT", "{b}").Text, to.Must("CLUSTER", "MYID").Text
		to.Must("CLUSTER", "SETSLOT", slot, "IMPORTING", from.Must("CLUSTER", "MYID").Text)
		from.Must("CLUSTER", "SETSLOT", slot, "MIGRATING", toID)
		host, port, _ := net.SplitHostPort(to.Addr)
		keys := from.Must("CLUSTER", "GETKEYSINSLOT", slot, "1000").Items
		require.NotEmpty(t, keys)
		for _, key := range keys {
			from.Must("MIGRATE", host, port, key.Text, "0", "20000")
		}
		to.Must("CLUSTER", "SETSLOT", slot, "NODE", toID)
		from.Must("CLUSTER", "SETSLOT", slot, "NODE", toID)
		writeAndCompare("{f}", "{b}", "{a}")
		for _, f := range followers {
			assert.Equal(t, 1, f.Status().FullSyncs)
		}
	})
}
