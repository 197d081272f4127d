package server_test

import (
	"context"
	"crypto/ed25519"
	"crypto/tls"
	"crypto/x509"
	"math/big"
	"net"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/kermes/kermes/internal/resptest"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/server"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// rig is a server, and one way to reach it.
type rig struct {
	*server.Server
	t       *testing.T
	db      *keyspace.DB
	dial    func() (net.Conn, error)
	serving sync.WaitGroup
}

func newRig(t *testing.T, options *server.Options) *rig {
	r := &rig{t: t, db: keyspace.New(nil)}
	r.Server = server.New(r.db, options)
	r.dial = func() (net.Conn, error) { return r.Dial(context.Background(), "", "") }
	t.Cleanup(func() {
		assert.NoError(t, r.Close())
		r.serving.Wait()
		assert.NoError(t, r.db.Close())
	})
	return r
}

// listen serves on a socket, through wrap unless that is nil.
func (r *rig) listen(network, addr string, wrap func(net.Listener) net.Listener) {
	listener, err := net.Listen(network, addr)
	require.NoError(r.t, err)
	addr = listener.Addr().String()
	if wrap != nil {
		listener = wrap(listener)
	}
	r.dial = func() (net.Conn, error) { return net.Dial(network, addr) }
	r.serving.Go(func() { assert.ErrorIs(r.t, r.Serve(listener), server.ErrClosed) })
}

func (r *rig) onTCP() { r.listen("tcp", "127.0.0.1:0", nil) }

func (r *rig) onUnix() {
	dir, err := os.MkdirTemp("", "") // a test's own has too long a name for a socket
	require.NoError(r.t, err)
	r.t.Cleanup(func() { _ = os.RemoveAll(dir) })
	r.listen("unix", filepath.Join(dir, "s"), nil)
}

func (r *rig) onTLS() {
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(r.t, err)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), DNSNames: []string{"test"}, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(nil, template, template, public, private)
	require.NoError(r.t, err)
	certificate, err := x509.ParseCertificate(der)
	require.NoError(r.t, err)
	config := &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}},
		RootCAs:      x509.NewCertPool(),
		ServerName:   "test",
	}
	config.RootCAs.AddCert(certificate)
	r.listen("tcp", "127.0.0.1:0", func(l net.Listener) net.Listener { return tls.NewListener(l, config) })
	plain := r.dial
	r.dial = func() (net.Conn, error) {
		conn, err := plain()
		return tls.Client(conn, config), err
	}
}

// onEachTransport runs test once for each way in which a client can come.
func onEachTransport(t *testing.T, options *server.Options, test func(*testing.T, *rig)) {
	for name, open := range map[string]func(*rig){"memory": func(*rig) {}, "tcp": (*rig).onTCP, "unix": (*rig).onUnix, "tls": (*rig).onTLS} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, options)
			open(r)
			test(t, r)
		})
	}
}

func (r *rig) connect() talker {
	conn, err := r.dial()
	require.NoError(r.t, err)
	return talker{resptest.New(r.t, conn), r.t}
}

func (r *rig) awaitBlocked(n int) {
	ctx, cancel := context.WithTimeout(r.t.Context(), time.Minute)
	defer cancel()
	require.NoError(r.t, r.WaitBlocked(ctx, n))
}

func (c talker) write(text string) {
	c.t.Helper()
	_, err := c.Write([]byte(text))
	require.NoError(c.t, err)
}

// awaitInfo waits for what follows a hang-up, of which a client hears nothing.
func (c talker) awaitInfo(field, value string) {
	c.t.Helper()
	for deadline := time.Now().Add(time.Minute); c.info(field) != value; time.Sleep(time.Millisecond) {
		require.True(c.t, time.Now().Before(deadline), "%s never became %s", field, value)
	}
}

// untilClosed returns the replies that come before the server closes the connection.
func (c talker) untilClosed() (replies []string) {
	c.t.Helper()
	for {
		reply, err := c.TryReceive()
		if err != nil {
			require.NotErrorIs(c.t, err, os.ErrDeadlineExceeded)
			return replies
		}
		replies = append(replies, reply.String())
	}
}
