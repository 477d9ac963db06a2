-- Targets by name, and the tables against an installed LLVM.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

test("a target has many names, in any case", function()
  for name, processor in pairs {
    RDNA3 = "gfx1100", cdna4 = "gfx950", MI300X = "gfx942", Navi31 = "gfx1100", tahiti = "gfx600",
    GFX90A = "gfx90a", ["gfx90a:sramecc+:xnack-"] = "gfx90a", ["gfx11-generic"] = "gfx11-generic",
  } do
    test.equal(wavesh.target(name).name, processor)
  end
end)

test("wave sizes", function()
  test.equal({ wavesh.target("gfx950").wave_size, wavesh.target("gfx1010").wave_size }, { 64, 32 })
  test.equal(wavesh.target("gfx1201", { wave = 64 }).wave_size, 64)
  test.fails("gfx900 has only wave64", wavesh.target, "gfx900", { wave = 32 })
  test.fails("gfx1250 has only wave32", wavesh.target, "gfx1250", { wave = 64 })
  test.fails("32 or 64", wavesh.target, "gfx1100", { wave = 16 })
end)

test("a wrong name says what would work", function()
  test.fails("did you mean gfx1100?", wavesh.target, "gfx11000")
  test.fails("gfx1100 has no xnack setting", wavesh.target, "gfx1100:xnack+")
  test.fails("settings are xnack+", wavesh.target, "gfx90a:xnack")
end)

test("generations form a tree", function()
  for name, has in pairs { gfx90a = true, gfx942 = false, gfx1010 = true, gfx1030 = false } do
    test.equal(wavesh.target(name):encode "v_mad_f32 v0, v1, v2, v3" ~= nil, has, name)
  end
end)

test("the tables agree with LLVM 22", function()
  test.needs "llvm-mc-22"
  local tool = test.source .. "/tests/tools/compare_llvm.lua"
  local result = process.run { os.getenv "WAVESH", tool, "llvm-mc-22", "gfx700", "gfx950", "gfx1030", "gfx1250" }
  assert(result.status == 0, result.out .. result.err)
end)
