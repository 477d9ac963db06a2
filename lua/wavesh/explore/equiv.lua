-- wave:equiv(a, b): whether two instructions or sequences agree, with a counterexample that can be typed in.
local common = require "wavesh.explore.common"
local condition = require "wavesh.explore.condition"
local results = require "wavesh.explore.results"
local wavesh = require "wavesh"

---Bytes that the sides load, as they are at the start.
---@class wavesh.LoadedRun
---@field space "global"|"lds"|"scratch"
---@field lane? integer whose scratch it is
---@field address string in hex
---@field bytes integer[]

---@class wavesh.Counterexample
---@field assignments string[] lines for the prompt
---@field wave wavesh.Wave in that state
---@field lane integer
---@field a wavesh.Result what each side gives there
---@field b wavesh.Result
---@field loads wavesh.LoadedRun[] which `wave` does not have
---@field memory string[] the same in words
---@field is_misaligned? boolean a scalar load ignores low bits that are set in its address
---@field in_scratch? boolean the difference is in scratch

---@class wavesh.Equivalence: wavesh.Verdict
---@field counterexample? wavesh.Counterexample
---@field mode table<string, string> the fields of MODE, which the verdict holds for unless it has `modes`
---@field where? string
---@field notes string[] on results that are approximate or assumed
---@field tolerated string[] the differences between floats that the options allow: "NaN payloads"

---The inputs, whole, and the destinations whose old contents matter.
---@param verdict wavesh.Verdict
---@return string[]
local function assignments(verdict)
  local lines, seen = {}, {}
  for _, uses in ipairs { verdict.inputs, verdict.outputs, verdict.uncompared } do
    for _, use in ipairs(uses) do
      local name = use.name:gsub("%.[lh]$", "")
      local line, zero = wavesh.registers.assignment(verdict.wave, name)
      local needed = uses == verdict.inputs or not zero and name ~= "exec" and name ~= "mode"
      if needed and not seen[name] then lines[#lines + 1], seen[name] = line, true end
    end
  end
  if verdict.modes then lines[#lines + 1] = wavesh.registers.assignment(verdict.wave, "mode") end
  local lanes = verdict.wave.lanes
  if verdict.wave:get "exec" ~= -1 >> 64 - lanes and not seen.exec and not (lanes == 32 and seen.exec_lo) then
    lines[#lines + 1] = wavesh.registers.assignment(verdict.wave, "exec")
  end
  return lines
end

---@param verdict wavesh.Verdict
---@param side integer
---@return wavesh.Result
local function result_of(verdict, side)
  local use, effects = verdict.output, assert(verdict.effects)
  if not use then return { name = effects.name, type = "b8", width = 8, hex = effects[side].text } end
  return results.described({ name = use.name, type = use.type, width = use.bits, bits = effects[side].bits },
    verdict.wave.target)
end

---@param effects wavesh.Effects
---@return wavesh.LoadedRun[] runs, string[] lines
local function loads_of(effects)
  local runs, lines = {}, {}
  for index, run in ipairs(effects.loaded) do
    local address, bytes = ("0x%x"):format(run.address), { run.bytes:byte(1, -1) }
    local owner = run.lane and " of lane " .. run.lane or ""
    runs[index] = { space = run.space, lane = run.lane, address = address, bytes = bytes }
    lines[index] = ("%s memory at %s%s holds"):format(run.space, address, owner)
      .. (" %02x"):rep(#bytes):format(table.unpack(bytes))
  end
  if effects.loads_more then lines[#lines + 1] = "more is loaded, which is not listed" end
  return runs, lines
end

---@param options wavesh.SearchOptions
---@return string[]
local function tolerated(options)
  local list, ulps = {}, options.ulps or 0
  if options.ignore_nan then list[#list + 1] = "NaN payloads" end
  if options.ignore_zero_sign or ulps > 0 then list[#list + 1] = "the sign of zero" end
  if ulps > 0 then list[#list + 1] = ulps == 1 and "1 ulp" or ulps .. " ulps" end
  return list
end

---@param wave wavesh.Wave gives the float mode
---@param a wavesh.Code
---@param b wavesh.Code
---@param options? wavesh.SearchOptions
---@return wavesh.Equivalence
return function(wave, a, b, options)
  local verdict = wave:search(a, b, options or {})
  local function as_list(code) return type(code) == "table" and code or { code } end
  local insts = wavesh.list.join(as_list(a), as_list(b))
  verdict.notes = common.caveats(wave, insts)
  if verdict.caveats then verdict.notes, verdict.caveats = wavesh.diagnostic.caveats(verdict.caveats), nil end
  for _, assumption in ipairs(verdict.verdict == "proved" and verdict.assumptions or {}) do
    table.insert(verdict.notes, assumption)
  end
  wavesh.list.extend(verdict.notes, condition.notes(wave, insts, options and options.where))
  verdict.tolerated = tolerated(options or {})
  verdict.mode, verdict.where = wave:mode(), options and options.where
  if verdict.equal then return verdict end
  local effects = assert(verdict.effects)
  local counterexample = { assignments = assignments(verdict), a = result_of(verdict, 1), b = result_of(verdict, 2) }
  counterexample.wave, counterexample.lane = verdict.wave, verdict.lane or 0
  counterexample.is_misaligned = effects.is_misaligned or nil
  counterexample.loads, counterexample.memory = loads_of(effects)
  counterexample.in_scratch, verdict.effects = not verdict.output and effects.in_scratch or nil, nil
  verdict.counterexample, verdict.wave, verdict.lane, verdict.output = counterexample, nil, nil, nil
  return verdict
end
