-- Matrix instructions by their matrices: filling and reading operands, and where each element lies.
--
-- Operands are named A, B, C, D, K (a sparse A's index), SA and SB (the scales). Rows, columns and blocks
-- count from 0; only in a Lua table, as in any list, is the first one at 1.
local instruction = require("wavesh.explore.common").instruction
local wavesh = require "wavesh"
local array = wavesh.array

---@class wavesh.matrix
local matrix = { operands = { "A", "B", "C", "D", "K", "SA", "SB" } }

local STORED_TYPES = { xf32 = "f32", u2 = "u4" } -- an element of K is a group's two positions

---A number for every element; a function of row, column and block; a table of rows, or for several blocks a
---list of such tables; an array; or the path of a .csv, .npy or raw file. A function may give true for 1, false for 0.
---@alias wavesh.MatrixSource number|table|wavesh.Array|string|fun(row: integer, col: integer, block: integer): number

---@class wavesh.MatrixElement: wavesh.MatrixPlace
---@field operand string
---@field block integer
---@field row integer
---@field column integer
---@field value? number when a wave was given

---@param inst wavesh.Inst
---@return wavesh.MatrixFacts
local function facts_of(inst)
  local facts, why = inst:matrix()
  return facts or error(why)
end

---An operand's facts, and its rows and columns, after the number of blocks if there are several.
---@param inst wavesh.Inst
---@param name string
---@return wavesh.MatrixOperand operand, integer[] shape
function matrix.operand(inst, name)
  local facts = facts_of(inst)
  local operand = facts.operands[name]
  if not operand then
    local present = wavesh.text.series(wavesh.list.sorted_keys(facts.operands), "and")
    wavesh.fail(("%s has no operand %s"):format(inst.mnemonic, name), "its operands are " .. present)
  end
  local shape = { operand.rows, operand.columns }
  if facts.blocks > 1 then table.insert(shape, 1, facts.blocks) end
  return operand, shape
end

---Calls `visit` for each element, in the order of a flat list of values.
---@param shape integer[]
---@param visit fun(row: integer, column: integer, block: integer, index: integer)
local function each_element(shape, visit)
  local rows, columns = shape[#shape - 1], shape[#shape]
  for index = 0, array.count(shape) - 1 do
    visit(index // columns % rows, index % columns, index // columns // rows, index + 1)
  end
end

---Blocks may also come stacked, as in a CSV file, and a single row or column as a plain list.
---@param name string
---@param got integer[]
---@param want integer[]
local function check_shape(name, got, want)
  local function squeezed(shape)
    local sizes = {}
    for _, size in ipairs(shape) do sizes[#sizes + 1] = size ~= 1 and size or nil end
    return table.concat(sizes, " ")
  end
  local rows, columns = array.count(want) // want[#want], want[#want]
  if squeezed(got) == squeezed(want) or squeezed(got) == squeezed { rows, columns } then return end
  local note = #got == 2 and got[1] == columns and got[2] == rows and "transpose it"
  wavesh.fail(("%s is %s, but the data is %s"):format(name, array.shape_text(want), array.shape_text(got)), note or nil)
end

---The type of an array that holds an operand's elements with all their bits.
---@param operand wavesh.MatrixOperand
---@return string
local function stored_type(operand) return STORED_TYPES[operand.type] or operand.type end

---An operand's values from a file. They are not converted as it is read, so that they are rounded only once.
---@param inst wavesh.Inst
---@param name string
---@param path string
---@param file_type? string the type of the file's elements, where that is not the operand's or must be named
---@return wavesh.Array
function matrix.read_file(inst, name, path, file_type)
  local operand, shape = matrix.operand(inst, name)
  local expected = { type = file_type or stored_type(operand), shape = shape }
  return array.read(path, { type = file_type, expected = expected, target = inst.target })
end

---@param source wavesh.MatrixSource
---@param name string
---@param shape integer[]
---@return number[]
local function values_of(source, name, shape)
  local values, got = {}, shape
  if type(source) == "table" and source.bytes then
    values, got = source:values(), source.shape
  elseif type(source) == "table" then
    values, got = array.flatten(source)
  else
    each_element(shape, function(row, column, block, index)
      local value = source
      if type(source) == "function" then value = source(row, column, block) end
      if type(value) == "boolean" then value = value and 1 or 0 end
      if not math.type(value) then
        wavesh.fail(("%s[%d][%d] would be a %s, not a number"):format(name, row, column, type(value)))
      end
      values[index] = value
    end)
  end
  check_shape(name, got, shape)
  return values
end

---Rounds values to an operand's type and packs them into its registers. A sparse A is given with its zeros,
---and sets the index too. After an error the wave is unchanged.
---@param wave wavesh.Wave
---@param inst wavesh.Inst|string
---@param name string
---@param source wavesh.MatrixSource
---@return integer rounded how many values the type could not hold exactly
function matrix.fill(wave, inst, name, source)
  inst = instruction(wave, inst)
  if type(source) == "string" then source = matrix.read_file(inst, name, source) end
  local _, shape = matrix.operand(inst, name)
  return wave:set_matrix(inst, name, values_of(source, name, shape))
end

---An operand's values as they are stored, before neg, abs or scales: a table of rows, or one for each block.
---@param wave wavesh.Wave
---@param inst wavesh.Inst|string
---@param name string
---@return table
function matrix.read(wave, inst, name)
  inst = instruction(wave, inst)
  local _, shape = matrix.operand(inst, name)
  return array.nest(wave:get_matrix(inst, name), shape)
end

---The same as an array of the operand's type, for `wavesh.array.write`.
---@param wave wavesh.Wave
---@param inst wavesh.Inst|string
---@param name string
---@return wavesh.Array
function matrix.array(wave, inst, name)
  inst = instruction(wave, inst)
  local operand, shape = matrix.operand(inst, name)
  return array.from_values(stored_type(operand), wave:get_matrix(inst, name), shape)
end

---@class wavesh.MatrixComparison
---@field type string D's
---@field shape integer[]
---@field hardware table the D that the instruction gives, as `matrix.read` would return it
---@field exact table the true result, rounded once to D's type
---@field distance table how many values of that type the first is above the second; nan if just one is a NaN
---@field count integer of elements
---@field different integer how many have a distance other than 0
---@field worst? { block: integer, row: integer, column: integer, hardware: number, exact: number, distance: number }

---What executing the instruction now would give, beside the exactly rounded result. The wave is not changed.
---@param wave wavesh.Wave
---@param inst wavesh.Inst|string
---@return wavesh.MatrixComparison
function matrix.compare(wave, inst)
  inst = instruction(wave, inst)
  local d, shape = matrix.operand(inst, "D")
  local hardware, exact, distance = wave:compare_matrix(inst)
  local result, furthest = { type = d.type, shape = shape, count = #distance, different = 0 }, 0
  each_element(shape, function(row, column, block, index)
    local size = distance[index] ~= distance[index] and math.huge or math.abs(distance[index])
    if size > 0 then result.different = result.different + 1 end
    if size <= furthest then return end
    furthest = size
    result.worst = {
      block = block, row = row, column = column,
      hardware = hardware[index], exact = exact[index], distance = distance[index],
    }
  end)
  result.hardware, result.exact = array.nest(hardware, shape), array.nest(exact, shape)
  result.distance = array.nest(distance, shape)
  return result
end

---Returns a function that gives each copy of an element.
---@param inst wavesh.Inst
---@param name string
---@param wave? wavesh.Wave
---@return fun(row: integer, column: integer, block: integer): wavesh.MatrixElement[]
local function finder(inst, name, wave)
  local operand = matrix.operand(inst, name)
  local values = wave and wave:get_matrix(inst, name)
  return function(row, column, block)
    local copies = inst:locate(name, row, column, block)
    for _, element in ipairs(copies) do
      element.operand, element.block, element.row, element.column = name, block, row, column
      element.value = values and values[(block * operand.rows + row) * operand.columns + column + 1]
    end
    return copies
  end
end

---Where one element is: an entry for each copy.
---@param inst wavesh.Inst
---@param element { operand: string, row: integer, column: integer, block?: integer }
---@param wave? wavesh.Wave for the values
---@return wavesh.MatrixElement[]
function matrix.locate(inst, element, wave)
  return finder(inst, element.operand, wave)(element.row, element.column, element.block or 0)
end

---Every copy of every element of an operand, row by row.
---@param inst wavesh.Inst
---@param name string
---@param wave? wavesh.Wave for the values
---@return wavesh.MatrixElement[]
function matrix.layout(inst, name, wave)
  local find, elements = finder(inst, name, wave), {}
  local _, shape = matrix.operand(inst, name)
  each_element(shape, function(row, column, block) wavesh.list.extend(elements, find(row, column, block)) end)
  return elements
end

---The elements, of any operand, that have bits in a register or a lane.
---@param inst wavesh.Inst
---@param register? string such as "v5"; all registers, unless given
---@param lane? integer all lanes, unless given
---@param wave? wavesh.Wave for the values
---@return wavesh.MatrixElement[]
function matrix.contents(inst, register, lane, wave)
  local operands, found = facts_of(inst).operands, {}
  for _, name in ipairs(matrix.operands) do
    for _, element in ipairs(operands[name] and matrix.layout(inst, name, wave) or {}) do
      local in_lane = not lane or not element.lane or element.lane == lane
      local in_register = not register or element.register == register or element.next_register == register
      if element.register and in_lane and in_register then found[#found + 1] = element end
    end
  end
  return found
end

---@class wavesh.MatrixInputs
---@field C wavesh.MatrixElement
---@field D wavesh.MatrixElement
---@field products table<"A"|"B"|"K"|"SA"|"SB", wavesh.MatrixElement>[] one for each k, in order

---All that one element of D is made from.
---@param inst wavesh.Inst
---@param element { row: integer, column: integer, block?: integer }
---@param wave? wavesh.Wave for the values
---@return wavesh.MatrixInputs
function matrix.inputs(inst, element, wave)
  local facts, row, column, block = facts_of(inst), element.row, element.column, element.block or 0
  local find = {}
  for name in pairs(facts.operands) do find[name] = finder(inst, name, wave) end
  local inputs = { D = find.D(row, column, block)[1], C = find.C(row, column, block)[1], products = {} }
  local copy = row % facts.operands.A.copies + 1 -- the one in the same 16 lanes as the result
  for k = 0, facts.k - 1 do
    local scale = facts.scale_block and k // facts.scale_block
    inputs.products[k + 1] = {
      A = find.A(row, k, block)[copy],
      B = find.B(k, column, block)[copy],
      K = find.K and find.K(row, k, block)[1],
      SA = scale and find.SA(row, scale, block)[1],
      SB = scale and find.SB(scale, column, block)[1],
    }
  end
  return inputs
end

return matrix
