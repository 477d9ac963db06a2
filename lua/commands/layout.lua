-- `layout`: where a matrix instruction's elements lie.
local command = require "shell.command"
local wavesh = require "wavesh"
local matrix = wavesh.matrix

local FORMAT_BY_EXTENSION = { csv = "csv", md = "markdown", json = "json", svg = "svg" }

local QUESTIONS = "ask for an operand (A), an element (A[3][17]) or a register (v5, or v5 lane 20)"

---Splits "QUESTION of INSTRUCTION". A mnemonic alone stands for an example of it.
---@param shell shell.Shell
---@param words string
---@return string question, wavesh.Inst inst, wavesh.Wave inputs the wave that the instruction reads
local function subject(shell, words)
  local question, line = (" " .. words):match "^(.-) of%s+(.+)$"
  if not line and words:find "^v_" then question, line = "", words end
  if not line then
    if not shell.last then wavesh.fail("there is no instruction yet", "type one, or name it: layout A of MNEMONIC") end
    return words, shell.last.inst, shell.last.before
  end
  local opcode = not line:find "%s" and shell.target:opcode(line)
  return wavesh.text.trim(question), shell:read_instruction(opcode and opcode.example or line), shell.wave
end

---@param shell shell.Shell
---@param inst wavesh.Inst
---@param name string
---@param lane? integer
---@return wavesh.MatrixElement[]
local function contents(shell, inst, name, lane)
  local register = shell.target:register(name)
  if not register or register.dwords ~= 1 then
    wavesh.fail(("'%s' is no operand and no single register"):format(name), QUESTIONS)
  end
  if lane and (math.type(lane) ~= "integer" or lane >= shell.wave.lanes) then
    wavesh.fail(("there is no lane %s: this wave has lanes 0 to %d"):format(lane, shell.wave.lanes - 1))
  end
  local elements = matrix.contents(inst, register.name, lane, shell.wave)
  if #elements > 0 then return elements end
  local place = register.name .. (lane and " lane " .. lane or "")
  return wavesh.fail(("%s holds no element of this instruction"):format(place), "`layout` alone lists its operands")
end

---@param inst wavesh.Inst
---@param name string
---@param args table
---@param wave wavesh.Wave
---@return wavesh.MatrixElement[]
local function elements_of(inst, name, args, wave)
  local elements = {}
  inst:locate(name, 0, 0, args.block)
  for _, element in ipairs(matrix.layout(inst, name, args.values and wave or nil)) do
    if not args.block or element.block == args.block then elements[#elements + 1] = element end
  end
  return elements
end

---@param shell shell.Shell
---@param args table
---@return table
local function answer(shell, args)
  local question, inst, inputs = subject(shell, args.question or "")
  local facts, why = inst:matrix()
  local result = {
    instruction = inst.text,
    target = inst.target.name,
    wave_size = inst.target.wave_size,
    facts = facts or error(why),
  }
  local name, row, column = question:match "^(%a+)%[%s*(%d%d?%d?%d?)%s*[],]%s*%[?%s*(%d%d?%d?%d?)%s*%]$"
  if name then
    local element = { operand = name:upper(), row = tonumber(row), column = tonumber(column), block = args.block }
    if element.operand == "D" then
      local found = matrix.inputs(inst, element, inputs)
      result.C, result.D, result.products = found.C, matrix.locate(inst, element, shell.wave)[1], found.products
    else
      result.elements = matrix.locate(inst, element, shell.wave)
    end
  elseif question:find "^%a%a?$" then
    result.operand, result.registers = question:upper(), args.registers
    result.elements = elements_of(inst, result.operand, args, shell.wave)
  elseif question ~= "" then
    local register, lane = question:match "^(%w+)[%s,[{]+l?a?n?e?%s*(%d+)[]}]?$"
    result.elements = contents(shell, inst, register or question, lane and tonumber(lane))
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
 layout v5 lane 20    what a register holds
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
    args.format = args.format or FORMAT_BY_EXTENSION[(args.output or ""):lower():match "%.(%a+)$"] or "table"
    local result = answer(shell, args)
    if args.format == "svg" and not result.operand then
      wavesh.fail("only a whole operand can be drawn", "name one: layout A --format svg")
    end
    if not args.output then return result end
    wavesh.file.write(args.output, require("views.matrix").layout(result, args, wavesh.style.plain))
    return { written = args.output }
  end,
  show = function(result, _, args)
    if result.written then return print("wrote " .. wavesh.text.safe(result.written)) end
    io.write(require("views.matrix").layout(result, args, wavesh.style))
  end,
}
