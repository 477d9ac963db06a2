-- The steps and warnings that the vector ALU reports.
local test = require "test"
local wavesh = require "wavesh"

local function trace(target, text, given, lane)
  local wave = wavesh.target(target):wave()
  for register, value in pairs(given or {}) do wave:set(register, value) end
  local inst = assert(wave.target:encode(text, { permissive = true }))
  local steps, warnings = {}, {}
  for _, step in ipairs(wave:trace(inst, lane or 0)) do
    if step.stage == "warn" then
      table.insert(warnings, step.reason)
    else
      local line = ("%d %s %s %x: %s"):format(step.part, step.stage, step.subject, step.bits or 0, step.reason or "")
      table.insert(steps, line)
    end
  end
  return table.concat(steps, "\n") .. "\n", warnings
end

local function tells(target, text, given, lane, ...)
  local wanted = { ... }
  test(("%s %s is explained"):format(target, text), function()
    local steps = trace(target, text, given, lane)
    for _, line in ipairs(wanted) do test.contains(steps, line) end
  end)
end

local halves = { v1 = 0x40003c00, v2 = 0x44004200 }
tells("gfx1100", "v_pk_add_f16 v0, v1, v2 op_sel:[1,0] op_sel_hi:[0,1] neg_hi:[0,1]", halves, 0,
  "0 read v1.hi 4000: op_sel[0]=1 picks v1.hi", "0 compute a + b 4500", "0 write v0.lo 4500",
  "1 read v1.lo 3c00: op_sel_hi[0]=0 picks v1.lo", "1 modify neg c400: neg_hi[1]=1", "1 write v0.hi c200")
tells("gfx900", "v_mov_b32_sdwa v0, sext(v1) dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_1",
  { v1 = 0x8000 }, 0,
  "read v1.b1 80: src0_sel:BYTE_1 picks v1.b1", "modify sext ffffff80",
  "write v0.hi ff80: dst_sel:WORD_1 picks v0.hi; the other half is kept")
tells("gfx1100", "v_add_f16 v0.l, 2.0, v1.h", halves, 0, "read 2.0 4000: inline constant, as f16", "read v1.hi 4000")
tells("gfx1100", "v_dot2_f32_f16 v0, v1, v2, 0 neg_lo:[1,0,0]", halves, 0, "read v1 4000bc00: those halves",
  "read v2 44004200")
tells("gfx1100", "v_add_f32 v0, 1.0, v1", { v1 = 0x33800000 }, 0, "compute a + b 3ff0000010000000",
  "finish round 3f800000: to nearest even")
tells("gfx1100", "v_mul_f32 v0, 0.5, v1", { v1 = 0x00800000, mode = 0 }, 0, "finish flush 0")
tells("gfx1100", "v_rcp_f32 v0, v1", { v1 = 1 }, 0, "modify flush 0: this opcode always flushes")
tells("gfx1100", "v_sub_f32 v0, v1, v1", { v1 = 0x7f800000 }, 0, "ffc00000: an invalid operation gives the default NaN")
tells("gfx1200", "v_add_f32 v0, 1.0, v1 clamp mul:2", {}, 0, "finish mul:2 40000000", "finish clamp 3f800000")
tells("gfx1100", "v_add_co_u32 v0, s4, v1, 2 clamp", { v1 = 0xffffffff }, 3, "finish clamp ffffffff",
  "write s4 1: bit 3")
tells("gfx900", "v_cmpx_eq_u32 vcc, 0, v1", {}, 5, "write vcc 1: bit 5", "write exec 1: bit 5")
tells("gfx1100", "v_mov_b32 v0, v1 row_shr:2", { v1 = 7 }, 5, "read v1 7: from lane 3")
tells("gfx1100", "v_mov_b32 v0, v1 row_shr:3", { v0 = 9 }, 1,
  "write v0 9: lane 1 is not written: DPP gives it no valid source")
tells("gfx1100", "v_mov_b32 v0, v1", { exec = 1 }, 1, "lane 1 is not written: it is off in EXEC")
tells("gfx1100", "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v0", { v0 = 1, v1 = 2 }, 0, "0 write v0 2", "1 read v0 1",
  "1 write v1 1")
tells("gfx1250", "v_bitop3_b32 v0, v1, v2, v3 bitop3:0x96", {}, 0, "bitop3 is 0x96")
tells("gfx900", "v_cmp_class_f32 vcc, v1, v2", { v1 = 0x80000001 }, 0, "its class is -denormal, which is bit 4")
tells("gfx1250", "v_cvt_scalef32_pk8_fp8_f32 v[0:1], v[2:9], 1.0", { v9 = 0x3f800000 }, 0, "read v9 3f800000",
  "write v[0:1] 3800000000000000")

local function warns(target, text, given, wanted)
  test(("%s %s %s"):format(target, text, wanted and "draws a warning" or "draws none"), function()
    local _, warnings = trace(target, text, given)
    test.equal(#warnings, wanted and 1 or 0, table.concat(warnings, "; "))
    if wanted then test.contains(warnings[1], wanted) end
  end)
end

warns("gfx1100", "v_add_f32 v0, v1, v2 mul:2", {}, "mul:2 is ignored: MODE.IEEE is on and denormal results are kept")
warns("gfx1100", "v_add_f32 v0, v1, v2 mul:2", { mode = 0 })
warns("gfx1200", "v_add_f32 v0, v1, v2 mul:2", {})
warns("gfx1100", "v_pk_add_f16 v0, v1, 4.0", {}, "high half of the constant 4.0 is zero, and the high result reads it")
warns("gfx1100", "v_pk_add_u16 v0, v1, 1", {}, "op_sel_hi[1]=0 would give it 1")
warns("gfx1100", "v_pk_add_f16 v0, v1, 4.0 op_sel_hi:[1,0]", {})
warns("gfx1100", "v_pk_add_f16 v0, v1, 0", {})
warns("gfx1100", "v_pk_fmac_f16 v0, 0x40004000, v1", {})
warns("gfx1030", "v_pk_fmac_f16 v0, 2.0, v1", {}, "high half of the constant 2.0 is zero")
warns("gfx1100", "v_pk_add_u16 v0, v1, v2 neg_lo:[0,1]", {}, "neg flips the top bit of src1")
warns("gfx1100", "v_dot4_u32_u8 v0, v1, v2, v3 neg_lo:[0,1,0]", {}, "neg_lo[1] is ignored: this source is not a float")
warns("gfx1100", "v_pk_add_u16 v0, v1, 2.0", {}, "op_sel[1]=1 would give it 0x4000")
warns("gfx1100", "v_add_nc_u32_e64 v0, |v1|, v2", {}, "abs clears the top bit of src0")
warns("gfx1100", "v_mov_b32_e64 v0, -v1", {})
warns("gfx1100", "v_subrev_nc_u32 v0, v1, v2 row_shr:1", {}, "DPP moves src1")
warns("gfx1100", "v_dot2_f32_f16 v0, 2.0, v1, 0", {}, "is zero, and that is its second element")
warns("gfx1100", "v_fma_mix_f32 v0, v1, v2, v3 op_sel:[1,0,0]", {},
  "op_sel[0] is ignored: op_sel_hi makes this source an f32")
warns("gfx1100", "v_dot4_i32_iu8 v0, v1, v2, v3", {}, "both sources are read as unsigned")
warns("gfx1100", "v_dot4_i32_iu8 v0, v1, v2, v3 neg_lo:[1,0,0]", {})
warns("gfx900", "v_add_f16 v0, v1, v2", { v0 = 0x12340000 }, "the high half of v0 (0x1234) is cleared")
warns("gfx900", "v_add_f16 v0, v1, v2", {})
warns("gfx1030", "v_add_f16 v0, v1, v2", { v0 = 0x12340000 })

test("the example of every vector opcode is explained, and draws no needless warning", function()
  for _, isa in ipairs(wavesh.generations()) do
    local wave = isa:wave()
    for index = 0, 7 do wave:set("s" .. index, 4) end -- some opcodes take a size from a scalar
    for _, mnemonic in ipairs(isa:mnemonics()) do
      local inst = mnemonic:match "^v_" and mnemonic ~= "v_illegal" and isa:encode(isa:opcode(mnemonic).example)
      if inst and not inst:matrix() and wave:basis(inst) ~= "none" then
        for _, step in ipairs(wave:trace(inst, 1)) do
          local deserved = mnemonic:find "_iu" or mnemonic == "v_permlane64_b32"
          assert(step.stage ~= "warn" or deserved, ("%s %s: %s"):format(isa.name, inst.text, step.reason))
        end
      end
    end
  end
end)
