package keyspace

import "github.com/kermes/kermes/keyspace/internal/engine"

// Rename moves the key's value and deadline to another name, in O(1), replacing
// what is there. A missing key is [ErrNoKey]. Redis: RENAME.
func (k Key) Rename(to string) error {
	_, err := k.rename(to, true)
	return err
}

// RenameIfAbsent is Rename where the new name is free. Redis: RENAMENX.
func (k Key) RenameIfAbsent(to string) (renamed bool, err error) { return k.rename(to, false) }

func (k *Key) rename(to string, replace bool) (renamed bool, err error) {
	err = k.transfer(k.scope.DB(), to, func(source, target *engine.Slot) error {
		if !source.Exists() {
			return ErrNoKey
		}
		if renamed = to != k.name && (replace || !target.Exists()); renamed {
			was := vacate(target)
			target.MoveFrom(source)
			source.Notify(engine.ClassGeneric, "rename_from")
			target.Notify(engine.ClassGeneric, "rename_to")
			target.NotifyReplaced(was)
		}
		return nil
	})
	return orZero(renamed, err)
}

// MoveTo moves the key to numbered database db, in O(1), unless it is missing
// here or present there. Redis: MOVE.
func (k Key) MoveTo(db int) (moved bool, err error) {
	if db == k.scope.DB() {
		return false, ErrSameKey
	}
	err = k.transfer(db, k.name, func(source, target *engine.Slot) error {
		if moved = source.Exists() && !target.Exists(); moved {
			target.MoveFrom(source)
			source.Notify(engine.ClassGeneric, "move_from")
			target.Notify(engine.ClassGeneric, "move_to")
		}
		return nil
	})
	return orZero(moved, err)
}

// CopyOptions choose where a copy goes.
type CopyOptions struct {
	DB      Maybe[int] // by default the key's own numbered database
	Replace bool       // overwrite a key that has the new name
}

// Copy copies the key's value and deadline to another name, and reports whether
// it did. The two share memory until one is written, so it is quick at any size.
// Redis: COPY.
func (k Key) Copy(to string, options CopyOptions) (copied bool, err error) {
	db := k.scope.DB()
	if options.DB.OK {
		db = options.DB.Value
	}
	if db == k.scope.DB() && to == k.name {
		return false, ErrSameKey
	}
	err = k.transfer(db, to, func(source, target *engine.Slot) error {
		source.CountRead()
		if copied = source.Exists() && (options.Replace || !target.Exists()); copied {
			was := vacate(target)
			target.CopyFrom(source)
			target.Notify(engine.ClassGeneric, "copy_to")
			target.NotifyReplaced(was)
		}
		return nil
	})
	return orZero(copied, err)
}

// vacate returns the type of a key that is about to be replaced. Redis counts the
// key that takes its place as new.
func vacate(target *engine.Slot) (was engine.Type) {
	if was = target.Value().Type(); was != engine.TypeNone {
		target.Notify(engine.ClassNew, "new")
	}
	return was
}

func (k *Key) transfer(db int, to string, fn func(source, target *engine.Slot) error) error {
	if err := k.scope.CheckDB(db); err != nil {
		return err
	}
	if err := checkLens(to); err != nil {
		return err
	}
	return k.scope.WritePair(k.name, db, to, fn)
}
