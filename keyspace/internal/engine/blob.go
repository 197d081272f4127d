package engine

import (
	"maps"
	"slices"
)

// Blobs are a few named strings that belong to no database, such as the source
// of Lua libraries. They are undone, logged and snapshotted as keys are, but a
// flush leaves them, and no memory limit counts them.
type Blobs map[string]string

// Names returns the blobs' names, sorted.
func (b Blobs) Names() []string { return slices.Sorted(maps.Keys(b)) }

// Blobs returns the blobs, for reading until the next effect. The version moves
// whenever they change, by a rollback too, and never comes back: what is derived
// from them can be cached under it.
func (op *Op) Blobs() (blobs Blobs, version uint64) { return op.engine.blobs, op.engine.blobsVersion }

// SetBlob stores a blob. The Op must be exclusive.
func (op *Op) SetBlob(name, content string) {
	op.changeBlob(Own(name), Own(content), true)
	if w := op.log(effectSetBlob); w != nil {
		w.Text(name)
		w.Text(content)
	}
}

// DeleteBlob removes a blob, and reports whether it existed. The Op must be exclusive.
func (op *Op) DeleteBlob(name string) bool {
	if _, exists := op.engine.blobs[name]; !exists {
		return false
	}
	op.changeBlob(Own(name), "", false)
	if w := op.log(effectDeleteBlob); w != nil {
		w.Text(name)
	}
	return true
}

func (op *Op) changeBlob(name, content string, exists bool) {
	op.holdAll() // so that any Op may read them
	e := op.engine
	old, existed := e.blobs[name]
	op.remember(func(*change) { e.putBlob(name, old, existed) })
	op.AtCommit(func() { op.countChanges(op.shard(0), 1) })
	e.putBlob(name, content, exists)
}

func (e *Engine) putBlob(name, content string, exists bool) {
	e.blobsVersion++
	if exists {
		e.blobs[name] = content
	} else {
		delete(e.blobs, name)
	}
}
