package command

import (
	"strconv"
	"strings"

	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/pubsub"
)

// events is the setting notify-keyspace-events, with a bit for each of eventLetters.
type events uint32

const (
	// eventLetters is in the order in which Redis prints them.
	eventLetters = "g$lshzxetdnocaKEmSTIV"
	// allEventLetters is what A stands for.
	allEventLetters = "g$lshzxetda"
)

// eventClasses leaves out modules (d) and arrays (a), of which there are none.
var eventClasses = map[rune]engine.Class{
	'g': engine.ClassGeneric, '$': engine.ClassString, 'l': engine.ClassList, 's': engine.ClassSet,
	'h': engine.ClassHash, 'z': engine.ClassZSet, 't': engine.ClassStream, 'x': engine.ClassExpired,
	'e': engine.ClassEvicted, 'm': engine.ClassMiss, 'n': engine.ClassNew, 'o': engine.ClassOverwritten,
	'c': engine.ClassTypeChanged,
}

func parseEvents(text string) (e events, complaint string) {
	for _, letter := range strings.ReplaceAll(text, "A", allEventLetters) {
		i := strings.IndexRune(eventLetters, letter)
		if i < 0 {
			return 0, "Invalid event class character. Use 'Ag$lshzxeKEtmdnocaSTIV'."
		}
		e |= 1 << i
	}
	return e, ""
}

func (e events) has(letter rune) bool { return e&(1<<strings.IndexRune(eventLetters, letter)) != 0 }

func (e events) String() string {
	text, letters := "", eventLetters
	if all, _ := parseEvents("A"); e&all == all {
		text, letters = "A", "KEmSTIV" // Redis then leaves out n, o and c, though they hold
	}
	for _, letter := range letters {
		if e.has(letter) {
			text += string(letter)
		}
	}
	return text
}

// classes returns those that some channel is to hear of.
func (e events) classes() (classes engine.Class) {
	if e.has('K') || e.has('E') {
		for letter, class := range eventClasses {
			if e.has(letter) {
				classes |= class
			}
		}
	}
	if e.has('h') && (e.has('S') || e.has('T') || e.has('I') || e.has('V')) {
		classes |= engine.ClassHash | engine.ClassFields
	}
	return classes
}

// observe has the engine tell the Host what it now needs to hear, and no more. The
// Op must be exclusive.
func (h *Host) observe(op *engine.Op) {
	if old := h.observer.Swap(nil); old != nil {
		op.Unobserve(old)
	}
	o := &engine.Observer{Classes: h.settings.Load().events.classes(), Event: h.notify}
	if h.tracking.clients() > 0 {
		o.Changed, o.Flushed = h.tracking.changed, h.tracking.flushed
	}
	if !h.closed.Load() && (o.Classes != 0 || o.Changed != nil) {
		op.Observe(o)
		h.observer.Store(o)
	}
}

// notify publishes a keyspace notification, on each kind of channel that is wanted.
func (h *Host) notify(e engine.Event) {
	wanted, db := h.settings.Load().events, strconv.Itoa(e.DB)
	send := func(letter rune, kind, topic, payload string) {
		if wanted.has(letter) {
			h.engine().Hub.Publish(pubsub.Channel, "__"+kind+"@"+db+"__:"+topic, payload)
		}
	}
	send('K', "keyspace", e.Key, e.Name)
	send('E', "keyevent", e.Name, e.Key)
	if len(e.Fields) == 0 {
		return
	}
	fields := withLengths(e.Fields...)
	send('S', "subkeyspace", e.Key, e.Name+"|"+fields)
	send('T', "subkeyevent", e.Name, withLengths(e.Key)+"|"+fields)
	if wanted.has('I') && !strings.Contains(e.Key, "\n") { // or the channel would be ambiguous
		for _, field := range e.Fields {
			send('I', "subkeyspaceitem", e.Key+"\n"+field, e.Name)
		}
	}
	send('V', "subkeyspaceevent", e.Name+"|"+e.Key, fields)
}

// withLengths spells names as in "1:a,2:bc".
func withLengths(names ...string) string {
	parts := make([]string, len(names))
	for i, name := range names {
		parts[i] = strconv.Itoa(len(name)) + ":" + name
	}
	return strings.Join(parts, ",")
}
