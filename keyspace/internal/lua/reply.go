package lua

import (
	"bytes"
	"strings"

	scores "github.com/kermes/kermes/internal/number"
	"github.com/kermes/kermes/internal/resp"
)

// countedMark is the field of an error that came from a command, and is in the statistics.
const countedMark = "ignore_error_stats_update"

// replyReader turns a command's reply, which is well formed, into a value.
type replyReader struct {
	machine *machine
	rest    []byte
}

func (r *replyReader) value() value {
	end := bytes.IndexByte(r.rest, '\r')
	kind, line := resp.Kind(r.rest[0]), r.rest[1:end]
	r.rest = r.rest[end+len("\r\n"):]
	r.machine.work(1)
	switch kind {
	case resp.KindStatus:
		return record("ok", text(line))
	case resp.KindError:
		t := errorTable(string(line))
		t.set(text(countedMark), boolean(true))
		return t
	case resp.KindNull:
		return none
	case resp.KindBool:
		return boolean(line[0] == 't')
	case resp.KindBigNumber:
		return record("big_number", text(line))
	case resp.KindDouble:
		f, _ := scanNumber(string(line))
		return record("double", number(f))
	}
	n, _ := scores.ParseInt(string(line))
	switch {
	case kind == resp.KindInt:
		return number(n)
	case n < 0:
		return boolean(false)
	}
	return r.sized(kind, int(n))
}

// sized reads what follows a length. Tables grow as Redis's do, so that their order is the same.
func (r *replyReader) sized(kind resp.Kind, n int) value {
	if kind == resp.KindBulk || kind == resp.KindVerbatim {
		r.machine.reserveText(n)
		s := text(r.rest[:n])
		if r.rest = r.rest[n+len("\r\n"):]; kind == resp.KindBulk {
			return s
		}
		t := record("string", s[len("txt:"):])
		t.set(text("format"), s[:len("txt")])
		return record("verbatim_string", t)
	}
	t := new(table)
	switch kind {
	case resp.KindMap:
		for range n {
			r.machine.rawSet(t, r.value(), r.value())
		}
		return record("map", t)
	case resp.KindSet:
		for range n {
			r.machine.rawSet(t, r.value(), boolean(true))
		}
		return record("set", t)
	}
	t.resize(n, 0)
	for i := range t.array {
		t.array[i] = r.value()
	}
	return t
}

// replyWriter turns what a script returns into its reply. No metamethod has a say.
type replyWriter struct {
	machine *machine
	out     *resp.Writer
	start   int
}

const errReplyTooLong resp.Error = "ERR the script's reply is too long"

// room is called before writing about n bytes.
func (w *replyWriter) room(n int) {
	if len(w.out.Buf)-w.start > sizes.text {
		w.machine.abort(errReplyTooLong)
	}
	w.machine.spend(n)
}

func (w *replyWriter) value(v value, depth int) {
	if depth > maxDataDepth {
		w.out.Error("ERR reached lua stack limit")
		return
	}
	s, _ := v.(text)
	w.room(len(s))
	switch v := v.(type) {
	case text:
		w.out.Bulk(string(v))
	case number:
		w.out.Int64(toInteger(float64(v)))
	case boolean:
		switch {
		case w.machine.replies.RESP3:
			w.out.Bool(bool(v))
		case bool(v):
			w.out.Int(1)
		default:
			w.out.Null()
		}
	case *table:
		if len(v.nodes) > 0 && (w.scalar(v) || w.aggregate(v, depth+1)) {
			return
		}
		n := v.countFromOne()
		w.out.Array(n)
		for i := range n {
			w.value(v.at(i+1), depth+1)
		}
	default:
		w.out.Null()
	}
}

// textField returns a field if it is a string.
func (w *replyWriter) textField(t *table, name string) (string, bool) {
	s, ok := t.field(name).(text)
	w.room(len(s))
	return string(s), ok
}

// scalar writes a table that stands for a simple reply, and reports whether it is one.
func (w *replyWriter) scalar(t *table) bool {
	verbatim, _ := t.field("verbatim_string").(*table)
	format, hasFormat := w.textField(verbatim, "format")
	if message, ok := w.textField(t, "err"); ok {
		w.out.Error(errorReply(message))
	} else if status, ok := w.textField(t, "ok"); ok {
		w.out.Status(beforeZero(status))
	} else if f, ok := t.field("double").(number); ok {
		w.out.Double(float64(f))
	} else if digits, ok := w.textField(t, "big_number"); ok {
		w.out.BigNumber(strings.NewReplacer("\r", " ", "\n", " ").Replace(digits))
	} else if s, ok := w.textField(verbatim, "string"); ok && hasFormat {
		w.out.Verbatim(beforeZero(format), s)
	} else {
		return false
	}
	return true
}

// aggregate writes a table that stands for a map or a set, and reports whether it is one.
func (w *replyWriter) aggregate(t *table, depth int) bool {
	entries, isMap := t.field("map").(*table)
	if isMap {
		w.out.Map(entries.count())
	} else if entries, _ = t.field("set").(*table); entries != nil {
		w.out.Set(entries.count())
	} else {
		return false
	}
	w.machine.work(len(entries.array) + len(entries.nodes))
	for key, v := range entries.all {
		if w.value(key, depth); isMap {
			w.value(v, depth)
		}
	}
	return true
}

func errorReply(message string) resp.Error {
	return resp.Error(strings.TrimRight(beforeZero(message), "\r\n"))
}
