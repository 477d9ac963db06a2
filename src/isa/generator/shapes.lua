-- A shape is all that opcodes with one signature and one syntax share: the formats that can hold them.
local condition = require "condition"
local reader = require "reader"
local resolve = require "resolve"
local check = reader.check

---@class Shape
---@field signature string
---@field defaults TraitValues  the traits that `default` lines give it
---@field facts table<string, boolean>  all that a condition can ask about
---@field formats Resolved[]  in the order that the assembler tries them

local TYPE_FACTS = { "float", "integer", "half", "wide", "long", "vector", "tuple", "immediate" }

---Refuses a condition that asks about something that can never be true, which is most likely misspelt.
---@param formats Formats
---@param targets Targets
---@param list Opcode[]
local function check_vocabulary(formats, targets, list)
  local known = reader.copy(formats.traits, targets.generation)
  local owners = { [formats.defaults] = true } -- lists of lines that have conditions
  known.any = true
  for _, feature in ipairs(targets.features) do known[feature] = true end
  for _, fact in ipairs(TYPE_FACTS) do known[fact] = true end
  for _, opcode in ipairs(list) do
    for _, variant in pairs(opcode.on) do
      known[variant.space] = true
      for trait in pairs(variant.traits) do check(formats.traits[trait], variant.line, "%s is not a trait", trait) end
      owners[variant.details] = true
      for _, operand in ipairs(variant.operands) do
        for fact in pairs(operand.facts) do known[fact] = true end
      end
    end
  end

  local function check_condition(owner)
    condition.each_fact(condition.both(owner.condition, owner.needs or {}), function(fact)
      local subject, property = fact:match "^([%w_]*)%.(%a.*)"
      local valid = known[fact] or subject and (subject == "" or known[subject]) and known[property]
      check(valid, owner.line, "nothing is ever %s", fact)
    end)
  end
  for lines in pairs(owners) do
    for _, statement in ipairs(lines) do check_condition(statement) end
  end
  for _, format in ipairs(formats.list) do
    check_condition(format)
    for _, statement in ipairs(format.statements) do check_condition(statement) end
  end
end

---@param variant Variant
---@param matters table<string, boolean>
---@return table<string, boolean>  what its row says, but for the traits in which a class's opcodes may differ
local function facts_of(variant, matters)
  local facts = { [variant.space] = true }
  for trait, value in pairs(variant.traits) do
    if matters[trait] then facts[trait] = value ~= false end
  end
  for _, operand in ipairs(variant.operands) do
    facts[operand.role] = true
    for fact, value in pairs(operand.facts) do
      if value then facts[operand.role .. "." .. fact], facts["any." .. fact] = true, true end
    end
  end
  return facts
end

---@param row_facts table<string, boolean>
---@param generation Generation
---@param formats Formats
---@return table<string, boolean>
local function facts_on(row_facts, generation, formats)
  local facts = setmetatable(reader.copy(row_facts), { __index = generation.facts })
  for _, default in ipairs(formats.defaults) do
    if condition.holds(default.condition, facts) then
      for _, word in ipairs(default.arguments) do
        local minus, trait = word:match "(%-?)(.*)"
        if row_facts[trait] == nil then facts[trait] = minus == "" end
      end
    end
  end
  return facts
end

---@param resolved Resolved
---@return integer  shorter formats come first, and then those that fix fewer bits
local function rank(resolved)
  local fixes = 0
  for index, word in ipairs(resolved.fixed) do fixes = fixes | word ~ resolved.encoding[index] end
  return resolved.last and math.maxinteger or resolved.bits + (fixes == 0 and 0 or 1)
end

---@param formats Formats
---@return table<string, boolean>  the facts that can change a shape
local function facts_that_matter(formats)
  local facts = {}
  local function add(fact) facts[fact] = true end
  for _, default in ipairs(formats.defaults) do
    condition.each_fact(default.condition, add)
    for _, word in ipairs(default.arguments) do add(word:match "[%w_]+") end
  end
  for _, format in ipairs(formats.list) do
    for _, fact in ipairs(format.asks) do add(fact) end
  end
  return facts
end

---@param variant Variant
---@param matters table<string, boolean>
---@return string
local function class_of(variant, matters)
  local words = { variant.space, variant.signature }
  for _, trait in ipairs(reader.sorted_keys(variant.traits)) do
    if matters[trait] then words[#words + 1] = (variant.traits[trait] and "+" or "-") .. trait end
  end
  return table.concat(words, " ")
end

---@param formats Formats
---@param targets Targets
---@param list Opcode[]
---@return fun(variant: Variant, generation: Generation): Shape
return function(formats, targets, list)
  check_vocabulary(formats, targets, list)
  local matters = facts_that_matter(formats)

  -- Most generations give a format the same answers, so each distinct set of answers is resolved once.
  local resolutions = {}
  local function resolve_once(index, variant, facts)
    local format, key = formats.list[index], { index, variant.space, variant.signature }
    for _, fact in ipairs(format.asks) do
      if facts[fact] then key[#key + 1] = fact end
    end
    key = table.concat(key, " ")
    resolutions[key] = resolutions[key] or resolve(format, variant, facts)
    return resolutions[key]
  end

  local function make_shape(variant, facts, generation)
    local shape = { signature = variant.signature, defaults = {}, facts = facts, formats = {} }
    for fact, value in pairs(facts) do
      if value and formats.traits[fact] and variant.traits[fact] == nil then shape.defaults[fact] = value end
    end
    for index, format in ipairs(formats.list) do
      if format.spaces[variant.space] and condition.holds(format.condition, facts) then
        for _, resolved in ipairs(resolve_once(index, variant, facts)) do
          local position = #shape.formats + 1
          while position > 1 and rank(shape.formats[position - 1]) > rank(resolved) do position = position - 1 end
          table.insert(shape.formats, position, resolved)
        end
      end
    end
    check(#shape.formats > 0, variant.line, "no format of %s can hold %s", generation.name, variant.opcode.id)
    return shape
  end

  local class_named, class_by_variant = {}, {}
  return function(variant, generation)
    local class = class_by_variant[variant]
    if not class then
      local name = class_of(variant, matters)
      class = class_named[name] or { facts = facts_of(variant, matters) }
      class_named[name], class_by_variant[variant] = class, class
    end
    class[generation] = class[generation] or make_shape(variant, facts_on(class.facts, generation, formats), generation)
    return class[generation]
  end
end
