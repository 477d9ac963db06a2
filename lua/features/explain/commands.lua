-- Looking into the last instruction, and changing its bits.
local command = require "shell.command"
local last_instruction = require "shell.last_instruction"
local lazy = require "shell.lazy"
local say = require "shell.views.say"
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
  options = {
    { name = "output", short = "o", type = "file", value = "FILE", summary = "Write that lane map as SVG" },
  },
  example = { "explain", "explain 5" },
  run = function(shell, args)
    local last = shell:need_last()
    local explanation = last.before:explain(last.inst, shell:shown_lane(last.before, args.lane))
    wavesh.list.extend(explanation.notes, last_instruction.notes(shell, last))
    if not args.output then return explanation end
    if wavesh.file.extension(args.output) ~= "svg" then wavesh.fail("a lane map is SVG", "end the name in .svg") end
    wavesh.file.write(args.output, wavesh.diagram.lanes(explanation))
    return { file = args.output, source_lanes = explanation.source_lanes, notes = explanation.notes }
  end,
  show = function(result)
    if result.file then return say.written(result.file) end
    view(result)
  end,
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
---@return { name: string, value?: integer|string }
local function field_setting(word)
  if word:find "^[%w_]+$" then return { name = word } end
  local name, text = word:match "^([%w_]+)[=:](.+)$"
  local number = text and wavesh.value.parse(text)
  if not name then
    wavesh.fail(("'%s' is not FIELD=VALUE"):format(word), "as in op_sel=2, neg=0b101 or dst_sel=WORD_1")
  end
  local is_bits = number and math.type(number) == "integer" and not text:find "^%-"
  return { name = name, value = is_bits and number or text }
end

---@param args table
---@return boolean whether `field` was given a name alone
local function asks_for_settings(args) return #args.settings == 1 and not args.settings[1].value end

---@param result { field: string, value: integer, width: integer, settings: wavesh.Setting[] }
local function show_settings(result)
  if #result.settings == 0 then return print(("%s takes any number of %d bits."):format(result.field, result.width)) end
  local rows = {}
  for index, setting in ipairs(result.settings) do
    local mark, remark = setting.value == result.value and "=>" or "", setting.legal and "" or "illegal"
    rows[index] = { mark, setting.value, setting.meaning, remark }
  end
  local columns = { { key = 1 }, { key = 2, align = "right" }, { key = 3, paint = wavesh.style.accent }, { key = 4 } }
  wavesh.tabular.write(columns, rows, { header = false })
end

command {
  name = "field",
  group = GROUP,
  summary = "Set fields of the last instruction, and run that in its place",
  help = "A name is a field's, or a modifier's as info lists it. A value is raw bits, or a setting as assembly writes "
    .. "it. Where the encoding lacks a field, a longer one that has it is used. A field's name alone lists its "
    .. "settings.",
  usage = "field FIELD=VALUE... | FIELD",
  args = { { name = "settings", type = field_setting, many = true } },
  example = { "field op_sel=2", "field neg=0b01 clamp=1", "field op_sel=[0,1]", "field omod" },
  changes = function(args) return not asks_for_settings(args) end,
  complete = function(shell)
    local words = {}
    for index, name in ipairs(last_instruction.setting_names(shell)) do words[index] = name .. "=" end
    return words
  end,
  run = function(shell, args)
    if asks_for_settings(args) then
      local settings, field = shell:need_last().inst:settings(args.settings[1].name)
      return { field = field.name, value = field.value, width = field.width, settings = settings }
    end
    local changes = {}
    for _, setting in ipairs(args.settings) do
      changes[setting.name] = setting.value or wavesh.fail(("'%s' is not FIELD=VALUE"):format(setting.name))
    end
    return run_instead(shell, function(inst) return inst:edit(changes) end)
  end,
  show = function(result) (result.settings and show_settings or show_changed)(result) end,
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
