-- Looking into the last instruction, and changing its bits.
local command = require "shell.command"
local last_instruction = require "shell.last_instruction"
local lazy = require "shell.lazy"
local wavesh = require "wavesh"

local show_instruction = lazy "shell.views.instruction"
local view = lazy "features.explain.view"

local GROUP = "Explore"

command {
  name = "explain",
  group = GROUP,
  summary = "Trace the last instruction in one lane, with its real values",
  help = "Shows where each source came from, each modifier, the operation, and what was written or kept. "
    .. "For an instruction that crosses lanes, it also draws which lane goes where.",
  args = { { name = "lane", type = "lane", optional = true } },
  example = { "explain", "explain 5" },
  run = function(shell, args)
    local last = shell:need_last()
    local explanation = last.before:explain(last.inst, shell:shown_lane(last.before, args.lane))
    wavesh.list.extend(explanation.notes, last_instruction.notes(shell, last))
    return explanation
  end,
  show = function(explanation) view(explanation) end,
}

---Runs a changed instruction in place of the last one.
---@param shell shell.Shell
---@param change fun(inst: wavesh.Inst): wavesh.Inst
---@return shell.InstructionResult
local function run_instead(shell, change)
  local changed = change(shell:need_last().inst)
  last_instruction.take_back(shell)
  return shell:run_instruction(changed)
end

---@param result shell.InstructionResult
local function show_changed(result) show_instruction(result) end

---@param word string "op_sel=2"
---@return { name: string, value: integer|string }
local function field_setting(word)
  local name, text = word:match "^([%w_]+)[=:](.+)$"
  local number = text and wavesh.value.parse(text)
  if not name then
    wavesh.fail(("'%s' is not FIELD=VALUE"):format(word), "as in op_sel=2, neg=0b101 or dst_sel=WORD_1")
  end
  local is_bits = number and math.type(number) == "integer" and not text:find "^%-"
  return { name = name, value = is_bits and number or text }
end

command {
  name = "field",
  group = GROUP,
  summary = "Set fields of the last instruction, and run that in its place",
  help = "A name is a field's, or a modifier's as info lists it. A value is raw bits, or a setting as assembly writes "
    .. "it. Where the encoding lacks a field, a longer one that has it is used.",
  usage = "field FIELD=VALUE...",
  args = { { name = "settings", type = field_setting, many = true } },
  example = { "field op_sel=2", "field neg=0b01 clamp=1", "field op_sel=[0,1]" },
  changes = true,
  complete = function(shell)
    local words = {}
    for index, name in ipairs(last_instruction.setting_names(shell)) do words[index] = name .. "=" end
    return words
  end,
  run = function(shell, args)
    local changes = {}
    for _, setting in ipairs(args.settings) do changes[setting.name] = setting.value end
    return run_instead(shell, function(inst) return inst:edit(changes) end)
  end,
  show = show_changed,
}

command {
  name = "flip",
  group = GROUP,
  summary = "Invert bits of the last instruction, and run that in its place",
  args = { { name = "bit", type = "natural", many = true } },
  example = { "flip 11", "flip 59 60" },
  changes = true,
  run = function(shell, args)
    return run_instead(shell, function(inst) return inst:flip(args.bit) end)
  end,
  show = show_changed,
}
