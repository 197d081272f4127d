package server_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/keyspace"
)

func TestActiveExpiryCanBePaused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, listener := twoClients(t, keyspace.New(nil))
		c.expect("config set notify-keyspace-events Ex", "+OK")
		listener.ask("subscribe __keyevent@0__:expired")
		c.expect("debug set-active-expire 0", "+OK")
		c.expect("msetex 2 touched 1 untouched 2 px 5", ":1")
		time.Sleep(time.Minute)
		listener.expect("ping", `*["pong" ""]`)

		c.expect("get touched", "$nil")
		require.Equal(t, "touched", listener.Receive().Items[2].Text)
		c.expect("debug set-active-expire 1", "+OK")
		require.Equal(t, "untouched", listener.Receive().Items[2].Text)
		c.expect("debug sleep 0", "-ERR only DEBUG SET-ACTIVE-EXPIRE <0|1> is supported")
	})
}
