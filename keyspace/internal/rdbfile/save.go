package rdbfile

import (
	"context"
	"io"
	"strconv"

	"github.com/kermes/kermes/keyspace/internal/engine"
)

// Save writes a Cut as a file, and releases its parts. If that would lose more than is
// accepted, it writes nothing.
func Save(ctx context.Context, w io.Writer, cut *engine.Cut, target Target, accepted Loss) error {
	e := newEncoder(target, cut.Time)
	e.sink, e.ctx = w, ctx
	sizes, err := e.survey(cut, accepted)
	if err != nil {
		return err
	}
	e.buffer = append(e.buffer, e.version.magic()...)
	e.byte(opAux)
	e.text("ctime")
	e.text(strconv.FormatInt(cut.Time/1000, 10))
	e.libraries(cut.Blobs)
	for i := 0; i < len(cut.Parts) && e.err == nil; i++ {
		part := &cut.Parts[i]
		if size, first := sizes[part.DB]; first {
			delete(sizes, part.DB)
			e.byte(opSelect)
			e.count(part.DB)
			e.byte(opSizes)
			e.count(size.keys)
			e.count(size.expiring)
		}
		for name, v := range part.All() {
			e.key(name, v)
		}
		part.Release()
	}
	e.byte(opEnd)
	e.littleEndian(int64(checksum(e.sum, e.buffer)))
	e.flush()
	return e.err
}

type databaseSize struct{ keys, expiring int }

// survey checks every key, and returns the sizes of the databases that have any.
func (e *encoder) survey(cut *engine.Cut, accepted Loss) (map[int]databaseSize, error) {
	sizes := map[int]databaseSize{}
	for _, part := range cut.Parts {
		if e.ctx.Err() != nil {
			return nil, context.Cause(e.ctx)
		}
		size := sizes[part.DB]
		for name, v := range part.All() {
			if e.isGone(v) {
				continue
			}
			if err := e.check(v, accepted); err != nil {
				return nil, &KeyError{part.DB, name, err}
			}
			size.keys++
			if _, expires := v.Deadline(); expires {
				size.expiring++
			}
		}
		if size.keys > 0 {
			sizes[part.DB] = size
		}
	}
	return sizes, nil
}

func (e *encoder) key(name string, v *engine.Value) {
	if e.isGone(v) {
		return
	}
	if at, expires := v.Deadline(); expires {
		e.byte(opDeadline)
		e.littleEndian(at)
	}
	kind := e.kindOf(v)
	e.byte(kind)
	e.text(name)
	e.value(kind, v)
}

func (e *encoder) libraries(blobs engine.Blobs) {
	for _, name := range blobs.Names() {
		e.byte(opLibrary)
		e.text(blobs[name])
	}
}
