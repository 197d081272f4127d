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
