-- Each integer opcode against LLVM's constant folder, on every generation that has it under that name.
local ir = require "ir"
local test = require "test"
local wavesh = require "wavesh"

local ashr, call, compare, select, sext, zext = ir.ashr, ir.call, ir.compare, ir.select, ir.sext, ir.zext
local SAMPLES = 32
local rows = {}

-- `widths` are the result's and then the sources'. The model also gets SCC or the carry in, and the old result, and
-- may return SCC or the carry out. Only a template with a `%s` says where the operands go.
local function row(template, widths, model)
  local bits = {}
  for width in widths:gmatch "%d+" do bits[#bits + 1] = tonumber(width) end
  rows[#rows + 1] = { template = template, bits = bits, model = model }
end

local function field(x, index, width, extend, bits) return extend(zext(x >> index * width, width), bits) end

local function sum(count, term)
  local total = term(0)
  for i = 1, count - 1 do total = total + term(i) end
  return total
end

local function join(count, width, bits, part)
  return sum(count, function(i) return zext(zext(part(i), width), bits) << i * width end)
end

-- A wide exact value in `bits` bits, saturated as signed or unsigned.
local function saturate(x, bits, extend)
  local most = extend == sext and (1 << bits - 1) - 1 or bits < 64 and (1 << bits) - 1 or zext(ir.constant(64, -1), 128)
  return zext(call("smin", call("smax", x, extend == sext and ~most or 0), most), bits)
end

local function distance(a, b) return call("abs", a - b, false) end
local function nonzero(x) return x, compare("ne", x, 0) end
local function amount(count, x) return zext(count, x.bits) & x.bits - 1 end
local function or_minus_one(count, x) return select(compare("eq", x, 0), -1, zext(count, 32)) end
local function leading_zeros(a) return or_minus_one(call("ctlz", a, false), a) end
local function trailing_zeros(a) return or_minus_one(call("cttz", a, false), a) end
local function leading_signs(a) return leading_zeros(a ~ ashr(a, a.bits - 1)) end
local function bit(index, x) return ir.constant(x.bits, 1) << amount(index, x) end

local SIGNS = { u = zext, i = sext }
local ORDERS = { u = { min = "umin", max = "umax" }, i = { min = "smin", max = "smax" } }
local SHIFTS = {
  ["lshl%s_b%d"] = function(x, n) return x << amount(n, x) end,
  ["lshr%s_b%d"] = function(x, n) return x >> amount(n, x) end,
  ["ashr%s_i%d"] = function(x, n) return ashr(x, amount(n, x)) end,
}
local LOGIC = {
  ["and"] = function(a, b) return a & b end,
  ["or"] = function(a, b) return a | b end,
  xor = function(a, b) return a ~ b end,
  nand = function(a, b) return ~(a & b) end,
  nor = function(a, b) return ~(a | b) end,
  xnor = function(a, b) return ~(a ~ b) end,
  and_not1 = function(a, b) return a & ~b end,
  or_not1 = function(a, b) return a | ~b end,
}

local function sorted(map)
  local keys = {}
  for key in pairs(map) do keys[#keys + 1] = key end
  table.sort(keys)
  local i = 0
  return function()
    i = i + 1
    return keys[i], map[keys[i]]
  end
end

-- The scalar ALU.

local function overflowing(extend, operation)
  return function(a, b, scc)
    local exact = operation(extend(a, 64), extend(b, 64), zext(scc, 64))
    return zext(exact, 32), compare("ne", exact, extend(zext(exact, 32), 64))
  end
end

local add, subtract = function(a, b) return a + b end, function(a, b) return a - b end
local add_carry = overflowing(zext, function(a, b, carry) return a + b + carry end)
local subtract_borrow = overflowing(zext, function(a, b, borrow) return a - b - borrow end)
row("s_add_co_u32", "32 32 32", overflowing(zext, add))
row("s_sub_co_u32", "32 32 32", overflowing(zext, subtract))
row("s_add_co_i32", "32 32 32", overflowing(sext, add))
row("s_sub_co_i32", "32 32 32", overflowing(sext, subtract))
row("s_add_co_ci_u32", "32 32 32", add_carry)
row("s_sub_co_ci_u32", "32 32 32", subtract_borrow)
for n = 1, 4 do
  row(("s_lshl%d_add_u32"):format(n), "32 32 32", overflowing(zext, function(a, b) return a * (1 << n) + b end))
end
row("s_add_nc_u64", "64 64 64", add)
row("s_sub_nc_u64", "64 64 64", subtract)
row("s_mul_i32", "32 32 32", function(a, b) return a * b end)
row("s_mul_u64", "64 64 64", function(a, b) return a * b end)
row("s_abs_i32", "32 32", function(a) return nonzero(call("abs", a, false)) end)
row("s_absdiff_i32", "32 32 32", function(a, b) return nonzero(distance(a, b)) end)
row("s_sext_i32_i8", "32 32", function(a) return field(a, 0, 8, sext, 32) end)
row("s_sext_i32_i16", "32 32", function(a) return field(a, 0, 16, sext, 32) end)
row("s_bitreplicate_b64_b32", "64 32", function(a)
  return join(32, 2, 64, function(i) return field(a, i, 1, sext, 2) end)
end)
row("s_movk_i32 %s, 0x8001", "32", function() return ir.constant(32, -0x7fff) end)
row("s_cmovk_i32 %s, 0x8001", "32", function(scc, d) return select(scc, -0x7fff, d) end)
row("s_mulk_i32 %s, 0x8001", "32", function(_, d) return d * -0x7fff end)
row("s_addk_co_i32 %s, 0x8001", "32", function(scc, d)
  return overflowing(sext, add)(d, ir.constant(32, -0x7fff), scc)
end)
for name, halves in sorted { ll = { 0, 0 }, lh = { 0, 1 }, hl = { 1, 0 }, hh = { 1, 1 } } do
  row(("s_pack_%s_b32_b16"):format(name), "32 32 32", function(...)
    local sources = { ... }
    return join(2, 16, 32, function(i) return sources[i + 1] >> 16 * halves[i + 1] end)
  end)
end

for letter, extend in sorted(SIGNS) do
  local sign = letter == "i" and "s" or "u"
  row(("s_mul_hi_%s32"):format(letter), "32 32 32", function(a, b)
    return zext(extend(a, 64) * extend(b, 64) >> 32, 32)
  end)
  row(("s_min_%s32"):format(letter), "32 32 32", function(a, b)
    return call(sign .. "min", a, b), compare(sign .. "lt", a, b)
  end)
  row(("s_max_%s32"):format(letter), "32 32 32", function(a, b)
    return call(sign .. "max", a, b), compare(sign .. "gt", a, b)
  end)
  for name, predicate in sorted { eq = "eq", lg = "ne", lt = sign .. "lt", le = sign .. "le", gt = sign .. "gt",
    ge = sign .. "ge" } do
    row(("s_cmp_%s_%s32"):format(name, letter), "0 32 32", function(a, b, _, d) return d, compare(predicate, a, b) end)
    row(("s_cmpk_%s_%s32 %%s, 0xffff"):format(name, letter), "0 32", function(a, _, d)
      return d, compare(predicate, a, extend(ir.constant(16, 0xffff), 32))
    end)
  end
end
row("s_cmp_eq_u64", "0 64 64", function(a, b, _, d) return d, compare("eq", a, b) end)
row("s_cmp_lg_u64", "0 64 64", function(a, b, _, d) return d, compare("ne", a, b) end)

for _, bits in ipairs { 32, 64 } do
  local function sized(name, widths, model) row(name:format(bits), (widths:gsub("N", bits)), model) end
  local function any_in_quad(a, i) return compare("ne", zext(a >> 4 * i, 4), 0) end
  for name, operation in sorted(LOGIC) do
    sized("s_" .. name .. "_b%d", "N N N", function(a, b) return nonzero(operation(a, b)) end)
  end
  for name, shift in sorted(SHIFTS) do
    sized("s_" .. name:format("", bits), "N N 32", function(a, b) return nonzero(shift(a, b)) end)
  end
  sized("s_mov_b%d", "N N", function(a) return a end)
  sized("s_cmov_b%d", "N N", function(a, scc, d) return select(scc, a, d) end)
  sized("s_cselect_b%d", "N N N", function(a, b, scc) return select(scc, a, b) end)
  sized("s_not_b%d", "N N", function(a) return nonzero(~a) end)
  sized("s_brev_b%d", "N N", function(a) return call("bitreverse", a) end)
  sized("s_wqm_b%d", "N N", function(a) return nonzero(call("amdgcn.s.wqm", a)) end)
  sized("s_quadmask_b%d", "N N", function(a)
    return nonzero(join(bits // 4, 1, bits, function(i) return any_in_quad(a, i) end))
  end)
  sized("s_bcnt1_i32_b%d", "32 N", function(a) return nonzero(zext(call("ctpop", a), 32)) end)
  sized("s_bcnt0_i32_b%d", "32 N", function(a) return nonzero(zext(call("ctpop", ~a), 32)) end)
  sized("s_ctz_i32_b%d", "32 N", trailing_zeros)
  sized("s_ff0_i32_b%d", "32 N", function(a) return trailing_zeros(~a) end)
  sized("s_clz_i32_u%d", "32 N", leading_zeros)
  sized(bits == 32 and "s_cls_i32" or "s_cls_i32_i64", "32 N", leading_signs)
  sized("s_bitset0_b%d", "N 32", function(a, _, d) return d & ~bit(a, d) end)
  sized("s_bitset1_b%d", "N 32", function(a, _, d) return d | bit(a, d) end)
  sized("s_bitcmp0_b%d", "0 N 32", function(a, b, _, d) return d, compare("eq", a & bit(b, a), 0) end)
  sized("s_bitcmp1_b%d", "0 N 32", function(a, b, _, d) return d, compare("ne", a & bit(b, a), 0) end)
  sized("s_bfm_b%d", "N 32 32", function(a, b, _, d) return bit(a, d) - 1 << amount(b, d) end)
  for letter, extend in sorted(SIGNS) do
    -- The field is moved to the top of a value too wide to lose any of it, and back.
    sized("s_bfe_" .. letter .. "%d", "N N 32", function(a, b)
      local right, spare = letter == "i" and ashr or function(x, n) return x >> n end, 255 - zext(b >> 16 & 127, 256)
      local top = right(extend(a, 256), zext(b & bits - 1, 256)) << spare << 1
      return nonzero(zext(right(right(top, spare), 1), bits))
    end)
  end
end

-- The vector ALU.

-- A sum or product, both wrapped and with clamp.
local function clamping(name, widths, extend, exact)
  local bits = tonumber(widths:match "%d+")
  local function wide(...)
    local sources = { ... }
    for i, source in ipairs(sources) do sources[i] = extend(source, 128) end
    return exact(table.unpack(sources))
  end
  row(name, widths, function(...) return zext(wide(...), bits) end)
  row(name .. " %s clamp", widths, function(...) return saturate(wide(...), bits, extend) end)
end

-- Turns the rows that `define` adds for 16 bits into rows for both halves.
local function packed(define)
  local first = #rows + 1
  define()
  for i = first, #rows do
    local half, count = rows[i].model, #rows[i].bits - 1
    rows[i].bits = { 32, table.unpack({ 32, 32, 32 }, 1, count) }
    rows[i].model = function(...)
      local sources = { ... }
      return join(2, 16, 32, function(part)
        local halves = {}
        for n = 1, count do halves[n] = field(sources[n], part, 16, zext, 16) end
        return half(table.unpack(halves))
      end)
    end
  end
end

local multiply, multiply_add = function(a, b) return a * b end, function(a, b, c) return a * b + c end
local function reversed(model) return function(a, b, ...) return model(b, a, ...) end end

for letter, extend in sorted(SIGNS) do
  local function named(name) return (name:gsub("#", letter)) end
  local function low24(x) return extend(zext(x, 24), 128) end
  local min, max = ORDERS[letter].min, ORDERS[letter].max
  local function twice(first, second) return function(a, b, c) return call(second, call(first, a, b), c) end end
  local function relu(model)
    return function(...) return letter == "i" and call("smax", model(...), 0) or model(...) end
  end

  for _, widths in ipairs { "16 16 16", "32 32 32" } do
    clamping(named "v_add_nc_#" .. widths:sub(1, 2), widths, extend, add)
    clamping(named "v_sub_nc_#" .. widths:sub(1, 2), widths, extend, subtract)
  end
  clamping(named "v_mad_#16", "16 16 16 16", extend, multiply_add)
  clamping(named "v_mad_legacy_#16", "16 16 16 16", extend, multiply_add)
  clamping(named "v_mad_#32_#16", "32 16 16 32", extend, multiply_add)
  clamping(named "v_mad_nc_#64_#32", "64 32 32 64", extend, multiply_add)
  clamping(named "v_mul_#32_#24", "32 32 32", extend, function(a, b) return low24(a) * low24(b) end)
  clamping(named "v_mad_#32_#24", "32 32 32 32", extend, function(a, b, c) return low24(a) * low24(b) + c end)
  row(named "v_mul_hi_#32", "32 32 32", function(a, b) return zext(extend(a, 64) * extend(b, 64) >> 32, 32) end)
  row(named "v_mul_hi_#32_#24", "32 32 32", function(a, b) return zext(low24(a) * low24(b) >> 32, 32) end)
  row(named "v_mad_co_#64_#32 v[0:1], VCC, v2, v4, v[6:7]", "64 32 32 64", function(a, b, c)
    local exact = extend(a, 65) * extend(b, 65) + extend(c, 65)
    return zext(exact, 64), zext(exact >> 64, 1)
  end)
  row(named "v_bfe_#32", "32 32 32 32", function(a, b, c)
    return call(letter == "i" and "amdgcn.sbfe" or "amdgcn.ubfe", a, b & 31, c & 31)
  end)
  row(named "v_cvt_#32_#16", "32 16", function(a) return extend(a, 32) end)
  row(named "v_cvt_pk_#16_#32", "32 32 32", function(...)
    local sources = { ... }
    return join(2, 16, 32, function(i) return saturate(extend(sources[i + 1], 64), 16, extend) end)
  end)
  row(named "v_ashr_pk_#8_i32", "16 32 32 32", function(a, b, c)
    return join(2, 8, 16, function(i) return saturate(ashr(i == 0 and a or b, c & 31), 8, extend) end)
  end)
  row(named "v_sat_pk4_#4_#8", "16 32", function(a)
    return join(4, 4, 16, function(i) return saturate(field(a, i, 8, extend, 32), 4, extend) end)
  end)

  for order, intrinsic in sorted(ORDERS[letter]) do
    local function ordered(a, b) return call(intrinsic, a, b) end
    local function after_sum(a, b, c) return ordered(call(letter == "i" and "sadd.sat" or "uadd.sat", a, b), c) end
    for _, bits in ipairs { 16, 32, 64 } do row(named("v_" .. order .. "_#" .. bits), (bits .. " "):rep(3), ordered) end
    for _, bits in ipairs { 16, 32 } do
      row(named("v_" .. order .. "3_#" .. bits), (bits .. " "):rep(4), twice(intrinsic, intrinsic))
    end
    row(named("v_add_" .. order .. "_#32"), "32 32 32 32", after_sum)
    row(named("v_add_" .. order .. "_#32 %s clamp"), "32 32 32 32", relu(after_sum))
    packed(function()
      row(named("v_pk_" .. order .. "_#16"), "16 16 16", ordered)
      row(named("v_pk_" .. order .. "3_#16"), "16 16 16 16", twice(intrinsic, intrinsic))
      row(named("v_pk_" .. order .. "3_#16 %s clamp"), "16 16 16 16", relu(twice(intrinsic, intrinsic)))
      row(named("v_pk_add_" .. order .. "_#16"), "16 16 16 16", after_sum)
      row(named("v_pk_add_" .. order .. "_#16 %s clamp"), "16 16 16 16", relu(after_sum))
    end)
  end
  row(named "v_minmax_#32", "32 32 32 32", twice(min, max))
  row(named "v_maxmin_#32", "32 32 32 32", twice(max, min))
  for _, bits in ipairs { 16, 32 } do
    row(named "v_med3_#" .. bits, (bits .. " "):rep(4), function(a, b, c)
      return a + b + c - twice(min, min)(a, b, c) - twice(max, max)(a, b, c)
    end)
  end
  packed(function()
    clamping(named "v_pk_add_#16", "16 16 16", extend, add)
    clamping(named "v_pk_sub_#16", "16 16 16", extend, subtract)
    clamping(named "v_pk_mad_#16", "16 16 16 16", extend, multiply_add)
  end)
end

local function dot(count, extend_a, extend_b)
  local width = 32 // count
  return function(a, b, c)
    return c + sum(count, function(i)
      return field(a, i, width, extend_a, c.bits) * field(b, i, width, extend_b, c.bits)
    end)
  end
end

for count, width in sorted { [2] = 16, [4] = 8, [8] = 4 } do
  local signed = dot(count, sext, sext)
  clamping(("v_dot%d_u32_u%d"):format(count, width), "32 32 32 32", zext, dot(count, zext, zext))
  clamping(("v_dot%d_i32_i%d"):format(count, width), "32 32 32 32", sext, signed)
  row(("v_dot%dc_i32_i%d"):format(count, width), "32 32 32", function(a, b, _, d) return signed(a, b, d) end)
  if count > 2 then
    local name = ("v_dot%d_i32_iu%d"):format(count, width)
    clamping(name, "32 32 32 32", sext, dot(count, zext, zext))
    row(name .. " %s neg_lo:[1,0,0]", "32 32 32 32", dot(count, sext, zext))
    row(name .. " %s neg_lo:[0,1,0]", "32 32 32 32", dot(count, zext, sext))
  end
end

clamping("v_subrev_u16", "16 16 16", zext, reversed(subtract))
clamping("v_subrev_nc_u32", "32 32 32", zext, reversed(subtract))
clamping("v_add_nc_u64", "64 64 64", zext, add)
clamping("v_sub_nc_u64", "64 64 64", zext, subtract)
row("v_mul_lo_u16", "16 16 16", multiply)
row("v_mul_lo_u32", "32 32 32", multiply)
row("v_mul_lo_i32", "32 32 32", multiply)
row("v_mul_u64", "64 64 64", multiply)
row("v_mad_u32", "32 32 32 32", multiply_add)
packed(function() row("v_pk_mul_lo_u16", "16 16 16", multiply) end)
for name, model in sorted { add = overflowing(zext, add), sub = overflowing(zext, subtract),
  subrev = reversed(overflowing(zext, subtract)) } do
  row(("v_%s_co_u32 v0, VCC, v2, v4"):format(name), "32 32 32", model)
end
for name, model in sorted { add = add_carry, sub = subtract_borrow, subrev = reversed(subtract_borrow) } do
  row(("v_%s_co_ci_u32 v0, VCC, v2, v4, VCC"):format(name), "32 32 32", model)
end

for name, shift in sorted(SHIFTS) do
  for _, bits in ipairs { 32, 64 } do row("v_" .. name:format("", bits), ("%d %d 32"):format(bits, bits), shift) end
  for _, bits in ipairs { 16, 32, 64 } do
    row("v_" .. name:format("rev", bits), ("%d %d %d"):format(bits, math.min(bits, 32), bits), reversed(shift))
  end
  packed(function() row("v_pk_" .. name:format("rev", 16), "16 16 16", reversed(shift)) end)
end

for _, bits in ipairs { 16, 32 } do
  for _, name in ipairs { "and", "or", "xor" } do
    row(("v_%s_b%d"):format(name, bits), (bits .. " "):rep(3), LOGIC[name])
  end
  row("v_not_b" .. bits, (bits .. " "):rep(2), function(a) return ~a end)
  -- A table is its function applied to 0xf0, 0xcc and 0xaa.
  for _, logic in ipairs { function(a, b, c) return a & ~b | c end, function(a, b, c) return ~a ~ b & c end } do
    row(("v_bitop3_b%d %%s bitop3:%d"):format(bits, logic(0xf0, 0xcc, 0xaa) & 0xff), (bits .. " "):rep(4), logic)
  end
end

for name, model in sorted {
  v_add3_u32 = function(a, b, c) return a + b + c end,
  v_xad_u32 = function(a, b, c) return (a ~ b) + c end,
  v_add_lshl_u32 = function(a, b, c) return a + b << (c & 31) end,
  v_lshl_add_u32 = function(a, b, c) return (a << (b & 31)) + c end,
  v_lshl_or_b32 = function(a, b, c) return a << (b & 31) | c end,
  v_and_or_b32 = function(a, b, c) return a & b | c end,
  v_or3_b32 = function(a, b, c) return a | b | c end,
  v_xor3_b32 = function(a, b, c) return a ~ b ~ c end,
  v_bfi_b32 = function(a, b, c) return c ~ a & (b ~ c) end,
  v_perm_b32 = function(a, b, c) return call("amdgcn.perm", a, b, c) end,
  v_lerp_u8 = function(a, b, c)
    return join(4, 8, 32, function(i)
      return field(a, i, 8, zext, 32) + field(b, i, 8, zext, 32) + (c >> 8 * i & 1) >> 1
    end)
  end,
} do row(name, "32 32 32 32", model) end

row("v_xnor_b32", "32 32 32", LOGIC.xnor)
row("v_alignbit_b32", "32 32 32 16", function(a, b, c) return call("fshr", a, b, zext(c, 32)) end)
row("v_alignbyte_b32", "32 32 32 16", function(a, b, c) return call("fshr", a, b, zext(c, 32) * 8) end)
row("v_lshl_add_u64 v[0:1], v[2:3], 3, v[6:7]", "64 64 32 64", function(a, _, c) return a * 8 + c end)
row("v_bfm_b32", "32 32 32", function(a, b) return bit(a, a) - 1 << (b & 31) end)
row("v_bfrev_b32", "32 32", function(a) return call("bitreverse", a) end)
row("v_bcnt_u32_b32", "32 32 32", function(a, b) return call("ctpop", a) + b end)
row("v_clz_i32_u32", "32 32", leading_zeros)
row("v_ctz_i32_b32", "32 32", trailing_zeros)
row("v_cls_i32", "32 32", leading_signs)
row("v_sat_pk_u8_i16", "16 32", function(a)
  return join(2, 8, 16, function(i) return saturate(field(a, i, 16, sext, 32), 8, zext) end)
end)
row("v_perm_pk16_b4_u4", "64 32 32 64", function(a, b, c)
  return join(16, 4, 64, function(i) return (zext(a, 64) << 32 | zext(b, 64)) >> field(c, i, 4, zext, 64) * 4 end)
end)

local function sad(count, masked)
  return function(a, b, c)
    return c + sum(count, function(i)
      local x, y = field(a, i, 32 // count, zext, c.bits), field(b, i, 32 // count, zext, c.bits)
      return masked and select(compare("eq", y, 0), 0, distance(x, y)) or distance(x, y)
    end)
  end
end

clamping("v_sad_u8", "32 32 32 32", zext, sad(4))
clamping("v_sad_u16", "32 32 32 32", zext, sad(2))
clamping("v_sad_u32", "32 32 32 32", zext, sad(1))
clamping("v_msad_u8", "32 32 32 32", zext, sad(4, true))
clamping("v_sad_hi_u8", "32 32 32 32", zext, function(a, b, c) return (sad(4)(a, b, c & 0) << 16) + c end)
for name, masked in sorted { v_qsad_pk_u16_u8 = false, v_mqsad_pk_u16_u8 = true } do
  row(name, "64 64 32 64", function(a, b, c)
    return join(4, 16, 64, function(i) return sad(4, masked)(a >> 8 * i, b, c >> 16 * i) end)
  end)
end

-- Running the rows. The result is in register 0, and the sources are in 2, 4 and 6.

local function spellings(case)
  local file, operands = case.template:sub(1, 1), {}
  for i, bits in ipairs(case.bits) do
    local first = 2 * (i - 1)
    if bits > 0 then
      operands[#operands + 1] = bits == 64 and ("%s[%d:%d]"):format(file, first,
        first + 1) or file .. first .. (bits == 16 and ".l" or "")
    end
  end
  local text = (case.template:find " " and case.template or case.template .. " %s"):format(table.concat(operands, ", "))
  return { text, (text:gsub("%.l", "")) }
end

local function encode(isa, case, lanes)
  for _, text in ipairs(spellings(case)) do
    local inst = isa:encode((text:gsub("VCC", lanes == 64 and "vcc" or "vcc_lo")))
    if inst then return inst end
  end
end

local function run_scalar(wave, inst, sample)
  for i = 1, 4 do wave:set(("s[%d:%d]"):format(2 * i - 2, 2 * i - 1), sample[i]) end
  wave:set("scc", sample.flag)
  wave:exec(inst)
  return { wave:get "s[0:1]", wave:get "scc" }
end

local function run_vector(wave, inst, samples, lanes)
  local flags, results = 0, {}
  for i = 1, 4 do
    local values = {}
    for lane = 1, lanes do values[lane] = samples[(lane - 1) % SAMPLES + 1][i] end
    wave:set(("v[%d:%d]"):format(2 * i - 2, 2 * i - 1), values)
  end
  for lane, sample in ipairs(samples) do flags = flags | sample.flag << lane - 1 end
  wave:set("vcc", flags)
  wave:exec(inst)
  for lane = 0, SAMPLES - 1 do results[lane + 1] = { wave:get("v[0:1]", lane), wave:get "vcc" >> lane & 1 } end
  return results
end

local function check(case, name, lanes)
  local isa = wavesh.target(name, { wave = lanes })
  local inst, wave = encode(isa, case, lanes), isa:wave()
  if not inst then return false end
  local results = case.template:match "^v" and run_vector(wave, inst, case.samples, lanes)
  for i, sample in ipairs(case.samples) do
    local got, bits = results and results[i] or run_scalar(wave, inst, sample), case.bits[1]
    if bits == 16 or bits == 32 then got[1] = got[1] & (1 << bits) - 1 end
    test.equal(got, { sample.want[1], sample.want[2] or sample.flag },
      ("%s %s on %x %x %x"):format(name, inst.text, table.unpack(sample, 2)))
  end
  return true
end

local function fold_all()
  local expressions, samples = {}, {}
  math.randomseed(5)
  for _, case in ipairs(rows) do
    case.samples = {}
    for i = 1, SAMPLES do
      local sample = { ir.random_bits(), ir.random_bits(), ir.random_bits(), ir.random_bits(),
        flag = math.random(0, 1) }
      if i == 1 then sample[3] = sample[2] end
      -- Generations differ on equal sources of s_max_*, which scalar_test.lua covers.
      if case.template:match "^s_max" and (sample[2] ~ sample[3]) << 32 == 0 then sample[3] = ~sample[3] end
      case.samples[i], samples[#samples + 1] = sample, sample
      expressions[#samples] = function()
        local arguments = {}
        for n = 2, #case.bits do arguments[n - 1] = ir.constant(case.bits[n], sample[n]) end
        arguments[#arguments + 1] = ir.constant(1, sample.flag)
        arguments[#arguments + 1] = ir.constant(case.bits[1] > 0 and case.bits[1] or 64, sample[1])
        return case.model(table.unpack(arguments))
      end
    end
  end
  for i, want in ipairs(ir.fold(expressions)) do samples[i].want = want end
end

local folded = false
test("LLVM folds every model", function()
  test.needs "opt-22"
  fold_all()
  folded = true
end)

local TARGETS = { gfx600 = 64, gfx803 = 64, gfx908 = 64, gfx950 = 64, gfx1010 = 32, gfx1100 = 64, gfx1200 = 32,
  gfx1250 = 32 }
for _, case in ipairs(folded and rows or {}) do
  test(spellings(case)[1], function()
    local ran = false
    for name, lanes in sorted(TARGETS) do ran = check(case, name, lanes) or ran end
    assert(ran, "no target has it")
  end)
end
