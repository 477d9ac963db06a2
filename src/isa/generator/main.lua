-- Checks the ISA tables and compiles them to C.
-- usage: lua main.lua ISA-FOLDER OUTPUT-FOLDER TABLE...
local folder, output_folder = arg[1], arg[2]
package.path = folder .. "/generator/?.lua"
collectgarbage("incremental", 400) -- nearly all that is made is kept

local Details = require "details"
local emit = require "emit_opcodes"
local emit_code = require "formula.emit_code"
local output = require "output"
local reader = require "reader"
local traits = require "traits"

local files = { features = {}, formats = {}, opcodes = {} }
files.traits = files.formats -- they are in one language
for index = 3, #arg do table.insert(files[arg[index]:match "([^/]+)/[^/]+$"], arg[index]) end
for _, list in pairs(files) do table.sort(list) end

local targets = require "targets"(folder, files.features)
local opcodes = require("opcodes").read(files.opcodes, targets)
local formats = require "formats"(files.formats)
traits.read_measured(folder .. "/measured.txt", targets, opcodes)

local groups, opcode_ids = {}, {}
for index, opcode in ipairs(opcodes) do opcode_ids[index], groups[opcode.group] = opcode.id, true end
local ids = {
  fields = reader.sorted_keys(reader.copy(formats.fields, { encoding = true, unused = true })),
  kinds = reader.sorted_keys(formats.kinds),
}

local add_string, strings = output.string_pool "wsh_strings"
local details = Details.new(require "formula.functions"(folder .. "/functions.txt"), formats.traits, add_string)
local tables = {
  details = details,
  targets = targets,
  opcodes = opcodes,
  traits = formats.traits,
  shape_of = require "shapes"(formats, targets, opcodes),
  formats = require "emit_formats"(ids, add_string),
  add_string = add_string,
}
local opcode_arrays, variant_indexes = emit.variants(tables)
local decoder_arrays = emit.decoders(tables, variant_indexes)

local formula_arrays, formula_ids = require "formula.emit_data"(details.formulas, add_string)
table.move(formula_arrays, 1, #formula_arrays, #opcode_arrays + 1, opcode_arrays)

local data = { '#include "isa/formula.h"\n#include "isa/tables.h"\n' }
local field_names, kinds = output.array "uint32_t wsh_field_names", output.array "wsh_kind *const wsh_kinds"
for _, name in ipairs(ids.fields) do field_names:append(add_string(name)) end
for _, name in ipairs(ids.kinds) do
  table.insert(data, ("extern const wsh_kind wsh_kind_%s;"):format(name))
  kinds:append("&wsh_kind_" .. name)
end
local name_arrays = emit.names(tables)
table.insert(opcode_arrays, traits.infos(formats.traits, add_string))
for _, arrays in ipairs { { field_names, kinds }, opcode_arrays, decoder_arrays, name_arrays, tables.formats.arrays } do
  for _, array in ipairs(arrays) do table.insert(data, array:text()) end
end
table.insert(data, strings())
table.insert(data, table.concat(require "emit_targets"(targets), "\n"))

output.write(output_folder .. "/isa_ids.h", {
  "#pragma once\n",
  output.enumeration("wsh_feature", "WSH_HAS_", targets.features, "WSH_FEATURE_COUNT"),
  output.enumeration("wsh_opcode_group", "WSH_GROUP_", reader.sorted_keys(groups), "WSH_GROUP_COUNT"),
  output.enumeration("wsh_field_id", "WSH_FIELD_", ids.fields, "WSH_FIELD_COUNT"),
  output.enumeration("wsh_opcode_id", "WSH_OP_", opcode_ids, "WSH_OPCODE_COUNT"),
})
output.write(output_folder .. "/isa_syntax_ids.h", {
  "#pragma once\n",
  output.enumeration("wsh_kind_id", "WSH_KIND_", ids.kinds, "WSH_KIND_COUNT"),
  output.enumeration("wsh_permission", "WSH_ALLOW_", reader.sorted_keys(formats.permissions), "WSH_PERMISSION_COUNT"),
})
output.write(output_folder .. "/isa_traits.h", traits.header(formats.traits))
output.write(output_folder .. "/isa_formula_ids.h", {
  "#pragma once\n",
  output.enumeration("wsh_circumstance", "WSH_WHEN_", reader.sorted_keys(details.circumstances), "WSH_WHEN_COUNT"),
  table.unpack(formula_ids),
})
output.write(output_folder .. "/isa_tables.c", data)
for name, parts in pairs(emit_code.files(details.formulas)) do output.write(output_folder .. "/" .. name, parts) end
