package lua

import (
	"bytes"
	"math"
	"strings"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

func msgpackLibrary() *table {
	return newLibrary(
		member{"_NAME", text("cmsgpack")}, member{"_VERSION", text("lua-cmsgpack 0.4.0")},
		def("pack", msgpackPack),
		def("unpack", func(m *machine) int { return m.unpackMessages(m.textArg(1), 0, 0) }),
		def("unpack_one", func(m *machine) int { return m.unpackMessages(m.textArg(1), 1, m.intOr(2, 0)) }),
		def("unpack_limit", func(m *machine) int { return m.unpackMessages(m.textArg(1), m.intArg(2), m.intOr(3, 0)) }),
	)
}

// maxPackedDepth is where cmsgpack writes nil for a table, which is how it ends a cycle.
const maxPackedDepth = 16

type packer struct {
	machine *machine
	out     bytes.Buffer
	encoder *msgpack.Encoder
}

func msgpackPack(m *machine) int {
	m.require(m.args() > 0, 0, "MessagePack pack needs input.")
	p := &packer{machine: m}
	p.encoder = msgpack.NewEncoder(&p.out)
	for i := 1; i <= m.args(); i++ {
		p.pack(m.arg(i), 0)
	}
	return m.result(text(p.out.String()))
}

// pack drops the encoder's errors, which could only be the buffer's.
func (p *packer) pack(v value, depth int) {
	s, _ := v.(text)
	p.machine.reserve(int64(p.out.Len())+int64(len(s)), len(s))
	switch v := v.(type) {
	case text:
		_ = p.encoder.EncodeString(string(v))
		return
	case boolean:
		_ = p.encoder.EncodeBool(bool(v))
		return
	case number:
		switch f := float64(v); {
		case float64(toInteger(f)) == f:
			_ = p.encoder.EncodeInt(toInteger(f))
		case float64(float32(f)) == f:
			_ = p.encoder.EncodeFloat32(float32(f))
		default:
			_ = p.encoder.EncodeFloat64(f)
		}
		return
	case *table:
		if depth < maxPackedDepth {
			p.packTable(v, depth+1)
			return
		}
	}
	_ = p.encoder.EncodeNil()
}

func (p *packer) packTable(t *table, depth int) {
	p.machine.work(len(t.array) + len(t.nodes))
	n, isList := t.count(), true
	for i := 1; i <= n && isList; i++ {
		isList = t.at(i) != none
	}
	if isList {
		_ = p.encoder.EncodeArrayLen(n)
		for i := range n {
			p.pack(t.at(i+1), depth)
		}
		return
	}
	_ = p.encoder.EncodeMapLen(n)
	for key, v := range t.all {
		p.pack(key, depth)
		p.pack(v, depth)
	}
}

type unpacker struct {
	machine *machine
	rest    *strings.Reader
	decoder *msgpack.Decoder
}

// unpackMessages pushes up to limit values, after the offset of the next. If limit and
// offset are both 0, it pushes all values and no offset.
func (m *machine) unpackMessages(packed string, limit, offset int) int {
	switch {
	case limit < 0 || offset < 0:
		m.fail("Invalid request to unpack with offset of %d and limit of %d.", offset, len(packed))
	case offset > len(packed):
		m.fail("Start offset %d greater than input length %d.", offset, len(packed))
	}
	all := limit == 0 && offset == 0
	if all {
		limit = math.MaxInt
	}
	u := unpacker{machine: m, rest: strings.NewReader(packed[offset:])}
	u.decoder = msgpack.NewDecoder(u.rest)
	m.state.SetTop(1)
	for m.args() <= limit && u.rest.Len() > 0 {
		u.needRoom(m.hasRoom(1))
		m.state.Push(u.value(0))
	}
	if all {
		return m.args() - 1
	}
	next := -1
	if u.rest.Len() > 0 {
		next = len(packed) - u.rest.Len()
	}
	m.state.Replace(1, number(next))
	return m.args()
}

func (u *unpacker) needRoom(has bool) {
	if !has {
		u.machine.fail("stack overflow (too many return values at once; use unpack_one or unpack_limit instead.)")
	}
}

// need takes what the decoder returns, which for a known code fails only at the end.
func need[T any](v T, err error) func(*unpacker) T {
	return func(u *unpacker) T {
		if err != nil {
			u.machine.fail("Missing bytes in input.")
		}
		return v
	}
}

func (u *unpacker) value(depth int) value {
	u.machine.work(2)
	u.needRoom(depth < maxDataDepth)
	d := u.decoder
	switch code := need(d.PeekCode())(u); {
	case code == msgpcode.Nil:
		_ = d.DecodeNil() // it has been seen
		return none
	case code == msgpcode.True || code == msgpcode.False:
		return boolean(need(d.DecodeBool())(u))
	case msgpcode.IsFixedNum(code) || msgpcode.Uint8 <= code && code <= msgpcode.Int64:
		return number(need(d.DecodeInt64())(u)) // as in cmsgpack, the largest wrap around
	case code == msgpcode.Float || code == msgpcode.Double:
		return number(need(d.DecodeFloat64())(u))
	case msgpcode.IsString(code):
		s := need(d.DecodeString())(u)
		u.machine.spend(len(s))
		return text(s)
	case msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32:
		t := new(table)
		for i := range need(d.DecodeArrayLen())(u) {
			t.setAt(i+1, u.value(depth+1))
		}
		return t
	case msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32:
		t := new(table)
		for range need(d.DecodeMapLen())(u) {
			u.machine.rawSet(t, u.value(depth+1), u.value(depth+1))
		}
		return t
	}
	u.machine.fail("Bad data format in input.")
	return none
}
