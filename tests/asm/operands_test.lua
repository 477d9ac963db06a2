-- What an instruction's operands are, and what a target says of its opcodes.
local test = require "test"
local wavesh = require "wavesh"

for _, case in ipairs {
  { "gfx900", "global_atomic_cmpswap v0, v1, v[2:3], s[4:5] glc", "dst v0, addr v1, data0 v[2:3], base s[4:5]" },
  { "gfx900", "global_atomic_add v[0:1], v2, off", "addr v[0:1], data0 v2" },
  { "gfx1100", "buffer_atomic_cmpswap_b32 v[2:3], off, s[4:7], 8 glc", "dst v2, data0 v[2:3], base s[4:7], soffset 8" },
  { "gfx900", "buffer_load_dword v1, s[4:7], s8 offen lds", "addr v1, base s[4:7], soffset s8" },
  { "gfx803", "s_load_dword s0, s[2:3], s4", "dst s0, base s[2:3], soffset s4" },
  { "gfx1100", "s_load_b32 s0, s[2:3], 0x10", "dst s0, base s[2:3]" },
  { "gfx1030", "scratch_store_dword off, v1, off", "data0 v1" },
} do
  test("the operands of " .. case[2], function()
    local texts = {}
    for index, operand in ipairs(wavesh.target(case[1]):encode(case[2]).operands) do
      texts[index] = operand.role .. " " .. operand.text
    end
    test.equal(table.concat(texts, ", "), case[3])
  end)
end

test("the operands of a pair say which half they are in", function()
  local pair, halves = wavesh.target("gfx1100"):encode "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v3, v2", {}
  for index, operand in ipairs(pair.operands) do halves[index] = operand.in_second_half or false end
  test.equal(halves, { false, false, true, true })
end)

test("only a constant has a value, and an example's literal is 3 in its type", function()
  local isa = wavesh.target "gfx1250"
  for mnemonic, three in pairs { v_fmaak_f16 = 0x4200, v_fmaak_f32 = 0x40400000, v_fmaak_f64 = 0x4008 << 48 } do
    local operands = isa:encode(isa:opcode(mnemonic).example).operands
    test.equal({ operands[4].value, operands[1].value }, { three })
  end
end)

test("an opcode lists the modifiers of its sources", function()
  local isa = wavesh.target "gfx900"
  test.equal(isa:opcode("v_add_f32").source_modifiers, "neg abs")
  test.equal(isa:opcode("v_add_u32").source_modifiers, "sext")
  test.equal(isa:opcode("v_pk_add_f16").source_modifiers, nil)
end)

test("the names that a modifier or a symbolic operand takes", function()
  local gfx900, gfx1200 = wavesh.target "gfx900", wavesh.target "gfx1200"
  test.equal(gfx900:values("v_mov_b32", "dst_unused:"), { "UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE" })
  test.equal(gfx900:values "s_waitcnt", { "vmcnt", "expcnt", "lgkmcnt" })
  test.equal(gfx900:values "v_mov_b32", {})
  local hints = gfx1200:values("global_load_b32", "th:")
  test.equal(#hints, 7)
  for _, hint in ipairs(hints) do assert(gfx1200:encode("global_load_b32 v0, v[2:3], off th:" .. hint)) end
end)

-- Vega section 12.5 and RDNA3 section 16.5, S_WAITCNT.
test("the diagram says where the counters lie", function()
  local function meaning(target) return wavesh.target(target):encode("s_waitcnt vmcnt(17)").layout[3].meaning end
  test.equal(meaning "gfx900", "vmcnt[15:14,3:0]=17 expcnt[6:4]=7 lgkmcnt[11:8]=15")
  test.equal(meaning "gfx1100", "vmcnt[15:10]=17 expcnt[2:0]=7 lgkmcnt[9:4]=63")
end)

test("slips that the prompt warns of", function()
  local function slip(target, text)
    local warning = require "shell.lines.lint"(text, assert(wavesh.target(target):encode(text)))[1]
    return warning and warning.note
  end
  test.equal(slip("gfx900", "v_mul_f32 v0, 1/2, v1"), "write the float itself: 0.5")
  test.equal(slip("gfx900", "v_fma_f32 v0, 3, v1, v2"), "for the number, write 3.0")
  test.equal(slip("gfx900", "v_mov_b32 v0, v1 row_shr:1 bound_ctrl:0"), "leave it out to keep the bit clear")
  test.equal(slip("gfx1100", "v_mov_b32 v0, v1 row_shr:1 bound_ctrl:0"), nil)
  test.contains(slip("gfx900", "v_pk_fma_f16 v0, v1, v1, v1 op_sel_hi:[1,0]"), "one for each source")
  test.equal(slip("gfx900", "v_pk_add_f16 v0, v1, v1 op_sel_hi:[1,0]"), nil)
  test.equal(slip("gfx906", "v_fma_mix_f32 v0, v1, v1, v1 op_sel_hi:[1]"), nil)
  test.equal(slip("gfx900", "v_fma_f32 v0, 0, 2.0, v2"), nil)
  test.equal(slip("gfx900", "v_ldexp_f32 v0, v1, 3"), nil)
end)
