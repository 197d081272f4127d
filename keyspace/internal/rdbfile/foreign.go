package rdbfile

import "fmt"

// What a keyspace has no place for, and can only pass over.

func (d *decoder) isForeign(kind byte) bool {
	return kind == typeModule || kind == typeModuleOpaque || kind == typeArray && !d.version.isValkey()
}

// skipForeign passes over a foreign value, and returns the name of its type.
func (d *decoder) skipForeign(kind byte) (name string) {
	if kind == typeArray {
		d.skipArray()
		return "array"
	}
	if name = d.moduleName(); kind == typeModuleOpaque {
		d.fail(fmt.Errorf("%w: the type %s, in a form that can't be skipped", ErrUnsupported, name))
	}
	d.skipModuleData()
	return name
}

// skipArray passes a count, an optional next index, and each element's index, tag and value.
func (d *decoder) skipArray() {
	const long, integer, float, short = 0, 1, 2, 3
	count := d.length()
	if d.length() != 0 {
		d.length()
	}
	for range d.times(count) {
		d.length()
		switch d.length() {
		case long, short:
			d.bytes(maxPacked)
		case integer, float:
			d.take(8)
		default:
			d.corrupt("an array's element has no known form")
		}
	}
}

// moduleName reads the ID of a module's type: nine letters of six bits, and ten bits of version.
func (d *decoder) moduleName() string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
	id, name := d.length(), make([]byte, 9)
	for i := range name {
		name[i] = alphabet[id>>(58-6*i)&63]
	}
	return string(name)
}

// skipModuleData passes tagged fields, up to a tag of zero.
func (d *decoder) skipModuleData() {
	const end, signed, unsigned, float, double, text = 0, 1, 2, 3, 4, 5
	for {
		switch d.length() {
		case end:
			return
		case signed, unsigned:
			d.length()
		case float:
			d.take(4)
		case double:
			d.take(8)
		case text:
			d.bytes(maxPacked)
		default:
			d.corrupt("a module's data has no known form")
		}
	}
}
