-- An op remembers where it last jumped. These loops make that memory wrong.
local test = require "test"
local wavesh = require "wavesh"

local isa = wavesh.target "gfx1100"

local function each_way(name, body)
  test(name, function() body(isa:wave()) end)
  test(name .. ", when watched", function()
    local wave = isa:wave()
    local _ <close> = wave:monitor { statistics = true }
    body(wave)
  end)
end

each_way("one jump goes to two places in turn", function(wave)
  wave:set("s0", 9)
  wave:run(isa:assemble [[
  start:
    s_mov_b32 s2, even - start
  again:
    s_xor_b32 s2, s2, (even - start) ^ (odd - start)
    s_setpc_b64 s[2:3]
  even:
    s_add_u32 s4, s4, 1
  odd:
    s_add_u32 s5, s5, 1
    s_sub_u32 s0, s0, 1
    s_cbranch_scc0 again
  ]])
  test.equal({ wave:get "s4", wave:get "s5" }, { 5, 10 })
end)

each_way("the code after a jump follows the rounding mode of each pass", function(wave)
  wave:set("s0", 9)
  wave:set("v1", wavesh.value.f32(2 ^ -30))
  wave:run(isa:assemble [[
  again:
    s_and_b32 s1, s0, 1
    s_setreg_b32 hwreg(HW_REG_MODE, 0, 2), s1
    v_add_f32 v0, 1.0, v1
    v_and_b32 v0, 1, v0
    v_add_nc_u32 v2, v2, v0
    s_sub_u32 s0, s0, 1
    s_cbranch_scc0 again
  ]])
  test.equal(wave:get("v2", 0), 5)
end)

each_way("the step limit stops a loop at the exact instruction", function(wave)
  local code = isa:assemble "again: v_add_nc_u32 v0, v0, v1\n s_add_u32 s0, s0, 1\n s_branch again"
  wave:set("v1", 1)
  test.fails("limit of 100 steps", wave.run, wave, code, { steps = 100 })
  test.equal({ wave:get("v0", 0), wave:get "s0", wave.pc }, { 34, 33, 4 })
end)
