-- Drawing an instruction's bits, or an encoding with none in it.
local command = require "shell.command"
local lazy = require "shell.lazy"
local say = require "shell.views.say"
local wavesh = require "wavesh"

local completion = lazy "shell.complete"
local on_nearest_target = lazy "shell.nearest_target"

local EXPORTS = { svg = "svg", md = "markdown", markdown = "markdown", txt = "text" }

---@param shell shell.Shell
---@param text? string
---@return wavesh.BlankFormat? blank, string[]? notes
local function blank_format(shell, text)
  local may_be_encoding = text and text:find "^%a[%w+-]*$" and not text:find "^%x+$"
  if not may_be_encoding then return nil end
  local encoding = text --[[@as string]]
  return on_nearest_target(shell.target, function(target) return wavesh.diagram.blank(target, encoding) end)
end

---@param blank wavesh.BlankFormat
---@param notes? string[]
---@return table result whose `blank` is for the view, and stays out of JSON
local function describe_blank(blank, notes)
  local result = { format = blank.format, target = blank.target.name, notes = notes }
  return setmetatable(result, { __index = { blank = blank } })
end

---@param inst wavesh.Inst
---@return table
local function describe_instruction(inst)
  return {
    inst = inst,
    mnemonic = inst.mnemonic,
    bytes = wavesh.text.words((("%02x "):rep(#inst.bytes)):format(inst.bytes:byte(1, -1))),
    legal = inst.legal,
    remarks = inst.warnings,
    rows = wavesh.diagram.rows(inst),
    phrases = wavesh.diagram.phrases(inst),
  }
end

---@param args table
---@return string?
local function export_format(args)
  if args.format or not args.output then return args.format end
  return EXPORTS[wavesh.file.extension(args.output)]
    or wavesh.fail(("the name %s does not tell the format"):format(args.output),
      "end it in .svg, .md or .txt, or give --format")
end

---@param result table
local function show(result)
  if result.file then return say.written(result.file) end
  if result.content then return io.write(result.content) end
  local drawn = result.inst or result.blank
  local columns = { { key = "bits", align = "right" }, { key = "name", title = "field" } }
  say.wrapped(drawn.text)
  if result.inst then
    print(("%s  %s"):format(wavesh.style.accent(drawn.format), result.inst.hex))
    wavesh.list.extend(columns, { { key = "value", align = "right" }, "meaning" })
  end
  print(wavesh.diagram.text(drawn, wavesh.style))
  table.insert(columns, { key = "description", title = "purpose" })
  wavesh.tabular.write(columns, result.fields)
end

command {
  name = "diagram",
  group = "Explore",
  summary = "Describe an instruction's fields, or export them as SVG or Markdown",
  help = "The instruction is not run. Without one, it is the last. The name of an encoding, such as VOP2, draws its "
    .. "fields with nothing in them. A file's format follows from its name: .svg, .md or .txt.",
  usage = "diagram [INSTRUCTION|ENCODING] [OPTION...]",
  args = {
    { name = "text", type = "rest", optional = true, complete = function(...) return completion.instruction(...) end },
  },
  options = {
    { name = "output", short = "o", type = "file", value = "FILE", summary = "Write the diagram to a file" },
    { name = "format", choices = { "text", "markdown", "svg" }, summary = "The format" },
  },
  example = { "diagram", "diagram VOP2", "diagram -o add.svg v_add_f32 v0, 1.0, v1" },
  run = function(shell, args)
    local blank, notes = blank_format(shell, args.text)
    local format = export_format(args)
    local drawn = blank or shell:need_last(args.text).inst
    local result = blank and describe_blank(blank, notes) or describe_instruction(drawn --[[@as wavesh.Inst]])
    result.fields, result.file = wavesh.diagram.fields(drawn), args.output
    local content = format and wavesh.diagram[format](drawn):gsub("\n?$", "\n", 1)
    if args.output then wavesh.file.write(args.output, assert(content)) else result.content = content end
    return result
  end,
  show = show,
}
