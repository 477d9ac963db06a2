-- `layout`: where a matrix instruction's elements lie.
local arguments = require "shell.arguments"
local command = require "shell.command"
local lazy = require "shell.lazy"
local say = require "shell.views.say"
local wavesh = require "wavesh"
local matrix = wavesh.matrix

local layout_view = lazy "features.matrix.layout_view"

local FORMAT_BY_EXTENSION = { csv = "csv", md = "markdown", json = "json", svg = "svg", txt = "table", [""] = "table" }

local QUESTIONS = "ask for an operand (A), an element (A[3][17]), a register (v5), a lane (lane 20) or both of those"

---@class shell.LayoutAnswer
---@field instruction string
---@field target string
---@field wave_size integer
---@field matrix wavesh.MatrixFacts
---@field operand? string when the question is a whole one
---@field elements? wavesh.MatrixElement[] of that operand, or the copies of one, or those in a register or a lane
---@field D? wavesh.MatrixElement with the next two, when the question is an element of D
---@field C? wavesh.MatrixElement
---@field products? table[] see wavesh.MatrixInputs
---@field notes string[]

---Splits "QUESTION of INSTRUCTION". A mnemonic alone stands for an example of it.
---@param shell shell.Shell
---@param words string
---@return string question, wavesh.Inst inst, wavesh.Wave inputs the wave that the instruction reads
local function subject(shell, words)
  local question, line = (" " .. words):match "^(.-) of%s+(.+)$"
  if not line and words:find "^%w+_" then question, line = "", words end
  if not line then
    if not shell.last then wavesh.fail("there is no instruction yet", "type one, or name it: layout A of MNEMONIC") end
    return words, shell.last.inst, shell.last.before
  end
  local opcode = not line:find "%s" and shell.target:opcode(line)
  return wavesh.text.trim(question), shell:read_instruction(opcode and opcode.example or line), shell.wave
end

---"A[3][17]" or "A[3, 17]".
---@param question string
---@return { operand: string, row: integer, column: integer }?
local function parse_element(question)
  local INDEX = "(%d%d?%d?%d?)"
  local tidy = question:gsub("%s", ""):gsub("%]%[", ",")
  local name, row, column = tidy:match("^(%a+)%[" .. INDEX .. "," .. INDEX .. "%]$")
  return name and { operand = name:upper(), row = tonumber(row), column = tonumber(column) }
end

---"v5", "lane 20", "v5 lane 20", "v5, lane 20" or "v5[20]".
---@param shell shell.Shell
---@param question string
---@return string? register, integer? lane
local function parse_place(shell, question)
  local name, lane = question:match "^(%w-)[%s,]*lane%s*(%d+)$"
  if not name then name, lane = question:match "^(%w+)%[(%d+)%]$" end
  name, lane = name or question, lane and arguments.types.lane(lane, shell)
  if name == "" then return nil, lane end
  local register = shell.target:register(name)
  if register and register.dwords == 1 then return register.name, lane end
  return wavesh.fail(("'%s' is no operand and no single register"):format(name), QUESTIONS)
end

---@param shell shell.Shell
---@param inst wavesh.Inst
---@param question string
---@return wavesh.MatrixElement[]
local function contents(shell, inst, question)
  local register, lane = parse_place(shell, question)
  local elements = matrix.contents(inst, register, lane, shell.wave)
  if #elements > 0 then return elements end
  return wavesh.fail(("%s holds no element of this instruction"):format(question), "`layout` alone lists its operands")
end

---@param inst wavesh.Inst
---@param name string
---@param block? integer
---@param wave? wavesh.Wave
---@return wavesh.MatrixElement[]
local function whole_operand(inst, name, block, wave)
  local elements = {}
  inst:locate(name, 0, 0, block) -- refuses a block that is not there
  for _, element in ipairs(matrix.layout(inst, name, wave)) do
    if not block or element.block == block then elements[#elements + 1] = element end
  end
  return elements
end

---@param shell shell.Shell
---@param args table
---@return shell.LayoutAnswer
local function answer(shell, args)
  local question, inst, inputs = subject(shell, args.question or "")
  local facts, why = inst:matrix()
  local result = {
    instruction = inst.text,
    target = inst.target.name,
    wave_size = inst.target.wave_size,
    matrix = facts or error(why),
    notes = { facts.layout_assumed and inputs:caveat(inst) or nil },
  }
  local element = parse_element(question)
  if element then element.block = args.block end
  if element and element.operand == "D" then
    local found = matrix.inputs(inst, element, inputs)
    result.C, result.D, result.products = found.C, matrix.locate(inst, element, shell.wave)[1], found.products
  elseif element then
    result.elements = matrix.locate(inst, element, shell.wave)
  elseif question:find "^%a%a?$" then
    result.operand = question:upper()
    result.elements = whole_operand(inst, result.operand, args.block, args.values and shell.wave or nil)
  elseif question ~= "" then
    result.elements = contents(shell, inst, question)
  end
  return result
end

command {
  name = "layout",
  group = "Matrices",
  summary = "Show where a matrix instruction's elements lie",
  usage = "layout [OPTION...] [QUESTION] [of INSTRUCTION]",
  help = [[
Answers for the last instruction, or for the one after `of`, under its modifiers. The operands are A, B, C, D, K (a
sparse A's index), SA and SB (the scales).

 layout               the operands, their types and registers
 layout A             the register, lane and bits of each element
 layout A[3][17]      where one element is, and its value
 layout v5 lane 20    what a register, a lane, or a lane of a register holds
 layout D[2][7]       the inputs and scale bytes that make one result]],
  example = { "layout A of v_wmma_f32_16x16x16_f16", "layout D --registers of v_wmma_f32_16x16x16_f16" },
  args = { { name = "question", type = "rest", optional = true, complete = function() return matrix.operands end } },
  options = {
    { name = "values", short = "v", summary = "Show the values that are there" },
    { name = "registers", short = "r", summary = "Turn the map round: the element in each lane of each register" },
    { name = "block", type = "natural", value = "N", summary = "Only this block, of an instruction that has several" },
    { name = "format", choices = { "table", "csv", "markdown", "json", "svg" }, summary = "The form of the answer" },
    { name = "colour", choices = { "lane", "register" }, summary = "What colours an SVG picture" },
    { name = "output", short = "o", type = "file", value = "FILE", summary = "Write a file; its name sets the format" },
  },
  run = function(shell, args)
    args.format = args.format or FORMAT_BY_EXTENSION[wavesh.file.extension(args.output)]
      or wavesh.fail(("the name %s does not tell the format"):format(args.output),
        "end it in .svg, .csv, .md, .json or .txt, or give --format")
    local result = answer(shell, args)
    if args.format == "svg" and not result.operand then
      wavesh.fail("only a whole operand can be drawn", "name one: layout A --format svg")
    end
    if not args.output then return result end
    wavesh.file.write(args.output, layout_view.render(result, args, wavesh.style.plain))
    return { file = args.output, notes = result.notes }
  end,
  show = function(result, _, args)
    if result.file then return say.written(result.file) end
    io.write(layout_view.render(result, args, wavesh.style))
  end,
}
