-- The traits of the ISA tables, against what instructions do.
local test = require "test"
local wavesh = require "wavesh"

local function each_example(visit)
  for _, isa in ipairs(wavesh.generations()) do
    for _, mnemonic in ipairs(isa:mnemonics()) do
      local opcode = isa:opcode(mnemonic)
      visit(isa, opcode, assert(isa:encode(opcode.example)))
    end
  end
end

test("every opcode has a unit, and only a branch can be conditional, direct, a call or a return", function()
  each_example(function(_, opcode)
    local traits = opcode.traits
    assert(traits.unit, opcode.id)
    assert(traits.branch or not (traits.conditional or traits.direct or traits.call or traits.returns), opcode.id)
  end)
end)

test("a scalar instruction jumps only if it is a branch, and a direct one to its target", function()
  local jumped = {}
  each_example(function(isa, opcode, example)
    if opcode.traits.unit ~= "salu" and opcode.traits.unit ~= "control" or opcode.traits.ends then return end
    local inst = opcode.traits.direct and example:with { simm16 = 0xfff0 } or example
    for _, bits in ipairs { 0, 1 } do
      local wave <close> = isa:wave()
      for _, register in ipairs { "scc", "vcc", "exec" } do wave:set(register, bits) end
      local ran = pcall(wave.exec, wave, inst)
      if ran and wave.pc ~= #inst.bytes and wave.pc ~= 0 then
        assert(opcode.traits.branch, opcode.id)
        if opcode.traits.direct then test.equal({ wave.pc, inst:branch_target() }, { -60, -60 }, opcode.id) end
        jumped[opcode.id] = true
      end
    end
  end)
  for _, id in ipairs { "s_branch", "s_cbranch_vccz", "s_call_i64", "s_subvector_loop_begin" } do
    assert(jumped[id], id)
  end
end)

test("an instruction and its opcode have the same traits", function()
  local isa = wavesh.target "gfx1030"
  for text, wanted in pairs {
    ["s_cbranch_scc1 2"] = { unit = "control", branch = true, conditional = true, direct = true },
    ["s_swappc_b64 s[0:1], s[2:3]"] = { unit = "control", branch = true, call = true },
    ["s_setpc_b64 s[0:1]"] = { unit = "control", branch = true, returns = true },
    ["v_rcp_f32 v0, v1"] = { unit = "trans" },
    ["v_dot2_f32_f16 v0, v1, v2, v3"] = { unit = "dot" },
    ["v_mbcnt_lo_u32_b32 v0, -1, 0"] = { unit = "valu" },
    ["v_readlane_b32 s0, v0, 1"] = { unit = "valu", cross_lane = true },
    ["ds_bpermute_b32 v0, v1, v2"] = { unit = "lds", cross_lane = true },
  } do
    local inst = isa:encode(text)
    test.equal(inst.traits, isa:info(inst.mnemonic).traits, text)
    for _, name in ipairs { "unit", "branch", "conditional", "direct", "call", "returns", "cross_lane" } do
      test.equal(inst.traits[name], wanted[name], text .. ": " .. name)
    end
  end
  test.equal(isa:encode("s_branch 3"):branch_target(0x100), 0x110)
  test.equal(isa:encode("s_movk_i32 s0, 3"):branch_target(0x100), nil)
end)

test("the statistics count a subvector loop as a branch", function()
  local wave = wavesh.target("gfx1030", { wave = 64 }):wave()
  local monitor = wave:monitor { statistics = true }
  wave:exec "s_subvector_loop_begin s0, 1"
  test.equal(monitor:statistics().by_instruction[1].class, "branch")
end)
