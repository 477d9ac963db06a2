-- Setting and seeing the last instruction's operands as matrices.
local arguments = require "shell.arguments"
local command = require "shell.command"
local wavesh = require "wavesh"
local matrix = wavesh.matrix

local OPERAND = { name = "operand", type = string.upper, complete = function() return matrix.operands end }

---At the prompt f16(0.1) is bits. Here it is the number that those bits stand for, as the rest is a number too.
---@param name string
---@param target wavesh.Target
---@return (fun(number: number): number)?
local function rounding_to(name, target)
  local value = wavesh.value
  return value.type(name, target) and function(...)
    return value.unpack(name, value.pack(name, { ... }, target), target)[1]
  end
end

---A path ends in an extension that no expression does. Any other can be given in quotes, as a Lua string.
---@param shell shell.Shell
---@param words string
---@return wavesh.MatrixSource
local function source_of(shell, words)
  words = require("shell.expression").without_comment(words)
  if words:lower():find "%.bin$" or wavesh.array.format_of(words) ~= "raw" then return arguments.types.file(words) end
  local evaluate, place, uses_place = shell:compile(words), {}, false
  local variables = setmetatable({}, {
    __index = function(_, name)
      uses_place = uses_place or place[name] ~= nil
      return place[name] or _G[name] == nil and rounding_to(name, shell.target) or nil
    end,
  })
  local function at(row, column, block)
    place.row, place.col, place.block = row, column, block
    return (evaluate { variables = variables })
  end
  local first = at(0, 0, 0)
  if uses_place or type(first) == "number" then return at end
  if not first then wavesh.fail(("%s gives no value"):format(words), "give a number, a table, a function or a file") end
  return first
end

command {
  name = "fill",
  group = "Matrices",
  summary = "Set an operand of the last matrix instruction",
  help = [[
The values are rounded to the operand's type and packed into its registers. SOURCE is a .csv, .npy or .bin file, or a
Lua expression: a number, which may use `row`, `col` and `block`; a table of rows; or a function of those three.

A sparse A is given with its zeros, and sets the index too. Scales (SA, SB) are given as the factors that they stand
for. `again` then runs the instruction on the new values.]],
  example = { "fill A (row + col) / 4", "fill B row == col and 1 or 0" },
  args = { OPERAND, { name = "source", type = "rest" } },
  changes = true,
  run = function(shell, args)
    local inst = shell:need_last().inst
    local rounded = matrix.fill(shell.wave, inst, args.operand, source_of(shell, args.source))
    local facts = inst:matrix()
    return { operand = args.operand, facts = facts.operands[args.operand], blocks = facts.blocks, rounded = rounded }
  end,
  show = function(result)
    local operand = result.facts
    local blocks = result.blocks > 1 and result.blocks .. " blocks of " or ""
    local rounded = result.rounded > 0 and (", %s rounded"):format(wavesh.text.count(result.rounded, "value")) or ""
    print(("%s = %s: %s%d x %d %s%s"):format(
      operand.registers, result.operand, blocks, operand.rows, operand.columns, operand.type, rounded))
  end,
}

---@param result table
local function show_values(result)
  if result.written then return print("wrote " .. wavesh.text.safe(result.written)) end
  print(("%s, %s"):format(result.name, result.type))
  require("views.matrix").values(result.values, result.type)
end

command {
  name = "matrix",
  group = "Matrices",
  summary = "Show or save an operand of the last matrix instruction",
  help = "FILE is written as CSV or .npy if its name ends so, and otherwise as raw elements, row by row.",
  example = "matrix D",
  args = {
    { name = OPERAND.name, type = OPERAND.type, complete = OPERAND.complete, default = "D" },
    { name = "file", type = "file", optional = true },
  },
  run = function(shell, args)
    local inst = shell:need_last().inst
    local content = matrix.array(shell.wave, inst, args.operand)
    if not args.file then return { name = args.operand, type = content.type, values = content:rows() } end
    wavesh.array.write(args.file, content)
    return { written = args.file }
  end,
  show = show_values,
}

command {
  name = "exact",
  group = "Matrices",
  summary = "Compare the last matrix result with the exactly rounded one",
  help = [[
Takes the inputs that the last instruction ran on, computes A x B + C without any loss, and rounds once to D's type.
Alone it sums up how far the hardware's result is from that. `exact values` shows the exactly rounded D, and
`exact distance` how many values of D's type (ulps) the hardware's is above it; FILE saves either as `matrix` does.]],
  example = "exact distance",
  args = {
    { name = "part", choices = { "values", "distance" }, optional = true },
    { name = "file", type = "file", optional = true },
  },
  run = function(shell, args)
    local last = shell:need_last()
    local result = matrix.compare(last.before, last.inst)
    local basis, note = last.before:basis(last.inst)
    result.facts, result.notes = last.inst:matrix(), { basis == "assumed" and "assumed: " .. note or nil }
    if not args.part then return result end
    local d_type = result.facts.operands.D.type
    local part = { name = "the distance in ulps", type = "f64", values = result.distance, notes = result.notes }
    if args.part == "values" then
      part.name, part.type, part.values = "the exactly rounded D", d_type == "i32" and "i64" or d_type, result.exact
    end
    if not args.file then return part end
    wavesh.array.write(args.file, wavesh.array.from_values(part.type, wavesh.array.flatten(part.values)))
    return { written = args.file, notes = result.notes }
  end,
  show = function(result) return (result.facts and require("views.matrix").comparison or show_values)(result) end,
}
