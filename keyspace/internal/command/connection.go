package command

import (
	"crypto/sha256"
	"crypto/subtle"
	"math"
	"strings"

	"github.com/kermes/kermes/internal/number"
	"github.com/kermes/kermes/internal/resp"
)

func ping(c *Call) error {
	switch {
	case len(c.args) > 1:
		return c.command.wrongArity()
	case c.session.onlyListens() && c.out == &c.session.out:
		c.out.Strings("pong", strings.Join(c.args, ""))
	case c.more():
		return echo(c)
	default:
		c.out.Status("PONG")
	}
	return nil
}

func echo(c *Call) error { return c.replyBulk(c.next(), nil) }

func quit(c *Call) error {
	c.session.quitting = true
	c.session.retire() // a client that has the reply can count on that
	return c.replyOK(nil)
}

// database reads the number of a database.
func (c *Call) database() int {
	db := c.intBetween(math.MinInt32, math.MaxInt32)
	c.failIf(db < 0 || db >= c.session.host.engine().Databases(), errNoDatabase)
	return db
}

func selectCommand(c *Call) error {
	db := c.database()
	if c.err != nil {
		return c.err
	}
	c.session.selectDB(db)
	return c.replyOK(nil)
}

// defaultUser is the only user.
const defaultUser = "default"

// logIn takes any password if none is set. A failure leaves the session as it was.
func (c *Call) logIn(user, password string) error {
	// Digests have one length, so the time taken tells nothing of the password's.
	wanted := c.settings().password
	a, b := sha256.Sum256([]byte(password)), sha256.Sum256([]byte(wanted))
	if user != defaultUser || wanted != "" && subtle.ConstantTimeCompare(a[:], b[:]) == 0 {
		return resp.Error("WRONGPASS invalid username-password pair or user is disabled.")
	}
	c.session.authenticated = true
	return nil
}

func auth(c *Call) error {
	switch {
	case len(c.args) > 2:
		return errSyntax
	case len(c.args) == 2:
		return c.replyOK(c.logIn(c.next(), c.next()))
	case !c.session.host.HasPassword():
		return resp.Error("ERR AUTH <password> called without any password configured for the default user. " +
			"Are you sure your configuration is correct?")
	}
	return c.replyOK(c.logIn(defaultUser, c.next()))
}

// protocol returns the version of RESP.
func protocol(resp3 bool) int64 {
	if resp3 {
		return 3
	}
	return 2
}

func hello(c *Call) error {
	s := c.session
	version, name := protocol(s.out.RESP3), s.profile.name
	if c.more() {
		var ok bool
		version, ok = number.ParseInt(c.next())
		c.failIf(!ok, "ERR Protocol version is not an integer or out of range")
		c.failIf(version != 2 && version != 3, "NOPROTO unsupported protocol version")
	}
	var credentials []string
	for c.more() {
		switch option := c.next(); {
		case lower(option) == "auth" && len(c.args) >= 2:
			credentials = c.take(2)
		case lower(option) == "setname" && len(c.args) >= 1:
			name = c.next()
			c.failIf(!isPlain(name), errClientName)
		default:
			return errorf("ERR Syntax error in HELLO option '%s'", excerpt(option, len(option)))
		}
	}
	if c.err == nil && credentials != nil {
		c.err = c.logIn(credentials[0], credentials[1])
	}
	c.failIf(!s.Authenticated(), "NOAUTH HELLO must be called with the client already authenticated, otherwise the "+
		"HELLO <proto> AUTH <user> <pass> option can be used to authenticate the client and select the RESP protocol version at the same time")
	if c.err != nil {
		return c.err
	}
	s.label(&s.profile.name, name)
	c.setProtocol(version == 3)

	c.out.Map(7)
	c.writeBulks("server", "redis", "version", redisVersion, "proto")
	c.out.Int64(version)
	c.out.Bulk("id")
	c.out.Int64(s.id)
	c.writeBulks("mode", "standalone", "role", s.host.roleName(), "modules")
	c.out.Array(0)
	return nil
}

func (c *Call) writeBulks(texts ...string) {
	for _, text := range texts {
		c.out.Bulk(text)
	}
}

func reset(c *Call) error {
	s := c.session
	s.release()
	s.selectDB(0)
	s.label(&s.profile.name, "")
	s.setNoEvict(false)
	s.replies, s.caller.NoTouch = repliesOn, false
	s.authenticated = !s.host.HasPassword()
	c.setProtocol(false)
	c.out.Status("RESET")
	return nil
}
