local s = 'hello'; return {s:sub(2), s:sub(-3, -2), s:sub(0), s:sub(4, 2), s:sub(-99, 99), s:sub(2.9), s:sub(2 ^ 40), s:byte(-1), s:upper(), s:reverse(), s:len(), ('\200A'):lower(), s:rep(0), string.len(12)}
--> *["ello" "ll" "hello" "" "hello" "ello" "" :111 "HELLO" "olleh" :5 "\xc8a" "" :2]
return {('abc'):byte(1, -1)}
--> *[:97 :98 :99]
return {string.char(0, 255), pcall(string.char, 256)}
--> *["\x00\xff" $nil "bad argument #1 to '?' (invalid value)"]
--3> *["\x00\xff" _nil "bad argument #1 to '?' (invalid value)"]
return ('x'):rep(9000):byte(1, -1)
--> -ERR user_script:1: stack overflow (string slice too long) script: …, on @user_script:1.
return {{('a.b'):find('.', 1, true)}, {('abc'):find('', 10)}, {('abc'):find('b', -2)}, {('abc'):find('(b)(c)')}, {('abc'):find('x')}, {('abc'):find('^b', 2)}, {('a\0b'):find('\0')}}
--> *[*[:2 :2] *[:4 :3] *[:2 :2] *[:2 :3 "b" "c"] *[] *[:2 :2] *[:2 :2]]
return {{('k=v'):match('(%w+)=(%w+)')}, {('  x '):match('^%s*(.-)%s*$')}, {('abc'):match('()b()')}, {('f(a(b))c'):match('%b()')}, {('THE (q) x'):match('%f[%a]%l+')}, {('abab'):match('(ab)%1')}, {('a]-'):match('[]-]+')}, {('a$b'):match('a$b')}}
--> *[*["k" "v"] *["x"] *[:2 :3] *["(a(b))"] *["q"] *["ab"] *["]-"] *["a$b"]]
return {{('abc'):gsub('%w', '%0%0')}, {('abc'):gsub('', '-')}, {('abc'):gsub('b*', 'x')}, {('a b'):gsub('(%w) (%w)', '%2 %1 %%')}, {('aaa'):gsub('a', 'b', 2)}, {('aaa'):gsub('^a', 1.5)}, {('$a $b'):gsub('%$(%w)', {a = 1})}, {('ab'):gsub('.', function(c) if c == 'a' then return false end return 7 end)}}
--> *[*["aabbcc" :3] *["-a-b-c-" :4] *["xaxxcx" :4] *["b a %" :1] *["bba" :2] *["1.5aa" :1] *["1 $b" :2] *["a7" :2]]
local r = {}; for k, v in ('a=1, b=2'):gmatch('(%w+)=(%w+)') do r[#r + 1] = k .. v end for w in ('a,,b'):gmatch('[^,]*') do r[#r + 1] = w end return r
--> *["a1" "b2" "a" "" "" "b" ""]
local r = {}; for i, p in ipairs({'%', '[a', '(a', 'a)', '%1', '%b', '%f', ('(a?)'):rep(33)}) do r[i] = select(2, pcall(string.match, 'a', p)) end return r
--> *["malformed pattern (ends with '%')" "malformed pattern (missing ']')" "unfinished capture" "invalid pattern capture" "invalid capture index" "unbalanced pattern" "missing '[' after '%f' in pattern" "too many captures"]
return {select(2, pcall(string.gsub, 'a', 'a', '%2')), select(2, pcall(string.gsub, 'a', 'a', {a = {}})), select(2, pcall(string.gsub, 'a', 'a'))}
--> *["invalid capture index" "invalid replacement value (a table)" "bad argument #3 to '?' (string/function/table expected)"]
return string.format('%d|%5d|%-5d|%05d|%+d|% d|%.3d|%i|%d|%d|%.0d', 3.9, 1, 2, -3, 4, 5, 6, '7', 2 ^ 53, 1700000000123456, 0)
--> "3|    1|2    |-0003|+4| 5|006|7|9007199254740992|1700000000123456|"
return string.format('%x|%X|%#x|%o|%#o|%u|%08x|%x|%c%c|%5c', 255, 255, 255, 8, 8, 3, 48879, -1, 65, 0, 66)
--> "ff|FF|0xff|10|010|3|0000beef|ffffffffffffffff|A|    B"
return string.format('%f|%.2f|%.0f|%.0f|%10.3f|%e|%.2E|%g|%g|%g|%G|%.17g|%#g|%#.0f|%+08.2f|%.0g', 1, 2.675, 0.5, 1.5, -1, 12345.678, 0.00012, 100000, 1e6, 0.0001, 1e-10, 0.1, 1, 1, 3.14159, 25)
--> "1.000000|2.67|0|2|    -1.000|1.234568e+04|1.20E-04|100000|1e+06|0.0001|1E-10|0.10000000000000001|1.00000|1.|+0003.14|2e+01"
return string.format('%f|%5.1f|%05g|%E|%d', 1 / 0, -1 / 0, 1 / 0, 1 / 0, 1 / 0)
--> "inf| -inf|  inf|INF|-9223372036854775808"
return string.format('%s|%5s|%-5s|%.2s|%s|%s|%q|%%|%5s', 'a', 'b', 'c', 'xyz', 1e15, 'a\0b', 'a"\n\0\r\\', '\195\169')
--> "a|    b|c    |xy|1e+15|a|\"a\\\"\\\n\\000\\r\\\\\"|%|   \u00e9"
local r = {}; for i, f in ipairs({'%d %d', '%y', '%', '%100d', '%------d', '%ld'}) do r[i] = select(2, pcall(string.format, f, 1)) end return r
--> *["bad argument #3 to '?' (no value)" "invalid option '%y' to 'format'" "invalid option '%' to 'format'" "invalid format (width or precision too long)" "invalid format (repeated flags)" "invalid option '%l' to 'format'"]
return string.format('%s', nil)
--> -ERR user_script:1: bad argument #2 to 'format' (string expected, got nil) script: …, on @user_script:1.
return string.format('%d', 'x')
--> -ERR user_script:1: bad argument #2 to 'format' (number expected, got string) script: …, on @user_script:1.
return {table.concat({1, 2.5, 'x', 1e15}, ','), table.concat({}, ','), table.concat({1, 2, 3}, '', 2, 3), pcall(table.concat, {1, {}})}
--> *["1,2.5,x,1e+15" "" "23" $nil "invalid value (table) at index 2 in table for 'concat'"]
--3> *["1,2.5,x,1e+15" "" "23" _nil "invalid value (table) at index 2 in table for 'concat'"]
return table.concat({1}, ',', 1, 2)
--> -ERR user_script:1: invalid value (nil) at index 2 in table for 'concat' script: …, on @user_script:1.
local t = {1, 2}; table.insert(t, 3); table.insert(t, 1, 0); table.insert(t, 7, 9); return {#t, t, t[7], table.maxn(t), table.getn(t), pcall(table.insert, t)}
--> *[:4 *[:0 :1 :2 :3] :9 :7 :4 $nil "wrong number of arguments to 'insert'"]
--3> *[:4 *[:0 :1 :2 :3] :9 :7 :4 _nil "wrong number of arguments to 'insert'"]
local t = {1, 2, 3, 4}; return {table.remove(t), table.remove(t, 1), select('#', table.remove(t, 9)), select('#', table.remove({})), t}
--> *[:4 :1 :0 :0 *[:2 :3]]
local t = {5, 3, 8, 1, 9, 2, 7}; table.sort(t); local u = {'b', 'A', 'a'}; table.sort(u, function(a, b) return a > b end); return {t, u}
--> *[*[:1 :2 :3 :5 :7 :8 :9] *["b" "a" "A"]]
local t = {}; for i = 1, 30 do t[i] = {i % 3, i} end table.sort(t, function(a, b) return a[1] < b[1] end); for i, v in ipairs(t) do t[i] = v[2] end return t
--> *[:30 :18 :12 :21 :27 :24 :9 :15 :6 :3 :22 :4 :7 :28 :25 :16 :19 :1 :10 :13 :29 :26 :2 :8 :20 :11 :23 :17 :14 :5]
table.sort({1, 2, 3, 4, 5}, function() return true end)
--> -ERR user_script:1: invalid order function for sorting script: …, on @user_script:1.
table.sort({1, 'a'})
--> -ERR attempt to compare string with number script: …, on @user_script:1.
local r = {}; table.foreach({a = 1}, function(k, v) r[1] = k end); return {r, table.foreachi({5, 6}, function(i, v) if i == 2 then return v end end)}
--> *[*["a"] :6]
local r = {math.floor(-2.5), math.ceil(-0.5), math.fmod(-5, 3), math.max(1, '3', 2), math.min(2, 1), math.sqrt(2), math.log(10), math.log10(1000), math.exp(1), math.pow(2, 0.5), math.huge, math.pi, math.deg(1), math.rad(90), math.sin(1), math.atan2(1, 2), math.ldexp(1, 4), 10 ^ -3, 1.1 ^ 10, math.modf(-3.25)}
for i, n in ipairs(r) do r[i] = tostring(n) end return r
--> *["-3" "-0" "-2" "3" "1" "1.4142135623731" "2.302585092994" "3" "2.718281828459" "1.4142135623731" "inf" "3.1415926535898" "57.295779513082" "1.5707963267949" "0.8414709848079" "0.46364760900081" "16" "0.001" "2.5937424601" "-3" "-0.25"]
local r = {}; for i = 0, 22 do r[#r + 1] = math.floor(math.log10(10 ^ i)) end return r
--> *[:0 :1 :2 :3 :4 :5 :6 :7 :8 :9 :10 :11 :12 :13 :14 :15 :16 :17 :18 :19 :20 :21 :22]
local r = {}; for i = 1, 40 do r[#r + 1] = math.floor(math.log(2 ^ i) / math.log(2)) end return r
--> *[:1 :2 :3 :4 :5 :6 :7 :8 :9 :10 :11 :12 :13 :14 :15 :16 :17 :18 :19 :20 :21 :22 :23 :24 :25 :26 :27 :28 :29 :30 :31 :32 :33 :34 :35 :36 :37 :38 :39 :40]
math.randomseed(42); return {tostring(math.random()), math.random(100), math.random(-5, 5), pcall(math.random, 0)}
--> *["0.74452500033403" :35 :-4 $nil "bad argument #1 to '?' (interval is empty)"]
--3> *["0.74452500033403" :35 :-4 _nil "bad argument #1 to '?' (interval is empty)"]
return math.max()
--> -ERR user_script:1: bad argument #1 to 'max' (number expected, got no value) script: …, on @user_script:1.
return {bit.tobit(2 ^ 32 + 1), bit.tobit(2 ^ 31), bit.tobit(1.5), bit.bnot(0), bit.band(-1, 255, '15'), bit.bor(1, 2), bit.bxor(5, 1), bit.lshift(1, 33), bit.rshift(-1, 28), bit.arshift(-256, 4), bit.rol(0x80000001, 1), bit.ror(1, 1), bit.bswap(1), bit.tohex(255), bit.tohex(255, -4), bit.tohex(-1, 99), bit.tohex(1, 0)}
--> *[:1 :-2147483648 :2 :-1 :15 :3 :4 :2 :15 :-16 :3 :-2147483648 :16777216 "000000ff" "00FF" "ffffffff" ""]
return bit.band({})
--> -ERR user_script:1: bad argument #1 to 'band' (number expected, got table) script: …, on @user_script:1.
return bit.bor()
--> -ERR user_script:1: bad argument #1 to 'bor' (number expected, got no value) script: …, on @user_script:1.
