local r = redis.call('SET', KEYS[1], 'me', 'NX'); return {type(r), r.ok}
--> *["table" "OK"]
return bit.band(tonumber(ARGV[1]), 12)
--> :8
return
--> $nil
--3> _nil
return {1, 2.9, -2.9, 'x', true, false, {}, {{1}}, nil, 5}
--> *[:1 :2 :-2 "x" :1 $nil *[] *[*[:1]]]
--3> *[:1 :2 :-2 "x" :1 _nil *[] *[*[:1]]]
return {2 ^ 53, 2 ^ 63, -2 ^ 63, 1 / 0, 0 / 0}
--> *[:9007199254740992 :-9223372036854775808 :-9223372036854775808 :-9223372036854775808 :-9223372036854775808]
return {function() end, cjson.null, coroutine.create(function() end), 1}
--> *[$nil $nil $nil :1]
--3> *[_nil _nil _nil :1]
return true
--> :1
return false
--> $nil
--3> _nil
redis.setresp(3); return {true, false}
--> *[:1 :0]
--3> *[#t #f]
return {{ok = 'a\r\nb\0c'}, {err = 'E a\nb'}, {ok = 1}, {err = 1}, {double = 1.5}, {double = '1'}, {double = 1 / 0}, {big_number = '1\r\n2'}}
--> *[+a  b -E a b *[] *[] "1.5" *[] "inf" "1  2"]
--3> *[+a  b -E a b *[] *[] ,1.5 *[] ,inf (1  2]
return {{map = {a = 1, b = {2}}}, {set = {a = 1, b = false}}, {map = 1}, {verbatim_string = {format = 'md', string = 'x'}}, {verbatim_string = {string = 'x'}}}
--> *[*["a" :1 "b" *[:2]] *["a" "b"] *[] "x" *[]]
--3> *[%["a" :1 "b" *[:2]] ~["a" "b"] *[] =md :x *[]]
return {err = 'x'}
--> -x
return {err = '-x y'}
--> --x y
return {err = 'E x', ok = 'y'}
--> -E x
return {err = '\r\nE x\r\n'}
--> -  E x
return setmetatable({}, {__index = function() return 1 end})
--> *[]
return {redis.error_reply('x'), redis.error_reply('-x y\r\n'), redis.error_reply('-x'), redis.error_reply(''), redis.error_reply(1), redis.status_reply(), redis.status_reply('fine')}
--> *[-ERR x -x y -ERR x -ERR  -ERR wrong number or type of arguments -ERR wrong number or type of arguments +fine]
return {redis.pcall(), redis.pcall('nope'), redis.pcall('config', 'nope'), redis.pcall('config'), redis.pcall('get'), redis.pcall('multi'), redis.pcall('get', {}), redis.pcall('get', nil), redis.pcall('eval', 'return 1', 0), redis.pcall('subscribe', 'c')}
--> *[-ERR Please specify at least one argument for this redis lib call -ERR Unknown Redis command called from script -ERR Unknown Redis command called from script -ERR Wrong number of args calling Redis command from script -ERR Wrong number of args calling Redis command from script -ERR This Redis command is not allowed from script -ERR Lua redis lib command arguments must be strings or integers -ERR Lua redis lib command arguments must be strings or integers -ERR This Redis command is not allowed from script -ERR This Redis command is not allowed from script]
redis.call('set', 'k', 'x')
return redis.call('incr', 'k')
--> -ERR value is not an integer or out of range script: …, on @user_script:2.
redis.call('set', 'k', 'x'); return redis.pcall('lpush', 'k', 1)
--> -WRONGTYPE Operation against a key holding the wrong kind of value
redis.call('set', 'k', 'x'); return cjson.encode({redis.pcall('incr', 'k'), redis.pcall('nope'), redis.pcall()})
--> "[{\"ignore_error_stats_update\":true,\"err\":\"ERR value is not an integer or out of range\"},{\"ignore_error_stats_update\":true,\"err\":\"ERR Unknown Redis command called from script\"},{\"err\":\"ERR Please specify at least one argument for this redis lib call\"}]"
redis.call('set', 'k', 'x'); return {pcall(redis.call, 'incr', 'k')}
--> *[$nil "ERR value is not an integer or out of range"]
--3> *[_nil "ERR value is not an integer or out of range"]
redis.call('set', 'k', 'x'); error(redis.pcall('incr', 'k'))
--> -ERR value is not an integer or out of range script: …, on @user_script:1.
local r = {}; for i, n in ipairs({1e15, 1e17, 2 ^ 62, 2 ^ 63, 1e100, 0.1, 1 / 3, 1e-7, 5e-5, 1 / 0, -1 / 0, 123456789.125, 1700000000123456}) do r[i] = redis.call('echo', n) end return r
--> *["1000000000000000" "100000000000000000" "4611686018427387904" "9223372036854776000" "1e+100" "0.1" "0.3333333333333333" "1e-7" "0.00005" "inf" "-inf" "123456789.125" "1700000000123456"]
redis.call('set', 'k', '9007199254740993'); return redis.call('incrby', 'k', 0)
--> :9007199254740992
redis.call('hset', 'h', 'a', 1, 'b', 2); redis.call('sadd', 's', 'x'); redis.call('zadd', 'z', 1.5, 'm')
return cjson.encode({redis.call('hgetall', 'h'), redis.call('smembers', 's'), redis.call('zscore', 'z', 'm'), redis.call('mget', 'no'), redis.call('zrange', 'z', 0, -1, 'withscores'), redis.call('blpop', 'no', 0)})
--> "[[\"a\",\"1\",\"b\",\"2\"],[\"x\"],\"1.5\",[false],[\"m\",\"1.5\"],false]"
redis.call('hset', 'h', 'a', 1, 'b', 2); redis.call('sadd', 's', 'x'); redis.call('zadd', 'z', 1.5, 'm'); redis.setresp(3)
return cjson.encode({redis.call('hgetall', 'h'), redis.call('smembers', 's'), redis.call('zscore', 'z', 'm'), redis.call('mget', 'no', 'no'), redis.call('zrange', 'z', 0, -1, 'withscores'), type(redis.call('get', 'no'))})
--> "[{\"map\":{\"a\":\"1\",\"b\":\"2\"}},{\"set\":{\"x\":true}},{\"double\":1.5},{},[[\"m\",{\"double\":1.5}]],\"nil\"]"
redis.call('hset', 'h', 'a', 1); redis.call('zadd', 'z', 'inf', 'm'); redis.setresp(3); return {redis.call('hgetall', 'h'), redis.call('zscore', 'z', 'm')}
--> *[*["a" "1"] "inf"]
--3> *[%["a" "1"] ,inf]
redis.setresp(3); local r = {}; local v = redis.call('info', 'cluster').verbatim_string; for k in pairs(v) do r[#r + 1] = k end return {r, v.format}
--> *[*["format" "string"] "txt"]
redis.call('select', 1); redis.call('set', 'k', 1); return redis.call('dbsize')
--> :1
return redis.call('dbsize')
--> :0
local a = redis.call('time'); for i = 1, 20000 do end local b = redis.call('time'); return a[1] == b[1] and a[2] == b[2]
--> :1
redis.call('sadd', 's', 'b', 'c', 'a'); return redis.call('sort', 's', 'by', 'nosort')
--> *["a" "b" "c"]
redis.setresp(4)
--> -ERR RESP version must be 2 or 3. script: …, on @user_script:1.
redis.setresp()
--> -ERR redis.setresp() requires one argument. script: …, on @user_script:1.
redis.log(9, 'x')
--> -ERR Invalid log level. script: …, on @user_script:1.
redis.log('x')
--> -ERR redis.log() requires two arguments or more. script: …, on @user_script:1.
redis.log('x', 'x')
--> -ERR First argument must be a number (log level). script: …, on @user_script:1.
return redis.log(redis.LOG_DEBUG, 'x', {})
--> $nil
--3> _nil
redis.set_repl()
--> -ERR redis.set_repl() requires one argument. script: …, on @user_script:1.
redis.set_repl(9)
--> -ERR Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE. script: …, on @user_script:1.
redis.set_repl(redis.REPL_ALL); return {redis.replicate_commands(), redis.breakpoint(), redis.debug('x')}
--> *[:1 $nil]
--3> *[:1 _nil]
redis.sha1hex()
--> -ERR wrong number of arguments script: …, on @user_script:1.
return {redis.sha1hex(''), redis.sha1hex({}), redis.sha1hex(1)}
--> *["da39a3ee5e6b4b0d3255bfef95601890afd80709" "da39a3ee5e6b4b0d3255bfef95601890afd80709" "356a192b7913b04c54574d18c28d46e6395428ab"]
return redis.acl_check_cmd('get', 'k')
--> :1
return redis.acl_check_cmd()
--> -ERR Please specify at least one argument for this redis lib call script: …, on @user_script:1.
return redis.acl_check_cmd('get')
--> -ERR Wrong number of args for redis.acl_check_cmd() script: …, on @user_script:1.
return redis.acl_check_cmd('nope')
--> -ERR Invalid command passed to redis.acl_check_cmd() script: …, on @user_script:1.
return {redis.REDIS_VERSION, redis.REDIS_VERSION_NUM, redis.LOG_WARNING, redis.REPL_REPLICA}
--> *["8.8.0" :526336 :3 :2]
local r = {}; for _, name in ipairs({'redis', 'string', 'table', 'math', 'cjson', 'struct', 'bit', 'coroutine', 'os'}) do local names = {}; for k in pairs(_G[name]) do names[#names + 1] = k end table.sort(names); r[#r + 1] = table.concat(names, ' ') end return r
--> *["LOG_DEBUG LOG_NOTICE LOG_VERBOSE LOG_WARNING REDIS_VERSION REDIS_VERSION_NUM REPL_ALL REPL_AOF REPL_NONE REPL_REPLICA REPL_SLAVE acl_check_cmd breakpoint call debug error_reply log pcall replicate_commands set_repl setresp sha1hex status_reply" "byte char dump find format gfind gmatch gsub len lower match rep reverse sub upper" "concat foreach foreachi getn insert maxn remove setn sort" "abs acos asin atan atan2 ceil cos cosh deg exp floor fmod frexp huge ldexp log log10 max min mod modf pi pow rad random randomseed sin sinh sqrt tan tanh" "_NAME _VERSION decode decode_array_with_array_mt decode_invalid_numbers decode_max_depth encode encode_invalid_numbers encode_keep_buffer encode_max_depth encode_number_precision encode_sparse_array new null" "pack size unpack" "arshift band bnot bor bswap bxor lshift rol ror rshift tobit tohex" "create resume running status wrap yield" "clock"]
