-- wave:explain(inst, lane): the emulator's own steps for one lane, gathered into a sum for each result.
local common = require "wavesh.explore.common"
local results = require "wavesh.explore.results"
local wavesh = require "wavesh"

---@class wavesh.ExplainedPart
---@field summary? string "v0.lo = v1.hi (2.0) + v2.lo (3.0) = 5.0"
---@field steps wavesh.Step[] each with its `hex` and `value`

---@class wavesh.ExplainedUse
---@field name string a register of at most 64 bits
---@field type string
---@field dwords string[] the names of the whole registers that it lies in

---@class wavesh.Slice
---@field register string
---@field size integer of the register, in bits
---@field low integer
---@field width integer

---@class wavesh.Explanation
---@field inst wavesh.Inst
---@field lane integer
---@field has_lanes boolean false for a scalar instruction, which is the same in all
---@field active boolean whether EXEC has the lane on
---@field parts wavesh.ExplainedPart[] packed halves, or the two of a dual-issue pair
---@field reads wavesh.ExplainedUse[]
---@field writes wavesh.ExplainedUse[]
---@field warnings string[]
---@field notes string[] on a result that is approximate or assumed
---@field source_lanes? (integer|false)[] where values cross lanes: each lane's source, or false for none

local SOURCE_LETTERS = { [0] = "a", "b", "c" }
local MODIFIER_SPELLINGS = { neg = "-%s", abs = "|%s|", sext = "sext(%s)" }

local SLICES = { lo = { 0, 16 }, hi = { 16, 16 }, b0 = { 0, 8 }, b1 = { 8, 8 }, b2 = { 16, 8 }, b3 = { 24, 8 } }

---The reverse of wsh_name_bits, which names what a step reads or writes.
---@param step wavesh.Step
---@param target wavesh.Target
---@return wavesh.Slice?
local function slice_of(step, target)
  if step.stage ~= "read" and step.stage ~= "write" then return nil end
  local name, suffix = step.subject:match "^([^.]*)%.?(.*)"
  local register = (suffix == "" or SLICES[suffix]) and target:register(name)
  if not register then return nil end
  local low, width = table.unpack(SLICES[suffix] or { 0, register.bits })
  return { register = register.name, size = register.bits, low = low, width = width }
end

---@param target wavesh.Target
---@param uses wavesh.Use[]
---@return wavesh.ExplainedUse[]
local function explained_uses(target, uses)
  local explained = {}
  for _, use in ipairs(results.by_name(target, uses)) do
    for _, part in ipairs(wavesh.registers.split(use, use.type, target)) do
      local prefix, first = part.name:match "^(%a+)%[?(%d+)"
      local dwords = { part.name }
      for index = 1, prefix and part.dwords or 0 do dwords[index] = prefix .. tonumber(first) + index - 1 end
      explained[#explained + 1] = { name = part.name, type = use.type, dwords = dwords }
    end
  end
  return explained
end

---@param step wavesh.Step
---@param target wavesh.Target
---@return string?
local function value_text(step, target)
  if not step.type then return nil end
  local of = wavesh.value.type(step.type, target)
  if not of then return step.bits >> 1 == 0 and tostring(step.bits) or ("0x%x"):format(step.bits) end
  local result = { type = step.type, width = of.width * of.count, bits = step.bits }
  return results.typed(result, target) or wavesh.value.hex(step.bits, result.width)
end

---A result that has yet to be rounded has no bits in any register.
---@param step wavesh.Step
---@param following? wavesh.Step
---@return string?
local function hex_text(step, following)
  local unrounded = following and following.stage == "finish" and following.type ~= step.type
  local of = step.type and not unrounded and wavesh.value.type(step.type)
  return of and wavesh.value.hex(step.bits, of.width * of.count) or nil
end

---"-v1.hi (-2.0)": what was read, how it was modified, and what that came to. A literal is just its value.
---@param term { name: string, value?: string }
---@return string
local function term_text(term)
  local name, value = term.name, term.value
  if not value or name == value or tonumber(name) and tonumber(name) == tonumber(value) then return name end
  if name:find "^0x%x+$" then return value end
  return (value:find "^%(" and "%s %s" or "%s (%s)"):format(name, value)
end

---A source that is read in pieces, as by a dot product, is then read whole, so its last read counts.
---@param steps wavesh.Step[]
---@return table<string, string> texts by letter
local function source_texts(steps)
  local terms, texts = {}, {}
  for _, step in ipairs(steps) do
    local letter = SOURCE_LETTERS[step.source]
    local term = terms[letter]
    if letter and step.stage == "read" then
      local name = step.lane and ("%s[%d]"):format(step.subject, step.lane) or step.subject
      terms[letter] = { name = name, value = step.value }
    elseif term then
      term.name, term.value = (MODIFIER_SPELLINGS[step.subject] or "%s"):format(term.name), step.value or term.value
    end
  end
  for letter, term in pairs(terms) do texts[letter] = term_text(term) end
  return texts
end

---The first thing written, or the whole where the result fills both halves of a register, or several registers.
---@param first wavesh.Step
---@param last wavesh.Step
---@return string
local function destination(first, last)
  local register = first.subject:match "^(.*)%.lo$"
  if register and last.subject == register .. ".hi" then return register end
  local file, low = first.subject:match "^([vas])(%d+)$"
  local high = file and last.subject:match("^" .. file .. "(%d+)$")
  return high and tonumber(high) > tonumber(low) and ("%s[%s:%s]"):format(file, low, high) or first.subject
end

---@param steps wavesh.Step[]
---@return string?
local function summarise(steps)
  local first, last = {}, {}
  for _, step in ipairs(steps) do first[step.stage], last[step.stage] = first[step.stage] or step, step end
  local computed, written = last.compute, first.write
  local is_transfer = not computed and written and first.read and first.read == last.read and written == last.write
  if is_transfer then
    return ("%s = %s"):format(written.subject, term_text { name = first.read.subject, value = first.read.value })
  end
  if not (computed and computed == first.compute and written and written.value) then return nil end
  local sources = source_texts(steps)
  local formula = computed.subject:gsub("%f[%w_'][abc]%f[^%w_']", sources)
  local target = destination(written, last.write)
  local low, high = target:match "%[(%d+):(%d+)%]$"
  local is_whole = written == last.write or not low or high - low < 2 -- a step has room for 64 bits
  local parts = { target, formula, is_whole and (computed.value or written.value) or nil }
  local summary = table.concat(parts, " = ")
  for _, step in ipairs(steps) do
    local changes = step.stage == "finish" and step.value and step.value ~= computed.value
    if changes then summary = ("%s, then %s: %s"):format(summary, step.subject, step.value) end
  end
  return summary
end

---@param wave wavesh.Wave
---@param inst wavesh.Inst|string
---@return (integer|false)[]?
local function source_lanes(wave, inst)
  local sources, crossing = {}, false
  for lane = 0, wave.lanes - 1 do
    local source = wave:source_lane(inst, lane)
    sources[lane + 1], crossing = source or false, crossing or source ~= nil
  end
  return crossing and sources or nil
end

---@param wave wavesh.Wave
---@param inst wavesh.Inst
---@return boolean
local function has_lanes(wave, inst)
  local is_scalar = inst.traits.unit == "salu" or inst.traits.unit == "control"
  for _, uses in pairs(wave:footprint(inst)) do
    for _, use in ipairs(uses) do
      if use.vector or use.type == "mask" and not is_scalar then return true end
    end
  end
  return false
end

---@param wave wavesh.Wave as it is before the instruction
---@param inst wavesh.Inst|string
---@param lane? integer the first active one, unless given
---@param options? { lanes?: boolean } false leaves out `source_lanes`, which costs a trace of every lane
---@return wavesh.Explanation
return function(wave, inst, lane, options)
  inst, lane = common.instruction(wave, inst), lane or wavesh.registers.first_active_lane(wave)
  local parts, by_number, warnings = {}, {}, {}
  for _, step in ipairs(wave:trace(inst, lane)) do
    if step.stage == "warn" then
      wavesh.list.add_once(warnings, step.reason or step.subject)
    else
      if not by_number[step.part] then
        by_number[step.part] = { steps = {} }
        parts[#parts + 1] = by_number[step.part]
      end
      table.insert(by_number[step.part].steps, step)
    end
  end
  for _, part in ipairs(parts) do
    for index, step in ipairs(part.steps) do
      step.hex, step.value = hex_text(step, part.steps[index + 1]), value_text(step, wave.target)
      step.slice = slice_of(step, wave.target)
      setmetatable(step, wavesh.json.without_bits)
    end
    part.summary = summarise(part.steps)
  end
  local footprint = wave:footprint(inst)
  return {
    inst = inst,
    reads = explained_uses(wave.target, footprint.reads),
    writes = explained_uses(wave.target, footprint.writes),
    lane = lane,
    has_lanes = has_lanes(wave, inst),
    active = wave:get "exec" >> lane & 1 == 1,
    parts = parts,
    warnings = warnings,
    notes = { wave:caveat(inst) },
    source_lanes = not (options and options.lanes == false or inst:matrix()) and source_lanes(wave, inst) or nil,
  }
end
