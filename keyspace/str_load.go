package keyspace

import (
	"context"

	"github.com/kermes/kermes/keyspace/internal/engine"
)

// GetOrLoad returns the value. If the key is missing it calls load, once however
// many goroutines ask, and stores the result with the handle's TTL:
//
//	page, err := db.Str("page:" + id).Expiring(time.Minute).GetOrLoad(ctx, render)
//
// load runs in a caller's goroutine, under no lock. Its error goes to those who
// wait for it and is not cached; if its own caller's context ended, another of
// them loads instead. If the key is written or deleted meanwhile, the result is
// returned but not stored. If it can't be stored, it comes with that error.
func (s Str) GetOrLoad(ctx context.Context, load func(context.Context) (string, error)) (string, error) {
	if ctx == nil || load == nil {
		return "", invalid("GetOrLoad needs a context and a loader")
	}
	if err := s.checkWrite(); err != nil {
		return "", err
	}
	if value, ok, err := s.Get(); ok || err != nil {
		return value, err
	}
	return s.scope.Load(ctx, s.name, func(watch *engine.Watch) (value string, err error) {
		// Another load may have ended since the first look.
		ok := false
		err = s.inspect(func(slot *engine.Slot) (err error) {
			value, ok, err = slot.Value().Text()
			return err
		})
		if ok || err != nil {
			return value, err
		}
		if value, err = load(ctx); err != nil {
			return "", err
		}
		if err := s.checkSet(value); err != nil {
			return value, err
		}
		return value, s.scope.Write(s.name, func(slot *engine.Slot) error {
			if !slot.Exists() && !watch.Tripped() {
				setText(slot, engine.Own(value), s.rules.expiry(slot))
			}
			return nil
		})
	})
}
