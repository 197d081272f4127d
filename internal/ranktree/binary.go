package ranktree

import "github.com/kermes/kermes/internal/codec"

// The bits of the stored options.
const (
	storedLowWins = 1 << iota
	storedFirstCome
	storedDensePlaces
	storedEnd
)

// Encode writes t: a byte of options (1 LowWins, 2 FirstCome, 4 DensePlaces),
// the number of entries, and each member and its score in ascending order.
// That order is all there is to know about ties.
func (t *Tree[M, S]) Encode(w *codec.Writer, members codec.Element[M], scores codec.Element[S]) {
	o := t.options
	w.Byte(byte(bit(o.LowWins)*storedLowWins | bit(o.FirstCome)*storedFirstCome | bit(o.DensePlaces)*storedDensePlaces))
	w.Count(t.Len())
	for member, score := range t.All() {
		if w.Err() != nil {
			return
		}
		members.Write(w, member)
		scores.Write(w, score)
	}
}

// Decode replaces t's entries and options by what Encode wrote, in O(n). If it
// leaves an error in r, t is unchanged.
func (t *Tree[M, S]) Decode(r *codec.Reader, members codec.Element[M], scores codec.Element[S]) {
	flags, n := r.Byte(), r.Count()
	if flags >= storedEnd {
		r.Failf("unknown options %#x", flags)
	} else if n > MaxLen {
		r.Failf("%d members are too many", n)
	}
	if r.Err() != nil {
		return
	}
	loaded := t.Blank()
	loaded.options = Options{flags&storedLowWins != 0, flags&storedFirstCome != 0, flags&storedDensePlaces != 0}
	u := newBuilder(loaded, n)
	var last Entry[M, S]
	for i := range n {
		e := Entry[M, S]{members.Read(r), scores.Read(r)}
		if IsNaN(e.Score) {
			r.Failf("a score is not a number")
		} else if i > 0 && !loaded.inOrder(last, e) {
			r.Failf("the members are out of order")
		}
		if r.Err() != nil {
			return
		}
		u.add(e.Member, normal(e.Score))
		last = e
	}
	if !u.finish() {
		r.Failf("a member comes twice")
		return
	}
	t.Adopt(loaded)
}

// inOrder reports whether a may come before b.
func (t *Tree[M, S]) inOrder(a, b Entry[M, S]) bool {
	return a.Score < b.Score || a.Score == b.Score && (t.options.FirstCome || a.Member < b.Member)
}
