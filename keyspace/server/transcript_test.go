package server_test

import (
	"net"
	"testing"
	"time"

	"github.com/kermes/kermes/internal/transcript"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/fakeclock"
)

// TestTranscripts expects the replies that Redis 8.8 gave. Package transcript has the format.
func TestTranscripts(t *testing.T) {
	for _, pattern := range []string{"testdata/*.txt", "testdata/frozen/*.txt", "testdata/recorded/*.txt"} {
		transcript.Replay(t, pattern, func(t *testing.T) func() net.Conn {
			db := keyspace.New(&keyspace.Options{Clock: fakeclock.Frozen(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))})
			return dialer(t, db)
		})
	}
}

// TestSessions has several clients, in real time. The conformance module plays them against Redis.
func TestSessions(t *testing.T) {
	transcript.Replay(t, "testdata/sessions/*.txt", func(t *testing.T) func() net.Conn { return dialer(t, keyspace.New(nil)) })
}
