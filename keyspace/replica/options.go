package replica

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// Options configure a [Follower]. The zero value suits a server with no password.
type Options struct {
	// Username and Password are for AUTH. The user needs the commands PSYNC, REPLCONF and,
	// for CatchUp and Lag, INFO.
	Username, Password string
	// Dial opens each connection; by default it is TCP. For TLS, give the DialContext method of a
	// [crypto/tls.Dialer]. It may also choose the address, to find the primary after a failover.
	Dial func(ctx context.Context, network, addr string) (net.Conn, error)
	// Timeout is how long the primary may be silent before the link counts as dead. It must be
	// longer than the primary's repl-ping-replica-period, normally 10 s. The default is 30 s.
	Timeout time.Duration
	// Replace lets the first sync discard the keys and function libraries that the DB has.
	Replace bool
}

// Test for these with [errors.Is].
var (
	// ErrNotEmpty reports a DB that has data. See [Options.Replace].
	ErrNotEmpty = engine.ErrNotEmpty
	// ErrRefused reports an error reply, such as to a wrong password. Its text follows.
	ErrRefused = errors.New("replica: the primary refused")
	// ErrProtocol reports a server that does not speak as a primary does.
	ErrProtocol = errors.New("replica: the server broke the protocol")
	// ErrCannotApply reports a command or dump that the DB can't take, such as one with a
	// module's type, or one that may have had another outcome on the primary. The error names
	// it, and matches its cause too. Nothing of it was applied.
	ErrCannotApply = errors.New("replica: can't apply")
	// ErrStopped reports a wait on a follower that has stopped. If it failed, the error
	// matches the cause too.
	ErrStopped = errors.New("replica: the follower has stopped")
)

const defaultTimeout = 30 * time.Second

func (o *Options) withDefaults() (filled Options) {
	if o != nil {
		filled = *o
	}
	if filled.Dial == nil {
		filled.Dial = new(net.Dialer).DialContext
	}
	if filled.Timeout == 0 {
		filled.Timeout = defaultTimeout
	}
	return filled
}

func (o *Options) allow(op *engine.Op) error {
	if o.Replace {
		return nil
	}
	return op.CheckEmpty()
}

func invalid(reason string) error { return fmt.Errorf("%w: %s", keyspace.ErrInvalid, reason) }

var errNilContext = invalid("the context is nil")
