package engine

import "github.com/kermes/kermes/internal/codec"

// collection is a container of named members: a hash, a set or a sorted set.
type collection interface {
	container
	// find returns the collection's own copy of member.
	find(member string) (stored string, ok bool)
	// remove deletes a member from o, which holds the collection, in a way that
	// can be undone. It returns what Take does.
	remove(s *Slot, o *object, member string) (held string, ok bool)
	events() *memberEvents
}

// memberEvents are a collection's names for what happens to members.
type memberEvents struct {
	class                             Class
	expire, persist, expired, deleted string
}

// Members edits what hashes, sets and sorted sets have in common.
type Members struct{ *Slot }

// Members returns the editor for a key of the given type.
func (s *Slot) Members(want Type) (Members, error) { return Members{s}, s.Value().Expect(want) }

// Expect fails unless the key is missing or of the given type.
func (v *Value) Expect(want Type) error {
	if got := v.Type(); got != want && got != TypeNone {
		return ErrWrongType
	}
	return nil
}

func (m Members) collection() collection { return m.Value().object.data.(collection) }

// Contains reports whether the member is there.
func (m Members) Contains(member string) bool { return m.Value().HasMember(member) }

// HasMember reports whether a hash, set or sorted set has the member.
func (v *Value) HasMember(member string) bool {
	_, ok := v.findMember(member)
	return ok
}

func (v *Value) findMember(member string) (stored string, ok bool) {
	if v == nil {
		return "", false
	}
	return v.object.data.(collection).find(member)
}

// Remove deletes a member, with its deadline, and reports whether it was there.
func (m Members) Remove(member string) bool {
	_, ok := m.Take(member)
	return ok
}

// Take is Remove, and returns a hash's value or a set's own copy of the member.
func (m Members) Take(member string) (held string, ok bool) {
	if !m.Exists() {
		return "", false
	}
	o := m.writable()
	if o.deadlines != nil {
		m.dropDeadline(o, member)
	}
	if held, ok = o.data.(collection).remove(m.Slot, o, member); !ok {
		return "", false
	}
	m.Mention(member)
	if w := m.log(effectDeleteMember); w != nil {
		w.Text(member)
	}
	return held, true
}

func (s *Slot) replayOnMember(effect effect, r *codec.Reader) {
	m, member := Members{s}, r.Text()
	switch t := s.Value().Type(); {
	case t != TypeHash && t != TypeSet && t != TypeZSet, !m.Contains(member):
		s.failEffect(effect, r)
	case effect == effectDeleteMember:
		m.Remove(member)
	default:
		if at := r.Int(); at == never {
			m.PersistMember(member)
		} else {
			m.setMemberDeadline(member, at)
		}
	}
}
