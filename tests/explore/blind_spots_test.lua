-- What a plain random search would miss: matrix instructions, whose sums random bits turn into NaNs, and floats that
-- reach an output through instructions that have no type.
local test = require "test"
local wavesh = require "wavesh"

local function search(target, a, b, options)
  options = options or {}
  options.samples = options.samples or 64
  return wavesh.target(target):wave():equiv(a, b, options)
end

local function differ(name, ...)
  local arguments = { ... }
  test(name, function() assert(search(table.unpack(arguments)).counterexample) end)
end

local function agree(name, ...)
  local arguments = { ... }
  test(name, function() assert(not search(table.unpack(arguments)).counterexample) end)
end

local MFMA = "v_mfma_f32_16x16x128_f8f6f4 a[0:3], v[0:7], v[8:15], 0"
local SCALED = "v_wmma_scale16_f32_16x16x128_f8f6f4 v[0:7], v[8:23], v[24:39], v[0:7], v[40:41], v[42:43]"
local function ignoring_nan(outputs) return { ignore_nan = true, outputs = outputs } end

differ("fp8 is not bf8 in A", "gfx950", MFMA, MFMA .. " cbsz:1")
differ("nor in B, whatever NaNs are", "gfx950", MFMA, MFMA .. " blgp:1", ignoring_nan())
differ("other scales are seen", "gfx1250", SCALED, SCALED .. " matrix_b_scale:MATRIX_SCALE_ROW1", ignoring_nan())
differ("so is one register of the addend", "gfx1250", SCALED, { "v_mov_b32 v5, 0", SCALED }, ignoring_nan())

test("entries are followed through moves", function()
  local moves = {}
  for index = 0, 15 do moves[#moves + 1] = ("v_mov_b32 v%d, v%d"):format(index, index + 16) end
  local a, b = wavesh.list.join(moves, { MFMA }), wavesh.list.join(moves, { MFMA .. " cbsz:1" })
  assert(search("gfx950", a, b, ignoring_nan()).counterexample)
end)

test("costly code gets fewer samples", function()
  local verdict = wavesh.target "gfx1250":wave():equiv(SCALED, SCALED)
  assert(not verdict.counterexample and verdict.tried < 1000)
end)

-- A multiplication by -1 quiets a NaN and keeps its sign; the xor does neither.
local FLIP = "v_xor_b32 v0, 0x80000000, v1"
local MOVED = { "v_mul_f32 v2, -1.0, v1", "v_mov_b32 v0, v2" }
differ("a moved NaN has a payload", "gfx1030", MOVED, FLIP)
agree("which can be ignored", "gfx1030", MOVED, FLIP, ignoring_nan())
agree("on either side", "gfx1030", FLIP, MOVED, ignoring_nan())
agree("after a select", "gfx1030", { MOVED[1], "v_cndmask_b32 v0, 0, v2, vcc_lo" },
  { FLIP, "v_cndmask_b32 v0, 0, v0, vcc_lo" }, ignoring_nan())
agree("after half of a pair", "gfx1100", { MOVED[1], "v_dual_mov_b32 v3, 0 :: v_dual_mov_b32 v0, v2" }, FLIP,
  ignoring_nan())
agree("in an AGPR", "gfx90a", { MOVED[1], "v_accvgpr_write_b32 a0, v2" }, { FLIP, "v_accvgpr_write_b32 a0, v0" },
  ignoring_nan())
agree("in an f64 that is moved a word at a time", "gfx1030",
  { "v_mul_f64 v[4:5], -1.0, v[2:3]", "v_mov_b32 v0, v4", "v_mov_b32 v1, v5" },
  { "v_mov_b32 v0, v2", "v_xor_b32 v1, 0x80000000, v3" }, ignoring_nan())
differ("an integer that looks like a NaN is none", "gfx1030", { "v_or_b32 v2, 0x7fc00000, v1", "v_mov_b32 v0, v2" },
  "v_or_b32 v0, 0x7fc00001, v1", ignoring_nan())
differ("nor is one that is made from a float", "gfx1030",
  { "v_mul_f32 v2, 2.0, v1", "v_or_b32 v2, 0x7fc00000, v2", "v_mov_b32 v0, v2" }, "v_mov_b32 v0, 0x7fc00000",
  ignoring_nan())
differ("nor is half of a float", "gfx1100",
  { "v_mul_f32 v2, 2.0, v1", "v_mov_b32 v0, 0x7fc00000", "v_mov_b16 v0.l, v2.l" }, "v_mov_b32 v0, 0x7fc00000",
  ignoring_nan())
