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

// loader fills a new stage from a snapshot's chunks. Each section is decoded by
// a goroutine of its own, which then waits for the one before and files what it
// has. So keys keep their order, and the fault that is reported is the first.
type loader struct {
	stage *Engine
	// decoders holds those that are idle, and so bounds the work in flight.
	decoders chan *decoder
	buffers  sync.Pool // of *[]byte

	open    chan *[]byte  // takes the chunks of the unfinished section, if any
	filed   chan struct{} // closed once the latest section is filed; nil before the first
	failed  chan struct{} // closed once failure is set
	failure error
}

// decoder holds what one section decodes to.
type decoder struct {
	db    int
	keys  []loadedKey
	blobs Blobs
}

type loadedKey struct {
	name  string
	value Value
	shard int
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
	if l.open != nil {
		close(l.open)
		l.open = nil
	}
	if l.filed != nil {
		<-l.filed
	}
	return l.failure
}

func (l *loader) startSection(at persist.Place) {
	d, chunks := <-l.decoders, make(chan *[]byte, readAhead)
	before, filed := l.filed, make(chan struct{})
	l.open, l.filed = chunks, filed
	go func() {
		defer close(filed)
		err := d.decode(l.stage, l.sectionReader(chunks), before == nil)
		if before != nil {
			<-before
		}
		if err == nil && l.failure == nil {
			err = d.file(l.stage)
		}
		if err != nil && l.failure == nil {
			l.failure = &persist.DataError{Place: at, Err: asDamage(err)}
			close(l.failed)
		}
		d.keys = d.keys[:0]
		clear(d.blobs)
		l.decoders <- d
	}()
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

// decode reads a section to its end, or fails.
func (d *decoder) decode(stage *Engine, r *codec.Reader, first bool) error {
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
		for d.db = stage.readDB(r); r.More(); {
			name := r.Text()
			v := stage.decodeValue(r)
			if r.Err() == nil && v.object != nil && v.object.data.vanishes() {
				r.Failf("the key %q is empty", name)
			}
			d.keys = append(d.keys, loadedKey{name, v, shardOf(name)})
		}
	default:
		r.Failf("%d is no kind of section", kind)
	}
	return r.Err()
}

// file puts what was decoded into the stage, with no Op: nothing else can reach it.
func (d *decoder) file(stage *Engine) error {
	for name, content := range d.blobs {
		stage.putBlob(name, content, true)
	}
	for i := range d.keys {
		key := &d.keys[i]
		if !stage.shards[key.shard].partition(d.db).load(key.name, &key.value) {
			return fmt.Errorf("%w: the key %q comes twice", codec.ErrCorrupt, key.name)
		}
	}
	return nil
}

// load adds a key at the end, unless it exists.
func (p *partition) load(name string, v *Value) (added bool) {
	stored, added := p.keys.Slot(name)
	if !added {
		return false
	}
	*stored = *v
	p.count(name, v, +1)
	if due := v.due(); due != never {
		p.timetable.file(p.len()-1, due)
	}
	return true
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
