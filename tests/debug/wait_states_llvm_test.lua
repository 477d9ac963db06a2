-- The wait-state rules against LLVM's hazard recognizer. Each ordered pair from a pool of instructions, whose
-- registers overlap in many ways, goes through llc; the no-ops that it puts between them are what we must ask for.
local machine_ir = require "machine_ir"
local test = require "test"
local wavesh = require "wavesh"

local VALU = ", implicit $exec"
local FLOAT = ", implicit $mode, implicit $exec"

-- In LLVM's machine IR, but with registers spelled as in assembly.
local GCN = {
  "v0 = V_MOV_B32_e32 v40" .. VALU,
  "v41 = V_MOV_B32_e32 v0" .. VALU,
  "v32 = V_MOV_B32_e32 v40" .. VALU,
  "v42 = V_MOV_B32_e32 s0" .. VALU,
  "v0 = V_RCP_F32_e32 v0" .. FLOAT,
  "s0 = V_READFIRSTLANE_B32 v0" .. VALU,
  "s8 = V_READLANE_B32 v43, s0",
  "v44 = V_WRITELANE_B32 7, s0, v44",
  "V_CMP_EQ_U32_e32 0, v45, implicit-def $vcc" .. VALU,
  "V_CMPX_EQ_U32_e32 0, v45, implicit-def $vcc, implicit-def $exec" .. VALU,
  "v46 = V_DIV_FMAS_F32_e64 0, v47, 0, v47, 0, v47, 0, 0, implicit $vcc" .. FLOAT,
  "BUFFER_STORE_DWORDX4_OFFSET v[0:3], s[0:3], 0, 0, 0, 0" .. VALU,
  "BUFFER_STORE_DWORDX4_OFFSET v[0:3], s[4:7], s9, 0, 0, 0" .. VALU,
  "S_SETREG_B32 s10, 7, implicit-def $mode, implicit $mode",
  "s11 = S_GETREG_B32 7, implicit $mode",
}
local GFX9 = {
  "v48 = V_MOV_B32_dpp v48, v0, 273, 15, 15, 0" .. VALU,
  "v0 = V_MOV_B32_sdwa 0, v40, 0, 5, 0, 6" .. VALU,
  "$m0 = S_MOV_B32 0",
  "s12 = S_MOVRELS_B32 s13, implicit $m0",
  "DS_WRITE_B32_gfx9 v49, v0, 0, 0" .. VALU,
}

local function mfma(name, d, ab, c)
  return ("%s = V_MFMA_%s_e64 %s, %s, %s, 0, 0, 0"):format(d, name, ab, ab, c) .. FLOAT
end

local CDNA1 = {
  "a0 = V_ACCVGPR_WRITE_B32_e64 v0" .. VALU,
  "a20 = V_ACCVGPR_WRITE_B32_e64 v40" .. VALU,
  "v0 = V_ACCVGPR_READ_B32_e64 a0" .. VALU,
  mfma("F32_4X4X4F16", "a[0:3]", "v[0:1]", "a[0:3]"),
  mfma("F32_16X16X16F16", "a[0:3]", "v[32:33]", "a[20:23]"),
  mfma("F32_16X16X16F16", "a[24:27]", "a[0:1]", "a[24:27]"),
  mfma("F32_32X32X8F16", "a[0:15]", "v[32:33]", "a[0:15]"),
}
local CDNA2 = {
  "v0 = V_DOT4_I32_I8 8, v40, 8, v40, 8, v0, 0, 0, 0" .. VALU,
  "v50 = V_DOT4_I32_I8 8, v0, 8, v40, 8, v50, 0, 0, 0" .. VALU,
  "v20 = V_MOV_B32_e32 v40" .. VALU,
  mfma("F32_4X4X4F16_vgprcd", "v[0:3]", "v[32:33]", "v[0:3]"),
  mfma("F32_16X16X16F16_vgprcd", "v[0:3]", "v[32:33]", "v[20:23]"),
  mfma("F32_16X16X16F16_vgprcd", "v[24:27]", "v[0:1]", "v[24:27]"),
  mfma("F32_32X32X8F16_vgprcd", "v[0:15]", "v[32:33]", "v[0:15]"),
  mfma("F32_32X32X4F16_vgprcd", "v[0:31]", "v[32:33]", "v[0:31]"),
  mfma("F32_4X4X1F32_vgprcd", "v[0:3]", "v32", "v[0:3]"),
  mfma("F32_16X16X4F32_vgprcd", "v[0:3]", "v32", "v[20:23]"),
  mfma("F32_32X32X2F32_vgprcd", "v[0:15]", "v32", "v[0:15]"),
  mfma("F64_4X4X4F64_vgprcd", "v[0:1]", "v[32:33]", "v[0:1]"),
  mfma("F64_16X16X4F64_vgprcd", "v[0:7]", "v[32:33]", "v[0:7]"),
}
local CDNA3 = {
  "v0 = V_FMA_MIXHI_F16 0, v40, 0, v40, 0, v40, 0, v0, 0, 0" .. FLOAT,
  "v0 = V_CVT_PK_FP8_F32_e64 8, v40, 0, v40, v0, 0" .. FLOAT,
  "v0 = V_CVT_SR_FP8_F32_e64 0, v40, 0, v40, 4, v0, 0" .. FLOAT,
  "v[0:3] = V_SMFMAC_F32_16X16X32_F16_e64 v[32:33], v[36:39], v40, 0, 0, v[0:3]" .. FLOAT,
  "v[24:27] = V_SMFMAC_F32_16X16X32_F16_e64 v[32:33], v[36:39], v0, 0, 0, v[24:27]" .. FLOAT,
}
local CDNA4 = {
  "v0, v51 = V_PERMLANE32_SWAP_B32_e32 v0, v51" .. VALU,
  "v[0:3] = V_MFMA_F32_16X16X128_F8F6F4_f8_f8_vgprcd_e64 v[32:39], v[32:39], v[0:3], 0, 0" .. FLOAT,
  "v[0:3] = V_MFMA_F32_16X16X128_F8F6F4_f4_f4_vgprcd_e64 v[32:35], v[32:35], v[0:3], 4, 4" .. FLOAT,
}
local RDNA = { table.unpack(GCN, 1, 5) }
local RDNA3 = {
  "v[0:7] = V_WMMA_F32_16X16X16_F16_twoaddr_w32 8, v[32:39], 8, v[32:39], 8, v[0:7], 0, 0" .. VALU,
  "v[8:15] = V_WMMA_F32_16X16X16_F16_twoaddr_w32 8, v[0:7], 8, v[32:39], 8, v[8:15], 0, 0" .. VALU,
}
local RDNA4 = {
  "v[0:7] = V_WMMA_F32_16X16X16_F16_w32_twoaddr 8, v[32:35], 8, v[32:35], 8, v[0:7], 0, 0" .. VALU,
  "v[8:15] = V_WMMA_F32_16X16X16_F16_w32_twoaddr 8, v[32:35], 8, v[0:3], 8, v[8:15], 0, 0" .. VALU,
  "v[8:15] = V_SWMMAC_F32_16X16X32_F16_w32_twoaddr 8, v[32:35], 8, v[32:39], v[8:15], v0, 0, 0, 0" .. VALU,
}
local CDNA5 = {
  "v[0:7] = V_WMMA_F32_16X16X32_F16_w32_twoaddr 8, v[32:39], 8, v[32:39], 8, v[0:7], 0, 0, 0, 0" .. VALU,
  "v[8:15] = V_WMMA_F32_16X16X32_F16_w32_twoaddr 8, v[0:7], 8, v[32:39], 8, v[8:15], 0, 0, 0, 0" .. VALU,
  "v[0:7] = V_WMMA_I32_16X16X64_IU8_w32_twoaddr 8, v[32:39], 8, v[32:39], v[0:7], 0, 0, 0, 0" .. VALU,
  "v[0:7] = V_WMMA_F32_16X16X128_FP8_FP8_w32_twoaddr v[32:47], v[32:47], 8, v[0:7], 0, 0, 0, 0" .. VALU,
  "v[0:7] = V_WMMA_F32_16X16X128_F8F6F4_f8_f8_w32_twoaddr v[32:47], v[32:47], 8, v[0:7], 0, 0, 0, 0" .. VALU,
  "v[0:7] = V_WMMA_F32_16X16X128_F8F6F4_f4_f4_w32_twoaddr v[32:39], v[32:39], 8, v[0:7], 4, 4, 0, 0" .. VALU,
  "v[0:7] = V_WMMA_F32_16X16X4_F32_w32_twoaddr 8, v[32:33], 8, v[32:33], 8, v[0:7], 0, 0, 0, 0" .. VALU,
  "v[0:7] = V_SWMMAC_F32_16X16X64_F16_w32_twoaddr 8, v[32:39], 8, v[32:47], v[0:7], v48, 0, 0, 0, 0, 0" .. VALU,
  "v[0:7] = V_SWMMAC_I32_16X16X128_IU8_w32_twoaddr 8, v[32:39], 8, v[32:47], v[0:7], v[48:49], 0, 0, 0, 0, 0" .. VALU,
  "v52 = V_RCP_F32_e32 v32" .. FLOAT,
}

local POOLS = {
  { "gfx600", GCN },
  { "gfx803", GCN, { GFX9[1] } },
  { "gfx900", GCN, GFX9 },
  { "gfx908", GCN, GFX9, CDNA1 },
  { "gfx90a", GCN, GFX9, CDNA2 },
  { "gfx942", GCN, GFX9, CDNA2, CDNA3 },
  { "gfx950", GCN, GFX9, CDNA2, CDNA3, CDNA4 },
  { "gfx1100", RDNA, RDNA3 },
  { "gfx1200", RDNA, RDNA4 },
  { "gfx1250", RDNA, CDNA5 },
}

-- Pairs for which LLVM puts in more than the manuals ask.
local CAUTIOUS = {
  { "^s_setreg", "^s_setreg", only = { gfx600 = true, gfx803 = true } },
  { "^v_cmpx", "^buffer_" }, -- it takes EXEC for a scalar operand
  { "_dpp", "_dpp" }, -- and a destination, whose other lanes are kept, for a source
  { "^v_(rcp|mfma_f64)", "^v_(fma_mixhi|cvt_\\w+_fp8)" }, -- or whose other bits are
  { "(_sdwa|_fp8_f32) v0", "^v_\\w+ v\\[?0\\b" },
  { "^v_accvgpr_write", "^v_accvgpr_write" },
}

-- Pairs whose rules LLVM gained after version 22.
local NEWER = {
  { "^buffer_store_dwordx4 .*, s9$", "^v_\\w+ v\\[?0\\b", only = { gfx942 = true, gfx950 = true } },
  { "^v_s?wmma", "^v_rcp", only = { gfx1250 = true } },
}

-- For each pair: its two lines as assembly, and the wait states between them.
local function ask_llvm(target, pool)
  local programs, pairs_found = {}, {}
  for _, first in ipairs(pool) do
    for _, second in ipairs(pool) do programs[#programs + 1] = { first, second } end
  end
  for _, lines in ipairs(machine_ir.compile(target, programs, { "-start-before=post-RA-hazard-rec" })) do
    local pair = { wait_states = 0 }
    for _, line in ipairs(lines) do
      local count = line:match "^s_nop (%d+)" or line == "v_nop" and 0
      if count then
        pair.wait_states = pair.wait_states + count + 1
      elseif not line:find "^s_wait" and not line:find "^s_delay" then
        pair[#pair + 1] = line
      end
    end
    pairs_found[#pairs_found + 1] = pair
  end
  return pairs_found
end

local function is_among(exceptions, target, pair)
  for _, patterns in ipairs(exceptions) do
    local matches = wavesh.pattern(patterns[1]):find(pair[1]) and wavesh.pattern(patterns[2]):find(pair[2])
    if matches and (not patterns.only or patterns.only[target]) then return true end
  end
  return false
end

for _, entry in ipairs(POOLS) do
  local target = entry[1]
  test(target .. " asks for the wait states that LLVM puts in", function()
    local pool = {}
    for index = 2, #entry do table.move(entry[index], 1, #entry[index], #pool + 1, pool) end
    local wave = wavesh.target(target):wave()
    wave:set("exec", 0)
    local monitor = wave:monitor { checks = true }
    local fresh, wrong, hazards = monitor:save(), {}, 0
    for _, pair in ipairs(ask_llvm(target, pool)) do
      monitor:restore(fresh)
      for _, line in ipairs(pair) do wave:exec(assert(wave.target:encode(line, { permissive = true }))) end
      local asked = 0
      for _, finding in ipairs(monitor:findings()) do
        asked = tonumber(finding.fix:match "needs (%d+) more") or asked
      end
      hazards = hazards + (asked > 0 and 1 or 0)
      if asked ~= pair.wait_states and not is_among(asked > pair.wait_states and NEWER or CAUTIOUS, target, pair) then
        wrong[#wrong + 1] = ("%s | %s: %d, LLVM %d"):format(pair[1], pair[2], asked, pair.wait_states)
      end
    end
    assert(#wrong == 0, "\n" .. table.concat(wrong, "\n"))
    assert(hazards > 0)
  end)
end
