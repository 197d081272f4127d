package keyspace_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/keyspace"
)

// plainKey is the model of a key. A string is one element, and a set's members have
// the value 0.
type plainKey struct {
	kind     keyspace.Type
	elements []string
	members  map[string]int
	expiries map[string]time.Time
	deadline time.Time
}

func (k *plainKey) clone() *plainKey {
	return &plainKey{k.kind, slices.Clone(k.elements), maps.Clone(k.members), maps.Clone(k.expiries), k.deadline}
}

func (k *plainKey) ranked() []string {
	return slices.SortedFunc(maps.Keys(k.members), func(a, b string) int { return cmp.Or(k.members[a]-k.members[b], cmp.Compare(a, b)) })
}

func (k *plainKey) remove(member string) {
	delete(k.members, member)
	delete(k.expiries, member)
}

// put reports whether the member is new.
func (k *plainKey) put(member string, value int) bool {
	_, had := k.members[member]
	k.remove(member)
	k.members[member] = value
	return !had
}

type plainDB struct {
	*testing.T
	*rand.Rand
	now  time.Time
	keys map[string]*plainKey
}

// tidy removes what is due or empty.
func (m *plainDB) tidy() {
	for name, k := range m.keys {
		for member, at := range k.expiries {
			if !at.After(m.now) {
				k.remove(member)
			}
		}
		if len(k.elements)+len(k.members) == 0 || !k.deadline.IsZero() && !k.deadline.After(m.now) {
			delete(m.keys, name)
		}
	}
}

// edit compares a call's outcome with what fn does to the key.
func (m *plainDB) edit(name string, kind keyspace.Type, got any, err error, fn func(k *plainKey) any) {
	if m.keys[name] == nil {
		m.keys[name] = &plainKey{kind: kind, members: map[string]int{}, expiries: map[string]time.Time{}}
	}
	if m.keys[name].kind != kind {
		require.ErrorIs(m, err, keyspace.ErrWrongType)
		return
	}
	require.NoError(m, err)
	require.Equal(m, fn(m.keys[name]), got)
}

func (m *plainDB) step(s *keyspace.Scope) {
	name, other, member := "k"+strconv.Itoa(m.IntN(8)), "k"+strconv.Itoa(m.IntN(8)), "m"+strconv.Itoa(m.IntN(5))
	n, ttl, old := m.IntN(4), time.Duration(1+m.IntN(60))*time.Second, m.keys[name]
	defer m.tidy()
	switch m.IntN(16) {
	case 0:
		done(s.Str(name).Set(strconv.Itoa(n)))
		m.keys[name] = &plainKey{kind: keyspace.TypeString, elements: []string{strconv.Itoa(n)}}
	case 1:
		sum, err := s.Str(name).ExpiringOnce(ttl).Incr(1)
		m.edit(name, keyspace.TypeString, sum, err, func(k *plainKey) any {
			sum := good(strconv.ParseInt(append(k.elements, "0")[0], 10, 64)) + 1
			k.elements, k.deadline = []string{fmt.Sprint(sum)}, cmp.Or(k.deadline, m.now.Add(ttl))
			return sum
		})
	case 2, 3:
		length, err := s.List(name).Capped(n + 2).PushBack(member)
		m.edit(name, keyspace.TypeList, length, err, func(k *plainKey) any {
			k.elements = append(k.elements, member)[max(len(k.elements)-n-1, 0):]
			return len(k.elements)
		})
	case 4:
		value, _, err := s.List(name).PopFront()
		m.edit(name, keyspace.TypeList, value, err, func(k *plainKey) any {
			first := append(k.elements, "")[0]
			k.elements = k.elements[min(1, len(k.elements)):]
			return first
		})
	case 5:
		added, err := s.Hash(name).Set(member, strconv.Itoa(n))
		m.edit(name, keyspace.TypeHash, added, err, func(k *plainKey) any { return k.put(member, n) })
	case 6:
		sum, err := s.Hash(name).Incr(member, 1)
		m.edit(name, keyspace.TypeHash, int(sum), err, func(k *plainKey) any { k.members[member]++; return k.members[member] })
	case 7:
		added, err := s.Set(name).Expiring(ttl).Add(member)
		m.edit(name, keyspace.TypeSet, added, err, func(k *plainKey) any { k.deadline = m.now.Add(ttl); return k.put(member, 0) })
	case 8:
		added, err := s.ZSet(name).Capped(3).Add(member, float64(n))
		m.edit(name, keyspace.TypeZSet, added, err, func(k *plainKey) any {
			added := k.put(member, n)
			if len(k.members) > 3 {
				k.remove(k.ranked()[0])
			}
			return added
		})
	case 9:
		top, _, err := s.ZSet(name).PopMin()
		m.edit(name, keyspace.TypeZSet, top.Member, err, func(k *plainKey) any {
			first := append(k.ranked(), "")[0]
			k.remove(first)
			return first
		})
	case 10, 11:
		kind := []keyspace.Type{keyspace.TypeHash, keyspace.TypeSet, keyspace.TypeZSet}[n%3]
		expire := []func(keyspace.Expiry, keyspace.ExpireIf, ...string) ([]keyspace.ExpireOutcome, error){
			s.Hash(name).ExpireFields, s.Set(name).ExpireMembers, s.ZSet(name).ExpireMembers}[n%3]
		outcomes, err := expire(keyspace.After(ttl/10), keyspace.Always, member)
		m.edit(name, kind, outcomes, err, func(k *plainKey) any {
			if _, ok := k.members[member]; !ok {
				return []keyspace.ExpireOutcome{keyspace.MemberMissing}
			}
			k.expiries[member] = m.now.Add(ttl / 10)
			return []keyspace.ExpireOutcome{keyspace.MemberChanged}
		})
	case 12:
		if require.Equal(m, old != nil, good(s.Key(name).Expire(ttl))); old != nil {
			old.deadline = m.now.Add(ttl)
		}
	case 13:
		require.Equal(m, old != nil, good(s.Key(name).Drop()))
		delete(m.keys, name)
	case 14:
		if require.Equal(m, old == nil, errors.Is(s.Key(name).Rename(other), keyspace.ErrNoKey)); old != nil {
			delete(m.keys, name)
			m.keys[other] = old
		}
	case 15:
		copied, _ := s.Key(name).Copy(other, keyspace.CopyOptions{})
		if require.Equal(m, old != nil && m.keys[other] == nil, copied); copied {
			m.keys[other] = old.clone()
		}
	}
}

func (m *plainDB) compare(s *keyspace.Scope) {
	for name, k := range m.keys {
		require.Equal(m, k.kind, good(s.Key(name).Type()))
		require.True(m, k.deadline.Equal(found(s.Key(name).Deadline()).Value))
		switch k.kind {
		case keyspace.TypeString:
			require.Equal(m, just(k.elements[0]), found(s.Str(name).Get()))
		case keyspace.TypeList:
			require.Equal(m, k.elements, good(s.List(name).All()))
		case keyspace.TypeSet:
			require.Equal(m, k.ranked(), slices.Sorted(slices.Values(good(s.Set(name).All()))))
		case keyspace.TypeZSet:
			require.Equal(m, k.ranked(), membersOf(s.ZSet(name).All()))
		default:
			want := map[string]string{}
			for member, value := range k.members {
				want[member] = strconv.Itoa(value)
			}
			require.Equal(m, want, good(s.Hash(name).Map()))
		}
	}
	require.Equal(m, slices.Sorted(maps.Keys(m.keys)), good(s.Keys("*")))
	require.Equal(m, len(m.keys), good(s.Len()))
}

func TestAgainstAPlainModel(t *testing.T) {
	db, clock := frozen(t, keyspace.Options{})
	m := &plainDB{t, rand.New(rand.NewPCG(1, 2)), epoch0, map[string]*plainKey{}}
	for range 2500 {
		m.step(&db.Scope)
		if m.IntN(4) == 0 {
			before, outcome := map[string]*plainKey{}, []error{nil, errChanged}[m.IntN(2)]
			for name, k := range m.keys {
				before[name] = k.clone()
			}
			require.Equal(t, outcome, db.Update(func(tx *keyspace.Tx) error {
				for range m.IntN(6) {
					m.step(&tx.Scope)
				}
				m.compare(&tx.Scope)
				return outcome
			}))
			if outcome != nil {
				m.keys = before
			}
		}
		m.now = m.now.Add(time.Duration(m.IntN(5)) * 100 * time.Millisecond)
		clock.Set(m.now)
		m.tidy()
		m.compare(&db.Scope)
	}
}
