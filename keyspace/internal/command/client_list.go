package command

import (
	"cmp"
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/kermes/kermes/internal/number"
	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace/internal/pubsub"
)

// profile is what other sessions can see of one.
type profile struct {
	name, library, version string
	subscriptions          [pubsub.Shard + 1]int
	tracker                *tracker // nil without tracking
	noEvict                bool
	blocked                bool
	sent                   int64 // bytes

	// These are as of the last Flush.
	last        *Command
	activeAt    int64 // in Unix milliseconds
	commands    int64
	db, watched int
	queued      int // -1 outside MULTI
	queuedBytes int64
	noTouch     bool
}

func (p *profile) subscribes() bool { return p.subscriptions != [pubsub.Shard + 1]int{} }

// show brings the profile up to date. It needs s.mu.
func (s *Session) show() {
	p := &s.profile
	p.last, p.activeAt, p.commands, p.noTouch = s.last, s.caller.Now, s.commands, s.caller.NoTouch
	p.db, p.watched, p.queued, p.queuedBytes = core(&s.scope).DB(), s.watch.Len(), -1, 0
	if s.multi != nil {
		p.queued, p.queuedBytes = len(s.multi.queued), s.multi.bytes
	}
}

// view returns the profile, for any goroutine.
func (s *Session) view() (p profile, resp3 bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.profile, s.held.RESP3
}

// showSelf is for a command that looks at all sessions, its own among them.
func (c *Call) showSelf() {
	s := c.session
	s.settle()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.show()
}

// seconds returns how many have passed since a time in Unix milliseconds.
func (h *Host) seconds(since int64) int64 { return max(h.now()-since, 0) / 1000 }

// address spells an end of a connection as one word.
func address(addr net.Addr) string {
	if addr == nil || !isPlain(addr.String()) {
		return "?:0"
	}
	if _, isUnix := addr.(*net.UnixAddr); isUnix {
		return addr.String() + ":0"
	}
	return addr.String()
}

// describe returns the session's line in CLIENT LIST. Clients parse it, so it has
// all of Redis's fields, with 0 in those about Redis's own buffers and event loop.
func (s *Session) describe() string {
	p, resp3 := s.view()
	t, last := p.tracker, "NULL"
	if p.last != nil {
		last = p.last.Name
	}
	_, isUnix := s.peer.LocalAddr().(*net.UnixAddr)
	flags := marked(mark{"P", p.subscribes()}, mark{"x", p.queued >= 0}, mark{"b", p.blocked},
		mark{"t", t != nil}, mark{"R", t != nil && t.broken.Load()}, mark{"B", t != nil && t.broadcast},
		mark{"d", s.watch.Tripped()}, mark{"U", isUnix}, mark{"e", p.noEvict}, mark{"T", p.noTouch})
	return fmt.Sprintf("id=%d addr=%s laddr=%s fd=0 name=%s age=%d idle=%d flags=%s db=%d sub=%d psub=%d ssub=%d multi=%d watch=%d "+
		"qbuf=0 qbuf-free=0 argv-mem=0 multi-mem=%d rbs=0 rbp=0 obl=0 oll=0 omem=0 omem-shared=0 omem-unshared=0 tot-mem=0 events=r "+
		"cmd=%s user=%s redir=%d resp=%d lib-name=%s lib-ver=%s io-thread=0 tot-net-in=0 tot-net-out=%d tot-cmds=%d "+
		"read-events=0 avg-pipeline-len-sum=0 avg-pipeline-len-cnt=0\n",
		s.id, address(s.peer.RemoteAddr()), address(s.peer.LocalAddr()), p.name, s.host.seconds(s.startedAt), s.host.seconds(p.activeAt),
		cmp.Or(strings.Join(flags, ""), "N"), p.db,
		p.subscriptions[pubsub.Channel], p.subscriptions[pubsub.Pattern], p.subscriptions[pubsub.Shard], p.queued, p.watched, p.queuedBytes,
		last, defaultUser, t.redirectID(), protocol(resp3), p.library, p.version, p.sent, p.commands)
}

func (c *Call) replyClients(sessions ...*Session) error {
	c.showSelf()
	var text strings.Builder
	for _, s := range sessions {
		text.WriteString(s.describe())
	}
	c.out.Verbatim("txt", text.String())
	return c.err
}

func clientInfo(c *Call) error { return c.replyClients(c.session) }

// clientFilter reports whether a session is one of those asked for.
type clientFilter func(*Session) bool

func (h *Host) sessionsWhere(filters ...clientFilter) []*Session {
	return slices.DeleteFunc(h.allSessions(), func(s *Session) bool {
		return slices.ContainsFunc(filters, func(wanted clientFilter) bool { return wanted != nil && !wanted(s) })
	})
}

// clientType reads a kind of client. There are no replicas or masters.
func (c *Call) clientType() clientFilter {
	given := c.next()
	kind := lower(given)
	if !slices.Contains([]string{"normal", "pubsub", "replica", "slave", "master"}, kind) {
		c.fail(errorf("ERR Unknown client type '%s'", excerpt(given, len(given))))
	}
	return func(s *Session) bool {
		p, _ := s.view()
		return kind == "pubsub" && p.subscribes() || kind == "normal" && !p.subscribes()
	}
}

func clientList(c *Call) error {
	h := c.session.host
	switch n := len(c.args); {
	case n == 0:
		return c.replyClients(h.allSessions()...)
	case n == 2 && c.accept("type"):
		return c.replyClients(h.sessionsWhere(c.clientType())...)
	case n < 2 || !c.accept("id"):
		return errSyntax
	}
	var sessions []*Session
	for c.more() {
		id, ok := number.ParseInt(c.next())
		c.failIf(!ok, "ERR Invalid client ID")
		if s := h.session(id); s != nil {
			sessions = append(sessions, s)
		}
	}
	return c.replyClients(sessions...)
}

func remoteIs(addr string) clientFilter {
	return func(s *Session) bool { return address(s.peer.RemoteAddr()) == addr }
}

func clientKill(c *Call) error {
	if len(c.args) == 1 {
		if c.kill(remoteIs(c.next())) == 0 {
			return resp.Error("ERR No such client")
		}
		return c.replyOK(nil)
	}
	var byID, byAge, byType, byAddr, byLocalAddr clientFilter
	skipMe := true
	for c.more() {
		c.failIf(len(c.args) == 1, errSyntax)
		switch c.option() {
		case "id":
			id, ok := number.ParseInt(c.next())
			c.failIf(!ok || id <= 0, "ERR client-id should be greater than 0")
			byID = func(s *Session) bool { return s.id == id }
		case "maxage":
			age, ok := number.ParseInt(c.next())
			c.failIf(!ok, "ERR maxage is not an integer or out of range")
			c.failIf(age <= 0, "ERR maxage should be greater than 0")
			byAge = func(s *Session) bool { return s.host.seconds(s.startedAt) >= age }
		case "type":
			byType = c.clientType()
		case "addr":
			byAddr = remoteIs(c.next())
		case "laddr":
			addr := c.next()
			byLocalAddr = func(s *Session) bool { return address(s.peer.LocalAddr()) == addr }
		case "user":
			if user := c.next(); user != defaultUser {
				c.fail(errorf("ERR No such user '%s'", excerpt(user, len(user))))
			}
		case "skipme":
			answer := c.option()
			c.failIf(answer != "yes" && answer != "no", errSyntax)
			skipMe = answer == "yes"
		default:
			return errSyntax
		}
	}
	if c.err != nil {
		return c.err
	}
	return c.replyInt(c.kill(byID, byAge, byType, byAddr, byLocalAddr, func(s *Session) bool { return !skipMe || s != c.session }), nil)
}

// kill ends the connections that pass every filter, its own after the reply.
func (c *Call) kill(filters ...clientFilter) (killed int) {
	sessions := c.session.host.sessionsWhere(filters...)
	for _, s := range sessions {
		if s == c.session {
			s.quitting = true
			continue
		}
		s.retire()
		s.peer.Close()
	}
	return len(sessions)
}
