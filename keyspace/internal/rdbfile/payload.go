package rdbfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"sync"

	"github.com/kermes/kermes/keyspace/internal/engine"
)

// Errors of payloads, which servers tell apart from other damage.
var (
	ErrFooter       = errors.New("rdb: the payload's version or checksum is wrong")
	ErrNotLibrary   = errors.New("rdb: the payload holds something other than libraries")
	ErrEarlyLibrary = fmt.Errorf("%w: a function from a release candidate of Redis 7.0", ErrUnsupported)
)

// Dump returns the payload of a value that has not expired by now, or ErrLoss.
func Dump(v *engine.Value, now int64) ([]byte, error) {
	e := newEncoder(Redis88, now)
	if err := e.check(v, 0); err != nil {
		return nil, err
	}
	kind := e.kindOf(v)
	e.byte(kind)
	e.value(kind, v)
	return e.seal(), nil
}

// DumpLibraries returns the payload of all libraries.
func DumpLibraries(blobs engine.Blobs) []byte {
	e := newEncoder(Redis88, 0)
	e.libraries(blobs)
	return e.seal()
}

func (e *encoder) seal() []byte {
	e.buffer = binary.LittleEndian.AppendUint16(e.buffer, uint16(e.version))
	e.littleEndian(int64(checksum(0, e.buffer)))
	return e.buffer
}

// decoders have read a payload of up to smallPayload bytes. A new one's scratch space
// would cost more than a small value does.
var decoders = sync.Pool{New: func() any { return new(decoder) }}

const smallPayload = 64 << 10

func unseal(payload string) (*decoder, error) {
	const footerSize = 2 + 8
	end := len(payload) - footerSize
	if end < 0 {
		return nil, ErrFooter
	}
	d := decoders.Get().(*decoder)
	b := append(d.window[:0], payload...)
	v, stored := version(binary.LittleEndian.Uint16(b[end:])), binary.LittleEndian.Uint64(b[end+2:])
	if !v.isKnown() || stored != 0 && stored != checksum(0, b[:end+2]) {
		return nil, ErrFooter
	}
	d.window, d.pos, d.version, d.expiredBy = b[:end], 0, v, keepExpired
	return d, nil
}

// Restore returns the value in a payload, with any fields whose deadlines have passed.
// As in Redis, bytes after the value are ignored.
func Restore(payload string) (engine.Value, error) {
	d, err := unseal(payload)
	if err != nil {
		return engine.Value{}, err
	}
	v := d.value(d.byte())
	if !d.require(!v.IsEmpty(), "the collection is empty") {
		return v, d.err
	}
	if len(payload) <= smallPayload {
		decoders.Put(d)
	}
	return v, nil
}

// RestoreLibraries returns the sources in a payload of libraries.
func RestoreLibraries(payload string) (sources []string, err error) {
	d, err := unseal(payload)
	if err != nil {
		return nil, err
	}
	for d.pos < len(d.window) {
		switch d.byte() {
		case opLibrary:
			sources = append(sources, d.text())
		case opEarlyLibrary:
			d.fail(ErrEarlyLibrary)
		default:
			d.fail(ErrNotLibrary)
		}
	}
	return sources, d.err
}
