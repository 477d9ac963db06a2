-- The pipeline's rules, one case a line. Expected values are worked out from the manuals.
local cases = require "cases"
local test = require "test"
local wavesh = require "wavesh"

local IEEE, DX10, OVFL, KEEP, UP, DOWN, ZERO = 0x200, 0x100, 1 << 23, 0xf0, 0x5, 0xa, 0xf
local ONE, TWO, HALF, INF, SIGN = 0x3f800000, 0x40000000, 0x3f000000, 0x7f800000, 0x80000000
local QNAN, SNAN, DEFAULT_NAN, MAX = 0x7fc00001, 0x7f800002, 0xffc00000, 0x7f7fffff
local function LANE(lane) return lane end

local function case(target, ...) cases.on(target)(...) end

-- The legacy multiply-add: rounded twice as mac, once as fmac, and zero times infinity is zero.
local close = { v0 = 0xbf801000, v1 = 0x3f800800, v2 = 0x3f800800 }
for _, target in ipairs { "gfx600", "gfx700", "gfx1010" } do
  case(target, "v_mac_legacy_f32 v0, v1, v2", close, { v0 = 0 })
  case(target, "v_mad_legacy_f32 v3, v1, v2, v0", close, { v3 = 0 })
  case(target, "v_mac_legacy_f32 v0, 0, v2", { v0 = TWO, v2 = INF }, { v0 = TWO })
end
for target, mnemonic in pairs { gfx1030 = "v_fmac_legacy_f32", gfx1100 = "v_fmac_dx9_zero_f32" } do
  case(target, mnemonic .. " v0, v1, v2", close, { v0 = 0x33800000 })
  case(target, "v_fma_legacy_f32 v3, v1, v2, v0", close, { v3 = 0x33800000 })
  case(target, mnemonic .. " v0, 0, v2", { v0 = TWO, v2 = INF }, { v0 = TWO })
end
test("the legacy multiply-add is VOP2 opcode 6, which gfx8 and gfx9 give to another instruction", function()
  local bytes = wavesh.target("gfx600"):encode("v_mac_legacy_f32 v0, v1, v2").bytes
  test.equal(bytes, string.pack("<I4", 6 << 25 | 2 << 9 | 257))
  for target, mnemonic in pairs { gfx700 = "v_mac_legacy_f32", gfx1010 = "v_mac_legacy_f32",
    gfx1030 = "v_fmac_legacy_f32", gfx1100 = "v_fmac_dx9_zero_f32" } do
    test.equal(wavesh.target(target):decode(bytes).mnemonic, mnemonic)
    test.equal(wavesh.target("gfx803"):encode(mnemonic .. " v0, v1, v2"), nil)
    test.equal(wavesh.target("gfx900"):encode(mnemonic .. " v0, v1, v2"), nil)
  end
end)
case("gfx900", "v_mad_f32 v0, v1, 0.5, v2", { v1 = 0x00800000, v2 = 0x00800000 }, { v0 = 0x00800000 })
case("gfx900", "v_madmk_f32 v0, v1, 0x40400000, v2", { v1 = TWO, v2 = ONE }, { v0 = 0x40e00000 })
case("gfx1100", "v_mullit_f32 v0, v1, v1, 0", { v1 = ONE }, { v0 = SIGN | MAX })

-- v_mad_mix flushes in every mode, as Mesa's ACO expects, and rounds its sum to f32 before f16.
case("gfx900", "v_mad_mix_f32 v0, v1, 1.0, 0 op_sel_hi:[1,0,0]", { v1 = 1 }, { v0 = 0 })
case("gfx906", "v_fma_mix_f32 v0, v1, 1.0, 0 op_sel_hi:[1,0,0]", { v1 = 1 }, { v0 = 0x33800000 })
local over_a_tie = { v1 = 0x3f801000, v2 = 0x30800000 }
case("gfx900", "v_mad_mixlo_f16 v0, 1.0, v1, v2", over_a_tie, { v0 = 0x3c00 })
case("gfx906", "v_fma_mixlo_f16 v0, 1.0, v1, v2", over_a_tie, { v0 = 0x3c01 })

-- bf16 takes modifiers as f16 does, with its own constants.
case("gfx1100", "v_dot2_bf16_bf16 v0, -|v1|, v2, 1.0", { v1 = 0xc0003f80, v2 = 0x40804040 }, { v0 = 0xc120 })
case("gfx950", "v_cvt_f32_bf16 v0, -|v1|", { v1 = 0x4020 }, { v0 = 0xc0200000 })
case("gfx1250", "v_pk_fma_bf16 v0, v1, v2, v3 op_sel:[1,0,0] neg_lo:[0,1,0]",
  { v1 = 0x40003f80, v2 = 0x40804040, v3 = 0x3f803f80 }, { v0 = 0x4110c0a0 })

-- Selects and signs.
local halves = { v0 = 0xaaaabbbb, v1 = 0x40003c00, v2 = 0x44004200 }
case("gfx1100", "v_pk_add_f16 v0, v1, v2 op_sel:[1,0] op_sel_hi:[0,1]", halves, { v0 = 0x45004500 })
case("gfx1100", "v_pk_add_f16 v0, v1, v2 neg_lo:[1,0] neg_hi:[0,1]", halves, { v0 = 0xc0004000 })
case("gfx1100", "v_pk_add_f16 v0, v1, 0x44004200 op_sel:[0,1] op_sel_hi:[1,0]", halves, { v0 = 0x45004500 })
-- LLVM folds the fneg of a half into the integer opcode that takes its bits.
case("gfx900", "v_pk_add_u16 v0, v1, v2 neg_lo:[0,1] neg_hi:[0,1]", { v1 = 0x10001, v2 = 0x80020003 },
  { v0 = 0x00038004 })
case("gfx1100", "v_pk_mul_f16 v0, v1, v2 clamp", halves, { v0 = 0x3c003c00 })
case("gfx1100", "v_add_f16 v0.h, -v1.h, v2.l", halves, { v0 = 0x3c00bbbb })
case("gfx1100", "v_add_f16 v0.l, s1, v2.l op_sel:[1,0,0]", { s1 = 0x40003c00, v2 = 0x4200 }, { v0 = 0x4500 })
case("gfx1100", "v_swap_b16 v1.h, v2.l", halves, { v1 = 0x42003c00, v2 = 0x44004000 })
case("gfx1100", "v_cndmask_b32 v0, -v1, |v2|, s0", { v1 = 1, v2 = SIGN | SNAN, s0 = 2 },
  { ["v0[0]"] = SIGN | 1, ["v0[1]"] = SNAN })
case("gfx1100", "v_fma_mix_f32 v0, -|v1|, 2.0, 1.0 op_sel:[1,0,0] op_sel_hi:[1,0,1]", halves, { v0 = 0xc0400000 })
case("gfx900", "v_mad_mixhi_f16 v0, v1, v2, v1 op_sel_hi:[1,1,1]", halves, { v0 = 0x4400bbbb })
-- Modifiers that LLVM's syntax lacks. The manuals' own examples negate with v_mov; the rest was measured on gfx1036.
for _, row in ipairs {
  { "gfx900", "v_mov_b32_e64 v0, -v1", SIGN | 0x183 },
  { "gfx900", "v_mov_b32_dpp v0, -v1 quad_perm:[0,1,2,3]", SIGN | 0x183 },
  { "gfx1200", "v_movrels_b32_e64 v0, -|v2|", SIGN | 1 },
  { "gfx1100", "v_mov_b16_e64 v0.l, -v1.l", 0x8183 },
  { "gfx1030", "v_or_b32_sdwa v0, -v1, |v2| src0_sel:BYTE_0", SIGN | 0x83 },
  { "gfx1030", "v_alignbit_b32 v0, |v2|, -v1, 0", SIGN | 0x183 },
  { "gfx1030", "v_dot4_i32_i8 v0, v1, v2, 0 op_sel:[0,1,0] op_sel_hi:[1,0,1]", -128 & 0xffffffff },
} do
  local target, text, wanted = table.unpack(row)
  test(("%s: %s"):format(target, text), function()
    local wave = wavesh.target(target):wave()
    wave:set("v1", 0x183)
    wave:set("v2", SIGN | 1)
    wave:exec(assert(wave.target:encode(text, { permissive = true })))
    test.equal(wave:get("v0", 0), wanted)
  end)
end
local dwords = { v2 = ONE, v3 = TWO, v4 = HALF, v5 = 0x40800000, s0 = ONE, s1 = TWO }
case("gfx942", "v_pk_mul_f32 v[0:1], v[2:3], v[4:5] op_sel:[1,0] neg_hi:[1,0]", dwords, { v0 = ONE, v1 = 0xc1000000 })
case("gfx942", "v_pk_mov_b32 v[0:1], v[2:3], v[4:5] op_sel:[1,0]", dwords, { v0 = TWO, v1 = HALF })
case("gfx942", "v_pk_add_f32 v[0:1], s[0:1], v[2:3]", dwords, { v0 = TWO, v1 = 0x40800000 })
test("gfx1250: a packed f32 instruction reads one SGPR twice, although op_sel_hi illegally names the next", function()
  local isa = wavesh.target "gfx1250"
  local wave = isa:wave()
  for name, value in pairs(dwords) do wave:set(name, value) end
  wave:run(isa:encode("v_pk_add_f32 v[0:1], s[0:1], v[2:3]", { permissive = true }).bytes)
  test.equal({ wave:get("v0", 0), wave:get("v1", 0) }, { TWO, 0x40400000 })
end)

-- The other half of a 16-bit result.
case("gfx803", "v_fma_f16 v0, v1, v2, v1", halves, { v0 = 0x4400 })
case("gfx900", "v_add_f16 v0, v1, v2", halves, { v0 = 0x4400 })
case("gfx900", "v_fma_legacy_f16 v0, v1, v2, v1", halves, { v0 = 0x4400 })
case("gfx900", "v_fma_f16 v0, v1, v2, v1", halves, { v0 = 0xaaaa4400 })
case("gfx900", "v_fma_f16 v0, v1, v2, v1 op_sel:[0,0,0,1]", halves, { v0 = 0x4400bbbb })
case("gfx1010", "v_add_f16 v0, v1, v2", halves, { v0 = 0xaaaa4400 })
case("gfx1200", "v_s_rcp_f16 s0, s1", { s0 = 0xffffffff, s1 = 0x4000, exec = 0 }, { s0 = 0x3800 })
test("gfx9's legacy multiply-adds obey the destination's op_sel", function()
  local wave = wavesh.target "gfx900":wave()
  wave:set("v0", 0xaaaabbbb)
  wave:set("v1", 0x3c00)
  wave:exec(wave.target:encode "v_mad_legacy_f16 v0, v1, v1, v1":with { op_sel = 8 })
  test.equal(wave:get("v0", 0), 0x4000bbbb)
end)

-- SDWA.
local bytes = { v0 = 0xaabbccdd, v1 = 0x1280f034, v2 = 1 }
case("gfx900", "v_mov_b32_sdwa v0, sext(v1) src0_sel:BYTE_2", bytes, { v0 = 0xffffff80 })
case("gfx900", "v_mov_b32_sdwa v0, v1 dst_sel:BYTE_1 dst_unused:UNUSED_PAD src0_sel:BYTE_1", bytes, { v0 = 0xf000 })
case("gfx900", "v_mov_b32_sdwa v0, v1 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT src0_sel:BYTE_1", bytes,
  { v0 = 0xfffff000 })
case("gfx803", "v_mov_b32_sdwa v0, v1 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE", bytes, { v0 = 0xf034ccdd })
case("gfx1030", "v_mul_f16_sdwa v0, -v1, v2 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:WORD_1", halves,
  { v0 = 0xc6000000 })
case("gfx900", "v_cmp_lt_i32_sdwa s[0:1], sext(v1), v2 src0_sel:WORD_0", bytes, { ["s[0:1]"] = -1 })

-- DPP.
local lanes = { v0 = 99, v1 = LANE }
case("gfx900", "v_mov_b32 v0, v1 wave_shr:1", lanes, { ["v0[0]"] = 99, ["v0[16]"] = 15, ["v0[63]"] = 62 })
case("gfx900", "v_mov_b32 v0, v1 wave_rol:1", lanes, { ["v0[0]"] = 1, ["v0[63]"] = 0 })
case("gfx900", "v_mov_b32 v0, v1 row_bcast:15 row_mask:0xa", lanes,
  { ["v0[20]"] = 15, ["v0[40]"] = 99, ["v0[50]"] = 47 })
case("gfx900", "v_mov_b32 v0, v1 row_bcast:31 row_mask:0xc", lanes,
  { ["v0[20]"] = 99, ["v0[40]"] = 31, ["v0[50]"] = 31 })
case("gfx900", "v_mov_b32 v1, v1 row_ror:3 bank_mask:0x9", lanes, { ["v1[0]"] = 13, ["v1[4]"] = 4, ["v1[31]"] = 28 })
case("gfx90a", "v_mov_b32 v0, v1 row_newbcast:2", lanes, { ["v0[0]"] = 2, ["v0[63]"] = 50 })
case("gfx942", "v_mov_b64 v[2:3], v[0:1] row_newbcast:2", lanes, { ["v2[20]"] = 99, ["v3[20]"] = 18 })
case("gfx1030", "v_mov_b32 v0, v1 row_xmask:5", lanes, { ["v0[0]"] = 5, ["v0[20]"] = 17 })
local gapped = { v0 = 99, v1 = LANE, exec = 0xfffffffd }
case("gfx1030", "v_mov_b32 v0, v1 row_shr:1", gapped, { ["v0[1]"] = 99, ["v0[2]"] = 99, ["v0[3]"] = 2 })
case("gfx1030", "v_mov_b32 v0, v1 row_shr:1 bound_ctrl:1", gapped, { ["v0[0]"] = 0, ["v0[1]"] = 99, ["v0[2]"] = 0 })
case("gfx1030", "v_mov_b32 v0, v1 row_shr:1 fi:1", gapped, { ["v0[0]"] = 99, ["v0[2]"] = 1 })
case("gfx1030", "v_mov_b32 v0, v1 dpp8:[1,0,7,0,0,0,0,0]", gapped, { ["v0[0]"] = 0, ["v0[8]"] = 9, ["v0[10]"] = 15 })
case("gfx1030", "v_mov_b32 v0, v1 dpp8:[1,0,7,0,0,0,0,0] fi:1", gapped, { ["v0[0]"] = 1 })
case("gfx1100", "v_cmp_ne_u32 vcc_lo, v1, v0 row_shr:1 row_mask:1", lanes, { vcc = 0xfffe })
case("gfx1100", "v_interp_p10_f32 v0, v1, v2, v1", { v1 = LANE, v2 = TWO }, { ["v0[0]"] = 2, ["v0[7]"] = 14 })

-- DPP moves src1 of the reversed integer opcodes (LLVM's pull request 216835), but not of the shifts from gfx11 on.
local pair = { v0 = 99, v1 = LANE, v2 = function(lane) return 100 * lane end }
for target, subrev in pairs { gfx900 = "v_subrev_u32", gfx1030 = "v_subrev_nc_u32", gfx1200 = "v_subrev_nc_u32" } do
  case(target, subrev .. " v0, v1, v2 row_shr:1", pair, { ["v0[0]"] = 99, ["v0[5]"] = 400 - 5 })
  case(target, "v_subrev_f32 v0, v1, v2 row_shr:1", pair, { ["v0[5]"] = 500 - 4 })
end
case("gfx1030", "v_subrev_nc_u32 v0, v1, v2 row_ror:1 bound_ctrl:1", { v1 = 1, v2 = 5, exec = 0xfffffffd },
  { ["v0[2]"] = 0xffffffff, ["v0[3]"] = 4 })
case("gfx1030", "v_lshlrev_b32 v0, v1, v2 dpp8:[0,0,1,0,0,0,0,0]", pair, { ["v0[2]"] = 100 << 2 })
case("gfx1100", "v_lshlrev_b32 v0, v1, v2 dpp8:[0,0,1,0,0,0,0,0]", pair, { ["v0[2]"] = 200 << 1 })

-- Masks.
case("gfx900", "v_cmpx_gt_u32 s[0:1], 4, v1", { v1 = LANE, exec = 0xfe }, { ["s[0:1]"] = 0xe, exec = 0xe, vcc = 0 })
case("gfx900", "v_cmpx_gt_u32 vcc, 4, v1", { v1 = LANE }, { vcc = 0xf, exec = 0xf })
case("gfx1030", "v_cmpx_gt_u32 4, v1", { v1 = LANE, vcc = 0x100 }, { vcc = 0x100, exec = 0xf })
case("gfx1100", "v_cmp_t_f32 s0, v0, v0", { exec = 5, s0 = 0xff, s1 = 7 }, { s0 = 5, s1 = 7 })
case("gfx1100", "v_cmp_eq_f32 vcc_lo, 0, v1", { v1 = 1, mode = 0 }, { vcc = 0xffffffff })
case("gfx1100", "v_cmp_class_f32 vcc_lo, v1, v2", { v1 = 1, v2 = 0x80, mode = 0 }, { vcc = 0xffffffff })

-- Dual issue.
case("gfx1100", "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v0", { v0 = 1, v1 = 2 }, { v0 = 2, v1 = 1 })
case("gfx1100", "v_dual_mov_b32 v0, 7 :: v_dual_add_nc_u32 v1, v0, v0", { v0 = 1 }, { v0 = 7, v1 = 2 })
case("gfx1100", "v_dual_fmac_f32 v0, v1, v2 :: v_dual_mov_b32 v1, 0", { v0 = ONE, v1 = TWO, v2 = TWO },
  { v0 = 0x40a00000, v1 = 0 })

-- omod and clamp.
case("gfx900", "v_add_f32 v0, v1, v1 mul:4", { v1 = ONE }, { v0 = TWO })
case("gfx900", "v_add_f32 v0, v1, v1 mul:4", { v1 = ONE, mode = KEEP }, { v0 = TWO })
case("gfx900", "v_add_f32 v0, v1, v1 mul:4", { v1 = ONE, mode = 0 }, { v0 = 0x41000000 })
case("gfx1200", "v_add_f32 v0, v1, v1 mul:4", { v1 = ONE }, { v0 = 0x41000000 })
case("gfx1200", "v_mul_f32 v0, v1, 1.0 mul:2", { v1 = SIGN }, { v0 = 0 })
case("gfx1200", "v_mul_f32 v0, v1, 1.0 mul:2", { v1 = MAX, mode = ZERO }, { v0 = MAX })
case("gfx1200", "v_add_f32 v0, v1, 1.0 clamp div:2", { v1 = HALF }, { v0 = 0x3f400000 })
case("gfx1100", "v_mul_f32 v0, v1, 1.0 clamp", { v1 = SIGN }, { v0 = 0 })
case("gfx1100", "v_mul_f32 v0, v1, 1.0 clamp", { v1 = QNAN, mode = DX10 }, { v0 = 0 })
case("gfx1100", "v_mul_f32 v0, v1, 1.0 clamp", { v1 = QNAN, mode = 0 }, { v0 = QNAN })
case("gfx1100", "v_add_f64 v[0:1], v[2:3], 4.0 clamp", {}, { v0 = 0, v1 = 0x3ff00000 })
case("gfx1030", "v_cvt_pkrtz_f16_f32 v0, 2.0, 4.0 clamp", {}, { v0 = 0x44004000 })

-- NaNs and overflow.
case("gfx900", "v_add_f32 v0, v1, v2", { v1 = QNAN, v2 = SNAN }, { v0 = QNAN })
case("gfx900", "v_sub_f32 v0, v1, v1", { v1 = INF }, { v0 = DEFAULT_NAN })
case("gfx1150", "v_sub_f32 v0, 1.0, v1", { v1 = QNAN }, { v0 = SIGN | QNAN })
case("gfx1150", "v_sub_f32 v1, v1, v2", { v1 = QNAN, v2 = SNAN }, { v1 = QNAN })
case("gfx1030", "v_fma_mixlo_f16 v0, v1, 1.0, 0", { v1 = 0x7fa00000, mode = 0x1c0 }, { v0 = 0x7f00 })
case("gfx1100", "v_fma_f32 v0, 0, v1, v2", { v1 = INF, v2 = QNAN }, { v0 = DEFAULT_NAN })
case("gfx900", "v_max_f32 v0, v1, v2", { v1 = ONE, v2 = SNAN, mode = IEEE }, { v0 = 0x7fc00002 })
case("gfx900", "v_max_f32 v0, v1, v2", { v1 = ONE, v2 = SNAN, mode = 0 }, { v0 = ONE })
case("gfx1200", "v_max_num_f32 v0, v1, v2", { v1 = ONE, v2 = SNAN }, { v0 = ONE })
case("gfx900", "v_min_f32 v0, v1, v2", { v1 = QNAN, v2 = DEFAULT_NAN }, { v0 = DEFAULT_NAN })
case("gfx1030", "v_min_f32 v0, v1, v2", { v1 = QNAN, v2 = DEFAULT_NAN }, { v0 = QNAN })
case("gfx803", "v_max_f32 v0, 0, v1", { v1 = 1, mode = 0 }, { v0 = 1 })
case("gfx900", "v_max_f32 v0, 0, v1", { v1 = 1, mode = 0 }, { v0 = 0 })
case("gfx600", "v_min_legacy_f32 v0, v1, v2", { v1 = ONE, v2 = QNAN }, { v0 = QNAN })
case("gfx900", "v_med3_f32 v0, 1.0, v1, 2.0", { v1 = QNAN }, { v0 = ONE })
case("gfx900", "v_mul_f16 v0, 2.0, v1", { v1 = 0x7bff, mode = OVFL }, { v0 = 0x7bff })
case("gfx900", "v_mul_f16 v0, 2.0, v1", { v1 = 0x7c00, mode = OVFL }, { v0 = 0x7c00 })
case("gfx1250", "v_pk_add_bf16 v0, v1, v1", { v1 = 0xff7f7f7f, mode = OVFL | UP }, { v0 = 0xff7f7f7f })

-- Parts of floats, and the older transcendentals.
case("gfx1100", "v_fract_f32 v0, v1", { v1 = 0x80000001 }, { v0 = 0x3f7fffff })
case("gfx1100", "v_fract_f16 v0, v1", { v1 = 0xbd00, mode = DOWN }, { v0 = 0x3a00 })
case("gfx1100", "v_frexp_mant_f32 v0, v1", { v1 = SIGN | 3 }, { v0 = 0xbf400000 })
case("gfx1100", "v_frexp_exp_i32_f32 v0, v1", { v1 = 3 }, { v0 = -147 & 0xffffffff })
case("gfx1100", "v_frexp_exp_i16_f16 v0, v1", { v1 = 0x3400 }, { v0 = 0xffff })
case("gfx600", "v_frexp_exp_i32_f32 v0, v1", { v1 = INF }, { v0 = 0xffffffff })
case("gfx700", "v_frexp_exp_i32_f32 v0, v1", { v1 = INF }, { v0 = 0 })
case("gfx600", "v_rsq_clamp_f32 v0, v1", { v1 = SIGN }, { v0 = SIGN | MAX })
case("gfx600", "v_rcp_legacy_f32 v0, 0", { v0 = 1 }, { v0 = 0 })
case("gfx600", "v_log_clamp_f32 v0, 0", {}, { v0 = SIGN | MAX })
case("gfx1250", "v_tanh_f32 v0, 0x41000000", {}, { v0 = ONE })
case("gfx1250", "v_tanh_f32 v0, 0x3a7fffff", {}, { v0 = 0x3a7fffff })
case("gfx1200", "v_fract_f32 v0, -2.0", { v0 = 1, mode = DOWN }, { v0 = 0 })
case("gfx1200", "v_pack_b32_f16 v0, v1.l, -v1.h", { v1 = 0x00017c01, mode = 0 }, { v0 = 0x80007e01 })

-- The face of a cube map, s, t and twice the major axis, for a direction along each axis.
local F = wavesh.value.f32
for _, row in ipairs {
  { 4, 1, 2, 0, -2, -1, 8 }, { -4, 1, 2, 1, 2, -1, -8 }, { 1, 4, 2, 2, 1, 2, 8 },
  { 1, -4, 2, 3, 1, -2, -8 }, { 1, 4, 4, 4, 1, -4, 8 }, { 1, 2, -4, 5, -1, -2, -8 },
} do
  for index, name in ipairs { "id", "sc", "tc", "ma" } do
    local text = ("v_cube%s_f32 v0, %.1f, %.1f, %.1f"):format(name, table.unpack(row))
    case("gfx1100", text, {}, { v0 = F(row[3 + index]) })
  end
end

-- As AMD measured on gfx950: which of several quiet NaNs wins, and what flushing does.
local nan_halves = { v1 = 0x7e117e01, v2 = 0x7e127e02, v3 = 0x7e03 }
case("gfx950", "v_min_f16 v0, v1, v2", nan_halves, { v0 = 0x7e01 })
case("gfx950", "v_pk_max_f16 v0, v1, v2", nan_halves, { v0 = 0x7e117e01 })
case("gfx950", "v_med3_f16 v0, v1, v2, v3", nan_halves, { v0 = 0x7e01 })
case("gfx950", "v_max3_f32 v0, v1, v2, v3", { v1 = QNAN, v2 = QNAN + 1, v3 = QNAN + 2 }, { v0 = QNAN })
case("gfx942", "v_min_f16 v0, v1, v2", nan_halves, { v0 = 0x7e02 })
case("gfx950", "v_pk_minimum3_f16 v0, v1, v2, v2", { mode = 0, v1 = 0x80020003, v2 = 0x3c003c00 }, { v0 = 0x80020003 })
case("gfx950", "v_cvt_scalef32_f32_bf8 v0, v1, v2", { mode = 0, v1 = 0x81, v2 = 0x01000000 }, { v0 = SIGN })
case("gfx950", "v_cvt_scalef32_f32_bf8 v0, v1, v2", { v1 = 0x81, v2 = 0x01000000 }, { v0 = SIGN | 0x100 })
case("gfx950", "v_cvt_scalef32_pk_f16_fp4 v0, v1, v2", { mode = 0, v1 = 0x72, v2 = 0x38000000 }, { v0 = 0x0a000000 })
case("gfx950", "v_cvt_scalef32_pk_fp4_f16 v0, v1, v2", { mode = 0, v1 = 0x04000200, v2 = 0x38000000 }, { v0 = 0x40 })
case("gfx950", "v_cvt_f32_bf16 v0, v1", { mode = IEEE, v1 = 0xff81 }, { v0 = 0xff810000 })
case("gfx950", "v_cvt_f32_bf16 v0, v1", { mode = 0, v1 = 0x0001 }, { v0 = 0x00010000 })

-- The transcendental unit's special cases.
case("gfx1100", "v_sqrt_f64 v[0:1], 1.0", {}, { v0 = 0x04000000, v1 = 0x3ff00000 })
case("gfx1100", "v_exp_f32 v0, v1", { v1 = 0xc2fc0000 }, { v0 = 0x00800000 })
case("gfx1100", "v_exp_f32 v0, v1", { v1 = 0xc2fc0001 }, { v0 = 0 })
case("gfx1100", "v_sin_f32 v0, -0.5", {}, { v0 = 0 })
case("gfx1100", "v_sin_f32 v0, v1", { v1 = 0x39000000 }, { v0 = 0x3a490fd5 })

for _, engine in ipairs(wavesh.engines()) do
  test(("%s: a run says that gfx8 differs for a large angle, and only then"):format(engine), function()
    local isa = wavesh.target "gfx803"
    local function basis_of_note(turns, exec)
      local wave = isa:wave()
      wave:set_engine(engine)
      wave:set("v1", wavesh.value.f32(turns))
      wave:set("exec", exec)
      wave:run(isa:encode("v_sin_f32 v0, v1").bytes)
      for _, caveat in ipairs(wave.run_caveats) do
        if caveat.detail:find "beyond 256 turns" then return caveat.basis end
      end
      return nil
    end
    test.equal(basis_of_note(-257, 1 << 63), "approximate")
    test.equal(basis_of_note(256, -1), nil)
    test.equal(basis_of_note(257, 0), nil)
  end)
end
