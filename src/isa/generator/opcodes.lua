-- Opcode rows, followed down the generation tree, and the names that each generation takes for them.
local reader = require "reader"
local signature = require "signature"
local check = reader.check

---@class Variant  an opcode on the generations where its row says the same of it
---@field opcode Opcode
---@field mnemonic string
---@field aliases string  more names, each after a comma
---@field space string
---@field number integer
---@field traits table<string, boolean>  those that the row gives or takes away
---@field signature string
---@field operands Operand[]
---@field line Line

---@class Opcode
---@field id string
---@field group string
---@field plain string?  the opcode that it executes as
---@field on table<Generation, Variant>

---@class Meaning  what a name stands for on one generation
---@field opcode Opcode
---@field distance integer  how many generations back it was the opcode's name; FOREIGN if it never was

local opcodes = { FOREIGN = math.maxinteger }

---@param traits table<string, boolean>
---@param changes string  such as +clamp-sdwa
---@return table<string, boolean>
local function change_traits(traits, changes)
  traits = reader.copy(traits)
  for sign, trait in changes:gmatch "([+-])([%w_]+)" do traits[trait] = sign == "+" end
  return traits
end

---@param variant Variant
---@param cell string  [SPACE/][NUMBER][:MNEMONIC][,ALIAS]...[+TRAIT or -TRAIT]...
---@return Variant
local function apply_cell(variant, cell)
  local space, rest = cell:match "^([%u%d_]+)/(.*)"
  local number, mnemonic, aliases, changes = (rest or cell):match "^(%w*):?([%w_]*)([%w_,]*)(.*)"
  return reader.copy(variant, {
    space = space,
    number = check(tonumber(number) or number == "" and variant.number, variant.line, "%s needs a number", cell),
    mnemonic = mnemonic == "id" and variant.opcode.id or mnemonic ~= "" and mnemonic or nil,
    aliases = (mnemonic ~= "" or aliases ~= "") and aliases or nil,
    traits = change_traits(variant.traits, changes),
  })
end

---@param opcode Opcode
---@param line Line
---@param targets Targets
local function add_row(opcode, line, targets)
  local types, traits, cells = {}, {}, {}
  for index = 3, #line.words do
    local word = line.words[index]
    local name, cell = word:match "(.-)=(.*)"
    if name == "as" then
      opcode.plain = cell
    elseif name then
      cells[check(targets.generation[name], line, "%s is not a generation", name)] = cell
    else
      table.insert(word:find "^[+-]" and traits or types, word)
    end
  end
  local start = {
    opcode = opcode,
    mnemonic = opcode.id,
    aliases = "",
    space = line.words[2],
    traits = change_traits({}, table.concat(traits)),
    signature = table.concat(types, " "),
    operands = signature(types, line),
    line = line,
  }
  local on = {}
  for _, generation in ipairs(targets.generations) do
    local cell, inherited = cells[generation], on[generation.parent]
    check(cell ~= "-" or inherited, line, "%s ends on %s, which does not inherit it", opcode.id, generation.name)
    if cell ~= "-" then on[generation] = cell and apply_cell(inherited or start, cell) or inherited end
    check(not (on[generation] and opcode.on[generation]), line, "%s has two rows for %s", opcode.id, generation.name)
    opcode.on[generation] = on[generation] or opcode.on[generation]
  end
end

---@param list Opcode[]
---@param generation Generation
local function check_overlaps(list, generation)
  local spaces = {}
  for _, opcode in ipairs(list) do
    local variant = opcode.on[generation]
    if variant and not variant.traits.alias then
      spaces[variant.space] = spaces[variant.space] or {}
      local other = spaces[variant.space][variant.number]
      check(not other, variant.line, "%s has the number of %s on %s", opcode.id, other, generation.name)
      spaces[variant.space][variant.number] = opcode.id
    end
  end
end

---@param files string[]
---@param targets Targets
---@return Opcode[]  sorted by id
function opcodes.read(files, targets)
  local by_id, list = {}, {}
  for _, path in ipairs(files) do
    local group
    for _, line in ipairs(reader.lines(path)) do
      local id = line.words[1]
      if id == "group" then
        group = line.words[2]
      else
        by_id[id] = by_id[id] or { id = id, group = check(group, line, "a `group` line must come first"), on = {} }
        add_row(by_id[id], line, targets)
      end
    end
  end
  for index, id in ipairs(reader.sorted_keys(by_id)) do list[index] = by_id[id] end
  for _, generation in ipairs(targets.generations) do check_overlaps(list, generation) end
  return list
end

---A name means the opcode that bears it, or else the one that bore it last, or else one that bears it elsewhere.
---@param list Opcode[]
---@param generation Generation
---@return table<string, Meaning>
function opcodes.names(list, generation)
  local distance_to, ancestor, steps = {}, generation, 0
  while ancestor do distance_to[ancestor], ancestor, steps = steps, ancestor.parent, steps + 1 end

  local names = {}
  local function claim(name, variant, distance)
    local rival = names[name]
    check(not rival or rival.distance + distance ~= 0, variant.line, "two opcodes are called %s", name)
    if not rival or distance < rival.distance then names[name] = { opcode = variant.opcode, distance = distance } end
  end
  for _, opcode in ipairs(list) do
    if opcode.on[generation] then
      for other, variant in pairs(opcode.on) do
        local distance = distance_to[other] or opcodes.FOREIGN
        claim(variant.mnemonic, variant, distance)
        for alias in variant.aliases:gmatch "[^,]+" do claim(alias, variant, distance) end
      end
    end
  end
  return names
end

return opcodes
