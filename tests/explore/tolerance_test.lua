-- Which floats count as the same under ignore_nan, ignore_zero_sign and ulps.
local test = require "test"
local wavesh = require "wavesh"

local wave = wavesh.target("gfx1030"):wave()

-- v_max_f32 gives the output its type, and passes on these bits unchanged.
local function giving(type, bits)
  if type == "f32" then return { ("v_mov_b32 v1, %#x"):format(bits), "v_max_f32 v0, v1, v1" } end
  if type == "f16x2" then return { ("v_mov_b32 v1, %#x"):format(bits), "v_pk_max_f16 v0, v1, v1" } end
  if type == "u32" then return { ("v_add_nc_u32 v0, %#x, 0"):format(bits) } end
  local low, high = ("v_mov_b32 v2, %#x"):format(bits & 0xffffffff), ("v_mov_b32 v3, %#x"):format(bits >> 32)
  return { low, high, "v_max_f64 v[0:1], v[2:3], v[2:3]" }
end

local NANS, ZEROS = { ignore_nan = true }, { ignore_zero_sign = true }
local CASES = {
  { "zeros differ by default", "f32", 0, 0x80000000, {}, false },
  { "zeros are alike on request", "f32", 0, 0x80000000, ZEROS, true },
  { "other signs still count", "f32", 1, 0x80000001, ZEROS, false },
  { "a zero is no denormal", "f32", 0, 1, ZEROS, false },
  { "ignoring NaNs leaves zeros apart", "f32", 0, 0x80000000, NANS, false },
  { "NaNs are alike on request", "f32", 0x7fc00001, 0xffc00000, NANS, true },
  { "a NaN is no infinity", "f32", 0x7fc00000, 0x7f800000, NANS, false },
  { "ulps count across a power of two", "f32", 0x3f7fffff, 0x3f800001, { ulps = 2 }, true },
  { "one more is too many", "f32", 0x3f7fffff, 0x3f800002, { ulps = 2 }, false },
  { "the two zeros are one step", "f32", 0x80000001, 1, { ulps = 2 }, true },
  { "both sides of zero count", "f32", 0x80000002, 1, { ulps = 2 }, false },
  { "infinity is near no number", "f32", 0x7f7fffff, 0x7f800000, { ulps = 4 }, false },
  { "NaNs are not near each other", "f32", 0x7fc00000, 0x7fc00001, { ulps = 4 }, false },
  { "each half has its own allowance", "f16x2", 0x3c014000, 0x3c004001, { ulps = 1 }, true },
  { "either half can exceed it", "f16x2", 0x3c024000, 0x3c004000, { ulps = 1 }, false },
  { "a limit past the format's range holds all", "f16x2", 0x7bff, 0xfbff, { ulps = 0x10000 }, true },
  { "an f64 counts across its words", "f64", 0x3fefffffffffffff, 0x3ff0000000000000, { ulps = 1 }, true },
  { "its high word is no float of its own", "f64", 0x3ff0000100000000, 0x3ff0000000000000, { ulps = 1 }, false },
  { "integers get no allowance", "u32", 100, 101, { ulps = 1 }, false },
}

for _, case in ipairs(CASES) do
  local name, type, a, b, allowances, agree = table.unpack(case)
  test(name, function()
    local options = { outputs = { type == "f64" and "v[0:1]" or "v0" } }
    for key, value in pairs(allowances) do options[key] = value end
    test.equal(wave:equiv(giving(type, a), giving(type, b), options).equal, agree)
  end)
end

test("the verdict names what it allowed", function()
  local line = "equiv v_sub_f16 v0, 0, v1 vs v_mul_f16 v0, -1.0, v1 --ignore-zero-sign --ignore-nan"
  test.contains(test.wavesh { "-t", "gfx1030", "-c", line }.out, "but for NaN payloads and the sign of zero")
end)
