package stream

import "github.com/kermes/kermes/internal/streamlog"

// progress works out how many entries a group has read, and so its lag, without
// counting them. Like Redis, it gives up where a deletion hides the answer.
type progress struct {
	streamlog.Meta
	first  streamlog.ID
	length int64
}

func (s *Stream[T]) progress() progress {
	first, _ := s.log().First()
	return progress{s.log().Meta(), first.ID, int64(s.Len())}
}

// deletedFrom reports whether an entry from id on may have been deleted.
func (p *progress) deletedFrom(id streamlog.ID) bool {
	return p.MaxDeleted != streamlog.ID{} && !p.MaxDeleted.Less(id)
}

// addedUpTo returns how many entries were ever added up to id, or Unknown.
func (p *progress) addedUpTo(id streamlog.ID) int64 {
	switch {
	case id != streamlog.ID{} && id.Less(p.MaxDeleted):
		return streamlog.Unknown
	case id == p.LastID:
		return p.Added
	case p.deletedFrom(p.first) || p.first.Less(id):
		return streamlog.Unknown
	case id == p.first:
		return p.Added - p.length + 1
	}
	return p.Added - p.length
}

// advance moves a group on to the next entry, id.
func (p *progress) advance(from streamlog.Position, id streamlog.ID) streamlog.Position {
	if from.Read != streamlog.Unknown && !from.LastID.Less(p.first) && !p.deletedFrom(from.LastID) {
		return streamlog.Position{LastID: id, Read: from.Read + 1}
	}
	return streamlog.Position{LastID: id, Read: p.addedUpTo(id)}
}

// lag returns how many entries a group has yet to read, if that can be told.
func (p *progress) lag(at streamlog.Position) (lag int64, known bool) {
	if p.length == 0 || at.LastID.Less(p.first) && !p.deletedFrom(p.first) {
		return p.length, true
	}
	read := at.Read
	if read == streamlog.Unknown || p.deletedFrom(at.LastID) {
		read = p.addedUpTo(at.LastID)
	}
	if read == streamlog.Unknown {
		return 0, false
	}
	return p.Added - read, true
}
