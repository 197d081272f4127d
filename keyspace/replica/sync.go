package replica

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace/internal/command"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/rdbfile"
)

// A follower asks, with PSYNC, for the stream from the byte after those that it has applied.
// If the primary still has that, it answers CONTINUE. Otherwise it answers FULLRESYNC with a
// position, and sends a dump of that instant first. The stream is plain commands, to which a
// follower sends no replies, but only its offset now and then.

// followOnce follows over one connection, until that fails.
func (f *Follower) followOnce() error {
	l, err := f.connect(f.ctx)
	if err != nil {
		return err
	}
	var heart sync.WaitGroup
	acknowledge := make(chan struct{}, 1)
	defer func() {
		l.close()
		close(acknowledge)
		heart.Wait()
	}()

	position, full, err := f.handshake(l)
	if err != nil {
		return err
	}
	heart.Go(func() { f.beat(l, acknowledge) })
	if full {
		if err := f.fullSync(l); err != nil {
			return err
		}
	}
	f.update(func(s *Status) {
		s.State, s.Err, s.Applied, s.Heard = Following, nil, position, time.Now()
		if !full {
			s.PartialSyncs++
		} else if s.FullSyncs++; s.FullSyncs == 1 {
			close(f.synced)
		}
	})
	signal(acknowledge)
	f.feed.Expect(f.dialect(l))
	return f.stream(l, position.Offset, acknowledge)
}

func (f *Follower) dialect(l *link) engine.Dialect {
	switch {
	case l.isValkey:
		return engine.Valkey
	case strings.HasPrefix(f.version, "7.0."), strings.HasPrefix(f.version, "7.2."):
		return engine.EarlyRedis
	}
	return engine.Redis
}

// valkeyVersion is the newest Valkey whose dumps can be read. Unless it is told so, Valkey
// sends an older format, and refuses if a hash has field deadlines.
const valkeyVersion = "9.1.0"

// handshake returns where the stream starts, and whether a dump comes before it.
func (f *Follower) handshake(l *link) (start Position, full bool, err error) {
	if _, err := l.call("REPLCONF", "capa", "eof", "capa", "psync2"); err != nil {
		return start, false, err
	}
	if _, err := l.call("REPLCONF", "version", valkeyVersion); err == nil {
		l.isValkey = true
	} else if !errors.Is(err, ErrRefused) {
		return start, false, err
	}
	start = f.Status().Applied
	history, next := "?", int64(-1)
	if f.feed != nil {
		history, next = start.History, start.Offset+1
	}
	reply, err := l.call("PSYNC", history, strconv.FormatInt(next, 10))
	if err != nil {
		return start, false, err
	}
	switch words := strings.Split(reply, " "); {
	case words[0] == "FULLRESYNC" && len(words) == 3:
		start, err = parsePosition(words[1], words[2])
		return start, true, err
	case words[0] == "CONTINUE" && f.feed != nil:
		if len(words) > 1 {
			start.History = words[1]
		}
		return start, false, nil
	}
	return start, false, unexpected(reply)
}

// fullSync reads a dump, and swaps it in.
func (f *Follower) fullSync(l *link) error {
	f.update(func(s *Status) { s.State = Syncing })
	checkEnd, err := l.startDump()
	if err != nil {
		return err
	}
	loader := rdbfile.NewLoader(f.engine)
	loader.KeepExpired = true
	if err = loader.Load(f.ctx, l.in); err != nil && l.broken != nil {
		return l.broken
	}
	if err == nil {
		if err := checkEnd(); err != nil {
			return err
		}
		err = f.upstream.Replace(f.ctx, loader.Stage)
	}
	if err != nil {
		return fmt.Errorf("%w the primary's dump: %w", ErrCannotApply, err)
	}
	// A primary that is itself a replica passes its stream on as it is, with no SELECT first.
	selected, _ := strconv.Atoi(loader.Aux["repl-stream-db"])
	f.feed, f.version = command.NewFeed(f.db, max(selected, 0)), loader.Aux["redis-ver"]
	return nil
}

// startDump reads what comes before a dump: its length, or from a primary that writes no
// file, a mark that also comes after it.
func (l *link) startDump() (checkEnd func() error, err error) {
	line, err := l.line()
	if err != nil {
		return nil, err
	}
	if line[0] == '-' {
		return nil, fmt.Errorf("%w a dump: %w", ErrRefused, resp.Error(line[1:]))
	}
	misplaced := fmt.Errorf("%w: its dump does not end where it should", ErrProtocol)
	if mark, diskless := strings.CutPrefix(line, "$EOF:"); diskless {
		return func() error {
			end := make([]byte, len(mark))
			if _, err := io.ReadFull(l.in, end); err != nil || string(end) == mark {
				return err
			}
			return misplaced
		}, nil
	}
	length, err := strconv.ParseInt(line[1:], 10, 64)
	if err != nil || line[0] != '$' {
		return nil, unexpected(line)
	}
	start := l.consumed()
	return func() error {
		if l.consumed()-start != length {
			return misplaced
		}
		return nil
	}, nil
}

// stream applies commands until one fails, or the link does.
func (f *Follower) stream(l *link, applied int64, acknowledge chan<- struct{}) error {
	defer f.feed.Discard() // the next connection starts before MULTI
	var parser resp.Parser
	for received := applied; ; {
		n, err := l.in.Read(parser.Space())
		if parser.Filled(n); err != nil {
			return err
		}
		received += int64(n)
		var asked bool
		for f.feed.Tick(); err == nil; {
			var words []string
			if words, err = parser.Next(); words == nil {
				break
			}
			if err = f.feed.Apply(words); err == nil && !f.feed.InTransaction() {
				applied = received - int64(parser.Buffered())
			}
			asked = asked || strings.EqualFold(words[0], "replconf") // GETACK, for a client's WAIT
		}
		f.update(func(s *Status) { s.Applied.Offset, s.Heard = applied, time.Now() })
		if _, named := errors.AsType[*command.FeedError](err); named {
			return fmt.Errorf("%w %w", ErrCannotApply, err)
		} else if err != nil {
			return fmt.Errorf("%w the primary's stream: %w: %w", ErrCannotApply, ErrProtocol, err)
		}
		if asked {
			signal(acknowledge)
		}
	}
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// beat tells the primary how far the DB has come, each second and on request, until the requests
// are closed. Before the first, a dump is on its way, and it shows only that it is alive.
func (f *Follower) beat(l *link, requests <-chan struct{}) {
	const period = time.Second
	following, pause := false, period
	for timer := time.NewTimer(pause); ; timer.Reset(pause) {
		select {
		case <-timer.C:
			pause = min(2*pause, period)
		case _, open := <-requests:
			if !open {
				return
			}
			// After a diskless sync the stream starts at an acknowledgement, but the
			// primary may not yet be ready for the first.
			if !following {
				following, pause = true, shortestPause
			}
		}
		var err error
		if following {
			err = l.send("REPLCONF", "ACK", strconv.FormatInt(f.Status().Applied.Offset, 10))
		} else {
			err = l.write([]byte{'\n'})
		}
		if err != nil {
			return // the reader finds out, once it has all that came before
		}
	}
}
