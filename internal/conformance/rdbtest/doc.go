// Package rdbtest carries data between real servers and a keyspace, as files and as
// payloads, and compares what each then shows. Redis 7.0 and 7.4 take part if
// $KERMES_REDIS7 and $KERMES_REDIS74 name their programs.
package rdbtest
