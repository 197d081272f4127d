package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/resptest"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/rdb"
)

// start runs the program until stop, and connects to it.
func start(t *testing.T, c config) (client *resptest.Client, stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	printed, out := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		err := run(ctx, c, out)
		out.CloseWithError(err)
		ended <- err
	}()
	var addr string
	_, err := fmt.Fscanf(printed, "serving on %s\n", &addr)
	require.NoError(t, err)
	return resptest.Dial(t, addr), func() {
		cancel()
		assert.NoError(t, <-ended)
	}
}

func TestDataOutlivesTheProgram(t *testing.T) {
	c := config{addr: "127.0.0.1:0", dir: t.TempDir()}
	client, stop := start(t, c)
	assert.Equal(t, "OK", client.Do("SET", "greeting", "hello").Text)
	client.Send("BLPOP", "jobs", "0") // it must not hold up the end
	stop()

	client, stop = start(t, c)
	defer stop()
	assert.Equal(t, "hello", client.Do("GET", "greeting").Text)
}

func TestPassword(t *testing.T) {
	client, stop := start(t, config{addr: "127.0.0.1:0", password: "sesame"})
	defer stop()
	assert.Contains(t, client.Do("PING").Text, "NOAUTH")
	assert.Equal(t, "OK", client.Do("AUTH", "sesame").Text)
}

func TestFollow(t *testing.T) {
	db := keyspace.New(nil)
	defer db.Close()
	require.NoError(t, db.Str("greeting").Set("hello"))
	var dump bytes.Buffer
	require.NoError(t, rdb.Export(t.Context(), db, &dump, nil))

	primary, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer primary.Close()
	go func() {
		if conn, err := primary.Accept(); err == nil {
			defer conn.Close()
			fmt.Fprintf(conn, "+OK\r\n+OK\r\n+FULLRESYNC history 0\r\n$%d\r\n%s", dump.Len(), &dump)
			_, _ = io.Copy(io.Discard, conn)
		}
	}()

	client, stop := start(t, config{addr: "127.0.0.1:0", primary: primary.Addr().String()})
	defer stop()
	assert.Equal(t, "hello", client.Do("GET", "greeting").Text)
	assert.Contains(t, client.Do("DEL", "greeting").Text, "READONLY")
}

func TestBadAddressIsAnError(t *testing.T) {
	assert.ErrorContains(t, run(t.Context(), config{addr: "127.0.0.1"}, io.Discard), "missing port")
}
