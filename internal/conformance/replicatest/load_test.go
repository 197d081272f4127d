package replicatest

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/kermes/kermes/internal/resp"
)

// writes are the forms of every write. A server refuses those that it lacks. Left out is what a
// primary keeps from any replica, a consumer's rereading of its entries, and what stops a follower.
var writes = strings.Split(`SET $str $value
SET $str $value $when $expiry
SET $str $value KEEPTTL GET
SET $str $value IFEQ $value
SETNX $str $value
SETEX $str 5000 $value
PSETEX $str $ttl $value
GETSET $str $value
GETDEL $str
GETEX $str $expiry
GETEX $str PERSIST
DELEX $str IFNE $value
DELIFEQ $str $value
APPEND $str $value
SETRANGE $str $n $value
INCRBY $str $index
DECR $str
INCRBYFLOAT $str $float
INCREX $str BYINT $index $expiry
MSET $str $value $str $value
MSETNX $str $value $str $value
MSETEX 2 $str $value $str $value $when $expiry
SETBIT $str $wide 1
BITFIELD $str OVERFLOW SAT INCRBY i5 $n $index SET u8 #2 $n
BITOP XOR $str $str $str
BITOP NOT $str $str
PFADD $hll $wide $wide $wide
PFMERGE $hll $hll $hll
PFCOUNT $hll
DEL $key
UNLINK $key
PEXPIRE $key $ttl
PEXPIRE $key $ttl $condition
EXPIREAT $key 1
PERSIST $key
RENAME $list $list
RENAMENX $hash $hash
COPY $zset $zset REPLACE
COPY $stream $stream
COPY $set $set DB $db
MOVE $key $db
SORT $set ALPHA STORE $list
SORT $list ALPHA DESC LIMIT 0 $n STORE $list
RPUSH $list $value $value $value
LPUSH $list $member $member
LPUSHX $list $value
LPOP $list
RPOP $list $n
LSET $list $index $value
LINSERT $list BEFORE $member $value
LREM $list $index $member
LTRIM $list 1 -2
LMOVE $list $list LEFT RIGHT
BLMOVE $list $list RIGHT LEFT 0.001
BRPOP $list $list 0.001
LMPOP 2 $list $list LEFT COUNT 2
SADD $set $member $member $wide
SADD $set $n $n
SREM $set $member $n
SPOP $set
SPOP $set $n
SMOVE $set $set $member
SUNIONSTORE $set $set $set
SINTERSTORE $set $set $set
SDIFFSTORE $set $set $set
HSET $hash $member $value $member $n
HSET $hash $member $value $member $n
HSETNX $hash $member $value
HDEL $hash $member
HINCRBY $hash $member $index
HINCRBYFLOAT $hash $member $float
HPEXPIRE $hash $ttl FIELDS 2 $member $member
HPEXPIRE $hash $ttl $condition FIELDS 1 $member
HPERSIST $hash FIELDS 1 $member
HSETEX $hash $expiry FIELDS 2 $member $value $member $n
HSETEX $lease FNX $expiry FIELDS 1 $member $value
HSETEX $hash FXX KEEPTTL FIELDS 1 $member $value
HGETEX $hash $expiry FIELDS 2 $member $member
HGETEX $hash PERSIST FIELDS 1 $member
HGETDEL $hash FIELDS 1 $member
ZADD $zset $float $member $n $member $n $wide
ZADD $zset GT CH $float $member
ZADD $zset $when INCR $float $member
ZINCRBY $zset $float $member
ZREM $zset $member
ZPOPMIN $zset
BZPOPMAX $zset $zset 0.001
ZMPOP 2 $zset $zset MAX COUNT 2
ZREMRANGEBYRANK $zset $index $index
ZREMRANGEBYSCORE $zset $float $float
ZRANGESTORE $zset $zset 0 $n REV
ZUNIONSTORE $zset 2 $zset $set WEIGHTS $float 1
ZINTERSTORE $zset 2 $zset $zset AGGREGATE MAX
ZDIFFSTORE $zset 2 $zset $zset
ZRANGESTORE $zset $zset $float +inf BYSCORE LIMIT $n $index
ZRANGESTORE $zset $zset +inf ($float BYSCORE REV LIMIT $n $index
ZRANGESTORE $zset $zset $index $index
ZUNIONSTORE $zset 3 $set $set $set WEIGHTS $n $index 0.5
SORT $set BY nosort DESC LIMIT $index $n STORE $list
SORT $zset BY nosort DESC LIMIT $index $index GET # GET $str STORE $list
HSETEX $hash $when $expiry FIELDS 1 $member $value
GEOADD $geo $float $float $member
GEOSEARCHSTORE $geo $geo FROMLONLAT $float $float BYRADIUS 900 km
XADD $stream * $member $value
XADD $stream * $member $value
XADD $stream * $member $value $member $value
XADD $stream MAXLEN ~ 12 * $member $value
XADD $stream NOMKSTREAM MAXLEN ~ 8 LIMIT 4 * $member $value
XADD $stream MINID ~ $id * $member $value
XADD $stream $policy MAXLEN 9 * $member $value
XTRIM $stream $policy MINID $id
XTRIM $stream $policy MAXLEN ~ 7
XADD $stream IDMP p $wide MAXLEN 20 * $member $value
XADD $stream IDMP q $member * $member $value
XCFGSET $stream IDMP-MAXSIZE 5$n
XTRIM $stream MINID ~ $id
XTRIM $stream MAXLEN ~ 1$n LIMIT 3
XDEL $stream $id
XDELEX $stream $policy IDS 2 $id $id
XSETID $stream $id
XGROUP CREATE $stream $group 0 MKSTREAM
XGROUP CREATE $stream $group $
XGROUP SETID $stream $group $id
XGROUP CREATECONSUMER $stream $group $member
XGROUP DELCONSUMER $stream $group $member
XREADGROUP GROUP $group $member COUNT 3 STREAMS $stream >
XREADGROUP GROUP $group $member COUNT 2 STREAMS $stream $stream > >
XREADGROUP GROUP $group $member COUNT 1 NOACK STREAMS $stream >
XREADGROUP GROUP $group $member COUNT 2 CLAIM 1 STREAMS $stream >
XACK $stream $group $id
XACKDEL $stream $group $policy IDS 1 $id
XNACK $stream $group FAIL IDS 2 $id $id
XNACK $stream $group SILENT IDS 1 $id FORCE
XCLAIM $stream $group $member 0 $id $id
XCLAIM $stream $group $member 0 $id IDLE $wide RETRYCOUNT $n FORCE
XAUTOCLAIM $stream $group $member 1 0 COUNT 2
PUBLISH channel $value
SELECT $db`, "\n")

// longestShortTTL bounds the TTLs that run out during a test.
const longestShortTTL = 20 * time.Millisecond

const script = `redis.call('SPOP', KEYS[1]) redis.call('RPUSH', KEYS[2], redis.call('TIME')[2])`

// load makes random writes.
type load struct {
	*rand.Rand
	tag string   // starts each key
	ids []string // the latest of any stream
}

func newLoad(seed uint64, tag string) *load {
	return &load{rand.New(rand.NewPCG(seed, 0)), tag, []string{"1-1"}}
}

func (l *load) oneOf(words string) string {
	choices := strings.Fields(words)
	return choices[l.IntN(len(choices))]
}

func (l *load) fill(name string) string {
	switch name {
	case "key":
		return l.fill(l.oneOf("str str hll list set hash zset geo stream"))
	case "str", "hll", "list", "set", "hash", "zset", "geo", "stream", "lease": // a lease's key gets no deadline
		return l.tag + name + l.oneOf("1 2 3 4")
	case "value":
		return []string{"", "7", "a\r\nb", "\x00\xff", strings.Repeat("long", 40), l.fill("wide")}[l.IntN(6)]
	case "ttl":
		return strconv.Itoa(1 + l.IntN(int(longestShortTTL.Milliseconds())) + l.IntN(2)*3_600_000)
	case "expiry":
		return "PX"
	case "wide":
		return strconv.Itoa(l.IntN(3000))
	case "id":
		return l.ids[l.IntN(len(l.ids))]
	}
	return l.oneOf(map[string]string{
		"member": "a b c d e f", "n": "0 1 2 3 5 9", "index": "-3 -1 0 1 2", "float": "0.1 -2.5 3 7.25 1e-3",
		"when": "NX XX", "condition": "NX XX GT LT", "policy": "KEEPREF DELREF ACKED", "group": "g h", "db": "0 0 1 15",
	}[name])
}

func (l *load) next(n node) (words []string) {
	write := writes[l.IntN(len(writes))]
	if n.isRedis70 && strings.HasPrefix(write, "XSETID") { // it takes an ID below a deleted one, which stops a follower
		return l.next(n)
	}
	for _, token := range strings.Fields(write) {
		if before, name, _ := strings.Cut(token, "$"); name == "" {
			words = append(words, token)
		} else if words = append(words, before+l.fill(name)); name == "expiry" {
			words = append(words, l.fill("ttl"))
		}
	}
	return words
}

// run makes about so many writes, and some transactions, scripts and changes of a whole database.
func (l *load) run(n node, count int) {
	for range count {
		switch roll := l.IntN(2000); {
		case roll < 60:
			n.Must("MULTI")
			for range 4 {
				n.Do(l.next(n)...)
			}
			n.Do("EXEC")
		case roll < 80:
			n.Do("EVAL", script, "2", l.fill("set"), l.fill("list"))
		case roll < 100:
			kind := l.oneOf("str list set hash zset stream")
			if payload := n.Do("DUMP", l.fill(kind)); !payload.Null {
				n.Do("RESTORE", l.fill(kind), l.fill("ttl"), payload.Text, "REPLACE")
			}
		case roll < 104:
			n.Must("FUNCTION", "LOAD", "REPLACE", "#!lua name=lib\nredis.register_function('f"+l.fill("n")+"', function() return 1 end)")
		case roll < 106:
			n.Do("FUNCTION", "DELETE", "lib")
		case roll < 108:
			n.Do("SWAPDB", l.fill("db"), l.fill("db"))
		case roll < 109:
			n.Must("FLUSHDB")
		default:
			words := l.next(n)
			if reply := n.Do(words...); words[0] == "XADD" && reply.Kind == resp.KindBulk && !reply.Null {
				l.ids = append(l.ids[max(len(l.ids)-30, 0):], reply.Text)
			}
		}
	}
}
