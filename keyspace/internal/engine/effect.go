package engine

import "github.com/kermes/kermes/internal/codec"

// effect is one way in which data changes. A log record is a run of effects,
// each a code and its operands. The codes are stored in files: never reuse one.
type effect byte

const (
	// On databases.
	effectFlush effect = 1 // database
	effectSwap  effect = 2 // database, database
	effectKey   effect = 3 // database, name: the key that the next effects change

	// On the engine.
	effectSetBlob    effect = 4 // name, content
	effectDeleteBlob effect = 5 // name
	effectFormat     effect = 6 // version: a later format starts with it each record that format 1 can't read

	// On any key.
	effectSetValue       effect = 8 // a whole value
	effectDelete         effect = 9
	effectDeadline       effect = 10 // Unix milliseconds
	effectMoveFrom       effect = 11 // database, name
	effectCopyFrom       effect = 12 // database, name
	effectMemberDeadline effect = 13 // member, Unix milliseconds
	effectDeleteMember   effect = 14 // member

	// firstOwnEffect is where the codes start that each type defines for itself.
	firstOwnEffect effect = 32
)

// log starts an effect in the Op's record, for the caller to add its operands.
// It returns nil if there is no log.
func (op *Op) log(effect effect) *codec.Writer {
	if op.engine.settings.Log == nil {
		return nil
	}
	op.record.Byte(byte(effect))
	return &op.record
}

// log is Op.log for an effect on the key. It also marks the key as changed, which
// watchers hear of only if the effect has pushed an undo record.
func (s *Slot) log(effect effect) *codec.Writer {
	s.changed = true
	if s.op.engine.settings.Log == nil {
		return nil
	}
	return s.startEffect(effect)
}

func (s *Slot) startEffect(effect effect) *codec.Writer {
	if s.op.logged != s {
		s.op.logged = s
		s.writeKey(s.op.log(effectKey))
	}
	return s.op.log(effect)
}

func (s *Slot) writeKey(w *codec.Writer) {
	w.Count(s.db)
	w.Text(s.name)
}

// Replay applies a log record: all of it, or else none. The engine must have no
// Log. It sets no sweeper, and one that is set already would make the next record
// meet other data: replay into a Stage.
func (e *Engine) Replay(record []byte) error {
	op, err := e.lockAll()
	if err != nil {
		return err
	}
	defer op.unlock()
	op.replaying = true
	defer func() { op.replaying = false }()
	e.replayed.Reset(record)
	_, err = op.commit(Writing, op.replay(&e.replayed))
	return err
}

func (op *Op) replay(r *codec.Reader) error {
	var slot *Slot
	for r.More() {
		switch effect := effect(r.Byte()); {
		case effect == effectFlush:
			op.Flush(op.engine.readDB(r))
			slot = nil
		case effect == effectSwap:
			op.Swap(op.engine.readDB(r), op.engine.readDB(r))
			slot = nil
		case effect == effectKey:
			slot = op.readKey(r)
		case effect == effectSetBlob:
			op.SetBlob(r.Text(), r.Text())
		case effect == effectDeleteBlob:
			if name := r.Text(); !op.DeleteBlob(name) {
				r.Failf("the blob %q is missing", name)
			}
		case effect == effectFormat:
			if err := readVersion(r); err != nil {
				return err
			}
		case slot == nil:
			r.Failf("effect %d names no key", effect)
		default:
			slot.replay(effect, r)
		}
	}
	return r.Err()
}

func (e *Engine) readDB(r *codec.Reader) int {
	db := r.Count()
	if db >= e.databases {
		r.Failf("database %d is used, but only %d are configured", db, e.databases)
		return 0
	}
	return db
}

func (op *Op) readKey(r *codec.Reader) *Slot { return op.KeyIn(op.engine.readDB(r), r.Text()) }

func (s *Slot) replay(effect effect, r *codec.Reader) {
	switch v := s.Value(); {
	case effect == effectSetValue:
		if v := s.op.engine.decodeValue(r); r.Err() == nil {
			s.setValue(v)
		}
	case effect == effectMoveFrom, effect == effectCopyFrom:
		source := s.op.readKey(r)
		switch {
		case !source.Exists():
			r.Failf("the source key %q is missing", source.name)
		case effect == effectMoveFrom:
			s.MoveFrom(source)
		default:
			s.CopyFrom(source)
		}
	case v == nil:
		r.Failf("effect %d is on the missing key %q", effect, s.name)
	case effect == effectDelete:
		s.Delete()
	case effect == effectDeadline:
		s.setDeadline(r.Int())
	case effect == effectMemberDeadline, effect == effectDeleteMember:
		s.replayOnMember(effect, r)
	case v.object == nil:
		s.replayOnString(effect, r)
	default:
		v.object.data.replay(s, effect, r)
	}
}

// failEffect rejects an effect that the key's type does not have, or that does
// not fit what the key holds.
func (s *Slot) failEffect(effect effect, r *codec.Reader) {
	r.Failf("effect %d does not apply to the key %q", effect, s.name)
}
