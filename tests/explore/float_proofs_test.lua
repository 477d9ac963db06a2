-- Rewrites of float code whose verdicts follow from IEEE 754 and the manuals' rules for NaNs, denormals and modifiers.
local test = require "test"
local wavesh = require "wavesh"

local FLUSHING, NO_IEEE = 0x3c0, 0x1c0 -- values of MODE: f32 denormals are flushed; and IEEE is off too

local function sequence(text)
  local lines = {}
  for line in text:gmatch "[^;]+" do lines[#lines + 1] = line end
  return lines
end

local function verdict_of(a, b, settings)
  local options = { time_limit = 300 }
  for key, value in pairs(settings) do options[key] = value end
  local wave = wavesh.target(options.target or "gfx1030"):wave()
  if options.mode then wave:set("mode", options.mode) end
  options.target, options.mode = nil, nil
  return wave:equiv(sequence(a), sequence(b), options)
end

local function expecting(wanted)
  return function(name, a, b, settings)
    test(name, function()
      local verdict = verdict_of(a, b, settings or {})
      test.equal(verdict.verdict, wanted, verdict.reason)
    end)
  end
end
local proved, refuted, unknown = expecting "proved", expecting "refuted", expecting "unknown"

local NANS = { ignore_nan = true }

refuted("a sum gives its first NaN", "v_add_f32 v0, v1, v2", "v_add_f32 v0, v2, v1")
proved("otherwise it commutes", "v_add_f32 v0, v1, v2", "v_add_f32 v0, v2, v1", NANS)
proved("so do a chain's products", "v_mul_f32 v4, v1, v2; v_fma_f32 v5, v4, v3, v1; v_add_f32 v0, v5, v2",
  "v_mul_f32 v6, v2, v1; v_fma_f32 v7, v3, v6, v1; v_add_f32 v0, v2, v7", NANS)
proved("and those of f64", "v_mul_f64 v[0:1], v[2:3], v[4:5]", "v_mul_f64 v[0:1], v[4:5], v[2:3]", NANS)
proved("and the argument of a reciprocal", "v_add_f32 v3, v1, v2; v_rcp_f32 v0, v3",
  "v_add_f32 v4, v2, v1; v_rcp_f32 v0, v4", NANS)
refuted("sums do not associate", "v_add_f32 v4, v1, v2; v_add_f32 v0, v4, v3",
  "v_add_f32 v5, v2, v3; v_add_f32 v0, v1, v5", NANS)
proved("a difference is a sum", "v_sub_f32 v0, v1, v2", "v_add_f32 v0, v1, -v2")
proved("adding -0 to a product", "v_fma_f32 v0, v1, v2, 0x80000000", "v_mul_f32 v0, v1, v2")
refuted("adding +0 changes a zero", "v_fma_f32 v0, v1, v2, 0", "v_mul_f32 v0, v1, v2")
proved("and nothing else", "v_fma_f32 v0, v1, v2, 0", "v_mul_f32 v0, v1, v2", { ignore_zero_sign = true })
proved("a factor of 1", "v_fma_f32 v0, v1, 1.0, v2", "v_add_f32 v0, v1, v2")
proved("a factor of 2, short of overflow", "v_mul_f32 v3, 2.0, v1; v_add_f32 v0, v3, v2", "v_fma_f32 v0, 2.0, v1, v2",
  { where = "v1 & 0x7fffffff < 0x7f000000" })
proved("two ways to canonicalise", "v_mul_f64 v[0:1], 1.0, v[2:3]", "v_max_f64 v[0:1], v[2:3], v[2:3]")
proved("doubling", "v_add_f64 v[0:1], v[2:3], v[2:3]", "v_ldexp_f64 v[0:1], v[2:3], 1")
proved("negation moves into a product", "v_mul_f32 v3, v1, v2; v_xor_b32 v0, 0x80000000, v3", "v_mul_f32 v0, -v1, v2",
  NANS)
proved("and into a fused sum, but for zeros", "v_fma_f32 v4, v1, v2, v3; v_xor_b32 v0, 0x80000000, v4",
  "v_fma_f32 v0, -v1, v2, -v3", { ignore_nan = true, ignore_zero_sign = true })
proved("mad rounds twice", "v_mad_f32 v0, v1, v2, v3", "v_mul_f32 v4, v1, v2; v_add_f32 v0, v4, v3",
  { target = "gfx900", mode = FLUSHING })
proved("omod doubles", "v_add_f32 v3, v1, v2; v_mul_f32 v0, 2.0, v3", "v_add_f32 v0, v1, v2 mul:2",
  { mode = NO_IEEE, ignore_zero_sign = true })
proved("clamp is a median", "v_mul_f32 v3, v1, v2; v_med3_f32 v0, v3, 0, 1.0", "v_mul_f32 v0, v1, v2 clamp")
proved("two maxima are one", "v_max_f32 v4, v1, v2; v_max_f32 v0, v4, v3", "v_max3_f32 v0, v1, v2, v3")
proved("a minimum is a maximum of negations", "v_min_f32 v3, v1, v2; v_xor_b32 v0, 0x80000000, v3",
  "v_max_f32 v0, -v1, -v2")
proved("conversions fold into fma_mix", "v_cvt_f32_f16 v4, v1; v_fma_f32 v0, v4, v2, v3",
  "v_fma_mix_f32 v0, v1, v2, v3 op_sel_hi:[1,0,0]")
proved("a comparison can be turned round", "v_cmp_lt_f32 vcc_lo, v1, v2", "v_cmp_gt_f32 vcc_lo, -v1, -v2")
refuted("but not inverted", "v_cmp_lt_f32 vcc_lo, v1, v2", "v_cmp_nge_f32 vcc_lo, v1, v2")
proved("a class test finds NaNs", "v_cmp_u_f64 vcc_lo, v[2:3], v[2:3]", "v_cmp_class_f64 vcc_lo, v[2:3], 3")
proved("truncating twice", "v_trunc_f16 v2, v1; v_cvt_i16_f16 v0, v2", "v_cvt_i16_f16 v0, v1")
proved("ceil mirrors floor", "v_ceil_f64 v[0:1], v[2:3]",
  "v_floor_f64 v[0:1], -v[2:3]; v_xor_b32 v1, 0x80000000, v1", NANS)

-- These need the circuits.
proved("a sum of positive numbers is no less than either", "v_add_f16 v3, |v1|, |v2|; v_cmp_lt_f16 s0, v3, |v1|",
  "s_mov_b32 s0, 0")
local ROUNDED_DOWN = "s_round_mode 2; v_add_f32 v0, v1, v2; s_round_mode 0"
proved("two roundings are an ulp apart", "v_cvt_f16_f32 v0, v1", "v_cvt_pkrtz_f16_f32 v0, v1, v2",
  { ulps = 1, outputs = { "v0.l" }, where = "v1 & 0x7fffffff < 0x477fe000" })
refuted("an overflow is not", "v_add_f32 v0, v1, v2", ROUNDED_DOWN, { ulps = 1 })
refuted("a solver finds the one product that is wanted", "v_mul_f32 v3, v1, v2; v_cmp_eq_u32 vcc_lo, 0x4b7e1234, v3; "
  .. "v_xor_b32 v4, 0x1234, v1; v_cmp_eq_u32 s0, 0x45001235, v4; s_and_b32 s0, s0, vcc_lo", "s_mov_b32 s0, 0")
unknown("nothing is known of a dot product's adder", "v_dot2_f32_f16 v0, v1, v2, v3", "v_dot2_f32_f16 v0, v2, v1, v3",
  { ignore_nan = true, time_limit = 2 })

test("a long chain with its operands swapped needs no solver", function()
  local steps = { "v_add_f32 v%d, %s, %s", "v_mul_f32 v%d, %s, %s clamp", "v_fma_f32 v%d, %s, %s, |v0|" }
  local a, b = {}, {}
  for index = 1, 200 do
    local step, last, earlier = steps[index % 3 + 1], "v" .. index, "-v" .. index // 2
    a[index], b[index] = step:format(index + 1, last, earlier), step:format(index + 1, earlier, last)
  end
  for _, mode in ipairs { 0x3f0, FLUSHING } do
    local settings = { ignore_nan = true, outputs = { "v201" }, mode = mode }
    local verdict = verdict_of(table.concat(a, ";"), table.concat(b, ";"), settings)
    test.equal({ verdict.verdict, verdict.method }, { "proved", "simplification" })
  end
end)

local EVERY_MODE = { every_mode = true }

proved("a difference is a sum in every mode", "v_sub_f32 v0, v1, v2", "v_add_f32 v0, v1, -v2", EVERY_MODE)

test("a counterexample sets the mode that it needs", function()
  local verdict = verdict_of("v_fma_f32 v0, v1, v2, 0x80000000", "v_mul_f32 v0, v1, v2", EVERY_MODE)
  test.equal(verdict.verdict, "refuted")
  test.equal(verdict.counterexample.wave:get "mode" & 3, 2, "+0 + -0 is -0 only when rounding down")
  test.contains(table.concat(verdict.counterexample.assignments, "\n"), "mode = ")
end)

test("modes that the code cannot tell apart are tried once", function()
  local function count(code) return verdict_of(code, code, { every_mode = true, samples = 1 }).modes end
  test.equal(count "v_add_nc_u32 v0, v1, v2", 1)
  test.equal(count "v_add_f32 v0, v1, v2", 4 * 4 * 2, "rounding, denormals and IEEE")
  test.equal(count "v_add_f16 v0, v1, v2 clamp", 4 * 4 * 2 * 2 * 2, "with DX10_CLAMP and FP16_OVFL too")
end)
