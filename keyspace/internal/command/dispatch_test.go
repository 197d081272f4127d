package command

import (
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/keyspace"
)

// deafPeer is a client that ignores its replies.
type deafPeer struct{}

func (deafPeer) Send([]byte)           {}
func (deafPeer) Close()                {}
func (deafPeer) Listen() (stop func()) { return func() {} }
func (deafPeer) LocalAddr() net.Addr   { return nil }
func (deafPeer) RemoteAddr() net.Addr  { return nil }

func TestEveryCommandIsFoundInAnyCase(t *testing.T) {
	for _, c := range All() {
		require.Same(t, c, named(c.Name))
		require.Same(t, c, named(strings.ToUpper(c.Name)))
		require.Nil(t, named(c.Name+"?"))
	}
}

func TestKeyUsesNameCommandsWithKeys(t *testing.T) {
	for name := range keyUseOf() {
		c := named(name)
		require.NotNil(t, c, name)
		require.True(t, c.Keys.First > 0 || c.Keys.More != nil, name)
	}
}

func TestEmptyErrorIsStillAReply(t *testing.T) {
	db := keyspace.New(nil)
	defer db.Close()
	s := NewHost(db, Options{}).NewSession(deafPeer{})
	defer s.Close()
	s.Execute([]string{"eval", "return {err = ''}", "0"})
	require.Equal(t, "-\r\n", string(s.out.Buf))
}

func TestClosedHostStopsObserving(t *testing.T) {
	db := keyspace.New(nil)
	defer db.Close()
	sub, err := db.Subscribe("__keyevent@0__:set")
	require.NoError(t, err)
	h := NewHost(db, Options{})
	s := h.NewSession(deafPeer{})
	s.Execute([]string{"config", "set", "notify-keyspace-events", "EA"})
	s.Close()

	require.NoError(t, db.Str("before").Set("1"))
	h.Close()
	require.NoError(t, db.Str("after").Set("1"))
	sub.Close()
	heard, err := sub.Receive(t.Context())
	require.NoError(t, err)
	require.Equal(t, "before", heard.Payload)
	_, err = sub.Receive(t.Context())
	require.ErrorIs(t, err, keyspace.ErrClosed)
}

func TestReplyPastTheLimitIsAnError(t *testing.T) {
	db := keyspace.New(nil)
	defer db.Close()
	s := NewHost(db, Options{}).NewSession(deafPeer{})
	defer s.Close()
	s.out.Limit = 200
	ask := func(line string) string {
		s.out.Buf = nil
		s.Execute(strings.Fields(line))
		return string(s.out.Buf)
	}
	long, tooLong := strings.Repeat("x", 120), "-"+string(errReplyTooLong)+"\r\n"
	ask("set k " + long)
	ask("sadd s " + long)
	require.Equal(t, tooLong, ask("mget k k"))
	require.Equal(t, tooLong, ask("srandmember s -1000"))
	require.Equal(t, tooLong, ask("eval return(redis.pcall('mget','k','k')) 0"))
	require.Equal(t, tooLong, ask("eval return{ARGV[1],ARGV[1]} 0 "+long))
	for _, line := range []string{"multi", "get k", "get k", "incr n"} {
		ask(line)
	}
	require.Equal(t, "*3\r\n$120\r\n"+long+"\r\n"+tooLong+":1\r\n", ask("exec"))
}

func BenchmarkExecute(b *testing.B) {
	db := keyspace.New(nil)
	defer db.Close()
	s := NewHost(db, Options{}).NewSession(deafPeer{})
	for _, words := range [][]string{{"SET", "key", "value"}, {"GET", "key"}, {"PING"}} {
		b.Run(words[0], func(b *testing.B) {
			for b.Loop() {
				s.MayWait(words)
				s.Execute(words)
				s.Flush()
			}
		})
	}
}

func BenchmarkNewHostAndSession(b *testing.B) {
	db := keyspace.New(nil)
	defer db.Close()
	for b.Loop() {
		h := NewHost(db, Options{})
		h.NewSession(deafPeer{}).Close()
		h.Close()
	}
}
