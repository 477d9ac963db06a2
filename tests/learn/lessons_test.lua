-- Plays every lesson at the prompt, with right answers that differ from its solutions, and with wrong and nearly right
-- ones.
local course = require "features.learn.course"
local learn = require "learn"
local process = require "process"
local test = require "test"

local LOAD = "v_mul_u32_u24 v5, 4, v1 then global_load_b32 v6, v5, s[0:1] then "
local STORE = "v_mul_u32_u24 v5, 4, v1 then ds_store_b32 v5, v2 then s_waitcnt lgkmcnt(0) then "
local FETCH = " then ds_load_b32 v0, v5 then s_waitcnt lgkmcnt(0)"
local WMMA = "v_wmma_f32_16x16x16_f16 "
local MFMA = "v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[4:7], v[8:11], 0, "
local IF = "s_mov_b32 s4, exec_lo then v_cmpx_lt_f32 v1, 0 then v_add_f32 v0, v2, v0 then s_mov_b32 exec_lo, "
local FACTORIAL = "v_mov_b32 v0, 1 then s_mov_b32 s1, 2 then top: v_cmp_le_u32 vcc_lo, s1, v1 then "
  .. "v_mul_lo_u32 v2, v0, s1 then v_cndmask_b32 v0, v0, v2, vcc_lo then s_add_u32 s1, s1, 1 then "
  .. "s_cmp_le_u32 s1, %d then s_cbranch_scc1 top"

local BYTES = "v_bfe_u32 v2, v1, 8, 8 then v_bfe_u32 v3, v1, 16, 8 then v_%srev_%s32 v4, 24, v1 then "
  .. "v_and_b32 v0, 0xff, v1 then v_add3_u32 v0, v0, v2, v3 then v_add_nc_u32 v0, v0, v4"
local CARRY = "v_min_%s32 v8, v6, v7 then v_add_co_u32 v0, s0, v2, v4 then v_add_co_ci_u32 v1, s0, v3, v5, s0"
local DIGIT = "v_mul_hi_u32 v1, %s, v0 then v_lshrrev_b32 v1, %d, v1 then v_mul_lo_u32 v1, v1, -10 then "
  .. "v_add_nc_u32 v0, v0, v1"
local PAD = "v_mul_f32 v2, v1, v1 then %s then v_add_f32 v0, v2, v2 row_shr:1 bound_ctrl:1"
local SQUARE, SHIFT = "v_mul_f32 v2, v1, v1", "v_mov_b32 v0, v2 row_shr:1 bound_ctrl:1"
local SUM, PRODUCT = "v_add_f32 v3, v4, v5", "v_mul_f32 v3, v3, v4"

local function joined(...) return table.concat({ ... }, " then ") end

-- Spoils v0 where the register holds one value in four billion.
local function but_for_one(code, register, number)
  return joined(("v_cmp_ne_u32 s20, %s, %s"):format(number or 0x5eed1234, register), code,
    "v_cndmask_b32 v0, 0x55, v0, s20")
end

-- A right answer, a wrong one, and what the wrong one is told.
local ANSWERS = {
  ["add-lanes"] = { "v_add3_u32 v0, v2, 0, v1", "v_or_b32 v0, v1, v2", "the input was v1[" },
  ["four-lanes"] = {
    "s_mov_b32 vcc_lo, 15 then v_cndmask_b32 v0, v0, 7, vcc_lo",
    "v_mov_b32 v0, 7",
    "v0[4] is u32(7)",
  },
  scale = {
    "s_add_i32 s9, s1, s0 then v_mul_lo_u32 v0, s9, v1",
    "v_add_nc_u32 v2, s0, s1 then v_mul_lo_u32 v0, v1, v2",
    "with a scalar instruction",
  },
  broadcast = { "v_readlane_b32 s3, v1, 5 then v_or_b32 v0, s3, 0", "v_mov_b32 v0, v1", "v0[0] is" },
  ["by-hand"] = { "0x10060302", "v_mul_f32 v3, v1, v2", "must be machine code" },
  ["four-bytes"] = { "0a000200", "v_sub_f32 v0, v1, s0", "takes 8 bytes" },
  halve = { "v_mul_legacy_f32 v0, 0.5, v1", "v_mul_f32 v0, 2.0, v1", "should be" },
  triple = { "v_fmamk_f32 v0, v1, 3.0, v2", "v_fma_f32 v0, v1, 3, v2", "should be" },
  magnitudes = { "v_add_f32 v0, -|v2|, |v1|", "v_sub_f32 v0, |v1|, v2", "should be" },
  mean = { "v_sub_f32 v0, v2, -v1 clamp div:2", "v_add_f32 v0, v1, v2 div:2", "should be" },
  ["high-plus-low"] = { "v_fma_f16 v0.l, v1.h, 1.0, v2.l", "v_add_f16 v0.h, v1.h, v2.l", "should be" },
  ["two-highs"] = { "v_perm_b32 v0, v2, v1, 0x07060302", "v_pack_b32_f16 v0, v2.h, v1.h", "should be" },
  ["scale-both"] = { "v_pk_mul_f16 v0, v2, v1 op_sel_hi:[0,1]", "v_pk_mul_f16 v0, v1, v2", "should be" },
  butterfly = {
    "v_pk_add_f16 v0, v1, v1 op_sel:[1,0] op_sel_hi:[1,0] neg_hi:[1,0]",
    "v_pk_add_f16 v0, v1, v1",
    "f16x2",
  },
  widen = { "v_cvt_f32_bf16 v0, v1", "v_cvt_f32_f16 v0, v1", "should be" },
  ["sum-bytes"] = {
    "v_lshrrev_b32 v2, 16, v1 then v_cvt_f32_fp8 v2, v2 then v_cvt_f32_fp8 v0, v1 then v_add_f32 v0, v0, v2",
    "v_cvt_f32_fp8 v0, v1",
    "fp8x4(",
  },
  difference = {
    "v_sub_f32 v0, -v1, -v1 row_shr:1 bound_ctrl:1",
    "v_add_f32 v0, -v1, v1 row_shr:1",
    "v0[0] is",
  },
  ["quad-sum"] = {
    "v_add_f32 v2, v1, v1 row_xmask:2 then v_add_f32 v0, v2, v2 row_xmask:1",
    "v_nop then v_nop then v_nop",
    "has 3 instructions",
  },
  ["if-negative"] = { IF .. "s4", IF .. "-1", "exec is 0xffffffff" },
  factorial = { FACTORIAL:format(12), FACTORIAL:format(11), "should be u32(479001600)" },
  neighbours = {
    "v_mul_u32_u24 v5, 4, v1 then global_load_b64 v[6:7], v5, s[0:1] then s_waitcnt 0 then v_add_nc_u32 v0, v6, v7",
    LOAD .. "global_load_b32 v7, v5, s[0:1] offset:4 then s_waitcnt vmcnt(1) then v_add_nc_u32 v0, v6, v7",
    "not on a GPU",
  },
  double = {
    LOAD .. "s_waitcnt vmcnt(0) then global_atomic_add_u32 v5, v6, s[0:1]",
    LOAD .. "s_waitcnt vmcnt(0) then global_store_b32 v5, v6, s[0:1]",
    "x[0] is",
  },
  ["reverse-wave"] = {
    STORE .. "v_xor_b32 v5, 124, v5" .. FETCH,
    STORE .. "v_xor_b32 v5, 124, v5 then ds_load_b32 v0, v5",
    "not on a GPU",
  },
  ["reverse-group"] = {
    STORE .. "s_barrier then v_xor_b32 v5, 252, v5" .. FETCH,
    STORE .. "v_xor_b32 v5, 252, v5" .. FETCH,
    "s_barrier",
  },
  accumulate = {
    "v_mov_b32 v16, v8 then v_mov_b32 v17, v9 then v_mov_b32 v18, v10 then v_mov_b32 v19, v11 then "
      .. WMMA .. "v[0:7], v[16:19], v[12:15], v[0:7]",
    WMMA .. "v[0:7], v[12:15], v[8:11], v[0:7]",
    "should be",
  },
  ["one-element"] = {
    "s_mov_b32 exec_lo, 1 << 19 then v_readfirstlane_b32 s0, v1",
    "v_readlane_b32 s0, v3, 9",
    "s0 is",
  },
  ["scale-value"] = {
    "v_lshlrev_b32 v0, 24, v1 then v_lshrrev_b32 v0, 1, v0",
    "v_lshlrev_b32 v0, 23, v1",
    "should be",
  },
  ["pick-bytes"] = {
    "v_lshrrev_b32 v22, 16, v20 then v_lshrrev_b32 v23, 8, v21 then s_nop 7 then "
      .. MFMA .. "v22, v23 op_sel_hi:[0,0,0] cbsz:4 blgp:4",
    MFMA .. "v20, v21 op_sel:[1,0,0] op_sel_hi:[0,1,0] cbsz:4 blgp:4",
    "should be",
  },
  ["byte-sum"] = { "v_sad_u8 v0, v1, 0, 0", "v_and_b32 v0, 0xff, v1", "u8x4(" },
  ["lost-carry"] = { CARRY:format "u", "v_add_nc_u32 v0, v2, v4", "v8[0] is" },
  ["last-digit"] = { DIGIT:format("0xcccccccd", 3), "v_and_b32 v0, 7, v0", "should be" },
  mystery = { "v_mul_lo_u32 v1, v0, -1 then v_max_i32 v0, v1, v0", "v_not_b32 v0, v0", "i32(" },
  pad = { PAD:format "s_nop 2", joined(SQUARE, "s_nop 1"), "must keep v_add_f32_dpp" },
  reorder = { joined(SQUARE, SUM, PRODUCT, SHIFT), joined(SQUARE, PRODUCT, SUM, SHIFT), "v3[0] is" },
  average = { "v_add3_u32 v3, v1, v2, 0 then v_bfe_u32 v0, v3, 1, 31", "v_add_nc_u32 v0, v1, v2", "should be" },
  ["merge-bits"] = { "v_bfi_b32 v0, v3, v1, v2", "v_bfi_b32 v0, v3, v2, v1", "v3[" },
}

-- Wrong only on rare inputs, or in breaking a rule; and what the answer is told.
local NEARLY_RIGHT = {
  ["add-lanes"] = { but_for_one("v_add_nc_u32 v0, v1, v2", "v1"), "u32(1592594996)" },
  ["four-lanes"] = { "s_mov_b32 exec_lo, 15 then v_mov_b32 v0, 7 then s_mov_b32 exec_lo, -2", "exec is" },
  scale = { "s_add_u32 s2, s0, s1 then v_mul_u32_u24 v0, s2, v1", "should be" },
  broadcast = { but_for_one("v_readlane_b32 s0, v1, 5 then v_mov_b32 v0, s0", "v1"), "v1[5] =" },
  ["by-hand"] = { "0e060501", "should be" }, -- v_mul_dx9_zero_f32
  ["four-bytes"] = { "v_sub_f32 v0, s0, v1", "should be" },
  halve = { "v_add_nc_u32 v0, 0xff800000, v1", "takes 8 bytes" },
  triple = { "v_fma_dx9_zero_f32 v0, v1, 3.0000002, v2", "should be" },
  magnitudes = { "v_sub_f32 v0, |v1|, |v2| clamp", "should be" },
  mean = { "v_add_f32 v0, |v1|, v2 clamp div:2", "should be" },
  ["high-plus-low"] = { "v_pk_add_f16 v0, v1, v2 op_sel:[1,0]", "should be" },
  ["two-highs"] = { "v_pack_b32_f16 v0, v1.h, |v2.h|", "should be" },
  ["scale-both"] = { "v_pk_fma_f16 v0, v1, v2, 1 op_sel_hi:[1,0,0]", "should be" },
  butterfly = { "v_pk_add_f16 v0, v1, v1 op_sel:[0,1] op_sel_hi:[0,1] neg_hi:[1,0]", "should be" },
  widen = { "v_perm_b32 v0, v1, v1, s9", "should be" },
  ["sum-bytes"] = { "v_cvt_f32_fp8 v2, v1 then v_cvt_f32_fp8_sdwa v3, v1 src0_sel:BYTE_2 then v_add_f32 v0, v2, v3 "
    .. "then v_min_f32 v0, 0x44600000, v0", "nan" },
  difference = { "v_add_f32 v0, -v1, v1 row_ror:1", "v1[15] =" },
  ["quad-sum"] = { "v_add_f32 v0, |v1|, |v1| row_xmask:1 then v_add_f32 v0, v0, v0 row_xmask:2", "f32(-20.0)" },
  ["if-negative"] = { IF:gsub("lt_f32 v1, 0", "le_i32 v1, 0xff800000") .. "s4", "f32(-0.0)" },
  factorial = { FACTORIAL:format(12):gsub("v_mul_lo_u32", "v_mul_u32_u24"), "u32(12)" },
  neighbours = { LOAD .. "global_load_b32 v7, v5, s[0:1] offset:4 then s_waitcnt 0 then "
    .. but_for_one("v_mul_lo_u32 v6, v6, 1 then v_add_nc_u32 v0, v6, v7", "v7"), "] = u32(1592594996)" },
  double = { LOAD .. "s_waitcnt 0 then v_add_nc_u32 v6, v6, v6 clamp then global_store_b32 v5, v6, s[0:1]", "x[" },
  ["reverse-wave"] = { "v_mov_b32 v3, v2 row_mirror then v_permlanex16_b32 v0, v3, 0x76543210, s9", "through LDS" },
  ["reverse-group"] = { "v_xor_b32 v5, 252, v32 then global_load_b32 v0, v5, s[32:33] then s_waitcnt 0", "not yours" },
  accumulate = { WMMA .. "v[0:7], v[8:11], v[12:15], v[0:7] neg_hi:[0,0,1]", "should be" },
  ["one-element"] = { "v_readlane_b32 s0, v1, 19 then s_and_b32 s0, s0, -2", "v1[19] =" },
  ["scale-value"] = { "v_and_b32 v0, 0x7f, v1 then v_lshlrev_b32 v0, 23, v0", "should be" },
  ["pick-bytes"] = { MFMA .. "v20, v21 op_sel:[0,1,0] op_sel_hi:[1,1,0] cbsz:4 blgp:4", "should be" },
  ["byte-sum"] = { BYTES:format("ashr", "i"), "should be" },
  ["lost-carry"] = { CARRY:format "i", "v8[" },
  ["last-digit"] = { DIGIT:format("0x1999999a", 0), "should be" },
  mystery = { "v_mul_i32_i24 v1, -1, v0 then v_max_i32 v0, v0, v1", "should be" },
  pad = { PAD:format "s_nop 0", "not on a GPU" },
  reorder = { joined(SUM, SQUARE, PRODUCT, SHIFT), "not on a GPU" },
  average = { "v_add_nc_u32 v0, v1, v2 then v_ashrrev_i32 v0, 1, v0", "should be" },
  ["merge-bits"] = { "v_and_or_b32 v0, v1, v3, v2", "should be" },
}

local function count(text, part) return select(2, text:gsub(part, "")) end

for _, lesson in ipairs(course.open().lessons) do
  test(lesson.name .. ": the lines to try all run", function()
    local folder <close> = process.folder()
    local lines = {}
    for line in lesson.text:gmatch "\n  ([^\n]+)" do lines[#lines + 1] = line end
    local result = learn(folder, { lesson.name }, lines)
    test.equal(result.err:match "error.*", nil)
    test.equal(result.status, result.out:find "not equivalent" and 1 or 0)
  end)

  test(lesson.name .. ": nearly right answers fail", function()
    test.needs "z3"
    local folder <close> = process.folder()
    for number, exercise in ipairs(lesson.exercises) do
      local answer, complaint = table.unpack(NEARLY_RIGHT[exercise.name])
      local result = learn(folder, { lesson.name }, { "task " .. number, "answer " .. answer })
      test.contains(result.flat:match "Not yet.*" or result.flat .. result.err, complaint)
      test.contains(result.flat, "Not yet")
    end
  end)

  test(lesson.name .. ": wrong answers fail, others and the solutions pass, and progress is kept", function()
    local folder <close> = process.folder()
    local lines = {}
    for number, exercise in ipairs(lesson.exercises) do
      local right, wrong = table.unpack(ANSWERS[exercise.name])
      local solution = exercise.solution:gsub("\n", " then ")
      lines[number] = ("answer %s\nhint\nanswer %s\ntask %d\nanswer %s"):format(wrong, right, number, solution)
    end
    local result = learn(folder, { tostring(lesson.number) }, lines)
    local verdicts = { wrong = count(result.out, "Not yet"), right = count(result.out, "Right%.") }
    test.equal(verdicts, { wrong = #lines, right = 2 * #lines }, result.out .. result.err)
    for _, exercise in ipairs(lesson.exercises) do
      test.contains(result.flat, ANSWERS[exercise.name][3])
      test.contains(result.flat, exercise.hints[1])
    end
    test.contains(learn(folder, {}).flat, ("%s %d/%d"):format(lesson.title, #lines, #lines))
  end)
end

test("answer alone judges what ran last, and a lesson resumes where it was left", function()
  local folder <close> = process.folder()
  test.contains(learn(folder, { "1" }, { "v_add_nc_u32 v0, v1, v2", "answer" }).out, "Right.")
  local program = { "program", "s_mov_b32 exec_lo, 15", "v_mov_b32 v0, 7", "s_mov_b32 exec_lo, -1", "end", "answer" }
  local result = learn(folder, { "1" }, program)
  test.equal(count(result.out, "Exercise 1"), 0)
  test.contains(result.out, "Right.")
end)

test("progress in a newer form is refused, and kept", function()
  local folder <close> = process.folder()
  process.output { "mkdir", folder / "wavesh" }
  process.write(folder / "wavesh/progress", "wavesh progress, version 2\n")
  test.contains(learn(folder, {}).err, "not in a form that this wavesh reads")
end)

test("a 64-bit input is random in its high dword too", function()
  local exercise = { target = require("wavesh").target "gfx942", inputs = { ["v[2:3]"] = "u64" } }
  exercise.outputs, exercise.solution = { v0 = "u32" }, "v_mov_b32 v0, v3"
  test.equal(require("features.learn.judge").answer(exercise, "v_ashrrev_i32 v0, 31, v3").passed, false)
end)

test("save in a lesson keeps its target and its inputs", function()
  local folder <close> = process.folder()
  local load = { "v_lshlrev_b32 v2, 2, v1", "global_load_b32 v0, v2, s[0:1]", "s_waitcnt 0", "= 'got ' .. v0[5]" }
  local lines = { "lesson scales", "v_nop", "lesson memory", table.concat(load, "\n"), "save " .. folder / "a.wsh" }
  local got = learn(folder, { "1" }, lines).out:match "got [1-9]%d*"
  test.contains(test.wavesh({}, "source " .. folder / "a.wsh" .. "\n= 'got ' .. v0[5]").out, got)
end)

test("a saved lesson can still debug its listing", function()
  local folder <close> = process.folder()
  learn(folder, { "debugger" }, { "debug", "continue", "save " .. folder / "a.wsh" })
  test.equal(test.wavesh({}, "source " .. folder / "a.wsh" .. "\nexpect s0 == 3").status, 0)
end)

test("an answer that takes a spare register for zero fails", function()
  local folder <close> = process.folder()
  test.contains(learn(folder, { "1" }, { "answer v_add3_u32 v0, v1, v2, v5" }).flat, "started with junk")
end)
