// Package rdbfile reads and writes Redis's RDB format: files, replication's full
// syncs, and the payloads of DUMP and FUNCTION DUMP.
//
// A file is a magic word with a version, records, an end mark, and a CRC-64 of all
// that. A record opens with one byte: an opcode, or the type of a value, which its
// key and then the value follow. A payload is one type and value, or the records of
// libraries, and then a version and a CRC.
//
// A small collection is stored as Redis holds it in memory, packed in one string.
// The reader knows every packing. The writer uses none but for streams, which have no
// other form: a server packs what it loads.
//
// Redis and Valkey share the format up to version 11, and then give the same codes
// different meanings.
//
// Nothing is allocated on the word of a length, only for bytes that have arrived.
package rdbfile

import (
	"errors"
	"fmt"
)

// version is a version of the format.
type version int

const (
	firstWithChecksum version = 5
	redis70           version = 10
	redis74           version = 12
	redis88           version = 14
	valkey9           version = 80
)

// Target is the server that is to load a file.
type Target uint8

// Package rdb exports and documents these.
const (
	Portable Target = iota
	Redis70
	Redis74
	Redis88
	Valkey91
)

// IsValid reports whether there is such a target.
func (t Target) IsValid() bool { return t <= Valkey91 }

func (t Target) version() version {
	return [...]version{Portable: redis70, Redis70: redis70, Redis74: redis74, Redis88: redis88, Valkey91: valkey9}[t]
}

func (v version) isValkey() bool { return v >= valkey9 }
func (v version) isKnown() bool  { return v <= redis88 || v == valkey9 }

func (v version) magic() string {
	if v.isValkey() {
		return fmt.Sprintf("VALKEY%03d", v)
	}
	return fmt.Sprintf("REDIS%04d", v)
}

// The types of value.
const (
	typeString         = 0
	typeList           = 1
	typeSet            = 2
	typeZSetText       = 3 // scores in decimal
	typeHash           = 4
	typeZSet           = 5
	typeModuleOpaque   = 6 // only its module can find its end
	typeModule         = 7
	typeHashZipmap     = 9
	typeListZiplist    = 10
	typeSetIntset      = 11
	typeZSetZiplist    = 12
	typeHashZiplist    = 13
	typeListZiplists   = 14
	typeStream         = 15
	typeHashListpack   = 16
	typeZSetListpack   = 17
	typeListListpacks  = 18
	typeStreamCounted  = 19 // adds the counts of entries added and read
	typeSetListpack    = 20
	typeStreamActive   = 21 // adds consumers' active times
	typeHashExpiringV1 = 22 // 22 and 23 are from Redis 7.4's release candidates
	typeHashPackedV1   = 23
	typeHashExpiring   = 24
	typeHashPacked     = 25 // a listpack with deadlines
	typeStreamRecords  = 26 // adds idempotency records
	typeStreamReleased = 27 // adds released entries
	typeArray          = 28

	typeValkeyHash = 22 // with deadlines
)

// The opcodes.
const (
	opKeyMetadata    = 243
	opValkeyImport   = 243
	opSlotSizes      = 244
	opLibrary        = 245
	opEarlyLibrary   = 246 // from Redis 7.0's release candidates
	opModuleData     = 247
	opIdle           = 248
	opFrequency      = 249
	opAux            = 250
	opSizes          = 251
	opDeadline       = 252
	opDeadlineSecond = 253
	opSelect         = 254
	opEnd            = 255
)

// The first byte of a length, or of a string that has another form than its length
// and its bytes.
const (
	length14    = 0x40 // and the top 6 bits
	length32    = 0x80
	length64    = 0x81
	stringInt8  = 0xc0
	stringInt16 = 0xc1
	stringInt32 = 0xc2
	stringLZF   = 0xc3
)

// Package rdb exports and documents these.
var (
	ErrCorrupt     = errors.New("rdb: the dump is damaged")
	ErrNewerFormat = errors.New("rdb: the dump's format is too new")
	ErrUnsupported = errors.New("rdb: not supported")
	ErrLoss        = errors.New("rdb: the target can't hold all of the data")
)

// KeyError is an error about one key.
type KeyError struct {
	DB  int
	Key string
	Err error
}

func (e *KeyError) Error() string {
	return fmt.Sprintf("%v (key %.200q in database %d)", e.Err, e.Key, e.DB)
}

func (e *KeyError) Unwrap() error { return e.Err }
