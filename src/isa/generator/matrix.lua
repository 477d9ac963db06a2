-- The traits of a matrix opcode that follow from its shape and its signature.
local reader = require "reader"
local check = reader.check

local TYPE_TRAITS = { src0 = "a_type", src1 = "b_type", src2 = "c_type", dst = "d_type" }
local MFMA_LANES, MFMA_SCALE_BLOCK, SCALES_PER_DWORD = 64, 32, 4

---@param values TraitValues  it gets those that it lacks
---@param variant Variant
return function(values, variant)
  check(values.m and values.n and values.k and values.passes, variant.line, "it needs +m:M +n:N +k:K +passes:PASSES")
  local derived, operands = { blocks = 1 }, {}
  for _, operand in ipairs(variant.operands) do operands[operand.role] = operand end
  for role, trait in pairs(TYPE_TRAITS) do derived[trait] = operands[role].spelling:gsub("x%d.*", "") end
  if values.mfma then
    local results = MFMA_LANES * (operands.dst.spelling:match "x(%d+)" or 1)
    derived.blocks = results // (values.m * values.n)
    check(derived.blocks * values.m * values.n == results, variant.line, "D does not hold whole blocks of M x N")
  end
  if operands.scale_a then
    local scales_in_lane = SCALES_PER_DWORD * operands.scale_a.dwords[1]
    derived.scale_block = values.mfma and MFMA_SCALE_BLOCK or values.k // scales_in_lane
  end
  for trait, value in pairs(derived) do values[trait] = values[trait] or tostring(value) end
  values.sparse = operands.index ~= nil
end
