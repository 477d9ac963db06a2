-- What a result depends on must be an input of `equiv`, or else the search must not be called exhaustive.
local test = require "test"
local wavesh = require "wavesh"

local function equiv(target, a, b, options) return wavesh.target(target):wave():equiv(a, b, options) end

local function differ(name, ...)
  local arguments = { ... }
  test(name, function() assert(not equiv(table.unpack(arguments)).equal) end)
end

local NEVER = "v_cmp_ne_u32 vcc_lo, 0, 0"
differ("the half that a mix instruction keeps is an input", "gfx1100",
  { "v_fma_mixlo_f16 v2, 0, 0, 0", "v_cmp_eq_u32 vcc_lo, 0x12340000, v2" }, NEVER)
differ("so are the bytes that SDWA keeps", "gfx1030",
  { "v_mov_b32_sdwa v2, 0 dst_sel:BYTE_0 dst_unused:UNUSED_PRESERVE", "v_cmp_eq_u32 vcc_lo, 0x1200, v2" }, NEVER)
differ("and the lanes that DPP keeps", "gfx1100",
  { "v_mov_b32 v1, 0", "v_mov_b32_dpp v2, v1 row_shr:1", "v_cmp_eq_u32 vcc_lo, 3, v2" }, NEVER)
differ("and those that EXEC keeps", "gfx1100",
  { "s_mov_b32 exec_lo, 1", "v_mov_b32 v2, 0", "s_mov_b32 exec_lo, -1", "v_cmp_eq_u32 vcc_lo, 3, v2" }, NEVER)
differ("both halves of a swap are inputs", "gfx1100",
  { "v_swap_b16 v2.l, v2.h", "v_cmp_eq_u16 vcc_lo, 0x12, v2.h" }, NEVER)
differ("EXEC is an input of the scalar unit", "gfx1100", "s_and_saveexec_b32 s0, 0", "s_mov_b32 s0, -1")
differ("vccz makes VCC an input", "gfx1030", "s_mov_b32 s0, vccz", "s_mov_b32 s0, 1")
differ("the old value of what only one side writes is an input", "gfx1100",
  "s_add_u32 s0, 1, 2", "s_mov_b32 s0, 3", { outputs = { "scc" } })

test("a half that is cleared is no input", function()
  local verdict = equiv("gfx803", { "v_add_u16 v2, 0, v1", "v_lshrrev_b32 v0, 16, v2" }, "v_mov_b32 v0, 0")
  test.equal({ verdict.equal, verdict.exhaustive, verdict.input_bits }, { true, true, 16 })
end)

test("state that is not varied rules out a proof", function()
  for _, code in ipairs {
    { "v_mov_b32 v1, 0", "ds_load_b32 v0, v1" },
    { "s_getreg_b32 s0, hwreg(HW_REG_STATUS, 0, 1)", "v_mov_b32 v0, s0" },
    { "v_mov_b32 v1, 0", "s_and_b32 m0, m0, 1", "v_movrels_b32 v0, v1" },
  } do
    local verdict = equiv("gfx1100", code, "v_mov_b32 v0, 0", { samples = 256 })
    test.equal({ verdict.exhaustive, verdict.reads_other_state }, { false, true }, code[#code])
  end
  test.fails("writes memory", equiv, "gfx1100", "ds_append v0", "v_mov_b32 v0, 0", { samples = 1 })
end)

test("fewer samples than there are inputs make a quick check", function()
  local verdict = equiv("gfx1100", "s_mul_i32 s0, s1, 2", "s_lshl_b32 s0, s1, 1", { samples = 1000 })
  test.equal({ verdict.equal, verdict.exhaustive }, { true, false })
end)

test("one register of a pair can be compared alone", function()
  local options = { outputs = { "v0" }, samples = 256 }
  assert(equiv("gfx1100", "v_lshlrev_b64 v[0:1], 1, v[2:3]", "v_lshlrev_b32 v0, 1, v2", options).equal)
end)

test("a register that M0 picks is put back between the points of an evaluation", function()
  local wave, options = wavesh.target("gfx1100"):wave(), { inputs = { "m0" }, outputs = { "v1" } }
  local results = wave:evaluate("v_movreld_b32 v0, 7", string.pack("I4I4", 1, 2), options)
  test.equal(results, string.pack("I4I4", 7, 0))
end)
