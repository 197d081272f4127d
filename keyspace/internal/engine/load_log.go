package engine

import (
	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/persist"
)

// batch is a run of log records, which goes through a loader as a section does.
// A record that only sets strings depends on nothing before it, so it is decoded
// on any core and filed with no Op. Any other is replayed in its turn.
type batch struct {
	bytes   []byte
	records []batched
}

type batched struct {
	at   persist.Place
	end  int // in bytes
	keys int // how many of the decoder's it has set, or 0 if it must be replayed
}

// record takes the log's next record.
func (l *loader) record(record []byte, at persist.Place) error {
	if len(record) > 4*sectionSize { // too long to copy
		if err := l.finish(); err != nil {
			return err
		}
		return asDamage(l.stage.Replay(record))
	}
	if l.filling == nil {
		select {
		case <-l.failed:
			return l.finish()
		case l.filling = <-l.decoders:
		}
	}
	b := &l.filling.batch
	b.bytes = append(b.bytes, record...)
	b.records = append(b.records, batched{at: at, end: len(b.bytes)})
	if len(b.bytes)+len(b.records) >= sectionSize {
		l.startBatch()
	}
	return nil
}

func (l *loader) startBatch() {
	d := l.filling
	l.filling = nil
	l.start(d, func() { d.decodeBatch(l.stage) }, func() error { return d.fileBatch(l.stage) })
}

func (d *decoder) decodeBatch(stage *Engine) {
	r, start := new(codec.Reader), 0
	for i := range d.batch.records {
		record, before := &d.batch.records[i], len(d.keys)
		if r.Reset(d.batch.bytes[start:record.end]); !d.decodeStrings(stage, r) {
			d.keys = d.keys[:before]
		}
		record.keys, start = len(d.keys)-before, record.end
	}
}

// decodeStrings reports whether a record is sound, and only sets plain strings.
func (d *decoder) decodeStrings(stage *Engine, r *codec.Reader) bool {
	for r.More() {
		if effect(r.Byte()) != effectKey {
			return false
		}
		db, name := stage.readDB(r), r.Blob()
		if effect(r.Byte()) != effectSetValue {
			return false
		}
		if ahead := *r; form(ahead.Byte())&^withDeadline != formText {
			return false
		}
		d.add(db, string(name), stage.decodeValue(r))
	}
	return r.Err() == nil
}

func (d *decoder) fileBatch(stage *Engine) error {
	keys, start := d.keys, 0
	for _, record := range d.batch.records {
		if record.keys == 0 {
			if err := stage.Replay(d.batch.bytes[start:record.end]); err != nil {
				return blame(record.at, err)
			}
		}
		for i := range record.keys {
			keys[i].file(stage)
		}
		keys, start = keys[record.keys:], record.end
	}
	return nil
}
