-- Matrix instructions on the best engine, beside the plain reference that the tests compare it with.
local wavesh = require "wavesh"

local SHORTEST_RUN = 0.25 -- seconds

local CASES = {
  { "gfx1100", "v_wmma_f32_16x16x16_f16" },
  { "gfx1200", "v_wmma_f32_16x16x16_f16" },
  { "gfx942", "v_mfma_f32_16x16x16_f16" },
  { "gfx950", "v_mfma_scale_f32_16x16x128_f8f6f4" },
  { "gfx908", "v_mfma_f32_16x16x16f16" },
  { "gfx90a", "v_mfma_f32_16x16x16f16" },
  { "gfx942", "v_mfma_f32_16x16x4_f32" },
  { "gfx942", "v_mfma_f64_16x16x4_f64" },
  { "gfx942", "v_smfmac_f32_16x16x64_fp8_fp8" },
  { "gfx1200", "v_wmma_i32_16x16x16_iu8" },
  { "gfx1250", "v_wmma_f32_16x16x32_f16" },
}

local function loaded_wave(inst)
  local wave, facts = inst.target:wave(), inst:matrix()
  for _, name in ipairs { "A", "B", "C", "SA", "SB" } do
    local function value(_, column)
      if facts.sparse and name == "A" and column % 2 == 1 then return 0 end
      if name == "SA" or name == "SB" then return 2 ^ math.random(-2, 2) end
      return facts.operands.D.type == "i32" and math.random(0, 100) or 2 * math.random() - 1
    end
    if facts.operands[name] then wavesh.matrix.fill(wave, inst, name, value) end
  end
  return wave
end

-- Instructions for each second of CPU time, in a loop such as a kernel's.
local function rate(inst, engine)
  local wave, count = loaded_wave(inst), 16
  local loop = inst.bytes .. inst.target:encode("s_sub_u32 s0, s0, 1").bytes
  loop = loop .. inst.target:encode("s_cbranch_scc0 " .. -(#loop // 4 + 1)).bytes
  wave:set_engine(engine)
  while true do
    wave:set("s0", count - 1)
    local start = os.clock()
    wave:run(loop)
    local taken = os.clock() - start
    if taken >= SHORTEST_RUN then return count / taken end
    count = count * 2
  end
end

math.randomseed(1)
local engines, rows = wavesh.engines(), {}
for index, case in ipairs(CASES) do
  local isa = wavesh.target(case[1])
  local inst = assert(isa:encode(isa:opcode(case[2]).example))
  local plain, fast = rate(inst, "reference"), rate(inst, engines[#engines])
  rows[index] = {
    case[1], case[2], ("%.0f"):format(plain), ("%.0f"):format(fast), ("%.0fx"):format(fast / plain),
  }
end
wavesh.tabular.write({
  { key = 1, title = "target" },
  { key = 2, title = "instruction" },
  { key = 3, title = "reference/s", align = "right" },
  { key = 4, title = engines[#engines] .. "/s", align = "right" },
  { key = 5, title = "ratio", align = "right" },
}, rows)
