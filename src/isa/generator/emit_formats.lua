-- Shapes, formats, fields and items as C: see src/isa/format.h.
local output = require "output"
local reader = require "reader"
local braces = output.braces

local OPERAND_BITS = { "neg", "abs", "sext", "high", "acc", "scalar" } -- wsh_operand_bit
local NO_OPERAND = { role = "role_count", type = "type_none", element = "type_none", dwords = { 0, 0 } }

---@class FormatEmitter
---@field shape fun(shape: Shape): integer  its index in wsh_shapes
---@field decoder fun(resolved: Resolved): string  how the decoder recognises the format and finds its opcode
---@field arrays Array[]

---@generic T
---@param emit fun(value: T): any
---@return fun(value: T): any
local function once(emit)
  local results = {}
  return function(value)
    results[value] = results[value] or emit(value)
    return results[value]
  end
end

---@param field Field?
---@return string
local function pieces_of(field)
  local pieces = {}
  for index, piece in ipairs(field and field.pieces or {}) do pieces[index] = braces(piece.low, piece.width) end
  return #pieces .. ",{" .. (#pieces > 0 and table.concat(pieces, ",") or "{0,0}") .. "}"
end

---@param names string[]
---@return table<string, integer>  counting from 0
local function numbering(names)
  local numbers = {}
  for index, name in ipairs(names) do numbers[name] = index - 1 end
  return numbers
end

---@param ids table<string, string[]>
---@param add_string fun(text: string?): integer
---@return FormatEmitter
return function(ids, add_string)
  local fields, field_maps = output.array "wsh_field wsh_fields", output.array "uint8_t wsh_field_maps"
  local items, item_lists = output.array "wsh_item wsh_items", output.array "uint16_t wsh_item_lists"
  local formats, format_lists = output.array "wsh_format wsh_formats", output.array "uint16_t wsh_format_lists"
  local shapes, patterns = output.array "wsh_shape wsh_shapes", output.array "uint32_t wsh_patterns"
  local field_number = numbering(ids.fields)

  ---@param resolved Resolved
  local function emit_map(resolved)
    local map = {}
    for index = 1, #ids.fields do map[index] = 0 end
    for index, field in ipairs(resolved.fields) do
      if resolved.field[field.name] then map[field_number[field.name] + 1] = index end
    end
    return field_maps:share(map)
  end

  local map_of = {}
  ---@param resolved Resolved
  local function emit_fields(resolved)
    local rows = {}
    for index, field in ipairs(resolved.fields) do
      rows[index] = braces(add_string(field.description), "WSH_FIELD_" .. field.name, pieces_of(field))
    end
    local first = fields:share(rows)
    map_of[first] = map_of[first] or emit_map(resolved)
    return first, map_of[first]
  end

  ---@param item Item
  local function emit_item(item)
    local operand, allowed = item.operand or NO_OPERAND, { 0 }
    for index, name in ipairs(reader.sorted_keys(item.allowed or {})) do allowed[index] = "1ULL<<WSH_ALLOW_" .. name end
    local places, bits = item.bits or {}, {}
    for index, purpose in ipairs(OPERAND_BITS) do bits[index] = places[purpose] or places[index] or 0 end
    return items:share { braces(
      table.concat(allowed, "|"), add_string(item.name), add_string(item.words), "WSH_KIND_" .. item.kind,
      "WSH_FIELD_" .. (item.field or "unused"), "WSH_" .. operand.role:upper(), "WSH_" .. operand.type:upper(),
      "WSH_" .. operand.element:upper(), braces(table.unpack(operand.dwords)), braces(table.unpack(bits)),
      tostring(item.stray == true)
    ) }
  end

  local decoder = once(function(resolved)
    local mask, bits = resolved.encoding[1], resolved.initial[1] & resolved.encoding[1]
    return ("0x%x,0x%x,{0,WSH_FIELD_op,%s}"):format(mask, bits, pieces_of(resolved.field[resolved.op_field]))
  end)

  local format = once(function(resolved)
    local list = {}
    for index, item in ipairs(resolved.items) do list[index] = emit_item(item) end
    local first_field, field_map = emit_fields(resolved)
    local suffix = "WSH_SUFFIX" .. (resolved.suffix or "_none"):upper()
    return formats:share { braces(
      add_string(resolved.name), first_field, field_map, item_lists:share(list),
      patterns:share(resolved.initial), patterns:share(resolved.fixed), patterns:share(resolved.shown),
      resolved.first_number, #resolved.fields, #resolved.operands, #resolved.items - #resolved.rules, #resolved.items,
      resolved.bits // 8, "WSH_FIELD_" .. resolved.op_field, suffix, tostring(not resolved.silent)
    ) }
  end)

  local shape = once(function(shape)
    local list = {}
    for index, resolved in ipairs(shape.formats) do list[index] = format(resolved) end
    return shapes:share { braces(add_string(shape.signature), format_lists:share(list), #list) }
  end)

  local arrays = { fields, field_maps, items, item_lists, patterns, formats, format_lists, shapes }
  return { shape = shape, decoder = decoder, arrays = arrays }
end
