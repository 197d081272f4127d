package persist

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kermes/kermes/internal/vfs"
)

// Repairs says what Repair did. It is the zero value if nothing was wrong.
type Repairs struct {
	// Faults lists what was wrong, as Open would report it.
	Faults []error
	// Dropped lists the data that is no longer loaded.
	Dropped []Loss
	// SetAside names the files in the directory that hold the originals. Nothing
	// reads or deletes them.
	SetAside []string
}

// Repair makes a directory that Open refuses fit to open. It keeps what precedes
// the first damage and drops all that follows: for damage in the snapshot, its
// later chunks and the whole log. The originals stay in the directory under new
// names. A damaged or missing manifest is rebuilt from the other files.
//
// Data that a loader rejects counts as damage, unless the error matches
// ErrNewerFormat. Repair loads the data again until what it keeps loads cleanly,
// and calls newLoader for each pass. With nil it checks only the checksums.
//
// If Repair fails or is interrupted, it can be run again.
func Repair(path string, newLoader func() Loader) (Repairs, error) {
	r := repair{newLoader: newLoader}
	if err := r.run(path); err != nil {
		return r.Repairs, fmt.Errorf("repair %s: %w", path, err)
	}
	return r.Repairs, nil
}

type repair struct {
	Repairs
	newLoader func() Loader
	dir       *directory
	listed    manifest
	kept      manifest // a prefix of listed
	replay    replay   // the last pass
}

func (r *repair) run(path string) error {
	dir, err := vfs.At(path)
	if err != nil {
		return err
	}
	if r.dir, err = lockDirectory(dir); err != nil {
		return err
	}
	defer r.dir.lock.Close()

	r.listed, err = r.dir.readManifest()
	_, rebuild := isDamage(err)
	if rebuild {
		r.Faults = append(r.Faults, err)
		r.listed, err = rebuildManifest(r.dir)
	}
	if err != nil {
		return err
	}
	if err := r.findSoundPart(rebuild); err != nil || len(r.Faults) == 0 {
		return err
	}
	// In this order, a crash leaves a directory that is refused or repaired, and
	// never a log behind a snapshot that has been cut short.
	for _, step := range []func() error{r.setAside, dir.Sync, r.writeManifest, dir.Sync, r.cutOff} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// rebuildManifest lists the newest snapshot and the logs after it.
func rebuildManifest(dir *directory) (m manifest, err error) {
	found := dir.found()
	slices.SortFunc(found, func(a, b entry) int { // a snapshot goes before its log
		return cmp.Or(cmp.Compare(a.number, b.number), strings.Compare(b.name(), a.name()))
	})
	for _, e := range found {
		err := dir.scan(e.name(), func(s *scanner) error {
			h, err := s.header(e.magic())
			e.salt = h.salt
			return err
		})
		if _, damaged := isDamage(err); err != nil && !damaged {
			return nil, err
		}
		if e.snapshot {
			m = nil
		}
		m = append(m, e)
	}
	return m, nil
}

// findSoundPart loads less and less until that succeeds. Without a manifest to
// trust, what looks like a torn tail may be a log whose predecessor is missing,
// so strict has it set aside too.
func (r *repair) findSoundPart(strict bool) error {
	r.kept = r.listed
	for limit := (Place{}); ; {
		r.replay = replay{limit: limit, strict: strict}
		if r.newLoader != nil {
			r.replay.loader = r.newLoader()
		}
		err := r.replay.run(r.dir, r.kept)
		bad, damaged := isDamage(err)
		if !damaged {
			return err
		}
		i := r.kept.index(bad.File)
		if i < 0 || bad.File == limit.File && bad.Offset >= limit.Offset {
			return err // dropping more would not help
		}
		r.Faults = append(r.Faults, err)
		if bad.Offset < headerSize {
			r.kept, limit = r.kept[:i], Place{}
		} else {
			r.kept, limit = r.kept[:i+1], bad.Place
		}
	}
}

// setAside copies the files that will be changed, and renames those that go.
func (r *repair) setAside() error {
	suffix := unusedSuffix(r.dir.names)
	r.Dropped = r.replay.TornTails
	if slices.Contains(r.dir.names, manifestName) {
		if _, err := r.copyAside(manifestName, suffix); err != nil {
			return err
		}
	}
	for _, torn := range r.replay.TornTails {
		if _, err := r.copyAside(torn.File, suffix); err != nil {
			return err
		}
	}
	if name := r.replay.limit.File; name != "" {
		size, err := r.copyAside(name, suffix)
		if err != nil {
			return err
		}
		r.Dropped = append(r.Dropped, Loss{r.replay.at, size - r.replay.at.Offset})
	}
	for _, e := range r.listed[len(r.kept):] {
		err := r.dir.scan(e.name(), func(s *scanner) error {
			r.Dropped = append(r.Dropped, Loss{s.at, s.size})
			return nil
		})
		if err != nil && !errors.Is(err, ErrMissingFile) {
			return err
		}
	}
	// Unlisted files go aside as well: Open would delete them, and they may hold
	// an older copy of what was lost.
	for _, e := range r.dir.found() {
		if name := e.name(); r.kept.index(name) < 0 {
			if err := r.dir.Rename(name, name+suffix); err != nil {
				return err
			}
			r.SetAside = append(r.SetAside, name+suffix)
		}
	}
	return nil
}

func unusedSuffix(names []string) string {
	for n := 1; ; n++ {
		suffix := fmt.Sprintf(".before-repair-%d", n)
		if !slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(name, suffix) }) {
			return suffix
		}
	}
}

func (r *repair) copyAside(name, suffix string) (size int64, err error) {
	original, err := r.dir.Open(name)
	if err != nil {
		return 0, err
	}
	defer original.Close()
	if size, err = original.Size(); err != nil {
		return 0, err
	}
	err = edit(r.dir.Create, name+suffix, func(aside vfs.File) error { return copyRange(aside, original, 0, size) })
	if err != nil {
		_ = r.dir.Remove(name + suffix) // a partial copy would only mislead
		return 0, err
	}
	r.SetAside = append(r.SetAside, name+suffix)
	return size, nil
}

func (r *repair) writeManifest() error { return r.dir.writeManifest(r.kept) }

// cutOff makes the last file that is kept end where the last pass stopped.
func (r *repair) cutOff() error {
	if len(r.replay.logs) > 0 || r.replay.limit.File == "" {
		return sealAll(r.dir, r.replay.logs)
	}
	at := r.replay.at
	return edit(r.dir.Open, at.File, func(snapshot vfs.File) error {
		if _, err := snapshot.WriteAt(r.replay.chain.endFrame(), at.Offset); err != nil {
			return err
		}
		return snapshot.Truncate(at.Offset + frameOverhead)
	})
}
