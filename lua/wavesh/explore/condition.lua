-- Notes on a `where` condition that is valid, but probably does not say what was meant.
local wavesh = require "wavesh"

local condition = {}

local CASTS = { f16 = true, bf16 = true, f32 = true, f64 = true }

---@param wave wavesh.Wave
---@param insts (wavesh.Inst|string)[]
---@param name string
---@return string? type that the first instruction to use the register takes it for
local function type_of(wave, insts, name)
  for _, inst in ipairs(insts) do
    local footprint = wave:footprint(inst)
    for _, use in ipairs(wavesh.list.join(footprint.reads, footprint.writes)) do
      if use.name == name or use.name == name .. ".l" then return use.type end
    end
  end
end

---A bare register is its bits, so `v0 > 1` holds for a negative float, and `v1 >= 0` for a negative integer.
---@param wave wavesh.Wave
---@param insts (wavesh.Inst|string)[]
---@param where? string
---@return string[] notes
function condition.notes(wave, insts, where)
  local notes = {}
  local clauses = (where or ""):gsub("%f[%w_]and%f[^%w_]", "\n"):gsub("%f[%w_]or%f[^%w_]", "\n")
  for clause in clauses:gmatch "[^\n]+" do
    local name, sign, number = clause:match "^[%s(]*([%w.:%[%]]+)%s*([<>=~]=?)%s*(%d+)[%s)]*$"
    local type = name and type_of(wave, insts, name)
    local is_float = CASTS[type] and (number ~= "0" or sign:find "[<>]")
    local is_signed = type and type:find "^i%d+$" and sign:find "^>" and number == "0"
    if is_float or is_signed then
      notes[#notes + 1] = ("%s %s %s compares bits as an unsigned integer; for the value, write as_%s(%s)")
        :format(name, sign, number, type, name)
    end
  end
  return notes
end

return condition
