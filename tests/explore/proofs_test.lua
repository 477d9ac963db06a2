-- The three verdicts of `equiv`: what is proved, what is refuted, and what must be neither.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local function sequence(text)
  local insts = {}
  for inst in (text .. " then "):gmatch "(.-) then " do insts[#insts + 1] = inst end
  return insts
end

local function equiv(target, a, b, options)
  return wavesh.target(target):wave():equiv(sequence(a), sequence(b), options)
end

local function is(verdict, name, ...)
  local arguments = { ... }
  test(name, function()
    local result = equiv(table.unpack(arguments))
    test.equal(result.verdict, verdict, result.reason)
  end)
end

local function proved(...) is("proved", ...) end
local function refuted(...) is("refuted", ...) end

-- EXEC

refuted("a compare writes 0 for a lane that is off", "gfx1030", "v_cmp_eq_u32 s4, 1, 1", "s_mov_b32 s4, -1")
proved("so a true one gives EXEC", "gfx900", "v_cmp_eq_u32 s[4:5], 1, 1", "s_mov_b64 s[4:5], exec")
local LESS, AT_LEAST = "v_cmp_lt_u32 vcc, v1, v2 then ", "v_cmp_ge_u32 s[0:1], v1, v2"
refuted("s_not does not invert a compare", "gfx900", LESS .. "s_not_b64 s[0:1], vcc", AT_LEAST)
proved("unless all lanes are on", "gfx900", LESS .. "s_not_b64 s[0:1], vcc", AT_LEAST,
  { where = "~exec & 2^64 - 1 == 0" })
proved("s_xor with EXEC does", "gfx900", LESS .. "s_xor_b64 s[0:1], vcc, exec", AT_LEAST)
refuted("the high half of a mask counts", "gfx900", AT_LEAST .. " then s_bitset0_b32 s1, 9", AT_LEAST)
proved("a divergent if is a select", "gfx1030",
  "v_cmp_gt_i32 vcc_lo, v1, v2 then s_and_saveexec_b32 s0, vcc_lo then v_add_nc_u32 v0, 1, v0 "
  .. "then s_mov_b32 exec_lo, s0",
  "v_cmp_gt_i32 vcc_lo, v1, v2 then v_add_co_ci_u32_e64 v0, null, 0, v0, vcc_lo")
local WHOLE_WAVE = "s_or_saveexec_b32 s0, -1 then v_mov_b32 v0, v1 then s_mov_b32 exec_lo, s0"
refuted("a write to lanes that are off is seen", "gfx1030", WHOLE_WAVE, "v_mov_b32 v0, v1")
proved("unless only active lanes count", "gfx1030", WHOLE_WAVE, "v_mov_b32 v0, v1", { active_lanes = true })
proved("a mask is a number too", "gfx1030", "v_cmp_lt_u32 s1, v1, v2 then s_bcnt1_i32_b32 s0, s1",
  "v_cmp_gt_u32 s2, v2, v1 then s_bcnt1_i32_b32 s0, s2")
refuted("lanes need not be alike", "gfx1030",
  "v_cmp_lt_u32 s1, v1, v2 then s_cmp_eq_u32 s1, 0x1234 then s_cselect_b32 s0, 1, 0",
  "s_mov_b32 s0, 0")

-- Lanes that meet

local SWAP = "v_mov_b32_dpp %s, %s quad_perm:[1,0,3,2] bound_ctrl:1"
local SWAP_TWICE = SWAP:format("v2", "v1") .. " then " .. SWAP:format("v0", "v2")
refuted("two swaps lose a lane whose neighbour is off", "gfx1030", SWAP_TWICE, "v_mov_b32 v0, v1")
proved("but not with all on", "gfx1030", SWAP_TWICE, "v_mov_b32 v0, v1", { where = "exec == 0xffffffff" })
proved("DPP folds into its user", "gfx900", SWAP:format("v3", "v1") .. " then v_add_u32 v0, v3, v2",
  "v_add_u32_dpp v0, v1, v2 quad_perm:[1,0,3,2] bound_ctrl:1")
proved("a uniform value has a first lane", "gfx1030", "v_mov_b32 v1, s1 then v_readfirstlane_b32 s0, v1",
  "s_mov_b32 s0, s1",
  { where = "exec ~= 0" })
refuted("if any lane is on", "gfx1030", "v_mov_b32 v1, s1 then v_readfirstlane_b32 s0, v1", "s_mov_b32 s0, s1")
proved("a lane gives back what was written", "gfx1030", "v_writelane_b32 v1, s1, 7 then v_readlane_b32 s0, v1, 7",
  "s_mov_b32 s0, s1")
proved("a permute is a DPP move", "gfx1030",
  "s_mov_b32 s0, 0x55555555 then v_permlane16_b32 v0, v1, s0, s0", "v_mov_b32_dpp v0, v1 row_share:5")

-- Arithmetic

proved("carries make a wide sum", "gfx942", "v_add_co_u32 v0, vcc, v2, v4 then v_addc_co_u32 v1, vcc, v3, v5, vcc",
  "v_lshl_add_u64 v[0:1], v[2:3], 0, v[4:5]")
proved("two halves make a wide product", "gfx900",
  "v_mul_lo_u32 v6, v2, v3 then v_mul_hi_u32 v7, v3, v2 then v_add_co_u32 v0, vcc, v6, v4 "
  .. "then v_addc_co_u32 v1, vcc, v7, v5, vcc",
  "v_mad_u64_u32 v[0:1], s[0:1], v2, v3, v[4:5]")
proved("a product of equal factors is equal", "gfx900",
  "v_bfi_b32 v4, v1, v2, v3 then v_mul_hi_u32 v0, v4, v5",
  "v_xor_b32 v4, v2, v3 then v_and_b32 v4, v1, v4 then v_xor_b32 v4, v3, v4 then v_mul_hi_u32 v0, v5, v4")
proved("SDWA is an extract", "gfx900", "v_bfe_i32 v3, v1, 8, 8 then v_add_u32 v0, v3, v2",
  "v_add_u32_sdwa v0, sext(v1), v2 src0_sel:BYTE_1")
proved("a pair reads before it writes", "gfx1100", "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v0",
  "v_swap_b32 v0, v1")
refuted("MODE is an output", "gfx1030", "s_denorm_mode 0", "s_denorm_mode 3")

test("one input in 2^64 is found", function()
  local needle = "v_mul_lo_u32 v3, v1, 0x10001 then v_add_nc_u32 v4, v1, v2 then v_xor_b32 v3, 0x579b1234, v3 then "
    .. "v_xor_b32 v4, 0x7f000001, v4 then v_or_b32 v3, v3, v4 then v_min_u32 v0, 1, v3"
  local wave = equiv("gfx1030", needle, "v_mov_b32 v0, 1").counterexample.wave
  test.equal({ wave:get("v1", 0), wave:get("v2", 0) }, { 0x45671234, 0x7f000001 - 0x45671234 })
end)

test("several hundred instructions a side are proved", function()
  local a, b = {}, {}
  for step = 1, 150 do
    wavesh.list.extend(a, { "v_lshl_add_u32 v2, v0, 3, v1", "v_xad_u32 v1, v2, v0, " .. step % 60,
      "v_mul_lo_u32 v0, v1, v2" })
    wavesh.list.extend(b, { "v_mul_lo_u32 v2, v0, 8", "v_add_nc_u32 v2, v1, v2", "v_xor_b32 v1, v0, v2",
      ("v_subrev_nc_u32 v1, %d, v1"):format(-(step % 60)), "v_mul_lo_u32 v0, v2, v1" })
  end
  test.equal(wavesh.target "gfx1030":wave():equiv(a, b).method, "simplification")
end)

-- Conditions

local WIDE = "v_mul_lo_u32 v0, v1, v2"
proved("small factors need 24 bits", "gfx1030", "v_mul_u32_u24 v0, v1, v2", WIDE,
  { where = "v1 < 1 << 24 and v2 >> 24 == 0" })
refuted("and no more", "gfx1030", "v_mul_u32_u24 v0, v1, v2", WIDE, { where = "v1 <= 1 << 24 and v2 >> 24 == 0" })
local SIGNED = "as_i24(v1) == as_i32(v1) and as_i32(v2) >= -2^23 and as_i32(v2) "
proved("signed ones too", "gfx1030", "v_mul_i32_i24 v0, v1, v2", WIDE, { where = SIGNED .. "< 2^23" })
refuted("and no more of those", "gfx1030", "v_mul_i32_i24 v0, v1, v2", WIDE, { where = SIGNED .. "<= 2^23" })
proved("a condition can relate registers", "gfx1030", "v_add_nc_u32 v0, v1, s2", "v_or_b32 v0, s2, v1",
  { where = "v1 & s2 == 0" })

test("a counterexample meets the condition", function()
  local where = "v1 == 77 * s3 and s3 == 1001 and v9 == 5"
  local wave = equiv("gfx1030", "v_mov_b32 v0, v1", "v_mov_b32 v0, 0", { where = where }).counterexample.wave
  test.equal({ wave:get("v1", 3), wave:get "s3", wave:get("v9", 31) }, { 77077, 1001, 5 })
end)

test("conditions mean what they do in Lua", function()
  for _, text in ipairs {
    "v1 & 3 == 0", "v1 | 1 ~ 3 & 6 == 7", "v1 + 1 << 2 > 20", "-v1 // 3 == -2", "-v1 % 3 == 1", "~v1 & 7 == 2",
    "v1 - 2 - 1 == 2",
    "not (v1 < 3) and v1 < 5 or v1 == 1", "v1 * 2 + 1 >= 2^3", "(v1 < 4) == (v1 % 2 == 0)", "v1 >> 1 ~= 2",
    "-2^2 + v1 <= 0",
  } do
    for v1 = 0, 7 do
      local holds = load("return " .. text, text, "t", { v1 = v1 })()
      local where = ("v1 == %d and (%s)"):format(v1, text)
      test.equal(pcall(equiv, "gfx1030", "v_mov_b32 v0, v1", "v_mov_b32 v0, v1", { where = where }), holds, where)
    end
  end
end)

proved("a condition can bound a float", "gfx1030", "v_max_f32 v0, v1, 0.5", "v_mov_b32 v0, v1",
  { where = "as_f32(v1) >= 0.5" })
refuted("and the bound is exact", "gfx1030", "v_max_f32 v0, v1, 0.5", "v_mov_b32 v0, v1",
  { where = "as_f32(v1) > 0.49999997" })

test("a condition that makes no sense is refused", function()
  for where, message in pairs {
    ["v1 < 0"] = "no input meets", ["v1 < v2 and v2 < v1"] = "no input meets", ["v1 & 1"] = "not a number",
    ["v1 > -4 and v1 < 4"] = "a negative number", ["v1 == 0 or -1 == v1"] = "a negative number",
    [""] = "ends where",
    ["v1 != 0"] = "an operator", ["v1 < 1.5"] = "an integer", ["0 < v1 < 4"] = "takes numbers",
    ["x < 4"] = "cannot read 'x'",
    ["as_f32(v1) == 0x3f800000"] = "compare bits", ["as_f32(v1) * 2 < 1"] = "only compare a float",
    ["as_f32(v1) < as_f16(v2)"] = "of its type", ["as_f32(v1) < 2^3"] = "decimal", ["v1 < as_f32(v1)"] = "its type",
    ["v1 ^ 1 == 0"] = "exclusive or", ["v1 % v2 == 0"] = "positive constant", [("("):rep(999)] = "100 levels",
    [("1 + "):rep(20000) .. "v1 > 0"] = "64 KiB", ["v1" .. (" * v2 // 3"):rep(1000) .. " > 0"] = "2048 operands",
  } do
    test.fails(message, equiv, "gfx1030", "v_mov_b32 v0, v1", "v_mov_b32 v0, v1", { where = where })
  end
end)

-- Exhaustion

test("few input bits are all tried, and need no solver", function()
  local function verdict_of(line)
    local run = process.run { "env", "PATH=", os.getenv "WAVESH", "-t", "gfx1100", "--json",
      "-c", "equiv --compare v0 " .. line }
    return run.out:match '"verdict":"(%a+)"', run.out:match '"method":"(%a+)"'
  end
  local third = "v_and_b32 v2, 0xffff, v1 then v_mul_u32_u24 v0, %s, v2 then v_lshrrev_b32 v0, 17, v0 "
    .. "vs v_and_b32 v3, 0xffff, v1 then v_mul_hi_u32 v0, 0x55555556, v3"
  test.equal({ verdict_of(third:format "0xaaab") }, { "proved", "exhaustion" })
  local count = "v_cvt_u32_u16 v2, v1.l then v_bcnt_u32_b32 v0, v2, 0 vs v_cvt_u32_u16 v2, v1.l then "
    .. "v_add_nc_u32 v3, -1, v2 then v_and_b32 v3, v2, v3 then v_min_u32 v2, 1, v2 then v_bcnt_u32_b32 v0, v3, v2"
  test.equal({ verdict_of(count) }, { "proved", "exhaustion" })
  local needle = "v_mul_lo_u32 v2, v1, 0x10001 then v_xor_b32 v2, 0x13491337, v2 then v_min_u32 v0, 1, v2"
  test.equal({ verdict_of(needle .. " vs v_mov_b32 v0, 1") }, { "refuted", "exhaustion" })
end)

-- Unknown

for _, case in ipairs {
  { "s_getreg_b32 s0, hwreg(HW_REG_MODE)", "s_getreg_b32" },
  { "s_and_b32 s1, s1, 0 then s_setreg_b32 hwreg(HW_REG_MODE, 0, 2), s1 then v_add_f32 v0, v1, v2", "s_setreg_b32" },
  { "v_permlane16_b32 v0, v1, s0, s1", "constant selects" },
} do
  test("what is not modelled is unknown: " .. case[2], function()
    local result = equiv("gfx1030", case[1], case[1], { time_limit = 0.2 })
    test.equal({ result.verdict, result.exhaustive }, { "unknown", false })
    test.contains(result.reason, case[2])
  end)
end

local HARD = "equiv v_add_nc_u32 v4, v2, v3 then v_mul_lo_u32 v0, v1, v4 then v_mul_hi_u32 v0, v0, v0 "
  .. "vs v_xor_b32 v4, v2, v3 then v_and_b32 v5, v2, v3 then v_mul_lo_u32 v6, v1, v4 then v_mul_lo_u32 v5, v1, v5 "
  .. "then v_lshl_add_u32 v0, v5, 1, v6 then v_mul_hi_u32 v0, v0, v0 --compare v0 "

test("the query can be written to a file, which a solver reads", function()
  local folder <close> = process.folder()
  local path = folder.path .. "/query.smt2"
  for opcode, answer in pairs { v_or_b32 = "unsat\n", v_and_b32 = "sat\n" } do
    local line = "equiv v_and_b32 v3, v1, v2 then v_xad_u32 v0, v1, v2, v3 vs %s v0, v1, v2 --smt %s"
    test.wavesh { "-t", "gfx1030", "-c", line:format(opcode, path) }
    test.needs "z3"
    test.equal(process.output { "z3", path }, answer)
  end
end)

test("unknown exits with 3, and a failure with 1", function()
  local function status(...) return test.wavesh { "-t", "gfx1030", ... }.status end
  test.equal(status("-c", HARD .. "--time-limit 0.2"), 3)
  test.equal(status("-c", "expect 1 == 2", "-c", HARD .. "--time-limit 0.2"), 1)
  test.equal(status("-c", HARD .. "--samples 100"), 0)
end)

-- Random code, and a copy with one word changed. The emulator checks each proof, with lanes that differ and any EXEC.

test("what is proved of random code holds on the emulator", function()
  local templates = {
    "v_add_co_u32 V, M, V, V", "v_addc_co_u32 V, M, V, C, M", "v_cndmask_b32 V, V, C, M", "v_cmp_lt_u32 M, V, V",
    "v_cmp_eq_u32 M, C, V",
    "v_cmpx_ge_u32 M, V, C", "s_and_b64 M, M, M", "s_andn2_b64 M, exec, M", "s_xor_b64 M, M, exec",
    "s_or_b64 exec, exec, M",
    "s_and_saveexec_b64 M, M", "s_cselect_b64 M, M, 0", "s_lshl_b64 M, M, C", "v_and_b32 V, C, V", "v_min_u32 V, V, V",
    "v_mov_b32 V, S",
    "v_mov_b32 V, V", "s_mov_b32 S, S", "v_mbcnt_lo_u32_b32 V, S, V", "s_mov_b64 exec, M",
  }
  local words = { V = { "v0", "v1", "v2" }, M = { "s[0:1]", "s[2:3]" }, S = { "s0", "s1", "s3" }, C = { "0", "1",
    "-1" } }
  local draws = 0
  local function any(list)
    draws = draws + 1
    return list[wavesh.random_bits(15, draws) % #list + 1]
  end
  local function any_inst() return (any(templates):gsub("%u", function(letter) return any(words[letter]) end)) end
  local target, counts = wavesh.target "gfx900", { proved = 0, refuted = 0, unknown = 0 }
  for _ = 1, 300 do
    local a = { "v_add_u32 v0, v0, v1", any_inst(), any_inst(), any_inst(), any_inst(), any_inst(),
      "s_or_b64 s[0:1], s[0:1], s[0:1]" }
    local b, output = wavesh.list.join(a), any { "v0", "v0", "s0", "s1" }
    b[any { 2, 3, 4, 5, 6 }] = any_inst()
    local verdict = target:wave():equiv(a, b, { outputs = { output }, time_limit = 0.3, jobs = 1 }).verdict
    counts[verdict] = counts[verdict] + 1
    for _ = 1, verdict == "proved" and 6 or 0 do
      local first <close> = target:wave()
      for _, name in ipairs { "exec", "s[0:1]", "s[2:3]" } do
        first:set(name, any { 0, -1, wavesh.random_bits(1, draws), wavesh.random_bits(2, draws) })
      end
      for lane = 0, 3 * 64 - 1 do first:set("v" .. lane // 64, any { 0, 1, 2, 0xffffffff }, lane % 64) end
      local second <close> = first:clone()
      for index = 1, #a do first:exec(a[index]); second:exec(b[index]) end
      for lane = 0, output == "v0" and 63 or 0 do
        test.equal(first:get(output, lane), second:get(output, lane), table.concat(a,
          " then ") .. " vs " .. table.concat(b, " then "))
      end
    end
  end
  assert(counts.proved > 80 and counts.refuted > 80, wavesh.json.encode(counts))
end)
