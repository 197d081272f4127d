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

func TestWithoutActiveExpiryAFieldGoesWhenItIsNamed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, _ := twoClients(t, keyspace.New(nil))
		c.expect("debug set-active-expire 0", "+OK")
		c.expect("hset cart tea 1 figs 2 rice 3 oats 4 kale 5", ":5")
		c.expect("hpexpire cart 5 fields 4 tea figs rice oats", "*[:1 :1 :1 :1]")
		time.Sleep(time.Second)

		c.expect("hgetall cart", `*["kale" "5"]`)
		c.expect("hscan cart 0", `*["0" *["kale" "5"]]`)
		c.expect("hlen cart", ":5")
		c.expect("hget cart tea", "$nil")
		c.expect("httl cart fields 1 figs", "*[:-2]")
		c.expect("hincrby cart rice 10", ":10")
		c.expect("hlen cart", ":3")
		require.Equal(t, "3", c.info("expired_subkeys"))

		c.expect("debug set-active-expire 1", "+OK")
		c.expect("hlen cart", ":2")
	})
}
