package stream_test

import (
	"bytes"
	"encoding/hex"
	"io"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/streamlog"
	"github.com/kermes/kermes/stream"
)

func core(s *stream.Stream[string]) *streamlog.Log[string] { return (*streamlog.Log[string])(s) }

// state returns all of a stream's state, the hidden part too.
func state(l *streamlog.Log[string]) []byte {
	var w codec.Writer
	l.Encode(&w, codec.Strings)
	return w.Buffered()
}

func redo(changes streamlog.Changes[string]) []byte {
	var w codec.Writer
	changes.Encode(&w, codec.Strings)
	return w.Buffered()
}

func replay(l *streamlog.Log[string], data []byte) error {
	r := codec.NewReader(data)
	l.Replay(r, codec.Strings)
	return r.Err()
}

// TestModel also checks, at each step, that replay, undo and encoding are exact.
func TestModel(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			m := newModel(t, seed)
			follower := core(m.s).Clone()
			var journal streamlog.Journal[string]
			before, payload := state(follower), 0
			for range 120 {
				core(m.s).Attach(&journal)
				for range 1 + m.IntN(3) {
					m.step()
				}
				core(m.s).Attach(nil)
				m.compare()
				changes, after := journal.Since(0), state(core(m.s))

				require.NoError(t, replay(follower, redo(changes)))
				require.Equal(t, after, state(follower))

				for value, sign := range changes.Payloads {
					payload += sign * len(value)
				}
				held := 0
				for _, e := range m.entries {
					held += len(e.Value)
				}
				require.Equal(t, held, payload)

				switch m.IntN(8) {
				case 0, 1: // undo on a clone, after the original has moved on
					clone, mark := core(m.s).Clone(), journal.Len()
					core(m.s).Attach(&journal)
					m.step()
					clone.Undo(changes)
					require.NoError(t, clone.Check())
					require.Equal(t, before, state(clone))
					more := journal.Since(mark)
					require.NoError(t, replay(follower, redo(more)))
					for value, sign := range more.Payloads {
						payload += sign * len(value)
					}
					after = state(core(m.s))
				case 2, 3: // undo in place, and carry on from a replay
					core(m.s).Undo(changes)
					require.NoError(t, core(m.s).Check())
					require.Equal(t, before, state(core(m.s)))
					require.NoError(t, replay(core(m.s), redo(changes)))
				case 4: // restart the follower from a snapshot
					r := codec.NewReader(after)
					follower = streamlog.Decode(r, codec.Strings)
					require.NoError(t, r.Err())
					require.NoError(t, follower.Check())
				}
				before = after
				journal.Reset()
			}
		})
	}
}

func TestJournalKinds(t *testing.T) {
	s := filled(3)
	g := s.Group("g").At(time.UnixMilli(5))
	var journal streamlog.Journal[string]
	core(s).Attach(&journal)
	kinds := func(do func()) streamlog.Kinds {
		mark := journal.Len()
		do()
		return journal.Since(mark).Kinds()
	}
	require.Equal(t, streamlog.GroupCreated, kinds(func() { require.NoError(t, g.Create(ID{})) }))
	require.Equal(t, streamlog.ConsumerCreated|streamlog.ConsumerSeen|streamlog.PendingPut|streamlog.GroupMoved,
		kinds(func() { must(g.Read("c", 0)) }))
	require.Zero(t, kinds(func() { must(g.Read("c", 0)) }))
	require.Equal(t, streamlog.EntryRemoved|streamlog.MetaSet, kinds(func() { s.Delete(ID{Ms: 2}) }))
	require.Equal(t, streamlog.PendingDeleted|streamlog.ConsumerDeleted, kinds(func() { must(g.DeleteConsumer("c")) }))
	require.Equal(t, streamlog.GroupDeleted, kinds(func() { g.Drop() }))
}

func TestEncodingStreamsInChunks(t *testing.T) {
	s := filled(80_000)
	var chunks [][]byte
	w := codec.NewWriter(func(chunk []byte) error {
		chunks = append(chunks, bytes.Clone(chunk))
		return nil
	})
	core(s).Encode(w, codec.Strings)
	require.NoError(t, w.Flush())
	require.Greater(t, len(chunks), 1)
	r := codec.NewChunkReader(func() (chunk []byte, err error) {
		if len(chunks) == 0 {
			return nil, io.EOF
		}
		chunk, chunks = chunks[0], chunks[1:]
		return chunk, nil
	})
	loaded := streamlog.Decode(r, codec.Strings)
	require.NoError(t, r.Err())
	require.Equal(t, state(core(s)), state(loaded))
}

// history makes every kind of change, and returns the result and its redo.
func history() (*stream.Stream[string], []byte) {
	var s stream.Stream[string]
	var journal streamlog.Journal[string]
	core(&s).Attach(&journal)
	now := time.UnixMilli(1000)
	for _, key := range []string{"a", "b", "c", "d", "e"} {
		_, _, _ = s.AddWith(key, stream.AddOptions{Now: now, Producer: "p", Key: key, BlockSize: 3})
	}
	_ = s.SetIdempotency(0, 7)
	_ = s.RecordKey(now, "q", "k", ID{1000, 4})
	g := s.Group("g").At(now)
	_, _ = s.Group("h").Create(ID{}), g.Create(ID{})
	s.Group("h").Drop()
	must(g.Read("x", 1))
	must(g.Read("y", 3))
	must(g.DeleteConsumer("x"))
	must(g.Nack(stream.NackFatal, ID{1000, 3}))
	s.Delete(ID{1000, 2})
	must(s.Trim(stream.MaxLen(3)))
	core(&s).Attach(nil)
	return &s, redo(journal.Since(0))
}

// Files hold these bytes, so they must never change.
func TestStoredFormats(t *testing.T) {
	s, log := history()
	require.Equal(t, "0201d00f010162020002020004016400020165000000d00f020a010167d00f0308010179d00fd00f03d00f0301fe"+
		"ffffffffffffffff010003d20f0200000200020001c8010e0c0001017101016bd00f04c09a0c", hex.EncodeToString(state(core(s))))
	require.Equal(t, "2a02d00f0001610cc881c80102004d0170016190aa0c01000201620cc881c80104005d016290aa0c01000201630cc881"+
		"c80106005d016390aa0c02000201640cc881c80108005d016490aa0c01000201650cc881c8010a005d016590aa0c0c8e"+
		"80c8010a001e01611e01621e01631e01641e01650c8e80c8010c004d0171016b90aa0c060168cf0f0001c60167070168"+
		"0801670178d00f0138d00fd00f3ad00f00d00f025602180179d00f0138d00fd00f3a0002d00f02ba0002ba000256081b"+
		"00051901781a00000601feffffffffffffffff01030001020500040ad00f040402", hex.EncodeToString(log))
}

func FuzzReplay(f *testing.F) {
	_, log := history()
	f.Add(log)
	f.Fuzz(func(t *testing.T, data []byte) {
		var l streamlog.Log[string]
		var journal streamlog.Journal[string]
		empty := state(&l)
		l.Attach(&journal)
		_ = replay(&l, data)
		require.NoError(t, l.Check())
		exercise(t, l.Clone())
		l.Undo(journal.Since(0))
		require.NoError(t, l.Check())
		require.Equal(t, empty, state(&l))
	})
}

func FuzzDecode(f *testing.F) {
	s, _ := history()
	f.Add(state(core(s)))
	f.Fuzz(func(t *testing.T, data []byte) {
		r := codec.NewReader(data)
		if l := streamlog.Decode(r, codec.Strings); r.Err() == nil {
			require.NoError(t, l.Check())
			exercise(t, l)
		}
	})
}

// exercise checks that a stream made from arbitrary bytes can be saved and used.
func exercise(t *testing.T, l *streamlog.Log[string]) {
	r := codec.NewReader(state(l))
	loaded := streamlog.Decode(r, codec.Strings)
	require.NoError(t, r.Err())
	require.Equal(t, state(l), state(loaded))

	s := (*stream.Stream[string])(l)
	_, _, _ = s.AddWith("v", stream.AddOptions{Now: time.UnixMilli(9), Producer: "p", Key: "a"})
	for _, info := range s.Groups() {
		must(s.Group(info.Name).ReadWith("c", stream.ReadOptions{Claim: true}))
	}
	must(s.Trim(stream.MaxLen(1).Refs(stream.DeleteRefs)))
	require.NoError(t, l.Check())
}
