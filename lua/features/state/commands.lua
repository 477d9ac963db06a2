-- The target, the MODE register, and going back.
local command = require "shell.command"
local lazy = require "shell.lazy"
local undo = require "shell.undo"
local wavesh = require "wavesh"

local completion = lazy "shell.complete"
local last_instruction = lazy "shell.last_instruction"
local show_registers = lazy "shell.views.registers"

---@param target wavesh.Target
---@return table
local function describe_target(target)
  local aliases = wavesh.text.words(target.aliases)
  return { name = target.name, family = target.family, wave_size = target.wave_size, aliases = aliases }
end

---@param word string
---@return integer
local function wave_size(word)
  local size = word:match "^wave(%d+)$" or word:match "^w?(%d+)$"
  return (size == "32" or size == "64") and tonumber(size)
    or wavesh.fail("a wave has 32 or 64 lanes", "write 32 or wave64")
end

command {
  name = "target",
  group = "State",
  summary = "Show the processor, or start afresh on another",
  usage = "target [NAME] [32|64] [--keep]",
  help = "A name is LLVM's (gfx90a, gfx942:xnack+) or a common one (rdna3, mi300x). targets lists them.",
  args = {
    { name = "name", optional = true, complete = function() return completion.targets() end },
    { name = "size", type = wave_size, optional = true },
  },
  options = {
    { name = "wave", type = wave_size, value = "32|64", summary = "The wave size" },
    { name = "keep", summary = "Carry the registers over, but not EXEC, MODE or the buffers" },
  },
  example = { "target gfx942", "target rdna4 wave64 --keep" },
  changes = function(args) return args.name ~= nil or args.wave ~= nil end,
  run = function(shell, args)
    local name, size = args.name, args.size or args.wave
    if name and (name:find "^wave%d" or name == "32" or name == "64") then name, size = nil, wave_size(name) end
    if not name and not size then return describe_target(shell.target) end
    local old, types = shell.wave, shell.types
    shell:reset(wavesh.target(name or shell.target.name, { wave = size }))
    local result = describe_target(shell.target)
    result.registers = args.keep and "kept" or "fresh"
    if args.keep then
      wavesh.transplant.registers(old, shell.wave)
      shell.types = types
    end
    return result
  end,
  show = function(target)
    local registers = target.registers and (", with %s registers"):format(target.registers) or ""
    print(("%s (%s), wave%d%s"):format(wavesh.style.strong(target.name), target.family, target.wave_size, registers))
  end,
}

command {
  name = "targets",
  group = "State",
  summary = "List the processors and their other names",
  run = function()
    local targets = {}
    for index, target in ipairs(wavesh.targets()) do targets[index] = describe_target(target) end
    return { targets = targets }
  end,
  show = function(result)
    for _, target in ipairs(result.targets) do target.aliases = table.concat(target.aliases, " ") end
    wavesh.tabular.write({ "name", "family", { key = "wave_size", title = "wave" }, "aliases" }, result.targets)
  end,
}

command {
  name = "mode",
  group = "State",
  summary = "Show or set rounding, denormals and the other MODE bits",
  usage = "mode [FIELD=VALUE...]",
  help = "A value is a name or a number. mode = BITS sets the whole register.",
  args = { { name = "settings", many = true, optional = true } },
  example = "mode round32=zero denorm32=flush",
  changes = function(args) return #args.settings > 0 end,
  complete = function(shell, _, line)
    local names, name = {}, line:match "([%w_]+)=[%w_]*$"
    if name then return shell.target:mode_field(name).values end
    for index, field in ipairs(shell.target:mode_fields()) do names[index] = field.name .. "=" end
    return names
  end,
  run = function(shell, args)
    local words, named, fields = {}, {}, {}
    for word in table.concat(args.settings, " "):gmatch "[^%s=,]+" do words[#words + 1] = word end
    for index = 1, #words, 2 do
      local field = shell.target:mode_field(words[index])
      if not words[index + 1] then
        wavesh.fail(("%s needs a value"):format(field.name), "use " .. wavesh.text.series(field.values))
      end
      shell.wave:set_mode(field.name, words[index + 1])
      named[field.name] = true
    end
    local settings = shell.wave:mode()
    for _, field in ipairs(shell.target:mode_fields()) do
      field.value = settings[field.name]
      if #words == 0 or named[field.name] then fields[#fields + 1] = field end
    end
    return { mode = wavesh.value.hex(shell.wave:get "mode"), fields = fields }
  end,
  show = function(result)
    local rows = {}
    for index, field in ipairs(result.fields) do
      rows[index] = { field.name, field.value, table.concat(field.values, " "), field.description }
    end
    wavesh.tabular.write({
      { key = 1, title = "field" },
      { key = 2, title = "value", paint = wavesh.style.accent },
      { key = 3, title = "choices" },
      { key = 4, title = "purpose" },
    }, rows)
    print("mode = " .. result.mode)
  end,
}

command {
  name = "reset",
  group = "State",
  summary = "Start again on a fresh wave",
  changes = true,
  run = function(shell)
    shell:reset()
    return describe_target(shell.target)
  end,
  show = function(target) print(("A fresh wave%d on %s."):format(target.wave_size, target.name)) end,
}

command {
  name = "undo",
  group = "State",
  summary = "Take back the last lines that changed the wave",
  help = "Registers, memory and the target come back. Files and Lua variables do not.",
  args = { { name = "count", type = "positive", default = 1 } },
  example = "undo 2",
  run = function(shell, args)
    local lines = {}
    repeat
      local line = undo.step_back(shell)
      lines[#lines + 1] = line
    until not line or #lines == args.count
    if #lines == 0 then wavesh.fail "there is nothing to undo" end
    return { undone = lines }
  end,
  show = function(result)
    for _, line in ipairs(result.undone) do
      print("Undid: " .. wavesh.text.safe((line:match "[^\n]*":gsub("\t", " "))))
    end
  end,
}

command {
  name = "again",
  group = "State",
  summary = "Run the last instruction again, on the registers as they are now",
  options = { { name = "instead", summary = "Take its last run back first, so that a sum is not added to twice" } },
  changes = true,
  run = function(shell, args)
    local inst = shell:need_last().inst
    if args.instead then last_instruction.take_back(shell) end
    return shell:run_instruction(inst)
  end,
  show = function(result) show_registers(result.registers, true) end,
}
