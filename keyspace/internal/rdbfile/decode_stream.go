package rdbfile

import (
	"fmt"
	"math"

	"github.com/kermes/kermes/internal/streamlog"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/fields"
)

// A stream is its nodes, its metadata, its groups and its idempotency records.
//
// A node is a base ID and a listpack. That opens with the counts of live and of deleted
// entries, a count of field names, the names, and a zero. Each entry is then its flags;
// its ID, as two differences from the base; a value for each of the node's names, or else
// a count and its own fields; and how many elements all that took.
const (
	entryDeleted    = 1
	entrySameFields = 2

	rawIDSize = 16
	// maxNodeGain bounds what a node grows to, as each entry gets a copy of its names. With
	// either of Redis's default limits on nodes, that is at most 100 times.
	maxNodeGain = 256
)

type streamLog = streamlog.Log[string]

func (d *decoder) id() streamlog.ID    { return streamlog.ID{Ms: d.length(), Seq: d.length()} }
func (d *decoder) rawID() streamlog.ID { return streamlog.ID{Ms: d.bigEndian(8), Seq: d.bigEndian(8)} }

func (d *decoder) stream(kind byte) engine.Value {
	log, inLastBlock := new(streamLog), 1
	for range d.each {
		if live := d.node(log, inLastBlock); live > 0 {
			inLastBlock = (live-1)%streamlog.MaxBlockSize + 1
		}
	}
	d.require(d.length() == uint64(log.Len()), "a stream's length is wrong")
	meta := streamlog.Meta{LastID: d.id(), Added: int64(log.Len())}
	if kind >= typeStreamCounted {
		d.id() // the first entry's
		meta.MaxDeleted, meta.Added = d.id(), int64(d.length())
	}
	d.require(meta.Added >= int64(log.Len()) && log.SetMeta(meta), "a stream's counts or last ID are below its entries'")
	for range d.each {
		d.group(log, kind)
	}
	if kind >= typeStreamRecords {
		d.records(log)
	}
	return engine.StreamValue((*engine.Entries)(log))
}

// node appends a node's entries as a block, after one of the given size, and counts them.
func (d *decoder) node(log *streamLog, inLastBlock int) (appended int) {
	d.require(d.length() == rawIDSize, "a stream's node has no ID")
	base := d.rawID()
	d.open(listpack, 1)
	var budget int64
	for _, it := range d.items {
		budget += maxNodeGain * int64(len(it.text)+2)
	}
	live, deleted := d.integer(), d.integer()
	var shared, own []fields.Pair
	for range d.times(uint64(d.integer())) {
		shared = append(shared, fields.Pair{Key: d.element()})
	}
	d.require(d.integer() == 0, "a stream's node is malformed")

	for blockSize := inLastBlock; d.next < len(d.items) && d.err == nil; {
		start, pairs := d.next, shared
		flags := d.integer()
		id := streamlog.ID{Ms: base.Ms + uint64(d.integer()), Seq: base.Seq + uint64(d.integer())}
		if flags&entrySameFields != 0 {
			for i := range shared {
				shared[i].Value = d.element()
			}
		} else {
			own = own[:0]
			for range d.times(uint64(d.integer())) {
				own = append(own, fields.Pair{Key: d.element(), Value: d.element()})
			}
			pairs = own
		}
		if taken := int64(d.next - start); !d.require(d.integer() == taken && len(pairs) > 0, "a stream's entry is malformed") {
			break
		}
		if flags&entryDeleted != 0 {
			deleted--
			continue
		}
		if budget -= fields.Size(pairs); budget < 0 {
			d.fail(fmt.Errorf("%w: a stream's node unpacks to more than %d times its size", engine.ErrTooLarge, maxNodeGain))
			break
		}
		d.require(log.Append(id, fields.Pack(pairs), blockSize), "a stream's entries are out of order")
		appended, blockSize = appended+1, int(min(live, streamlog.MaxBlockSize))
	}
	d.require(int64(appended) == live && deleted == 0, "the counts of a stream's node are wrong")
	return appended
}

// group reads a name and position, the pending entries, the consumers with the IDs that
// they hold, and the IDs that are released, in order of release.
func (d *decoder) group(log *streamLog, kind byte) {
	name, position := d.text(), streamlog.Position{LastID: d.id()}
	if kind >= typeStreamCounted {
		position.Read = int64(d.length())
	} else {
		position.Read = entriesUpTo(log, position.LastID)
	}
	d.require(log.Group(name) == nil && position.Read >= streamlog.Unknown, "a group comes twice, or has a negative count")
	g := log.PutGroup(name, position)

	var order []streamlog.ID
	unclaimed := map[streamlog.ID]streamlog.Pending{}
	for range d.each {
		id := d.rawID()
		unclaimed[id] = streamlog.Pending{Time: max(d.littleEndian(8), 0), Count: int64(d.length())}
		order = append(order, id)
	}
	d.require(len(unclaimed) == len(order), "a pending entry comes twice")
	claim := func() (streamlog.ID, streamlog.Pending) {
		id := d.rawID()
		p, ok := unclaimed[id]
		d.require(ok && p.Count >= 0, "an entry is held twice, or is not pending")
		delete(unclaimed, id)
		return id, p
	}

	held := make(map[streamlog.ID]streamlog.Pending, len(order))
	for range d.each {
		who, seen := d.text(), d.littleEndian(8)
		activity := streamlog.Activity{Seen: seen, Active: seen}
		if kind >= typeStreamActive {
			activity.Active = d.littleEndian(8)
		}
		_, _, known := g.Consumer(who)
		d.require(!known, "a consumer comes twice")
		log.PutConsumer(g, who, activity)
		for range d.each {
			id, p := claim()
			p.Consumer = who
			held[id] = p
		}
	}
	for _, id := range order { // so that deliveries of one millisecond are in order of ID
		if p, ok := held[id]; ok {
			log.PutPending(g, id, p)
		}
	}
	if kind >= typeStreamReleased {
		for range d.each {
			id, p := claim()
			p.Time = streamlog.Released
			log.PutPending(g, id, p)
		}
	}
	d.require(len(unclaimed) == 0, "a pending entry has no consumer")
}

// entriesUpTo returns how many entries a group at id has read, where that is plain,
// for a format that does not say.
func entriesUpTo(log *streamLog, id streamlog.ID) int64 {
	switch first, ok := log.First(); {
	case !ok || id.Less(first.ID):
		return 0
	case id == log.Meta().LastID:
		return int64(log.Len())
	case id == first.ID:
		return 1
	}
	return streamlog.Unknown
}

// records reads the settings of idempotent appends, each producer's keys, and the counters.
func (d *decoder) records(log *streamLog) {
	settings := streamlog.Idempotency{Seconds: int64(d.length()), Keys: int64(d.length())}
	d.require(log.SetIdempotency(settings), "an idempotency setting is out of range")
	life := settings.Seconds * 1000
	for range d.each {
		record := streamlog.Record{Producer: d.text()}
		_, count := log.OldestRecord(record.Producer)
		d.require(count == 0, "a producer comes twice")
		for range d.each {
			record.Key, record.ID = d.text(), d.id()
			// A key ages from its entry's time, and outlives those before it.
			record.Deadline = max(record.Deadline, int64(min(record.ID.Ms, uint64(math.MaxInt64-life)))+life)
			d.require(log.PutRecord(record), "an idempotency key comes twice")
			if oldest, count := log.OldestRecord(record.Producer); int64(count) > settings.Keys {
				log.DeleteRecord(oldest.Producer, oldest.Key)
			}
		}
	}
	settings.Added, settings.Duplicates = int64(d.length()), int64(d.length())
	log.SetIdempotency(settings)
}
