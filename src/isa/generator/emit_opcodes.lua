-- Opcodes as C, with the indexes that find one by number and by name: see src/isa/tables.h.
local add_matrix_traits = require "matrix"
local opcodes = require "opcodes"
local output = require "output"
local reader = require "reader"
local traits = require "traits"
local braces = output.braces

local NAME_SLOTS = 1 << 13 -- WSH_NAME_SLOTS

---@class Tables
---@field targets Targets
---@field opcodes Opcode[]
---@field traits table<string, Trait>
---@field details Details
---@field shape_of fun(variant: Variant, generation: Generation): Shape
---@field formats FormatEmitter
---@field add_string fun(text: string?): integer

local emit = {}

---@param tables Tables
---@return Array[]
---@return table<Generation, table<Opcode, integer>>  the index of each variant in wsh_variants
function emit.variants(tables)
  local all, variants = output.array "wsh_opcode wsh_opcodes", output.array "wsh_variant wsh_variants"
  for id, opcode in ipairs(tables.opcodes) do
    local name, plain = "wsh_strings + " .. tables.add_string(opcode.id), "WSH_OP_" .. (opcode.plain or opcode.id)
    all:append(braces(id - 1, "WSH_GROUP_" .. opcode.group, name, plain))
  end

  local by_id, indexes = output.array "uint16_t wsh_variants_by_id", {}
  local trait_rows = output.array "wsh_traits wsh_trait_rows"
  variants:append "{0}"
  for _, generation in ipairs(tables.targets.generations) do
    indexes[generation] = {}
    for id, opcode in ipairs(tables.opcodes) do
      local variant = opcode.on[generation]
      if variant then
        local shape = tables.shape_of(variant, generation)
        local values = reader.copy(shape.defaults, variant.traits)
        values.measured = opcode.measured_on[generation]
        if values.access and not values.components then traits.add_access_size(values, variant) end
        if values.mfma or values.wmma then add_matrix_traits(values, variant) end
        local formula, notes = tables.details:resolve(variant, values, shape.facts)
        local row = braces(tables.add_string(variant.mnemonic), id - 1, variant.number, tables.formats.shape(shape),
          trait_rows:share { traits.row(tables.traits, values, variant.line) }, formula, notes)
        indexes[generation][opcode] = variants:share { row }
      end
      by_id:append(indexes[generation][opcode] or 0)
    end
  end
  return { all, variants, by_id, trait_rows, tables.details.notes }, indexes
end

---@class Decoder
---@field key string
---@field format Resolved
---@field variants integer[]  by number, counting from 1

---@param tables Tables
---@param generation Generation
---@param indexes table<Opcode, integer>
---@return Decoder[]  those with more fixed bits first
local function decoders_of(tables, generation, indexes)
  local decoders, by_key, spaces, seen = {}, {}, {}, {}
  for _, opcode in ipairs(tables.opcodes) do
    local variant = opcode.on[generation]
    if variant and not variant.traits.alias then
      local shape, variants = tables.shape_of(variant, generation), spaces[variant.space] or {}
      for place = #variants + 1, variant.number do variants[place] = 0 end
      spaces[variant.space], variants[variant.number + 1] = variants, indexes[opcode]
      for _, format in ipairs(seen[shape] and {} or shape.formats) do
        local key = tables.formats.decoder(format) .. format.first_number .. format.space
        if format.half ~= "y" and not by_key[key] then
          by_key[key] = true
          table.insert(decoders, { key = key, format = format, variants = variants })
        end
      end
      seen[shape] = true
    end
  end
  table.sort(decoders, function(a, b)
    local first, second = a.format.encoding[1], b.format.encoding[1]
    return first > second or first == second and a.key < b.key
  end)
  return decoders
end

---@param decoders Decoder[]
---@param byte integer  the top byte of a first word
---@return integer  how many decoders can be passed over
local function decoders_before(decoders, byte)
  for index, decoder in ipairs(decoders) do
    if (byte ~ decoder.format.initial[1] >> 24) & decoder.format.encoding[1] >> 24 == 0 then return index - 1 end
  end
  return #decoders
end

---@param tables Tables
---@param indexes table<Generation, table<Opcode, integer>>
---@return Array[]
function emit.decoders(tables, indexes)
  local all, by_byte = output.array "wsh_decoder wsh_decoders", output.array "uint16_t wsh_decoders_by_byte"
  local by_number = output.array "uint16_t wsh_variants_by_number"
  for _, generation in ipairs(tables.targets.generations) do
    local decoders, first = decoders_of(tables, generation, indexes[generation]), #all.rows
    for _, decoder in ipairs(decoders) do
      local format, variants = decoder.format, decoder.variants
      all:append(braces(tables.formats.decoder(format), format.first_number, #variants, by_number:share(variants)))
    end
    all:append "{0}"
    for byte = 0, 255 do by_byte:append(first + decoders_before(decoders, byte)) end
  end
  return { all, by_byte, by_number }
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
  local generations_of = {}
  for _, generation in ipairs(tables.targets.generations) do
    for name, meaning in pairs(opcodes.names(tables.opcodes, generation)) do
      local key = ("WSH_OP_%s,%s,%s"):format(meaning.opcode.id, meaning.distance == opcodes.FOREIGN, meaning.is_e64)
      generations_of[name] = generations_of[name] or {}
      generations_of[name][key] = (generations_of[name][key] or 0) | 1 << generation.index
    end
  end

  local meanings, slots = output.array "wsh_meaning wsh_meanings", output.array "uint16_t wsh_name_slots"
  for slot = 1, NAME_SLOTS do slots.rows[slot] = 0 end
  meanings:append "{0}"
  for _, name in ipairs(reader.sorted_keys(generations_of)) do
    local slot = hash(name) % NAME_SLOTS
    while slots.rows[slot + 1] ~= 0 do slot = (slot + 1) % NAME_SLOTS end
    slots.rows[slot + 1] = #meanings.rows
    for _, key in ipairs(reader.sorted_keys(generations_of[name])) do
      meanings:append(braces(tables.add_string(name), generations_of[name][key], #name, key))
    end
  end
  meanings:append "{0}"
  return { meanings, slots }
end

return emit
