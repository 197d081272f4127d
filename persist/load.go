package persist

// Loader receives a directory's data, in the order of its fields and from one
// goroutine. A nil function is skipped. The bytes are valid only until the
// function returns.
//
// An error stops the loading before any file is changed, and comes back in a
// *DataError with the place that was reached. A loader that finds a fault late,
// as one that decodes on other goroutines does, returns a *DataError of its own,
// with the Place of the chunk or record at fault.
type Loader struct {
	// Chunk receives each chunk of the snapshot, as it was written.
	Chunk func(chunk []byte, at Place) error
	// ChunksDone follows the last chunk. It is called without a snapshot too.
	ChunksDone func() error
	// Record receives each record that was appended after the snapshot's cut.
	Record func(record []byte, at Place) error
	// RecordsDone follows the last record. It is called without a log too.
	RecordsDone func() error
}

func finish(done func() error, at Place) error {
	if done == nil {
		return nil
	}
	return at.blame(done())
}

// Recovery says what Open found.
type Recovery struct {
	Chunks  int64 // loaded from the snapshot
	Records int64 // loaded from the log

	// Crashed is set if the log was not sealed by Close. Without a log, as
	// under SnapshotsOnly, a crash leaves no trace.
	Crashed bool

	// TornTails lists what was cut off: bytes that a crash left incomplete,
	// past the last point known to be synced, and whatever came after them.
	TornTails []Loss
}

// Loss is the end of a file, from Offset on, that was dropped.
type Loss struct {
	Place
	Bytes int64
}

// A replay reads the files of a manifest and changes none.
type replay struct {
	loader Loader
	limit  Place // for Repair: the file is taken to end here
	strict bool  // for Repair: a torn tail counts as damage

	Recovery
	at           Place // where reading stopped
	chain        chain // at that place
	position     uint64
	snapshotSize int64
	logs         []*logFile
}

func (r *replay) run(dir *directory, m manifest) error {
	if len(m) > 0 && m[0].snapshot {
		if err := r.read(dir, m[0], r.snapshot); err != nil {
			return err
		}
		m = m[1:]
	}
	if err := finish(r.loader.ChunksDone, r.at); err != nil {
		return err
	}
	for _, e := range m {
		if err := r.read(dir, e, r.log); err != nil {
			return err
		}
	}
	return finish(r.loader.RecordsDone, r.at)
}

func (r *replay) read(dir *directory, e entry, body func(*scanner, entry, header) error) error {
	return dir.scan(e.name(), func(s *scanner) error {
		if s.at.File == r.limit.File {
			s.limit = r.limit.Offset
		}
		h, err := s.header(e.magic())
		if err != nil {
			return err
		}
		if h.salt != e.salt {
			return Place{File: e.name()}.corrupt("it is not the file that the manifest lists")
		}
		err = body(s, e, h)
		r.at, r.chain = s.at, s.chain
		return err
	})
}

func (r *replay) snapshot(s *scanner, _ entry, h header) (err error) {
	r.position, r.snapshotSize = h.position, s.size
	r.Chunks, err = s.framesToEnd(r.loader.Chunk)
	return err
}

func (r *replay) log(s *scanner, e entry, h header) error {
	s.position = r.position
	count, flaw, err := s.frames(r.loader.Record)
	if err != nil {
		return err
	}
	rest := s.size - s.at.Offset
	switch {
	case flaw == "": // at the limit
		h.sealed, h.position = false, min(h.position, s.position)
	case s.position < h.position, rest > 0 && (h.sealed || r.strict):
		return s.at.corrupt(flaw)
	case h.sealed && s.position > h.position:
		return s.at.corrupt("records follow the seal")
	case rest > 0:
		r.TornTails = append(r.TornTails, Loss{s.at, rest})
	}
	r.logs = append(r.logs, &logFile{
		entry: e, start: r.position, frames: frameWriter{chain: s.chain}, size: s.at.Offset,
		sealed: h.sealed, synced: h.position,
	})
	r.position = s.position
	r.Records += count
	r.Crashed = !h.sealed
	return nil
}
