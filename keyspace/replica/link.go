package replica

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/kermes/kermes/internal/resp"
)

// link is one connection to the primary. One goroutine may read while another sends.
type link struct {
	conn    net.Conn
	timeout time.Duration
	in      *bufio.Reader
	close   func()

	isValkey bool
	received int64
	broken   error // why a read failed
	syncs    int   // how many the follower had made when this was dialled, if it is for questions
}

const bufferSize = 64 << 10

// connect dials and logs in, unless ctx ends first. The link is closed as the follower stops.
func (f *Follower) connect(ctx context.Context) (*link, error) {
	ctx, cancel := context.WithTimeout(ctx, f.options.Timeout)
	defer cancel()
	defer context.AfterFunc(f.ctx, cancel)()
	conn, err := f.options.Dial(ctx, "tcp", f.addr)
	if err != nil {
		return nil, err
	}
	l := &link{conn: conn, timeout: f.options.Timeout}
	l.in = bufio.NewReaderSize(l, bufferSize)
	forget := context.AfterFunc(f.ctx, func() { _ = conn.Close() })
	l.close = func() {
		forget()
		_ = conn.Close()
	}

	defer context.AfterFunc(ctx, l.close)()
	if user, password := f.options.Username, f.options.Password; user != "" {
		_, err = l.call("AUTH", user, password)
	} else if password != "" {
		_, err = l.call("AUTH", password)
	}
	if err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

// Read fails if the primary stays silent for too long.
func (l *link) Read(p []byte) (n int, err error) {
	if err = l.conn.SetReadDeadline(time.Now().Add(l.timeout)); err == nil {
		n, err = l.conn.Read(p)
	}
	if l.received += int64(n); err != nil {
		l.broken = fmt.Errorf("replica: the link is lost: %w", err)
		return n, l.broken
	}
	return n, nil
}

// consumed returns how many bytes have been taken from l.in.
func (l *link) consumed() int64 { return l.received - int64(l.in.Buffered()) }

func (l *link) write(data []byte) (err error) {
	if err = l.conn.SetWriteDeadline(time.Now().Add(l.timeout)); err == nil {
		_, err = l.conn.Write(data)
	}
	return err
}

func (l *link) send(words ...string) error {
	var w resp.Writer
	w.Strings(words...)
	return l.write(w.Buf)
}

// call sends a command whose reply is a status or a short string.
func (l *link) call(words ...string) (string, error) {
	const longestReply = 16 << 20
	if err := l.send(words...); err != nil {
		return "", err
	}
	line, err := l.line()
	if err != nil {
		return "", err
	}
	switch n, notNumber := strconv.Atoi(line[1:]); {
	case line[0] == '+':
		return line[1:], nil
	case line[0] == '-' && words[0] == "AUTH" && strings.Contains(line, "unknown command"):
		return "", fmt.Errorf("%w AUTH as an unknown command", ErrRefused) // its reply repeats the password
	case line[0] == '-':
		return "", fmt.Errorf("%w %s: %w", ErrRefused, words[0], resp.Error(line[1:]))
	case line[0] == '$' && notNumber == nil && n >= 0 && n <= longestReply:
		var text strings.Builder
		if _, err := io.CopyN(&text, l.in, int64(n+len("\r\n"))); err != nil {
			return "", err
		}
		return text.String()[:n], nil
	}
	return "", unexpected(line)
}

// line reads a line that is not empty. A primary sends empty ones while it prepares a dump.
func (l *link) line() (string, error) {
	for {
		line, err := l.in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			return "", unexpected(string(line))
		}
		if text := strings.TrimRight(string(line), "\r\n"); text != "" || err != nil {
			return text, err
		}
	}
}

func unexpected(line string) error { return fmt.Errorf("%w: it sent %.60q", ErrProtocol, line) }

// isStartingUp reports whether err is a refusal that will pass by itself.
func isStartingUp(err error) bool {
	reply, _ := errors.AsType[resp.Error](err)
	code, _, _ := strings.Cut(string(reply), " ")
	return code == "LOADING" || code == "NOMASTERLINK" || code == "MASTERDOWN" || code == "BUSY"
}
