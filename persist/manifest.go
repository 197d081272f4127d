package persist

// The manifest lists the files that make up the state: at most one snapshot,
// and the logs after it. Without it a missing newest log, or a missing only
// snapshot, would look like a smaller database. A file is synced before the
// manifest names it, and deleted only once a synced manifest no longer does.

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/kermes/kermes/internal/vfs"
)

const (
	lockName     = "kermes.lock"
	manifestName = "kermes.manifest"
	namePrefix   = "kermes-"
	tempSuffix   = ".tmp"

	entrySize = 17
)

// An entry identifies a log or a snapshot. A snapshot shares its number with the
// log that starts at its cut.
type entry struct {
	snapshot bool
	number   uint64
	salt     uint64
}

func (e entry) name() string {
	if e.snapshot {
		return fmt.Sprintf("%s%06d.snapshot", namePrefix, e.number)
	}
	return fmt.Sprintf("%s%06d.log", namePrefix, e.number)
}

func (e entry) magic() string {
	if e.snapshot {
		return snapshotMagic
	}
	return logMagic
}

// parseName is the inverse of entry.name. A file that fails it is not ours.
func parseName(name string) (e entry, ok bool) {
	digits, extension, _ := strings.Cut(strings.TrimPrefix(name, namePrefix), ".")
	number, err := strconv.ParseUint(digits, 10, 63)
	e = entry{snapshot: extension == "snapshot", number: number}
	return e, err == nil && e.name() == name
}

// A manifest is in the order of loading.
type manifest []entry

func (m manifest) index(name string) int {
	return slices.IndexFunc(m, func(e entry) bool { return e.name() == name })
}

// newest returns the highest number in use, or 0.
func (m manifest) newest() uint64 {
	if len(m) == 0 {
		return 0
	}
	return m[len(m)-1].number
}

// admits reports whether e can come next.
func (m manifest) admits(e entry) bool {
	if len(m) == 0 {
		return true
	}
	last := m[len(m)-1]
	return !e.snapshot && (e.number > last.number || e.number == last.number && last.snapshot)
}

func (m manifest) encode() []byte {
	var out bytes.Buffer // which never fails
	w := newSnapshotWriter(&out, header{magic: manifestMagic, salt: rand.Uint64()})
	for _, e := range m {
		kind := byte('l')
		if e.snapshot {
			kind = 's'
		}
		_ = w.WriteChunk(le.AppendUint64(le.AppendUint64([]byte{kind}, e.number), e.salt))
	}
	_ = w.Finish()
	return out.Bytes()
}

func decodeManifest(s *scanner) (m manifest, err error) {
	if _, err := s.header(manifestMagic); err != nil {
		return nil, err
	}
	_, err = s.framesToEnd(func(b []byte, at Place) error {
		if len(b) != entrySize || b[0] != 'l' && b[0] != 's' {
			return at.corrupt("an entry is not valid")
		}
		e := entry{b[0] == 's', le.Uint64(b[1:]), le.Uint64(b[9:])}
		if !m.admits(e) {
			return at.corrupt("an entry is out of order")
		}
		m = append(m, e)
		return nil
	})
	return m, err
}

// directory is a locked directory.
type directory struct {
	vfs.Dir
	lock  io.Closer
	names []string // as they were when it was locked
}

func lockDirectory(dir vfs.Dir) (*directory, error) {
	lock, err := dir.Lock(lockName)
	if err != nil {
		return nil, err
	}
	names, err := dir.List()
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return &directory{dir, lock, names}, nil
}

// found returns the logs and snapshots among d.names, without their salts.
func (d *directory) found() (entries []entry) {
	for _, name := range d.names {
		if e, ok := parseName(name); ok {
			entries = append(entries, e)
		}
	}
	return entries
}

// scan calls read with a scanner at the start of the named file.
func (d *directory) scan(name string, read func(*scanner) error) error {
	file, err := d.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return &DataError{Place{File: name}, ErrMissingFile}
	}
	if err != nil {
		return err
	}
	defer file.Close()
	size, err := file.Size()
	if err != nil {
		return err
	}
	return read(newScanner(io.NewSectionReader(file, 0, size), name, size))
}

// edit opens a file with open, lets change write to it, and syncs and closes it.
func edit(open func(string) (vfs.File, error), name string, change func(vfs.File) error) error {
	file, err := open(name)
	if err != nil {
		return err
	}
	if err = change(file); err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

func (d *directory) writeFile(name string, data []byte) error {
	return edit(d.Create, name, func(file vfs.File) error {
		_, err := file.WriteAt(data, 0)
		return err
	})
}

// readManifest returns an empty manifest for a directory that holds no data.
func (d *directory) readManifest() (m manifest, err error) {
	found := d.found()
	if len(found) == 0 && !slices.Contains(d.names, manifestName) {
		return nil, nil
	}
	err = d.scan(manifestName, func(s *scanner) error {
		m, err = decodeManifest(s)
		return err
	})
	for _, e := range found {
		if err == nil && !e.snapshot && e.number > m.newest() {
			// A crash can leave a new log unlisted, but never with records in it.
			err = d.scan(e.name(), func(s *scanner) error {
				if s.size > headerSize {
					return Place{File: manifestName}.corrupt("it is older than " + e.name())
				}
				return nil
			})
		}
	}
	return m, err
}

// stageManifest writes the next manifest, which has no effect yet.
func (d *directory) stageManifest(m manifest) error {
	return d.writeFile(manifestName+tempSuffix, m.encode())
}

// switchManifest puts the staged manifest in force, in one step. The caller
// syncs the directory. Even after an error, the step may have been taken.
func (d *directory) switchManifest() error {
	return d.Rename(manifestName+tempSuffix, manifestName)
}

func (d *directory) writeManifest(m manifest) error {
	if err := d.stageManifest(m); err != nil {
		return err
	}
	return d.switchManifest()
}

// sweep deletes those of our files that m, which must be synced, does not list.
func (d *directory) sweep(m manifest) error {
	listed := map[string]bool{manifestName: true}
	for _, e := range m {
		listed[e.name()] = true
	}
	names, err := d.List()
	for _, name := range names {
		final := strings.TrimSuffix(name, tempSuffix)
		if _, ours := parseName(final); (ours || final == manifestName) && !listed[name] {
			err = errors.Join(err, d.Remove(name))
		}
	}
	return err
}
