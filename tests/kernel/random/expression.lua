-- Random C expressions whose value is defined, and the same on any target that follows IEEE 754.
-- In a template, <T> is an expression of the wanted type, <u32> one of that type, <any> and <int> ones of a random
-- type, <bool> a condition, and $1 a variable of the wanted type, the same wherever it appears.
local expression = {}

expression.INTEGERS = { "u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64" }
expression.FLOATS = { "f16", "f32", "f64" }
expression.SCALARS = { "u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f16", "f32", "f64" }
expression.VECTORS = { "u8x4", "u16x2", "i16x2", "u32x4", "f16x2", "f32x2" }

function expression.pick(list) return list[math.random(#list)] end
local pick = expression.pick

local INTEGER = {
  "<T> + <T>", "<T> - <T>", "<T> * <T>", "<T> * <T> + <T>", "<T> & <T>", "<T> | <T>", "<T> ^ <T>", "~<T>", "-<T>",
  "(<T> & $1) | (<T> & ~$1)", "<T> << (<u32> % BITS)", "<T> >> (<u32> % BITS)", "<T> >> SHIFT", "(<T> << SHIFT) + <T>",
  "(<T> >> SHIFT) & 31", "<T> / ($1 == 0 || $1 == (TYPE)-1 ? 3 : $1)", "<T> % ($1 == 0 || $1 == (TYPE)-1 ? 7 : $1)",
  "<T> / 13", "<T> % 10", "$1 < $2 ? $1 : $2", "$1 > $2 ? $1 : $2", "$1 < 0 ? -$1 : $1", "<bool> ? <T> : <T>",
  "<int>", "<int>", "<bool>", "__builtin_popcountl(<u64>)", "__builtin_clz(<u32> | 1)",
  "__builtin_ctzl(<u64> | 1UL << 50)",
  "__builtin_bswap32(<u32>)", "__builtin_bitreverse32(<u32>)", "__builtin_rotateleft32(<u32>, <u32>)",
  "(u64)<u32> * <u32> >> 32", "(i64)<i32> * <i32> + <i64>", "(<u32> & 0xffffff) * (<u32> & 0xffffff)",
  "((unsigned __int128)<u64> * <u64>) >> 64", "bits_f32(<f32>)", "bits_f16(<f16>)", "bits_f64(<f64>) >> SHIFT",
  "({ f32 x = <f32>; x > LEAST && x < MOST ? (TYPE)x : (TYPE)5; })",
  "({ f64 x = <f64>; x > LEAST && x < MOST ? (TYPE)x : (TYPE)6; })",
  "({ f16 x = <f16>; x > 0 && x < 127 ? (TYPE)x : (TYPE)7; })",
  "<u8x4>.z", "<u16x2>.y", "<i16x2>.x", "<u32x4>.w", "table[<u32> % 16]",
}
local FLOAT = {
  "<T> + <T>", "<T> - <T>", "<T> * <T>", "<T> / <T>", "<T> * <T> + <T>", "-<T>", "__builtin_elementwise_abs(<T>)",
  "__builtin_elementwise_sqrt(__builtin_elementwise_abs(<T>))", "__builtin_elementwise_floor(<T>)",
  "__builtin_elementwise_ceil(<T>)", "__builtin_elementwise_trunc(<T>)", "__builtin_elementwise_rint(<T>)",
  "__builtin_elementwise_min(<T>, <T>) + (TYPE)0", "__builtin_elementwise_max(<T>, <T>) + (TYPE)0",
  "$1 < $2 ? $1 : $2", "<bool> ? <T> : <T>", "<any>", "<f32>", "<f16>", "<i16> / (TYPE)64", "<u8>",
  "<f16x2>.y", "<f32x2>.x",
  "__builtin_fmaf(<f32>, <f32>, <f32>)", "__builtin_fma(<f64>, <f64>, <f64>)", "__builtin_ldexpf(<f32>, <i8> / 4)",
  "__builtin_copysignf(<f32>, (f32)<i8>)",
}
local VECTOR = {
  "<T> + <T>", "<T> - <T>", "<T> * <T>", "<T> * <T> + <T>", "-<T>", "<bool> ? <T> : <T>", "<T>.SWIZZLE", "PARTS",
}
local INTEGER_VECTOR = {
  "<T> ^ <T>", "<T> << (<T> & 7)", "<T> >> (<T> & 7)", "__builtin_elementwise_min(<T>, <T>)",
  "__builtin_elementwise_max(<T>, <T>)", "__builtin_elementwise_add_sat(<T>, <T>)",
  "__builtin_elementwise_sub_sat(<T>, <T>)",
}
local FLOAT_VECTOR = {
  "<T> / <T>", "__builtin_elementwise_abs(<T>)", "__builtin_convertvector(<i16x2>, TYPE)",
  "__builtin_convertvector(({ volatile f32x2 wide = <f32x2>; wide; }), TYPE)",
  "__builtin_convertvector(<f16x2>, TYPE)",
}
local COMPARISONS = { "<", "<=", "==", "!=", ">", ">=" }
local FLOAT_CONSTANTS = { "0.5", "1.0", "-2.0", "4.0", "0.15915494", "-0.0", "3.25", "1000.5", "0.001" }

local generate

local function condition(scope, depth)
  local of = pick(expression.SCALARS)
  local test = ("(%s %s %s)"):format(generate(scope, of, depth), pick(COMPARISONS), generate(scope, of, depth))
  return pick { test, test, "!" .. test, ("(%s && (%s & 2))"):format(test, generate(scope, "u32", 0)) }
end

local function leaf(scope, of)
  if math.random(6) > 1 or of:find "x" then return pick(scope[of]) end
  if of:find "^f" then return ("(%s)%s"):format(of, pick(FLOAT_CONSTANTS)) end
  return ("(%s)0x%xUL"):format(of, pick { math.random(0, 64), -math.random(16), math.random(0), 0xff00 })
end

local function templates_for(of)
  if not of:find "x" then return of:find "^f" and FLOAT or INTEGER end
  return pick { VECTOR, of:find "^f" and FLOAT_VECTOR or INTEGER_VECTOR }
end

function generate(scope, of, depth)
  if depth <= 0 then return leaf(scope, of) end
  local element, bits, count = of:match "^(%a(%d+))x?(%d?)"
  bits, count = tonumber(bits), tonumber(count)
  local variables, signed = { pick(scope[of]), pick(scope[of]) }, of:find "^i"
  local words = {
    TYPE = of,
    BITS = bits,
    SHIFT = math.random(bits - 1),
    LEAST = signed and ("-0x1p%d"):format(bits - 1) or 0,
    MOST = ("0x1p%d"):format(signed and bits - 1 or bits),
    SWIZZLE = count == 2 and pick { "yx", "xx", "yy" } or pick { "wzyx", "yxxw", "zwxy" },
    PARTS = count and ("(%s){%s}"):format(of, ("<" .. element .. ">"):rep(count, ", ")),
  }
  local template = pick(templates_for(of))
  -- LLVM 22 folds the narrowing of a product into v_fma_mixlo_f16 a, b, 0, which rounds once and loses the sign of
  -- a zero, so that the GPU itself differs from the host.
  if of == "f16" and not template:find "<T>" then
    template = ("({ volatile __auto_type wide = %s; wide; })"):format(template)
  end
  local text = template:gsub("%f[%w_]%u+%f[^%w_]", words)
  text = text:gsub("%$(%d)", function(index) return variables[tonumber(index)] end)
  text = text:gsub("<(%w+)>", function(name)
    local deeper = depth - math.random(2)
    if name == "bool" then return condition(scope, deeper) end
    local choices = { T = { of }, any = expression.SCALARS, int = expression.INTEGERS }
    return generate(scope, pick(choices[name] or { name }), deeper)
  end)
  return ("((%s)(%s))"):format(of, text)
end

-- `scope` lists the variables of each type.
expression.generate = generate
expression.condition = condition

-- The value of a variable as one u64.
function expression.bits_of(name, of)
  local element, count = of:match "^(%w-)x(%d)$"
  if not element then return (of:find "^f" and "bits_%s(%s)" or "(u64)(%s)%s"):format(of, name) end
  local terms = {}
  for index = 1, tonumber(count) do
    terms[index] = ("%s * 0x%xUL"):format(expression.bits_of(("%s[%d]"):format(name, index - 1), element),
      index == 1 and 1 or (1 << 64 // count * (index - 1)) + 1)
  end
  return table.concat(terms, " + ")
end

return expression
