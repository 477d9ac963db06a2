-- Opcodes as C, with the indexes that find one by number and by name: see src/isa/tables.h.
local opcodes = require "opcodes"
local output = require "output"
local reader = require "reader"
local braces = output.braces

local NAME_SLOTS = 1 << 13 -- WSH_NAME_SLOTS

---@class Tables
---@field targets Targets
---@field opcodes Opcode[]
---@field shape_of fun(variant: Variant, generation: Generation): Shape
---@field formats FormatEmitter
---@field add_string fun(text: string?): integer

local emit = {}

---Adds a generation to the entry of `entries` that has this key, making the entry if need be.
---@param entries table
---@param key string
---@param generation Generation
---@return table
local function include(entries, key, generation)
  if not entries[key] then
    entries[key] = { key = key, generations = 0 }
    entries[#entries + 1] = entries[key]
  end
  entries[key].generations = entries[key].generations | generation.bit
  return entries[key]
end

---@param tables Tables
---@return Array[]
---@return table<string, integer[][]>  for each space, the variants that have each number
function emit.variants(tables)
  local all, variants = output.array "wsh_opcode wsh_opcodes", output.array "wsh_variant wsh_variants"
  local spaces = {}
  for id, opcode in ipairs(tables.opcodes) do
    local entries, first = {}, #variants.rows
    for _, generation in ipairs(tables.targets.generations) do
      local variant = opcode.on[generation]
      if variant then
        local shape = tables.formats.shape(tables.shape_of(variant, generation))
        local key = table.concat({ tables.add_string(variant.mnemonic), id - 1, variant.number, shape }, ",")
        include(entries, key, generation).variant = variant
      end
    end
    for _, entry in ipairs(entries) do
      local index, variant = variants:append(braces(entry.generations, entry.key)), entry.variant
      local space = spaces[variant.space] or {}
      spaces[variant.space], space[variant.number] = space, space[variant.number] or {}
      if not variant.traits.alias then table.insert(space[variant.number], index) end
    end
    local name, plain = "wsh_strings + " .. tables.add_string(opcode.id), "WSH_OP_" .. (opcode.plain or opcode.id)
    all:append(braces(id - 1, "WSH_GROUP_" .. opcode.group, name, plain, first, #entries))
  end
  return { all, variants }, spaces
end

---@param tables Tables
---@param generation Generation
---@return table[]  its formats, those with more fixed bits first
local function decoders_of(tables, generation)
  local entries, seen = {}, {}
  for _, opcode in ipairs(tables.opcodes) do
    local shape = opcode.on[generation] and tables.shape_of(opcode.on[generation], generation)
    for _, resolved in ipairs(shape and not seen[shape] and shape.formats or {}) do
      if resolved.half ~= "y" then
        local key = tables.formats.decoder(resolved) .. "," .. resolved.first_number
        local entry = include(entries, key .. resolved.space, generation)
        entry.text, entry.space, entry.mask, seen[shape] = key, resolved.space, resolved.encoding[1], true
      end
    end
  end
  table.sort(entries, function(a, b) return a.mask > b.mask or a.mask == b.mask and a.key < b.key end)
  return entries
end

---@param tables Tables
---@param spaces table<string, integer[][]>
---@return Array[]
---@return table<Generation, integer>  where each generation's decoders start
function emit.decoders(tables, spaces)
  local starts, numbered = output.array "uint16_t wsh_number_starts", output.array "uint16_t wsh_numbered_variants"
  local places = {}
  for _, name in ipairs(reader.sorted_keys(spaces)) do
    local numbers = reader.sorted_keys(spaces[name])
    places[name] = numbers[#numbers] + 1 .. "," .. #starts.rows
    for number = 0, numbers[#numbers] do
      starts:append(#numbered.rows)
      for _, index in ipairs(spaces[name][number] or {}) do numbered:append(index) end
    end
  end
  starts:append(#numbered.rows)

  local decoders, first = output.array "wsh_decoder wsh_decoders", {}
  for _, generation in ipairs(tables.targets.generations) do
    local rows = {}
    for index, entry in ipairs(decoders_of(tables, generation)) do
      rows[index] = braces(entry.text, places[entry.space])
    end
    rows[#rows + 1] = "{0}"
    first[generation] = decoders:share(rows)
  end
  return { starts, numbered, decoders }, first
end

---FNV-1a, as wsh_name_find computes it.
---@param name string
---@return integer
local function hash(name)
  local value = 2166136261
  for index = 1, #name do value = (value ~ name:byte(index)) * 16777619 & 0xffffffff end
  return value
end

---@param tables Tables
---@return Array[]
function emit.names(tables)
  local entries_of = {}
  for _, generation in ipairs(tables.targets.generations) do
    for name, meaning in pairs(opcodes.names(tables.opcodes, generation)) do
      entries_of[name] = entries_of[name] or {}
      local key = ("WSH_OP_%s,%s"):format(meaning.opcode.id, meaning.distance == opcodes.FOREIGN)
      include(entries_of[name], key, generation)
    end
  end

  local meanings, slots = output.array "wsh_meaning wsh_meanings", output.array "uint16_t wsh_name_slots"
  for slot = 1, NAME_SLOTS do slots.rows[slot] = 0 end
  meanings:append "{0}"
  for _, name in ipairs(reader.sorted_keys(entries_of)) do
    local slot = hash(name) % NAME_SLOTS
    while slots.rows[slot + 1] ~= 0 do slot = (slot + 1) % NAME_SLOTS end
    slots.rows[slot + 1] = #meanings.rows
    for _, entry in ipairs(entries_of[name]) do
      meanings:append(braces(tables.add_string(name), entry.generations, entry.key))
    end
  end
  meanings:append "{0}"
  return { meanings, slots }
end

return emit
