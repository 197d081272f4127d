package engine

import "slices"

const (
	// fileBatch is how many keys of a shard are filed together, so that its dictionary
	// stays in the processor's cache.
	fileBatch = 1024
	// fileStride is how many of them are fetched together.
	fileStride = 64
	// fileAhead is how many batches may wait. All shards fill theirs at about one time.
	fileAhead = shardCount
)

// Filer gives keys to a stage, in a goroutine of its own. Until Close, nothing else may
// touch the stage's keys.
type Filer struct {
	stage       *Engine
	filling     [shardCount][]loadedKey
	full, spare chan []loadedKey
	done        chan struct{}
	twice       *loadedKey // the first that the stage already had
}

// NewFiler starts a Filer for a stage.
func NewFiler(stage *Engine) *Filer {
	f := &Filer{stage: stage, done: make(chan struct{})}
	f.full, f.spare = make(chan []loadedKey, fileAhead), make(chan []loadedKey, fileAhead)
	go func() {
		defer close(f.done)
		for batch := range f.full {
			f.file(batch)
		}
	}()
	return f
}

// Add takes a key, whose name is the stage's to keep. The value must not be empty.
func (f *Filer) Add(db int, name string, v Value) {
	shard := shardOf(name)
	batch := append(f.filling[shard], loadedKey{name, f.stage.admit(v), db, shard})
	if len(batch) == fileBatch {
		f.full <- batch
		select {
		case batch = <-f.spare:
		default:
			batch = make([]loadedKey, 0, fileBatch)
		}
	}
	f.filling[shard] = batch
}

func (f *Filer) file(batch []loadedKey) {
	// A column grows in small steps, which would copy it many times. Close trims it.
	if part := f.stage.shards[batch[0].shard].partition(batch[0].db); len(part.names) > 0 && cap(part.names) < part.len()+len(batch) {
		part.names = slices.Grow(part.names, part.len()+len(batch))
	}
	for keys := range slices.Chunk(batch, fileStride) {
		fetch(keys)
		f.fileEach(keys)
	}
	select {
	case f.spare <- batch[:0]:
	default:
	}
}

// fetch reads what filing will, which another processor wrote. In so short a loop the
// waits for memory overlap. The result only keeps the reads alive.
//
//go:noinline
func fetch(keys []loadedKey) (sum int64) {
	for i := range keys {
		if key := &keys[i]; key.name != "" {
			sum += int64(key.name[0]) + key.value.size()
		}
	}
	return sum
}

func (f *Filer) fileEach(batch []loadedKey) {
	for i := range batch {
		if key := &batch[i]; !key.file(f.stage) && f.twice == nil {
			f.twice = new(*key)
		}
	}
}

// Close waits until every key is filed, and names one that came twice, if any did.
func (f *Filer) Close() (db int, name string, twice bool) {
	for _, batch := range &f.filling {
		if len(batch) > 0 {
			f.full <- batch
		}
	}
	close(f.full)
	<-f.done
	for i := range f.stage.shards {
		for _, part := range f.stage.shards[i].parts {
			if part != nil && cap(part.names) > len(part.names)+len(part.names)/4 {
				part.names = slices.Clone(part.names)
			}
		}
	}
	if f.twice == nil {
		return 0, "", false
	}
	return f.twice.db, f.twice.name, true
}
