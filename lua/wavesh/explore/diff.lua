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
---@field notes string[] on results that are approximate or assumed

---A field that one format lacks counts only if the other sets it. An operand in two widths counts if its meaning
---differs.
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
    local x, y = pair.a or {}, pair.b or {}
    local means_the_same = pair.name ~= "op" and x.width ~= y.width and x.meaning ~= nil and x.meaning == y.meaning
    if (x.value or 0) ~= (y.value or 0) and not means_the_same then different[#different + 1] = pair end
  end
  return different
end

---@param wave wavesh.Wave
---@param a wavesh.Inst
---@param b wavesh.Inst
---@return wavesh.ResultDifference[]
local function result_differences(wave, a, b)
  local different, by_content, seen = {}, {}, {}
  local writes = wavesh.list.join(wave:footprint(a).writes, wave:footprint(b).writes)
  for _, use in ipairs(results.by_name(wave.target, writes)) do
    local lanes = seen[use.name] and 0 or use.vector and wave.lanes or 1
    for lane = 0, lanes - 1 do
      local from_a, from_b = results.of(wave, a, { use }, lane)[1], results.of(wave, b, { use }, lane)[1]
      if from_a.hex ~= from_b.hex then
        local content = use.name .. from_a.hex .. from_b.hex
        by_content[content] = by_content[content] or { a = from_a, b = from_b, lanes = use.vector and {} or nil }
        wavesh.list.add_once(different, by_content[content])
        if use.vector then table.insert(by_content[content].lanes, lane) end
      end
    end
    seen[use.name] = true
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
  local fields, notes = field_differences(a, b), common.caveats(wave, { a, b })
  return { a = a, b = b, fields = fields, results = different or {}, problem = problem, notes = notes }
end
