package rdbfile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/kermes/kermes/internal/number"
	"github.com/kermes/kermes/internal/ranktree"
	"github.com/kermes/kermes/internal/table"
	"github.com/kermes/kermes/internal/tiered"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// decoder reads values. What it returns may be used only if it has no error.
type decoder struct {
	input
	version version
	// expiredBy is the time whose expired fields are left out, or keepExpired.
	expiredBy int64

	packed bool   // whether the open collection is
	items  []item // its elements, if so
	next   int    // the first of them that is unread
	// shared holds its strings, if they are few and short.
	shared strings.Builder

	scores    []ranktree.Entry[string, float64]
	deadlines []fieldDeadline
	fields    [32]string // the latest at each position of a packed hash
}

const keepExpired = math.MinInt64

type fieldDeadline struct {
	field string
	at    int64
}

// maxReserved is how many elements get room on the word of their count.
const maxReserved = 64

// value reads a value of a type that is not foreign. It may be empty.
func (d *decoder) value(kind byte) engine.Value {
	if d.version.isValkey() && kind >= typeValkeyHash {
		if d.require(kind == typeValkeyHash, "a value has no known type") {
			return d.hash(nil, deadlineLast)
		}
		return engine.Value{}
	}
	switch kind {
	case typeString:
		return engine.TextValue(d.text())
	case typeList, typeListZiplist, typeListZiplists, typeListListpacks:
		return d.list(kind)
	case typeSet:
		return d.set(nil)
	case typeSetIntset:
		return d.set(intset)
	case typeSetListpack:
		return d.set(listpack)
	case typeZSet:
		return d.zset(nil, (*decoder).binaryScore)
	case typeZSetText:
		return d.zset(nil, (*decoder).decimalScore)
	case typeZSetZiplist:
		return d.zset(ziplist, (*decoder).packedScore)
	case typeZSetListpack:
		return d.zset(listpack, (*decoder).packedScore)
	case typeHash:
		return d.hash(nil, noDeadlines)
	case typeHashZipmap:
		return d.hash(zipmap, noDeadlines)
	case typeHashZiplist:
		return d.hash(ziplist, noDeadlines)
	case typeHashListpack:
		return d.hash(listpack, noDeadlines)
	case typeHashExpiringV1:
		return d.hash(nil, deadlineFirst)
	case typeHashExpiring:
		return d.hash(nil, offsetFirst)
	case typeHashPacked:
		d.littleEndian(8) // the earliest deadline
		fallthrough
	case typeHashPackedV1:
		return d.hash(listpack, deadlinePacked)
	case typeStream, typeStreamCounted, typeStreamActive, typeStreamRecords, typeStreamReleased:
		return d.stream(kind)
	}
	d.corrupt(fmt.Sprintf("%d is no type of value", kind))
	return engine.Value{}
}

// open starts on a collection whose members each have width elements, and returns their
// count. With no packing, they are strings in the input.
func (d *decoder) open(unpack packing, width int) (count uint64) {
	d.shared.Reset()
	if d.packed = unpack != nil; !d.packed {
		return d.length()
	}
	var ok bool
	d.items, ok = unpack(d.items[:0], d.bytes(maxPacked))
	if d.next = 0; !d.require(ok && len(d.items)%width == 0, "packed elements are malformed") {
		return 0
	}
	return uint64(len(d.items) / width)
}

// maxShared is the most bytes of a collection's strings that are allocated as one, which saves
// most of the allocator's and the collector's work. Any of them keeps the rest alive.
const maxShared = 128

// share makes room for every width-th packed element, from the first given, if they are short.
func (d *decoder) share(first, width int) {
	size := 0
	for i := first; d.packed && i < len(d.items) && size <= maxShared; i += width {
		size += len(d.items[i].text)
	}
	if size <= maxShared {
		d.shared.Grow(size)
	}
}

// room returns for how many members of the open collection to make room.
func (d *decoder) room(count uint64) int {
	if d.packed {
		return int(count)
	}
	return int(min(count, maxReserved))
}

func (d *decoder) item() item {
	if !d.require(d.next < len(d.items), "packed elements end too soon") {
		return item{}
	}
	d.next++
	it := d.items[d.next-1]
	d.within(uint64(len(it.text)), maxText)
	return it
}

// element reads the open collection's next string.
func (d *decoder) element() string {
	if !d.packed {
		return d.text()
	}
	it, start := d.item(), d.shared.Len()
	if len(it.text) == 0 || len(it.text) > d.shared.Cap()-start {
		return it.String()
	}
	d.shared.Write(it.text)
	return d.shared.String()[start:]
}

// integer reads the next packed element, which must be one.
func (d *decoder) integer() int64 {
	it := d.item()
	if it.text == nil {
		return it.n
	}
	n, ok := number.ParseInt(string(it.text))
	d.require(ok, "a packed element is not an integer")
	return n
}

func (d *decoder) list(kind byte) engine.Value {
	const plainNode, packedNode = 1, 2
	elements := new(tiered.Vector[string])
	push := func(unpack packing) {
		count := d.open(unpack, 1)
		d.share(0, 1)
		elements.Reserve(d.room(count))
		for range d.times(count) {
			elements.PushBack(d.element())
		}
	}
	switch kind {
	case typeList:
		push(nil)
	case typeListZiplist:
		push(ziplist)
	case typeListZiplists:
		for range d.each {
			push(ziplist)
		}
	default:
		for range d.each {
			if node := d.length(); node == plainNode {
				elements.PushBack(d.text())
			} else if d.require(node == packedNode, "a list's node has no known form") {
				push(listpack)
			}
		}
	}
	return engine.ListValue((*engine.Elements)(elements))
}

func (d *decoder) set(unpack packing) engine.Value {
	members, count := new(table.Table[string, table.Member]), d.open(unpack, 1)
	d.share(0, 1)
	members.Reserve(d.room(count))
	for range d.times(count) {
		_, added := members.Put(d.element())
		d.require(added, "a member comes twice")
	}
	return engine.SetValue((*engine.Strings)(members))
}

// deadlineForm is how a hash stores each field's deadline.
type deadlineForm uint8

const (
	noDeadlines    deadlineForm = iota
	deadlineFirst               // a length before the field; 0 for none
	offsetFirst                 // the same, but counted from just before the earliest
	deadlinePacked              // an integer after the value; 0 for none
	deadlineLast                // eight bytes after the value; -1 for none
)

func (d *decoder) hash(unpack packing, form deadlineForm) engine.Value {
	width, earliest := 2, int64(1)
	switch form {
	case offsetFirst:
		earliest = d.littleEndian(8)
	case deadlinePacked:
		width = 3
	}
	fields, count := new(table.Table[string, string]), d.open(unpack, width)
	d.share(1, width)
	fields.Reserve(d.room(count))
	d.deadlines = d.deadlines[:0]
	for range d.times(count) {
		var at int64
		var expires bool
		if form == deadlineFirst || form == offsetFirst {
			offset := d.length()
			at, expires = earliest+int64(offset-1), offset != 0
		}
		field, value := d.field(fields.Len()), d.element()
		switch form {
		case deadlinePacked:
			at = d.integer()
			expires = at != 0
		case deadlineLast:
			at = d.littleEndian(8)
			expires = at != -1
		}
		stored, added := fields.Slot(field)
		*stored = value
		if d.require(added, "a field comes twice") && expires && d.require(at >= 0, "a field's deadline is out of range") {
			d.deadlines = append(d.deadlines, fieldDeadline{field, at})
		}
	}
	return d.withDeadlines((*engine.Fields)(fields))
}

// field reads a hash's field i. Small hashes tend to have the same ones, and then share them.
func (d *decoder) field(i int) string {
	if !d.packed || i >= len(d.fields) {
		return d.element()
	}
	if it := d.item(); it.text == nil || string(it.text) != d.fields[i] {
		d.fields[i] = it.String()
	}
	return d.fields[i]
}

func (d *decoder) withDeadlines(fields *engine.Fields) engine.Value {
	ahead := slices.DeleteFunc(d.deadlines, func(f fieldDeadline) bool { return f.at <= d.expiredBy && fields.Delete(f.field) })
	v := engine.HashValue(fields)
	for _, f := range ahead {
		v.SetMemberDeadline(f.field, f.at)
	}
	return v
}

func (d *decoder) zset(unpack packing, score func(*decoder) float64) engine.Value {
	d.scores = d.scores[:0]
	count := d.open(unpack, 2)
	d.share(0, 2)
	for range d.times(count) {
		entry := ranktree.Entry[string, float64]{Member: d.element(), Score: score(d)}
		d.require(!math.IsNaN(entry.Score), "a score is not a number")
		if len(d.scores) == cap(d.scores) {
			d.scores = slices.Grow(d.scores, len(d.scores)) // append would copy a long one more often
		}
		d.scores = append(d.scores, entry)
	}
	if d.err != nil {
		return engine.Value{}
	}
	// Servers write them in order, up or down, which this sorts in O(n).
	slices.SortFunc(d.scores, func(a, b ranktree.Entry[string, float64]) int {
		if a.Score != b.Score {
			return cmp.Compare(a.Score, b.Score)
		}
		return strings.Compare(a.Member, b.Member)
	})
	tree, err := ranktree.Build(ranktree.Options{}, d.scores, false)
	if !d.require(err == nil, "a member comes twice") {
		return engine.Value{}
	}
	return engine.ZSetValue((*engine.Scores)(tree))
}

func (d *decoder) binaryScore() float64 { return math.Float64frombits(uint64(d.littleEndian(8))) }

func (d *decoder) decimalScore() float64 {
	switch size := d.byte(); size {
	case 253:
		return math.NaN()
	case 254:
		return math.Inf(+1)
	case 255:
		return math.Inf(-1)
	default:
		return parseScore(d.take(int(size)))
	}
}

func (d *decoder) packedScore() float64 {
	it := d.item()
	if it.text == nil {
		return float64(it.n)
	}
	return parseScore(it.text)
}

func parseScore(text []byte) float64 {
	if score, ok := number.ParseFloat(string(text)); ok {
		return score
	}
	return math.NaN()
}
