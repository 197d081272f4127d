local a, b = 1, 2; a, b = b, a; return {a, b}
--> *[:2 :1]
local a, b, c = 1, 1, 0; for i = 1, 10 do a, b = b, a + b end return {a, b}
--> *[:89 :144]
local t, i = {1, 2, 3}, 1; i, t[i] = i + 1, 20; t[2], t[3] = t[3], t[2]; return {i, t}
--> *[:2 *[:20 :3 :2]]
local a, b, c = (function() return 1, 2 end)(); a, b, c = c, a; return {tostring(a), b, tostring(c)}
--> *["nil" :1 "nil"]
local function f(x) local y = 5; x = tostring(x); return {x, y} end return f(1)
--> *["1" :5]
local x = 1; x = (x == 2 or nil) and 5 or x; return x
--> :1
local f = 1; local f = function() return f end; return f()
--> :1
local n = 0; local function inc() n = n + 1 end; pcall(error, 'x'); inc(); inc(); return n
--> :2
local n = 0; local function get() return n end; pcall(function() return {} < 1 end); n = 7; return get()
--> :7
local get; pcall(function() local x = 42; get = function() return x end; error('x') end); local a, b, c = 1, 2, 3; return get()
--> :42
local fs = {}; for i = 1, 3 do local j = i * 2; fs[i] = function() j = j + 1; return i + j end end return {fs[1](), fs[1](), fs[3]()}
--> *[:4 :5 :10]
local f; while true do do local x = 'kept'; f = function() return x end; break end end; local a, b, c = 1, 2, 3; return f()
--> "kept"
local f; for i = 1, 5 do if i == 3 then break end; local x = i; f = function() return x end end local a, b, c, d, e = 9, 9, 9, 9, 9; return f()
--> :2
local n = 0; for k in pairs({1, 2}) do break end; for k in pairs({}) do break end; return n
--> :0
local n = 0; while true do while true do break end; n = n + 1; if n > 2 then break end end return n
--> :3
local n = 0; repeat if false then n = 9 end; n = n + 1 until n > 2; while nil do n = 0 end return n
--> :3
local r, n = {}, 0; local a; repeat local b; r[#r + 1] = tostring(b); b = 1; n = n + 1 until n == 2; return r
--> *["nil" "nil"]
local i = 0; repeat local done = i >= 2; local f = function() return done end; i = i + 1 until f(); return i
--> :3
local r = {}; for k in next, {a = 1} do r[1] = k end return r
--> *["a"]
local r = {}; for w in (function() return string.gmatch end)()('a b', '%a') do r[#r + 1] = w end return r
--> *["a" "b"]
local r = {}; for a, b, c, d in ipairs({5}) do r = {a, b, tostring(c), tostring(d)} end return r
--> *[:1 :5 "nil" "nil"]
local n = 0; for i = '1', ARGV[1], '3' do n = n + i end return n
--> :22
local r = {}; for i = 1, 0, -0.25 do r[#r + 1] = tostring(i) end return r
--> *["1" "0.75" "0.5" "0.25" "0"]
local r = {}; for i = 1, 3 do local f = function() i = i + 10 end; f(); r[#r + 1] = i end return r
--> *[:11 :12 :13]
local function f(...) return select('#', ...), ... end return {f(nil, nil), (f(1, 2)), f(1, 2)}
--> *[:2 :2 :2 :1 :2]
local function f(...) return {arg.n, arg[2]} end return f(5, 6)
--> *[:2 :6]
local function f(a, ...) local b, c = ...; return {a, b, c, (...)} end return f(1, 2, 3, 4)
--> *[:1 :2 :3 :2]
local function f(n) if n == 0 then return 'done' end return f(n - 1) end return f(50000)
--> "done"
local function f(n) if n == 0 then return 0 end return 1 + f(n - 1) end return f(15000)
--> :15000
local function f() return 1 + f() end return f()
--> -ERR user_script:1: stack overflow script: …, on @user_script:1.
local function f() return pcall(f) end return select(-1, f())
--> "C stack overflow"
local t = setmetatable({}, {__index = function(t, k) return t[k] end}); return t.x
--> -ERR user_script:1: C stack overflow script: …, on @user_script:1.
local o = {n = 1}; function o:add(k) self.n = self.n + k; return self end; function o.get() return o.n end return o:add(2):add(3).get()
--> :6
local function f() return 1 end; local g = f; function f() return 2 end return {f(), g()}
--> *[:2 :1]
local function f() f = nil; return 1 end return {f(), tostring(f)}
--> *[:1 "nil"]
return {'010' + 0, '0x10' + 0, ' 5 ' * 2, '1e2' + 0, 010, 0010, 0xff, -'2', '7' % '4', 2 ^ '3'}
--> *[:10 :16 :10 :100 :10 :10 :255 :-2 :3 :8]
return '1_000' + 0
--> -ERR user_script:1: attempt to perform arithmetic on a string value script: …, on @user_script:1.
return '0b11' + 0
--> -ERR user_script:1: attempt to perform arithmetic on a string value script: …, on @user_script:1.
return {tostring(5 % 0), tostring(-5 % 3), tostring(5 % -3), tostring(5.5 % 2), tostring(5 % math.huge), tostring(1e18 % 7), tostring(-0.1 % 1)}
--> *["-nan" "1" "-1" "1.5" "-nan" "0" "0.9"]
local z = 0; return {tostring(z), tostring(z * -1), tostring(1 / z), tostring(-1 / z), tostring(z / z), tostring(-(z / z)), tostring(2 ^ 1024)}
--> *["0" "-0" "inf" "-inf" "-nan" "nan" "inf"]
return {1700000000123456 .. '', 1e14 .. '', 99999999999999 .. '', 0.1 .. '', 1 / 3 .. '', 1e100 .. '', 2 ^ 53 .. '', 1e-5 .. '', 100 .. 200, -2 ^ 2 .. ''}
--> *["1.7000000001235e+15" "1e+14" "99999999999999" "0.1" "0.33333333333333" "1e+100" "9.007199254741e+15" "1e-05" "100200" "-4"]
return {1 < 2, 'a' < 'b', 'a' < 'B', '10' < '9', 'a\0b' < 'a\0c', 1 == '1', not nil, not 0, nil == false}
--> *[:1 :1 $nil :1 :1 $nil :1 $nil $nil]
--3> *[:1 :1 _nil :1 :1 _nil :1 _nil _nil]
return {nil and 1, 1}
--> *[]
return {1 and nil or 2, false or nil == nil, nil or false or 3, 1 and 2 and 3, not (1 and nil)}
--> *[:2 :1 :3 :3 :1]
return {'\65\066\x41\q', 'a\
b', [==[
x]]y]==], "\"'"} --[[ c ]] -- d
--> *["ABx41q" "a\nb" "x]]y" "\"'"]
local t = {}; t[5] = 1; local u = {1, 2, nil, 4}; local v = {1, nil, nil, 4, nil}; return {#t, #u, #v, #{nil}, #{n = 1}}
--> *[:0 :4 :1 :0 :0]
local t = {}; t[60000000] = 1; t[2 ^ 40] = 2; t[-1] = 3; t[0.5] = 4; local r = {} for k, v in pairs(t) do r[#r + 1] = v end return r
--> *[:1 :2 :3 :4]
local t = {}; for i = 1, 20000 do t[i] = i end; while #t > 0 do t[#t] = nil end return #t
--> :0
local r = {}; for k in pairs({name = 1, age = 2, email = 3, id = 4, created_at = 5, [10] = 6, [true] = 7, 8}) do r[#r + 1] = tostring(k) end return r
--> *["1" "true" "name" "10" "id" "created_at" "age" "email"]
local t = {a = 1, b = 2, c = 3, 4, 5}; for k in pairs(t) do t[k] = nil end return next(t) == nil
--> :1
return {[1] = 'a', 'b', [2] = 'c', 'd', [3] = 'e'}
--> *["b" "d" "e"]
return {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, x = 1, 15, unpack({16, 17})}
--> *[:1 :2 :3 :4 :5 :6 :7 :8 :9 :10 :11 :12 :13 :14 :15 :16 :17]
local mt = {__add = function(a, b) return 1 end, __concat = function(a, b) return type(a) .. type(b) end, __unm = function() return 2 end, __mod = function() return 3 end, __len = function() return 9 end, __call = function(self, x) return x end}
local t = setmetatable({}, mt)
return {t + 1, 1 + t, 'a' .. t, t .. 1 .. 2, -t, t % 2, #t, t(4)}
--> *[:1 :1 "stringtable" "tablestring" :2 :3 :0 :4]
local mt = {__eq = function() return 1 end, __lt = function(a, b) return a.n < b.n end}
local a, b = setmetatable({n = 1}, mt), setmetatable({n = 2}, mt)
return {a == b, a ~= b, a < b, a <= b, a > b, a >= b, a == {}, rawequal(a, b)}
--> *[:1 $nil :1 :1 $nil $nil $nil $nil]
--3> *[:1 _nil :1 :1 _nil _nil _nil _nil]
local log = {}; local t = setmetatable({a = 1}, {__newindex = log, __index = {b = 2}}); t.a, t.c = 5, 6; return {t.a, t.b, log.c, tostring(rawget(t, 'c'))}
--> *[:5 :2 :6 "nil"]
local t = setmetatable({}, {__metatable = 'no', __tostring = function() return 'me' end}); return {getmetatable(t), tostring(t), select(2, pcall(setmetatable, t, {}))}
--> *["no" "me" "cannot change a protected metatable"]
local t = {}; setmetatable(t, {__index = t}); return t.x
--> -ERR user_script:1: loop in gettable script: …, on @user_script:1.
return {('x'):rep(2), #'abc', ('x').len == string.len, getmetatable('').__index == string}
--> *["xx" :3 :1 :1]
local co = coroutine.create(function(a, b) local c, d = coroutine.yield(a + b); return c, tostring(d) end)
return {{coroutine.resume(co, 1, 2)}, coroutine.status(co), {coroutine.resume(co, 5)}, coroutine.status(co), {coroutine.resume(co)}}
--> *[*[:1 :3] "suspended" *[:1 :5 "nil"] "dead" *[$nil "cannot resume dead coroutine"]]
--3> *[*[:1 :3] "suspended" *[:1 :5 "nil"] "dead" *[_nil "cannot resume dead coroutine"]]
local r = {}; for v in coroutine.wrap(function() for i = 1, 3 do coroutine.yield(redis.call('incr', 'n')) end end) do r[#r + 1] = v end return r
--> *[:1 :2 :3]
return {coroutine.resume(coroutine.create(function() return pcall(coroutine.yield, 1) end))}
--> *[:1 $nil "attempt to yield across metamethod/C-call boundary"]
--3> *[:1 _nil "attempt to yield across metamethod/C-call boundary"]
return {coroutine.resume(coroutine.create(function() error('x') end))}
--> *[$nil "user_script:1: x"]
--3> *[_nil "user_script:1: x"]
coroutine.wrap(function() error('x') end)()
--> -ERR user_script:1: user_script:1: x script: …, on @user_script:1.
coroutine.yield()
--> -ERR attempt to yield across metamethod/C-call boundary script: …, on @user_script:1.
local co; co = coroutine.create(function() return coroutine.status(co), coroutine.wrap(function() return coroutine.status(co) end)(), coroutine.resume(co) end) return {coroutine.resume(co)}
--> *[:1 "running" "normal" $nil "cannot resume running coroutine"]
--3> *[:1 "running" "normal" _nil "cannot resume running coroutine"]
local f = coroutine.wrap(function() coroutine.yield(1); error('never') end); return f()
--> :1
return {loadstring('return 1 + ...')(2), loadstring('return KEYS[1]')()}
--> *[:3 "k1"]
local parts, i = {'return ', '4', '2'}, 0; return load(function() i = i + 1; return parts[i] end)()
--> :42
loadstring('error("a")', '=mine')()
--> -ERR mine:1: a script: …, on =mine:1.
return {select(2, 'a', 'b', 'c')}
--> *["b" "c"]
return {select(-1, 'a', 'b'), select('#'), unpack({1, 2, 3}, 2), unpack({1, 2}, -1, 1) == nil}
--> *["b" :0 :2 :1]
local r = {}; for i, s in ipairs({'', ' ', '1 2', '0x', '1e', '.5', '5.', '-.5e1', '+1', 'inf', 'nan', '0x1p4', '1e999', '1f', '\t7\n', '- 1', '1\0'}) do r[i] = tostring(tonumber(s)) end return r
--> *["nil" "nil" "nil" "nil" "nil" "0.5" "5" "-5" "1" "inf" "nan" "16" "inf" "nil" "7" "nil" "1"]
return {tonumber('ff', 16), tonumber('0xff', 16), tonumber('z', 36), tostring(tonumber('8', 8)), tonumber(11, 2), tostring(tonumber('-1', 16)), tostring(tonumber({}))}
--> *[:255 :255 :35 "nil" :3 "1.844674407371e+19" "nil"]
return {type(KEYS), type(cjson.null), type(type), type(coroutine.create(function() end)), _VERSION, _G._G == _G, tostring(cjson.null)}
--> *["table" "userdata" "function" "thread" "Lua 5.1" :1 "userdata: (nil)"]
local n = 0; repeat local x = nil or 1; n = n + x until n > 2; for _ in pairs({1, 2}) do local y = true and 2; n = n + y end return n
--> :7
local t = setmetatable({}, {__call = function(self, n) if n == 0 then return 7 end return 1 + self(n - 1) end}) return t(1000)
--> :1007
return coroutine.wrap(function() setmetatable({}, {__call = function() coroutine.yield(3) end})() end)()
--> :3
