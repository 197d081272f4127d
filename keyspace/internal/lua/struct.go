package lua

import (
	"math"
	"slices"
	"strings"
)

func structLibrary() *table {
	return newLibrary(def("pack", structPack), def("unpack", structUnpack), def("size", structSize))
}

// structFormat reads a format of the struct library, with the sizes of amd64.
type structFormat struct {
	machine   *machine
	rest      string
	bigEndian bool
	alignment int

	// The present field.
	code byte
	size int
}

const maxIntegerSize = 32

func (m *machine) structFormat() *structFormat {
	return &structFormat{machine: m, rest: beforeZero(m.textArg(1)), alignment: 1}
}

func (f *structFormat) count(fallback int) int {
	digits := f.rest[:skip(f.rest, 0, isDigit)]
	if f.rest = f.rest[len(digits):]; digits == "" {
		return fallback
	}
	n, _ := scanNumber(digits)
	if n > math.MaxInt32 {
		f.machine.fail("integral size overflow")
	}
	return int(n)
}

// next moves to the next field, and reports whether there is one.
func (f *structFormat) next() bool {
	for f.rest != "" {
		f.machine.work(1)
		f.code, f.rest = f.rest[0], f.rest[1:]
		if size, fixed := translate(f.code, "bBxhHflLTds", "\x01\x01\x01\x02\x02\x04\x08\x08\x08\x08\x00"); fixed {
			f.size = int(size)
			return true
		}
		switch f.code {
		case 'c':
			f.size = f.count(1)
			return true
		case 'i', 'I':
			if f.size = f.count(4); f.size > maxIntegerSize {
				f.machine.fail("integral size %d is larger than limit of %d", f.size, maxIntegerSize)
			}
			return true
		case '<', '>':
			f.bigEndian = f.code == '>'
		case '!':
			if f.alignment = f.count(8); f.alignment == 0 || f.alignment&(f.alignment-1) != 0 {
				f.machine.fail("alignment %d is not a power of 2", f.alignment)
			}
		case ' ':
		default:
			f.machine.badArgument(1, "invalid format option '"+string([]byte{f.code})+"'")
		}
	}
	return false
}

// padding returns how many bytes come before the field, if it is to start at an offset.
func (f *structFormat) padding(offset int) int {
	if f.size == 0 || f.code == 'c' {
		return 0
	}
	size := min(f.size, f.alignment)
	return (size - offset&(size-1)) & (size - 1)
}

func (f *structFormat) appendBits(out []byte, bits uint64) []byte {
	for range f.size {
		out, bits = append(out, byte(bits)), bits>>8
	}
	if f.bigEndian {
		slices.Reverse(out[len(out)-f.size:])
	}
	return out
}

func (f *structFormat) readBits(data string) (bits uint64) {
	for i := range f.size {
		if !f.bigEndian {
			i = f.size - 1 - i
		}
		bits = bits<<8 | uint64(data[i])
	}
	return bits
}

func structPack(m *machine) int {
	var out []byte
	m.state.Push(none) // as in C, where a missing argument so reads as nil
	for f, arg := m.structFormat(), 2; f.next(); arg++ {
		out = m.write(out, strings.Repeat("\x00", f.padding(len(out))))
		switch f.code {
		case 'x':
			out = append(out, 0)
			arg--
		case 'f':
			out = f.appendBits(out, uint64(math.Float32bits(float32(m.numberArg(arg)))))
		case 'd':
			out = f.appendBits(out, math.Float64bits(m.numberArg(arg)))
		case 's':
			out = append(m.write(out, m.textArg(arg)), 0)
		case 'c':
			s := m.textArg(arg)
			if m.require(len(s) >= f.size, arg+1, "string too short"); f.size > 0 {
				s = s[:f.size]
			}
			out = m.write(out, s)
		default:
			out = f.appendBits(out, toUnsigned(m.numberArg(arg)))
		}
	}
	return m.result(text(out))
}

func structUnpack(m *machine) int {
	f, data := m.structFormat(), m.textArg(2)
	offset := m.intOr(3, 1) - 1
	m.require(offset >= 0, 3, "offset must be 1 or greater")
	var values []value
	for ; f.next(); offset += f.size {
		offset += f.padding(offset)
		if f.code == 'c' && f.size == 0 {
			values = f.takeSize(values)
		}
		m.require(f.size >= 0 && f.size <= len(data)-offset, 2, "data string too short")
		if !m.hasRoom(int64(len(values)) + 2) {
			m.fail("stack overflow (too many results)")
		}
		if f.code != 'x' {
			values = append(values, f.read(data[offset:]))
		}
	}
	return m.results(append(values, number(offset+1))...)
}

// takeSize makes the last value the size of the field.
func (f *structFormat) takeSize(values []value) []value {
	if last := len(values) - 1; last >= 0 {
		if size, ok := toNumber(values[last]); ok {
			f.size = int(max(min(toInteger(size), math.MaxInt32), -1))
			return values[:last]
		}
	}
	f.machine.fail("format 'c0' needs a previous size")
	return nil
}

func (f *structFormat) read(data string) value {
	switch f.code {
	case 'c':
		return text(data[:f.size])
	case 's':
		s := beforeZero(data)
		if f.size = len(s) + 1; f.size > len(data) {
			f.machine.fail("unfinished string in data")
		}
		f.machine.spend(len(s))
		return text(s)
	case 'f':
		return number(math.Float32frombits(uint32(f.readBits(data))))
	case 'd':
		return number(math.Float64frombits(f.readBits(data)))
	}
	if isUpper(f.code) {
		return number(f.readBits(data))
	}
	unused := max(64-8*f.size, 0)
	return number(int64(f.readBits(data)<<unused) >> unused)
}

func structSize(m *machine) int {
	size := int64(0)
	for f := m.structFormat(); f.next(); {
		m.require(f.code != 's', 1, "option 's' has no fixed size")
		m.require(f.code != 'c' || f.size > 0, 1, "option 'c0' has no fixed size")
		size += int64(f.padding(int(size))) + int64(f.size)
	}
	return m.result(number(size))
}
