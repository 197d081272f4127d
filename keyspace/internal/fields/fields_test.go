package fields_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kermes/kermes/keyspace/internal/fields"
)

func TestPack(t *testing.T) {
	assert.Equal(t, "\x01f\x02ab", fields.Pack([]fields.Pair{{Key: "f", Value: "ab"}}))
	for _, n := range []int{0, 127, 128, 16383, 16384} {
		pairs := []fields.Pair{{Value: strings.Repeat("x", n)}, {Key: "f"}}
		packed := fields.Pack(pairs)
		assert.Len(t, packed, int(fields.Size(pairs)))
		assert.Equal(t, pairs, fields.Unpack(nil, packed))
	}
}

func TestUnpackStaysWithinBadInput(t *testing.T) {
	assert.Equal(t, []fields.Pair{{Key: "ab"}}, fields.Unpack(nil, strings.Repeat("\xff", 12)+"\x01ab"))
}
