local test = require "test"
local wavesh = require "wavesh"

local function equiv(a, b, options, target) return wavesh.target(target or "gfx1100"):wave():equiv(a, b, options) end

local function names(uses)
  local list = {}
  for index, use in ipairs(uses) do list[index] = use.name end
  return table.concat(list, " ")
end

-- Types a counterexample into two fresh shells, and runs one side in each.
local function check_pasted(target, a, b)
  local example = assert(equiv(a, b, nil, target).counterexample, "no counterexample")
  local function result(side)
    local lines = table.concat(example.assignments, "\n") .. "\n" .. side .. "\n"
    local run = test.wavesh({ "-t", target }, lines .. ("= wave:get(%q, %d)"):format(example.a.name, example.lane))
    test.equal(run.status, 0, run.err)
    return run.out:match "([^\n]*)\n$"
  end
  assert(result(a) ~= result(b), "the pasted counterexample gives " .. result(a) .. " on both sides")
end

test("16 input bits are tried exhaustively", function()
  local verdict = equiv("v_mul_lo_u16 v0, v1, 2", "v_lshlrev_b16 v0, 1, v1")
  test.equal({ verdict.equal, verdict.exhaustive, verdict.input_bits, verdict.tried }, { true, true, 16, 65536 })
  test.equal(names(verdict.inputs), "v1.l")
end)

test("one differing input among 2^32 is found, with any number of threads and any engine", function()
  -- The input is no constant of the code, which would be tried first.
  local a = { "v_not_b32 v2, v1", "v_cmp_eq_u32 vcc_lo, ~0x12a4b7, v2", "v_cndmask_b32 v0, 0, 1, vcc_lo" }
  local b = "v_mov_b32 v0, 0"
  for index, engine in ipairs(wavesh.engines()) do
    local wave = wavesh.target("gfx1100"):wave()
    wave:set_engine(engine)
    local verdict = wave:equiv(a, b, { jobs = index, samples = 1 << 32 })
    test.equal({ verdict.exhaustive, verdict.tried }, { true, 0x12a4b7 + 1 }, engine)
    test.equal(verdict.counterexample.assignments[1], "v1 = 0x0012a4b7")
  end
end)

test("the last value of a high half is reached", function()
  local a = { "v_cmp_eq_u16_e64 s0, 0xfffd, v1.h", "v_cndmask_b32 v0, 0, 1, s0" }
  test.equal(equiv(a, "v_mov_b32 v0, 0").counterexample.assignments[1], "v1 = 0xfffd0000")
end)

test("a scalar input is searched too", function()
  local verdict = equiv({ "s_cmp_eq_u32 s1, 70001", "s_cselect_b32 s0, 1, 0" }, "s_mov_b32 s0, 0")
  test.equal(verdict.counterexample.assignments[1], "s1 = 0x00011171")
end)

test("a mask is one bit of input", function()
  local verdict = equiv("v_cndmask_b32_e64 v0, 0, 1, vcc_lo", "v_add_co_ci_u32_e64 v0, null, 0, 0, vcc_lo")
  test.equal({ verdict.equal, verdict.exhaustive, verdict.input_bits }, { true, true, 1 })
  assert(not equiv("v_cndmask_b32_e64 v0, 0, 1, vcc_lo", "v_mov_b32 v0, 0").equal)
end)

test("more than 32 bits are sampled, and temporaries are not compared", function()
  local steps = { "v_lshlrev_b32 v3, 2, v1", "v_add_nc_u32 v0, v3, v2" }
  local verdict = equiv("v_lshl_add_u32 v0, v1, 2, v2", steps, { samples = 4096 })
  test.equal({ verdict.equal, verdict.exhaustive, verdict.input_bits }, { true, false, 64 })
  test.equal({ names(verdict.inputs), names(verdict.outputs), names(verdict.uncompared) }, { "v1 v2", "v0", "v3" })
end)

test("lanes that meet are never called exhaustive", function()
  local swap = "v_mov_b32_dpp %s, %s quad_perm:[1,0,3,2]"
  local verdict = equiv({ swap:format("v2", "v1"), swap:format("v0", "v2") }, "v_mov_b32 v0, v1", { samples = 64 })
  test.equal({ verdict.equal, verdict.exhaustive, verdict.input_bits }, { true, false, 1024 })
end)

test("NaN payloads count unless they are to be ignored", function()
  local a, b = "v_mul_f16 v0, -1.0, v1", "v_mul_f16_e64 v0, 1.0, -v1"
  assert(equiv(a, b).counterexample.a.bits & 0x7fff > 0x7c00)
  assert(equiv(a, b, { ignore_nan = true }).equal)
  assert(not equiv("v_sqrt_f16 v0, v1", "v_sqrt_f16_e64 v0, |v1|", { ignore_nan = true }).equal)
end)

test("the wave's mode applies", function()
  local wave = wavesh.target("gfx1100"):wave()
  local a, b = "v_mul_f16 v0, 1.0, v1", "v_mov_b16 v0.l, v1.l"
  assert(wave:equiv(a, b, { ignore_nan = true }).equal)
  wave:exec "s_denorm_mode 0"
  test.equal(wave:equiv(a, b, { ignore_nan = true }).counterexample.a.bits & 0x7fff, 0)
end)

for _, case in ipairs {
  { "gfx900", "v_mul_legacy_f32 v0, v1, v2", "v_mul_f32 v0, v1, v2" },
  { "gfx906", "v_mad_legacy_u16 v0, v1, v2, v3", "v_mad_u16 v0, v1, v2, v3" }, -- only the old high half differs
  { "gfx1100", "v_mov_b32_dpp v0, v1 row_ror:1", "v_mov_b32 v0, v1" },
  { "gfx1100", "v_cmp_lt_f32 vcc_lo, v1, v2", "v_cmp_nge_f32 vcc_lo, v1, v2" },
  { "gfx1100", "v_fma_f64 v[0:1], v[2:3], v[4:5], 0", "v_mul_f64 v[0:1], v[2:3], v[4:5]" },
  { "gfx1100", "s_add_u32 s0, s1, s2", "s_add_i32 s0, s1, s2" }, -- only SCC differs
} do
  test("a counterexample can be pasted back: " .. case[2], function() check_pasted(table.unpack(case)) end)
end

test("what cannot be compared is refused", function()
  test.fails("no register in common", equiv, "v_mov_b32 v0, v1", "v_mov_b32 v2, v1")
  test.fails("neither side writes v9", equiv, "v_mov_b32 v0, v1", "v_mov_b32 v0, v1", { outputs = { "v9" } })
  test.fails("writes memory", equiv, "ds_store_b32 v0, v1", "v_mov_b32 v0, v1", { samples = 1 })
  test.fails("straight through", equiv, { "s_branch 4", "v_mov_b32 v0, v1" }, "v_mov_b32 v0, v1", { samples = 1 })
end)

test("the command fails as a check does, and says how it searched", function()
  local run = test.wavesh { "-c", "equiv v_mul_legacy_f32 v0, v1, v2 vs v_mul_f32 v0, v1, v2" }
  test.equal(run.status, 1)
  test.contains(run.out, "\nv1 = 0x")
  run = test.wavesh { "-c", "equiv v_not_b16 v2.l, v1.l then v_not_b16 v0.l, v2.l vs v_mov_b16 v0.l, v1.l" }
  test.equal(run.status, 0, run.err)
  test.contains(run.out, "proved equivalent in v0")
end)

test("a constant in the code is tried as an input", function()
  local select = { "v_cmp_eq_u32 vcc_lo, 12345678, v1", "v_cndmask_b32_e64 v0, v2, 0, vcc_lo" }
  test.equal(equiv(select, "v_mov_b32 v0, v2").counterexample.wave:get("v1", 0), 12345678)
end)
