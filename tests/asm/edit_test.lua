-- Copies of an instruction with other operands, another mnemonic or another target.
local test = require "test"
local wavesh = require "wavesh"

local function target_of(name)
  local processor, wave = name:match "([^/]+)/?(%d*)"
  return wavesh.target(processor, { wave = tonumber(wave) })
end

local function encode(target, text) return assert(target_of(target):encode(text)) end

local function outcome(inst, why) return inst and inst.text or why.message end

local function retargeted(from, text, to) return outcome(encode(from, text):retarget(target_of(to))) end

test("lane masks take the other wave size, and no other operand does", function()
  test.equal(retargeted("gfx1100/64", "v_add_co_u32 v0, null, v1, v2", "gfx1250"), "v_add_co_u32 v0, null, v1, v2")
  test.equal(retargeted("gfx1030", "v_cndmask_b32 v0, v1, 1, s4", "gfx900"), "v_cndmask_b32_e64 v0, v1, 1, s[4:5]")
  test.equal(retargeted("gfx900", "v_cmp_eq_u64 vcc, vcc, v[2:3]", "gfx1100"), "v_cmp_eq_u64_e32 vcc_lo, vcc, v[2:3]")
  test.equal(retargeted("gfx900", "v_cmp_eq_u32 ttmp[2:3], 0, v2", "gfx1100"), "v_cmp_eq_u32_e64 ttmp2, 0, v2")
end)

test("another target has its own names and encodings", function()
  test.equal(retargeted("gfx900", "s_andn2_b32 s0, s1, 7", "gfx1100"), "s_and_not1_b32 s0, s1, 7")
  test.equal(retargeted("gfx900", "v_add_co_u32 v0, vcc, v1, v2", "gfx1030"), "v_add_co_u32 v0, vcc_lo, v1, v2")
  test.equal(retargeted("gfx1200", "v_dual_min_num_f32 v0, v1, v2 :: v_dual_max_num_f32 v3, v4, v5", "gfx1100"),
    "v_dual_min_f32 v0, v1, v2 :: v_dual_max_f32 v3, v4, v5")
  test.equal(retargeted("gfx900", "v_mad_f32 v0, v1, v2, v3", "gfx1100"), "no such instruction")
end)

test("a half is carried over in op_sel, or refused", function()
  test.equal(retargeted("gfx1100", "v_add_f16 v0.l, -v1.l, v2.l", "gfx900"), "v_add_f16_e64 v0, -v1, v2")
  test.equal(retargeted("gfx1100", "v_fma_f16 v0.l, v1.h, v2.l, v3.l", "gfx900"),
    "v_fma_f16 v0, v1, v2, v3 op_sel:[1,0,0,0]")
  test.contains(retargeted("gfx1100", "v_add_f16 v0.l, v1.h, v2.l", "gfx900"), "takes no op_sel")
end)

test("a 64-bit literal shrinks only if its value stays", function()
  test.equal(retargeted("gfx1250", "s_mov_b64 s[0:1], lit64(0x1234)", "gfx1200"), "s_mov_b64 s[0:1], 0x1234")
  test.contains(retargeted("gfx1250", "v_ceil_f64 v[0:1], lit64(0x7b)", "gfx1200"), "no 64-bit literals")
end)

test("what is illegal on the other target says so", function()
  local moved = encode("gfx1030", "v_add_f32 v0, s1, s2"):retarget(target_of "gfx900")
  test.equal({ moved.text, moved.legal }, { "v_add_f32_e64 v0, s1, s2", false })
end)

test("other operands keep their signs, and the encoding if it has room", function()
  local function with(text, ...) return outcome(encode("gfx1100", text):with_operands(...)) end
  test.equal(with("v_add_f32 v0, v1, v1", { dst = "v7", src0 = "0.5" }), "v_add_f32_e32 v7, 0.5, v1")
  test.equal(with("v_add_f32 v0, v1, v1", { src1 = "s2" }), "v_add_f32_e64 v0, v1, s2")
  test.equal(with("v_add_f32_e64 v0, -|v1|, -v2 clamp", { src0 = "s3", src1 = "1" }),
    "v_add_f32_e64 v0, -|s3|, neg(1) clamp")
  test.equal(with("v_fma_f16 v0.h, v1.h, v2.l, v3.l", { src0 = "v5.l", src1 = "v6.h" }),
    "v_fma_f16 v0.h, v5.l, v6.h, v3.l op_sel:[0,1,0,1]")
  test.equal(with("global_load_b32 v0, v1, s[2:3] offset:8", { base = "s[8:9]" }),
    "global_load_b32 v0, v1, s[8:9] offset:8")
  test.equal(with("v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v3, v2", {}, { src0 = "s4" }),
    "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v3, s4")
  test.contains(with("v_mov_b32 v0, v1", { src1 = "v2" }), "has no operand src1")
  test.contains(with("v_mov_b32 v0, v1", { source = "v2" }), "has no operand source")
  test.contains(with("v_mov_b32 v0, v1", {}, { src0 = "v2" }), "has no second half")
  test.contains(with("v_fmac_f32 v0, v1, v2", { src2 = "v3" }), "is implied")
  test.contains(with("v_add_f32_e64 v0, v1, v2 clamp", { src1 = "v3 ; x" }), "no comment")
end)

test("another mnemonic takes the same operands and modifiers", function()
  local inst = encode("gfx1100", "v_add_f32 v0, v1, v2")
  test.equal(outcome(inst:with_mnemonic "v_sub_f32_e64"), "v_sub_f32_e64 v0, v1, v2")
  test.contains(outcome(inst:with_mnemonic "v_mov_b32"), "no more operands")
end)

test("registers and operands have a kind", function()
  local isa = target_of "gfx900"
  for name, kind in pairs {
    ["s[2:3]"] = "sgpr", v1 = "vgpr", ttmp3 = "ttmp", exec_hi = "exec", vcc_lo = "vcc", m0 = "m0", scc = "scc",
    mode = "mode", flat_scratch_hi = "flat_scratch",
  } do
    test.equal(isa:register(name).kind, kind, name)
  end
  local operands = encode("gfx1100", "v_add_co_u32 v0, null, -3, exec_lo").operands
  test.equal({ operands[2].register_kind, operands[3].integer, operands[4].register_kind }, { "null", -3, "exec" })
  test.equal(operands[3].register_kind, nil)
end)

test("a swap of neighbours is one edit", function()
  test.equal({ wavesh.edit_distance("sweep", "swepe"), wavesh.edit_distance("kitten", "sitting") }, { 1, 3 })
end)
