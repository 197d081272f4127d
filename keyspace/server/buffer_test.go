package server_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace/server"
)

// Large buffers pass from one connection to another, and replies wait in them.
func TestLargeValuesStayWithTheirClients(t *testing.T) {
	const clients, commands = 3, 12
	value := func(client, i int) string {
		return strings.Repeat(string(rune('0'+client*commands+i)), 40_000*(i+1))
	}
	onEachTransport(t, nil, func(t *testing.T, r *rig) {
		talkers := [clients]talker{r.connect(), r.connect(), r.connect()}
		for i := range commands {
			for client, c := range talkers {
				var w resp.Writer
				w.Strings("ECHO", value(client, i))
				c.write(string(w.Buf))
			}
		}
		for i := range commands {
			for client, c := range talkers {
				reply, err := c.TryReceive()
				require.NoError(t, err)
				require.Zero(t, strings.Compare(value(client, i), reply.Text), "reply %d to client %d", i, client)
			}
		}
	})
}

// RESTORE uses its scratch space again, for any type and after any failure.
func TestRestoredValuesShareNothing(t *testing.T) {
	r := newRig(t, nil)
	do := func(words ...string) server.Reply {
		reply, err := r.Do(t.Context(), 0, words...)
		require.NoError(t, err)
		return reply
	}
	kinds := []struct{ write, read string }{
		{"SET %s v%d", "GET %s"},
		{"RPUSH %s a b%d", "LRANGE %s 0 -1"},
		{"XADD %s 1-1 f v%d", "XRANGE %s - +"},
		{"ZADD %s 1 a 2 b%d", "ZRANGE %s 0 -1 WITHSCORES"},
		{"HSETEX %s EX 1000 FIELDS 1 f v%d", "HGETALL %s"},
		{"SADD %s m%d", "SMEMBERS %s"},
	}
	spell := func(format string, args ...any) []string { return strings.Fields(fmt.Sprintf(format, args...)) }
	const keys = 30
	for i := range keys {
		key := strconv.Itoa(i)
		do(spell(kinds[i%len(kinds)].write, key, i)...)
		payload := do("DUMP", key).Text
		do("RESTORE", "copy"+key, "0", payload)
		const noChecksum = "\x00\x00\x00\x00\x00\x00\x00\x00"
		_, err := r.Do(t.Context(), 0, "RESTORE", "cut", "0", payload[:2]+payload[len(payload)-10:len(payload)-8]+noChecksum)
		require.EqualError(t, err, "ERR Bad data format")
	}
	for i := range keys {
		key, read := strconv.Itoa(i), kinds[i%len(kinds)].read
		require.Equal(t, do(spell(read, key)...), do(spell(read, "copy"+key)...))
	}
}
