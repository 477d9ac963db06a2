-- Loops of vector instructions, beside the same work as native C built with -O3 -mavx2 -mfma.
-- Times are CPU time for one instruction, the best of several runs; a wave64 counts as two.
local process = require "process"
local wavesh = require "wavesh"

local ROUNDS, UNROLL, ATTEMPTS = 4000, 16, 5
local FLUSH = 0x3c0

local function for_each_register(pattern)
  local lines = {}
  for register = 0, 7 do lines[register + 1] = pattern:gsub("#", register) end
  return table.concat(lines, "\n")
end

local FMA = for_each_register "v_fma_f32 v#, v#, v8, v9"
local INTEGER = [[
  v_add_nc_u32 v0, v0, v8
  v_xor_b32 v1, v1, v0
  v_lshlrev_b32 v2, 3, v1
  v_mul_lo_u32 v3, v2, v9
  v_and_b32 v4, v3, v8
  v_add3_u32 v5, v4, v5, v0
  v_max_u32 v6, v5, v1
  v_sub_nc_u32 v7, v7, v6]]
local COMPARE = [[
  v_cmp_lt_f32 vcc_lo, v0, v8
  v_cndmask_b32 v1, v8, v9, vcc_lo
  v_cmp_gt_u32 s2, 7, v9
  v_cndmask_b32 v2, 0, v9, s2]]
local CARRY = [[
  v_add_co_u32 v0, vcc_lo, s2, v0
  v_add_co_ci_u32 v1, vcc_lo, s3, v1, vcc_lo]]
local DUAL = [[
  v_dual_fmac_f32 v0, v8, v9 :: v_dual_fmac_f32 v1, v9, v8
  v_dual_mul_f32 v2, v8, v9 :: v_dual_mov_b32 v3, v9]]

local loops = {
  { "f32 FMA", FMA },
  { "mixed integer", INTEGER, against = "integer" },
  { "packed f16 FMA", for_each_register "v_pk_fma_f16 v#, v#, v10, v11" },
  { "f32 FMA, wave64", FMA, lanes = 64 },
  { "f32 FMA, half of EXEC", FMA, exec = 0x55555555 },
  { "f32 FMA, denormals flushed", FMA, mode = FLUSH },
  { "f32 FMA, SGPR and constant", for_each_register "v_fma_f32 v#, v#, s2, 1.0" },
  { "f32 FMA, neg, abs and clamp", for_each_register "v_fma_f32 v#, -v#, |v8|, v9 clamp" },
  { "dual issue, for each half", DUAL, halves = 2 },
  { "compare and select", COMPARE, against = "integer" },
  { "64-bit add with carry", CARRY, against = "integer" },
  { "f32 add with DPP", for_each_register "v_add_f32 v#, v9, v8 row_shr:1" },
  { "f16 subtract", for_each_register "v_sub_f16 v#, v10, v11" },
  { "f16 subtract, NaNs", for_each_register "v_sub_f16 v#, v10, v12" },
  { "f64 FMA", "v_fma_f64 v[0:1], v[0:1], v[14:15], v[14:15]\nv_fma_f64 v[2:3], v[2:3], v[14:15], v[14:15]" },
}

local function nanoseconds(loop)
  local isa, body = wavesh.target("gfx1100", { wave = loop.lanes }), {}
  for line in loop[2]:gmatch "[^\n]+" do body[#body + 1] = assert(isa:encode(line)).bytes end
  local count = 8 * UNROLL
  local code = table.concat(body):rep(count // #body) .. isa:encode("s_sub_u32 s0, s0, 1").bytes
  code = code .. isa:encode(("s_cbranch_scc0 %d"):format(-#code // 4 - 1)).bytes

  local wave, value, best = isa:wave(), wavesh.value, math.huge
  local inputs = { v8 = value.f32(0.5), v9 = value.f32(3), v10 = value.f16x2(0.5, 0.3), v11 = value.f16x2(3, 0.1),
    v12 = 0x7c01, ["v[14:15]"] = value.f64(0.5), s2 = value.f32(0.5), exec = loop.exec, mode = loop.mode }
  for register, bits in pairs(inputs) do wave:set(register, bits) end
  for _ = 1, ATTEMPTS do
    wave:set("s0", ROUNDS - 1)
    local start = os.clock()
    wave:run(code)
    best = math.min(best, os.clock() - start)
  end
  return best * 1e9 / ROUNDS / count / (loop.halves or 1) / (wave.lanes // 32)
end

local fma, integer = process.output({ os.getenv "WAVESH_BUILD" .. "/tests/bench/alu_native" }):match "(%S+) (%S+)"
local native, rows = { fma = tonumber(fma), integer = tonumber(integer) }, {}
for index, loop in ipairs(loops) do
  local time, against = nanoseconds(loop), loop.against or "fma"
  rows[index] = {
    loop = loop[1],
    ns = ("%.1f"):format(time),
    native = ("%.2f"):format(native[against]),
    ratio = ("%.1f"):format(time / native[against]),
  }
end
local engines = wavesh.engines()
print(("Vector ALU, gfx1100, engine %s"):format(engines[#engines]))
local function number(key) return { key = key, align = "right" } end
wavesh.tabular.write({ "loop", number "ns", number "native", number "ratio" }, rows)
