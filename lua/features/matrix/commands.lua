-- Setting and seeing the last instruction's operands as matrices.
local arguments = require "shell.arguments"
local command = require "shell.command"
local grammar = require "shell.grammar"
local lazy = require "shell.lazy"
local say = require "shell.views.say"
local wavesh = require "wavesh"
local array, matrix = wavesh.array, wavesh.matrix

local view = lazy "features.matrix.view"

---@param default? string
---@return shell.Parameter
local function operand_argument(default)
  return { name = "operand", type = string.upper, default = default, complete = function() return matrix.operands end }
end

---@param shell shell.Shell
---@return { inst: wavesh.Inst, before: wavesh.Wave }
local function need_matrix(shell)
  local last = shell:need_last()
  local facts, why = last.inst:matrix()
  if facts then return last end
  why.note = "this command acts on the last instruction, so type a matrix instruction first"
  error(why)
end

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

---A path names a file, or ends in an extension that no expression does.
---@param words string
---@return boolean
local function is_path(words)
  local extension = wavesh.file.extension(words)
  return array.format_of(words) ~= nil or extension:find "^%a" ~= nil and wavesh.system.kind(words) == "file"
end

---@param shell shell.Shell
---@param operand string
---@param words string
---@return wavesh.MatrixSource source, string? note
local function source_of(shell, operand, words)
  words = grammar.without_comment(words)
  local type_name, path = words:match "^([%w_]+):(.+)"
  if not (type_name and wavesh.value.type(type_name)) then type_name, path = nil, words end
  if is_path(path) then
    local content = matrix.read_file(need_matrix(shell).inst, operand, arguments.types.file(path), type_name)
    return content, array.note_on(content, path)
  end
  local evaluate, place = shell:compile(words), {}
  local random = wavesh.random(operand)
  local variables = setmetatable({}, {
    __index = function(_, name)
      if place[name] or shell.globals[name] ~= nil then return place[name] end
      return name == "random" and random or rounding_to(name, shell.target)
    end,
  })
  local function at(row, column, block)
    place.row, place.col, place.block = row, column, block
    return (evaluate { variables = variables })
  end
  local first = at(0, 0, 0)
  if type(first) == "number" or type(first) == "boolean" then return at end
  return first or wavesh.fail(("%s gives no value"):format(words),
    "give an expression of row and col, such as row == col; a table of rows; a function; or a file")
end

---Lets `print` show an operand's registers as what they now hold.
---@param shell shell.Shell
---@param operand wavesh.MatrixOperand
local function remember_type(shell, operand)
  local element, count = operand.type == "xf32" and "f32" or operand.type, 32 // operand.bits
  local name = operand.bits == 6 and "b32" or count > 1 and element .. "x" .. count or element
  shell:remember_types(wavesh.registers.read(shell.wave, operand.registers, { type = name }))
end

command {
  name = "fill",
  group = "Matrices",
  summary = "Set an operand of the last instruction as a matrix",
  help = [[
The values are rounded to the operand's type and packed into its registers. SOURCE is a .csv, .npy or .bin file, or a
Lua expression: a number, which may use `row`, `col`, `block` and the math library without its prefix; a table of rows;
or a function of those three. True is 1 and false is 0, and `random` is seeded. TYPE:FILE names a file's type.

A sparse A is given with its zeros, and sets the index too. Scales (SA, SB) are given as the factors that they stand
for. `again` then runs the instruction on the new values.]],
  example = { "fill A (row + col) / 4", "fill B row == col" },
  args = { operand_argument(), { name = "source", type = "rest" } },
  changes = true,
  run = function(shell, args)
    local inst, name = need_matrix(shell).inst, args.operand
    local operand, shape = matrix.operand(inst, name)
    local source, note = source_of(shell, name, args.source)
    local rounded = matrix.fill(shell.wave, inst, name, source)
    remember_type(shell, operand)
    return {
      operand = name, type = operand.type, shape = shape, registers = operand.registers, rounded = rounded,
      notes = note and { note },
    }
  end,
  show = function(result) view.filled(result) end,
}

---Whether an operand holds the same values in two waves.
---@param inst wavesh.Inst
---@param name string
---@param one wavesh.Wave
---@param other wavesh.Wave
---@return boolean
local function is_same(inst, name, one, other)
  return table.concat(one:get_matrix(inst, name), " ") == table.concat(other:get_matrix(inst, name), " ")
end

---What a reader of the last result should be told.
---@param shell shell.Shell
---@return string[] notes, boolean is_current D and the inputs are as the instruction left them
local function result_notes(shell)
  local inst, after, changed = shell.last.inst, shell.last.before:clone(), {}
  after:exec(inst)
  for _, name in ipairs { "A", "B", "C", "SA", "SB" } do
    if inst:matrix().operands[name] and not is_same(inst, name, after, shell.wave) then changed[#changed + 1] = name end
  end
  local notes = { shell.last.before:caveat(inst) }
  if #changed > 0 then
    local names = wavesh.text.series(changed, "and")
    notes[#notes + 1] = ("%s changed after the instruction ran; `again` runs it on the new values"):format(names)
  end
  return notes, #changed == 0 and is_same(inst, "D", after, shell.wave)
end

---The same, and whether D is off the true product, which would otherwise look like a fault of wavesh.
---@param shell shell.Shell
---@return string[]
local function notes_on_d(shell)
  local notes, is_current = result_notes(shell)
  local different = is_current and matrix.compare(shell.last.before, shell.last.inst).different or 0
  if different > 0 then
    local count = wavesh.text.count(different, "element")
    notes[#notes + 1] = ("the hardware's adder leaves %s off the exactly rounded result; see `exact`"):format(count)
  end
  return notes
end

command {
  name = "matrix",
  group = "Matrices",
  summary = "Show or save an operand of the last instruction as a matrix",
  help = "FILE is written as its name says: .csv, .npy, or .bin for raw elements, row by row.",
  example = "matrix D",
  args = { operand_argument "D", { name = "file", type = "file", optional = true } },
  options = { { name = "force", short = "f", summary = "Let an input operand replace a file" } },
  run = function(shell, args)
    local inst, name = need_matrix(shell).inst, args.operand
    local operand, shape = matrix.operand(inst, name)
    local notes = name == "D" and notes_on_d(shell) or {}
    if args.file and (wavesh.value.type(args.file) or wavesh.registers.views[args.file] ~= nil) then
      wavesh.fail("a matrix is shown in its operand's type", ("for a file of that name, write ./%s"):format(args.file))
    end
    -- matrix A a.csv is easily typed for fill A a.csv.
    if args.file and name ~= "D" and not args.force and wavesh.system.kind(args.file) == "file" then
      wavesh.fail(("%s exists, and this would replace it"):format(args.file),
        ("fill %s %s reads it, and matrix --force replaces it"):format(name, args.file))
    end
    if args.file then
      array.write(args.file, matrix.array(shell.wave, inst, name))
      return { file = args.file, notes = notes }
    end
    local values = matrix.read(shell.wave, inst, name)
    return { operand = name, type = operand.type, shape = shape, values = values, notes = notes }
  end,
  show = function(result)
    if result.file then return say.written(result.file) end
    view.operand(result)
  end,
}

command {
  name = "exact",
  group = "Matrices",
  summary = "Compare the last instruction's D with the exactly rounded one",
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
    local last = need_matrix(shell)
    local result = matrix.compare(last.before, last.inst)
    result.notes = result_notes(shell)
    if not args.file then return result end
    local values_type = result.type == "i32" and "i64" or result.type -- the true sum does not wrap
    local is_distance = args.part == "distance"
    local values, shape = array.flatten(is_distance and result.distance or result.exact)
    array.write(args.file, array.from_values(is_distance and "f64" or values_type, values, shape))
    return { file = args.file, notes = result.notes }
  end,
  show = function(result, _, args)
    if result.file then return say.written(result.file) end
    view.comparison(result, args.part)
  end,
}
