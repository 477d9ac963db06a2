-- The targets as C: the arrays of src/isa/tables.h that describe processors.
local output = require "output"
local braces = output.braces

---@param targets Targets
---@return string[]
return function(targets)
  local features, all = output.array "bool wsh_feature_rows", output.array "wsh_target wsh_targets"
  local names = output.array "char *const wsh_feature_names"
  for _, feature in ipairs(targets.features) do names:append(("%q"):format(feature)) end

  for _, processor in ipairs(targets.processors) do
    local generation, row = processor.generation, {}
    local properties = generation.properties
    for index, feature in ipairs(targets.features) do row[index] = processor.features[feature] and 1 or 0 end
    local is_default = true
    for wave_size in properties.waves:gmatch "%d+" do
      all:append(braces(
        (".name = %q"):format(processor.name),
        (".family = %q"):format(properties.family),
        (".aliases = %q"):format(table.concat(processor.aliases, " ")),
        ".wave_size = " .. wave_size,
        ".sgpr_count = " .. properties.sgprs,
        ".vgpr_count = " .. properties.vgprs,
        ".agpr_count = " .. properties.agprs,
        ".lds_size = " .. properties.lds,
        ".lds_block = " .. properties.lds_block,
        ".wave_slots = " .. properties.wave_slots,
        ".sgpr_file = " .. properties.sgpr_file,
        ".vgpr_file = " .. properties.vgpr_file,
        ".vgpr_granule = " .. properties.vgpr_granule,
        ".features = wsh_feature_rows + " .. features:share(row),
        ".generation = " .. generation.index,
        ".elf_machine = " .. processor.elf,
        ".generic_machine = " .. (processor.generic or processor).elf,
        ".has_default_wave_size = " .. tostring(is_default),
        ".stands_for_generation = " .. tostring(is_default and generation.model == processor.name)
      ))
      is_default = false
    end
  end
  local count = ("const size_t wsh_target_count = %d;\n"):format(#all.rows)
  return { "static " .. features:text(), names:text(), all:text(), count }
end
