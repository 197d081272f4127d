package command

import (
	"strings"

	"github.com/kermes/kermes/internal/resp"
)

const errClientName resp.Error = "ERR Client names cannot contain spaces, newlines or special characters."

// isPlain reports whether text can stand as one word in a line of CLIENT LIST or INFO.
func isPlain(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '!' || r > '~' })
}

// label sets a field of the session's profile.
func (s *Session) label(field *string, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	*field = strings.Clone(text)
}

func clientID(c *Call) error { return c.replyInt64(c.session.id, nil) }

func clientGetName(c *Call) error {
	return c.replyBulkOrNull(c.session.profile.name, c.session.profile.name != "", nil)
}

func clientSetName(c *Call) error {
	name := c.next()
	if !isPlain(name) {
		return errClientName
	}
	c.session.label(&c.session.profile.name, name)
	return c.replyOK(nil)
}

func clientSetInfo(c *Call) error {
	attribute, value := c.next(), c.next()
	var field *string
	switch lower(attribute) {
	case "lib-name":
		field = &c.session.profile.library
	case "lib-ver":
		field = &c.session.profile.version
	default:
		return errorf("ERR Unrecognized option '%s'", excerpt(attribute, len(attribute)))
	}
	if !isPlain(value) {
		return errorf("ERR %s cannot contain spaces, newlines or special characters.", attribute)
	}
	c.session.label(field, value)
	return c.replyOK(nil)
}

// onOrOff reads a switch.
func (c *Call) onOrOff() (on bool) {
	option := c.option()
	c.failIf(option != "on" && option != "off", errSyntax)
	return option == "on"
}

func (s *Session) setNoEvict(on bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.profile.noEvict = on
}

// clientNoEvict has only the flag to set, since no client is ever evicted.
func clientNoEvict(c *Call) error {
	if on := c.onOrOff(); c.err == nil {
		c.session.setNoEvict(on)
	}
	return c.replyOK(c.err)
}

func clientNoTouch(c *Call) error {
	if on := c.onOrOff(); c.err == nil {
		c.session.caller.NoTouch = on
	}
	return c.replyOK(c.err)
}

// replyMode is the choice of CLIENT REPLY.
type replyMode uint8

const (
	repliesOn replyMode = iota
	repliesOff
	skipThisReply
	skipNextReply // and this one
)

func clientReply(c *Call) error {
	switch s := c.session; c.option() {
	case "on":
		s.replies = repliesOn
	case "off":
		s.replies = repliesOff
	case "skip":
		if s.replies != repliesOff {
			s.replies = skipNextReply
		}
	default:
		return errSyntax
	}
	return c.replyOK(nil)
}

// dropReply takes back the reply to a client's command, as CLIENT REPLY asked.
// Confirmations of subscriptions are pushes, and stay.
func (s *Session) dropReply(command *Command, failed bool) {
	if failed || command.Flags&(PubSub|WhileSubscribed) != PubSub|WhileSubscribed || s.multi != nil {
		s.out.Buf = s.out.Buf[:s.call.replyAt]
	}
	switch s.replies {
	case skipNextReply:
		s.replies = skipThisReply
	case skipThisReply:
		s.replies = repliesOn
	}
}

// wrongSubcommand is the error for more arguments than a subcommand takes, where its
// arity allows any number.
func (c *Call) wrongSubcommand() error {
	return errorf("ERR unknown subcommand or wrong number of arguments for '%s'. Try %s HELP.", c.words[1], strings.ToUpper(c.words[0]))
}

func clientUnblock(c *Call) error {
	if len(c.args) > 2 {
		return c.wrongSubcommand()
	}
	id, cause := c.next(), errTimedOut
	if c.accept("error") {
		cause = resp.Error("UNBLOCKED client unblocked via CLIENT UNBLOCK")
	} else if c.more() && !c.accept("timeout") {
		return resp.Error("ERR CLIENT UNBLOCK reason should be TIMEOUT or ERROR")
	}
	s := c.session.host.session(c.parseInt(id))
	return c.replyFlag(c.err == nil && s != nil && s.endWait(cause), c.err)
}

var clientHelp = help(
	"CACHING YES | NO: Says whether to track the next command's keys, under OPTIN or OPTOUT.",
	"GETNAME: Gives this connection's name.",
	"GETREDIR: Gives the ID that invalidations go to: 0 for this connection, -1 for none.",
	"ID: Gives this connection's ID.",
	"INFO: Describes this connection.",
	"KILL <ip:port>: Closes the connection from that address.",
	"KILL [ID <id>] [TYPE <type>] [ADDR <ip:port>] [LADDR <ip:port>] [USER <name>] [MAXAGE <seconds>] [SKIPME YES | NO]: Closes the connections that fit.",
	"LIST [TYPE <type> | ID <id> ...]: Describes connections, one a line.",
	"NO-EVICT ON | OFF: Sets a flag. This server evicts no clients.",
	"NO-TOUCH ON | OFF: Says whether this connection leaves keys' idle times and frequencies alone.",
	"PAUSE <milliseconds> [WRITE | ALL]: Holds back every client's writes, or all commands.",
	"REPLY ON | OFF | SKIP: Turns replies on or off, or drops the next one.",
	"SETINFO LIB-NAME <name> | LIB-VER <version>: Records which library this connection uses.",
	"SETNAME <name>: Names this connection.",
	"TRACKING ON | OFF [REDIRECT <id>] [BCAST] [PREFIX <prefix> ...] [OPTIN] [OPTOUT] [NOLOOP]: Tells this connection when keys that it may cache change.",
	"TRACKINGINFO: Gives this connection's tracking options.",
	"UNBLOCK <id> [TIMEOUT | ERROR]: Ends a connection's blocking command.",
	"UNPAUSE: Ends a pause.",
)
