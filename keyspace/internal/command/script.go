package command

import (
	"container/list"
	"sync"
	"sync/atomic"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace/internal/lua"
)

// scripting is a Host's scripts and functions. The zero value is ready, and takes no memory.
type scripting struct {
	cache     scriptCache
	functions functions
	// slow is the running script, once it has run for long enough to be noticed.
	slow    atomic.Pointer[scriptRun]
	stopped atomic.Bool
}

// maxEvalScripts is how many scripts stay cached that came by EVAL, not SCRIPT LOAD.
const maxEvalScripts = 500

// scriptCache has compiled scripts by their digests.
type scriptCache struct {
	mu      sync.Mutex
	scripts map[string]cachedScript
	byUse   list.List // of the digests that may be evicted, the latest first
}

type cachedScript struct {
	*lua.Script
	use *list.Element // nil if it stays
}

// get returns a script, or nil, and counts that as a use.
func (c *scriptCache) get(digest string) *lua.Script {
	c.mu.Lock()
	defer c.mu.Unlock()
	cached := c.scripts[digest]
	if cached.use != nil {
		c.byUse.MoveToFront(cached.use)
	}
	return cached.Script
}

// add caches a script, and reports whether that evicted another.
func (c *scriptCache) add(script *lua.Script, stays bool) (evicted bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.scripts == nil {
		c.scripts = map[string]cachedScript{}
	}
	switch cached, known := c.scripts[script.Name]; {
	case stays:
		if c.scripts[script.Name] = (cachedScript{Script: script}); cached.use != nil {
			c.byUse.Remove(cached.use)
		}
	case !known:
		c.scripts[script.Name] = cachedScript{script, c.byUse.PushFront(script.Name)}
	}
	if evicted = c.byUse.Len() > maxEvalScripts; evicted {
		delete(c.scripts, c.byUse.Remove(c.byUse.Back()).(string))
	}
	return evicted
}

func (c *scriptCache) has(digest string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.scripts[digest].Script != nil
}

func (c *scriptCache) len() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.scripts)
}

func (c *scriptCache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.scripts = nil
	c.byUse.Init()
}

func (c *Call) scripting() *scripting { return &c.session.host.scripting }

// compile returns source as a script, which it caches.
func (c *Call) compile(source string, stays bool) (script *lua.Script, err error) {
	cache := &c.scripting().cache
	if script = cache.get(lua.Digest(source)); script == nil {
		script, err = lua.Compile(source)
	}
	if err == nil && cache.add(script, stays) {
		c.session.host.stats.evictedScripts.Add(1)
	}
	return script, err
}

// scriptKeys reads the keys, whose number has been read.
func (c *Call) scriptKeys(n int64) []string {
	c.failIf(n > int64(len(c.args)), "ERR Number of keys can't be greater than number of args")
	c.failIf(n < 0, "ERR Number of keys can't be negative")
	return c.take(clampInt(n))
}

func eval(c *Call) error {
	source, keys := c.next(), c.scriptKeys(c.int64())
	if c.err != nil {
		return c.err
	}
	script, err := c.compile(source, false)
	if err != nil {
		return err
	}
	return c.runScript(func() (*lua.Script, []string, error) { return script, keys, nil })
}

const errNoScript resp.Error = "NOSCRIPT No matching script. Please use EVAL."

const digestLength = 40

func evalsha(c *Call) error {
	digest := c.next()
	c.failIf(len(digest) != digestLength, errNoScript)
	keys := c.scriptKeys(c.int64())
	if c.err != nil {
		return c.err
	}
	script := c.scripting().cache.get(lower(digest))
	if script == nil {
		return errNoScript
	}
	return c.runScript(func() (*lua.Script, []string, error) { return script, keys, nil })
}

func scriptLoad(c *Call) error {
	script, err := c.compile(c.next(), true)
	if err != nil {
		return err
	}
	return c.replyBulk(script.Name, nil)
}

func scriptExists(c *Call) error {
	writeArray(c, c.rest(), func(digest string) { c.out.Flag(c.scripting().cache.has(lower(digest))) })
	return nil
}

func scriptFlush(c *Call) error {
	if _ = c.accept("sync") || c.accept("async"); c.more() {
		return resp.Error("ERR SCRIPT FLUSH only support SYNC|ASYNC option")
	}
	c.scripting().cache.clear()
	return c.replyOK(nil)
}

func scriptKill(c *Call) error { return c.replyOK(c.scripting().kill(false)) }

func scriptDebug(c *Call) error {
	switch c.option() {
	case "no":
		return c.replyOK(nil)
	case "yes", "sync":
		return resp.Error("ERR this server has no Lua debugger")
	}
	return resp.Error("ERR Use SCRIPT DEBUG YES/SYNC/NO")
}

var scriptHelp = help(
	"DEBUG NO: Does nothing. There is no debugger to turn on.",
	"EXISTS <sha1> [<sha1> ...]: Tells which of the scripts are cached.",
	"FLUSH [ASYNC|SYNC]: Empties the cache of scripts.",
	"KILL: Ends the running script, unless it has written.",
	"LOAD <script>: Compiles and caches a script, and returns its SHA-1.",
)
