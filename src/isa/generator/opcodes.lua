-- Opcode rows, followed down the generation tree, and the names that each generation takes for them.
local Details = require "details"
local reader = require "reader"
local signature = require "signature"
local change_traits = require("traits").changed
local check = reader.check

---@class Variant  an opcode on the generations where its row says the same of it
---@field opcode Opcode
---@field mnemonic string
---@field names string[]  the mnemonic and its aliases
---@field space string
---@field number integer
---@field traits TraitValues  those that the row gives or takes away
---@field signature string
---@field operands Operand[]
---@field details Detail[]
---@field line Line

---@class Opcode
---@field id string
---@field group string
---@field plain string?  the opcode that it executes as
---@field on table<Generation, Variant>
---@field details Detail[]  of its last row
---@field measured_on table<Generation, boolean>
---@field renamed Variant[]  those that bring a name in

---@class Meaning  what a name stands for on one generation
---@field opcode Opcode
---@field distance integer  how many generations back it was the opcode's name; FOREIGN if it never was
---@field is_e64 boolean  without a suffix, the name stands for the VOP3 encoding

local opcodes = { FOREIGN = math.maxinteger }

---@param variant Variant
---@param cell string  [SPACE/][NUMBER][:MNEMONIC][,ALIAS]...[+TRAIT or -TRAIT]...
---@return Variant
local function apply_cell(variant, cell)
  local space, rest = cell:match "^([%u%d_]+)/(.*)"
  local number, mnemonic, aliases, changes = (rest or cell):match "^(%w*):?([%w_]*)([%w_,]*)(.*)"
  local changed = reader.copy(variant, {
    space = space,
    number = check(tonumber(number) or number == "" and variant.number, variant.line, "%s needs a number", cell),
    traits = change_traits(variant.traits, changes),
  })
  if mnemonic ~= "" or aliases ~= "" or not variant.names then
    changed.mnemonic = mnemonic == "id" and variant.opcode.id or mnemonic ~= "" and mnemonic or variant.mnemonic
    changed.names = { changed.mnemonic }
    for alias in aliases:gmatch "[^,]+" do table.insert(changed.names, alias) end
    table.insert(variant.opcode.renamed, changed)
  end
  return changed
end

---@param opcode Opcode
---@param line Line
---@param group_traits string
---@param targets Targets
local function add_row(opcode, line, group_traits, targets)
  local types, traits, cells = {}, { group_traits }, {}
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
    space = line.words[2],
    traits = change_traits({}, table.concat(traits)),
    signature = table.concat(types, " "):gsub("%b()", ""),
    details = opcode.details,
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
    local group, traits
    -- Indented lines belong to the run of rows above them, or after a `group` line to all its rows.
    local of_group, details, is_in_run = {}, {}, false
    for _, line in ipairs(reader.lines(path)) do
      local id = line.words[1]
      if line.indented then
        table.insert(details, Details.read(line))
      elseif id == "group" then
        of_group = {}
        details = of_group
        group, traits = line.words[2], table.concat(line.words, "", 3)
      else
        check(group, line, "a `group` line must come first")
        if line.after_gap or not is_in_run then details = { table.unpack(of_group) } end
        by_id[id] = by_id[id] or { id = id, group = group, on = {}, measured_on = {}, renamed = {} }
        by_id[id].details = details
        add_row(by_id[id], line, traits, targets)
      end
      is_in_run = not line.indented and id ~= "group"
    end
  end
  for index, id in ipairs(reader.sorted_keys(by_id)) do
    local opcode = by_id[id]
    list[index] = opcode
    for _, variant in pairs(opcode.plain and #opcode.details == 0 and opcode.on or {}) do
      variant.details = by_id[opcode.plain].details
    end
  end
  for _, generation in ipairs(targets.generations) do check_overlaps(list, generation) end
  return list
end

---A name means the opcode that bears it, or else the one that bore it last, or else one that bears it elsewhere.
---@param list Opcode[]
---@param generation Generation
---@return table<string, Meaning>
function opcodes.names(list, generation)
  local names = {}
  local function claim(variant, distance)
    for _, spelling in ipairs(variant.names) do
      local name = spelling:gsub("_e64$", "")
      local rival = names[name]
      check(not rival or rival.distance + distance ~= 0, variant.line, "two opcodes are called %s", name)
      if not rival or distance < rival.distance then
        names[name] = { opcode = variant.opcode, distance = distance, is_e64 = name ~= spelling and distance == 0 }
      end
    end
  end

  for _, opcode in ipairs(list) do
    local ancestor, distance, last = opcode.on[generation] and generation, 0, nil
    while ancestor do
      local variant = opcode.on[ancestor]
      if variant and variant.names ~= last then claim(variant, distance) end
      ancestor, distance, last = ancestor.parent, distance + 1, variant and variant.names
    end
    for _, variant in ipairs(opcode.on[generation] and opcode.renamed or {}) do claim(variant, opcodes.FOREIGN) end
  end
  return names
end

return opcodes
