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
	eventLetters = "g$lshzxetdnocaKEm"
	// allEventLetters is what A stands for.
	allEventLetters = "g$lshzxetda"
	// subkeyLetters ask for the names of hash fields, which events do not carry.
	subkeyLetters = "STIV"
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
		switch i := strings.IndexRune(eventLetters, letter); {
		case i >= 0:
			e |= 1 << i
		case strings.ContainsRune(subkeyLetters, letter):
			return 0, "subkey notifications (S, T, I and V) are not supported"
		default:
			return 0, "Invalid event class character. Use 'Ag$lshzxeKEtmdnocaSTIV'."
		}
	}
	return e, ""
}

func (e events) has(letter rune) bool { return e&(1<<strings.IndexRune(eventLetters, letter)) != 0 }

func (e events) String() string {
	text, letters := "", eventLetters
	if all, _ := parseEvents("A"); e&all == all {
		text, letters = "A", "KEm" // Redis then leaves out n, o and c, though they hold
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

// notify publishes a keyspace notification.
func (h *Host) notify(event engine.Event) {
	wanted, hub, db := h.settings.Load().events, &h.engine().Hub, strconv.Itoa(event.DB)
	if wanted.has('K') {
		hub.Publish(pubsub.Channel, "__keyspace@"+db+"__:"+event.Key, event.Name)
	}
	if wanted.has('E') {
		hub.Publish(pubsub.Channel, "__keyevent@"+db+"__:"+event.Name, event.Key)
	}
}
