-- Atomics. The expected values are worked out from each opcode's entry and the chapters on float atomics.
local memory = require "memory"
local value = require("wavesh").value
local case, f32, f64 = memory.case, value.f32, value.f64

local FLUSH = 0x300 -- a MODE that flushes every denormal

-- Lane 0 alone updates the first bytes of x or LDS from `old` to `new`, with the data from v4 on.
local function atomic(targets, code, old, data, new, mode)
  local size = code:find "v%[8:9%]" and 8 or 4
  local cell, layout = code:find "^ds_" and "lds+0" or "x+0", size == 8 and "<i8" or "<I4"
  local given = { exec = 1, [cell] = layout:pack(old), mode = mode }
  for index, word in ipairs(data) do
    given[size == 8 and ("v[%d:%d]"):format(2 + 2 * index, 3 + 2 * index) or "v" .. 3 + index] = word
  end
  case(targets, code, given, { [cell] = layout:pack(new), ["v8[0]"] = old & 0xffffffff })
end

for _, row in ipairs {
  { "add", 0xffffffff, 3, 2 }, { "sub", 1, 3, 0xfffffffe }, { "swap", 1, 3, 3 }, { "and", 6, 3, 2 }, { "or", 6, 3, 7 },
  { "xor", 6, 3, 5 }, { "smin", 1, 0xffffffff, 0xffffffff }, { "umin", 1, 0xffffffff, 1 }, { "smax", 1, 0xffffffff, 1 },
  { "umax", 1, 0xffffffff, 0xffffffff }, { "inc", 2, 3, 3 }, { "inc", 3, 3, 0 }, { "dec", 3, 3, 2 }, { "dec", 0, 3, 3 },
  { "dec", 4, 3, 3 },
} do
  local name, old, data, new = table.unpack(row)
  atomic("gfx900 gfx1100", ("global_atomic_%s v8, v0, v4, s[0:1] glc"):format(name), old, { data }, new)
  atomic("gfx803", ("flat_atomic_%s v8, v[2:3], v4 glc"):format(name), old, { data }, new)
  local given = { s8 = data, v8 = data, exec = 1, ["x+0"] = ("<I4"):pack(old) }
  case("gfx900", ("s_atomic_%s s8, s[0:1], 0x0 glc"):format(name), given, { s8 = old, ["x+0"] = ("<I4"):pack(new) })
  case("gfx600", ("buffer_atomic_%s v8, off, s[4:7], 0 glc"):format(name), given,
    { ["v8[0]"] = old, ["x+0"] = ("<I4"):pack(new) })
end

atomic("gfx900", "global_atomic_add_x2 v[8:9], v0, v[4:5], s[0:1] glc", 0xffffffff, { 1 }, 1 << 32)
atomic("gfx900", "global_atomic_smin_x2 v[8:9], v0, v[4:5], s[0:1] glc", 5, { -1 << 40 }, -1 << 40)
atomic("gfx900", "global_atomic_cmpswap v8, v0, v[4:5], s[0:1] glc", 5, { 7, 5 }, 7)
atomic("gfx900", "global_atomic_cmpswap_x2 v[8:9], v0, v[4:7], s[0:1] glc", 5, { 7, 5 | 1 << 32 }, 5)
atomic("gfx1030", "global_atomic_csub v8, v0, v4, s[0:1] glc", 2, { 3 }, 0)
atomic("gfx1200", "global_atomic_cond_sub_u32 v8, v0, v4, s[0:1] th:TH_ATOMIC_RETURN", 2, { 3 }, 2)

atomic("gfx900", "ds_cmpst_rtn_b32 v8, v0, v4, v5", 5, { 5, 7 }, 7)
atomic("gfx1100", "ds_cmpstore_rtn_b32 v8, v0, v4, v5", 5, { 7, 5 }, 7)
atomic("gfx900", "ds_rsub_rtn_u64 v[8:9], v0, v[4:5]", 5, { 3 }, -2)
atomic("gfx900", "ds_mskor_rtn_b32 v8, v0, v4, v5", 0xff, { 0x0f, 0x101 }, 0x1f1)
atomic("gfx900", "ds_wrap_rtn_b32 v8, v0, v4, v5", 2, { 3, 10 }, 12)
atomic("gfx900", "ds_condxchg32_rtn_b64 v[8:9], v0, v[4:5]", 1 << 32 | 2, { 7 << 32 | 0x80000009 }, 1 << 32 | 9)
atomic("gfx1250", "ds_atomic_barrier_arrive_rtn_b64 v[8:9], v0, v[4:5]", 3 << 32, { 1 }, 3 << 32 | 7 << 29 | 3)

-- Floats.
local SIGNALLING, QUIET = 0x7f800001, 0x7fc00001
atomic("gfx900", "ds_add_rtn_f32 v8, v0, v4", f32(1), { f32(0x1.8p-24) }, f32(1) + 1)
atomic("gfx900", "ds_add_rtn_f32 v8, v0, v4", 1, { 2 }, 3)
atomic("gfx900", "ds_add_rtn_f32 v8, v0, v4", 1, { 2 }, 0, FLUSH)
atomic("gfx1100", "ds_add_rtn_f32 v8, v0, v4", f32(math.huge), { f32(-math.huge) }, 0xffc00000)
atomic("gfx90a", "global_atomic_add_f32 v8, v0, v4, s[0:1] glc", 1, { 2 }, 0)
atomic("gfx1200", "global_atomic_add_f32 v8, v0, v4, s[0:1] th:TH_ATOMIC_RETURN", 1, { 2 }, 3, 0)
atomic("gfx90a", "ds_add_rtn_f64 v[8:9], v0, v[4:5]", 1, { 2 }, 3, FLUSH)
atomic("gfx90a", "global_atomic_max_f64 v[8:9], v0, v[4:5], s[0:1] glc", f64(-2), { f64(-1) }, f64(-1))
atomic("gfx942", "ds_pk_add_rtn_f16 v8, v0, v4", value.f16x2(1, 2), { value.f16x2(0.5, -4) }, value.f16x2(1.5, -2))
atomic("gfx942", "ds_pk_add_rtn_bf16 v8, v0, v4", value.bf16x2(256, 2), { value.bf16x2(1, 1) }, value.bf16x2(256, 3))
atomic("gfx1100", "ds_min_rtn_f32 v8, v0, v4", 0, { 0x80000000 }, 0x80000000)
atomic("gfx1100", "ds_max_rtn_f32 v8, v0, v4", QUIET, { f32(-1) }, f32(-1))
atomic("gfx1100", "ds_max_rtn_f32 v8, v0, v4", f32(1), { SIGNALLING }, QUIET)
atomic("gfx1200", "ds_max_num_rtn_f32 v8, v0, v4", f32(1), { SIGNALLING }, f32(1))
atomic("gfx1100", "ds_max_rtn_f32 v8, v0, v4", f32(-1), { 5 }, 5, FLUSH)
atomic("gfx1200", "ds_max_num_rtn_f32 v8, v0, v4", f32(-1), { 5 }, 0, 0)
atomic("gfx1100", "ds_cmpstore_rtn_f32 v8, v0, v4, v5", 0, { f32(7), 0x80000000 }, f32(7))
atomic("gfx1100", "ds_cmpstore_rtn_f32 v8, v0, v4, v5", QUIET, { f32(7), QUIET }, QUIET)

-- Whole waves.
local ZERO = "\0\0\0\0"
case("gfx900", "ds_add_rtn_u32 v8, v1, v4", { ["lds+0"] = ZERO, v4 = 2 },
  { v8 = function(lane) return 2 * lane end, ["lds+0"] = "\x80\0" })
case("gfx1100", "ds_append v8 offset:4", { exec = 0xe, ["lds+4"] = "\5\0\0\0" }, { ["v8[3]"] = 5, ["lds+4"] = "\8\0" })
case("gfx900", "ds_wrxchg2_rtn_b32 v[4:5], v0, v5, v4 offset1:2", { exec = 1, v4 = 0, v5 = 9 },
  { ["v4[0]"] = memory.at(0), ["v5[0]"] = memory.at(8), ["lds+0"] = "\9\0\0\0\4\5\6\7" .. ZERO })
case("gfx803", "ds_add_src2_u32 v1 offset:32767", { exec = 1, v1 = 4 }, { ["lds+4"] = "\4\6\8\10" })
case("gfx1100", "global_atomic_add_u32 v0, v4, s[0:1] offset:2", {}, "an atomic must be aligned to its size")
case("gfx900", "buffer_atomic_add v8, off, s[4:7], 0 offset:1024 glc", { v8 = 1 }, { v8 = 0 })
