// Package loopback serves a keyspace over TCP, as a real server would.
package loopback

import (
	"errors"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/server"
)

// Serve serves db on a free port. It closes the server and db as the test ends.
func Serve(t *testing.T, db *keyspace.DB) (addr string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	srv := server.New(db, nil)
	go func() { _ = srv.Serve(listener) }() // it ends with Close
	t.Cleanup(func() { assert.NoError(t, errors.Join(srv.Close(), db.Close())) })
	return listener.Addr().String()
}
