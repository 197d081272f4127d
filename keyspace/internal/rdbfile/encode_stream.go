package rdbfile

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/kermes/kermes/internal/streamlog"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/fields"
)

// nodeBytes is where a block is split, far below what a listpack can hold.
const nodeBytes = 1 << 20

type streamEntry = streamlog.Entry[string]

func logOf(v *engine.Value) *streamLog {
	entries, _ := engine.StreamOf(v)
	return (*streamLog)(entries)
}

func (e *encoder) id(id streamlog.ID) {
	e.length(id.Ms)
	e.length(id.Seq)
}

func (e *encoder) rawID(id streamlog.ID) {
	e.buffer = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(e.buffer, id.Ms), id.Seq)
	e.flushIfFull()
}

func (e *encoder) stream(kind byte, log *streamLog) {
	nodes := nodesOf(log)
	e.count(len(nodes))
	for _, entries := range nodes {
		e.node(entries)
	}
	first, _ := log.First()
	meta := log.Meta()
	e.count(log.Len())
	e.id(meta.LastID)
	e.id(first.ID)
	e.id(meta.MaxDeleted)
	e.length(uint64(meta.Added))
	e.count(log.GroupCount())
	for g := range log.Groups {
		e.group(kind, g)
	}
	if kind >= typeStreamRecords {
		e.records(log)
	}
}

func nodesOf(log *streamLog) (nodes [][]streamEntry) {
	for from, more := (streamlog.ID{}), true; more; {
		entries, _ := log.From(from)
		if len(entries) == 0 {
			break
		}
		n := 1
		for size := len(entries[0].Value); n < len(entries) && size+len(entries[n].Value) <= nodeBytes; n++ {
			size += len(entries[n].Value)
		}
		nodes = append(nodes, entries[:n])
		from, more = entries[n-1].ID.Next()
	}
	return nodes
}

func (e *encoder) node(entries []streamEntry) {
	p, base, shared := &e.packer, entries[0].ID, fields.Unpack(nil, entries[0].Value)
	p.reset()
	p.integer(int64(len(entries)))
	p.integer(0)
	p.integer(int64(len(shared)))
	for _, pair := range shared {
		p.text(pair.Key)
	}
	p.integer(0)

	var pairs []fields.Pair
	for _, entry := range entries {
		pairs = fields.Unpack(pairs[:0], entry.Value)
		start, flags := p.count, int64(0)
		if slices.EqualFunc(pairs, shared, func(a, b fields.Pair) bool { return a.Key == b.Key }) {
			flags = entrySameFields
		}
		p.integer(flags)
		p.integer(int64(entry.ID.Ms - base.Ms))
		p.integer(int64(entry.ID.Seq - base.Seq))
		if flags != entrySameFields {
			p.integer(int64(len(pairs)))
		}
		for _, pair := range pairs {
			if flags != entrySameFields {
				p.text(pair.Key)
			}
			p.text(pair.Value)
		}
		p.integer(int64(p.count - start))
	}
	e.count(rawIDSize)
	e.rawID(base)
	writeString(&e.output, p.finish())
}

func (e *encoder) group(kind byte, g *streamlog.Group) {
	e.text(g.Name())
	e.id(g.Position().LastID)
	e.length(uint64(g.Position().Read))
	_, pending, _ := g.Counts()
	e.count(pending)

	// Where entries can't be released, the consumer with no name holds them, idle for
	// ever, so that they can still be claimed.
	held := map[string][]streamlog.ID{}
	for who := range g.Consumers() {
		held[who] = nil
	}
	g.VisitPending(streamlog.ID{}, func(id streamlog.ID, p streamlog.Pending) bool {
		e.rawID(id)
		e.littleEndian(max(p.Time, 0))
		e.length(uint64(p.Count))
		if p.Time != streamlog.Released || kind < typeStreamReleased {
			held[p.Consumer] = append(held[p.Consumer], id)
		}
		return true
	})

	e.count(len(held))
	for _, who := range slices.Sorted(maps.Keys(held)) {
		activity, _, _ := g.Consumer(who)
		e.text(who)
		if e.littleEndian(activity.Seen); kind >= typeStreamActive {
			e.littleEndian(activity.Active)
		}
		e.count(len(held[who]))
		for _, id := range held[who] {
			e.rawID(id)
		}
	}
	if kind >= typeStreamReleased {
		e.released(g)
	}
}

func (e *encoder) released(g *streamlog.Group) {
	_, _, released := g.Counts()
	e.count(released)
	for id, p := range g.ByTime {
		if p.Time != streamlog.Released {
			break
		}
		e.rawID(id)
	}
}

func (e *encoder) records(log *streamLog) {
	var producers [][]streamlog.Record
	for record := range log.Records {
		switch last := len(producers) - 1; {
		case record.Deadline <= e.now:
		case last >= 0 && producers[last][0].Producer == record.Producer:
			producers[last] = append(producers[last], record)
		default:
			producers = append(producers, []streamlog.Record{record})
		}
	}
	settings := log.Idempotency()
	e.length(uint64(settings.Seconds))
	e.length(uint64(settings.Keys))
	e.count(len(producers))
	for _, records := range producers {
		e.text(records[0].Producer)
		e.count(len(records))
		for _, record := range records {
			e.text(record.Key)
			e.id(record.ID)
		}
	}
	e.length(uint64(settings.Added))
	e.length(uint64(settings.Duplicates))
}
