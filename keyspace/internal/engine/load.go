package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"

	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/persist"
)

const (
	// maxDecoders is about where filing the keys, which is serial, sets the pace.
	maxDecoders = 8
	// readAhead is how many chunks of a section may wait for its decoder.
	readAhead = 4
)

// loader fills a new stage from a snapshot and a log. Each section, or batch of
// records, is decoded by a goroutine of its own, which then waits for the one before
// and files what it has. So keys keep their order, and the fault that is reported
// is the first.
type loader struct {
	stage *Engine
	// decoders holds those that are idle, and so bounds the work in flight.
	decoders chan *decoder
	buffers  sync.Pool // of *[]byte

	open    chan *[]byte  // takes the chunks of the unfinished section, if any
	filling *decoder      // has the unfinished batch, if any
	filed   chan struct{} // closed once the latest work is filed; nil before the first
	failed  chan struct{} // closed once failure is set
	failure error
}

// decoder holds what one section or batch decodes to.
type decoder struct {
	batch batch
	keys  []loadedKey
	blobs Blobs
}

type loadedKey struct {
	name      string
	value     Value
	db, shard int
}

func newLoader(stage *Engine) *loader {
	l := &loader{stage: stage, failed: make(chan struct{})}
	l.decoders = make(chan *decoder, min(runtime.GOMAXPROCS(0), maxDecoders)+2)
	for range cap(l.decoders) {
		l.decoders <- &decoder{blobs: Blobs{}}
	}
	l.buffers.New = func() any { return new([]byte) }
	return l
}

// chunk takes the snapshot's next chunk.
func (l *loader) chunk(chunk []byte, at persist.Place) error {
	if len(chunk) == 0 || chunk[len(chunk)-1] > sectionContinues {
		if err := l.finish(); err != nil {
			return err
		}
		return fmt.Errorf("%w: it is not a keyspace's chunk", persist.ErrCorrupt)
	}
	if l.open == nil {
		l.startSection(at)
	}
	buffer := l.buffers.Get().(*[]byte)
	*buffer = append((*buffer)[:0], chunk...)
	select {
	case l.open <- buffer:
	case <-l.failed:
		return l.finish()
	}
	if chunk[len(chunk)-1] == sectionEnds {
		l.open = nil
	}
	return nil
}

// finish waits for every goroutine, and returns the first fault. It may be
// called again.
func (l *loader) finish() error {
	if l.filling != nil {
		l.startBatch()
	}
	if l.open != nil {
		close(l.open)
		l.open = nil
	}
	if l.filed != nil {
		<-l.filed
	}
	return l.failure
}

// start has d decode at once, and file after all that was started before.
func (l *loader) start(d *decoder, decode func(), file func() error) {
	before, filed := l.filed, make(chan struct{})
	l.filed = filed
	go func() {
		defer close(filed)
		if decode(); before != nil {
			<-before
		}
		if l.failure == nil {
			if l.failure = file(); l.failure != nil {
				close(l.failed)
			}
		}
		d.keys, d.batch = d.keys[:0], batch{d.batch.bytes[:0], d.batch.records[:0]}
		clear(d.blobs)
		l.decoders <- d
	}()
}

func (l *loader) startSection(at persist.Place) {
	l.open = make(chan *[]byte, readAhead)
	d, r, first := <-l.decoders, l.sectionReader(l.open), l.filed == nil
	var err error
	l.start(d, func() { err = d.decodeSection(l.stage, r, first) }, func() error {
		if err == nil {
			err = d.fileSection(l.stage)
		}
		return blame(at, err)
	})
}

func (l *loader) sectionReader(chunks <-chan *[]byte) *codec.Reader {
	var current *[]byte
	ended := false
	return codec.NewChunkReader(func() ([]byte, error) {
		if current != nil {
			l.buffers.Put(current)
		}
		if ended {
			return nil, io.EOF
		}
		if current = <-chunks; current == nil {
			return nil, fmt.Errorf("%w: a section has no end", codec.ErrCorrupt)
		}
		last := len(*current) - 1
		ended = (*current)[last] == sectionEnds
		return (*current)[:last], nil
	})
}

// decodeSection reads a section to its end, or fails.
func (d *decoder) decodeSection(stage *Engine, r *codec.Reader, first bool) error {
	switch kind := r.Byte(); {
	case first && kind == sectionHead:
		if err := readVersion(r); err != nil {
			return err
		}
		if r.Int(); r.More() {
			r.Failf("the head is too long")
		}
	case first:
		r.Failf("it is not a keyspace's snapshot")
	case kind == sectionBlobs:
		for r.More() {
			name := r.Text()
			d.blobs[name] = r.Text()
		}
	case kind == sectionKeys:
		for db := stage.readDB(r); r.More(); {
			name := r.Text()
			v := stage.decodeValue(r)
			if r.Err() == nil && v.object != nil && v.object.data.vanishes() {
				r.Failf("the key %q is empty", name)
			}
			d.add(db, name, v)
		}
	default:
		r.Failf("%d is no kind of section", kind)
	}
	return r.Err()
}

func (d *decoder) add(db int, name string, v Value) {
	d.keys = append(d.keys, loadedKey{name, v, db, shardOf(name)})
}

func (d *decoder) fileSection(stage *Engine) error {
	for name, content := range d.blobs {
		stage.putBlob(name, content, true)
	}
	for i := range d.keys {
		if key := &d.keys[i]; !key.file(stage) {
			return fmt.Errorf("%w: the key %q comes twice", codec.ErrCorrupt, key.name)
		}
	}
	return nil
}

// file stores the key with no Op, since nothing else can reach the stage.
func (k *loadedKey) file(stage *Engine) (added bool) {
	part := stage.shards[k.shard].partition(k.db)
	pos, added := part.keys.Put(k.name)
	if added {
		*part.keys.Mutable(pos) = k.value
		part.copyName(pos, k.name)
		part.count(k.name, &k.value, +1)
	} else {
		part.replace(pos, nil, k.value)
	}
	if due := k.value.due(); due == never {
		part.timetable.cancel(pos)
	} else {
		part.timetable.file(pos, due)
	}
	return added
}

func blame(at persist.Place, err error) error {
	if err == nil {
		return nil
	}
	return &persist.DataError{Place: at, Err: asDamage(err)}
}

// asDamage makes a decoder's complaint match the error that users know.
func asDamage(err error) error {
	if errors.Is(err, codec.ErrCorrupt) {
		return alias{err, persist.ErrCorrupt}
	}
	return err
}

// LoadBackup returns a stage that holds what Backup wrote, or a snapshot file.
func (e *Engine) LoadBackup(ctx context.Context, r io.Reader) (*Engine, error) {
	if err := e.check(ctx); err != nil {
		return nil, err
	}
	l := newLoader(e.Stage())
	defer l.finish() //nolint:errcheck // it only waits, after a failed read
	err := persist.ReadSnapshot(r, persist.Loader{
		Chunk: func(chunk []byte, at persist.Place) error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			return l.chunk(chunk, at)
		},
		ChunksDone: func() error {
			if l.filed == nil {
				return fmt.Errorf("%w: it is not a keyspace's snapshot", persist.ErrCorrupt)
			}
			return l.finish()
		},
	})
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, err
	}
	return l.stage, nil
}
