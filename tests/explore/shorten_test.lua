-- shorten. Each wanted instruction is worked out from the manuals' description of its opcode.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local function texts(found) return table.concat(wavesh.list.pluck(found.candidates, "text"), "\n") .. "\n" end

local function candidate_for(found, wanted)
  for _, candidate in ipairs(found.candidates) do
    if candidate.text:find(wanted, 1, true) then return candidate end
  end
  error(("%s is not among\n%s"):format(wanted, texts(found)))
end

local function shorten(target, code, options)
  test.needs "z3"
  options = options or {}
  options.time_limit = 600 -- so that a busy machine changes no verdict
  return wavesh.target(target):wave():shorten(code, options)
end

local function finds(name, target, code, wanted, options)
  test(name, function() test.equal(candidate_for(shorten(target, code, options), wanted).verdict, "proved") end)
end

local function shell(target, ...) return test.wavesh { "-t", target, ... } end

local BYTE_1 = { "v_lshrrev_b32 v2, 8, v1", "v_and_b32 v0, 0xff, v2" }

finds("a field, in place", "gfx1100", { "v_lshrrev_b32 v0, 5, v0", "v_and_b32 v0, 0x7f, v0" }, "v_bfe_u32 v0, v0, 5, 7")
finds("a signed field", "gfx1100", { "v_lshlrev_b32 v2, 8, v1", "v_ashrrev_i32 v0, 20, v2" },
  "v_bfe_i32 v0, v1, 12, 12")
finds("a select of a source", "gfx900", { "v_bfe_i32 v3, v1, 16, 8", "v_max_i32 v0, v3, v2" },
  "v_max_i32_sdwa v0, sext(v1), v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:BYTE_2 src1_sel:DWORD")
finds("a select of the result", "gfx1030", { "v_xor_b32 v3, v1, v2", "v_lshlrev_b32 v0, 24, v3" },
  "v_xor_b32_sdwa v0, v1, v2 dst_sel:BYTE_3 dst_unused:UNUSED_PAD")
finds("op_sel for a swap", "gfx1030", { "v_alignbit_b32 v3, v1, v1, 16", "v_pk_sub_u16 v0, v3, v2" },
  "v_pk_sub_u16 v0, v1, v2 op_sel:[1,0] op_sel_hi:[0,1]")
finds("a high half", "gfx1100", { "v_lshrrev_b32 v2, 16, v1", "v_cvt_f32_f16 v0, v2.l" }, "v_cvt_f32_f16_e32 v0, v1.h")
finds("neg and abs", "gfx1030",
  { "v_xor_b32 v3, 0x80000000, v1", "v_and_b32 v4, 0x7fffffff, v2", "v_mul_f32 v0, v3, v4" },
  "v_mul_f32_e64 v0, -v1, |v2|")
finds("clamp", "gfx1030", { "v_add_f32 v3, v1, v2", "v_max_f32 v0, v3, v3 clamp" }, "v_add_f32_e64 v0, v1, v2 clamp")
finds("sources of another width", "gfx1030",
  { "v_cvt_f32_f16 v4, v1", "v_cvt_f32_f16 v5, v2", "v_fma_f32 v0, v4, v5, v3" },
  "v_fma_mix_f32 v0, v1, v2, v3 op_sel_hi:[1,1,0]", { ignore_nan = true })
finds("the selector of a permute", "gfx1100",
  { "v_and_b32 v3, 0xff00ff, v1", "v_lshrrev_b32 v4, 8, v2", "v_and_b32 v4, 0xff00, v4", "v_or_b32 v0, v3, v4" },
  "v_perm_b32 v0, v1, v2, 0xc060204")
finds("a factor that the code does not have", "gfx1100", { "v_lshlrev_b32 v2, 10, v1", "v_sub_nc_u32 v0, v2, v1" },
  "v_mul_lo_u32 v0, v1, 0x3ff")
finds("DPP", "gfx1030", { "v_mov_b32_dpp v3, v1 row_shr:1 bound_ctrl:1", "v_add_nc_u32 v0, v3, v2" },
  "v_add_nc_u32_dpp v0, v1, v2 row_shr:1 row_mask:0xf bank_mask:0xf bound_ctrl:1")
finds("a pair of registers", "gfx942", { "v_add_co_u32 v0, vcc, v2, v4", "v_addc_co_u32 v1, vcc, v3, v5, vcc" },
  "v_lshl_add_u64 v[0:1], v[2:3], 0, v[4:5]")
finds("two results", "gfx1030", { "v_mov_b32 v2, v0", "v_mov_b32 v0, v1", "v_mov_b32 v1, v2" }, "v_swap_b32 v0, v1")
finds("a lane mask", "gfx900", { "v_cmp_lt_f32 s[2:3], v1, v2", "s_andn2_b64 s[0:1], exec, s[2:3]" },
  "v_cmp_nlt_f32_e64 s[0:1], v1, v2")
finds("a scalar field", "gfx1100", { "s_lshr_b32 s2, s1, 4", "s_and_b32 s0, s2, 63" }, "s_bfe_u32 s0, s1, 0x60004")
finds("SCC as the result", "gfx1100", { "s_and_b32 s3, s2, 0x100", "s_cmp_lg_u32 s3, 0" }, "s_bitcmp1_b32 s2, 8")
finds("a set of classes", "gfx1030", -- NaNs are bits 0 and 1, -inf is bit 2, and what is over 0 is bits 7 to 9
  { "v_cmp_nle_f32 s2, v1, 0", "v_cmp_eq_f32 s3, 0xff800000, v1", "s_or_b32 s0, s2, s3" },
  "v_cmp_class_f32_e64 s0, v1, 0x387")
finds("what a near miss hides", "gfx1030", { "v_and_b32 v2, 0x7fffffff, v1", "v_cmp_eq_u32 s0, 0x7f800000, v2" },
  "v_cmp_eq_f32_e64 s0, |v1|, 0x7f800000")

test("a constant is listed once", function()
  test.equal(texts(shorten("gfx1030", { "s_mov_b32 s0, 0x1234", "s_add_i32 s0, s0, 7" })), "s_movk_i32 s0, 0x123b\n")
end)

-- Bit 4a + 2b + c of the table is the result for those sources.
test("a truth table for logic of three inputs", function()
  for _, truth in ipairs { 0x16, 0x2c, 0x95, 0xe8, 0xfd } do
    local code = { "v_not_b32 v4, v1", "v_not_b32 v5, v2", "v_not_b32 v6, v3", "v_mov_b32 v0, 0" }
    for row = 0, 7 do
      if truth >> row & 1 == 1 then
        local a, b, c = 4 - 3 * (row >> 2), 5 - 3 * (row >> 1 & 1), 6 - 3 * (row & 1)
        code[#code + 1] = ("v_and_b32 v7, v%d, v%d"):format(a, b)
        code[#code + 1] = ("v_and_or_b32 v0, v7, v%d, v0"):format(c)
      end
    end
    local wanted = ("v_bitop3_b32 v0, v1, v2, v3 bitop3:0x%x"):format(truth)
    test.equal(candidate_for(shorten("gfx950", code), wanted).verdict, "proved")
  end
end)

test("omod, where the mode lets it apply", function()
  local code, options = { "v_add_f32 v3, v1, v2", "v_mul_f32 v0, 4.0, v3" }, { ignore_zero_sign = true, samples = 1000 }
  local wave = wavesh.target "gfx1030":wave()
  test.equal(#wave:shorten(code, options).candidates, 0)
  wave:set_mode("ieee", 0)
  wave:set_mode("denorm32", "flush")
  candidate_for(wave:shorten(code, options), "v_add_f32_e64 v0, v1, v2 mul:4")
end)

test("the shortest comes first, and respellings are left out", function()
  local found = shorten("gfx900", BYTE_1)
  test.equal(found.candidates[1].text, "v_lshrrev_b16_e32 v0, 8, v1") -- which clears the high half here
  candidate_for(found, "v_bfe_u32 v0, v1, 8, 8")
  candidate_for(found, "v_mov_b32_sdwa v0, v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:BYTE_1")
  assert(found.left_out > 0 and not texts(found):find "v_or_b32_sdwa")
end)

test("the list does not depend on the number of threads", function()
  test.equal(texts(shorten("gfx900", BYTE_1, { jobs = 1 })), texts(shorten("gfx900", BYTE_1, { jobs = 3 })))
end)

test("what differs only in lanes that are off is no candidate", function()
  test.equal(#shorten("gfx1030", { "v_cmp_lt_u32 s2, v1, v2", "s_not_b32 s0, s2" }).candidates, 0)
end)

-- The product is 0x12345679 for one value of v1 in 2^32, which no constant in the code gives away.
test("what is wrong on one input is never proved", function()
  local found = shorten("gfx1030", { "v_mul_lo_u32 v3, v1, 0x9e3779b1", "v_cmp_eq_u32 vcc_lo, 0x12345679, v3",
    "v_add_co_ci_u32 v0, vcc_lo, v1, v2, vcc_lo" })
  for _, candidate in ipairs(found.candidates) do test.equal(candidate.verdict, "unknown", candidate.text) end
end)

test("a product with 1 is a move, but not in a mode that flushes", function()
  local code = { "v_mul_f32 v2, 1.0, v1", "v_mov_b32 v0, v2" }
  test.equal(shorten("gfx1030", code, { ignore_nan = true }).candidates[1].text, "v_mov_b32_e32 v0, v1")
  local found = shorten("gfx1030", code, { ignore_nan = true, every_mode = true })
  test.equal(found.candidates[1].text, "v_mul_f32_e32 v0, 1.0, v1")
end)

test("a search alone proves nothing", function()
  local found = shorten("gfx1100", { "s_not_b32 s3, s2", "s_and_b32 s0, s1, s3" }, { samples = 100 })
  test.equal(candidate_for(found, "s_and_not1_b32 s0, s1, s2").verdict, "unknown")
end)

test("SCC is compared only on request", function()
  local code = { "s_lshl_b32 s3, s1, 2", "s_add_u32 s0, s3, s2" }
  local candidate = candidate_for(shorten("gfx1100", code), "s_lshl2_add_u32 s0, s1, s2")
  test.equal(candidate.clobbers[1].name, "scc")
  test.equal(#shorten("gfx1100", code, { outputs = { "s0", "scc" } }).candidates, 0) -- the shift can carry too
end)

test("a condition opens up more", function()
  local code = { "v_mul_lo_u32 v4, v1, v2", "v_add_nc_u32 v0, v4, v3" }
  assert(not texts(shorten("gfx1030", code)):find "u24")
  local found = shorten("gfx1030", code, { where = "v1 < 0x1000000 and v2 < 0x1000000" })
  test.equal(candidate_for(found, "v_mad_u32_u24 v0, v1, v2, v3").verdict, "proved")
end)

test("the command prints lines that can be pasted, or JSON", function()
  local line = "shorten s_not_b32 s3, s2 then s_and_b32 s0, s1, s3"
  test.contains(shell("gfx1100", "-c", line).out, "s_and_not1_b32 s0, s1, s2  ; 4 bytes, proved, also writes scc\n")
  local first = wavesh.json.decode(shell("gfx1100", "--json", "-c", line).out).candidates[1]
  test.equal({ first.text, first.verdict }, { "s_and_not1_b32 s0, s1, s2", "proved" })
end)

test("--smt writes the query for the first candidate", function()
  test.needs "z3"
  local folder <close> = process.folder()
  local line = "shorten s_not_b32 s3, s2 then s_and_b32 s0, s1, s3 --smt " .. folder / "query.smt2"
  test.equal(shell("gfx1100", "-c", line).status, 0)
  test.equal(process.output({ "z3", folder / "query.smt2" }):match "%a+", "unsat")
end)

test("the command fails when it finds nothing, and says what it cannot take", function()
  local run = shell("gfx1100", "-c", "shorten v_mul_f32 v3, v1, v2 then v_add_f32 v0, v3, v4")
  test.equal(run.status, 1)
  test.contains(run.out, "none of the")
  test.contains(shell("gfx1100", "-c", "shorten ds_load_b32 v0, v1").err, "only arithmetic can be shortened")
  test.contains(shell("gfx1100", "-c", "shorten s_nop 0").err, "writes no register")
  test.contains(shell("gfx1100", "-c", "shorten v_nop vs v_nop").err, "shorten takes one sequence")
end)
