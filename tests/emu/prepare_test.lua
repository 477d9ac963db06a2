-- What holds for every family when an instruction is prepared.
local test = require "test"
local wavesh = require "wavesh"

test("a write to a trap handler's register is marked as assumed", function()
  local wave = wavesh.target "gfx1100":wave()
  test.equal(wave:basis "s_mov_b32 ttmp0, 1", "assumed")
  test.equal(wave:basis "s_mov_b32 s0, ttmp0", "measured")
end)

test("a reserved operand code is not run", function()
  local isa = wavesh.target "gfx1100"
  local wave = isa:wave()
  wave:set("v0", 7)
  test.fails("reserved", wave.exec, wave, isa:encode "v_mov_b32 v0, 0":with { src0 = 220 })
  test.equal(wave:get("v0", 0), 7)
end)

test("a register past the end of its file is not run", function()
  local isa = wavesh.target "gfx1100"
  local wave = isa:wave()
  test.fails("past the end", wave.exec, wave, isa:encode "v_add_f64 v[0:1], 0, 0":with { vdst = 255 })
end)

test("an instruction that is executed again follows a change of mode", function()
  local wave = wavesh.target "gfx1100":wave()
  local add = wave.target:encode "v_add_f32 v0, 1.0, v1"
  wave:set("v1", wavesh.value.f32(2 ^ -30))
  wave:exec(add)
  test.equal(wave:get("v0", 0), 0x3f800000)
  wave:set_mode("round32", "up")
  wave:exec(add)
  test.equal({ wave:get("v0", 0), wave.pc }, { 0x3f800001, 8 })
end)

test("an instruction that comes back to an earlier MODE runs under it", function()
  local isa = wavesh.target "gfx900"
  local wave = isa:wave()
  -- 1 + 2^-24 is 1 but when rounding up, which is one of each four values of MODE. There are 64, each met three times.
  wave:run(isa:assemble [[
    again: s_setreg_b32 hwreg(HW_REG_MODE, 0, 6), s0
    v_mov_b32 v1, 0x33800000
    v_add_f32 v1, 1.0, v1
    v_and_b32 v1, 1, v1
    v_mad_u32_u24 v2, v1, s0, v2
    s_add_u32 s0, s0, 1
    s_cmp_lt_u32 s0, 192
    s_cbranch_scc1 again]])
  local sum = 0
  for round = 1, 191, 4 do sum = sum + round end
  test.equal(wave:get("v2", 0), sum)
end)

test("a loop that runs through every MODE is stopped", function()
  local isa = wavesh.target "gfx900"
  local wave = isa:wave()
  local code = isa:assemble "again: s_add_u32 s0, s0, 1\ns_setreg_b32 hwreg(HW_REG_MODE), s0\ns_branch again"
  test.fails("values of MODE", wave.run, wave, code)
end)

test("src_vccz and src_execz read their masks", function()
  for target, wanted in pairs { gfx900 = "vcc b64 exec b64", gfx1030 = "vcc b32 exec b32" } do
    local isa = wavesh.target(target)
    local a, b = table.unpack(isa:wave():footprint(isa:encode "s_and_b32 s0, src_vccz, src_execz").reads)
    test.equal(table.concat({ a.name, a.type, b.name, b.type }, " "), wanted)
  end
end)
