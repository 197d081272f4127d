package rdbfile

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// Loader reads dumps into a stage.
type Loader struct {
	// KeepExpired keeps keys and fields whose deadlines have passed, as a replica must.
	KeepExpired bool
	// SkipForeign lists keys of the types that a keyspace lacks, instead of failing.
	SkipForeign bool

	// Stage has what has been loaded. After an error it must be dropped.
	Stage *engine.Engine
	// Aux has the dumps' auxiliary fields, such as repl-stream-db.
	Aux                      map[string]string
	Keys, Expired, Libraries int
	Skipped                  []Skipped
	// Modules names those whose own data, apart from keys, was passed over.
	Modules map[string]bool

	databases int
	filer     *engine.Filer
}

// Skipped is a key of a foreign type.
type Skipped struct {
	DB        int
	Key, Type string
}

// NewLoader returns a loader with an empty stage, whose data is to replace e's.
func NewLoader(e *engine.Engine) *Loader {
	return &Loader{Stage: e.Stage(), Aux: map[string]string{}, Modules: map[string]bool{}, databases: e.Databases()}
}

// Load adds one dump to the stage. It takes from r no byte past the dump's end, and waits
// for none. An error of r is returned, or wrapped; its end matches io.ErrUnexpectedEOF.
func (l *Loader) Load(ctx context.Context, r *bufio.Reader) error {
	d := &decoder{input: input{source: r, ctx: ctx}, expiredBy: keepExpired}
	if scope := l.Stage.Scope(); !l.KeepExpired {
		d.expiredBy = scope.Now()
	}
	d.header()
	if err := l.fill(d); err != nil {
		return err
	}
	d.settle()
	if d.version >= firstWithChecksum {
		sum := d.sum
		stored := uint64(d.littleEndian(8)) // a server that is told to keep none writes zero
		d.require(stored == sum || stored == 0, "the checksum is wrong")
		d.settle()
	}
	return d.err
}

func (d *decoder) header() {
	magic := string(d.take(len(redis88.magic())))
	n, _ := strconv.Atoi(strings.TrimPrefix(strings.TrimPrefix(magic, "REDIS"), "VALKEY"))
	d.version = version(n)
	if d.require(n > 0 && d.version.magic() == magic, "it does not start as an RDB file does") && !d.version.isKnown() {
		d.fail(fmt.Errorf("%w: it is %s, and the newest known are %s and %s", ErrNewerFormat, magic, redis88.magic(), valkey9.magic()))
	}
}

func (l *Loader) fill(d *decoder) (err error) {
	l.filer = engine.NewFiler(l.Stage)
	defer func() {
		if db, name, twice := l.filer.Close(); twice && err == nil {
			err = &KeyError{db, name, fmt.Errorf("%w: the key comes twice", ErrCorrupt)}
		}
		l.filer = nil
	}()
	return l.records(d)
}

const noDeadline = -1

// records reads up to the end mark.
func (l *Loader) records(d *decoder) error {
	db, deadline := uint64(0), int64(noDeadline)
	for {
		code := d.byte()
		if d.err != nil {
			return d.err
		}
		switch code {
		case opEnd:
			return nil
		case opSelect:
			db = d.length()
		case opDeadline:
			deadline = d.littleEndian(8)
		case opDeadlineSecond:
			deadline = d.littleEndian(4) * 1000
		case opAux:
			name := d.text()
			l.Aux[name] = d.text()
		case opLibrary:
			l.library(d)
		case opSizes, opSlotSizes, opIdle, opFrequency, opModuleData, opKeyMetadata, opEarlyLibrary:
			l.passOver(d, code)
		default:
			if db >= uint64(l.databases) {
				return fmt.Errorf("%w: there are keys in database %d, and Options.Databases is %d", engine.ErrNoDatabase, db, l.databases)
			}
			name := d.text()
			if d.err != nil {
				return d.err
			}
			if l.key(d, code, int(db), name, deadline); d.err != nil {
				return &KeyError{int(db), name, d.err}
			}
			deadline = noDeadline
		}
	}
}

func (l *Loader) passOver(d *decoder, code byte) {
	switch {
	case code == opSlotSizes:
		_, _, _ = d.length(), d.length(), d.length()
	case code == opSizes:
		_, _ = d.length(), d.length()
	case code == opIdle:
		d.length()
	case code == opFrequency:
		d.byte()
	case code == opModuleData:
		l.Modules[d.moduleName()] = true
		d.skipModuleData()
	case code == opEarlyLibrary:
		d.fail(ErrEarlyLibrary)
	case code == opValkeyImport && d.version.isValkey():
		d.fail(fmt.Errorf("%w: a dump from the middle of a slot migration", ErrUnsupported))
	default:
		l.Modules["key metadata"] = true
		for range d.each {
			d.take(4) // its class
			d.skipModuleData()
		}
	}
}

func (l *Loader) key(d *decoder, kind byte, db int, name string, deadline int64) {
	expires := deadline != noDeadline
	expired := expires && !l.KeepExpired && deadline <= d.expiredBy
	if d.isForeign(kind) {
		switch typeName := d.skipForeign(kind); {
		case expired:
			l.Expired++
		case l.SkipForeign:
			l.Skipped = append(l.Skipped, Skipped{db, name, typeName})
		default:
			d.fail(fmt.Errorf("%w: the type %s", ErrUnsupported, typeName))
		}
		return
	}
	v := d.value(kind)
	if expires {
		v.SetDeadline(deadline)
	}
	switch {
	case d.err != nil:
	case expired || v.IsEmpty(): // old servers could leave an empty collection, and new ones drop it
		l.Expired++
	default:
		l.filer.Add(db, name, v)
		l.Keys++
	}
}

func (l *Loader) library(d *decoder) {
	source := d.text()
	name := libraryName(source)
	if !d.require(name != "", "a library has no name") {
		return
	}
	added, ok := l.Stage.FileBlob(name, source)
	if d.require(ok, "two libraries have one name") && added {
		l.Libraries++
	}
}

// libraryName returns the name on a first line such as "#!lua name=scores", or "". A
// library is the blob of that name.
func libraryName(source string) string {
	const option = "name="
	line, _, _ := strings.Cut(source, "\n")
	words, _ := resp.SplitInline(line)
	if len(words) != 2 || !strings.HasPrefix(line, "#!") || !strings.HasPrefix(strings.ToLower(words[1]), option) {
		return ""
	}
	return words[1][len(option):]
}

// LoadAll is Load for one or more dumps that follow each other, up to the end of r.
func (l *Loader) LoadAll(ctx context.Context, r io.Reader) error {
	const bufferSize = 256 << 10
	buffered := bufio.NewReaderSize(r, bufferSize)
	for {
		if err := l.Load(ctx, buffered); err != nil {
			return err
		}
		switch next, err := buffered.Peek(1); {
		case err == io.EOF:
			return nil
		case err != nil:
			return err
		case next[0] != 'R' && next[0] != 'V':
			return fmt.Errorf("%w: other data follows its end, as commands do in an append-only file", ErrCorrupt)
		}
	}
}
