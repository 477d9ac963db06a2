-- Works out what one format is for one opcode on one generation: its fields and the items of its text.
local condition = require "condition"
local reader = require "reader"
local check, holds = reader.check, condition.holds

---@class Field
---@field name string
---@field description string?
---@field pieces { low: integer, width: integer }[]  least significant first

---@class Item
---@field kind string
---@field name string?  of a modifier
---@field field string?
---@field words string?
---@field operand Operand?
---@field allowed table<string, boolean>?
---@field bits table<string|integer, integer>?  where an operand has its neg and so on, or a modifier its bits
---@field stray boolean?  the format has this modifier, but the opcode does not take it

---@class Resolved
---@field name string
---@field bits integer
---@field space string
---@field first_number integer  the op field's value for opcode 0 of the space
---@field suffix string?
---@field silent boolean?  the suffix is taken but not printed
---@field last boolean?  the assembler tries it after the longer formats
---@field half string?  x or y, in a dual-issue pair
---@field op_field string
---@field fields Field[]
---@field field table<string, Field>
---@field operands Item[]
---@field rules Item[]  and meanings
---@field items Item[]  operands, then modifiers, then those
---@field encoding integer[]  these five are words; the bits that name the format,
---@field fixed integer[]     those and the bits that this opcode must have,
---@field covered integer[]   the bits that some field has,
---@field shown integer[]     the bits that the text tells,
---@field initial integer[]   and the instruction before its text is read
---@field choices { field: Field, values: integer[] }?  a fixed field with more than one value

---@param words integer[]
---@param field Field
---@param value integer
local function deposit(words, field, value)
  for _, piece in ipairs(field.pieces) do
    local index, low, ones = piece.low // 32 + 1, piece.low % 32, (1 << piece.width) - 1
    words[index] = words[index] & ~(ones << low) | (value & ones) << low
    value = value >> piece.width
  end
end

---@param resolved Resolved
---@param statement Statement
---@return Field
local function claim_bits(resolved, statement)
  local pieces = {}
  for range in statement.arguments[1]:gmatch "[^,]+" do
    local high, low = range:match "(%d+):?(%d*)"
    high, low = tonumber(high) + statement.shift, (tonumber(low) or tonumber(high)) + statement.shift
    check(high < resolved.bits and high // 32 == low // 32, statement.line, "%s must lie within one word", range)
    local taken = resolved.covered[low // 32 + 1] >> low % 32 & (1 << high - low + 1) - 1
    check(taken == 0, statement.line, "bits %s of %s are in another field too", range, resolved.name)
    table.insert(pieces, 1, { low = low, width = high - low + 1 })
  end
  local field = { name = statement.arguments[2], description = statement.line.description, pieces = pieces }
  deposit(resolved.covered, field, -1)
  table.insert(resolved.fields, field)
  return field
end

---@param resolved Resolved
---@param name string?
---@param statement Statement
---@return string?
local function field_named(resolved, name, statement)
  if not name or name == "-" then return nil end
  check(resolved.field[name], statement.line, "%s has no field %s here", resolved.name, name)
  return name
end

---@param field Field
---@param bit integer
---@return integer?  where that bit of the field is in the instruction
local function place_of(field, bit)
  for _, piece in ipairs(field.pieces) do
    if bit < piece.width then return piece.low + bit end
    bit = bit - piece.width
  end
end

---@type table<string, fun(resolved: Resolved, statement: Statement, facts: table<string, boolean>)>
local verbs = {}

function verbs.field(resolved, statement)
  local field = claim_bits(resolved, statement)
  local digits = field.name:match "^=([01]+)$"
  if digits then
    field.name, field.description = "encoding", field.description or "names the format"
    deposit(resolved.encoding, field, -1)
    deposit(resolved.fixed, field, -1)
    deposit(resolved.initial, field, tonumber(digits, 2))
  else
    check(not resolved.field[field.name], statement.line, "%s has two fields %s", resolved.name, field.name)
    resolved.field[field.name] = field
  end
end

function verbs.opcodes(resolved, statement)
  for _, word in ipairs(statement.arguments) do
    local space, first = word:match "([^+]*)%+?(.*)"
    if space == resolved.space then resolved.first_number = tonumber(first) or 0 end
  end
end

function verbs.suffix(resolved, statement)
  resolved.suffix, resolved.silent = statement.arguments[1], statement.arguments[2] == "silent"
end

function verbs.half(resolved, statement) resolved.half = statement.arguments[1] end

function verbs.last(resolved) resolved.last = true end

function verbs.set(resolved, statement)
  for _, word in ipairs(statement.arguments) do
    local name, list = word:match "(.*)=(.*)"
    local field, values = resolved.field[field_named(resolved, name, statement)], {}
    for value in list:gmatch "[^|]+" do values[#values + 1] = tonumber(value) end
    deposit(resolved.initial, field, values[1])
    if statement.verb == "fix" then deposit(resolved.fixed, field, -1) end
    if #values > 1 then resolved.choices = { field = field, values = values } end
  end
end
verbs.fix = verbs.set

function verbs.modifier(resolved, statement, facts)
  local keywords, kind, target = table.unpack(statement.arguments)
  local field, numbers = (target or keywords:match "[%w_]+"):match "([^.]*)(.*)"
  local bits = {}
  field = field_named(resolved, field, statement)
  for bit in numbers:gmatch "%d+" do table.insert(bits, 1, place_of(resolved.field[field], tonumber(bit))) end
  table.insert(resolved.items, {
    kind = kind,
    name = keywords:gsub("|", " "),
    field = field,
    bits = bits,
    stray = not holds(statement.needs, facts),
    words = table.concat(statement.arguments, " ", 4),
  })
end

function verbs.rule(resolved, statement)
  table.insert(resolved.rules, { kind = statement.arguments[1], words = table.concat(statement.arguments, " ", 2) })
end

function verbs.meaning(resolved, statement)
  local field, kind = field_named(resolved, statement.arguments[1], statement), statement.arguments[2]
  table.insert(resolved.rules, { kind = kind, field = field, words = statement.line.description })
end

---@param resolved Resolved
---@param statement Statement
---@param operand Operand
---@return Item
local function operand_item(resolved, statement, operand)
  local arguments, words, bits = statement.arguments, {}, {}
  for index = 4, #arguments do
    local purpose, field, bit = arguments[index]:match "(%l+)=([%w_]+)%.?(%d*)"
    if not purpose then
      words[#words + 1] = arguments[index]
    elseif resolved.field[field] then
      bits[purpose] = place_of(resolved.field[field], tonumber(bit) or 0)
    end
  end
  local field = field_named(resolved, arguments[3], statement)
  return { kind = arguments[2], field = field, words = table.concat(words, " "), bits = bits, operand = operand }
end

local ABOUT_OPERANDS = { operand = true, allow = true, deny = true }

---The first `operand` line that fits says how it is written; every `allow` and `deny` that fits applies, in order.
---@param resolved Resolved
---@param statements Statement[]
---@param operand Operand
---@param opcode_facts table<string, boolean>
---@return Item?
local function resolve_operand(resolved, statements, operand, opcode_facts)
  local facts, allowed, item = setmetatable({}, { __index = opcode_facts }), {}, nil
  for fact, value in pairs(operand.facts) do facts["." .. fact] = value end
  for _, statement in ipairs(statements) do
    local arguments = statement.arguments
    if statement.verb ~= "operand" then
      if holds(statement.condition, facts) then
        for _, word in ipairs(arguments) do allowed[word] = statement.verb == "allow" or nil end
      end
    elseif not item and arguments[1] == operand.role and holds(statement.condition, facts) then
      item = operand_item(resolved, statement, operand)
    end
  end
  if item then item.allowed = allowed end
  return item
end

---@param resolved Resolved
local function name_unused_bits(resolved)
  local piece
  for bit = 0, resolved.bits - 1 do
    if resolved.covered[bit // 32 + 1] >> bit % 32 & 1 == 1 then
      piece = nil
    elseif piece and bit % 32 ~= 0 then
      piece.width = piece.width + 1
    else
      piece = { low = bit, width = 1 }
      table.insert(resolved.fields, { name = "unused", pieces = { piece } })
    end
  end
end

-- The permission under which an operand's extra bit shows in the text.
local SHOWN_IF = { neg = "neg", abs = "abs", sext = "sext", high = "halves" }

---@param resolved Resolved
---@param item Item
local function mark_shown(resolved, item)
  if item.field and not item.bits[1] then deposit(resolved.shown, resolved.field[item.field], -1) end
  for purpose, place in pairs(item.bits) do
    if not SHOWN_IF[purpose] or item.allowed[SHOWN_IF[purpose]] then
      deposit(resolved.shown, { pieces = { { low = place, width = 1 } } }, 1)
    end
  end
end

---@param resolved Resolved
---@return Resolved[]  one for each value of a fixed field
local function spell_out_choices(resolved)
  if not resolved.choices then return { resolved } end
  local all = {}
  for index, value in ipairs(resolved.choices.values) do
    all[index] = reader.copy(resolved, { initial = reader.copy(resolved.initial) })
    deposit(all[index].initial, resolved.choices.field, value)
  end
  return all
end

---@param format Format
---@param variant Variant
---@param facts table<string, boolean>
---@return Resolved[]  empty if the format cannot hold this opcode
return function(format, variant, facts)
  local resolved = { name = format.name, bits = format.bits, space = variant.space }
  for _, name in ipairs { "fields", "field", "operands", "items", "rules" } do resolved[name] = {} end
  for _, name in ipairs { "encoding", "fixed", "covered", "shown", "initial" } do resolved[name] = { 0, 0, 0, 0, 0 } end

  local about_operands = {}
  for _, statement in ipairs(format.statements) do
    if ABOUT_OPERANDS[statement.verb] then
      about_operands[#about_operands + 1] = statement
    elseif holds(statement.condition, facts) then
      check(verbs[statement.verb], statement.line, "%s is not a statement", statement.verb)(resolved, statement, facts)
    end
  end
  if not resolved.first_number then return {} end

  for _, operand in ipairs(variant.operands) do
    local item = resolve_operand(resolved, about_operands, operand, facts)
    if not item then return {} end
    if item.kind ~= "omit" then
      table.insert(resolved.operands, item)
      table.insert(resolved.items, #resolved.operands, item)
    end
  end
  resolved.op_field = "op" .. (resolved.half or "")
  resolved.shown = reader.copy(resolved.fixed)
  if resolved.field[resolved.op_field] then deposit(resolved.shown, resolved.field[resolved.op_field], -1) end
  for _, item in ipairs(resolved.items) do
    if not item.stray then mark_shown(resolved, item) end
  end
  table.move(resolved.rules, 1, #resolved.rules, #resolved.items + 1, resolved.items)
  name_unused_bits(resolved)
  return spell_out_choices(resolved)
end
