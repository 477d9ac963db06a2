-- What is refused, what the refusal says, and what permissive mode makes of it.
local test = require "test"
local wavesh = require "wavesh"

local function describe(diagnostic) return diagnostic.message .. " / " .. (diagnostic.note or "") end

local function warnings_of(inst)
  local texts = {}
  for index, warning in ipairs(inst.warnings) do texts[index] = describe(warning) end
  return table.concat(texts, "\n")
end

-- A line marks with <> what its diagnostic points at.
local function refusal(target, marked, words)
  local isa, text = wavesh.target(target), marked:gsub("[<>]", "")
  local inst, why = isa:encode(text)
  assert(not inst, text)
  test.contains(describe(why), words)
  test.equal(text:sub(why.column, why.column + why.length - 1), marked:match "<(.*)>", text)
  return isa:encode(text, { permissive = true })
end

local function unencodable(target, marked, words) test.equal(refusal(target, marked, words), nil, marked) end

local function illegal(target, marked, words)
  test.contains(warnings_of(assert(refusal(target, marked, words), marked)), words)
end

local function doubtful(target, text, words)
  test.contains(warnings_of(assert(wavesh.target(target):encode(text))), words)
end

local function decoded(target, hex) return assert(wavesh.target(target):decode(wavesh.hex(hex).bytes)) end

test("mnemonics", function()
  unencodable("gfx1100", "<v_add_f33> v0, v1, v2", "did you mean v_add_f32?")
  unencodable("gfx1100", "<v_mac_legacy_f32> v0, v1, v2", "it is on gfx600, gfx700, gfx1010;")
  unencodable("gfx1100", "<v_add_f32_sdwa> v0, v1, v2", "no _sdwa encoding on gfx1100 / it is on gfx803 to gfx1030")
  unencodable("gfx1100", "<v_sub> v0, v1, v2", "v_sub_f32, v_sub_nc_i16")
  unencodable("gfx1100", "<v_mul_u32> v0, v1, v2", "try v_mul_hi_u32, v_mul_hi_u32_u24, v_mul_lo_u32")
  unencodable("gfx1100", "<v_mad_f32> v0, v1, v2, v3", "the nearest name here is v_fma_f32")
  test.equal(select(2, wavesh.target("gfx1100"):encode "v_rem_f32 v0, v1, v2").note, nil)
  illegal("gfx900", "<s_and_not1_b32> s0, s1, s2", "use s_andn2_b32")
end)

test("a value that has a name is not guessed, and is given once", function()
  unencodable("gfx1200", "global_load_b32 v0, v1, s[2:3] <scope:SCOPE_GPU>", "scope has no such value")
  unencodable("gfx900", "v_mov_b32_sdwa v0, v1 <src0_sel:7>", "src0_sel has no such value")
  unencodable("gfx803", "tbuffer_load_format_x v1, off, s[4:7], dfmt:1, <dfmt>:2, s0", "already set")
end)

test("a carry must be written on the generations where LLVM asks for it", function()
  test.equal(wavesh.target("gfx803"):encode "v_add_u32 v1, v2, v3", nil)
  test.equal(wavesh.target("gfx900"):encode "v_addc_co_u32 v1, v2, v3", nil)
  test.equal(wavesh.target("gfx900"):encode("v_add_co_u32 v1, v2, v3").text, "v_add_co_u32_e32 v1, vcc, v2, v3")
end)

test("what gfx1250's and gfx1251's wide units cannot read", function()
  illegal("gfx1250", "v_pk_add_f32 v[0:1], v[2:3], <s[0:1]>", "only the first register of a scalar pair")
  assert(wavesh.target("gfx1250"):encode "v_pk_add_f32 v[0:1], v[2:3], s[0:1] op_sel_hi:[1,0]")
  illegal("gfx1251", "v_mul_lo_u32 v4, v2, v6 <row_shr:1>", "use row_share")
end)

test("one rule that two operands break is reported once for each", function()
  local inst = wavesh.target("gfx1100"):encode("global_load_b32 v1, v[3:4], exec_hi", { permissive = true })
  for _, role in ipairs { "addr", "base" } do
    test.equal(select(2, warnings_of(inst):gsub(role .. " of global_load_b32 is", "")), 1, role)
  end
end)

test("the constant bus and the literal", function()
  illegal("gfx900", "v_add_f32 v0, s1, <s2>", "one scalar value for v_add_f32, which reads s1 and s2")
  illegal("gfx900", "v_div_fmas_f32 v0, <s1>, v2, v3", "reads vcc and s1")
  illegal("gfx1100", "v_fma_f32 v0, s1, 3.0, <s2>", "reads s1, a literal and s2")
  illegal("gfx1100", "v_lshrrev_b64 v[0:1], s1, <s[2:3]>", "one scalar value")
  unencodable("gfx900", "v_add_f32 v0, v1, <3.0>", "cannot be a literal in VOP3 on gfx900 / only src0 can")
  unencodable("gfx1100", "v_fma_f32 v0, 100, <200>, v1", "room for one literal")
  unencodable("gfx1100", "v_add_f32 v0, v1, <3.0> row_shl:1", "takes neither SGPRs nor constants")
  unencodable("gfx900", "v_add_f32 v0, -<inf>, v1", "infinity is 0x7f800000")
  illegal("gfx900", "v_add_f16 v0, <0x12345>, v1", "has 16 bits")
  illegal("gfx900", "v_add_f16 v0, <1e10>, v1", "outside the normal range of f16")
end)

test("registers", function()
  illegal("gfx900", "s_mov_b64 <s[1:2]>, 0", "must start at an even register / use s[0:1] or s[2:3]")
  illegal("gfx90a", "v_add_f64 <v[1:2]>, v[2:3], v[4:5]", "must start at an even register on gfx90a")
  illegal("gfx900", "v_add_f64 <v0>, v[2:3], v[4:5]", "is 2 registers, not 1 / use v[0:1]")
  illegal("gfx1100", "v_cmp_eq_f32 <vcc>, v1, v2", "use vcc_lo")
  illegal("gfx1100", "v_add_f16 v0.h, <v1>, v2", "all be written as halves, or none")
  unencodable("gfx900", "s_mov_b32 s0, <v1>", "it must be a scalar register or a constant")
  unencodable("gfx900", "v_mov_b32 v0, <s102>", "gfx900 has s0 to s101")
  unencodable("gfx900", "v_mov_b32 v0, <null>", "gfx900 has no null")
  unencodable("gfx1250", "v_mov_b32 <v300>, 0", "s_set_vgpr_msb")
  unencodable("gfx900", "v_add_f32 v0, v1, v2, <v3>", "no more operands")
end)

test("modifiers", function()
  illegal("gfx1100", "v_and_b32 v0, v1, v2 <clamp>", "v_and_b32 takes no clamp")
  illegal("gfx900", "v_and_b32 v0, <-v1>, v2", "takes no neg")
  illegal("gfx900", "v_add_f32 v0, v1, v2 mul:2 <clamp>", "here that is clamp, mul")
  illegal("gfx900", "v_pk_add_f16 v0, v1, v2 neg_hi:[0,1] <op_sel:[0,1]> op_sel_hi:[0,1]", "op_sel, op_sel_hi, neg_hi")
  unencodable("gfx1100", "v_mov_b32 v0, v1 <row_bcast>:15", "it is on gfx803 to gfx950")
  unencodable("gfx900", "v_add_f32 v0, v1, v2 <mul:0.5>", "div:2")
  unencodable("gfx1100", "v_pk_mul_f16 v0, v1, <v2.l>", "with op_sel and op_sel_hi")
  illegal("gfx90a", "v_ceil_f64 v[0:1], v[2:3] <row_shl:1>", "use row_newbcast")
  unencodable("gfx900", "v_add_f32 v0, v1, v2 <clmp>", "did you mean clamp?")
  unencodable("gfx900", "v_mov_b32 v0, v1 <row_shl:16>", "from 1 to 15")
  unencodable("gfx900", "v_pk_add_f16 v0, <-v1>, v2", "use neg_lo and neg_hi")
  unencodable("gfx1100", "v_fma_f16 v0.l, v1.l, v2.l, v3.l <op_sel:[1,0,0,0]>", "disagrees with the .l or .h")
end)

test("dual issue", function()
  illegal("gfx1100", "v_dual_mul_f32 v2, v5, v6 :: v_dual_add_f32 v3, <v9>, v7", "same bank: v5 and v9")
  illegal("gfx1100", "v_dual_mul_f32 v2, v5, v6 :: v_dual_add_f32 v3, <v5>, v7", "same bank")
  illegal("gfx1100", "v_dual_cndmask_b32 v2, s1, v6 :: v_dual_add_f32 v3, <s2>, v7", "reads s1, vcc_lo and s2")
  unencodable("gfx1100", "v_dual_mul_f32 v2, v5, v6 :: v_dual_add_f32 <v4>, v8, v9", "even and the other odd")
  unencodable("gfx1100", "<v_dual_and_b32> v3, v8, v9 :: v_dual_mov_b32 v2, v5", "only be the second half")
end)

test("matrices", function()
  local scaled = "v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[0:7], "
  illegal("gfx950", scaled .. "v[8:15], v[16:19], <s12>, v17", "it must be a VGPR")
  illegal("gfx950", scaled .. "v[8:15], v[16:19], <33>, -2", "it must be a VGPR")
  illegal("gfx950", scaled .. "<v[8:15]>, v[16:19], v20, v21 blgp:2", "6 registers for fp6 (blgp:2), not 8")
  illegal("gfx1250", "v_wmma_f32_16x16x128_f8f6f4 v[0:7], <v[8:23]>, v[24:39], 0 matrix_a_fmt:4",
    "8 registers for fp4 (matrix_a_fmt:MATRIX_FMT_FP4), not 16")
  illegal("gfx1200", "v_wmma_f32_16x16x16_fp8_fp8 v[0:7], v[8:9], <1.0>, 0", "takes neither SGPRs nor constants")
  illegal("gfx942", "v_mfma_f32_32x32x8_f16 v[0:15], v[40:41], v[42:43], <v[8:23]>", "overlaps part of matrix D")
  unencodable("gfx942", "v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], <v[4:7]>", "both be VGPRs or both be AGPRs")
end)

test("scalar memory and the data share", function()
  illegal("gfx900", "s_load_dword <m0>, s[2:3], 0", "cannot be m0")
  illegal("gfx1100", "s_buffer_load_b32 s0, s[4:7], <-4>", "from 0 to 1048575")
  unencodable("gfx600", "s_load_dword s0, s[2:3], <256>", "counts dwords")
  unencodable("gfx900", "s_load_dword s0, s[2:3], 4 <offset:>8", "adds to an offset in a register")
  unencodable("gfx900", "ds_read_b32 v0, v1 <offset:-8>", "from 0 to 65535")
  illegal("gfx900", "<ds_gws_init> v0", "only with gds")
  unencodable("gfx900", "ds_swizzle_b32 v0, v1 offset:swizzle(SWAP<, 3>)", "power of 2")
end)

test("flat memory and atomics", function()
  illegal("gfx900", "global_load_dword v0, <v[2:3]>, s[4:5]", "beside a scalar base, not 2 / use v2")
  illegal("gfx900", "global_load_dword v0, v2, <exec>", "cannot be a base address")
  illegal("gfx942", "global_atomic_add <v0>, v[2:3], v1, off", "only with sc0")
  illegal("gfx1200", "<flat_atomic_add_u32> v[2:3], v1 th:TH_ATOMIC_RETURN", "add a destination")
  illegal("gfx908", "<buffer_atomic_add_f32> v0, off, s[0:3], 0 glc", "cannot return the old value on gfx908")
  illegal("gfx1100", "flat_load_b32 v0, v[2:3] <offset:-4>", "from 0 to 4095")
  unencodable("gfx1030", "global_load_dword v0, v[2:3], off <offset:2048>", "from -2048 to 2047")
  unencodable("gfx803", "flat_load_dword v0, v[2:3] <offset:4>", "no offset before gfx9")
  unencodable("gfx1030", "scratch_load_dword v0, v1, <s2>", "not both")
  illegal("gfx1250", "global_load_b32 v0, v[2:3], off <scale_offset>", "an offset in one VGPR")
  unencodable("gfx1200", "global_load_b32 v0, v[2:3], off <th:TH_STORE_NT>", "TH_LOAD_ with one of RT NT HT LU")
  illegal("gfx1200", "global_load_b32 v0, v[2:3], off <th:TH_LOAD_BYPASS>", "only with scope:SCOPE_SYS")
end)

test("buffers, images and exports", function()
  illegal("gfx900", "buffer_load_dword v0, <v1>, s[4:7], 0", "add offen or idxen")
  illegal("gfx900", "buffer_load_dword v0, <v1>, s[4:7], 0 idxen offen", "2 registers with idxen and offen")
  illegal("gfx900", "buffer_load_dword <v0>, off, s[4:7], 0 tfe", "2 registers with tfe")
  illegal("gfx900", "buffer_load_dword <v0>, off, s[4:7], 0 lds", "writes no register")
  unencodable("gfx900", "buffer_load_dword v0, off, s[4:7], 0 <offset:4096>", "from 0 to 4095")
  unencodable("gfx1100", "tbuffer_load_format_x v0, off, s[4:7], 0 format:<[BUF_FMT_8_FLOAT]>", "8 data as FLOAT")
  illegal("gfx900", "image_load <v0>, v1, s[0:7] dmask:0x7", "use v[0:2]")
  illegal("gfx1100", "image_load v0, <v1>, s[0:7] dmask:0x1 dim:3D", "use the form v[1:3]")
  illegal("gfx1100", "<image_load> v0, v1, s[0:7] dmask:0x1", "such as dim:2D")
  illegal("gfx900", "image_gather4 v[0:3], v4, s[0:7], s[8:11] <dmask:0x3>", "reads one channel")
  unencodable("gfx1100", "exp <param0> v0, v0, v0, v0", "export target of gfx1100")
end)

test("symbolic operands", function()
  unencodable("gfx900", "s_waitcnt lgkmcnt(<16>)", "lgkmcnt must be from 0 to 15")
  unencodable("gfx1100", "s_getreg_b32 s0, hwreg(<HW_REG_TBA_LO>)", "gfx1100 has no HW_REG_TBA_LO")
  unencodable("gfx900", "s_sendmsg sendmsg(MSG_GS<)>", "such as GS_OP_CUT")
  unencodable("gfx1100", "s_waitcnt_depctr depctr_va_vdst(0) <depctr_va_vdst>(1)", "already given")
  unencodable("gfx900", "s_getreg_b32 s0, {id: 1, <id>: 2}", "once each")
  local typed = "tbuffer_load_format_x v0, off, s[0:3], "
  unencodable("gfx900", typed .. "s4 format:[BUF_DATA_FORMAT_32, <BUF_DATA_FORMAT_8>]", "one data format")
  unencodable("gfx900", typed .. "dfmt:4, nfmt:7, s4 <format:>3", "already given")
end)

test("what LLVM takes encodes, with a warning if it does not do what it says", function()
  doubtful("gfx900", "v_ceil_f64 v[0:1], 0.1", "gets 0x3fb9999900000000")
  doubtful("gfx900", "s_mov_b64 s[0:1], -17", "gets 0x00000000ffffffef")
  doubtful("gfx900", "v_add_u16 v0, 1.0, v1", "gets only the low half")
  doubtful("gfx900", "s_nop 0x10001", "only its low bits are kept: 1")
  doubtful("gfx900", "v_pk_add_f16 v0, v1, v2 op_sel:[0,0,1]", "the rest are dropped")
  doubtful("gfx1030", "v_fma_mix_f32 v0, 1.5, v1, v2", "read as an f32")
  doubtful("gfx1250", "v_cvt_f32_bf16 v3, 2.0", "gets its low half")
  test.equal(wavesh.target("gfx1250"):encode("v_cvt_f32_bf16 v3, 2.0 op_sel:[1,0]").warnings, {})
end)

test("bits that the text hides are named", function()
  test.equal(decoded("gfx1030", "03400fcc040b0218").warnings, {})
  test.contains(warnings_of(decoded("gfx1030", "03000fcc040b0218")), "op_sel_hi is 0x3")
  test.contains(warnings_of(decoded("gfx1030", "036020cc04fffd13003e0042")), "the literal is 0x42003e00")
  test.contains(warnings_of(decoded("gfx900", "000040d100000000")), "this is VOP3")
  test.equal(decoded("gfx1030", "03000fcc040b0218").legal, true)
end)

test("illegal bits decode, and say why they are illegal", function()
  local inst = wavesh.target("gfx1030"):encode("v_mov_b32 v0, v1"):with { src0 = 209 }
  test.equal({ inst.text, inst.legal }, { "v_mov_b32_e32 v0, reserved(209)", false })
  test.contains(warnings_of(inst), "operand code 209")
end)

test("a number is not machine code", function()
  local isa = wavesh.target "gfx900"
  test.fails("not a number", isa.decode, isa, 0x7e000301)
  test.fails("not a number", isa.disassemble, isa, 0x7e000301)
end)

test("fields can be changed", function()
  local inst = wavesh.target("gfx1100"):encode "v_pk_add_f16 v0, v1, v2"
  test.equal(inst.fields.op_sel_hi, 7)
  test.equal(inst:with({ op_sel = 2 }).text, "v_pk_add_f16 v0, v1, v2 op_sel:[0,1]")
  test.equal(inst:with({ op = 0x10, src1 = 255, literal = 0x1234 }).text, "v_pk_mul_f16 v0, v1, 0x1234")
  test.fails("from 0 to 7", inst.with, inst, { op_sel = 8 })
  test.fails("has no field omod", inst.with, inst, { omod = 1 })
  test.fails("no instruction", inst.with, inst, { op = 0x7f })
  test.fails("is a literal", inst.with, inst, { literal = 1 })
end)
