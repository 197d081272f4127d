package engine

import (
	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/streamlog"
	"github.com/kermes/kermes/stream"
)

const effectStreamChanges = firstOwnEffect // a run of the stream's own primitive changes

// Entries is the container of a stream. A payload is an entry's fields, packed.
type Entries = stream.Stream[string]

type streamData streamlog.Log[string]

var noEntries streamData

func (d *streamData) log() *streamlog.Log[string] { return (*streamlog.Log[string])(d) }
func (d *streamData) valueType() Type             { return TypeStream }
func (d *streamData) form() form                  { return formStream }
func (d *streamData) vanishes() bool              { return false }
func (d *streamData) footprint() int              { return d.log().Footprint() }
func (d *streamData) clone() container            { return (*streamData)(d.log().Clone()) }
func (d *streamData) encode(w *codec.Writer)      { d.log().Encode(w, codec.Strings) }

func (d *streamData) decode(r *codec.Reader) {
	if loaded := streamlog.Decode(r, codec.Strings); r.Err() == nil {
		d.log().Replace(loaded)
	}
}

func (d *streamData) weigh() (payload int64) {
	for _, fields := range (*Entries)(d).All() {
		payload += textSize(fields)
	}
	return payload
}

// StreamOf returns the value's entries and groups, for reading.
func StreamOf(v *Value) (*Entries, error) {
	d, err := dataOf(v, &noEntries)
	return (*Entries)(d), err
}

// Stream edits a stream.
type Stream struct {
	*Slot
	routine streamlog.Kinds // changes that bring no snapshot nearer
}

// EditStream returns the editor for a key that is a stream or missing.
func EditStream(s *Slot) (Stream, error) { return Stream{Slot: s}, expect[*streamData](s) }

// Rereading returns the editor for a consumer that reads its pending entries again.
func (s Stream) Rereading() Stream { return Stream{s.Slot, streamlog.PendingPut} }

// Change lets fn write to the stream, which it creates if it is missing, and
// returns the kinds of change that fn made. Whatever fn stores must be the engine's
// to keep: see Own.
func (s Stream) Change(fn func(*Entries) error) (kinds streamlog.Kinds, err error) {
	if !s.Exists() {
		s.create(new(streamData))
	}
	o, journal := s.writable(), &journalOf(s.op).streams
	log, start := o.data.(*streamData).log(), journal.Len()
	log.Attach(journal)
	// Deferred, so that a panic in fn is undone too.
	defer func() {
		log.Attach(nil)
		if changes := journal.Since(start); len(changes) > 0 {
			kinds = changes.Kinds()
			s.record(o, start, changes, kinds)
		}
		// A removal can leave a tree with larger nodes, even if it finds nothing.
		const removals = streamlog.EntryRemoved | streamlog.PendingDeleted | streamlog.ConsumerDeleted
		if kinds&^(removals|streamlog.MetaSet) == 0 {
			s.excuseGrowth()
		}
	}()
	return 0, fn((*Entries)(log))
}

func (s Stream) record(o *object, start int, changes streamlog.Changes[string], kinds streamlog.Kinds) {
	c := s.rememberIn(o, revertStreamChanges)
	c.index, c.stamp = start, uint64(len(changes))
	for fields, sign := range changes.Payloads {
		c.number += int64(sign) * textSize(fields)
	}
	o.payload += c.number

	changed := s.changed || kinds&(streamlog.EntryAdded|streamlog.EntryRemoved) != 0
	if w := s.log(effectStreamChanges); w != nil {
		changes.Encode(w, codec.Strings)
	}
	s.changed = changed
	if kinds&^(streamlog.ConsumerSeen|s.routine) == 0 {
		s.revisited = true
	} else {
		s.regrouped = true
	}
}

func revertStreamChanges(c *change) {
	c.object.data.(*streamData).log().Undo(journalOf(c.slot.op).streams.Since(c.index)[:c.stamp])
	c.object.payload -= c.number
}

func (d *streamData) replay(s *Slot, effect effect, r *codec.Reader) {
	if effect != effectStreamChanges {
		s.failEffect(effect, r)
		return
	}
	// A failure is left in r.
	_, _ = Stream{Slot: s}.Change(func(entries *Entries) error {
		(*streamData)(entries).log().Replay(r, codec.Strings)
		return nil
	})
}
