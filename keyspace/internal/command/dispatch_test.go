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
