-- Traits as C: a structure with a byte for each, and a row of it for each distinct set of values.
local output = require "output"
local reader = require "reader"
local check = reader.check

---@class Trait
---@field name string
---@field line Line
---@field is_number boolean
---@field is_rule boolean  it bears on results, so `info` tells of it
---@field values string[]  the words that it can be; none for a flag or a number
---@field owner string  what names those words in C

---@alias TraitValues table<string, boolean|string>

local traits = {}

---@param line Line  `trait NAME`, then `number`, `like OTHER`, its words with or without `as SET`, or nothing
---@param known table<string, Trait>
---@param is_rule boolean
---@return Trait
function traits.declare(line, known, is_rule)
  local name, kind, other = table.unpack(line.words)
  check(not known[name], line, "there is already a trait %s", name)
  local trait = { name = name, line = line, is_number = kind == "number", is_rule = is_rule, values = {}, owner = name }
  if kind == "like" then
    local lender = check(known[other], line, "%s is not a trait above this line", other)
    trait.values, trait.owner = lender.values, lender.owner
  elseif kind == "as" then
    trait.values, trait.owner = { table.unpack(line.words, 4) }, other
  elseif not trait.is_number then
    trait.values = { table.unpack(line.words, 2) }
  end
  return trait
end

---@param values TraitValues
---@param changes string  such as +clamp-sdwa+unit:trans
---@return TraitValues
function traits.changed(values, changes)
  values = reader.copy(values)
  for sign, trait, value in changes:gmatch "([+-])([%w_]+):?([%w_]*)" do
    values[trait] = value ~= "" and value or sign == "+"
  end
  return values
end

---@param trait Trait
---@param value string?  nil for the enumerator that stands for no value
---@return string
local function enumerator(trait, value) return ("WSH_%s_%s"):format(trait.owner:upper(), value or "NONE") end

---@param trait Trait
---@param value true|string
---@param line Line
---@return string
local function in_c(trait, value, line)
  if trait.is_number then
    check(tostring(value):find "^%d+$" and tonumber(value) < 256, line, "expected +%s:N, with N below 256", trait.name)
    return tostring(value)
  end
  if #trait.values == 0 then return tostring(check(value == true, line, "%s takes no value", trait.name)) end
  for _, word in ipairs(trait.values) do
    if word == value then return enumerator(trait, word) end
  end
  return check(nil, line, "%s is one of %s", trait.name, table.concat(trait.values, ", "))
end

---@param declared table<string, Trait>
---@param values TraitValues
---@param line Line
---@return string  an initialiser of wsh_traits
function traits.row(declared, values, line)
  local members = {}
  for _, name in ipairs(reader.sorted_keys(values)) do
    local value = values[name]
    if value then members[#members + 1] = (".%s=%s"):format(name, in_c(declared[name], value, line)) end
  end
  return output.braces(#members > 0 and table.concat(members, ",") or 0)
end

---@param declared table<string, Trait>
---@return string[]  the parts of isa_traits.h
function traits.header(declared)
  local parts, members, is_enumerated = { "#pragma once\n" }, {}, {}
  for _, name in ipairs(reader.sorted_keys(declared)) do
    local trait = declared[name]
    local is_flag = #trait.values == 0 and not trait.is_number
    members[#members + 1] = ("    %s %s; // %s"):format(is_flag and "bool" or "uint8_t", name, trait.line.description)
    if #trait.values > 0 and not is_enumerated[trait.owner] then
      is_enumerated[trait.owner] = true
      local prefix, words = enumerator(trait, ""), { "NONE", table.unpack(trait.values) }
      local name_in_c = ("wsh_%s_trait"):format(trait.owner)
      parts[#parts + 1] = output.enumeration(name_in_c, prefix, words, enumerator(trait, "COUNT"))
    end
  end
  parts[#parts + 1] = ("typedef struct wsh_traits {\n%s\n} wsh_traits;\n"):format(table.concat(members, "\n"))
  return parts
end

---@param declared table<string, Trait>
---@param add_string fun(text: string?): integer
---@return Array  of wsh_trait_info, in the order of the structure
function traits.infos(declared, add_string)
  local infos = output.array "wsh_trait_info wsh_trait_infos"
  for _, name in ipairs(reader.sorted_keys(declared)) do
    local trait = declared[name]
    local words = add_string(table.concat(trait.values, " "))
    infos:append(output.braces(add_string(name), add_string(trait.line.description), words,
      tostring(trait.is_number), tostring(trait.is_rule)))
  end
  return infos
end

---Unless its row names a datum, an access moves one of the type of its result, or else of its data.
---@param values TraitValues
---@param variant Variant
function traits.add_access_size(values, variant)
  local types = {}
  for _, operand in ipairs(variant.operands) do types[operand.role] = operand.spelling end
  local datum = check(values.datum or types.dst or types.data0, variant.line, "it needs +datum:TYPE")
  local bits, count = tostring(datum):match "(%d+)x?(%d*)"
  values.datum, values.bytes = datum, bits and tostring(tonumber(bits) // 8 * (tonumber(count) or 1))
end

---Reads which opcodes have been measured. Unlike the cells of a row, this is not inherited.
---@param path string
---@param targets Targets
---@param list Opcode[]
function traits.read_measured(path, targets, list)
  local by_id, generation = {}, nil
  for _, opcode in ipairs(list) do by_id[opcode.id] = opcode end
  for _, line in ipairs(reader.lines(path)) do
    if not line.indented then
      generation = check(targets.generation[line.words[1]], line, "%s is not a generation", line.words[1])
    end
    for _, id in ipairs { table.unpack(line.words, line.indented and 1 or 2) } do
      check(by_id[id] and by_id[id].on[generation], line, "this generation has no opcode %s", id)
      by_id[id].measured_on[assert(generation)] = true
    end
  end
end

return traits
