-- The indented lines under opcode rows: their formula, the traits that it runs with, and notes on its result.
local compile = require "formula.compile"
local condition = require "condition"
local output = require "output"
local reader = require "reader"
local traits = require "traits"
local check = reader.check

---@class Detail
---@field verb "formula"|"loop"|"traits"|"note"
---@field words string[]
---@field condition Condition
---@field when? string  the circumstance in which a note applies
---@field line Line

---@class Details  what those lines come to over all opcodes
---@field functions Functions
---@field declared table<string, Trait>
---@field add_string fun(text: string?): integer
---@field formulas Formula[]
---@field numbers table<string, integer>  of each formula, by all that it is compiled from
---@field notes Array
---@field circumstances table<string, boolean>
local Details = {}
Details.__index = Details

local NOTES = { model = true, approximate = true, assumed = true, refused = true, idle = true }

---@param line Line
---@return Detail
function Details.read(line)
  local words = line.words
  if words[2] == "=" then return { verb = "formula", words = words, condition = {}, line = line } end
  local detail = { words = words, condition = condition.take(words, "if"), line = line }
  if NOTES[words[1]] then
    check(line.description and (#words == 1 or words[2] == "when"), line, 'expected %s "TEXT" [when WORD]', words[1])
    detail.verb, detail.when = "note", words[3]
  else
    detail.verb = words[1] == "loop" and "loop" or "traits"
    check(words[1] == "loop" or words[1]:find "^[+-]", line, "expected a formula, traits, a loop or a note")
  end
  return detail
end

---@param functions Functions
---@param declared table<string, Trait>
---@param add_string fun(text: string?): integer
---@return Details
function Details.new(functions, declared, add_string)
  local details = { functions = functions, declared = declared, add_string = add_string, formulas = {}, numbers = {} }
  details.notes, details.circumstances = output.array "wsh_opcode_note wsh_opcode_notes", { always = true }
  return setmetatable(details, Details)
end

---@param text string
---@param loop? string
---@param variant Variant
---@param values TraitValues
---@return integer
function Details:formula_number(text, loop, variant, values)
  local key = { text, loop or "", variant.opcode.group == "salu" and "scalar" or "", values.mix and "mix" or "" }
  key[#key + 1] = values.saturates and "saturates" or ""
  for _, operand in ipairs(variant.operands) do key[#key + 1] = operand.role .. operand.contents.name end
  local name = table.concat(key, " ")
  if not self.numbers[name] then
    local formula = compile(text, variant, values, self.functions)
    formula.loop = loop
    table.insert(self.formulas, formula)
    self.numbers[name] = #self.formulas
    table.insert(self.formulas, formula.with_clamp)
  end
  return self.numbers[name]
end

---@param variant Variant
---@param values TraitValues  its traits on one generation, which this adds to
---@param facts table<string, boolean>  what else holds there
---@return integer formula  its place in wsh_formulas, or 0
---@return integer notes  where its list starts in wsh_opcode_notes
function Details:resolve(variant, values, facts)
  facts = setmetatable({ measured = values.measured }, { __index = facts })
  local text, loop, notes = nil, nil, {}
  for _, detail in ipairs(variant.details) do
    local words = detail.words
    if not condition.holds(detail.condition, facts) then goto next end
    if detail.verb == "formula" then text = table.concat(words, " ") end
    if detail.verb == "loop" then loop = words[2] end
    for name, value in pairs(detail.verb == "traits" and traits.changed({}, table.concat(words)) or {}) do
      values[check(self.declared[name], detail.line, "%s is not a trait", name).name] = value
    end
    if detail.verb == "note" then
      local when = detail.when or "always"
      self.circumstances[when] = true
      local note = self.add_string(detail.line.description)
      notes[#notes + 1] = output.braces("WSH_NOTE_" .. words[1], "WSH_WHEN_" .. when, note)
    end
    ::next::
  end
  notes[#notes + 1] = "{0}"
  return text and self:formula_number(text, loop, variant, values) or 0, self.notes:share(notes)
end

return Details
