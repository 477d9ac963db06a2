-- wave:diff(a, b): the fields in which two instructions differ, and the results that differ from this state.
local common = require "wavesh.explore.common"
local results = require "wavesh.explore.results"
local wavesh = require "wavesh"

---@class wavesh.FieldDifference
---@field name string
---@field a? wavesh.Field absent where the format has no such field
---@field b? wavesh.Field

---@class wavesh.ResultDifference
---@field lanes? integer[] of a vector register: those that differ in this way
---@field a wavesh.Result
---@field b wavesh.Result

---@class wavesh.Difference
---@field a wavesh.Inst
---@field b wavesh.Inst
---@field fields wavesh.FieldDifference[]
---@field results wavesh.ResultDifference[]
---@field problem? string why results could not be compared

---A field that one format lacks counts only if the other sets it.
---@param a wavesh.Inst
---@param b wavesh.Inst
---@return wavesh.FieldDifference[]
local function field_differences(a, b)
  local in_order, by_name, different = {}, {}, {}
  for index, inst in ipairs { a, b } do
    for _, field in ipairs(inst.layout) do
      if not by_name[field.name] then
        by_name[field.name] = { name = field.name }
        in_order[#in_order + 1] = by_name[field.name]
      end
      by_name[field.name][index == 1 and "a" or "b"] = field
    end
  end
  for _, pair in ipairs(in_order) do
    if (pair.a and pair.a.value or 0) ~= (pair.b and pair.b.value or 0) then different[#different + 1] = pair end
  end
  return different
end

---@param wave wavesh.Wave
---@param a wavesh.Inst
---@param b wavesh.Inst
---@return wavesh.ResultDifference[]
local function result_differences(wave, a, b)
  local different, by_content, seen = {}, {}, {}
  local function read(inst, use, lane)
    return results.unpack({ use }, wave:evaluate(inst, "", { outputs = { use.name }, lane = lane }), 1)[1]
  end
  for _, writer in ipairs { a, b } do
    for _, use in ipairs(wave:footprint(writer).writes) do
      for lane = 0, seen[use.name] and -1 or use.vector and wave.lanes - 1 or 0 do
        local from_a, from_b = read(a, use, lane), read(b, use, lane)
        local hex_a, hex_b = wavesh.value.hex(from_a.bits), wavesh.value.hex(from_b.bits)
        local content = use.name .. hex_a .. hex_b
        if hex_a ~= hex_b and not by_content[content] then
          by_content[content] = { a = from_a, b = from_b, lanes = use.vector and {} or nil }
          different[#different + 1] = by_content[content]
        end
        if hex_a ~= hex_b and use.vector then table.insert(by_content[content].lanes, lane) end
      end
      seen[use.name] = true
    end
  end
  return different
end

---@param wave wavesh.Wave
---@param a wavesh.Inst|string
---@param b wavesh.Inst|string
---@return wavesh.Difference
return function(wave, a, b)
  a = common.instruction(wave, a)
  b = common.instruction(wave, b)
  local different, problem = common.attempt(function()
    wave:outcome(a)
    wave:outcome(b)
    return result_differences(wave, a, b)
  end)
  return { a = a, b = b, fields = field_differences(a, b), results = different or {}, problem = problem }
end
