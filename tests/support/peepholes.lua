-- Rewrites that two compilers make, written out here as machine code: those of Mesa's ACO, and of LLVM's AMDGPU back
-- end. Each verdict comes from reasoning about the rewrite. A wrong one lacks a condition that its compiler checks or
-- takes for granted, or is spoiled on purpose, and says where it fails.
local wavesh = require "wavesh"

local peepholes = {}

local source
local function from(name) source = name end

local function add(verdict, name, target, before, after, options)
  local function lines(text)
    local list = {}
    for line in (text .. ";"):gmatch "%s*(.-)%s*;" do list[#list + 1] = line end
    return list
  end
  local peephole = { name = name, source = source, verdict = verdict }
  function peephole.run(time_limit)
    local wave, given = wavesh.target(target):wave(), { time_limit = time_limit }
    for key, value in pairs(options or {}) do given[key] = value end
    for field, value in pairs(given.mode or {}) do wave:set_mode(field, value) end
    given.mode = nil
    return wave:equiv(lines(before), lines(after), given)
  end
  peepholes[#peepholes + 1] = peephole
end

local function right(...) add("proved", ...) end
local function wrong(...) add("refuted", ...) end

local FLUSH, SHADER = { denorm32 = "flush" }, { denorm32 = "flush", ieee = 0 }
local ANY_NAN = { ignore_nan = true }
local function only(...) return { outputs = { ... } } end

from "Mesa, aco_optimizer.cpp"
right("an inverted comparison", "gfx900",
  "v_cmp_lt_f32 s[2:3], v1, v2; s_not_b64 s[2:3], s[2:3]; s_and_b64 s[0:1], s[2:3], exec",
  "v_cmp_nlt_f32 s[0:1], v1, v2")
wrong("an inverted comparison, in lanes that are off", "gfx900",
  "v_cmp_lt_f32 s[2:3], v1, v2; s_not_b64 s[0:1], s[2:3]", "v_cmp_nlt_f32 s[0:1], v1, v2")
wrong("an inverted comparison, of a NaN", "gfx1030",
  "v_cmp_lt_f32 s2, v1, v2; s_andn2_b32 s0, exec_lo, s2", "v_cmp_ge_f32 s0, v1, v2")
right("and, or", "gfx1030", "s_and_b32 s3, s1, s2; v_or_b32 v0, s3, v1", "v_and_or_b32 v0, s1, s2, v1")
right("shift, add", "gfx900", "v_lshlrev_b32 v4, v2, v1; v_add_u32 v0, v3, v4", "v_lshl_add_u32 v0, v1, v2, v3")
right("add, shift", "gfx900", "v_add_u32 v4, v1, v2; v_lshlrev_b32 v0, v3, v4", "v_add_lshl_u32 v0, v1, v2, v3")
right("xor, add", "gfx900", "v_xor_b32 v4, v1, v2; v_add_u32 v0, v4, v3", "v_xad_u32 v0, v1, v2, v3")
right("add, add", "gfx1100", "v_add_nc_u32 v4, v2, v3; v_add_nc_u32 v0, v1, v4", "v_add3_u32 v0, v1, v2, v3")
wrong("add, add, when the first saturates", "gfx1100",
  "v_add_nc_u32 v4, v2, v3 clamp; v_add_nc_u32 v0, v1, v4", "v_add3_u32 v0, v1, v2, v3")
right("not, xor", "gfx1030", "s_not_b32 s2, s1; v_xor_b32 v0, s2, v1", "v_xnor_b32 v0, s1, v1")
right("not, and", "gfx1030", "v_not_b32 v3, v2; v_and_b32 v0, v1, v3", "v_bfi_b32 v0, v2, 0, v1")
right("three-way minimum", "gfx900", "v_min_u32 v4, v2, v3; v_min_u32 v0, v1, v4", "v_min3_u32 v0, v1, v2, v3")
right("the minimum with a negated maximum", "gfx1030",
  "v_max_f32 v4, v1, v2; v_min_f32 v0, -v4, v3", "v_min3_f32 v0, -v1, -v2, v3", ANY_NAN)
right("maximum, minimum", "gfx1100", "v_max_i32 v4, v1, v2; v_min_i32 v0, v3, v4", "v_maxmin_i32 v0, v1, v2, v3")
right("bounds as a median", "gfx900", "v_max_u32 v4, v1, v2; v_min_u32 v0, v4, v3", "v_med3_u32 v0, v1, v2, v3",
  { where = "v2 <= v3" })
wrong("bounds as a median, when they cross", "gfx900",
  "v_max_u32 v4, v1, v2; v_min_u32 v0, v4, v3", "v_med3_u32 v0, v1, v2, v3")
right("float bounds as a median", "gfx1030",
  "v_max_f32 v2, 1.0, v1; v_min_f32 v0, 4.0, v2", "v_med3_f32 v0, v1, 1.0, 4.0", { mode = SHADER })
wrong("float bounds in the other order, of a NaN", "gfx1030",
  "v_min_f32 v2, 4.0, v1; v_max_f32 v0, 1.0, v2", "v_med3_f32 v0, v1, 1.0, 4.0", { mode = SHADER })
right("scalar and, not, with SCC", "gfx1030", "s_and_b32 s3, s1, s2; s_not_b32 s0, s3", "s_nand_b32 s0, s1, s2")
right("scalar not, or, with SCC", "gfx900",
  "s_not_b64 s[6:7], s[4:5]; s_or_b64 s[0:1], s[6:7], s[2:3]", "s_orn2_b64 s[0:1], s[2:3], s[4:5]")
right("scalar shift, add", "gfx900",
  "s_lshl_b32 s3, s1, 2; s_add_u32 s0, s2, s3", "s_lshl2_add_u32 s0, s1, s2", only "s0")
wrong("scalar shift, add, when the shift carries", "gfx900",
  "s_lshl_b32 s3, s1, 2; s_add_u32 s0, s2, s3", "s_lshl2_add_u32 s0, s1, s2")
right("an absolute difference", "gfx900", "s_add_i32 s2, s1, 7; s_abs_i32 s0, s2", "s_absdiff_i32 s0, s1, -7")
right("xor of booleans as an absolute difference", "gfx900", "s_xor_b32 s0, s1, s2", "s_absdiff_i32 s0, s1, s2",
  { where = "s1 < 2 and s2 < 2" })
right("a uniform boolean through a lane mask", "gfx1030",
  "s_cmp_lt_u32 s1, s2; s_cselect_b32 s3, -1, 0; s_and_b32 s3, s3, exec_lo", "s_cmp_lt_u32 s1, s2",
  { where = "exec_lo ~= 0" })
wrong("a uniform boolean through a lane mask, with no lane on", "gfx1030",
  "s_cmp_lt_u32 s1, s2; s_cselect_b32 s3, -1, 0; s_and_b32 s3, s3, exec_lo", "s_cmp_lt_u32 s1, s2")
right("adding a boolean", "gfx900",
  "v_cndmask_b32 v2, 0, 1, s[2:3]; v_add_co_u32 v0, vcc, v1, v2", "v_addc_co_u32 v0, vcc, 0, v1, s[2:3]")
right("subtracting a boolean", "gfx1030",
  "v_cndmask_b32 v2, 0, 1, s2; v_sub_co_u32 v0, s0, v1, v2", "v_subrev_co_ci_u32 v0, s0, 0, v1, s2")
right("a borrow as a mask", "gfx900",
  "v_subbrev_co_u32 v2, s[4:5], 0, 0, s[2:3]; v_and_b32 v0, v1, v2", "v_cndmask_b32 v0, 0, v1, s[2:3]")
right("count, add", "gfx900", "v_bcnt_u32_b32 v3, v1, 0; v_add_u32 v0, v2, v3", "v_bcnt_u32_b32 v0, v1, v2")
right("24-bit multiply, add", "gfx900",
  "v_mul_i32_i24 v4, v2, v1; v_add_u32 v0, v3, v4", "v_mad_i32_i24 v0, v1, v2, v3")
right("16-bit multiply, add", "gfx1030",
  "v_mul_lo_u16 v4, v1, v2; v_add_nc_u16 v0, v3, v4", "v_mad_u16 v0, v1, v2, v3")
right("shift, subtract, as a multiply-add", "gfx803",
  "v_lshlrev_b32 v3, 4, v1; v_sub_u32 v0, vcc, v2, v3", "v_mad_i32_i24 v0, v1, -16, v2", { where = "v1 < 0x10000" })
wrong("shift, subtract, as a multiply-add, when bit 23 is set", "gfx803",
  "v_lshlrev_b32 v3, 4, v1; v_sub_u32 v0, vcc, v2, v3", "v_mad_i32_i24 v0, v1, -16, v2", { where = "v1 < 0x1000000" })
right("an insert as a select", "gfx900", "v_add_u32 v3, v1, v2; v_lshlrev_b32 v0, 16, v3",
  "v_add_u32_sdwa v0, v1, v2 dst_sel:WORD_1 dst_unused:UNUSED_PAD")
right("doubling as omod", "gfx1030", "v_add_f32 v3, v1, v2; v_mul_f32 v0, 2.0, v3", "v_add_f32 v0, v1, v2 mul:2",
  { mode = SHADER, ignore_nan = true, ignore_zero_sign = true })
wrong("doubling as omod, of -0", "gfx1030", "v_add_f32 v3, v1, v2; v_mul_f32 v0, 2.0, v3",
  "v_add_f32 v0, v1, v2 mul:2", { mode = SHADER, ignore_nan = true })
right("a median as clamp", "gfx1030", "v_mul_f32 v3, v1, v2; v_med3_f32 v0, 0, 1.0, v3", "v_mul_f32 v0, v1, v2 clamp")
right("a negated product", "gfx1030",
  "v_mul_f32 v3, v1, v2; v_xor_b32 v0, 0x80000000, v3", "v_mul_f32 v0, -v1, v2", ANY_NAN)
wrong("a negated product, rounded upwards", "gfx1030",
  "v_mul_f32 v3, v1, v2; v_xor_b32 v0, 0x80000000, v3", "v_mul_f32 v0, -v1, v2",
  { ignore_nan = true, mode = { round32 = 1 } })
right("the magnitude of a product", "gfx1030",
  "v_mul_f32 v3, v1, v2; v_and_b32 v0, 0x7fffffff, v3", "v_mul_f32 v0, |v1|, |v2|", ANY_NAN)
right("multiply, add, unfused", "gfx900", "v_mul_f32 v4, v1, v2; v_add_f32 v0, v4, v3", "v_mad_f32 v0, v1, v2, v3",
  { mode = FLUSH, ignore_nan = true })
wrong("multiply, add, unfused, of denormals", "gfx900",
  "v_mul_f32 v4, v1, v2; v_add_f32 v0, v4, v3", "v_mad_f32 v0, v1, v2, v3", ANY_NAN)
right("fusing a power of two", "gfx1030", "v_mul_f32 v3, 2.0, v1; v_add_f32 v0, v3, v2", "v_fma_f32 v0, 2.0, v1, v2",
  { ignore_nan = true, where = "v1 & 0x7fffffff < 0x7f000000" })
wrong("fusing a power of two, when the product overflows", "gfx1030",
  "v_mul_f32 v3, 2.0, v1; v_add_f32 v0, v3, v2", "v_fma_f32 v0, 2.0, v1, v2", ANY_NAN)
right("a product with a boolean", "gfx1030", "v_cndmask_b32 v2, 0, 1.0, s2; v_mul_legacy_f32 v0, v2, v1",
  "v_cndmask_b32 v0, 0, v1, s2", { ignore_nan = true, ignore_zero_sign = true })
wrong("a product with a boolean, of an infinity", "gfx1030", "v_cndmask_b32 v2, 0, 1.0, s2; v_mul_f32 v0, v2, v1",
  "v_cndmask_b32 v0, 0, v1, s2", { ignore_nan = true, ignore_zero_sign = true })
right("widening as mixed precision", "gfx1030",
  "v_cvt_f32_f16_sdwa v4, v1 src0_sel:WORD_1; v_fma_f32 v0, v4, v2, v3",
  "v_fma_mix_f32 v0, v1, v2, v3 op_sel:[1,0,0] op_sel_hi:[1,0,0]", ANY_NAN)
right("a product as mixed precision", "gfx1030", "v_cvt_f32_f16 v3, v1; v_mul_f32 v0, v3, v2",
  "v_fma_mix_f32 v0, v1, v2, neg(0) op_sel_hi:[1,0,0]", ANY_NAN)
wrong("a product as mixed precision, when +0 is added to -0", "gfx1030", "v_cvt_f32_f16 v3, v1; v_mul_f32 v0, v3, v2",
  "v_fma_mix_f32 v0, v1, v2, 0 op_sel_hi:[1,0,0]", ANY_NAN)
right("a sum as mixed precision", "gfx1030", "v_cvt_f32_f16 v3, v1; v_add_f32 v0, v3, v2",
  "v_fma_mix_f32 v0, 1.0, v1, v2 op_sel_hi:[0,1,0]", ANY_NAN)

from "LLVM, SIShrinkInstructions.cpp"
right("clearing one bit", "gfx900", "s_and_b32 s0, s0, 0xffffefff", "s_bitset0_b32 s0, 12")
wrong("clearing one bit, in SCC", "gfx900", "s_and_b32 s0, s0, 0xffffefff", "s_bitset0_b32 s0, 12", only("s0", "scc"))
right("an inverted constant", "gfx900", "s_xor_b32 s0, s0, 0xffffffcd", "s_xnor_b32 s0, s0, 50")
right("a short constant to compare with", "gfx900", "s_cmp_eq_u32 s1, 0xffff8123", "s_cmpk_eq_i32 s1, 0x8123")
wrong("a short constant, which an unsigned comparison does not extend", "gfx900",
  "s_cmp_lt_u32 s1, 0xffff8123", "s_cmpk_lt_u32 s1, 0x8123")
right("a constant addend", "gfx1030", "v_fma_f32 v0, v1, s2, 0x40490fdb", "v_fmaak_f32 v0, s2, v1, 0x40490fdb", ANY_NAN)
wrong("a constant addend, when both factors are NaNs", "gfx1030",
  "v_fma_f32 v0, v1, s2, 0x40490fdb", "v_fmaak_f32 v0, s2, v1, 0x40490fdb")
right("a swap", "gfx900", "v_mov_b32 v2, v0; v_mov_b32 v0, v1; v_mov_b32 v1, v2", "v_swap_b32 v0, v1")

from "LLVM, SIFoldOperands.cpp"
right("a constant into an operation", "gfx900", "s_mov_b32 s0, -1; v_or_b32 v0, s0, v1", "v_mov_b32 v0, -1")
wrong("a constant past a change of EXEC", "gfx1030",
  "v_mov_b32 v2, 7; s_mov_b32 exec_lo, s1; v_add_nc_u32 v0, v2, v1", "s_mov_b32 exec_lo, s1; v_add_nc_u32 v0, 7, v1")
right("a constant past a narrowing of EXEC", "gfx1030",
  "v_mov_b32 v2, 7; s_and_saveexec_b32 s0, s1; v_add_nc_u32 v0, v2, v1",
  "s_and_saveexec_b32 s0, s1; v_add_nc_u32 v0, 7, v1")
right("a select between equals", "gfx900", "v_mov_b32 v2, v1; v_cndmask_b32 v0, v1, v2, vcc", "v_mov_b32 v0, v1")
right("a high half that is zero already", "gfx803",
  "v_add_f16 v3, v1, v2; v_and_b32 v0, 0xffff, v3", "v_add_f16 v0, v1, v2")
wrong("a high half that is kept", "gfx1030", "v_add_f16 v3, v1, v2; v_and_b32 v0, 0xffff, v3", "v_add_f16 v0, v1, v2")
right("clamp", "gfx900", "v_fma_f32 v4, v1, v2, v3; v_max_f32 v0, v4, v4 clamp", "v_fma_f32 v0, v1, v2, v3 clamp")
right("packed clamp", "gfx900",
  "v_pk_add_f16 v3, v1, v2; v_pk_max_f16 v0, v3, v3 clamp", "v_pk_add_f16 v0, v1, v2 clamp")
right("clamp of an f64", "gfx1030", "v_add_f64 v[6:7], v[2:3], v[4:5]; v_max_f64 v[0:1], v[6:7], v[6:7] clamp",
  "v_add_f64 v[0:1], v[2:3], v[4:5] clamp")
right("halving as omod", "gfx900", "v_mul_f32 v3, v1, v2; v_mul_f32 v0, 0.5, v3", "v_mul_f32 v0, v1, v2 div:2",
  { mode = SHADER, ignore_nan = true, ignore_zero_sign = true })
wrong("halving as omod, which IEEE mode ignores", "gfx900", "v_mul_f32 v3, v1, v2; v_mul_f32 v0, 0.5, v3",
  "v_mul_f32 v0, v1, v2 div:2", { mode = FLUSH, ignore_nan = true, ignore_zero_sign = true })

from "LLVM, SIPeepholeSDWA.cpp"
right("a high half", "gfx900", "v_lshrrev_b32 v3, 16, v1; v_mul_f16 v0, v3, v2",
  "v_mul_f16_sdwa v0, v1, v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1")
right("a signed byte", "gfx900", "v_ashrrev_i32 v3, 24, v1; v_mul_i32_i24 v0, v3, v2",
  "v_mul_i32_i24_sdwa v0, sext(v1), v2 src0_sel:BYTE_3")
right("a 16-bit shift", "gfx900", "v_lshrrev_b16 v3, 8, v1; v_add_u32 v0, v3, v2",
  "v_add_u32_sdwa v0, v1, v2 src0_sel:BYTE_1")
wrong("a signed 16-bit shift, which clears the high half", "gfx900", "v_ashrrev_i16 v3, 8, v1; v_add_u32 v0, v3, v2",
  "v_add_u32_sdwa v0, sext(v1), v2 src0_sel:BYTE_1")
right("a field, into a comparison", "gfx900", "v_bfe_u32 v3, v1, 16, 8; v_cmp_lt_u32 vcc, v3, v2",
  "v_cmp_lt_u32_sdwa vcc, v1, v2 src0_sel:BYTE_2")
wrong("a field of 32 bits, which is one of none", "gfx900", "v_bfe_u32 v3, v1, 0, 32; v_add_u32 v0, v3, v2",
  "v_add_u32_sdwa v0, v1, v2 src0_sel:DWORD")
right("an or that keeps a half", "gfx900",
  "v_mul_f16_sdwa v3, v1, v2 dst_sel:WORD_0 dst_unused:UNUSED_PAD;"
    .. "v_add_f16_sdwa v4, v1, v2 dst_sel:WORD_1 dst_unused:UNUSED_PAD; v_or_b32 v0, v4, v3",
  "v_mul_f16_sdwa v0, v1, v2 dst_sel:WORD_0 dst_unused:UNUSED_PAD;"
    .. "v_add_f16_sdwa v0, v1, v2 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE")

from "LLVM, GCNDPPCombine.cpp"
right("a move that reads zero", "gfx900", "v_mov_b32_dpp v3, v1 row_shr:1 bound_ctrl:1; v_add_f32 v0, v3, v2",
  "v_add_f32_dpp v0, v1, v2 row_shr:1 bound_ctrl:1")
right("a move over zero", "gfx1030", "v_mov_b32 v3, 0; v_mov_b32_dpp v3, v1 row_shl:2; v_sub_nc_u32 v0, v3, v2",
  "v_sub_nc_u32_dpp v0, v1, v2 row_shl:2 bound_ctrl:1")
right("a move over the identity", "gfx900",
  "v_mov_b32 v3, -1; v_mov_b32_dpp v3, v1 row_bcast:15 row_mask:0xa; v_min_u32 v0, v3, v2",
  "v_mov_b32 v0, v2; v_min_u32_dpp v0, v1, v2 row_bcast:15 row_mask:0xa")
wrong("a move over 1, which is no identity for more than 24 bits", "gfx1030",
  "v_mov_b32 v3, 1; v_mov_b32_dpp v3, v1 row_shr:1; v_mul_u32_u24 v0, v3, v2",
  "v_mov_b32 v0, v2; v_mul_u32_u24_dpp v0, v1, v2 row_shr:1")
wrong("a move within a quad, from a lane that is off", "gfx1030",
  "v_mov_b32 v3, 5; v_mov_b32_dpp v3, v1 quad_perm:[1,0,3,2]; v_add_nc_u32 v0, v3, v2",
  "v_add_nc_u32_dpp v0, v1, v2 quad_perm:[1,0,3,2]")
right("a move into a comparison", "gfx1100",
  "v_mov_b32_dpp v3, v1 row_mirror bound_ctrl:1; v_cmp_lt_i32 vcc_lo, v3, v2",
  "v_cmp_lt_i32_dpp vcc_lo, v1, v2 row_mirror bound_ctrl:1")

from "LLVM, SIISelLowering.cpp"
right("a test for a finite number", "gfx900",
  "s_mov_b32 s6, 0x7f800000; v_cmp_o_f32 s[2:3], v1, v1; v_cmp_neq_f32 s[4:5], |v1|, s6;"
    .. "s_and_b64 s[0:1], s[2:3], s[4:5]",
  "s_movk_i32 s7, 0x1f8; v_cmp_class_f32 s[0:1], v1, s7")
right("a test for an infinite f64", "gfx1030",
  "v_cmp_eq_f64 s0, 0x7ff00000, |v[2:3]|", "v_cmp_class_f64 s0, v[2:3], 0x204")
right("two classes", "gfx1030", "v_cmp_class_f32 s2, v1, v2; v_cmp_class_f32 s3, v1, v3; s_or_b32 s0, s2, s3",
  "v_or_b32 v4, v2, v3; v_cmp_class_f32 s0, v1, v4")
right("a byte to a float", "gfx900", "v_bfe_u32 v2, v1, 16, 8; v_cvt_f32_u32 v0, v2", "v_cvt_f32_ubyte2 v0, v1")
right("an offset through a shift", "gfx900",
  "v_add_u32 v2, 12, v1; v_lshlrev_b32 v0, 2, v2", "v_lshlrev_b32 v2, 2, v1; v_add_u32 v0, 48, v2", only "v0")
right("a doubling sum as a multiply-add", "gfx900", "v_add_f32 v3, v1, v1; v_add_f32 v0, v3, v2",
  "v_mad_f32 v0, 2.0, v1, v2", { mode = FLUSH, ignore_nan = true })

from "LLVM, AMDGPUISelLowering.cpp"
local NARROW = { where = "v1 < 0x1000000 and v2 < 0x1000000" }
right("a narrow product", "gfx900", "v_mul_lo_u32 v0, v1, v2", "v_mul_u32_u24 v0, v1, v2", NARROW)
right("the top of a narrow product", "gfx900", "v_mul_hi_u32 v0, v1, v2", "v_mul_hi_u32_u24 v0, v1, v2", NARROW)
wrong("a narrow product, of a factor that is 1 too large", "gfx900", "v_mul_lo_u32 v0, v1, v2",
  "v_mul_u32_u24 v0, v1, v2", { where = "v1 <= 0x1000000 and v2 < 0x1000000" })
local LEADING_ZEROS = "s_flbit_i32_b64 s0, s[2:3]; v_min_u32 v0, s0, 64"
right("leading zeros of 64 bits", "gfx1030", LEADING_ZEROS,
  "v_ffbh_u32 v1, s2; v_ffbh_u32 v2, s3; v_add_nc_u32 v1, v1, 32 clamp; v_min3_u32 v0, v1, v2, 64")
wrong("leading zeros of 64 bits, when all are zero", "gfx1030", LEADING_ZEROS,
  "v_ffbh_u32 v1, s2; v_ffbh_u32 v2, s3; v_add_nc_u32 v1, 32, v1; v_min3_u32 v0, v1, v2, 64")
right("leading zeros of 16 bits", "gfx900", "v_and_b32 v2, 0xffff, v1; v_ffbh_u32 v2, v2; v_add_u32 v0, -16, v2",
  "v_lshlrev_b32 v3, 16, v1; v_ffbh_u32 v0, v3", { where = "v1 & 0xffff ~= 0" })
local SIGNS = "v_xor_b32 v3, v1, v2; v_ashrrev_i32 v3, 31, v3; v_ffbh_i32 v4, v2;"
right("the shift that normalises an i64", "gfx900",
  SIGNS .. "v_add_u32 v3, 33, v3; v_min_u32 v4, v4, v3; v_add_u32 v0, -1, v4",
  SIGNS .. "v_add_u32 v3, 32, v3; v_add_u32 v4, -1, v4; v_min_u32 v0, v4, v3", only "v0")
right("scaling by adding to the exponent", "gfx900", "v_ldexp_f32 v0, v1, v2", "v_lshl_add_u32 v0, v2, 23, v1",
  { where = "v1 >= 0x3f800000 and v1 <= 0x4f800000 and v2 <= 32" })

return peepholes
