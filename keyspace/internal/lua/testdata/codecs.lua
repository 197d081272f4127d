return {cjson.encode({}), cjson.encode({{}}), cjson.encode({1, 'a', true, cjson.null}), cjson.encode({[3] = 1}), cjson.encode({[0] = 1}), cjson.encode({1, a = 2}), cjson.encode({[1.5] = 1}), cjson.encode(nil)}
--> *["{}" "[{}]" "[1,\"a\",true,null]" "[null,null,1]" "{\"0\":1}" "{\"1\":1,\"a\":2}" "{\"1.5\":1}" "null"]
return cjson.encode({id = 1700000000123456, name = 'kim', score = 0.1, tags = {'a'}, active = false, third = 1 / 3})
--> "{\"name\":\"kim\",\"tags\":[\"a\"],\"id\":1.7000000001235e+15,\"score\":0.1,\"active\":false,\"third\":0.33333333333333}"
return cjson.encode('a/"\\\b\f\n\r\t\0\31\127\200')
--> "\"a\\/\\\"\\\\\\b\\f\\n\\r\\t\\u0000\\u001f\\u007f\xc8\""
local r = {}; for i, v in ipairs({{[20] = 1}, {[true] = 1}, type, 1 / 0, {[1 / 0] = 1}}) do r[i] = select(2, pcall(cjson.encode, v)) end return r
--> *["Cannot serialise table: excessively sparse array" "Cannot serialise boolean: table key must be a number or string" "Cannot serialise function: type not supported" "Cannot serialise number: must not be NaN or Inf" "Cannot serialise number: must not be NaN or Inf"]
return cjson.encode({[2 ^ 40] = 1})
--> "{\"1099511627776\":1}"
local t = {}; t[1] = t; return cjson.encode(t)
--> -ERR user_script:1: Cannot serialise, excessive nesting (1001) script: …, on @user_script:1.
return cjson.encode()
--> -ERR user_script:1: bad argument #1 to 'encode' (expected 1 argument) script: …, on @user_script:1.
return cjson.encode(cjson.decode(' {"user": {"id": 7, "roles": ["a", null, 1e3], "none": [], "x": -0.5}, "ok": true, "z": null} '))
--> "{\"ok\":true,\"z\":null,\"user\":{\"roles\":[\"a\",null,1000],\"x\":-0.5,\"id\":7,\"none\":{}}}"
return {cjson.decode('"\\u00e9\\ud83d\\ude00\\/\\n\\u0000"'), cjson.decode('12'), cjson.decode(12), cjson.decode('0x10'), cjson.decode('+1'), cjson.decode('01'), tostring(cjson.decode('-inf')), cjson.decode('1.'), cjson.decode('"a\nb"')}
--> *["\u00e9\U0001f600/\n\x00" :12 :12 :16 :1 :1 "-inf" :1 "a\nb"]
local r = {}; for i, s in ipairs({'', '{', '[1,]', '[1 2]', '{"a" 1}', '{1: 2}', '{"a": 1,}', '{"a": 1]', '1 1', 'tru', 'nul', '"a', '"\\x"', '"\\u12"', '"\\ud83d"', '-', '.5', "'a'", 'a\0', '[1]\0x', '{"a":1}}', 'info'}) do r[i] = tostring(select(2, pcall(cjson.encode, select(2, pcall(cjson.decode, s))))) end return r
--> *["\"Expected value but found T_END at character 1\"" "\"Expected object key string but found T_END at character 2\"" "\"Expected value but found T_ARR_END at character 4\"" "\"Expected comma or array end but found T_NUMBER at character 4\"" "\"Expected colon but found T_NUMBER at character 6\"" "\"Expected object key string but found T_NUMBER at character 2\"" "\"Expected object key string but found T_OBJ_END at character 9\"" "\"Expected comma or object end but found T_ARR_END at character 8\"" "\"Expected the end but found T_NUMBER at character 3\"" "\"Expected value but found invalid token at character 1\"" "\"Expected value but found invalid token at character 1\"" "\"Expected value but found unexpected end of string at character 3\"" "\"Expected value but found invalid escape code at character 2\"" "\"Expected value but found invalid unicode escape code at character 2\"" "\"Expected value but found invalid unicode escape code at character 2\"" "\"Expected value but found invalid number at character 1\"" "\"Expected value but found invalid token at character 1\"" "\"Expected value but found invalid token at character 1\"" "\"JSON parser does not support UTF-16 or UTF-32\"" "[1]" "\"Expected the end but found T_OBJ_END at character 8\"" "\"Expected the end but found invalid token at character 4\""]
return cjson.decode(('['):rep(1001))
--> -ERR user_script:1: Found too many nested data structures (1001) at character 1001 script: …, on @user_script:1.
return cjson.decode(false)
--> -ERR user_script:1: bad argument #1 to 'decode' (string expected, got boolean) script: …, on @user_script:1.
local j = cjson.new(); return {{j.encode_sparse_array(true)}, j.encode({[20] = 1}), j.encode_number_precision(3), j.encode(1 / 3), j.encode_invalid_numbers('null'), j.encode(1 / 0), j.encode_invalid_numbers(true), j.encode({1 / 0, 0 / 0}), j.encode_max_depth(), j.encode_keep_buffer(), cjson.encode(1 / 3)}
--> *[*[:1 :2 :10] "{\"20\":1}" :3 "0.333" "null" "null" :1 "[inf,nan]" :1000 :1 "0.33333333333333"]
local j = cjson.new(); j.decode_invalid_numbers(false); local r = {}; for i, s in ipairs({'01', '+1', '0x1', 'nan', '-inf'}) do r[i] = select(2, pcall(j.decode, s)) end return r
--> *["Expected value but found invalid number at character 1" "Expected value but found invalid token at character 1" "Expected value but found invalid number at character 1" "Expected value but found invalid token at character 1" "Expected value but found invalid number at character 1"]
local j = cjson.new(); return {select(2, pcall(j.encode_max_depth, 0)), select(2, pcall(j.encode_max_depth, 1, 2)), select(2, pcall(j.encode_keep_buffer, 'x')), select(2, pcall(j.encode_number_precision, 15))}
--> *["bad argument #1 to '?' (expected integer between 1 and 2147483647)" "bad argument #2 to '?' (found too many arguments)" "bad argument #1 to '?' (invalid option 'x')" "bad argument #1 to '?' (expected integer between 1 and 14)"]
local j = cjson.new(); j.decode_array_with_array_mt(true); local t = j.decode('{"a": [], "b": [1]}'); return {j.encode(t), cjson.encode(getmetatable(t.a)), (pcall(function() getmetatable(t.a).x = 1 end))}
--> *["{\"a\":[],\"b\":[1]}" "{\"__is_cjson_array\":true}" $nil]
--3> *["{\"a\":[],\"b\":[1]}" "{\"__is_cjson_array\":true}" _nil]
return {cjson.encode(setmetatable({}, {__is_cjson_array = true})), cjson.encode(setmetatable({1, a = 2}, {__is_cjson_array = true})), cjson.encode(setmetatable({[3] = 1}, {__is_cjson_array = true}))}
--> *["[]" "[1]" "[]"]
return cmsgpack.pack(0, 127, 128, 256, 65536, 2 ^ 32, -1, -32, -33, -129, -32769, -2 ^ 31 - 1, 2 ^ 63, -2 ^ 63, 0.5, 0.1, 1 / 0, 1e300)
--> "\x00\x7f\u0300\xcd\x01\x00\xce\x00\x01\x00\x00\xcf\x00\x00\x00\x01\x00\x00\x00\x00\xff\xe0\xd0\xdf\xd1\xff\x7f\xd2\xff\xff\x7f\xff\xd3\xff\xff\xff\xff\x7f\xff\xff\xff\xca_\x00\x00\x00\u04c0\x00\x00\x00\x00\x00\x00\x00\xca?\x00\x00\x00\xcb?\xb9\x99\x99\x99\x99\x99\x9a\xca\x7f\x80\x00\x00\xcb~7\xe4<\x88\x00u\x9c"
return cmsgpack.pack(nil, true, '', ('x'):rep(32), {}, {1, {2}}, {a = 1, b = 2, c = 3}, {[2] = 1}, type, cjson.null)
--> "\xc0\u00e0\xd9 xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\x90\x92\x01\x91\x02\x83\xa1a\x01\xa1c\x03\xa1b\x02\x81\x02\x01\xc0\xc0"
local t = {}; t[1] = t; return cmsgpack.pack(t)
--> "\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\xc0"
return cmsgpack.pack()
--> -ERR user_script:1: bad argument #0 to 'pack' (MessagePack pack needs input.) script: …, on @user_script:1.
return cjson.encode({cmsgpack.unpack(cmsgpack.pack(1, -200, 2 ^ 40, 0.1, 0.5, 'x', {a = {1, 2}}, true))})
--> "[1,-200,1099511627776,0.1,0.5,\"x\",{\"a\":[1,2]},true]"
local s = cmsgpack.pack(1, 'two', 3); return {{cmsgpack.unpack_one(s)}, {cmsgpack.unpack_one(s, 1)}, {cmsgpack.unpack_limit(s, 2, 1)}, {cmsgpack.unpack_limit(s, 0)}, {cmsgpack.unpack_limit(s, 0, 1)}, {cmsgpack.unpack('')}, {cmsgpack.unpack_one('')}}
--> *[*[:1 :1] *[:5 "two"] *[:-1 "two" :3] *[:1 "two" :3] *[:1] *[] *[:-1]]
local r = {}; for i, s in ipairs({'\146\1', '\193', '\196\1a', '\219\255\255\255\255', '\221\255\255\255\255', '\129\192\1', '\205\1', '\207\255\255\255\255\255\255\255\255'}) do r[i] = tostring(select(2, pcall(cmsgpack.unpack, s))) end return r
--> *["Missing bytes in input." "Bad data format in input." "Bad data format in input." "Missing bytes in input." "Missing bytes in input." "table index is nil" "Missing bytes in input." "-1"]
return {select(2, pcall(cmsgpack.unpack_one, 'a', 2)), select(2, pcall(cmsgpack.unpack_one, 'a', -1)), select(2, pcall(cmsgpack.unpack))}
--> *["Start offset 2 greater than input length 1." "Invalid request to unpack with offset of -1 and limit of 1." "bad argument #1 to '?' (string expected, got no value)"]
return {struct.pack('>bBhHiIlL', -1, 255, -2, 2, -3, 3, -4, 4), struct.pack('<i3 x f d', 1, 0.5, 0.1), struct.pack('sc2c0', 'a', 'bcd', 'ef'), struct.pack('!4bi>!bd', 1, 2, 3, 4), struct.pack('i10', -1)}
--> *["\xff\xff\xff\xfe\x00\x02\xff\xff\xff\xfd\x00\x00\x00\x03\xff\xff\xff\xff\xff\xff\xff\xfc\x00\x00\x00\x00\x00\x00\x00\x04" "\x01\x00\x00\x00\x00\x00\x00?\x9a\x99\x99\x99\x99\x99\xb9?" "a\x00bcef" "\x01\x00\x00\x00\x02\x00\x00\x00\x03\x00\x00\x00\x00\x00\x00\x00@\x10\x00\x00\x00\x00\x00\x00" "\xff\xff\xff\xff\xff\xff\xff\xff\x00\x00"]
return {struct.unpack('>bBhHi3Il', '\255\255\255\254\0\2\255\255\253\0\0\0\3\255\255\255\255\255\255\255\252')}
--> *[:-1 :255 :-2 :2 :-3 :3 :-4 :22]
return {struct.unpack('Bc0sxc1', '-\2abcd\0-e', 2)}
--> *["ab" "cd" "e" :10]
return {tostring(struct.unpack('>d', struct.pack('>d', 0.1))), struct.size('!bid'), struct.size('c3xT'), struct.size('')}
--> *["0.1" :16 :12 :0]
local r = {}; for i, c in ipairs({{'pack', 'z'}, {'pack', 'i'}, {'pack', 'c3', 'a'}, {'pack', 'i33', 1}, {'pack', '!3'}, {'unpack', 'i', 'a'}, {'unpack', 's', 'a'}, {'unpack', 'c0', 'a'}, {'unpack', 'b', 'a', 0}, {'unpack', 'b', 'a', 5}, {'size', 's'}, {'size', 'c0'}, {'size', 'c99999999999'}}) do r[i] = select(2, pcall(struct[c[1]], unpack(c, 2))) end return r
--> *["bad argument #1 to '?' (invalid format option 'z')" "bad argument #2 to '?' (number expected, got nil)" "bad argument #3 to '?' (string too short)" "integral size 33 is larger than limit of 32" "alignment 3 is not a power of 2" "bad argument #2 to '?' (data string too short)" "unfinished string in data" "format 'c0' needs a previous size" "bad argument #3 to '?' (offset must be 1 or greater)" "bad argument #2 to '?' (data string too short)" "bad argument #1 to '?' (option 's' has no fixed size)" "bad argument #1 to '?' (option 'c0' has no fixed size)" "integral size overflow"]
