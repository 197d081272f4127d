package command

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"maps"
	"net"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/pubsub"
)

// redisVersion is the Redis whose behaviour the commands have.
const redisVersion = "8.8.0"

// report is INFO's text in the making.
type report struct {
	strings.Builder
	*Call
	host   *Host
	totals engine.Stats
	limits engine.Settings
}

func (r *report) field(name string, value any) {
	if on, ok := value.(bool); ok {
		if value = 0; on {
			value = 1
		}
	}
	fmt.Fprintf(r, "%s:%v\r\n", name, value)
}

func (r *report) alone(fn func(*engine.Op)) { r.fail(alone(r.db, fn)) }

var infoSections = []struct {
	title     string
	byDefault bool
	write     func(*report)
}{
	{"Server", true, (*report).server},
	{"Clients", true, (*report).clients},
	{"Memory", true, (*report).memory},
	{"Persistence", true, (*report).persistence},
	{"Stats", true, (*report).stats},
	{"Replication", true, (*report).replication},
	{"CPU", true, (*report).cpu},
	{"Modules", true, func(*report) {}},
	{"Commandstats", false, (*report).commandStats},
	{"Errorstats", true, (*report).errorStats},
	{"Cluster", true, func(r *report) { r.field("cluster_enabled", 0) }},
	{"Keyspace", true, (*report).keyspace},
}

func info(c *Call) error {
	asked := map[string]bool{"default": len(c.args) == 0}
	for c.more() {
		asked[c.option()] = true
	}
	c.session.settle()
	r := &report{Call: c, host: c.session.host}
	r.fail(core(c.db).Survey(func(op *engine.Op) { r.totals, r.limits = op.Stats(), op.Settings() }))
	for _, section := range infoSections {
		if asked[lower(section.title)] || asked["all"] || asked["everything"] || asked["default"] && section.byDefault {
			if r.Len() > 0 {
				r.WriteString("\r\n")
			}
			r.WriteString("# " + section.title + "\r\n")
			section.write(r)
		}
	}
	c.out.Verbatim("txt", r.String())
	return c.err
}

// identity returns 40 hex digits that tell this Host from any other.
func (h *Host) identity() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.runID == "" {
		var id [20]byte
		rand.Read(id[:])
		h.runID = hex.EncodeToString(id[:])
	}
	return h.runID
}

func (r *report) server() {
	port := 0
	if addr, ok := r.session.peer.LocalAddr().(*net.TCPAddr); ok {
		port = addr.Port
	}
	uptime := r.host.seconds(r.host.startedAt)
	r.field("redis_version", redisVersion)
	r.field("redis_git_sha1", "00000000")
	r.field("redis_git_dirty", 0)
	r.field("redis_mode", "standalone")
	r.field("os", runtime.GOOS+" "+runtime.GOARCH)
	r.field("arch_bits", strconv.IntSize)
	r.field("process_id", os.Getpid())
	r.field("run_id", r.host.identity())
	r.field("tcp_port", port)
	r.field("server_time_usec", r.host.engine().Clock().Now().UnixMicro())
	r.field("uptime_in_seconds", uptime)
	r.field("uptime_in_days", uptime/(24*60*60))
}

func (r *report) clients() {
	r.showSelf()
	sessions := r.host.allSessions()
	var subscribers, watchers int
	for _, s := range sessions {
		p, _ := s.view()
		if watchers += min(p.watched, 1); p.subscribes() {
			subscribers++
		}
	}
	r.field("connected_clients", len(sessions))
	r.field("blocked_clients", r.host.Blocked())
	r.field("tracking_clients", r.host.tracking.clients())
	r.field("pubsub_clients", subscribers)
	r.field("watching_clients", watchers)
	r.alone(func(op *engine.Op) {
		watched, awaited, eagerly := op.Listened()
		r.field("total_watched_keys", watched)
		r.field("total_blocking_keys", awaited)
		r.field("total_blocking_keys_on_nokey", eagerly)
	})
}

func (r *report) memory() {
	r.amount("used_memory", r.totals.Memory)
	r.field("used_memory_dataset", r.totals.Memory)
	r.alone(r.host.scripting.functions.refresh)
	r.field("number_of_cached_scripts", r.host.scripting.cache.len())
	r.field("number_of_functions", r.host.scripting.functions.functionCount.Load())
	r.field("number_of_libraries", r.host.scripting.functions.libraryCount.Load())
	r.amount("maxmemory", r.limits.MemoryLimit)
	r.field("maxmemory_policy", policyNames[r.limits.Policy])
	r.field("mem_not_counted_for_evict", 0)
	r.field("mem_allocator", "go")
	r.field("lazyfree_pending_objects", 0)
}

// amount writes a number of bytes, and again for people to read.
func (r *report) amount(name string, bytes int64) {
	r.field(name, bytes)
	text, scaled := fmt.Sprint(bytes, "B"), float64(bytes)
	for _, unit := range "KMGTP" {
		if scaled /= 1024; scaled >= 1 {
			text = fmt.Sprintf("%.2f%c", scaled, unit)
		}
	}
	r.field(name+"_human", text)
}

func (r *report) persistence() {
	p, logged := r.host.db.Persistence(), r.limits.Log != nil
	if !p.Durable {
		saved := r.host.lastMemorySave()
		p.Changes, p.Snapshots = r.totals.Changes-min(saved.changes, r.totals.Changes), saved.made
	}
	took := int64(-1)
	if p.Snapshots > 0 {
		took = int64(p.LastSnapshotTook.Seconds())
	}
	status := func(err error) string {
		if err != nil {
			return "err"
		}
		return "ok"
	}
	r.field("loading", 0)
	r.field("async_loading", 0)
	r.field("rdb_changes_since_last_save", p.Changes)
	r.field("rdb_bgsave_in_progress", p.Snapshotting)
	r.field("rdb_last_save_time", r.host.lastSave())
	r.field("rdb_last_bgsave_status", status(p.SnapshotErr))
	r.field("rdb_last_bgsave_time_sec", took)
	r.field("rdb_saves", p.Snapshots)
	r.field("aof_enabled", logged)
	r.field("aof_rewrite_in_progress", p.Snapshotting) // a snapshot is the rewrite
	r.field("aof_rewrite_scheduled", 0)
	r.field("aof_last_bgrewrite_status", status(p.SnapshotErr))
	r.field("aof_last_write_status", status(p.SyncErr))
	if logged {
		r.field("aof_current_size", p.SnapshotSize+p.LogSize)
		r.field("aof_base_size", p.SnapshotSize)
	}
}

func (r *report) stats() {
	s, hub := &r.host.stats, &r.host.engine().Hub
	var calls int64
	for _, command := range table {
		calls += s.of(command).calls.Load()
	}
	s.mu.Lock()
	before, errorReplies, denied := s.before, s.errorReplies, s.errors["DENIED"]
	s.mu.Unlock()
	// A reset may have come since the totals were read.
	since := func(now, before uint64) uint64 { return now - min(now, before) }
	r.field("total_connections_received", s.connections.Load())
	r.field("total_commands_processed", calls)
	r.field("rejected_connections", denied)
	r.field("expired_subkeys", since(r.totals.ExpiredMembers, before.ExpiredMembers))
	r.field("expired_keys", since(r.totals.Expired, before.Expired))
	r.field("evicted_keys", since(r.totals.Evicted, before.Evicted))
	r.field("evicted_scripts", r.host.stats.evictedScripts.Load())
	r.field("keyspace_hits", since(r.totals.Hits, before.Hits))
	r.field("keyspace_misses", since(r.totals.Misses, before.Misses))
	r.field("pubsub_channels", len(hub.Names(pubsub.Channel)))
	r.field("pubsub_patterns", len(hub.Names(pubsub.Pattern)))
	r.field("pubsubshard_channels", len(hub.Names(pubsub.Shard)))
	keys, readers, prefixes := r.host.tracking.size()
	r.field("tracking_total_keys", keys)
	r.field("tracking_total_items", readers)
	r.field("tracking_total_prefixes", prefixes)
	r.field("total_error_replies", errorReplies)
}

func (r *report) replication() {
	link, following := r.host.engine().Link()
	if following {
		r.replica(link)
	} else {
		r.field("role", "master")
	}
	r.field("connected_slaves", 0)
	r.field("master_failover_state", "no-failover")
	r.field("master_replid", cmp.Or(link.History, r.host.identity()))
	r.field("master_repl_offset", link.Offset)
}

func (r *report) commandStats() {
	for _, command := range All() {
		s := r.host.stats.of(command)
		calls, nanos, rejected, failed := s.calls.Load(), s.nanos.Load(), s.rejected.Load(), s.failed.Load()
		if calls+rejected+failed > 0 {
			r.field("cmdstat_"+command.Name, fmt.Sprintf("calls=%d,usec=%d,usec_per_call=%.2f,rejected_calls=%d,failed_calls=%d",
				calls, nanos/1000, float64(nanos)/1000/float64(cmp.Or(calls, 1)), rejected, failed))
		}
	}
}

func (r *report) errorStats() {
	s := &r.host.stats
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, code := range slices.Sorted(maps.Keys(s.errors)) {
		r.field("errorstat_"+code, fmt.Sprint("count=", s.errors[code]))
	}
}

func (r *report) keyspace() {
	r.alone(func(op *engine.Op) {
		for db := range r.host.engine().Databases() {
			if keys := op.Len(db); keys > 0 {
				expiring, meanTTL, withMembers := op.Deadlines(db)
				r.field(fmt.Sprint("db", db), fmt.Sprintf("keys=%d,expires=%d,avg_ttl=%d,subexpiry=%d", keys, expiring, meanTTL, withMembers))
			}
		}
	})
}
