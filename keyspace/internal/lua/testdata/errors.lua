error('x')
--> -ERR user_script:1: x script: …, on @user_script:1.
error('x', 0)
--> -ERR x script: …, on @user_script:1.
local function f() error('x', 2) end
f()
return 1
--> -ERR user_script:2: x script: …, on @user_script:1.
error()
--> -ERR nil script: …, on @user_script:1.
error({})
--> -ERR unknown error script: …, on @user_script:1.
error({err = 'MINE x'})
--> -MINE x script: …, on @user_script:1.
error(12)
--> -ERR user_script:1: 12 script: …, on @user_script:1.
assert(false)
--> -ERR user_script:1: assertion failed! script: …, on @user_script:1.
assert(nil, 'why')
--> -ERR user_script:1: why script: …, on @user_script:1.
assert()
--> -ERR user_script:1: bad argument #1 to 'assert' (value expected) script: …, on @user_script:1.
return {pcall(error, {err = 'a'})}
--> *[$nil "a"]
--3> *[_nil "a"]
return {pcall(error)}
--> *[$nil]
--3> *[_nil]
return {pcall(nil)}
--> *[$nil "attempt to call a nil value"]
--3> *[_nil "attempt to call a nil value"]
return {type(select(2, pcall(error, {code = 1})))}
--> *["table"]
return {xpcall(function() error('a') end, function(e) return e .. '!' end)}
--> *[$nil "user_script:1: a!"]
--3> *[_nil "user_script:1: a!"]
return {xpcall(function() return 1, 2 end, error)}
--> *[:1 :1 :2]
return {xpcall(function() redis.call('incr') end, function(e) return e.err end)}
--> *[$nil "ERR Wrong number of args calling Redis command from script"]
--3> *[_nil "ERR Wrong number of args calling Redis command from script"]
return {xpcall(error, error)}
--> *[$nil "error in error handling"]
--3> *[_nil "error in error handling"]
local t = {}
return t.a.b
--> -ERR user_script:2: attempt to index field 'a' (a nil value) script: …, on @user_script:2.
local t = {}; return t[1].b
--> -ERR user_script:1: attempt to index field '?' (a nil value) script: …, on @user_script:1.
local t; return t.a
--> -ERR user_script:1: attempt to index local 't' (a nil value) script: …, on @user_script:1.
local t; t.a = 1
--> -ERR user_script:1: attempt to index local 't' (a nil value) script: …, on @user_script:1.
local t; return (function() return t.a end)()
--> -ERR user_script:1: attempt to index upvalue 't' (a nil value) script: …, on @user_script:1.
return KEYS[3]:len()
--> -ERR user_script:1: attempt to index field '?' (a nil value) script: …, on @user_script:1.
local t = {}; t:foo()
--> -ERR user_script:1: attempt to call method 'foo' (a nil value) script: …, on @user_script:1.
local f; f()
--> -ERR user_script:1: attempt to call local 'f' (a nil value) script: …, on @user_script:1.
os.exit()
--> -ERR user_script:1: attempt to call field 'exit' (a nil value) script: …, on @user_script:1.
(nil)()
--> -ERR user_script:1: attempt to call a nil value script: …, on @user_script:1.
return ({})()
--> -ERR user_script:1: attempt to call a table value script: …, on @user_script:1.
local a; return a + 1
--> -ERR user_script:1: attempt to perform arithmetic on local 'a' (a nil value) script: …, on @user_script:1.
local a = {}; return 1 + a.b
--> -ERR user_script:1: attempt to perform arithmetic on field 'b' (a nil value) script: …, on @user_script:1.
return ARGV[2] * 2
--> -ERR user_script:1: attempt to perform arithmetic on field '?' (a string value) script: …, on @user_script:1.
return -{}
--> -ERR user_script:1: attempt to perform arithmetic on a table value script: …, on @user_script:1.
local a; return 'x' .. a
--> -ERR user_script:1: attempt to concatenate local 'a' (a nil value) script: …, on @user_script:1.
local a = {}; return a .. 'x' .. 'y'
--> -ERR user_script:1: attempt to concatenate local 'a' (a table value) script: …, on @user_script:1.
return 'x' .. redis.call('get', 'k')
--> -ERR user_script:1: attempt to concatenate a boolean value script: …, on @user_script:1.
local a; return #a
--> -ERR user_script:1: attempt to get length of local 'a' (a nil value) script: …, on @user_script:1.
return 1 < '2'
--> -ERR user_script:1: attempt to compare number with string script: …, on @user_script:1.
return ARGV[1] > 5
--> -ERR user_script:1: attempt to compare number with string script: …, on @user_script:1.
return nil < nil
--> -ERR user_script:1: attempt to compare two nil values script: …, on @user_script:1.
return {} <= {}
--> -ERR user_script:1: attempt to compare two table values script: …, on @user_script:1.
return redis.call('get', 'k') >= 1
--> -ERR user_script:1: attempt to compare number with boolean script: …, on @user_script:1.
return tonumber(nil) + 1
--> -ERR user_script:1: attempt to perform arithmetic on a nil value script: …, on @user_script:1.
local t = {}; t[nil] = 1
--> -ERR user_script:1: table index is nil script: …, on @user_script:1.
local t = {}; t[0 / 0] = 1
--> -ERR user_script:1: table index is NaN script: …, on @user_script:1.
return {[nil] = 1}
--> -ERR user_script:1: table index is nil script: …, on @user_script:1.
local t = {}; return {t[nil] == nil, t[0 / 0] == nil}
--> *[:1 :1]
('x').y = 1
--> -ERR user_script:1: attempt to index a string value script: …, on @user_script:1.
for i = 1, {} do end
--> -ERR user_script:1: 'for' limit must be a number script: …, on @user_script:1.
for i = nil, 1 do end
--> -ERR user_script:1: 'for' initial value must be a number script: …, on @user_script:1.
for i = 1, 2, 'x' do end
--> -ERR user_script:1: 'for' step must be a number script: …, on @user_script:1.
for i in 1 do end
--> -ERR user_script:1: attempt to call a number value script: …, on @user_script:1.
for k in pairs(nil) do end
--> -ERR user_script:1: bad argument #1 to 'pairs' (table expected, got nil) script: …, on @user_script:1.
for k in ipairs() do end
--> -ERR user_script:1: bad argument #1 to 'ipairs' (table expected, got no value) script: …, on @user_script:1.
next({}, 1)
--> -ERR invalid key to 'next' script: …, on @user_script:1.
return ('x'):rep()
--> -ERR user_script:1: bad argument #1 to 'rep' (number expected, got no value) script: …, on @user_script:1.
return string.rep({})
--> -ERR user_script:1: bad argument #1 to 'rep' (string expected, got table) script: …, on @user_script:1.
local rep = string.rep; return rep()
--> -ERR user_script:1: bad argument #1 to 'rep' (string expected, got no value) script: …, on @user_script:1.
return {pcall(string.rep)}
--> *[$nil "bad argument #1 to '?' (string expected, got no value)"]
--3> *[_nil "bad argument #1 to '?' (string expected, got no value)"]
return select(0)
--> -ERR user_script:1: bad argument #1 to 'select' (index out of range) script: …, on @user_script:1.
return tonumber('1', 99)
--> -ERR user_script:1: bad argument #2 to 'tonumber' (base out of range) script: …, on @user_script:1.
return tonumber()
--> -ERR user_script:1: bad argument #1 to 'tonumber' (value expected) script: …, on @user_script:1.
return setmetatable({}, 1)
--> -ERR user_script:1: bad argument #2 to 'setmetatable' (nil or table expected) script: …, on @user_script:1.
return unpack({}, 1, 8000)
--> -ERR user_script:1: too many results to unpack script: …, on @user_script:1.
return #{unpack({}, 1, 7000)}
--> :0
return missing
--> -ERR user_script:1: Script attempted to access nonexistent global variable 'missing' script: …, on @user_script:1.
missing = 1
--> -ERR user_script:1: Attempt to modify a readonly table script: …, on @user_script:1.
function helper() end
--> -ERR user_script:1: Attempt to modify a readonly table script: …, on @user_script:1.
redis = nil
--> -ERR user_script:1: Attempt to modify a readonly table script: …, on @user_script:1.
redis.call = nil
--> -ERR user_script:1: Attempt to modify a readonly table script: …, on @user_script:1.
string.extra = 1
--> -ERR user_script:1: Attempt to modify a readonly table script: …, on @user_script:1.
rawset(_G, 'a', 1)
--> -ERR Attempt to modify a readonly table script: …, on @user_script:1.
setmetatable(_G, {})
--> -ERR Attempt to modify a readonly table script: …, on @user_script:1.
getmetatable(_G).__index = nil
--> -ERR user_script:1: Attempt to modify a readonly table script: …, on @user_script:1.
getmetatable('').__index = nil
--> -ERR user_script:1: Attempt to modify a readonly table script: …, on @user_script:1.
table.insert(math, 1)
--> -ERR Attempt to modify a readonly table script: …, on @user_script:1.
return _G[true]
--> -ERR user_script:1: Second argument to luaProtectedTableError must be a string or number script: …, on @user_script:1.
local r = {}; for _, name in ipairs({'io', 'require', 'dofile', 'loadfile', 'print', 'debug', 'package', 'module', 'getfenv', 'setfenv', 'newproxy'}) do r[#r + 1] = tostring(rawget(_G, name)) end return r
--> *["nil" "nil" "nil" "nil" "nil" "nil" "nil" "nil" "nil" "nil" "nil"]
KEYS[1] = 'mine'; table.remove(ARGV, 1); return {KEYS, ARGV}
--> *[*["mine" "k2"] *["x"]]
return loadstring(string.dump(function() end)) == nil
--> :1
return (
--> -ERR Error compiling script (new function): user_script:1: unexpected symbol near '<eof>'
x = = 1
--> -ERR Error compiling script (new function): user_script:1: unexpected symbol near '='
return 'a
--> -ERR Error compiling script (new function): user_script:1: unfinished string near '<eof>'
return [[a
--> -ERR Error compiling script (new function): user_script:1: unfinished long string near '<eof>'
oops oops
--> -ERR Error compiling script (new function): user_script:1: '=' expected near 'oops'
goto done
--> -ERR Error compiling script (new function): user_script:1: '=' expected near 'done'
return @
--> -ERR Error compiling script (new function): user_script:1: unexpected symbol near '@'
function f() return ... end
--> -ERR Error compiling script (new function): user_script:1: cannot use '...' outside a vararg function near '...'
#!lua
error('x')
--> -ERR user_script:2: x script: …, on @user_script:2.
#!lua flags=no-writes
return redis.call('set', 'k', 1)
--> -ERR Write commands are not allowed from read-only scripts. script: …, on @user_script:2.
#!lua flags=no-writes
return redis.call('publish', 'c', 1)
--> -ERR Write commands are not allowed from read-only scripts. script: …, on @user_script:2.
#!lua flags=allow-oom,allow-stale,no-cluster,allow-cross-slot-keys flags=
return 1
--> :1
#!lua
--> -ERR Invalid script shebang
#!python
return 1
--> -ERR Unexpected engine in script shebang: #!python
#!lua name=x
return 1
--> -ERR Unknown lua shebang option: name=x
#!lua flags=fast
return 1
--> -ERR Unexpected flag in script shebang: fast
#!lua "a
return 1
--> -ERR Invalid engine in script shebang
