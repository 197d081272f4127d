package hash_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/hash"
)

func TestBinaryKeepsEntriesAndOrder(t *testing.T) {
	for _, n := range sizes {
		m := numbered(n)
		m.DeleteFunc(func(key, _ int) bool { return key%7 == 3 })
		data, err := m.MarshalBinary()
		require.NoError(t, err)
		loaded := numbered(20)
		require.NoError(t, loaded.UnmarshalBinary(data))
		require.Equal(t, m.String(), loaded.String())
		require.Equal(t, m.Sample(5, seeded()), loaded.Sample(5, seeded()))
		for key := range m.Keys() {
			require.True(t, loaded.Delete(key))
		}
	}
}

func TestBinaryFormatIsFixed(t *testing.T) {
	var m hash.Map[string, int]
	m.Set("b", 1)
	m.Set("a", -2)
	data, err := m.MarshalBinary()
	require.NoError(t, err)
	require.Equal(t, "\x01\x08hash s i\x02\x01b\x02\x01a\x03", string(data[:len(data)-8]))
}

func TestFailedLoadChangesNothing(t *testing.T) {
	data, err := numbered(300).MarshalBinary()
	require.NoError(t, err)
	var m hash.Map[int, int8]
	m.Set(1, 2)
	require.ErrorContains(t, m.UnmarshalBinary(data), "does not fit int8")
	require.Error(t, m.UnmarshalBinary(data[1:]))
	require.Error(t, m.UnmarshalBinary(nil))
	for _, text := range []string{`{"3":4,"x":5}`, `{"3":4,"5":300}`, `[1]`, `{"3":4`, `{} {}`, ``} {
		require.Error(t, m.UnmarshalJSON([]byte(text)), text)
	}
	require.NoError(t, m.UnmarshalJSON([]byte("null")))
	require.Equal(t, "map[1:2]", m.String())

	var other hash.Map[string, []int]
	_, err = other.MarshalBinary()
	require.ErrorIs(t, err, errors.ErrUnsupported)
	require.ErrorIs(t, other.UnmarshalBinary(data), errors.ErrUnsupported)
}

func TestJSONLoadsInDocumentOrder(t *testing.T) {
	var numbers hash.Map[int, []string]
	require.NoError(t, json.Unmarshal([]byte(`{"9":["a"], "-1":null, "9":["b"], "4":[]}`), &numbers))
	require.Equal(t, "map[9:[b] -1:[] 4:[]]", numbers.String())

	var hosts hash.Map[netip.Addr, int]
	require.NoError(t, json.Unmarshal([]byte(`{"::1":1, "127.0.0.1":2}`), &hosts))
	require.Equal(t, []int{1, 2}, slices.Collect(hosts.Values()))
}

func TestJSONRefusesKeysThatItCannotHold(t *testing.T) {
	for _, key := range []any{math.NaN(), []int{1}, [2]int{}} {
		var m hash.Map[any, int]
		m.Set(key, 1)
		_, err := json.Marshal(&m)
		require.Error(t, err)
	}
}

func TestFieldHeldByValue(t *testing.T) {
	type user struct{ Visits hash.Map[string, int] }
	users := make([]user, 1)
	require.NoError(t, json.Unmarshal([]byte(`{"Visits":{"b":1,"a":2}}`), &users[0]))
	require.Equal(t, "[{map[b:1 a:2]}]", fmt.Sprint(users))

	// The values of a Go map are not addressable.
	var byName map[string]user
	const text = `{"kim":{"Visits":{"a":2,"b":1}},"lee":{"Visits":{}}}`
	require.NoError(t, json.Unmarshal([]byte(text), &byName))
	data, err := json.Marshal(byName)
	require.NoError(t, err)
	require.Equal(t, text, string(data))
}
