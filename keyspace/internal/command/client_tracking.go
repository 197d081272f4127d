package command

import (
	"slices"
	"strings"

	"github.com/kermes/kermes/internal/resp"
)

// setTracker starts, changes or, with nil, stops the session's tracking.
func (s *Session) setTracker(t *tracker) error {
	if t == nil && s.profile.tracker == nil {
		return nil
	}
	s.mu.Lock()
	s.profile.tracker = t
	s.mu.Unlock()
	s.caching = s.caching && t != nil
	if others := s.host.tracking.set(s.id, t); t == nil && others > 0 {
		return nil
	}
	return alone(&s.scope, s.host.observe)
}

func clientTracking(c *Call) error {
	mode, t := c.option(), &tracker{session: c.session}
	for c.more() {
		switch option := c.option(); {
		case option == "redirect" && c.more():
			c.failIf(t.redirect != nil, "ERR A client can only redirect to a single other client")
			t.redirect = c.session.host.session(c.int64())
			c.failIf(t.redirect == nil, "ERR The client ID you want redirect to does not exist")
		case option == "prefix" && c.more():
			t.prefixes = append(t.prefixes, strings.Clone(c.next()))
		case option == "bcast":
			t.broadcast = true
		case option == "optin":
			t.optIn = true
		case option == "optout":
			t.optOut = true
		case option == "noloop":
			t.noLoop = true
		default:
			return errSyntax
		}
	}
	switch {
	case c.err != nil:
		return c.err
	case mode == "off":
		return c.replyOK(c.session.setTracker(nil))
	case mode != "on":
		return errSyntax
	}
	if err := t.follow(c.session.profile.tracker); err != nil {
		return err
	}
	return c.replyOK(c.session.setTracker(t))
}

// maxPrefixes bounds what one client adds to the cost of every write.
const maxPrefixes = 1000

// follow checks that t may take the place of old, if there is one, and adds its prefixes.
func (t *tracker) follow(old *tracker) error {
	const switching = " before disabling tracking for this client, and then re-enabling it with a different mode."
	if old == nil {
		old = &tracker{broadcast: t.broadcast}
	}
	switch {
	case !t.broadcast && len(t.prefixes) > 0:
		return resp.Error("ERR PREFIX option requires BCAST mode to be enabled")
	case t.broadcast != old.broadcast:
		return resp.Error("ERR You can't switch BCAST mode on/off" + switching)
	case t.broadcast && (t.optIn || t.optOut):
		return resp.Error("ERR OPTIN and OPTOUT are not compatible with BCAST")
	case t.optIn && t.optOut:
		return resp.Error("ERR You can't specify both OPTIN mode and OPTOUT mode")
	case t.optIn && old.optOut || t.optOut && old.optIn:
		return resp.Error("ERR You can't switch OPTIN/OPTOUT mode" + switching)
	case len(t.prefixes) > 0 && len(t.prefixes)+len(old.prefixes) > maxPrefixes:
		return errorf("ERR a client may track at most %d prefixes", maxPrefixes)
	}
	for i, prefix := range t.prefixes {
		if err := checkOverlap(prefix, old.prefixes, "an existing"); err != nil {
			return err
		}
		if err := checkOverlap(prefix, t.prefixes[i+1:], "another provided"); err != nil {
			return err
		}
	}
	if t.broadcast && len(t.prefixes) == 0 {
		t.prefixes = []string{""}
	}
	t.prefixes = append(t.prefixes, old.prefixes...)
	slices.Sort(t.prefixes)
	t.prefixes = slices.Compact(t.prefixes)
	return nil
}

func checkOverlap(prefix string, others []string, which string) error {
	for _, other := range others {
		if strings.HasPrefix(prefix, other) || strings.HasPrefix(other, prefix) {
			return errorf("ERR Prefix '%s' overlaps with %s prefix '%s'. Prefixes for a single client must not overlap.", prefix, which, other)
		}
	}
	return nil
}

func clientCaching(c *Call) error {
	switch t, answer := c.session.profile.tracker, c.option(); {
	case t == nil:
		return resp.Error("ERR CLIENT CACHING can be called only when the client is in tracking mode with OPTIN or OPTOUT mode enabled")
	case answer == "yes" && !t.optIn:
		return resp.Error("ERR CLIENT CACHING YES is only valid when tracking is enabled in OPTIN mode.")
	case answer == "no" && !t.optOut:
		return resp.Error("ERR CLIENT CACHING NO is only valid when tracking is enabled in OPTOUT mode.")
	case answer != "yes" && answer != "no":
		return errSyntax
	}
	c.session.caching = true
	return c.replyOK(nil)
}

// redirectID is -1 without tracking, and 0 without a redirect. t may be nil.
func (t *tracker) redirectID() int64 {
	switch {
	case t == nil:
		return -1
	case t.redirect == nil:
		return 0
	}
	return t.redirect.id
}

func clientGetRedir(c *Call) error { return c.replyInt64(c.session.profile.tracker.redirectID(), nil) }

// mark is a word to show under a condition.
type mark struct {
	word string
	on   bool
}

func marked(marks ...mark) (words []string) {
	for _, m := range marks {
		if m.on {
			words = append(words, m.word)
		}
	}
	return words
}

func clientTrackingInfo(c *Call) error {
	t, caching := c.session.profile.tracker, c.session.caching
	flags, prefixes := []string{"off"}, []string(nil)
	if t != nil {
		prefixes = t.prefixes
		flags = marked(mark{"on", true}, mark{"bcast", t.broadcast},
			mark{"optin", t.optIn}, mark{"caching-yes", t.optIn && caching},
			mark{"optout", t.optOut}, mark{"caching-no", t.optOut && caching},
			mark{"noloop", t.noLoop}, mark{"broken_redirect", t.broken.Load()})
	}
	c.out.Map(3)
	c.out.Bulk("flags")
	c.out.Set(len(flags))
	c.writeBulks(flags...)
	c.out.Bulk("redirect")
	c.out.Int64(t.redirectID())
	c.out.Bulk("prefixes")
	return c.replyStrings(prefixes, nil)
}
