package replica

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// CatchUp returns once the DB has every write that the primary had finished before the call.
// It costs a round trip, on a second connection, and then the wait. While the primary can't be
// reached it keeps trying, so give ctx a deadline.
//
// If the server that is followed is itself a replica, this reaches only what that has. To read
// your own write then, give [Follower.WaitFor] the position of the server that took it.
func (f *Follower) CatchUp(ctx context.Context) error {
	if ctx == nil {
		return errNilContext
	}
	for pause := shortestPause; ; pause = min(2*pause, longestPause) {
		before := f.Status()
		target, err := f.ask(ctx)
		if err == nil {
			if reached, err := f.await(ctx, target, before.Applied.History); reached || err != nil {
				return err
			}
			continue
		}
		if errors.Is(err, ErrStopped) || errors.Is(err, ErrProtocol) || errors.Is(err, ErrRefused) && !isStartingUp(err) {
			return err
		}
		select {
		case <-f.done:
		case <-time.After(pause):
		case <-ctx.Done():
			return errors.Join(context.Cause(ctx), err)
		}
	}
}

// WaitFor is [Follower.CatchUp] for a known position, and mostly needs no round trip. The position
// may come from INFO, pipelined after a write, or from another follower's [Status.Applied]. If
// it is in another history, WaitFor catches up with the primary as it is now.
func (f *Follower) WaitFor(ctx context.Context, position Position) error {
	if ctx == nil {
		return errNilContext
	}
	if reached, err := f.await(ctx, position, position.History); reached || err != nil {
		return err
	}
	return f.CatchUp(ctx)
}

// await waits for target, but only for as long as the DB is in the given history, or in target's.
func (f *Follower) await(ctx context.Context, target Position, history string) (reached bool, err error) {
	for {
		status, changed := f.watch()
		switch at := status.Applied; {
		case at.History == target.History && at.Offset >= target.Offset:
			return true, nil
		case status.State == Stopped:
			return false, stopped(status.Err)
		case at.History == target.History:
			history = target.History
		case at.History != history:
			return false, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false, errors.Join(context.Cause(ctx), status.Err)
		}
	}
}

func stopped(cause error) error {
	if cause == nil {
		return ErrStopped
	}
	return fmt.Errorf("%w: %w", ErrStopped, cause)
}

// Lag asks the primary how many bytes of its stream the DB has yet to apply. For the lag as a
// time, measure [Follower.CatchUp]. It fails if the two can't be compared, as during a full sync
// with a restarted primary.
func (f *Follower) Lag(ctx context.Context) (bytes int64, err error) {
	if ctx == nil {
		return 0, errNilContext
	}
	target, err := f.ask(ctx)
	if err != nil {
		return 0, err
	}
	at := f.Status().Applied
	if at.History != target.History {
		return 0, errors.New("replica: the primary has begun a new history, which the DB has yet to join")
	}
	return max(target.Offset-at.Offset, 0), nil
}

// ask returns the primary's position.
func (f *Follower) ask(ctx context.Context) (position Position, err error) {
	var l *link
	select {
	case l = <-f.asking:
		defer func() { f.asking <- l }()
	case <-ctx.Done():
		return position, context.Cause(ctx)
	}
	// Dial may have led to another server since, while the old one still answers.
	status := f.Status()
	syncs := status.FullSyncs + status.PartialSyncs
	if l != nil && (status.State != Following || l.syncs != syncs) {
		l.close()
		l = nil
	}
	// A connection that has lain idle may have died, so its failure is tried again.
	for fresh := false; !fresh; {
		if f.ctx.Err() != nil {
			<-f.done
			return position, stopped(f.Status().Err)
		}
		if fresh = l == nil; fresh {
			if l, err = f.connect(ctx); err != nil {
				break
			}
			l.syncs = syncs
		}
		if position, err = l.position(ctx); err == nil {
			return position, nil
		}
		l.close()
		l = nil
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return position, err
}

func (l *link) position(ctx context.Context) (position Position, err error) {
	defer context.AfterFunc(ctx, l.close)()
	info, err := l.call("INFO", "replication")
	if err != nil {
		return position, err
	}
	return ParsePosition(info)
}

// ParsePosition finds a primary's position in its reply to INFO replication.
func ParsePosition(info string) (Position, error) {
	field := func(name string) string {
		_, rest, _ := strings.Cut("\n"+info, "\n"+name+":")
		value, _, _ := strings.Cut(rest, "\n")
		return strings.TrimSpace(value)
	}
	return parsePosition(field("master_replid"), field("master_repl_offset"))
}

func parsePosition(history, offset string) (Position, error) {
	n, err := strconv.ParseInt(offset, 10, 64)
	if err != nil || n < 0 || history == "" {
		return Position{}, fmt.Errorf("%w: %.50q at %.30q is no position", ErrProtocol, history, offset)
	}
	return Position{history, n}, nil
}
